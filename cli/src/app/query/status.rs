//! `status`: where a project stands, now or at an earlier point.

use std::collections::BTreeMap;

use observer_engine::history::change::{Situation, Stage};
use observer_engine::history::trust::Policy;
use observer_engine::history::{Batch, Git, LastCheck, State};
use observer_engine::model::artifact::Time;
use observer_engine::model::bounded::NonEmpty;
use observer_engine::model::id::{ActId, ArtifactId, Nonce};
use observer_engine::model::name::{Alias, SceneName};
use observer_engine::model::path::RelativePath;
use observer_engine::model::project::{Config, Lock, Overrides, SceneConfig};
use observer_engine::model::status::Status;
use observer_store::Head;
use serde::Serialize;

use crate::app::changes::ChangeSummary;
use crate::app::log::{Ledger, LoadedAcceptance, Outline, Point, rebuild, unshared};
use crate::app::project::{Error, Project, Result, branch};

/// Where a project stands at one entry of its log.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProjectStatus {
    pub seq: u64,
    pub hash: String,
    /// How many of the newest entries no remote has. The past has no such thing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unshared: Option<u64>,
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

/// At the log's last entry, the lock file says what the baselines are. Before that, the branch of the act at that point
/// does, whichever branch is checked out.
pub fn status(project: &Project, at: Option<&Point>) -> Result<ProjectStatus> {
    let config = project.config()?;
    let mut ledger = Ledger::open(project)?;
    let last = ledger.position().head.seq;
    let earlier = at.map(|point| point.resolve(&Outline::of(project)?)).transpose()?.filter(|seq| *seq < last);
    let Some(seq) = earlier else {
        let status = ProjectStatus { aliases: ledger.read(aliases)?, ..status_now(&mut ledger, &config)? };
        return Ok(if at.is_some() { status.without_advice() } else { status });
    };
    drop(ledger);
    let (mut head, mut branch) = (Head::EMPTY, branch(project.root()));
    let projections = rebuild(project, Some(&Point::Seq(seq)), |recorded| {
        (head, branch) = (Head { seq: recorded.seq, hash: recorded.hash }, recorded.act.branch.clone());
    })?;
    let (state, clone) = (projections.state(), project.clone_id()?);
    let baselines = state.baselines_at(&branch, seq);
    let viewpoint =
        Viewpoint { branch: &branch, clone: clone.as_ref(), config: &config, baselines: &baselines, is_now: false };
    Ok(ProjectStatus { aliases: aliases(state), ..viewpoint.status(state, head) }.without_advice())
}

impl ProjectStatus {
    fn without_advice(self) -> Self {
        let change = self.change.map(|change| ChangeSummary { next: None, ..change });
        Self { change, unshared: None, next: None, ..self }
    }
}

fn aliases(state: State) -> BTreeMap<Alias, BTreeMap<SceneName, ArtifactId>> {
    let observations =
        |batch: Batch| batch.into_iter().map(|(scene, captured)| (scene, captured.capture.observation_id)).collect();
    state.aliases().into_iter().map(|(alias, batch)| (alias, observations(batch))).collect()
}

/// Without the aliases.
pub(super) fn status_now(ledger: &mut Ledger, config: &Config) -> Result<ProjectStatus> {
    let branch = branch(ledger.project.root());
    let clone = ledger.project.clone_id()?;
    let lock = ledger.project.lock()?;
    let config = &match &lock {
        Some(lock) => ledger.read(|state| config.with_baselines(state, lock))?,
        None => config.clone(),
    };
    let baselines = lock.as_ref().map(|lock| lock.baselines.clone()).unwrap_or_default();
    let viewpoint = Viewpoint { branch: &branch, clone: clone.as_ref(), config, baselines: &baselines, is_now: true };
    let head = ledger.position().head;
    let status = ledger.read(|state| viewpoint.status(state, head))?;

    let has_active_change = status.change.as_ref().is_some_and(|change| change.active);
    let obstacle = match &lock {
        None if head.seq > 0 => Some("the lock file is missing; restore it from git, or run `replay`".into()),
        Some(lock) if has_active_change => drift(ledger, config, lock, &branch),
        _ => None,
    };
    let next = obstacle
        .or_else(|| next_step_of_change(status.change.as_ref()?))
        .unwrap_or_else(|| next_step(&status, &config.default_baseline));
    let unshared = Some(unshared(&ledger.project, head)?).filter(|count| *count > 0);
    Ok(ProjectStatus { next: Some(next), unshared, ..status })
}

/// What keeps the active change from going on, and the way out.
fn drift(ledger: &mut Ledger, config: &Config, lock: &Lock, branch: &NonEmpty) -> Option<String> {
    let configured = &LoadedAcceptance::read(config.acceptance.as_ref(), ledger).ok()?.configured;
    let refusal = ledger.read(|state| {
        let request = state.active(branch)?.request_in_force(state, lock);
        request.is_current(state, Situation { config, lock, configured }, Some(request.default_origin(config))).err()
    });
    Some(Error::from(refusal.ok().flatten()?).to_string())
}

