//! `approve`: making captures the baseline.

use observer_engine::history::{Approval, ApprovalRequest, Body, Context, Decider, Refusal};
use observer_engine::model::bounded::Text;
use observer_engine::model::id::ActId;
use observer_engine::model::name::{Alias, Glob, SceneName};
use observer_engine::model::project::Lock;

use crate::app::log::Ledger;
use crate::app::project::{Environment, Project, Result};

/// A recorded approval, which the lock file now names.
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
    approve_seen(project, alias, None, scenes, message)
}

/// Approves the captures of the last check, unless another has run since `check`. It retires no baseline.
pub(crate) fn approve_check(
    project: &Project,
    check: ActId,
    scenes: &[Glob],
    message: Option<&Text<1, 10_000>>,
) -> Result<Approved> {
    approve_seen(project, &Alias::current(), Some(check), scenes, message)
}

fn approve_seen(
    project: &Project,
    alias: &Alias,
    seen: Option<ActId>,
    scenes: &[Glob],
    message: Option<&Text<1, 10_000>>,
) -> Result<Approved> {
    let config = project.config()?;
    let mut ledger = Ledger::open(project)?;
    let context = ledger.context(Environment::read(project.root()))?;
    let (act, notes) = append_approving(&mut ledger, &context, |decider, lock| {
        decider.approve(&ApprovalRequest { config: &config, lock, alias, scenes, message, seen })
    })?;
    let scenes = ledger.read(|state| {
        config.scenes.keys().filter_map(|scene| Some((scene.clone(), state.approval(act, scene)?))).collect()
    })?;
    Ok(Approved { act, scenes, notes })
}

/// Records a command that may approve captures, and names its approval in the lock file.
pub(crate) fn append_approving<T>(
    ledger: &mut Ledger,
    context: &Context,
    command: impl Fn(&mut Decider, &mut Lock) -> Result<T, Refusal>,
) -> Result<T> {
    let project = ledger.project.clone();
    // It is held to the end, so that two approvals cannot supersede the same one or drop each other's lines.
    let guard = project.guard()?;
    let before = match project.lock()? {
        Some(lock) => lock,
        None => {
            Lock { project: context.project.clone(), baselines: ledger.read(|state| state.baselines(&context.branch))? }
        }
    };
    let ((outcome, mut lock), decision) = ledger.append(context, |decider| {
        let mut lock = before.clone();
        let outcome = command(decider, &mut lock)?;
        Ok((outcome, lock))
    })?;
    for (act, _) in &decision.acts {
        if let Body::Approve(approval) = &act.body {
            lock.follow(ActId::of(&act.bytes()), approval);
        }
    }
    guard.write_lock(&lock)?;
    Ok(outcome)
}
