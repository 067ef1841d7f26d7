//! A scene's baselines in a row, and those of all scenes at an entry of the past.

use observer_engine::history::{Approval, Refusal};
use observer_engine::judge::preview;
use observer_engine::judge::report::{Mark, findings};
use observer_engine::model::artifact::Time;
use observer_engine::model::bounded::NonEmpty;
use observer_engine::model::id::{ActId, Digest};
use observer_engine::model::name::{Glob, SceneName};
use serde::Serialize;

use super::paging::{Page, Paging};
use super::pictured::{Pictured, Row, Shot};
use super::records::Records;
use crate::app::log::Recorded;
use crate::app::project::{Error, Result, one_scene, stamp};

/// One approval of one scene.
#[derive(Serialize)]
pub struct Still {
    pub scene: SceneName,
    pub approval: ActId,
    pub time: Time,
    pub actor: NonEmpty,
    pub message: Option<String>,
    pub change: Option<ActId>,
    pub image: Digest,
}

impl Still {
    fn of(scene: &SceneName, Approval { act, time, actor, message, change, captured, .. }: Approval) -> Self {
        Self { scene: scene.clone(), approval: act, time, actor, message, change, image: captured.capture.screenshot }
    }
}

/// A baseline beside the one that it replaced.
#[derive(Serialize)]
pub struct Succession {
    pub rows: Vec<Row>,
    pub pictured: Pictured,
}

impl Records {
    /// From the lock file's back to the first. Its total counts only one beyond the page.
    pub fn filmstrip(&self, scene: &Glob, paging: Paging) -> Result<Page<Still>> {
        let baselines = self.ledger()?.project.lock()?.map(|lock| lock.baselines).unwrap_or_default();
        let scene = one_scene(baselines.keys(), scene)?;
        self.read(|state| {
            let newest = state.approval(baselines[scene], scene);
            let chain = std::iter::successors(newest, |later| state.approval(later.supersedes?, scene));
            paging.of(chain.take(paging.end() + 1).collect()).map(|approval| Still::of(scene, approval))
        })
    }

    pub fn succession(&self, scene: &SceneName, approval: ActId) -> Result<Succession> {
        let found = self.read(|state| state.approval(approval, scene))?;
        let found = found.ok_or_else(|| Error::project("not-found", format!("that act did not approve {scene}")))?;
        let earlier = self.read(|state| state.approval(found.supersedes?, scene))?.map(|it| it.captured.capture);
        let later = found.captured.capture;
        let [before, after] = [earlier.as_ref(), Some(&later)].map(|capture| Shot::of(capture?, self));
        let lacking = earlier.iter().filter(|_| before.is_none()).chain(after.is_none().then_some(&later));
        let missing = self.why_missing(lacking.map(|capture| capture.picture()), true)?;

        let mut all = Vec::new();
        if earlier.is_some() && missing.is_none() {
            all = findings([&preview(scene, earlier.as_ref(), &later, self, &stamp()).map_err(Refusal::Evidence)?]);
        }
        // An approval has made each of them an edit that was meant.
        all.iter_mut().filter(|finding| finding.mark == Mark::Look).for_each(|finding| finding.mark = Mark::Edit);
        let boxes = Pictured::boxes_of(&all, scene);
        Ok(Succession {
            rows: all.iter().map(|finding| Row::of(finding, 1)).collect(),
            pictured: Pictured { before, after, diff: None, design: None, boxes, missing },
        })
    }

    /// Those that the act's own branch had just after it.
    pub fn baselines_after(&self, recorded: &Recorded, paging: Paging) -> Result<Page<Still>> {
        self.read(|state| {
            let all = paging.of(Vec::from_iter(state.baselines_at(&recorded.act.branch, recorded.seq)));
            all.filter_map(|(scene, act)| Some(Still::of(&scene, state.approval(act, &scene)?)))
        })
    }
}
