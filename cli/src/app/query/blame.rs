//! `blame`: how a scene came to look as it does.

use observer_engine::history::change::{Deed, Review};
use observer_engine::history::{Approval, Git};
use observer_engine::judge::changes_between;
use observer_engine::judge::explain::ChangeLine;
use observer_engine::model::artifact::Time;
use observer_engine::model::bounded::{NonEmpty, listed};
use observer_engine::model::capture::Capture;
use observer_engine::model::id::ActId;
use observer_engine::model::name::{Glob, SceneName, Title};
use observer_engine::model::sides::Sides;
use observer_engine::model::target::TargetName;
use serde::Serialize;

use crate::app::log::{Ledger, StoredBlobs};
use crate::app::project::{Error, Project, Result, one_scene, stamp};

/// One approval of a scene.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Blamed {
    pub scene: SceneName,
    pub approval: ActId,
    pub time: Time,
    pub actor: NonEmpty,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The commit that was captured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git: Option<Git>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<BlamedChange>,
    /// How it differs from the approval before it.
    pub differences: Vec<ChangeLine>,
    /// Why there is nothing to compare it with, or what else is new.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// The change that an approval landed.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BlamedChange {
    pub title: Title,
    pub started: Deed,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<Review>,
}

/// The approvals that lead to the lock file's, newest first. With a target, only those that changed it, and the first.
pub fn blame(project: &Project, scene: &Glob, target: Option<&TargetName>) -> Result<Vec<Blamed>> {
    let mut ledger = Ledger::open(project)?;
    let baselines = ledger.project.lock()?.map(|lock| lock.baselines).unwrap_or_default();
    if baselines.is_empty() {
        return Err(Error::project("scene-not-found", "no scene is approved yet; run `approve`"));
    }
    let scene = one_scene(baselines.keys(), scene)?;
    let chain: Vec<Approval> = ledger.read(|state| {
        std::iter::successors(state.approval(baselines[scene], scene), |later| state.approval(later.supersedes?, scene))
            .collect()
    })?;
    let targets: Vec<_> = chain.iter().map(|approval| approval.captured.capture.config.all_targets()).collect();
    let Some(newest) = targets.first() else {
        return Err(Error::project(
            "act-not-found",
            "the lock file names an approval that this log does not have; run `sync --pull`",
        ));
    };
    if let Some(name) = target
        && !name.is_page()
        && targets.iter().all(|known| known.get(name).is_none())
    {
        return Err(Error::project(
            "target-not-found",
            format!("{scene} never had a target `{name}`; it has {}", listed(newest.names())),
        ));
    }
    let mut blamed = Vec::new();
    for (index, approval) in chain.iter().cloned().enumerate() {
        let (differences, note) = match chain.get(index + 1) {
            Some(earlier) => compare(&earlier.captured.capture, &approval.captured.capture, target, &ledger.blobs),
            None if approval.supersedes.is_some() => {
                (Vec::new(), Some("the approval before it is not in this log".into()))
            }
            None => (Vec::new(), Some("the first baseline".into())),
        };
        if target.is_some() && differences.is_empty() && note.is_none() {
            continue;
        }
        let change = ledger.read(|state| state.change(approval.change?))?;
        blamed.push(Blamed {
            scene: scene.clone(),
            approval: approval.act,
            time: approval.time,
            actor: approval.actor,
            message: approval.message,
            git: approval.captured.git,
            change: change.map(|change| BlamedChange {
                accepted: change.review().cloned(),
                title: change.title,
                started: change.started,
            }),
            differences,
            note,
        });
    }
    Ok(blamed)
}

/// How one baseline differs from the one before it, and a note on what the differences cannot show.
fn compare(
    before: &Capture,
    after: &Capture,
    target: Option<&TargetName>,
    blobs: &StoredBlobs,
) -> (Vec<ChangeLine>, Option<String>) {
    let differences = match changes_between(Sides::new(before, after), target, blobs, &stamp()) {
        Ok(differences) => differences,
        Err(problem) => return (Vec::new(), Some(format!("it cannot be compared with the one before: {problem}"))),
    };
    let changed_keys = after.config.drift(&before.config);
    if changed_keys.is_empty() {
        return (differences, None);
    }
    (differences, Some(format!("the config changed ({})", listed(changed_keys))))
}
