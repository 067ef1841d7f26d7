//! The fields of a stored result and of a stored observation that the page shows. All other fields are ignored.

use std::collections::BTreeMap;

use observer_engine::model::blob::Blobs;
use observer_engine::model::id::Digest;
use observer_engine::model::name::SceneName;
use observer_engine::model::status::Status;
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// A check's result.
#[derive(Deserialize)]
pub struct Report {
    pub scenes: Vec<Scene>,
}

impl Report {
    pub fn read(digest: &Digest, blobs: &dyn Blobs) -> Result<Self, String> {
        let report: Self = serde_json::from_slice(&blobs.get(digest)?)
            .map_err(|error| format!("a check's result cannot be read: {error}"))?;
        if report.scenes.is_empty() {
            return Err("a check's result has no scene".into());
        }
        Ok(report)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scene {
    pub scene: SceneName,
    pub status: Status,
    pub blockers: Vec<Blocker>,
    pub contract: Contract,
    pub reference: Design,
    pub clauses: Vec<Clause>,
    #[serde(default)]
    pub requirements: Vec<Requirement>,
    /// The first of the differences that no clause accounts for.
    pub changes: Vec<Difference>,
    pub change_count: usize,
    pub pixels: Option<Pixels>,
    pub review: Vec<String>,
}

#[derive(Deserialize)]
pub struct Blocker {
    pub message: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Contract {
    /// It is there if the contracts were evaluated.
    pub evaluation_id: Option<String>,
    pub failed_clauses: Vec<FailedClause>,
}

#[derive(Deserialize)]
pub struct FailedClause {
    pub primitive: NamedTargets,
}

/// Every key under which a clause can name a target.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NamedTargets {
    target: Option<String>,
    container: Option<String>,
    target_a: Option<String>,
    target_b: Option<String>,
    subject_target: Option<String>,
    related_target: Option<String>,
}

impl NamedTargets {
    /// The names, without `page`. A relationship counts only if it names both of its sides.
    pub fn all(&self) -> impl Iterator<Item = &String> {
        let mut names = vec![&self.target, &self.container, &self.target_a, &self.target_b];
        if self.subject_target.is_some() && self.related_target.is_some() {
            names.extend([&self.subject_target, &self.related_target]);
        }
        names.into_iter().flatten().filter(|name| !name.eq_ignore_ascii_case("page"))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Design {
    pub failed_requirements: Vec<FailedRequirement>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FailedRequirement {
    #[serde(default)]
    pub bound_runtime_targets: Vec<String>,
}

#[derive(Deserialize)]
pub struct Clause {
    pub role: String,
    pub expected: String,
    pub actual: String,
    pub status: String,
}

#[derive(Deserialize)]
pub struct Requirement {
    pub status: String,
    pub description: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Difference {
    pub target: String,
    pub selector: Option<String>,
    #[serde(rename = "box")]
    pub area: Option<Area>,
    pub description: String,
}

#[derive(Deserialize)]
pub struct Pixels {
    pub unexplained: bool,
    pub regions: Vec<Region>,
}

#[derive(Deserialize)]
pub struct Region {
    #[serde(rename = "box")]
    pub area: Area,
}

/// A box, in CSS pixels.
#[derive(Clone, Copy, Deserialize)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Observation {
    pub page_evidence: Scroll,
    pub target_evidence: BTreeMap<String, Target>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scroll {
    pub window_scroll_x: Fact<f64>,
    pub window_scroll_y: Fact<f64>,
}

#[derive(Deserialize)]
pub struct Target {
    pub geometry: Fact<Area>,
    pub visibility: Fact<Visibility>,
}

#[derive(Deserialize)]
pub struct Visibility {
    pub visible: bool,
}

/// Something that the browser was asked for. It has a value if it was measured, in whole or in part.
#[derive(Deserialize)]
#[serde(bound = "T: DeserializeOwned")]
pub struct Fact<T> {
    state: String,
    pub value: Option<T>,
}

impl<T> Fact<T> {
    /// The value, if it was measured in whole.
    pub fn whole(&self) -> Option<&T> {
        if self.state == "available" { self.value.as_ref() } else { None }
    }
}
