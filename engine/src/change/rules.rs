//! Which acts on a change may enter the log.

use super::{Change, Governance, MAX_ATTEMPTS, Move, Stage, StartBody, StepBody, Verdict};
use crate::bounded::{NonEmpty, quoted};
use crate::check::Status;
use crate::history::{Act, ApproveBody, CheckBody, Refusal, Rule, State, admit_check, demand, known_baseline};
use crate::id::ActId;

pub(crate) fn admit_start(state: State, body: &StartBody) -> Result<(), Refusal> {
    demand(body.scopes().next().is_some(), "it asks for nothing")?;
    demand(body.manifests.keys().eq(body.scopes().map(|(name, _)| name)), "it lacks the manifest of a scene")?;
    for (name, scene) in &body.scenes {
        known_baseline(state, name, Some(scene.baseline), scene.approval)?;
        demand(scene.approval.is_some() || !body.whole_page, "a baseline is not approved")?;
    }
    let mut designs = body.scopes().filter_map(|(_, scope)| scope.design.as_ref());
    let approved = designs.all(|design| {
        let known = state.reference(&design.id);
        known.is_some_and(|known| {
            known.act == design.approval && known.body.approves.is_some() && known.body.artifact == design.artifact
        })
    });
    demand(approved, "its design is not approved")
}

pub(crate) fn admit_step(state: State, act: &Act, body: &StepBody) -> Result<(), Refusal> {
    let change = state.change(body.change).ok_or(Refusal::Malformed("its change is not in the log"))?;
    demand(act.kind == body.step.kind(), "its kind is not that of its step")?;
    if body.previous != change.revision {
        let now = change
            .review()
            .map_or(change.stage().to_string(), |review| format!("{}, by {}", change.stage(), review.by.actor));
        return Err(Rule::WorkflowSuperseded
            .because(format!("someone acted on change {} first; it is now {now}", change.id().short())));
    }
    demand(body.manifests.keys().eq(state.manifests(&change).keys()), "it lacks the manifest of a scene")?;
    match &body.step {
        Move::Activate { replaces } => change.may_activate(state, &act.branch, *replaces),
        Move::Restore {} => change.is_active(state, &act.branch),
        Move::Attempt { check, .. } => {
            change.may_attempt(state, &act.branch)?;
            admit_check(state, act, check)?;
            follows_request(check, change.id(), &state.request(&change))
        }
        Move::Review { attempt, decision, .. } => {
            demand(*attempt == change.last_attempt(), "it is not about the latest attempt")?;
            change.may_decide(state, *decision)
        }
        Move::Land { approval } => {
            change.may_govern(Governance::BaselineApproval)?;
            let is_its_own = |approval| {
                let mut scenes = change.attempts.iter().flat_map(|attempt| attempt.statuses.keys());
                scenes
                    .any(|scene| state.approval(approval, scene).is_some_and(|known| known.change == Some(change.id())))
            };
            demand(approval.is_none_or(is_its_own), "its approval is not of this change")
        }
        Move::Govern { kind, approvals } => {
            change.may_govern(*kind).and(demand(!approvals.is_empty(), "it names no approval"))
        }
    }
}

/// An approval in a change's name is of its accepted captures, and replaces the baselines that they were judged by.
pub(crate) fn admit_landing_approval(state: State, id: ActId, body: &ApproveBody) -> Result<(), Refusal> {
    let change = state.change(id).ok_or(Refusal::Malformed("its change is not in the log"))?;
    change.may_govern(Governance::BaselineApproval)?;
    let request = state.request(&change);
    let accepted = body.scenes.iter().all(|(name, scene)| {
        Some(scene.source) == change.last_attempt()
            && request.scenes.get(name).is_some_and(|frozen| frozen.approval == scene.supersedes)
    });
    demand(accepted && body.retired.is_empty(), "it approves more than the change's accepted captures")
}

/// An attempt covers every frozen scene as it was frozen, and no flag loosens it.
fn follows_request(check: &CheckBody, change: ActId, request: &StartBody) -> Result<(), Refusal> {
    let flags = &check.overrides;
    let plain = flags.scenes.is_empty() && flags.clauses.is_empty() && flags.allow_origins.is_empty();
    let as_frozen = check.scenes.values().zip(request.scenes.values()).all(|(scene, frozen)| {
        let capture = scene.capture.as_ref().filter(|capture| request.origin.serves(capture.url.as_str()));
        (scene.baseline, scene.approval) == (Some(frozen.baseline), frozen.approval)
            && capture.is_some_and(|capture| capture.config == frozen.config)
    });
    if plain && as_frozen && check.change == Some(change) && check.scenes.keys().eq(request.scenes.keys()) {
        return Ok(());
    }
    Err(Rule::CheckScopeMismatch.because("the check is not of the scenes, baselines and origin that the change froze"))
}

