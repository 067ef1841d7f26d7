//! Choosing the targets that a context is about, and ranking them and their evidence.

use std::collections::BTreeMap;

use super::fidelity::{FidelityProjection, is_required};
use super::inputs::Inputs;
use crate::model::artifact::EvidenceRef;
use crate::model::bounded::NonEmpty;
use crate::model::contract::Clause;
use crate::model::observation::Observation;
use crate::model::status::ClauseStatus;
use crate::model::target::TargetName;

/// From the highest. A permitted target, like an optional reference, is in the middle one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tier {
    Required,
    Optional,
    Context,
}

impl Tier {
    fn required_if(required: bool) -> Self {
        if required { Self::Required } else { Self::Optional }
    }
}

/// A target that may get a place in the context.
pub(super) struct Selected {
    pub tier: Tier,
    /// The paths of its evidence, each with its own tier.
    pub references: BTreeMap<NonEmpty, Tier>,
}

impl Selected {
    pub fn is_required(&self) -> bool {
        self.tier == Tier::Required
    }
}

/// Every target that the inputs name, each in the highest tier that anything gives it.
pub(super) fn select_targets(inputs: &Inputs, fidelity: Option<&FidelityProjection>) -> BTreeMap<String, Selected> {
    let mut selection = Selection { inputs, targets: BTreeMap::new() };
    for name in inputs.focus {
        selection.offer(name.as_str(), Tier::Required, &[], Tier::Required);
    }
    for clause in inputs.clauses() {
        selection.offer_targets_of(clause);
    }
    for change in inputs.evaluation.iter().flat_map(|evaluation| &evaluation.unexpected_changes) {
        for name in change.subject.targets() {
            selection.offer(name.as_str(), Tier::Required, &change.supporting_evidence, Tier::Required);
        }
    }
    for mismatch in fidelity.iter().flat_map(|fidelity| &fidelity.mismatches) {
        let tier = Tier::required_if(is_required(mismatch));
        for name in &mismatch.bound_runtime_targets {
            selection.offer(name.as_str(), tier, &[], tier);
        }
    }
    selection.offer_neighbours();
    selection.targets
}

/// A name as the observation spells it, so that one target is not taken for two.
pub(super) fn spelled(observation: &Observation, name: &str) -> String {
    let configured = observation.request_config.targets.names().find(|known| known.as_str().eq_ignore_ascii_case(name));
    configured.map_or(name, TargetName::as_str).into()
}

struct Selection<'a> {
    inputs: &'a Inputs<'a>,
    targets: BTreeMap<String, Selected>,
}

impl Selection<'_> {
    fn offer(&mut self, name: &str, tier: Tier, references: &[EvidenceRef], references_tier: Tier) {
        let name = spelled(self.inputs.current, name);
        let target = self.targets.entry(name).or_insert(Selected { tier, references: BTreeMap::new() });
        target.tier = target.tier.min(tier);
        for reference in references {
            let known = target.references.entry(reference.path.clone()).or_insert(references_tier);
            *known = references_tier.min(*known);
        }
    }

    fn offer_targets_of(&mut self, clause: Clause) {
        let mut references = clause.supporting_evidence().to_vec();
        let mut is_troubled = false;
        if let Some(result) = self.inputs.result(clause) {
            references.extend_from_slice(&result.supporting_evidence);
            is_troubled = result.status != ClauseStatus::Pass;
        }
        let binds = clause.category().is_none_or(|category| category.binds(clause.mode()));
        let tier = Tier::required_if(is_troubled || !clause.is_permission());
        let references_tier = Tier::required_if(is_troubled || binds);
        for name in clause.primitive().targets() {
            self.offer(name.as_str(), tier, &references, references_tier);
        }
    }

    /// Adds the targets that stand in a relationship with one that was selected for its own sake.
    fn offer_neighbours(&mut self) {
        let Some(comparison) = self.inputs.comparison else { return };
        for record in &comparison.relationships_after.pairwise_relationships {
            let ends = [record.subject_target.as_str(), record.related_target.as_str()];
            if ends.iter().any(|end| self.targets.get(*end).is_some_and(|target| target.tier != Tier::Context)) {
                for end in ends {
                    self.offer(end, Tier::Context, &record.evidence, Tier::Context);
                }
            }
        }
    }
}
