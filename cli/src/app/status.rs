//! `status`: where a project stands, now or at an earlier point.

use std::collections::BTreeMap;

use observer_engine::artifact::Time;
use observer_engine::bounded::NonEmpty;
use observer_engine::change::{Situation, Stage};
use observer_engine::check::Status;
use observer_engine::history::{Git, State};
use observer_engine::id::{ActId, ArtifactId, Nonce};
use observer_engine::path::RelativePath;
use observer_engine::project::{Alias, Config, Lock, Overrides, SceneName};
use observer_engine::trust::Policy;
use observer_store::Head;
use serde::Serialize;

use super::acceptance::Loaded;
use super::environment::branch;
use super::history::rebuild;
use super::ledger::Ledger;
use super::{ChangeSummary, Error, Point, Project, Result};

/// Where a project stands at one entry of its log.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProjectStatus {
    pub seq: u64,
    pub hash: String,
    pub branch: NonEmpty,
    pub scenes: Vec<SceneStatus>,
    /// Each alias's observation of each scene.
    pub aliases: BTreeMap<Alias, BTreeMap<SceneName, ArtifactId>>,
    /// The files of the `acceptance` block that was last recorded on this branch.
    pub acceptance: Vec<RelativePath>,
    pub policy: Policy,
    /// This clone's, on this branch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_check: Option<CheckSummary>,
    /// The one that is active on this branch, or else the last that was started here, until it has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<ChangeSummary>,
    /// What to do next. The past has no such thing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

/// One scene's baseline, and its status in the last check.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SceneStatus {
    pub scene: SceneName,
    pub baseline: BaselineState,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<ApprovalSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_check: Option<Status>,
}

/// Whether a scene has a baseline that a check can pass against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum BaselineState {
    Approved,
    /// Approved, but the scene's config has changed or gone since.
    Drifted,
    /// The lock file names an approval that this log does not have.
    Unknown,
    /// Captured, but not approved.
    Unapproved,
    None,
}

/// Who approved a baseline, when and why.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ApprovalSummary {
    pub act: ActId,
    pub time: Time,
    pub actor: NonEmpty,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    pub observation_id: ArtifactId,
    /// The commit that was captured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git: Option<Git>,
}

/// A check without its scenes.
#[derive(Clone, Debug, Serialize)]
pub struct CheckSummary {
    pub act: ActId,
    pub time: Time,
    pub status: Status,
    pub overrides: Overrides,
}

/// Now, the lock file says what the baselines are. In the past, this branch's latest approvals do.
pub fn status(project: &Project, at: Option<&Point>) -> Result<ProjectStatus> {
    let config = project.config()?;
    if at.is_none() {
        return status_now(&mut Ledger::open(project)?, &config);
    }
    let (branch, clone, mut head) = (branch(project.root()), project.clone_id()?, Head::EMPTY);
    let projections = rebuild(project, at, |recorded| head = Head { seq: recorded.seq, hash: recorded.hash })?;
    let question = Question { branch: &branch, clone: clone.as_ref(), config: &config, now: false };
    Ok(question.answer(projections.state(), head, &projections.state().baselines(&branch)))
}

pub(super) fn status_now(ledger: &mut Ledger, config: &Config) -> Result<ProjectStatus> {
    let (branch, clone, lock) = (branch(ledger.project.root()), ledger.project.clone_id()?, ledger.project.lock()?);
    let question = Question { branch: &branch, clone: clone.as_ref(), config, now: true };
    let (head, lock_is_lost) = (ledger.position().head, lock.is_none() && ledger.position().head.seq > 0);
    let baselines = lock.as_ref().map(|lock| lock.baselines.clone()).unwrap_or_default();
    let status = ledger.read(|state| question.answer(state, head, &baselines))?;
    let next = if lock_is_lost {
        "the lock file is missing; restore it from git, or run `replay`".into()
    } else if let Some(drift) = lock
        .filter(|_| status.change.as_ref().is_some_and(|change| change.active))
        .and_then(|lock| drift(ledger, config, &lock, &branch))
    {
        drift
    } else {
        let restored = |change: &&ChangeSummary| !change.active && change.attempt_count > 0;
        let of_change = status.change.as_ref().filter(|change| !restored(change) || change.state == Stage::Accepted);
        of_change.and_then(|change| change.next.clone()).unwrap_or_else(|| next_step(&status, &config.default_baseline))
    };
    Ok(ProjectStatus { next: Some(next), ..status })
}

