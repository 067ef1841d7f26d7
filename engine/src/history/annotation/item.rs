//! One mark, what it is about, and what is meant by it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::judge::design::{Rectangle, Region, RegionId, Requirement};
use crate::model::artifact::Time;
use crate::model::bounded::{NonEmpty, Text};
use crate::model::clause::{Primitive, Term};
use crate::model::contract::{Category, Mode};
use crate::model::relationship::{Family, Relationship};
use crate::model::target::TargetName;

/// One mark, what it is about, and what is meant by it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Item {
    pub annotation_item_id: NonEmpty,
    /// An item without one needs schema 1.1.0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub association: Option<Association>,
    pub interpretation: Interpretation,
}

/// A place in the picture that is drawn on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// What was drawn, in the picture's own pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Mark {
    Point(Point),
    Rectangle(Rectangle),
    Line { start: Point, end: Point },
    Arrow { start: Point, end: Point },
    Note { anchor: Point, text: Text<1, 2000> },
}

/// What an item is about. A person chooses it, and it never follows from where the mark lies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Association {
    RuntimeTarget {
        target: TargetName,
    },
    RuntimeRelationship {
        relationship_kind: Relationship,
        #[serde(skip_serializing_if = "Option::is_none")]
        subject_target: Option<TargetName>,
        #[serde(skip_serializing_if = "Option::is_none")]
        related_target: Option<TargetName>,
    },
    /// Needs schema 1.1.0.
    Page {},
    ReferenceRegion {
        region_id: RegionId,
    },
    ReferenceRelationship {
        subject_region: RegionId,
        related_region: RegionId,
        relationship: Relationship,
    },
}

/// Whether an item has an intent, and whether a person has confirmed it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "state", rename_all = "lowercase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Interpretation {
    Uninterpreted {},
    Candidate { intent: Intent },
    Confirmed { intent: Intent, confirmed_at: Time },
}

/// What an item asks for, or draws attention to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Intent {
    Inspect {},
    Change {
        operation: Operation,
        category: Category,
        #[serde(skip_serializing_if = "Option::is_none")]
        expected_dependent_mode: Option<Mode>,
        #[serde(skip_serializing_if = "Option::is_none")]
        contract_primitive: Option<Primitive>,
    },
    ReferenceRegion {
        mode: RegionMode,
        region: Region,
    },
    ReferenceRequirement {
        requirement: Requirement,
    },
    AssetSensitive {
        #[serde(skip_serializing_if = "Option::is_none")]
        region_id: Option<RegionId>,
    },
}

/// The kind of change that an item's primitive must express.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    Move,
    Resize,
    Remove,
    Preserve,
    /// Whatever its primitive says. It needs schema 1.1.0.
    Clause,
}

/// Whether a region is new, or replaces the outline of one that the design has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RegionMode {
    Create,
    Refine,
}

display_as_json!(Operation);

impl Point {
    fn within(self, [width, height]: [f64; 2]) -> Result<(), String> {
        let Self { x, y } = self;
        if (0.0..=width).contains(&x) && (0.0..=height).contains(&y) {
            return Ok(());
        }
        Err(format!("{x},{y} lies outside the image, which is {width}x{height}"))
    }
}

impl Mark {
    pub(super) fn within(&self, size: [f64; 2]) -> Result<(), String> {
        match self {
            Self::Rectangle(rectangle) => rectangle.within(size),
            Self::Point(point) | Self::Note { anchor: point, .. } => point.within(size),
            Self::Line { start, end } | Self::Arrow { start, end } => {
                start.within(size)?;
                end.within(size)
            }
        }
    }
}

impl Association {
    pub(super) fn targets(&self) -> Vec<&TargetName> {
        match self {
            Self::RuntimeTarget { target } => vec![target],
            Self::RuntimeRelationship { subject_target, related_target, .. } => {
                subject_target.iter().chain(related_target).collect()
            }
            Self::Page {} | Self::ReferenceRegion { .. } | Self::ReferenceRelationship { .. } => Vec::new(),
        }
    }

    pub(super) fn regions(&self) -> Vec<&RegionId> {
        match self {
            Self::ReferenceRegion { region_id } => vec![region_id],
            Self::ReferenceRelationship { subject_region, related_region, .. } => vec![subject_region, related_region],
            Self::RuntimeTarget { .. } | Self::RuntimeRelationship { .. } | Self::Page {} => Vec::new(),
        }
    }

