//! The closed vocabulary of things that a clause can say.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bounded::{Text, UpTo};
use crate::comparison::{Family, Relationship};
use crate::observation::{Axis, Property, TargetName};
use crate::page::PROPERTIES;

// Variants without fields still have braces: serde would ignore unknown keys in a unit variant.
/// What a clause says. The vocabulary is closed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
#[schemars(rename = "Primitive")]
pub enum Primitive {
    TargetVisible {
        target: TargetName,
    },
    TargetNotClipped {
        target: TargetName,
        #[serde(skip_serializing_if = "Option::is_none")]
        axis: Option<Axes>,
    },
    TargetWidthWithinBound {
        target: TargetName,
        #[serde(skip_serializing_if = "Option::is_none")]
        min_px: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        max_px: Option<f64>,
    },
    TargetsDoNotOverlap {
        target_a: TargetName,
        target_b: TargetName,
    },
    TargetWiderThan {
        target_a: TargetName,
        target_b: TargetName,
    },
    TargetFollowsVertically {
        target_a: TargetName,
        target_b: TargetName,
    },
    TargetFitsInside {
        target: TargetName,
        container: TargetName,
    },
    DocumentWidthFitsViewport {},
    ScrollOwnerIsDocument {},
    TargetDoesNotOwnScroll {
        target: TargetName,
    },
    TargetBeginsBelowInitialViewport {
        target: TargetName,
    },
    RelationshipUnchanged {
        relationship_kind: Relationship,
        #[serde(skip_serializing_if = "Option::is_none")]
        subject_target: Option<TargetName>,
        #[serde(skip_serializing_if = "Option::is_none")]
        related_target: Option<TargetName>,
    },
    PropertyUnchangedWithinTolerance {
        target: TargetName,
        property: Property,
        tolerance: Tolerance,
    },
    PropertyIncreases {
        target: TargetName,
        property: Property,
        #[serde(skip_serializing_if = "Option::is_none")]
        minimum_delta_px: Option<f64>,
    },
    PropertyDecreases {
        target: TargetName,
        property: Property,
        #[serde(skip_serializing_if = "Option::is_none")]
        minimum_delta_px: Option<f64>,
    },
    // The rest need schema 1.1.0.
    PropertyChangesBy {
        target: TargetName,
        property: Property,
        delta_px: f64,
        tolerance_px: UpTo<100>,
    },
    PropertyBecomes {
        target: TargetName,
        property: Property,
        value_px: f64,
        tolerance_px: UpTo<100>,
    },
    StyleBecomes {
        target: TargetName,
        property: StyleName,
        value: Text<1, 2000>,
    },
    TargetUnchanged {
        target: TargetName,
    },
    TargetPresence {
        target: TargetName,
        change: Presence,
    },
    TargetChanges {
        target: TargetName,
        aspect: Aspect,
    },
}

checked_serde!(Primitive);

/// How a target comes or goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Presence {
    Added,
    Removed,
    Hidden,
    Shown,
}

/// A whole class of changes inside a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Aspect {
    /// Moving, resizing and wrapping.
    Reflow,
    Restyle,
    /// Text, images, children and pixels.
    Content,
    /// Covering what is outside it, as a dialog does.
    Overlay,
}

display_as_json!(Presence, Aspect);

impl Presence {
    pub(crate) fn arrives(self) -> bool {
        matches!(self, Self::Added | Self::Shown)
    }
}

text_type!(
    /// A CSS property that a clause can be about.
    #[derive(PartialEq, Eq)]
    StyleName,
    "a style that the element snapshot holds, such as `color`",
    |text| PROPERTIES.iter().any(|property| property.name == text)
);

/// The directions in which a target must not be clipped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Axes {
    Horizontal,
    Vertical,
    #[default]
    Both,
}

display_as_json!(Axes);

impl Axes {
    pub(super) fn chosen(axis: Option<Self>) -> &'static [Axis] {
        match axis.unwrap_or_default() {
            Self::Horizontal => &[Axis::Horizontal],
            Self::Vertical => &[Axis::Vertical],
            Self::Both => &Axis::BOTH,
        }
    }
}

/// How far a measure may stray and still count as unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Tolerance {
    Exact {},
    AbsolutePx { amount: UpTo<100> },
    Percent { amount: UpTo<100> },
}

impl Tolerance {
    /// How far a value may stray from `base`.
    pub(crate) fn allowance(self, base: f64) -> f64 {
        match self {
            Self::Exact {} => 0.0,
            Self::AbsolutePx { amount } => amount.get(),
            Self::Percent { amount } => (amount.get() / 100.0) * base.abs(),
        }
    }
}

