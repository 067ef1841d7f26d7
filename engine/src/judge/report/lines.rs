//! A report's lines about clauses, requirements and pixels.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::judge::contracts::Judged;
use crate::judge::design::{RequirementResult, RequirementStatus};
use crate::judge::explain::Place;
use crate::model::contract::Category;
use crate::model::geometry::Rect;
use crate::model::id::ArtifactId;
use crate::model::path::RelativePath;
use crate::model::status::ClauseStatus;
use crate::model::target::TargetName;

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
    /// Where it fails.
    #[serde(flatten)]
    pub place: Place,
}

impl ClauseLine {
    /// A baseline clause that holds is no news.
    pub(crate) fn of(Judged { clause, result, actual, place }: &Judged) -> Option<Self> {
        let role = match clause.category() {
            None if result.status == ClauseStatus::Pass => return None,
            None => "baseline".into(),
            Some(_) if clause.is_permission() => "permitted".into(),
            Some(category) => category.to_string(),
        };
        Some(Self {
            clause_id: result.clause_id.clone(),
            role,
            expected: clause.primitive().to_string(),
            actual: actual.clone(),
            status: result.status,
            place: place.clone(),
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
    /// Where it fails.
    #[serde(flatten)]
    pub place: Place,
}

impl From<&RequirementResult> for RequirementLine {
    fn from(result: &RequirementResult) -> Self {
        let RequirementResult { category, status, .. } = *result;
        let requirement_id = result.requirement_id.clone();
        Self { requirement_id, category, status, description: result.to_string(), place: Place::default() }
    }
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
