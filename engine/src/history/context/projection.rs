//! Making a context: placing the selected targets, and saying whether what fits will do.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::adequacy::{Adequacy, ReasonCode};
use super::fidelity::FidelityProjection;
use super::findings::Findings;
use super::inputs::{Inputs, Sources};
use super::losses::{Losses, MAX_REFERENCES, MAX_TARGETS, OmissionReason};
use super::manifest::{AgentContext, Kind, Profile, Provenance, Target};
use super::selection::{Selected, Tier, select_targets, spelled};
use crate::judge::design::AdequacyStatus;
use crate::model::artifact::{EvidenceRef, Producer, SchemaVersion, Stamp};
use crate::model::diagnostic::Code;
use crate::model::id::ArtifactId;
use crate::model::json;
use crate::model::observation::FileRef;
use crate::model::target::TargetName;

impl Inputs<'_> {
    /// Makes the context. It refuses inputs that are not about the same observations.
    pub fn project(&self, stamp: &Stamp) -> Result<AgentContext, String> {
        self.check()?;
        let mut fidelity_losses = Losses::default();
        let fidelity =
            self.fidelity.map(|whole| FidelityProjection::new(whole, self.fidelity_required, &mut fidelity_losses));
        let selected = select_targets(self, fidelity.as_ref());
        let sources = self.sources();
        let request_id = request_id(&sources, selected.keys().collect(), fidelity.as_ref());

        let mut losses = Losses::default();
        let mut shortfall = Shortfall {
            selected: selected.len(),
            required: selected.values().filter(|target| target.is_required()).count(),
            ..Shortfall::default()
        };
        let mut ranked: Vec<_> = selected.into_iter().collect();
        ranked.sort_by_key(|(_, target)| target.tier);
        for (id, target) in losses.cut("targets", &mut ranked, MAX_TARGETS, |(_, target)| target.is_required()) {
            losses.crowd_out(format!("target:{id}"), target.is_required());
            if target.is_required() {
                shortfall.unplaced += 1;
            }
        }
        let placed = BTreeMap::from_iter(ranked);
        shortfall.hidden = self.note_diagnostics(&placed, &mut losses);
        let mut targets = Vec::new();
        for (id, selected) in &placed {
            let target = self.target(id, selected, &mut losses);
            if selected.is_required() && target.geometry.is_none() {
                shortfall.unmeasured += 1;
            }
            targets.push(target);
        }
        losses.extend(fidelity_losses);
        let findings = self.comparison.map(|comparison| Findings::new(self, comparison, &mut losses));

        Ok(AgentContext {
            artifact_kind: Kind::Only,
            schema_version: SchemaVersion::extended_if(findings.is_some()),
            context_id: request_id.instance(&stamp.nonce),
            context_request_id: request_id,
            producer: Producer::current(),
            provenance: Provenance { generated_at: stamp.time },
            projection_profile: Profile::Only,
            sources,
            findings,
            targets,
            fidelity,
            correlations: Vec::new(),
            adequacy: self.adequacy(&shortfall, &losses),
            losses: losses.capped(""),
        })
    }

    /// Gives the number of required targets that are hidden.
    fn note_diagnostics(&self, placed: &BTreeMap<String, Selected>, losses: &mut Losses) -> usize {
        let mut hidden = 0;
        for diagnostic in &self.current.diagnostics {
            let Some(name) = &diagnostic.target_name else { continue };
            let id = spelled(self.current, name.as_str());
            let Some(target) = placed.get(&id) else { continue };
            let reason = match diagnostic.code {
                Code::TargetMissing | Code::TargetHidden | Code::TargetAmbiguous => {
                    OmissionReason::UnsupportedOrUnavailable
                }
                Code::BrowserEvidenceUnavailable | Code::PartialEvidence => OmissionReason::NotObserved,
                _ => continue,
            };
            if target.is_required() && diagnostic.code == Code::TargetHidden {
                hidden += 1;
            }
            let detail = format!("the observation reports {}", diagnostic.code);
            losses.omit(format!("target:{id}"), reason, target.is_required(), Some(detail));
        }
        hidden
    }

    fn target(&self, id: &str, selected: &Selected, losses: &mut Losses) -> Target {
        let mut references: Vec<_> = selected.references.iter().collect();
        references.sort_by_key(|(_, tier)| **tier);
        let subject = format!("target:{id}.relationshipEvidence");
        let is_needed = |(_, tier): &(_, &Tier)| **tier == Tier::Required;
        let dropped = losses.cut(&subject, &mut references, MAX_REFERENCES, is_needed);
        if dropped.iter().any(is_needed) {
            losses.crowd_out(subject, true);
        }
        let name = id.parse::<TargetName>().ok();
        let record = name.as_ref().and_then(|name| self.current.record(name));
        let geometry = record.and_then(|record| record.geometry.value()).copied();
        if geometry.is_none() {
            let required = selected.is_required();
            losses.omit(format!("target:{id}.geometry"), OmissionReason::UnsupportedOrUnavailable, required, None);
        }
        let scrolled = self.current.scroll_scenario_evidence.as_ref().zip(name.as_ref());
        let screenshot = self.current.screenshot.value();
        Target {
            target_id: id.into(),
            geometry,
            visibility: record.and_then(|record| record.visibility.value()).copied(),
            overflow: scrolled
                .and_then(|(evidence, name)| evidence.r#final.targets.get(name)?.overflow.value().cloned()),
            scroll_owner: self.current.scroll_owner().cloned(),
            relationship_evidence: references.into_iter().map(|(path, _)| EvidenceRef { path: path.clone() }).collect(),
            screenshot_ref: screenshot.map(|file| FileRef { path: file.path.to_string(), kind: "screenshot".into() }),
        }
    }

    fn adequacy(&self, shortfall: &Shortfall, losses: &Losses) -> Adequacy {
        use AdequacyStatus::{Inadequate, Partial};
        let Shortfall { selected, required, unplaced, unmeasured, hidden } = *shortfall;
        let mut adequacy = Adequacy { state: AdequacyStatus::Adequate, reasons: Vec::new() };

        let lost = unplaced + unmeasured;
        let severity = if lost >= required { Inadequate } else { Partial };
        if unplaced > 0 {
            adequacy.lower(severity, ReasonCode::RequiredEvidenceOmittedByBound, "a required target has no place");
        }
        if unmeasured > 0 {
            adequacy.lower(severity, ReasonCode::RequiredRuntimeTargetUnavailable, "a required target has no box");
        }
        // Each hidden target is an omission too, and has its own reason below.
        let is_cut = losses.omissions.iter().filter(|loss| loss.required).count() > hidden
            || losses.truncations.iter().any(|loss| loss.required);
        if lost == 0 && is_cut {
            adequacy.lower(Partial, ReasonCode::RequiredSourceEvidenceTruncated, "required evidence is left out");
        }
        if losses.any_optional() && !losses.any_required() {
            adequacy.lower(Partial, ReasonCode::RequiredSourceEvidenceTruncated, "only optional evidence is left out");
        }
        if self.comparison.is_some_and(|comparison| comparison.comparability.is_incomparable()) {
            adequacy.lower(
                Inadequate,
                ReasonCode::RequiredContractEvidenceUnavailable,
                "the observations are incomparable",
            );
        }
        let mut results = self.evaluation.iter().flat_map(|evaluation| &evaluation.clause_results);
        if results.any(|result| result.status.is_undecided()) {
            adequacy.lower(Partial, ReasonCode::RequiredContractEvidenceUnavailable, "a clause has no result");
        }
        if hidden > 0 {
            adequacy.lower(Partial, ReasonCode::RequiredRuntimePropertyUnavailable, "a required target is hidden");
        }
        if selected == 0 {
            adequacy.lower(Partial, ReasonCode::RequiredRuntimeTargetUnavailable, "nothing selects a target");
        }
        adequacy
    }
}

/// Counts of targets. All but the first are of required ones.
#[derive(Default)]
struct Shortfall {
    selected: usize,
    required: usize,
    unplaced: usize,
    unmeasured: usize,
    hidden: usize,
}

fn request_id(sources: &Sources, target_ids: Vec<&String>, fidelity: Option<&FidelityProjection>) -> ArtifactId {
    const NULL_IF_ABSENT: [&str; 6] = [
        "comparisonId",
        "comparisonRequestId",
        "baselineContractId",
        "changeContractId",
        "evaluationId",
        "evaluationRequestId",
    ];
    let mut meaning = json!({ "projectionProfile": Profile::Only, "sources": sources, "targetIds": target_ids });
    for key in NULL_IF_ABSENT {
        meaning["sources"][key] = meaning["sources"].get(key).cloned().unwrap_or(Value::Null);
    }
    if let Some(fidelity) = fidelity {
        meaning["fidelity"] = json::to_value(fidelity);
    }
    ArtifactId::of_request(&meaning)
}
