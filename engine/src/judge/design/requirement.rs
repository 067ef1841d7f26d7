//! What people chose to require of a design. The expected value is never stored: it follows from the regions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Region, RegionId, region};
use crate::model::bounded::UpTo;
use crate::model::contract::{Category, Mode};
use crate::model::geometry::{Measure, Rect};
use crate::model::id::ArtifactId;
use crate::model::relationship::{Family, Relationship};

const MAX_REQUIREMENTS: usize = 50;

/// One measure of a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum RegionProperty {
    X,
    Y,
    Width,
    Height,
    Right,
    Bottom,
    CenterX,
    CenterY,
}

/// A distance between two regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Measurement {
    VerticalGap,
    HorizontalGap,
    CenterXDelta,
    CenterYDelta,
    LeftEdgeDelta,
    RightEdgeDelta,
}

display_as_json!(RegionProperty, Measurement);

/// A box whose every measure is multiplied by its axis's scale, after the measure is taken.
#[derive(Clone, Copy)]
pub(super) struct Scaled(pub Rect, pub [f64; 2]);

impl Scaled {
    pub fn plain(rect: Rect) -> Self {
        Self(rect, [1.0; 2])
    }

    fn get(self, property: RegionProperty) -> f64 {
        let Self(rect, [across, down]) = self;
        match property {
            RegionProperty::X => rect.x * across,
            RegionProperty::Y => rect.y * down,
            RegionProperty::Width => rect.width * across,
            RegionProperty::Height => rect.height * down,
            RegionProperty::Right => rect.right * across,
            RegionProperty::Bottom => rect.bottom * down,
            RegionProperty::CenterX => (rect.x + rect.width / 2.0) * across,
            RegionProperty::CenterY => (rect.y + rect.height / 2.0) * down,
        }
    }
}

impl Measurement {
    /// Boxes that overlap on an axis, however little, have no gap on it.
    fn between(self, a: Scaled, b: Scaled) -> Option<f64> {
        use RegionProperty::{Bottom, CenterX, CenterY, Right, X, Y};
        let gap =
            |start, end| [b.get(start) - a.get(end), a.get(start) - b.get(end)].into_iter().find(|gap| *gap >= 0.0);
        let distance = |property| Some((a.get(property) - b.get(property)).abs());
        match self {
            Self::VerticalGap => gap(Y, Bottom),
            Self::HorizontalGap => gap(X, Right),
            Self::CenterXDelta => distance(CenterX),
            Self::CenterYDelta => distance(CenterY),
            Self::LeftEdgeDelta => distance(X),
            Self::RightEdgeDelta => distance(Right),
        }
    }
}

/// What a requirement is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Subject {
    #[serde(rename = "region-property")]
    Property { region: RegionId, property: RegionProperty },
    #[serde(rename = "region-relationship")]
    Relationship { subject_region: RegionId, related_region: RegionId, relationship: Relationship },
    #[serde(rename = "region-measurement")]
    Measurement { subject_region: RegionId, related_region: RegionId, measurement: Measurement },
}

impl Subject {
    /// One or two, with the subject's first.
    pub(crate) fn regions(&self) -> Vec<&RegionId> {
        match self {
            Self::Property { region, .. } => vec![region],
            Self::Relationship { subject_region, related_region, .. }
            | Self::Measurement { subject_region, related_region, .. } => vec![subject_region, related_region],
        }
    }

