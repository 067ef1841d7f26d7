//! The closed vocabulary of things that a clause can say.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::bounded::{Text, UpTo};
use crate::model::geometry::{Axis, Measure};
use crate::model::relationship::{Family, Relationship};
use crate::model::snapshot::PROPERTIES;
use crate::model::target::TargetName;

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
        property: Measure,
        tolerance: Tolerance,
    },
    PropertyIncreases {
        target: TargetName,
        property: Measure,
        #[serde(skip_serializing_if = "Option::is_none")]
        minimum_delta_px: Option<f64>,
    },
    PropertyDecreases {
        target: TargetName,
        property: Measure,
        #[serde(skip_serializing_if = "Option::is_none")]
        minimum_delta_px: Option<f64>,
    },
    // The rest need schema 1.1.0.
    PropertyChangesBy {
        target: TargetName,
        property: Measure,
        delta_px: f64,
        tolerance_px: UpTo<100>,
    },
    PropertyBecomes {
        target: TargetName,
        property: Measure,
        value_px: f64,
        tolerance_px: UpTo<100>,
    },
    PropertyChanges {
        target: TargetName,
        property: Measure,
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
    pub(crate) fn chosen(axis: Option<Self>) -> &'static [Axis] {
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
    /// The rules that span several of a form's fields.
    pub(super) fn check(&self) -> Result<(), &'static str> {
        match self {
            Self::TargetsDoNotOverlap { target_a, target_b }
            | Self::TargetWiderThan { target_a, target_b }
            | Self::TargetFollowsVertically { target_a, target_b } => check_different(target_a, target_b),
            Self::TargetFitsInside { target, container } => check_different(target, container),
            Self::TargetWidthWithinBound { min_px, max_px, .. } => match (min_px, max_px) {
                (None, None) => Err("expected `minPx`, `maxPx` or both"),
                (Some(min), Some(max)) if min > max => Err("expected `minPx` to be at most `maxPx`"),
                _ => Ok(()),
            },
            Self::PropertyIncreases { minimum_delta_px, .. } | Self::PropertyDecreases { minimum_delta_px, .. } => {
                if minimum_delta_px.is_some_and(|minimum| minimum < 0.0) {
                    return Err("expected `minimumDeltaPx` to be at least 0");
                }
                Ok(())
            }
            Self::RelationshipUnchanged { relationship_kind, subject_target, related_target } => {
                if let (Some(subject), Some(related)) = (subject_target, related_target) {
                    check_different(subject, related)?;
                }
                let is_about_page = relationship_kind.family() == Family::Page;
                match (is_about_page, subject_target, related_target) {
                    (true, None, None) | (false, Some(_), Some(_)) => Ok(()),
                    (true, ..) => Err("expected no `subjectTarget` or `relatedTarget` for a page relationship"),
                    (false, ..) => Err("expected both `subjectTarget` and `relatedTarget`"),
                }
            }
            Self::TargetVisible { .. }
            | Self::TargetNotClipped { .. }
            | Self::DocumentWidthFitsViewport {}
            | Self::ScrollOwnerIsDocument {}
            | Self::TargetDoesNotOwnScroll { .. }
            | Self::TargetBeginsBelowInitialViewport { .. }
            | Self::PropertyUnchangedWithinTolerance { .. }
            | Self::PropertyChangesBy { .. }
            | Self::PropertyBecomes { .. }
            | Self::PropertyChanges { .. }
            | Self::StyleBecomes { .. }
            | Self::TargetUnchanged { .. }
            | Self::TargetPresence { .. }
            | Self::TargetChanges { .. } => Ok(()),
        }
    }
}

fn check_different(first: &TargetName, second: &TargetName) -> Result<(), &'static str> {
    if first == second { Err("expected two different targets") } else { Ok(()) }
}
