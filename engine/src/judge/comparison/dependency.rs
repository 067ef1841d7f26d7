//! Declared dependencies between two targets, and whether the evidence agrees with them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::artifact::EvidenceRef;
use crate::model::geometry::Measure;
use crate::model::observation::Observation;
use crate::model::target::TargetName;

constant!(Explicit = "explicit-config");

/// A declaration that a change of one measure brings a change of another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dependency {
    pub cause: Term,
    pub effect: Term,
    pub source: Explicit,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Term {
    pub target: TargetName,
    pub property: Measure,
    pub direction: Direction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    Increase,
    Decrease,
    Change,
    Unchanged,
}

/// Ordered so that the lesser of two terms' outcomes is the declaration's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DependencyOutcome {
    Unavailable,
    ContradictoryToDeclaration,
    NotObserved,
    Consistent,
}

/// Whether the observations agree with a declared dependency.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DependencyEvidence {
    pub declaration: Dependency,
    pub outcome: DependencyOutcome,
    pub supporting_evidence: Vec<EvidenceRef>,
}

impl Dependency {
    pub(super) fn evidence(&self, before: &Observation, after: &Observation, tolerance: f64) -> DependencyEvidence {
        let pointer = |term: &Term| {
            let configured = before.request_config.targets.get(&term.target);
            EvidenceRef::target(configured.map_or(&term.target, |target| &target.name), "geometry")
        };
        DependencyEvidence {
            declaration: self.clone(),
            outcome: self.cause.outcome(before, after, tolerance).min(self.effect.outcome(before, after, tolerance)),
            supporting_evidence: vec![pointer(&self.cause), pointer(&self.effect)],
        }
    }
}

impl Term {
    fn outcome(&self, before: &Observation, after: &Observation, tolerance: f64) -> DependencyOutcome {
        let (Some(from), Some(to)) = (before.geometry(&self.target), after.geometry(&self.target)) else {
            return DependencyOutcome::Unavailable;
        };
        let delta = to.get(self.property) - from.get(self.property);
        let grew = delta > tolerance;
        let shrank = delta < -tolerance;
        let (agrees, contradicts) = match self.direction {
            Direction::Increase => (grew, shrank),
            Direction::Decrease => (shrank, grew),
            Direction::Change => (grew || shrank, !grew && !shrank),
            Direction::Unchanged => (!grew && !shrank, grew || shrank),
        };
        match (agrees, contradicts) {
            (true, _) => DependencyOutcome::Consistent,
            (_, true) => DependencyOutcome::ContradictoryToDeclaration,
            _ => DependencyOutcome::NotObserved,
        }
    }
}
