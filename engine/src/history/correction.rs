//! Correcting a page towards a design, in two calls with an edit by someone else between them.
//!
//! Every attempt is compared with the same baseline, and nothing here approves anything.
//!
//! ```
//! use observer_engine::reference::correction::{Correction, Prepared};
//! use observer_engine::reference::{Design, FidelityState, Observation, Reference, Stamp};
//! # use observer_engine::model::json;
//! # let sample: serde_json::Value = json::value(include_bytes!("../../doc/correction.json"))?;
//! # macro_rules! read { ($name:literal) => { json::typed(&sample[$name], "$")? } }
//! # let stamp = Stamp { time: "2026-01-31T09:00:00Z".to_owned().try_into()?, nonce: [7; 16].into() };
//! let reference: Reference = read!("approvedReference");
//! let baseline: Observation = read!("baseline");
//! let correction = Correction {
//!     design: &Design::new(reference, vec!["hero=hero".parse()?])?,
//!     baseline: &baseline,
//!     baseline_contract: &read!("baselineContract"),
//!     change_contract: &read!("changeContract"),
//! };
//!
//! let Prepared::HandoffReady { handoff, fidelity, .. } = correction.prepare(&baseline, &stamp)? else { panic!() };
//! let gap = fidelity.requirement_results[0].to_string();
//! assert_eq!(gap, "hero.width: design 424, page 410, off by -14, allowed 2");
//!
//! // Give the handoff to a person or a coding agent. After the edit, capture the page again.
//! let edited: Observation = read!("edited");
//! let attempt = correction.review(&handoff.review_request_id, &edited, None, &stamp)?;
//! assert_eq!(attempt.overall_state, FidelityState::Pass);
//! assert!(attempt.approval_eligible);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use serde::Serialize;
use serde_json::json;

use crate::history::context::{AgentContext, Inputs};
use crate::judge::comparison::{Comparison, ComparisonConfig, Origins, compare};
use crate::judge::contracts::{Evaluation, evaluate, review_baseline};
use crate::judge::design::{Design, Fidelity, FidelityState};
use crate::judge::diff::SceneDiff;
use crate::model::artifact::Stamp;
use crate::model::contract::{Accounting, BaselineContract, ChangeContract};
use crate::model::id::ArtifactId;
use crate::model::observation::Observation;
use crate::model::status::Verdict;

const VERIFICATION_PLAN: [&str; 4] = [
    "The page is captured again in Chromium after the edit.",
    "That capture is measured against every requirement of the same reference.",
    "It is compared with the same baseline, and judged by the same two contracts.",
    "The attempt passes only if the reference and the contracts both pass.",
];

/// What stays the same through all attempts.
#[derive(Clone, Copy)]
pub struct Correction<'a> {
    pub design: &'a Design,
    pub baseline: &'a Observation,
    pub baseline_contract: &'a BaselineContract,
    pub change_contract: &'a ChangeContract,
}

/// The task for an edit, or the measurement that says why there can be none.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "status", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Prepared {
    HandoffReady { review_request_id: ArtifactId, fidelity: Fidelity, handoff: Box<Handoff> },
    BlockedNotEvaluated { review_request_id: ArtifactId, fidelity: Fidelity },
}

/// What a person or a coding agent needs to correct the page.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Handoff {
    pub review_request_id: ArtifactId,
    pub reference_id: ArtifactId,
    pub reference_request_id: ArtifactId,
    pub baseline_observation_id: ArtifactId,
    pub current_observation_id: ArtifactId,
    pub bounded_context: AgentContext,
    pub verification_plan: [&'static str; 4],
}

/// The verdict on one edit. It passes only if the design and the contracts both do.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    pub attempt_id: ArtifactId,
    pub review_request_id: ArtifactId,
    /// Only carried: it changes no result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prior_attempt_id: Option<ArtifactId>,
    pub candidate_observation_id: ArtifactId,
    pub fidelity: Fidelity,
    pub comparison: Comparison,
    pub contract_evaluation: Evaluation,
    pub overall_state: FidelityState,
    pub approval_eligible: bool,
}

