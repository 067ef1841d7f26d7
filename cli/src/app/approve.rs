//! `approve`: making captures the baseline.

use observer_engine::bounded::Text;
use observer_engine::history::{Approval, ApprovalRequest, Body, decide_approval};
use observer_engine::id::ActId;
use observer_engine::project::{Alias, Glob, Lock, SceneName};

use super::environment::{Environment, stamp};
use super::ledger::Ledger;
use super::{Project, Result};

pub struct Approved {
    pub act: ActId,
    pub scenes: Vec<(SceneName, Approval)>,
    /// The clauses that were dropped, and the scenes that were retired.
    pub notes: Vec<String>,
}

/// Approves an alias's captures of the selected scenes, and names the approval in the lock file.
pub fn approve(
    project: &Project,
    alias: &Alias,
    scenes: &[Glob],
    message: Option<&Text<1, 10_000>>,
) -> Result<Approved> {
    let config = project.config()?;
    let mut ledger = Ledger::open(project)?;
    let context = ledger.context(Environment::read(project.root()))?;
    // Held to the end, so that two approvals cannot supersede the same one or drop each other's lines.
    let guard = project.guard()?;
    let mut lock = match project.lock()? {
        Some(lock) => lock,
        None => {
            Lock { project: context.project.clone(), baselines: ledger.read(|state| state.baselines(&context.branch))? }
        }
    };
    let (request, blobs, stamp) =
        (ApprovalRequest { config: &config, lock: &lock, alias, scenes, message }, ledger.blobs.clone(), stamp());
    let (act, decision) = ledger.append(|state| decide_approval(state, &context, &request, &blobs, &stamp))?;
    if let Body::Approve(body) = &decision.act.body {
        lock.baselines.retain(|scene, _| !body.retired.contains(scene));
        lock.baselines.extend(body.scenes.keys().map(|scene| (scene.clone(), act)));
    }
    guard.write_lock(&lock)?;
    let scenes = ledger.read(|state| {
        config.scenes.keys().filter_map(|scene| Some((scene.clone(), state.approval(act, scene)?))).collect()
    })?;
    Ok(Approved { act, scenes, notes: decision.notes })
}
