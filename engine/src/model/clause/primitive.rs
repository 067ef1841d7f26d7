//! The closed vocabulary of things that a clause can say.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Selection;
use crate::model::bounded::{Text, UpTo};
use crate::model::css::{Colour, PropertyName};
use crate::model::geometry::{Axis, Measure};
use crate::model::relationship::{Family, Relationship};

// Variants without fields still have braces: serde would ignore unknown keys in a unit variant.
/// What a clause says. The vocabulary is closed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
#[schemars(rename = "Primitive")]
pub enum Primitive {
    TargetVisible {
        target: Selection,
    },
    TargetNotClipped {
        target: Selection,
        #[serde(skip_serializing_if = "Option::is_none")]
        axis: Option<Axes>,
    },
    TargetWidthWithinBound {
        target: Selection,
        #[serde(skip_serializing_if = "Option::is_none")]
        min_px: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        max_px: Option<f64>,
    },
    TargetsDoNotOverlap {
        target_a: Selection,
        target_b: Selection,
    },
    TargetWiderThan {
        target_a: Selection,
        target_b: Selection,
    },
    TargetFollowsVertically {
        target_a: Selection,
        target_b: Selection,
    },
    TargetFitsInside {
        target: Selection,
        container: Selection,
    },
    DocumentWidthFitsViewport {},
    ScrollOwnerIsDocument {},
    TargetDoesNotOwnScroll {
        target: Selection,
    },
    TargetBeginsBelowInitialViewport {
        target: Selection,
    },
    RelationshipUnchanged {
        relationship_kind: Relationship,
        #[serde(skip_serializing_if = "Option::is_none")]
        subject_target: Option<Selection>,
        #[serde(skip_serializing_if = "Option::is_none")]
        related_target: Option<Selection>,
    },
    PropertyUnchangedWithinTolerance {
        target: Selection,
        property: Measure,
        tolerance: Tolerance,
    },
    PropertyIncreases {
        target: Selection,
        property: Measure,
        #[serde(skip_serializing_if = "Option::is_none")]
        minimum_delta_px: Option<f64>,
    },
    PropertyDecreases {
        target: Selection,
        property: Measure,
        #[serde(skip_serializing_if = "Option::is_none")]
        minimum_delta_px: Option<f64>,
    },
    // The rest need schema 1.1.0.
    PropertyChangesBy {
        target: Selection,
        property: Measure,
        delta_px: f64,
        tolerance_px: UpTo<100>,
    },
    PropertyBecomes {
        target: Selection,
        property: Measure,
        value_px: f64,
        tolerance_px: UpTo<100>,
    },
    PropertyChanges {
        target: Selection,
        property: Measure,
    },
    StyleBecomes {
        target: Selection,
        property: PropertyName,
        value: Text<1, 2000>,
    },
    TargetUnchanged {
        target: Selection,
    },
    TargetPresence {
        target: Selection,
        change: Presence,
    },
    TargetChanges {
        target: Selection,
        aspect: Aspect,
    },
    TextBecomes {
        target: Selection,
        text: Phrase,
    },
    ColorReplaced {
        target: Selection,
        from: Colour,
        to: Colour,
    },
    TextReplaced {
        target: Selection,
        from: Phrase,
        to: Phrase,
    },
    TargetGains {
        target: Selection,
        text: Phrase,
    },
    TargetLoses {
        target: Selection,
        text: Phrase,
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
    /// Words that a page shows.
    #[derive(PartialEq, Eq)]
    Phrase,
    "1 to 2000 characters on one line, with single spaces between the words",
    |text| (1..=2000).contains(&text.chars().count()) && text.split_whitespace().eq(text.split(' '))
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
            Self::ColorReplaced { from, to, .. } if from.rgba() == to.rgba() => Err("expected two different colours"),
            Self::TextReplaced { from, to, .. } if from == to => Err("expected two different texts"),
            Self::ColorReplaced { .. }
            | Self::TextReplaced { .. }
            | Self::TextBecomes { .. }
            | Self::TargetGains { .. }
            | Self::TargetLoses { .. }
            | Self::TargetVisible { .. }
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

/// One selector may stand on both sides, for each two of its matches.
fn check_different(first: &Selection, second: &Selection) -> Result<(), &'static str> {
    if first == second && first.target().is_some() { Err("expected two different targets") } else { Ok(()) }
}