/// The same for each review of one capture under one request.
pub fn attempt_id(review_request_id: &ArtifactId, candidate_observation_id: &ArtifactId) -> ArtifactId {
    ArtifactId::of_request(
        &json!({ "reviewRequestId": review_request_id, "candidateObservationId": candidate_observation_id }),
    )
}

impl Correction<'_> {
    /// Covers the contracts' clauses too, because people choose the contracts' ids.
    pub fn review_request_id(&self) -> Result<ArtifactId, String> {
        let Self { design, baseline, baseline_contract, change_contract } = *self;
        if !design.reference().is_approved() {
            return Err("the reference is only imported; approve it first".into());
        }
        review_baseline(baseline_contract, baseline).map_err(|problem| problem.message)?;
        change_contract.suits(baseline_contract)?;
        Ok(ArtifactId::of_request(&json!({
            "referenceRequestId": design.reference().reference_request_id,
            "baselineObservationId": baseline.observation_id,
            "baselineContractId": baseline_contract.baseline_id,
            "baselineContractClauses": baseline_contract.clauses,
            "changeContractId": change_contract.contract_id,
            "changeContractClauses": change_contract.clauses,
            "bindings": design.bindings(),
        })))
    }

    /// Measures how far `current`, which is usually the baseline, is from the design.
    pub fn prepare(&self, current: &Observation, stamp: &Stamp) -> Result<Prepared, String> {
        let (review_request_id, fidelity) = (self.review_request_id()?, self.design.fidelity(current));
        if fidelity.state == FidelityState::NotEvaluated {
            return Ok(Prepared::BlockedNotEvaluated { review_request_id, fidelity });
        }
        let inputs = Inputs {
            baseline_contract: Some(self.baseline_contract),
            change_contract: Some(self.change_contract),
            fidelity: Some(&fidelity),
            ..Inputs::of(current)
        };
        let handoff = Handoff {
            review_request_id: review_request_id.clone(),
            reference_id: fidelity.sides.reference_id.clone(),
            reference_request_id: fidelity.sides.reference_request_id.clone(),
            baseline_observation_id: self.baseline.observation_id.clone(),
            current_observation_id: current.observation_id.clone(),
            bounded_context: inputs.project(stamp)?,
            verification_plan: VERIFICATION_PLAN,
        };
        Ok(Prepared::HandoffReady { review_request_id, fidelity, handoff: handoff.into() })
    }

    /// Judges a capture made after the edit. It is refused if anything but the page has changed since `prepare`.
    pub fn review(
        &self,
        review_request_id: &ArtifactId,
        candidate: &Observation,
        prior_attempt_id: Option<ArtifactId>,
        stamp: &Stamp,
    ) -> Result<Attempt, String> {
        if self.review_request_id()? != *review_request_id {
            return Err("the reference, baseline, contracts or bindings are not those of this review".into());
        }
        let comparison = compare(self.baseline, candidate, &ComparisonConfig::default(), Origins::MustMatch, stamp)
            .map_err(|problem| problem.message)?;
        let pair = SceneDiff::new(self.baseline, candidate, &comparison);
        let contract_evaluation =
            evaluate(self.baseline_contract, self.change_contract, pair, Accounting::AllClauses, stamp)
                .map_err(|problem| problem.message)?
                .manifest;
        let fidelity = self.design.fidelity(candidate);
        let overall_state = match (fidelity.state, contract_evaluation.overall_verdict) {
            (FidelityState::Pass, Verdict::Fail) => FidelityState::Fail,
            (state, _) => state,
        };
        Ok(Attempt {
            attempt_id: attempt_id(review_request_id, &candidate.observation_id),
            review_request_id: review_request_id.clone(),
            prior_attempt_id,
            candidate_observation_id: candidate.observation_id.clone(),
            fidelity,
            comparison,
            contract_evaluation,
            overall_state,
            approval_eligible: overall_state == FidelityState::Pass,
        })
    }
}
