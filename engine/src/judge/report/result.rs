//! The check result, schema 1.0.0.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::judge::comparison::{ComparabilityState, Comparison};
use crate::judge::contracts::{Evaluated, Judged, UnexpectedChange};
use crate::judge::design::{BlockedBy, Fidelity, FidelityState, RequirementResult, RequirementStatus};
use crate::model::artifact::EvidenceRef;
use crate::model::capture::Capture;
use crate::model::clause::Primitive;
use crate::model::contract::Category;
use crate::model::id::ArtifactId;
use crate::model::name::Alias;
use crate::model::path::RelativePath;
use crate::model::status::{Blocker, ClauseStatus, Status, Verdict};

pub(super) const MAX_ITEMS: usize = 50;
const MAX_EVIDENCE: usize = 10;

constant!(Version = "1.0.0");

/// One scene's result, in the fields of schema 1.0.0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CheckResult {
    pub schema_version: Version,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Side>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidate: Option<Side>,
    pub comparison: ComparisonSection,
    pub contract: ContractSection,
    pub reference: ReferenceSection,
    pub blockers: Vec<Blocker>,
    pub limits: Limits,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Side {
    pub alias: Alias,
    pub observation_id: ArtifactId,
    pub request_id: ArtifactId,
    pub artifact_path: RelativePath,
}

/// Whether the two captures were compared, and how comparable they were.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ComparisonState {
    NotRun,
    Blocked,
    #[serde(untagged)]
    Compared(ComparabilityState),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ComparisonSection {
    pub state: ComparisonState,
    #[serde(flatten)]
    pub persisted: Option<Compared>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Compared {
    pub comparison_id: ArtifactId,
    /// An untouched scene has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub artifact_path: Option<RelativePath>,
    pub difference_count: usize,
    pub relationship_change_count: usize,
    pub diagnostics_count: usize,
}

/// How far the contracts or the design were judged, and with what result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum SectionState {
    NotConfigured,
    NotRun,
    Pass,
    Fail,
    Blocked,
}

