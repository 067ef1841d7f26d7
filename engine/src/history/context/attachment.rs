//! Adding correlations to a context.

use super::adequacy::{Adequacy, ReasonCode};
use super::correlation::{Correlations, MAX_CANDIDATES};
use super::losses::OmissionReason;
use super::manifest::AgentContext;
use crate::judge::design::AdequacyStatus;
use crate::model::bounded::{listed, quoted};

impl AgentContext {
    /// The context with these correlations. Its ids stay the same.
    pub fn attach(mut self, correlations: Correlations) -> Result<Self, String> {
        if !self.correlations.is_empty() {
            return Err("the context already has correlations".into());
        }
        let known: Vec<&str> = self.targets.iter().map(|target| target.target_id.as_str()).collect();
        for record in &correlations.records {
            let id = record.runtime_target_id.as_str();
            if !known.contains(&id) {
                return Err(format!("the context has no target {}; it has {}", quoted(id), listed(known)));
            }
        }
        lower_for(&mut self.adequacy, &correlations);
        self.correlations = correlations.records;
        self.losses.extend(correlations.losses);
        self.losses = self.losses.capped("correlation-");
        Ok(self)
    }
}

/// Lowers the adequacy for what the correlations lack.
fn lower_for(adequacy: &mut Adequacy, correlations: &Correlations) {
    let losses = &correlations.losses;
    for omission in losses.omissions.iter().filter(|loss| loss.required) {
        let had_no_place = omission.reason == OmissionReason::RequiredEvidenceLostByBound;
        let code = if had_no_place {
            ReasonCode::RequiredEvidenceOmittedByBound
        } else {
            ReasonCode::StaticEvidenceUnavailable
        };
        adequacy.lower(AdequacyStatus::Inadequate, code, &omission.subject);
    }
    for truncation in losses.truncations.iter().filter(|loss| loss.required) {
        let is_of_candidates = truncation.limit == MAX_CANDIDATES;
        let code = if is_of_candidates {
            ReasonCode::StaticCorrelationAmbiguous
        } else {
            ReasonCode::RequiredSourceEvidenceTruncated
        };
        adequacy.lower(AdequacyStatus::Inadequate, code, &truncation.subject);
    }
    let ambiguous = ReasonCode::StaticCorrelationAmbiguous;
    if correlations.required_is_ambiguous {
        adequacy.lower(AdequacyStatus::Partial, ambiguous, "a required target has several candidates");
    } else if adequacy.state == AdequacyStatus::Adequate && losses.any_optional() {
        adequacy.lower(AdequacyStatus::Partial, ambiguous, "optional static evidence is left out");
    }
}