    /// The measures of its regions that it depends on.
    pub(super) fn measures(&self) -> &'static [Measure] {
        match self {
            Self::Property { property: RegionProperty::X, .. } => &[Measure::X],
            Self::Property { property: RegionProperty::Y, .. } => &[Measure::Y],
            Self::Property { property: RegionProperty::Width, .. } => &[Measure::Width],
            Self::Property { property: RegionProperty::Height, .. } => &[Measure::Height],
            Self::Property { property: RegionProperty::Right | RegionProperty::CenterX, .. } => {
                &[Measure::X, Measure::Width]
            }
            Self::Property { property: RegionProperty::Bottom | RegionProperty::CenterY, .. }
            | Self::Measurement { measurement: Measurement::VerticalGap | Measurement::CenterYDelta, .. } => {
                &[Measure::Y, Measure::Height]
            }
            Self::Measurement { .. } => &[Measure::X, Measure::Width],
            Self::Relationship { .. } => &Measure::ALL,
        }
    }

    /// Its number, given a box for each of its regions. A relationship has none.
    pub(super) fn value(&self, boxes: &[Scaled]) -> Option<f64> {
        match (self, boxes) {
            (Self::Property { property, .. }, [only]) => Some(only.get(*property)),
            (Self::Measurement { measurement, .. }, [a, b]) => measurement.between(*a, *b),
            _ => None,
        }
    }

    fn repeats(&self, other: &Self) -> bool {
        let same_aspect = match (self, other) {
            (Self::Property { property: a, .. }, Self::Property { property: b, .. }) => a == b,
            (Self::Relationship { relationship: a, .. }, Self::Relationship { relationship: b, .. }) => a == b,
            (Self::Measurement { measurement: a, .. }, Self::Measurement { measurement: b, .. }) => a == b,
            _ => false,
        };
        same_aspect && self.regions().iter().all(|id| other.regions().contains(id))
    }
}

/// Amounts are in image pixels, which need not be CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Tolerance {
    Exact {},
    AbsoluteReferencePx { amount: UpTo<100> },
    Percent { amount: UpTo<100> },
}

impl Tolerance {
    pub(crate) fn allowance(self, design: f64) -> f64 {
        match self {
            Self::Exact {} => 0.0,
            Self::AbsoluteReferencePx { amount } => amount.get(),
            Self::Percent { amount } => (amount.get() / 100.0) * design.abs(),
        }
    }
}

/// A requirement as people write it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Requirement")]
pub struct Requirement {
    pub category: Category,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_dependent_mode: Option<Mode>,
    pub subject: Subject,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<Tolerance>,
}

checked_serde!(Requirement);

/// A requirement with the id that its content gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StoredRequirement {
    pub requirement_id: ArtifactId,
    #[serde(flatten)]
    pub requirement: Requirement,
}

impl Requirement {
    pub(super) fn check(&self) -> Result<(), &'static str> {
        self.category.takes(self.expected_dependent_mode)?;
        match (&self.subject, self.tolerance) {
            _ if matches!(self.subject.regions()[..], [a, b] if a == b) => Err("expected two different regions"),
            (Subject::Relationship { relationship, .. }, _) if relationship.family() == Family::Page => {
                Err("expected a relationship of two regions, such as `left-of`")
            }
            (Subject::Relationship { .. }, Some(_)) => Err("expected no tolerance on a relationship"),
            (Subject::Property { .. } | Subject::Measurement { .. }, None) => Err("expected a tolerance"),
            _ => Ok(()),
        }
    }

    /// The hash of what it says.
    pub fn id(&self) -> ArtifactId {
        let Self { category, expected_dependent_mode, subject, tolerance } = self;
        ArtifactId::of_request(&json!({
            "subject": subject, "category": category,
            "expectedDependentMode": expected_dependent_mode, "tolerance": tolerance,
        }))
    }

    pub(super) fn stored(self) -> StoredRequirement {
        StoredRequirement { requirement_id: self.id(), requirement: self }
    }
}

/// The rules of a list of requirements about these regions.
pub(super) fn check(stored: &[StoredRequirement], regions: &[Region]) -> Result<(), String> {
    if stored.len() > MAX_REQUIREMENTS {
        return Err(format!("there are {} requirements, and the limit is {MAX_REQUIREMENTS}", stored.len()));
    }
    for (index, StoredRequirement { requirement, .. }) in stored.iter().enumerate() {
        for id in requirement.subject.regions() {
            region::find(regions, id).map_err(|problem| format!("requirement `{requirement}`: {problem}"))?;
        }
        let mut earlier = stored[..index].iter().map(|earlier| &earlier.requirement);
        if let Some(twin) = earlier.find(|earlier| earlier.subject.repeats(&requirement.subject)) {
            return Err(format!("requirements `{twin}` and `{requirement}` are about the same thing; keep one"));
        }
    }
    Ok(())
}
