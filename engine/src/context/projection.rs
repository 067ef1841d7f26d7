//! Choosing the targets and the evidence that a context holds.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    Adequacy, AgentContext, FidelityProjection, Findings, Inputs, Kind, Losses, MAX_REFERENCES, MAX_TARGETS,
    OmissionReason, Profile, Provenance, ReasonCode, Sources, Target, fidelity,
};
use crate::artifact::{EvidenceRef, Producer, SchemaVersion, Stamp};
use crate::bounded::NonEmpty;
use crate::contract::ClauseStatus;
use crate::diagnostic::Code;
use crate::id::ArtifactId;
use crate::json;
use crate::observation::{FileRef, TargetName};
use crate::reference::AdequacyStatus;

/// From the highest. A permitted target, like an optional reference, is in the middle one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Required,
    Optional,
    Context,
}

impl Tier {
    fn required_if(required: bool) -> Self {
        if required { Self::Required } else { Self::Optional }
    }
}

struct Candidate {
    tier: Tier,
    references: BTreeMap<NonEmpty, Tier>,
}

impl Inputs<'_> {
    /// Makes the context. It refuses inputs that are not about the same observations.
    pub fn project(&self, stamp: &Stamp) -> Result<AgentContext, String> {
        self.check()?;
        let (mut of_fidelity, mut losses) = (Losses::default(), Losses::default());
        let fidelity =
            self.fidelity.map(|whole| FidelityProjection::new(whole, self.fidelity_required, &mut of_fidelity));
        let candidates = self.candidates(fidelity.as_ref());
        let (sources, is_required) =
            (self.sources(), |(_, candidate): &(_, &Candidate)| candidate.tier == Tier::Required);
        let request_id = request_id(&sources, candidates.keys().collect(), fidelity.as_ref());

        let mut placed: Vec<_> = candidates.iter().collect();
        placed.sort_by_key(|(_, candidate)| candidate.tier);
        let unplaced = losses.cut("targets", &mut placed, MAX_TARGETS, is_required);
        unplaced.iter().for_each(|entry| losses.crowd_out(format!("target:{}", entry.0), is_required(entry)));
        placed.sort_by_key(|(id, _)| *id);
        let hidden = self.note_diagnostics(&placed, &mut losses);
        let targets: Vec<_> = placed.iter().map(|(id, candidate)| self.target(id, candidate, &mut losses)).collect();
        losses.extend(of_fidelity);
        let findings = self.comparison.map(|comparison| Findings::new(self, comparison, &mut losses));

        let unmeasured =
            placed.iter().zip(&targets).filter(|(entry, target)| is_required(entry) && target.geometry.is_none());
        let shortfall = Shortfall {
            selected: candidates.len(),
            required: candidates.iter().filter(is_required).count(),
            unplaced: unplaced.into_iter().filter(is_required).count(),
            unmeasured: unmeasured.count(),
            hidden,
        };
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

    /// A name as the observation spells it, so that one target is not taken for two.
    fn spelled(&self, name: &str) -> String {
        let configured =
            self.current.request_config.targets.names().find(|known| known.as_str().eq_ignore_ascii_case(name));
        configured.map_or(name, TargetName::as_str).into()
    }

    fn candidates(&self, fidelity: Option<&FidelityProjection>) -> BTreeMap<String, Candidate> {
        let mut all = BTreeMap::new();
        let offer =
            |all: &mut BTreeMap<_, Candidate>, name: &str, tier: Tier, weight: Tier, references: &[EvidenceRef]| {
                let candidate =
                    all.entry(self.spelled(name)).or_insert(Candidate { tier, references: BTreeMap::new() });
                candidate.tier = candidate.tier.min(tier);
                for reference in references {
                    let known = candidate.references.entry(reference.path.clone()).or_insert(weight);
                    *known = weight.min(*known);
                }
            };
        self.focus.iter().for_each(|id| offer(&mut all, id.as_str(), Tier::Required, Tier::Required, &[]));
        for clause in self.clauses() {
            let result = self.result(clause);
            let troubled = result.is_some_and(|result| result.status != ClauseStatus::Pass);
            let tier = Tier::required_if(troubled || !clause.is_permission());
            let weight =
                Tier::required_if(troubled || clause.category().is_none_or(|category| category.binds(clause.mode())));
            let references =
                [clause.supporting_evidence(), result.map_or(&[], |result| &result.supporting_evidence)].concat();
            clause
                .primitive()
                .targets()
                .iter()
                .for_each(|name| offer(&mut all, name.as_str(), tier, weight, &references));
        }
        for change in self.evaluation.iter().flat_map(|evaluation| &evaluation.unexpected_changes) {
            for name in change.subject.targets() {
                offer(&mut all, name.as_str(), Tier::Required, Tier::Required, &change.supporting_evidence);
            }
        }
        for mismatch in fidelity.iter().flat_map(|fidelity| &fidelity.mismatches) {
            let tier = Tier::required_if(fidelity::is_required(mismatch));
            mismatch.bound_runtime_targets.iter().for_each(|name| offer(&mut all, name.as_str(), tier, tier, &[]));
        }
        for record in
            self.comparison.iter().flat_map(|comparison| &comparison.relationships_after.pairwise_relationships)
        {
            let ends = [&record.subject_target, &record.related_target].map(TargetName::as_str);
            if ends.iter().any(|end| all.get(*end).is_some_and(|candidate| candidate.tier != Tier::Context)) {
                ends.iter().for_each(|end| offer(&mut all, end, Tier::Context, Tier::Context, &record.evidence));
            }
        }
        all
    }

    /// Gives the number of required targets that are hidden.
    fn note_diagnostics(&self, placed: &[(&String, &Candidate)], losses: &mut Losses) -> usize {
        let mut hidden = 0;
        for diagnostic in &self.current.diagnostics {
            let name = diagnostic.target_name.as_ref().map(|name| self.spelled(name.as_str()));
            let Some((id, candidate)) = placed.iter().find(|(id, _)| Some(*id) == name.as_ref()) else { continue };
            let reason = match diagnostic.code {
                Code::TargetMissing | Code::TargetHidden | Code::TargetAmbiguous => {
                    OmissionReason::UnsupportedOrUnavailable
                }
                Code::BrowserEvidenceUnavailable | Code::PartialEvidence => OmissionReason::NotObserved,
                _ => continue,
            };
            let required = candidate.tier == Tier::Required;
            hidden += usize::from(required && diagnostic.code == Code::TargetHidden);
            losses.omit(
                format!("target:{id}"),
                reason,
                required,
                Some(format!("the observation reports {}", diagnostic.code)),
            );
        }
        hidden
    }

    fn target(&self, id: &str, candidate: &Candidate, losses: &mut Losses) -> Target {
        let mut references: Vec<_> = candidate.references.iter().collect();
        references.sort_by_key(|(_, weight)| **weight);
        let (subject, needed) =
            (format!("target:{id}.relationshipEvidence"), |(_, weight): &(_, &Tier)| **weight == Tier::Required);
        if losses.cut(&subject, &mut references, MAX_REFERENCES, needed).iter().any(needed) {
            losses.crowd_out(subject, true);
        }
        let name = id.parse::<TargetName>().ok();
        let record = name.as_ref().and_then(|name| self.current.record(name));
        let geometry = record.and_then(|record| record.geometry.value()).copied();
        if geometry.is_none() {
            let required = candidate.tier == Tier::Required;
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
        use {AdequacyStatus as State, ReasonCode as Why};
        let Shortfall { selected, required, unplaced, unmeasured, hidden } = *shortfall;
        let lost = unplaced + unmeasured;
        let severity = if lost > 0 && lost >= required { State::Inadequate } else { State::Partial };
        let cut = losses.omissions.iter().filter(|loss| loss.required).count() > hidden
            || losses.truncations.iter().any(|loss| loss.required);
        let incomparable = self.comparison.is_some_and(|comparison| comparison.comparability.is_incomparable());
        let mut results = self.evaluation.iter().flat_map(|evaluation| &evaluation.clause_results);
        let open = results.any(|result| matches!(result.status, ClauseStatus::Unavailable | ClauseStatus::Conflict));
        let only_optional = !losses.any(true) && losses.any(false);
        let reasons = [
            (unplaced > 0, severity, Why::RequiredEvidenceOmittedByBound, "a required target has no place"),
            (unmeasured > 0, severity, Why::RequiredRuntimeTargetUnavailable, "a required target has no box"),
            (lost == 0 && cut, State::Partial, Why::RequiredSourceEvidenceTruncated, "required evidence is left out"),
            (only_optional, State::Partial, Why::RequiredSourceEvidenceTruncated, "only optional evidence is left out"),
            (
                incomparable,
                State::Inadequate,
                Why::RequiredContractEvidenceUnavailable,
                "the observations are incomparable",
            ),
            (open, State::Partial, Why::RequiredContractEvidenceUnavailable, "a clause has no result"),
            (hidden > 0, State::Partial, Why::RequiredRuntimePropertyUnavailable, "a required target is hidden"),
            (selected == 0, State::Partial, Why::RequiredRuntimeTargetUnavailable, "nothing selects a target"),
        ];
        let mut adequacy = Adequacy { state: State::Adequate, reasons: Vec::new() };
        for (_, state, code, detail) in reasons.into_iter().filter(|(applies, ..)| *applies) {
            adequacy.lower(state, code, detail);
        }
        adequacy
    }
}

/// Counts of targets. All but the first are of required ones.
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
    fidelity.iter().for_each(|fidelity| meaning["fidelity"] = json::to_value(fidelity));
    ArtifactId::of_request(&meaning)
}
