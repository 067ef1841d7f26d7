//! The short text form of a primitive.

use std::fmt;

use super::{Phrase, Primitive, Selection, Tolerance};
use crate::model::geometry::DEFAULT_TOLERANCE_PX;

impl fmt::Display for Primitive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TargetVisible { target } => write!(f, "{target} visible"),
            Self::TargetNotClipped { target, axis } => write!(f, "{target} not-clipped{}", optional(" ", axis)),
            Self::TargetWidthWithinBound { target, min_px, max_px } => match (min_px, max_px) {
                (Some(min), Some(max)) => write!(f, "{target}.width {min}..{max}"),
                _ => write!(f, "{target}.width{}{}", optional(" >= ", min_px), optional(" <= ", max_px)),
            },
            Self::TargetsDoNotOverlap { target_a, target_b } => write!(f, "{target_a} does-not-overlap {target_b}"),
            Self::TargetWiderThan { target_a, target_b } => write!(f, "{target_a} wider-than {target_b}"),
            Self::TargetFollowsVertically { target_a, target_b } => write!(f, "{target_a} follows {target_b}"),
            Self::TargetFitsInside { target, container } => write!(f, "{target} fits-inside {container}"),
            Self::DocumentWidthFitsViewport {} => f.write_str("page fits-viewport"),
            Self::ScrollOwnerIsDocument {} => f.write_str("page scrolls"),
            Self::TargetDoesNotOwnScroll { target } => write!(f, "{target} does-not-scroll"),
            Self::TargetBeginsBelowInitialViewport { target } => write!(f, "{target} below-fold"),
            Self::RelationshipUnchanged { relationship_kind, subject_target, related_target } => {
                let subject = subject_target.as_ref().map_or("page".into(), Selection::to_string);
                write!(f, "{subject} stays {relationship_kind}{}", optional(" ", related_target))
            }
            Self::PropertyUnchangedWithinTolerance { target, property, tolerance } => {
                write!(f, "{target}.{property} unchanged{tolerance}")
            }
            Self::PropertyIncreases { target, property, minimum_delta_px } => {
                write!(f, "{target}.{property} larger{}", optional(" by ", minimum_delta_px))
            }
            Self::PropertyDecreases { target, property, minimum_delta_px } => {
                write!(f, "{target}.{property} smaller{}", optional(" by ", minimum_delta_px))
            }
            Self::PropertyChangesBy { target, property, delta_px, tolerance_px } => {
                write!(f, "{target}.{property} {delta_px:+}{}", Tolerance::AbsolutePx { amount: *tolerance_px })
            }
            Self::PropertyBecomes { target, property, value_px, tolerance_px } => {
                write!(f, "{target}.{property} = {value_px}{}", Tolerance::AbsolutePx { amount: *tolerance_px })
            }
            Self::PropertyChanges { target, property } => write!(f, "{target}.{property} changes"),
            Self::StyleBecomes { target, property, value } => write!(f, "{target}.{property} = {value}"),
            Self::TargetUnchanged { target } => write!(f, "{target} unchanged"),
            Self::TargetPresence { target, change } => write!(f, "{target} {change}"),
            Self::TargetChanges { target, aspect } => write!(f, "{target} {aspect}"),
            Self::TextBecomes { target, text } => write!(f, "{target}.text = {}", in_quotes(text)),
            Self::ColorReplaced { target, from, to } => write!(f, "{}color {from} -> {to}", unless_page(target)),
            Self::TextReplaced { target, from, to } => {
                write!(f, "{}text {} -> {}", unless_page(target), in_quotes(from), in_quotes(to))
            }
            Self::TargetGains { target, text } => write!(f, "{target} gains {}", in_quotes(text)),
            Self::TargetLoses { target, text } => write!(f, "{target} loses {}", in_quotes(text)),
        }
    }
}

/// With its leading space. The usual one goes without saying.
impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact {} => f.write_str(" ±0"),
            Self::AbsolutePx { amount } if amount.get() == DEFAULT_TOLERANCE_PX => Ok(()),
            Self::AbsolutePx { amount } => write!(f, " ±{}", amount.get()),
            Self::Percent { amount } => write!(f, " ±{}%", amount.get()),
        }
    }
}

fn optional(lead: &str, value: &Option<impl fmt::Display>) -> String {
    value.as_ref().map(|value| format!("{lead}{value}")).unwrap_or_default()
}

fn unless_page(subject: &Selection) -> String {
    if subject.is_page() { String::new() } else { format!("{subject} ") }
}

fn in_quotes(text: &Phrase) -> String {
    if text.as_str().contains('\'') { format!("\"{text}\"") } else { format!("'{text}'") }
}
