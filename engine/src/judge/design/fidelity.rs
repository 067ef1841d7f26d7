//! Whether a page meets a design's requirements.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::adequacy::Expectation;
use super::requirement::Scaled;
use super::{
    Adequacy, AdequacyStatus, BindingEvaluation, BindingResult, BindingStatus, Design, DesignAndPage, Requirement,
    StoredRequirement, Subject, Tolerance, Unavailable,
};
use crate::judge::comparison::{Comparability, Graph};
use crate::model::clause::{Aspect, Primitive, Purpose, Selection, Term};
use crate::model::contract::{Category, Mode};
use crate::model::geometry::DEFAULT_TOLERANCE_PX;
use crate::model::id::ArtifactId;
use crate::model::observation::Observation;
use crate::model::relationship::Relationship;
use crate::model::target::TargetName;

/// How one capture stands against each of a design's requirements.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fidelity {
    #[serde(flatten)]
    pub sides: DesignAndPage,
    pub adequacy: Adequacy,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compatibility: Option<Comparability>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bindings: Option<BindingEvaluation>,
    pub state: FidelityState,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<BlockedBy>,
    pub requirement_results: Vec<RequirementResult>,
}

/// `pass` only if every requirement passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FidelityState {
    NotEvaluated,
    Pass,
    Fail,
}

/// Why a page was not measured against a design.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum BlockedBy {
    ReferenceInadequate,
    Incompatible,
}

/// How one requirement came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RequirementStatus {
    Pass,
    Fail,
    Unavailable,
}

display_as_json!(FidelityState, BlockedBy, RequirementStatus);

/// One requirement, with the design's value and the page's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RequirementResult {
    pub requirement_id: ArtifactId,
    pub category: Category,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_dependent_mode: Option<Mode>,
    pub subject: Subject,
    pub bound_runtime_targets: Vec<TargetName>,
    pub status: RequirementStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason_code: Option<Unavailable>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// In image pixels, as are `candidate_value` and `delta`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference_value: Option<f64>,
    /// In CSS pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidate_raw_value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidate_value: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<Tolerance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_relationship: Option<Relationship>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual_relationship: Option<Relationship>,
}

impl Fidelity {
    /// Why it was not evaluated.
    pub fn obstacle(&self) -> Option<String> {
        self.blocked_by
            .map(|_| self.compatibility.as_ref().map_or_else(|| self.adequacy.gaps(), Comparability::obstacles))
    }

    /// Those of its results, in the reference's order.
    pub fn with_status(&self, status: RequirementStatus) -> impl Iterator<Item = &RequirementResult> {
        self.requirement_results.iter().filter(move |result| result.status == status)
    }
}

impl Design {
    /// `pass` only if every requirement passes, whatever its category.
    pub fn fidelity(&self, candidate: &Observation) -> Fidelity {
        let adequacy = self.reference().adequacy();
        let bound = self.bind(candidate);
        let blocked_by = match adequacy.status {
            AdequacyStatus::Inadequate => Some(BlockedBy::ReferenceInadequate),
            _ => bound.compatibility.is_incomparable().then_some(BlockedBy::Incompatible),
        };
        let judge = Judge { design: self, candidate, bindings: &bound.bindings };
        let open = if blocked_by.is_none() { self.reference().requirements() } else { &[] };
        let results: Vec<_> = open.iter().map(|stored| judge.result(stored)).collect();
        Fidelity {
            sides: bound.sides.clone(),
            compatibility: (adequacy.status != AdequacyStatus::Inadequate).then(|| bound.compatibility.clone()),
            adequacy,
            state: match blocked_by {
                Some(_) => FidelityState::NotEvaluated,
                None if results.iter().all(|result| result.status == RequirementStatus::Pass) => FidelityState::Pass,
                None => FidelityState::Fail,
            },
            bindings: blocked_by.is_none().then_some(bound),
            blocked_by,
            requirement_results: results,
        }
    }

    /// A design that asks for boxes which the baseline does not have permits the measures that it is about to change,
    /// and the page to reflow. It permits nothing else.
    pub(crate) fn permissions(&self, baseline: &Observation) -> Vec<Term> {
        let unmet = |result: &&RequirementResult| {
            result.status != RequirementStatus::Pass
                && matches!(result.category, Category::Requested | Category::ExpectedDependent)
        };
        let fidelity = self.fidelity(baseline);
        let mut permitted = Vec::new();
        for result in fidelity.requirement_results.iter().filter(unmet) {
            for target in result.bound_runtime_targets.iter().filter(|target| baseline.geometry(target).is_some()) {
                for &property in result.subject.measures() {
                    let change = Primitive::PropertyChanges { target: target.into(), property };
                    if !permitted.contains(&change) {
                        permitted.push(change);
                    }
                }
            }
        }
        if fidelity.requirement_results.iter().any(|result| unmet(&result)) {
            permitted.push(Primitive::TargetChanges { target: Selection::page(), aspect: Aspect::Reflow });
        }
        permitted.into_iter().map(|primitive| (Purpose::Allow, primitive)).collect()
    }
}

