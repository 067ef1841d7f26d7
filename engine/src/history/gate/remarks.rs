//! Who asked for and accepted what a branch brings, and what it still waits for.

use std::collections::BTreeMap;

use crate::history::state::{Change, Signoff, Stage, State};
use crate::model::artifact::Time;
use crate::model::bounded::{NonEmpty, counted, listed, quoted};
use crate::model::id::ActId;
use crate::model::name::SceneName;
use crate::model::project::{LOCK_FILE, Lock};
use crate::model::status::Status;

const MOST_NAMES: usize = 4;

/// The approvals that are new since the base, in the order of their times, with the scenes that each is about.
#[derive(Default)]
pub(super) struct Decisions(BTreeMap<(Time, ActId), (Signoff, Vec<String>)>);

impl Decisions {
    pub fn add(&mut self, scene: &SceneName, signoffs: Vec<Signoff>, stays: bool) {
        for signoff in signoffs {
            let (_, scenes) = self.0.entry((signoff.time, signoff.act)).or_insert((signoff, Vec::new()));
            scenes.push(if stays { scene.to_string() } else { format!("{scene} (dropped)") });
        }
    }

    pub fn in_words(self, state: State) -> Vec<String> {
        let in_words = |(signoff, scenes): (Signoff, Vec<String>)| {
            let scenes = if scenes.len() > MOST_NAMES { counted(scenes.len(), "scene") } else { listed(scenes) };
            let change = signoff.change.and_then(|id| state.change(id));
            match change.as_ref().and_then(|change| Some((change, change.review()?))) {
                Some((change, review)) => format!("{}, was accepted by {}: {scenes}", named(change), review.by.actor),
                None => format!("{} approved without a change: {scenes}", signoff.actor),
            }
        };
        self.0.into_values().map(in_words).collect()
    }
}

fn named(change: &Change) -> String {
    format!("change {} {}, asked for by {}", change.id().short(), quoted(change.title.as_str()), change.started.actor)
}

/// What a branch's change still needs before it counts. Nothing, if it has none, or its change has ended.
pub fn awaited(state: State, branch: &NonEmpty, lock: &Lock) -> Option<String> {
    let change = state.find_change(None, branch).ok()?;
    let reviewer = change.review().map(|review| review.by.actor.as_str()).unwrap_or_default();
    let step = match change.stage() {
        Stage::Abandoned => return None,
        Stage::Landed => {
            let approval = change.landing.as_ref()?.approval?;
            let is_left_behind = |(scene, act): (&SceneName, &ActId)| {
                state.approval(approval, scene).is_some_and(|landed| landed.supersedes == Some(*act))
            };
            if !lock.baselines.iter().any(is_left_behind) {
                return None;
            }
            format!("has landed, but {LOCK_FILE} does not say so; run `change land`, and commit the file")
        }
        _ if change.is_finished() => return None,
        Stage::Initial => "awaits an attempt: `change check`".into(),
        Stage::ReviewRequired if change.attempts.last()?.status == Status::Pass => "awaits a review".into(),
        Stage::ReviewRequired => "has an attempt that did not pass, and awaits `change correct`".into(),
        Stage::CorrectionRequested => format!("was sent back by {reviewer}, and awaits another attempt"),
        Stage::Accepted => format!("was accepted by {reviewer}, and awaits `change land`"),
    };
    Some(format!("{}, {step}", named(&change)))
}
