//! The verdict, the clauses and the differences: what schema 1.1.0 adds, so that a reader needs no other file.

use serde::{Deserialize, Serialize};

use super::inputs::Inputs;
use super::losses::Losses;
use crate::judge::comparison::{Comparison, Difference, DifferenceKind, Subject};
use crate::judge::explain::ChangeLine;
use crate::model::bounded::shortened;
use crate::model::clause::Primitive;
use crate::model::contract::{Category, Clause, Mode};
use crate::model::observation::Viewport;
use crate::model::status::{ClauseStatus, Status, Verdict};

/// For each of the lists.
const MAX_ITEMS: usize = 25;
const MAX_TEXT: usize = 300;

/// What a comparison and its evaluation found, with each list and text bounded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    pub url: String,
    pub viewport: Viewport,
    /// The scene's status in a check. It also counts the reference, the pixels and any blocker.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    /// The contracts' verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// Those that do not hold, and then the change's others.
    pub clauses: Vec<ClauseFinding>,
    /// The unexpected ones first.
    pub differences: Vec<DifferenceFinding>,
    /// The causes of the changes of elements that no clause accounts for.
    pub element_changes: Vec<ChangeLine>,
    pub diagnostics: Vec<String>,
}

/// A clause with its result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClauseFinding {
    pub clause_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub category: Option<Category>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_dependent_mode: Option<Mode>,
    pub primitive: Primitive,
    pub status: ClauseStatus,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
}

/// A difference between the targets' boxes, in words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DifferenceFinding {
    pub kind: DifferenceKind,
    pub subject: Subject,
    pub description: String,
    pub unexpected: bool,
}

impl Findings {
    pub(super) fn new(inputs: &Inputs, comparison: &Comparison, losses: &mut Losses) -> Self {
        let unexpected = inputs.evaluation.map_or(&[][..], |evaluation| &evaluation.unexpected_changes);
        let mut clauses: Vec<_> = inputs.clauses().filter_map(|clause| ClauseFinding::new(clause, inputs)).collect();
        clauses.sort_by_key(|clause| clause.status == ClauseStatus::Pass);
        losses.cut("findings.clauses", &mut clauses, MAX_ITEMS, |clause| clause.status != ClauseStatus::Pass);

        let finding = |difference: &Difference| DifferenceFinding {
            kind: difference.kind,
            subject: difference.subject.clone(),
            description: difference.describe(),
            unexpected: unexpected
                .iter()
                .any(|change| change.difference_kind == difference.kind && change.subject == difference.subject),
        };
        let mut differences: Vec<_> = comparison.differences.iter().map(finding).collect();
        differences.sort_by_key(|difference| !difference.unexpected);
        losses.cut("findings.differences", &mut differences, MAX_ITEMS, |difference| difference.unexpected);

        let mut element_changes: Vec<_> = unexpected.iter().filter_map(|change| change.element.clone()).collect();
        losses.cut("findings.elementChanges", &mut element_changes, MAX_ITEMS, |_| true);
        for change in &mut element_changes {
            change.description = shortened(&change.description, MAX_TEXT);
            for text in [&mut change.selector, &mut change.before, &mut change.after].into_iter().flatten() {
                *text = shortened(text, MAX_TEXT);
            }
        }

        let of_check = inputs.report.iter().flat_map(|report| {
            report.result.blockers.iter().map(|blocker| blocker.message.clone()).chain(report.review.iter().cloned())
        });
        let of_capture = inputs.current.diagnostics.iter().map(ToString::to_string);
        let mut diagnostics: Vec<_> = of_check.chain(of_capture).map(|text| shortened(&text, MAX_TEXT)).collect();
        losses.cut("findings.diagnostics", &mut diagnostics, MAX_ITEMS, |_| false);
        Self {
            url: shortened(inputs.current.request_config.target_url.as_str(), MAX_TEXT),
            viewport: inputs.current.request_config.viewport,
            status: inputs.report.map(|report| report.result.status),
            verdict: inputs.evaluation.map(|evaluation| evaluation.overall_verdict),
            clauses,
            differences,
            element_changes,
            diagnostics,
        }
    }
}

impl ClauseFinding {
    /// A baseline clause that holds is no news.
    fn new(clause: Clause, inputs: &Inputs) -> Option<Self> {
        let result = inputs.result(clause)?;
        if clause.category().is_none() && result.status == ClauseStatus::Pass {
            return None;
        }
        let line = inputs.report.and_then(|report| report.clauses.iter().find(|line| line.clause_id == clause.id()));
        Some(Self {
            clause_id: shortened(clause.id(), MAX_TEXT),
            category: clause.category(),
            expected_dependent_mode: clause.mode(),
            primitive: clause.primitive().clone(),
            status: result.status,
            actual: line.map(|line| &line.actual).or(result.reason.as_ref()).map(|text| shortened(text, MAX_TEXT)),
        })
    }
}