impl Primitive {
    pub(super) fn check(&self) -> Result<(), &'static str> {
        match self {
            _ if self.pair().is_some_and(|(_, a, b)| a == b) => Err("expected two different targets"),
            Self::TargetWidthWithinBound { min_px: None, max_px: None, .. } => Err("expected `minPx`, `maxPx` or both"),
            Self::TargetWidthWithinBound { min_px: Some(min), max_px: Some(max), .. } if min > max => {
                Err("expected `minPx` to be at most `maxPx`")
            }
            Self::PropertyIncreases { minimum_delta_px: Some(minimum), .. }
            | Self::PropertyDecreases { minimum_delta_px: Some(minimum), .. }
                if *minimum < 0.0 =>
            {
                Err("expected `minimumDeltaPx` to be at least 0")
            }
            Self::RelationshipUnchanged { relationship_kind, subject_target, related_target } => {
                match (relationship_kind.family() == Family::Page, subject_target, related_target) {
                    (true, None, None) | (false, Some(_), Some(_)) => Ok(()),
                    (true, ..) => Err("expected no `subjectTarget` or `relatedTarget` for a page relationship"),
                    (false, ..) => Err("expected both `subjectTarget` and `relatedTarget`"),
                }
            }
            _ => Ok(()),
        }
    }

    /// The relationship that this demands of two targets, if it is about two.
    pub(super) fn pair(&self) -> Option<(Relationship, &TargetName, &TargetName)> {
        match self {
            Self::TargetsDoNotOverlap { target_a, target_b } => {
                Some((Relationship::DoesNotOverlap, target_a, target_b))
            }
            Self::TargetWiderThan { target_a, target_b } => Some((Relationship::WiderThan, target_a, target_b)),
            Self::TargetFollowsVertically { target_a, target_b } => {
                Some((Relationship::FollowsVertically, target_a, target_b))
            }
            Self::TargetFitsInside { target, container } => Some((Relationship::FitsInside, target, container)),
            Self::RelationshipUnchanged { relationship_kind, subject_target, related_target } => {
                Some((*relationship_kind, subject_target.as_ref()?, related_target.as_ref()?))
            }
            _ => None,
        }
    }

    /// The measure whose change this is about, if it is one of the `property-*` kinds.
    pub(super) fn measure(&self) -> Option<(&TargetName, Property)> {
        match self {
            Self::PropertyUnchangedWithinTolerance { target, property, .. }
            | Self::PropertyIncreases { target, property, .. }
            | Self::PropertyDecreases { target, property, .. }
            | Self::PropertyChangesBy { target, property, .. }
            | Self::PropertyBecomes { target, property, .. } => Some((target, *property)),
            _ => None,
        }
    }

    /// Whether my-frontend-observer does not know it.
    pub(crate) fn is_addition(&self) -> bool {
        self.added_target().is_some()
    }

    pub(super) fn added_target(&self) -> Option<&TargetName> {
        match self {
            Self::PropertyChangesBy { target, .. }
            | Self::PropertyBecomes { target, .. }
            | Self::StyleBecomes { target, .. }
            | Self::TargetUnchanged { target }
            | Self::TargetPresence { target, .. }
            | Self::TargetChanges { target, .. } => Some(target),
            _ => None,
        }
    }

    /// The targets that it names, without `page`.
    pub fn targets(&self) -> Vec<&TargetName> {
        let named = match self {
            Self::TargetVisible { target }
            | Self::TargetNotClipped { target, .. }
            | Self::TargetWidthWithinBound { target, .. }
            | Self::TargetDoesNotOwnScroll { target }
            | Self::TargetBeginsBelowInitialViewport { target } => Some(target),
            _ => self.added_target().or(self.measure().map(|(target, _)| target)),
        };
        named
            .into_iter()
            .chain(self.pair().into_iter().flat_map(|(_, a, b)| [a, b]))
            .filter(|name| !name.is_page())
            .collect()
    }

    /// Whether it says that something is different afterwards.
    pub(super) fn describes_change(&self) -> bool {
        let constant = matches!(self, Self::TargetUnchanged { .. } | Self::PropertyUnchangedWithinTolerance { .. });
        !constant && (self.is_addition() || self.measure().is_some())
    }

    /// Whether only a 2.0.0 project has the evidence to judge it.
    pub(crate) fn needs_snapshots(&self) -> bool {
        matches!(self, Self::StyleBecomes { .. } | Self::TargetUnchanged { .. } | Self::TargetChanges { .. })
    }

    /// Whether it removes or hides a target that `other` is about, or one that has such a target inside it.
    pub(crate) fn takes_away(&self, other: &Self, is_inside: impl Fn(&TargetName, &TargetName) -> bool) -> bool {
        matches!(self, Self::TargetPresence { target, change } if !change.arrives() && other.targets().iter().any(|name| is_inside(name, target)))
    }

    /// Whether the two say different things about one measure.
    pub(crate) fn contradicts(&self, other: &Self) -> bool {
        self.measure().is_some()
            && self.measure() == other.measure()
            && std::mem::discriminant(self) != std::mem::discriminant(other)
    }

    /// Whether one says that a measure grows and the other that it shrinks.
    pub(crate) fn opposes(&self, other: &Self) -> bool {
        let directed =
            |primitive: &Self| matches!(primitive, Self::PropertyIncreases { .. } | Self::PropertyDecreases { .. });
        directed(self) && directed(other) && self.contradicts(other)
    }
}
