//! What may be done next with a change, at each of its stages.

use crate::history::act::{Governance, Verdict};
use crate::history::refusal::{Refusal, demand};
use crate::history::state::{Change, Deed, MAX_ATTEMPTS, Stage, State};
use crate::model::bounded::{NonEmpty, quoted};
use crate::model::id::ActId;
use crate::model::status::{Rule, Status};

impl Change {
    /// Tests that this branch's checks use its scope. The refusal says why they do not.
    pub fn is_active(&self, state: State, branch: &NonEmpty) -> Result<(), Refusal> {
        if state.active(branch).is_some_and(|active| active.id() == self.id()) {
            Ok(())
        } else if self.is_finished() {
            self.is_open()
        } else if !any_on(branch, &self.activations) {
            self.refuse(Rule::ActivationNotConfigured, format!("is not active on branch {branch}"))
        } else if any_on(branch, &self.restorations) {
            self.refuse(Rule::ActivationAlreadyRestored, format!("was restored on branch {branch}"))
        } else {
            self.refuse(Rule::ActivationDisplaced, format!("has been displaced by another on branch {branch}"))
        }
    }

    pub(super) fn may_activate(&self, state: State, branch: &NonEmpty, replaces: Option<ActId>) -> Result<(), Refusal> {
        self.is_open()?;
        let active = state.active(branch);
        if active.as_ref().is_some_and(|active| active.id() == self.id()) {
            return self.refuse(Rule::ActivationRepeated, "is active already");
        }
        if any_on(branch, &self.activations) {
            return self.refuse(Rule::ActivationRepeated, format!("has been active on branch {branch} before"));
        }
        let Some(active) = active else { return demand(replaces.is_none(), "it replaces a change that is not active") };
        if replaces != Some(active.id()) {
            let title = quoted(active.title.as_str());
            return active.refuse(Rule::ActivationConflict, format!("{title} is active on branch {branch}"));
        }
        Ok(())
    }

    /// Whether it waits for an edit. A handoff needs the same.
    pub fn may_attempt(&self, state: State, branch: &NonEmpty) -> Result<(), Refusal> {
        self.is_open()?;
        if self.stage() == Stage::Accepted {
            return self.refuse(Rule::WorkflowAccepted, "is accepted");
        }
        if self.stage() == Stage::ReviewRequired {
            return self.refuse(Rule::ReviewRequired, "has an attempt that nobody has reviewed");
        }
        if self.attempts.len() >= MAX_ATTEMPTS {
            return self.refuse(Rule::AttemptLimitReached, format!("has had {MAX_ATTEMPTS} attempts"));
        }
        self.is_active(state, branch)
    }

    pub(super) fn may_decide(&self, state: State, decision: Verdict) -> Result<(), Refusal> {
        match self.stage() {
            Stage::Initial | Stage::ReviewRequired | Stage::CorrectionRequested if decision == Verdict::Abandoned => {
                Ok(())
            }
            Stage::Initial | Stage::ReviewRequired => self.may_review_last_attempt(state, decision),
            stage @ (Stage::CorrectionRequested | Stage::Accepted | Stage::Abandoned | Stage::Landed) => {
                let by = self.review().map(|review| format!(", by the decision of {}", review.by.actor));
                self.refuse(Rule::InvalidTransition, format!("is already {stage}{}", by.unwrap_or_default()))
            }
        }
    }

    fn may_review_last_attempt(&self, state: State, decision: Verdict) -> Result<(), Refusal> {
        let Some(attempt) = self.attempts.last() else { return self.refuse(Rule::NoAttempts, "has no attempt yet") };
        if decision == Verdict::Accepted && attempt.status != Status::Pass {
            let fact = format!("cannot be accepted, because its latest attempt is {}", attempt.status);
            return self.refuse(Rule::AcceptanceRequiresPass, fact);
        }
        // The reviewer may be on any branch. What counts is that the scope is still in force where the work is.
        self.is_active(state, &attempt.by.branch)
    }

    /// Whether an approval of this kind may be made in its name, or recorded on it.
    pub(crate) fn may_govern(&self, kind: Governance) -> Result<(), Refusal> {
        if kind == Governance::BaselineApproval && self.landing.is_some() {
            return self.is_open();
        }
        if self.governance.contains(&kind) {
            return self.refuse(Rule::GovernanceAlreadyRecorded, format!("already has its {kind}"));
        }
        match self.stage() {
            Stage::Accepted | Stage::Landed => Ok(()),
            stage @ (Stage::Initial | Stage::ReviewRequired | Stage::CorrectionRequested | Stage::Abandoned) => {
                self.refuse(Rule::GovernanceRequiresAccepted, format!("is {stage}, and not accepted"))
            }
        }
    }

    fn is_open(&self) -> Result<(), Refusal> {
        if self.stage() == Stage::Abandoned {
            self.refuse(Rule::WorkflowAbandoned, "was abandoned")
        } else if self.is_finished() {
            self.refuse(Rule::WorkflowLanded, "has become the baseline")
        } else {
            Ok(())
        }
    }

    /// `fact` completes a sentence that starts with the change's name.
    fn refuse(&self, rule: Rule, fact: impl std::fmt::Display) -> Result<(), Refusal> {
        Err(rule.because(format!("change {} {fact}", self.id().short())))
    }
}

fn any_on(branch: &NonEmpty, deeds: &[Deed]) -> bool {
    deeds.iter().any(|deed| deed.branch == *branch)
}