struct Judge<'a> {
    design: &'a Design,
    candidate: &'a Observation,
    bindings: &'a [BindingResult],
}

impl Judge<'_> {
    fn result(&self, StoredRequirement { requirement_id, requirement }: &StoredRequirement) -> RequirementResult {
        let mut result = RequirementResult {
            requirement_id: requirement_id.clone(),
            category: requirement.category,
            expected_dependent_mode: requirement.expected_dependent_mode,
            subject: requirement.subject.clone(),
            bound_runtime_targets: Vec::new(),
            status: RequirementStatus::Unavailable,
            reason_code: None,
            detail: None,
            reference_value: None,
            candidate_raw_value: None,
            candidate_value: None,
            delta: None,
            tolerance: None,
            expected_relationship: None,
            actual_relationship: None,
        };
        match self.holds(requirement, &mut result) {
            Ok(holds) => result.status = if holds { RequirementStatus::Pass } else { RequirementStatus::Fail },
            Err((code, detail)) => (result.reason_code, result.detail) = (Some(code), Some(detail)),
        }
        result
    }

    /// The order of these tests is part of the format: the first that fails gives the reason.
    fn holds(&self, requirement: &Requirement, result: &mut RequirementResult) -> Result<bool, (Unavailable, String)> {
        let reference = self.design.reference();
        let subject = &requirement.subject;
        let expectation = subject.expectation(reference.regions())?;
        for region in subject.regions() {
            match self.bindings.iter().find(|binding| binding.reference_region == *region) {
                Some(bound) if bound.status == BindingStatus::Bound => {
                    result.bound_runtime_targets.push(bound.runtime_target.clone())
                }
                Some(unbound) => return Err((Unavailable::BindingUnavailable, unbound.detail.clone())),
                None => {
                    return Err((Unavailable::BindingUnavailable, format!("region `{region}` is bound to no target")));
                }
            }
        }
        let unseen = |detail: String| (Unavailable::CandidateEvidenceUnavailable, detail);
        let visible = |name: &TargetName| {
            let record = self.candidate.record(name).filter(|record| record.visible() == Some(true));
            record
                .and_then(|record| record.geometry.available().copied())
                .ok_or_else(|| unseen(format!("`{name}` is not visible")))
        };
        let boxes = result.bound_runtime_targets.iter().map(visible).collect::<Result<Vec<_>, _>>()?;
        match expectation {
            Expectation::Value(design) => {
                let scale = reference.scale().map_err(|detail| (Unavailable::CoordinateMappingUnavailable, detail))?;
                let value = |scale| subject.value(&boxes.iter().map(|rect| Scaled(*rect, scale)).collect::<Vec<_>>());
                let no_gap = || unseen("the targets overlap on that axis, so the page has no gap".into());
                let (raw, page) = value([1.0; 2]).zip(value(scale)).ok_or_else(no_gap)?;
                result.reference_value = Some(design);
                result.tolerance = requirement.tolerance;
                result.candidate_raw_value = Some(raw);
                result.candidate_value = Some(page);
                result.delta = Some(page - design);
                Ok(requirement.tolerance.is_some_and(|tolerance| (page - design).abs() <= tolerance.allowance(design)))
            }
            Expectation::Relationship(design) => {
                let page = self.relationship(design, &result.bound_runtime_targets).map_err(unseen)?;
                result.expected_relationship = Some(design);
                result.actual_relationship = Some(page);
                Ok(page == design)
            }
        }
    }

    /// The page's record of this family, for these targets in this order. It is never turned round.
    fn relationship(&self, design: Relationship, targets: &[TargetName]) -> Result<Relationship, String> {
        let [a, b] = targets else { return Err("a relationship needs two targets".into()) };
        let records = Graph::of(self.candidate, DEFAULT_TOLERANCE_PX).pairwise_relationships;
        let mut of_family = records.iter().filter(|record| record.kind.family() == design.family());
        let found = of_family.find(|record| record.subject_target == *a && record.related_target == *b);
        found.map(|record| record.kind).ok_or_else(|| match design {
            _ if a == b => format!("both regions are bound to `{a}`"),
            Relationship::FollowsVertically => format!("`{a}` is not below `{b}` on the page"),
            _ => format!("`{b}` is listed before `{a}` among the targets; require it the other way round"),
        })
    }
}
