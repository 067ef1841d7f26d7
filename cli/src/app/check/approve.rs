//! `approve`: making captures the baseline.

use observer_engine::history::{Approval, ApprovalRequest, Body, Captured, Context, Decider, Refusal, State};
use observer_engine::judge::preview;
use observer_engine::judge::report::{Finding, findings};
use observer_engine::model::bounded::Text;
use observer_engine::model::id::{ActId, Digest};
use observer_engine::model::name::{Alias, Glob, SceneName};
use observer_engine::model::project::{Config, Lock};

use crate::app::log::{Ledger, LoadedAcceptance};
use crate::app::project::{Environment, Project, Result, stamp};

/// A recorded approval, which the lock file now names.
pub struct Approved {
    pub act: ActId,
    pub scenes: Vec<(SceneName, Approval)>,
    /// The clauses that were dropped, and the scenes that were retired.
    pub notes: Vec<String>,
}

/// What an approval would accept.
pub struct Proposal {
    pub scenes: Vec<SceneName>,
    /// Those that have no baseline yet.
    pub new: Vec<SceneName>,
    /// The damage, how the captures differ from the baselines that they would replace, and their warnings.
    pub findings: Vec<Finding>,
    /// The first of the captures.
    pub captured: Captured,
}

/// Says what [`approve`] would accept, or why it would refuse. Nothing is recorded.
pub fn propose_approval(project: &Project, alias: &Alias, scenes: &[Glob]) -> Result<Proposal> {
    let config = project.config()?;
    let mut ledger = Ledger::open(project)?;
    let context = ledger.context(Environment::read(project.root()))?;
    let acceptance = acceptance_block(&config, &mut ledger);
    let lock = &lock_or_latest(&mut ledger, &context)?;
    let (pairs, _) = ledger.rehearse(&context, &stamp(), |decider| {
        let (act, _) = decider.approve(&ApprovalRequest {
            config: &config,
            lock,
            acceptance,
            alias,
            scenes,
            message: None,
            seen: None,
        })?;
        let state = decider.state();
        let with_earlier = |scene: &SceneName| {
            let approval = state.approval(act, scene)?;
            let earlier = approval.supersedes.and_then(|earlier| state.approval(earlier, scene));
            let earlier = earlier.filter(|earlier| !state.has_withdrawn(&earlier.captured.capture));
            Some((scene.clone(), earlier.map(|earlier| earlier.captured.capture), approval.captured))
        };
        Ok(Vec::from_iter(all_scenes(&config, state).iter().filter_map(with_earlier)))
    })?;
    let mut reports = Vec::new();
    for (scene, earlier, captured) in &pairs {
        let report = preview(scene, earlier.as_ref(), &captured.capture, &ledger.blobs, &stamp());
        reports.push(report.map_err(Refusal::Evidence)?);
    }
    let new = pairs.iter().filter(|(_, earlier, _)| earlier.is_none()).map(|(scene, ..)| scene.clone()).collect();
    let scenes = pairs.iter().map(|(scene, ..)| scene.clone()).collect();
    let (.., captured) = pairs.into_iter().next().expect("an approval has a scene");
    Ok(Proposal { scenes, new, findings: findings(&reports), captured })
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
    let acceptance = acceptance_block(&config, &mut ledger);
    let (act, notes) = append_approving(&mut ledger, &context, None, |decider, lock| {
        decider.approve(&ApprovalRequest { config: &config, lock, acceptance, alias, scenes, message, seen })
    })?;
    let scenes = ledger.read(|state| {
        all_scenes(&config, state)
            .iter()
            .filter_map(|scene| Some((scene.clone(), state.approval(act, scene)?)))
            .collect()
    })?;
    Ok(Approved { act, scenes, notes })
}

/// After an approval: the config's pages in its order, and then the stories and the scenes of tests.
fn all_scenes(config: &Config, state: State) -> Vec<SceneName> {
    config.with_captured(&state.alias(&config.default_baseline)).scenes.into_keys().collect()
}

/// Records a command that may approve captures, and names its approval in the lock file. Once it is
/// recorded, `new_config` replaces the config.
pub(crate) fn append_approving<T>(
    ledger: &mut Ledger,
    context: &Context,
    new_config: Option<&Config>,
    command: impl Fn(&mut Decider, &mut Lock) -> Result<T, Refusal>,
) -> Result<T> {
    let project = ledger.project.clone();
    // It is held to the end, so that two approvals cannot supersede the same one or drop each other's lines.
    let guard = project.guard()?;
    let before = lock_or_latest(ledger, context)?;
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
    // The lock file comes last: while it lags behind, the command can be run again.
    new_config.map(|config| guard.write_config(config)).transpose()?;
    guard.write_lock(&lock)?;
    Ok(outcome)
}

/// A block that cannot be read is not approved, and every check says what is wrong with it.
fn acceptance_block(config: &Config, ledger: &mut Ledger) -> Option<Digest> {
    LoadedAcceptance::read(config.acceptance.as_ref(), ledger).ok()?.configured.body.as_approved()
}

/// The lock file or, if there is none, this branch's latest approvals.
fn lock_or_latest(ledger: &mut Ledger, context: &Context) -> Result<Lock> {
    if let Some(lock) = ledger.project.lock()? {
        return Ok(lock);
    }
    ledger.read(|state| Lock::latest(context.project.clone(), state, &context.branch))
}