/// Who is asking, and about when.
struct Viewpoint<'a> {
    branch: &'a NonEmpty,
    clone: Option<&'a Nonce>,
    config: &'a Config,
    baselines: &'a BTreeMap<SceneName, ActId>,
    is_now: bool,
}

impl Viewpoint<'_> {
    fn status(&self, state: State, head: Head) -> ProjectStatus {
        let check = self.clone.and_then(|clone| state.last_check_as_logged(clone, self.branch));
        let captured = state.alias(&self.config.default_baseline);
        let mut unapproved = check.as_ref().map(LastCheck::captures).unwrap_or_default();
        unapproved.extend(captured.clone());
        let known = self.config.with_captured(&unapproved).scenes;
        let dropped = self.baselines.keys().filter(|scene| !known.contains_key(*scene));
        let scenes = known.keys().chain(dropped);
        let statuses = check.as_ref().map(|check| check.body.statuses()).unwrap_or_default();
        let scenes = scenes.map(|scene| self.scene(state, scene, &captured, statuses.get(scene).copied())).collect();
        let acceptance = state.acceptance(self.branch).map(|recorded| recorded.body.files.into_keys().collect());
        ProjectStatus {
            seq: head.seq,
            hash: head.hash.to_string(),
            unshared: None,
            branch: self.branch.clone(),
            policy: state.trust().policy,
            scenes,
            aliases: BTreeMap::new(),
            acceptance: acceptance.unwrap_or_default(),
            last_check: check.map(|check| CheckSummary {
                act: check.act,
                time: check.time,
                status: check.body.status,
                overrides: check.body.overrides.clone(),
            }),
            change: self.unfinished_change(state),
            next: None,
        }
    }

    /// `captured` is what the default baseline's alias names.
    fn scene(&self, state: State, scene: &SceneName, captured: &Batch, last_check: Option<Status>) -> SceneStatus {
        let locked = self.baselines.get(scene);
        let approval = locked.and_then(|act| state.approval(*act, scene));
        let baseline = match &approval {
            Some(approval) if self.has_drifted(scene, &approval.captured.capture.config) => BaselineState::Drifted,
            Some(_) => BaselineState::Approved,
            None if locked.is_some() => BaselineState::Unknown,
            None if captured.contains_key(scene) => BaselineState::Unapproved,
            None => BaselineState::None,
        };
        SceneStatus {
            scene: scene.clone(),
            baseline,
            approval: approval.map(|approval| ApprovalSummary {
                act: approval.act,
                time: approval.time,
                actor: approval.actor,
                message: approval.message,
                observation_id: approval.captured.capture.observation_id,
                git: approval.captured.git,
            }),
            last_check,
        }
    }

    /// The config of the past is not known, so only a baseline of the present can have drifted.
    fn has_drifted(&self, scene: &SceneName, approved: &SceneConfig) -> bool {
        if !self.is_now {
            return false;
        }
        match self.config.scenes.get(scene) {
            Some(current) => self.config.sees_whole_page() && !current.drift(approved).is_empty(),
            None => true,
        }
    }

    fn unfinished_change(&self, state: State) -> Option<ChangeSummary> {
        let change = state.find_change(None, self.branch).ok()?;
        Some(ChangeSummary::new(state, &change, self.branch)).filter(|summary| summary.next.is_some())
    }
}

/// A change that was attempted and then restored no longer says what comes next, unless it waits to land.
fn next_step_of_change(change: &ChangeSummary) -> Option<String> {
    let is_restored = !change.active && change.attempt_count > 0;
    if is_restored && change.state != Stage::Accepted { None } else { change.next.clone() }
}

fn next_step(status: &ProjectStatus, alias: &Alias) -> String {
    let all_are = |state| status.scenes.iter().all(|scene| scene.baseline == state);
    let is_approved_since = |check: &CheckSummary| {
        status.scenes.iter().filter_map(|scene| scene.approval.as_ref()).any(|approval| approval.time >= check.time)
    };
    if status.scenes.iter().any(|scene| scene.baseline == BaselineState::Unknown) {
        "run `sync --pull`".into()
    } else if all_are(BaselineState::None) && status.last_check.is_none() {
        format!("run `capture {alias}`")
    } else if all_are(BaselineState::Unapproved) {
        format!("look at the capture, then run `approve {alias}`")
    } else if let Some(check) = &status.last_check
        && check.status != Status::Pass
        && !is_approved_since(check)
    {
        format!("see `show {}`; then fix the page, or `approve` what changed", check.act.short())
    } else if !all_are(BaselineState::Approved) {
        "run `check`, look at its captures, and `approve` them".into()
    } else {
        "change the page, then run `check`".into()
    }
}