/// What keeps the active change from going on, and the way out.
fn drift(ledger: &mut Ledger, config: &Config, lock: &Lock, branch: &NonEmpty) -> Option<String> {
    let configured = &Loaded::read(config.acceptance.as_ref(), ledger).ok()?.configured;
    let refusal = ledger.read(|state| {
        let request = state.request(&state.active(branch)?);
        request.is_current(state, Situation { config, lock, configured }, Some(request.default_origin(config))).err()
    });
    Some(Error::from(refusal.ok()??).to_string())
}

struct Question<'a> {
    branch: &'a NonEmpty,
    clone: Option<&'a Nonce>,
    config: &'a Config,
    now: bool,
}

impl Question<'_> {
    fn answer(&self, state: State, head: Head, baselines: &BTreeMap<SceneName, ActId>) -> ProjectStatus {
        let Self { config, now, .. } = *self;
        let (check, captured) =
            (self.clone.and_then(|clone| state.last_check(clone, self.branch)), state.alias(&config.default_baseline));
        let scene = |scene: &SceneName| {
            let approval = baselines.get(scene).map(|act| state.approval(*act, scene));
            let drifted = |approved| {
                config
                    .scenes
                    .get(scene)
                    .is_none_or(|current| config.sees_whole_page() && !current.drift(approved).is_empty())
            };
            let baseline = match &approval {
                Some(Some(approval)) if now && drifted(&approval.captured.capture.config) => BaselineState::Drifted,
                Some(Some(_)) => BaselineState::Approved,
                Some(None) => BaselineState::Unknown,
                None if captured.contains_key(scene) => BaselineState::Unapproved,
                None => BaselineState::None,
            };
            let approval = approval.flatten().map(|approval| ApprovalSummary {
                act: approval.act,
                time: approval.time,
                actor: approval.actor,
                message: approval.message,
                observation_id: approval.captured.capture.observation_id,
                git: approval.captured.git,
            });
            SceneStatus {
                scene: scene.clone(),
                baseline,
                approval,
                last_check: check.as_ref().and_then(|check| Some(check.body.scenes.get(scene)?.status)),
            }
        };
        let change =
            state.find_change(None, self.branch).ok().map(|change| ChangeSummary::new(state, &change, self.branch));
        let change = change.filter(|change| change.next.is_some());
        let observations = |batch: observer_engine::history::Batch| {
            batch.into_iter().map(|(scene, captured)| (scene, captured.capture.observation_id)).collect()
        };
        ProjectStatus {
            seq: head.seq,
            hash: head.hash.to_string(),
            branch: self.branch.clone(),
            policy: state.trust().policy,
            scenes: config
                .scenes
                .keys()
                .chain(baselines.keys().filter(|scene| !config.scenes.contains_key(*scene)))
                .map(scene)
                .collect(),
            aliases: state.aliases().into_iter().map(|(alias, batch)| (alias, observations(batch))).collect(),
            acceptance: state
                .acceptance(self.branch)
                .map(|recorded| recorded.body.files.into_keys().collect())
                .unwrap_or_default(),
            last_check: check.map(|check| CheckSummary {
                act: check.act,
                time: check.time,
                status: check.body.status,
                overrides: check.body.overrides.clone(),
            }),
            change: change.map(|change| ChangeSummary { next: change.next.clone().filter(|_| now), ..change }),
            next: None,
        }
    }
}

fn next_step(status: &ProjectStatus, alias: &Alias) -> String {
    let all = |state| status.scenes.iter().all(|scene| scene.baseline == state);
    let approved_since = |check: &&CheckSummary| {
        status.scenes.iter().filter_map(|scene| scene.approval.as_ref()).any(|approval| approval.time >= check.time)
    };
    match status.last_check.as_ref().filter(|check| !approved_since(check)) {
        _ if status.scenes.iter().any(|scene| scene.baseline == BaselineState::Unknown) => "run `sync --pull`".into(),
        _ if all(BaselineState::None) && status.last_check.is_none() => format!("run `capture {alias}`"),
        _ if all(BaselineState::Unapproved) => format!("look at the capture, then run `approve {alias}`"),
        Some(check) if check.status != Status::Pass => {
            format!("see `show {}`; then fix the page, or `approve` what changed", check.act.short())
        }
        _ if !all(BaselineState::Approved) => "run `check`, look at its captures, and `approve` them".into(),
        _ => "change the page, then run `check`".into(),
    }
}