impl Change {
    fn refuse(&self, rule: Rule, state: impl std::fmt::Display) -> Result<(), Refusal> {
        Err(rule.because(format!("change {} {state}", self.id().short())))
    }

    fn is_open(&self) -> Result<(), Refusal> {
        match self.stage() {
            Stage::Abandoned => self.refuse(Rule::WorkflowAbandoned, "was abandoned"),
            _ if self.is_finished() => self.refuse(Rule::WorkflowLanded, "has become the baseline"),
            _ => Ok(()),
        }
    }

    /// Tests that this branch's checks use its scope. The refusal says why they do not.
    pub fn is_active(&self, state: State, branch: &NonEmpty) -> Result<(), Refusal> {
        let here = |deeds: &[super::Deed]| deeds.iter().any(|deed| deed.branch == *branch);
        match state.active(branch) {
            Some(active) if active.id() == self.id() => Ok(()),
            _ if self.is_finished() => self.is_open(),
            _ if !here(&self.activations) => {
                self.refuse(Rule::ActivationNotConfigured, format!("is not active on branch {branch}"))
            }
            _ if here(&self.restorations) => {
                self.refuse(Rule::ActivationAlreadyRestored, format!("was restored on branch {branch}"))
            }
            _ => self.refuse(Rule::ActivationDisplaced, format!("has been displaced by another on branch {branch}")),
        }
    }

    fn may_activate(&self, state: State, branch: &NonEmpty, replaces: Option<ActId>) -> Result<(), Refusal> {
        self.is_open()?;
        match state.active(branch) {
            Some(active) if active.id() == self.id() => self.refuse(Rule::ActivationRepeated, "is active already"),
            _ if self.activations.iter().any(|deed| deed.branch == *branch) => {
                self.refuse(Rule::ActivationRepeated, format!("has been active on branch {branch} before"))
            }
            Some(active) if replaces != Some(active.id()) => active.refuse(
                Rule::ActivationConflict,
                format!("{} is active on branch {branch}", quoted(active.title.as_str())),
            ),
            None => demand(replaces.is_none(), "it replaces a change that is not active"),
            Some(_) => Ok(()),
        }
    }

    /// Whether it waits for an edit. A handoff needs the same.
    pub fn may_attempt(&self, state: State, branch: &NonEmpty) -> Result<(), Refusal> {
        self.is_open()?;
        match self.stage() {
            Stage::Accepted => self.refuse(Rule::WorkflowAccepted, "is accepted"),
            Stage::ReviewRequired => self.refuse(Rule::ReviewRequired, "has an attempt that nobody has reviewed"),
            _ if self.attempts.len() >= MAX_ATTEMPTS => {
                self.refuse(Rule::AttemptLimitReached, format!("has had {MAX_ATTEMPTS} attempts"))
            }
            _ => self.is_active(state, branch),
        }
    }

    fn may_decide(&self, state: State, decision: Verdict) -> Result<(), Refusal> {
        match (self.stage(), self.attempts.last(), decision) {
            (Stage::Initial | Stage::ReviewRequired | Stage::CorrectionRequested, _, Verdict::Abandoned) => Ok(()),
            (Stage::Initial, ..) => self.refuse(Rule::NoAttempts, "has no attempt yet"),
            (Stage::ReviewRequired, Some(attempt), Verdict::Accepted) if attempt.status != Status::Pass => self.refuse(
                Rule::AcceptanceRequiresPass,
                format!("cannot be accepted, because its latest attempt is {}", attempt.status),
            ),
            // The reviewer may be on any branch. What counts is that the scope is still in force where the work is.
            (Stage::ReviewRequired, Some(attempt), _) => self.is_active(state, &attempt.by.branch),
            (stage, ..) => {
                let by =
                    self.review().map(|review| format!(", by the decision of {}", review.by.actor)).unwrap_or_default();
                self.refuse(Rule::InvalidTransition, format!("is already {stage}{by}"))
            }
        }
    }

    pub(super) fn may_govern(&self, kind: Governance) -> Result<(), Refusal> {
        let landed = kind == Governance::BaselineApproval && self.landing.is_some();
        match self.stage() {
            _ if landed => self.is_open(),
            _ if self.governance.contains(&kind) => {
                self.refuse(Rule::GovernanceAlreadyRecorded, format!("already has its {kind}"))
            }
            Stage::Accepted | Stage::Landed => Ok(()),
            stage => self.refuse(Rule::GovernanceRequiresAccepted, format!("is {stage}, and not accepted")),
        }
    }
}