    fn is_well_formed(&self) -> bool {
        match self {
            Self::RuntimeRelationship { relationship_kind, .. } => match self.targets()[..] {
                [] => relationship_kind.family() == Family::Page,
                [a, b] => a != b && relationship_kind.family() != Family::Page,
                _ => false,
            },
            Self::ReferenceRelationship { subject_region, related_region, relationship } => {
                subject_region != related_region && relationship.family() != Family::Page
            }
            Self::RuntimeTarget { .. } | Self::Page {} | Self::ReferenceRegion { .. } => true,
        }
    }
}

impl Item {
    /// A typed clause, which the person confirmed by typing it.
    pub(crate) fn of_term(number: usize, (purpose, primitive): &Term, confirmed_at: Time) -> Self {
        let (category, expected_dependent_mode) = purpose.category();
        let target = primitive.targets().first().map(|&target| Association::RuntimeTarget { target: target.clone() });
        let contract_primitive = Some(primitive.clone());
        let intent =
            Intent::Change { operation: Operation::Clause, category, expected_dependent_mode, contract_primitive };
        Self {
            association: Some(target.unwrap_or(Association::Page {})),
            ..Self::unmarked(format!("clause-{number}"), intent, confirmed_at)
        }
    }

    pub(crate) fn unmarked(id: String, intent: Intent, confirmed_at: Time) -> Self {
        let interpretation = Interpretation::Confirmed { intent, confirmed_at };
        Self { annotation_item_id: NonEmpty::composed(id), mark: None, association: None, interpretation }
    }

    /// What it means, whether or not that is confirmed.
    pub fn intent(&self) -> Option<&Intent> {
        match &self.interpretation {
            Interpretation::Uninterpreted {} => None,
            Interpretation::Candidate { intent } | Interpretation::Confirmed { intent, .. } => Some(intent),
        }
    }

    pub(crate) fn confirmed_at(&self) -> Option<Time> {
        if let Interpretation::Confirmed { confirmed_at, .. } = self.interpretation { Some(confirmed_at) } else { None }
    }

    /// Confirms its intent, if it has one.
    pub(crate) fn confirm(&mut self, confirmed_at: Time) -> bool {
        let Some(intent) = self.intent().cloned() else { return false };
        self.interpretation = Interpretation::Confirmed { intent, confirmed_at };
        true
    }

    /// Whether my-frontend-observer could not read it.
    pub(super) fn is_addition(&self) -> bool {
        if let Some(Intent::Change { operation, contract_primitive, .. }) = self.intent()
            && (*operation == Operation::Clause || contract_primitive.as_ref().is_some_and(Primitive::is_addition))
        {
            return true;
        }
        self.mark.is_none() || self.association == Some(Association::Page {})
    }

    /// Tests that it can stand on a design, or on a capture, of this width and height.
    pub(super) fn check(&self, size: [f64; 2], on_design: bool) -> Result<(), String> {
        if let Some(mark) = &self.mark {
            mark.within(size)?;
        }
        let misplaced = || Err(format!("it cannot stand on a {}", if on_design { "design" } else { "capture" }));
        if let Some(association) = &self.association {
            let is_about_design = !association.regions().is_empty();
            if is_about_design != on_design {
                return misplaced();
            }
            if !association.is_well_formed() {
                return Err("a relationship needs two different subjects, or none if it is the page's".into());
            }
        }
        match self.intent() {
            None | Some(Intent::Inspect {}) => Ok(()),
            Some(Intent::Change { .. }) if on_design => misplaced(),
            Some(Intent::Change { operation: Operation::Remove, contract_primitive: Some(_), .. }) => {
                Err("`remove` takes no primitive; use the operation `clause`".into())
            }
            Some(Intent::Change { category, expected_dependent_mode, .. }) => {
                Ok(category.takes(*expected_dependent_mode)?)
            }
            Some(
                Intent::ReferenceRegion { .. } | Intent::ReferenceRequirement { .. } | Intent::AssetSensitive { .. },
            ) if !on_design => misplaced(),
            Some(Intent::ReferenceRegion { region, .. }) => region.rectangle.within(size),
            Some(Intent::ReferenceRequirement { .. } | Intent::AssetSensitive { .. }) => Ok(()),
        }
    }
}
