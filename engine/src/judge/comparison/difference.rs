//! One difference between two observations, as a manifest states it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::artifact::EvidenceRef;
use crate::model::bounded::px;
use crate::model::geometry::Measure;
use crate::model::id::ArtifactId;
use crate::model::relationship::Relationship;
use crate::model::target::TargetName;

/// What sort of thing differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DifferenceKind {
    Appeared,
    Disappeared,
    Moved,
    Resized,
    VisibilityChanged,
    ClippingChanged,
    HorizontalOverflowChanged,
    VerticalOverflowChanged,
    ContainmentChanged,
    PageSizeChanged,
    ScrollOwnerChanged,
    RelativePositionChanged,
    RelationshipChanged,
    /// Only in an evaluation that had element snapshots.
    ElementChanged,
}

display_as_json!(DifferenceKind);

/// What a difference is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Subject {
    Target {
        target: TargetName,
    },
    Page,
    Relationship {
        kind: Relationship,
        #[serde(skip_serializing_if = "Option::is_none")]
        subject_target: Option<TargetName>,
        #[serde(skip_serializing_if = "Option::is_none")]
        related_target: Option<TargetName>,
    },
}

impl Subject {
    pub(crate) fn targets(&self) -> Vec<&TargetName> {
        match self {
            Self::Target { target } => vec![target],
            Self::Page => Vec::new(),
            Self::Relationship { subject_target, related_target, .. } => {
                subject_target.iter().chain(related_target).collect()
            }
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Target { target } => target.fmt(f),
            Self::Relationship { subject_target: Some(a), related_target: Some(b), .. } => write!(f, "{a} to {b}"),
            Self::Page | Self::Relationship { .. } => f.write_str("page"),
        }
    }
}

/// After minus before.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "`x` and `y`, or `width` and `height`")]
pub enum Delta {
    Position { x: f64, y: f64 },
    Size { width: f64, height: f64 },
}

impl Delta {
    pub(crate) fn components(self) -> [(Measure, f64); 2] {
        match self {
            Self::Position { x, y } => [(Measure::X, x), (Measure::Y, y)],
            Self::Size { width, height } => [(Measure::Width, width), (Measure::Height, height)],
        }
    }
}

/// One fact that differs between two observations, with both values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Difference {
    pub kind: DifferenceKind,
    pub subject: Subject,
    pub before: Value,
    pub after: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delta: Option<Delta>,
    pub classification: String,
    pub before_observation_id: ArtifactId,
    pub after_observation_id: ArtifactId,
    pub evidence: Vec<EvidenceRef>,
}

impl Difference {
    /// What changed, with both values, such as `width 240 -> 180`.
    pub fn describe(&self) -> String {
        let plain = |value: &Value| match value {
            Value::String(text) => text.clone(),
            Value::Number(number) => number.as_f64().map(px).unwrap_or_default().to_string(),
            Value::Object(owner) => owner.values().filter_map(Value::as_str).collect::<Vec<_>>().join(" "),
            other => other.to_string(),
        };
        let what = match (self.delta, self.kind) {
            (Some(delta), _) => {
                let changed = delta
                    .components()
                    .into_iter()
                    .filter(|(_, by)| *by != 0.0)
                    .map(|(property, _)| property.to_string());
                let parts =
                    changed.map(|key| format!("{key} {} -> {}", plain(&self.before[&key]), plain(&self.after[&key])));
                return parts.collect::<Vec<_>>().join(", ");
            }
            (_, DifferenceKind::VisibilityChanged) => "visible".into(),
            (_, DifferenceKind::HorizontalOverflowChanged | DifferenceKind::VerticalOverflowChanged) => {
                format!("{} overflow", self.classification)
            }
            (_, DifferenceKind::RelativePositionChanged | DifferenceKind::RelationshipChanged) => "relationship".into(),
            _ => self.classification.replace([':', '-'], " "),
        };
        format!("{what} {} -> {}", plain(&self.before), plain(&self.after))
    }
}

/// How two targets, or the page and its viewport, stood before and stand now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RelationshipChange {
    pub scope: String,
    pub kind: Relationship,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject_target: Option<TargetName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related_target: Option<TargetName>,
    pub before: String,
    pub after: String,
    pub before_observation_id: ArtifactId,
    pub after_observation_id: ArtifactId,
}