display_as_json!(ComparisonState, SectionState);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ContractSection {
    pub configured: bool,
    pub state: SectionState,
    #[serde(flatten)]
    pub persisted: Option<Evaluation>,
    pub failed_clauses: Vec<ClauseProblem>,
    pub unavailable_clauses: Vec<ClauseProblem>,
    pub unexpected_changes: Vec<UnexpectedChange>,
    pub truncated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Evaluation {
    pub overall_verdict: Verdict,
    pub evaluation_id: ArtifactId,
    /// An untouched scene has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub artifact_path: Option<RelativePath>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClauseProblem {
    pub clause_id: String,
    pub source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<Category>,
    pub primitive: Primitive,
    pub status: ClauseStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub supporting_evidence: Vec<EvidenceRef>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReferenceSection {
    pub configured: bool,
    pub state: SectionState,
    #[serde(flatten)]
    pub evaluated: Option<Measured>,
    pub failed_requirements: Vec<RequirementResult>,
    pub unavailable_requirements: Vec<RequirementResult>,
    pub truncated: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Measured {
    pub reference_id: ArtifactId,
    pub fidelity_state: FidelityState,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<BlockedBy>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    pub max_items_per_collection: usize,
    pub max_supporting_evidence_per_item: usize,
    pub truncated: bool,
}

/// Which of a result's sections are configured.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sections {
    pub contract: bool,
    pub reference: bool,
}

impl CheckResult {
    /// A result before anything has run. It stays `BLOCKED` unless evidence says otherwise.
    pub(super) fn new(Sections { contract, reference }: Sections) -> Self {
        let state = |configured| if configured { SectionState::NotRun } else { SectionState::NotConfigured };
        Self {
            schema_version: Version::Only,
            status: Status::Blocked,
            baseline: None,
            candidate: None,
            comparison: ComparisonSection { state: ComparisonState::NotRun, persisted: None },
            contract: ContractSection {
                configured: contract,
                state: state(contract),
                persisted: None,
                failed_clauses: Vec::new(),
                unavailable_clauses: Vec::new(),
                unexpected_changes: Vec::new(),
                truncated: false,
            },
            reference: ReferenceSection {
                configured: reference,
                state: state(reference),
                evaluated: None,
                failed_requirements: Vec::new(),
                unavailable_requirements: Vec::new(),
                truncated: false,
            },
            blockers: Vec::new(),
            limits: Limits {
                max_items_per_collection: MAX_ITEMS,
                max_supporting_evidence_per_item: MAX_EVIDENCE,
                truncated: false,
            },
        }
    }

    pub(crate) fn compared(&mut self, comparison: &Comparison, artifact_path: RelativePath) {
        let persisted = Compared {
            comparison_id: comparison.comparison_id.clone(),
            artifact_path: Some(artifact_path),
            difference_count: comparison.differences.len(),
            relationship_change_count: comparison.relationship_changes.len(),
            diagnostics_count: comparison.diagnostics.len(),
        };
        self.comparison = ComparisonSection {
            state: ComparisonState::Compared(comparison.comparability.state),
            persisted: Some(persisted),
        };
    }

    /// For a scene that has no folder of its own.
    pub(crate) fn point_only_at_baseline(&mut self) {
        if let (Some(baseline), Some(candidate)) = (&self.baseline, &mut self.candidate) {
            candidate.artifact_path = baseline.artifact_path.clone();
        }
        if let Some(compared) = &mut self.comparison.persisted {
            compared.artifact_path = None;
        }
        if let Some(evaluated) = &mut self.contract.persisted {
            evaluated.artifact_path = None;
        }
    }

    /// A reference has at most 50 requirements, so these lists are never cut.
    pub(crate) fn measured(&mut self, fidelity: &Fidelity) {
        let section = &mut self.reference;
        section.state = if fidelity.state == FidelityState::Pass { SectionState::Pass } else { SectionState::Fail };
        section.failed_requirements = fidelity.with_status(RequirementStatus::Fail).cloned().collect();
        section.unavailable_requirements = fidelity.with_status(RequirementStatus::Unavailable).cloned().collect();
        let reference_id = fidelity.sides.reference_id.clone();
        section.evaluated =
            Some(Measured { reference_id, fidelity_state: fidelity.state, blocked_by: fidelity.blocked_by });
    }

    pub(crate) fn evaluated(&mut self, evaluated: &Evaluated, artifact_path: RelativePath) {
        let manifest = &evaluated.manifest;
        let problems = evaluated
            .clauses
            .iter()
            .filter(|judged| judged.result.status != ClauseStatus::Pass)
            .map(ClauseProblem::new);
        let (mut failed, mut unavailable): (Vec<_>, Vec<_>) =
            problems.partition(|problem| problem.status == ClauseStatus::Fail);
        let mut unexpected = manifest.unexpected_changes.clone();
        let mut truncated =
            cut(&mut failed, MAX_ITEMS) | cut(&mut unavailable, MAX_ITEMS) | cut(&mut unexpected, MAX_ITEMS);
        let of_clauses = failed.iter_mut().chain(&mut unavailable).map(|problem| &mut problem.supporting_evidence);
        for evidence in of_clauses.chain(unexpected.iter_mut().map(|change| &mut change.supporting_evidence)) {
            truncated |= cut(evidence, MAX_EVIDENCE);
        }
        self.limits.truncated |= truncated;
        self.contract = ContractSection {
            configured: true,
            state: if manifest.overall_verdict == Verdict::Pass { SectionState::Pass } else { SectionState::Fail },
            persisted: Some(Evaluation {
                overall_verdict: manifest.overall_verdict,
                evaluation_id: manifest.evaluation_id.clone(),
                artifact_path: Some(artifact_path),
            }),
            failed_clauses: failed,
            unavailable_clauses: unavailable,
            unexpected_changes: unexpected,
            truncated,
        };
    }
}

/// Shortens a list, and says whether it had to.
fn cut<T>(list: &mut Vec<T>, most: usize) -> bool {
    let was_longer = list.len() > most;
    list.truncate(most);
    was_longer
}

impl Side {
    pub(crate) fn new(alias: &Alias, capture: &Capture) -> Self {
        Self {
            alias: alias.clone(),
            observation_id: capture.observation_id.clone(),
            request_id: capture.request_id.clone(),
            artifact_path: capture.view(alias).path,
        }
    }
}

impl ClauseProblem {
    fn new(Judged { clause, result, .. }: &Judged) -> Self {
        Self {
            clause_id: result.clause_id.clone(),
            source: if clause.is_baseline() { "baseline" } else { "change" }.into(),
            category: clause.category(),
            primitive: clause.primitive().clone(),
            status: result.status,
            reason: result.reason.clone(),
            supporting_evidence: result.supporting_evidence.clone(),
        }
    }
}
