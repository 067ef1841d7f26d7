//! Clauses and changes in words, each with what was expected and what was found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::comparison::{Difference, Subject};
use crate::contract::{Category, ClauseStatus, Judged};
use crate::id::ArtifactId;
use crate::observation::{Rect, TargetName};
use crate::page::ChangeLine;
use crate::path::RelativePath;
use crate::reference::{RequirementResult, RequirementStatus};

/// A clause, with what was expected and what was found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClauseLine {
    pub clause_id: String,
    /// The category, `permitted` or `baseline`.
    pub role: String,
    /// The clause in its text form.
    pub expected: String,
    pub actual: String,
    pub status: ClauseStatus,
}

impl ClauseLine {
    /// A baseline clause that holds is no news.
    pub(super) fn of(judged: &Judged) -> Option<Self> {
        let Judged { clause, result, actual } = judged;
        (clause.category().is_some() || result.status != ClauseStatus::Pass).then(|| Self {
            clause_id: result.clause_id.clone(),
            role: if clause.is_permission() {
                "permitted".into()
            } else {
                clause.category().map_or("baseline".into(), |category| category.to_string())
            },
            expected: clause.primitive().to_string(),
            actual: actual.clone(),
            status: result.status,
        })
    }
}

/// One of a design's requirements, with what was found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RequirementLine {
    pub requirement_id: ArtifactId,
    pub category: Category,
    pub status: RequirementStatus,
    /// Such as `hero.width: design 424, page 410, off by -14, allowed 2`.
    pub description: String,
}

impl From<&RequirementResult> for RequirementLine {
    fn from(result: &RequirementResult) -> Self {
        let RequirementResult { category, status, .. } = *result;
        Self { requirement_id: result.requirement_id.clone(), category, status, description: result.to_string() }
    }
}

/// Targets come first, because the page's size and the relationships follow from them.
pub(super) fn difference_lines<'a>(differences: impl IntoIterator<Item = &'a Difference>) -> Vec<ChangeLine> {
    let mut differences: Vec<_> = differences.into_iter().collect();
    differences.sort_by_key(|difference| !matches!(difference.subject, Subject::Target { .. }));
    let line = |difference: &Difference| {
        let [before, after] = [&difference.before, &difference.after]
            .map(|value| Some(value.as_str().map_or_else(|| value.to_string(), String::from)));
        ChangeLine {
            kind: difference.kind.to_string(),
            target: difference.subject.to_string(),
            before,
            after,
            count: 1,
            description: difference.describe(),
            ..ChangeLine::default()
        }
    };
    differences.into_iter().map(line).collect()
}

/// The causes among the elements, and then the targets' own boxes: one line each, unless a cause has said the same.
pub(super) fn causes_first(causes: &[ChangeLine], differences: Vec<ChangeLine>) -> Vec<ChangeLine> {
    let mut lines = causes.to_vec();
    for line in differences {
        match lines.last_mut() {
            _ if causes.iter().any(|cause| {
                cause.target == line.target && cause.description.starts_with(&format!("{} on ", line.description))
            }) => {}
            Some(moved)
                if line.kind == "resized"
                    && moved.kind == "moved"
                    && moved.target == line.target
                    && moved.selector.is_none() =>
            {
                let both = |place: &Option<String>, size: Option<String>| {
                    place.as_ref().zip(size).map(|(place, size)| format!("{place}{size}").replace("}{", ","))
                };
                *moved = ChangeLine {
                    description: format!("{}, {}", moved.description, line.description),
                    before: both(&moved.before, line.before),
                    after: both(&moved.after, line.after),
                    ..line
                };
            }
            _ => lines.push(line),
        }
    }
    lines
}

/// A place where the pictures differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Region {
    /// In the picture of the whole page, in CSS pixels.
    pub r#box: Rect,
    pub pixels: usize,
    pub target: TargetName,
    /// The innermost element that holds it.
    pub selector: String,
}

/// Where the two pictures of a scene differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pixels {
    /// Whether these are only the pixels that no change and no clause explains. In a failure they are all.
    pub unexplained: bool,
    pub count: usize,
    /// The largest.
    pub regions: Vec<Region>,
    pub diff_image: RelativePath,
}
