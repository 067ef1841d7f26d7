//! Which file decides each clause form.

use super::below_fold::BelowFold;
use super::content::Content;
use super::does_not_overlap::DoesNotOverlap;
use super::does_not_scroll::DoesNotScroll;
use super::fits_inside::FitsInside;
use super::fits_viewport::FitsViewport;
use super::follows::Follows;
use super::measure_becomes::MeasureBecomes;
use super::measure_changes::MeasureChanges;
use super::measure_changes_by::MeasureChangesBy;
use super::measure_direction::{Direction, MeasureDirection};
use super::measure_unchanged::MeasureUnchanged;
use super::not_clipped::NotClipped;
use super::overlay::Overlay;
use super::page_scrolls::PageScrolls;
use super::presence::ComesOrGoes;
use super::reflow::Reflow;
use super::restyle::Restyle;
use super::shared::Measured;
use super::stays::Stays;
use super::style_becomes::StyleBecomes;
use super::unchanged::Unchanged;
use super::visible::Visible;
use super::wider_than::WiderThan;
use super::width_within::WidthWithin;
use crate::judge::diff::SceneDiff;
use crate::judge::rules::rule::{ChangeRule, Judgement, PageRule, Rule};
use crate::model::clause::{Aspect, Axes, Primitive};
use crate::model::contract::Clause;
use crate::model::geometry::DEFAULT_TOLERANCE_PX;
use crate::model::observation::Observation;

/// The rule of one clause.
pub(crate) enum Form<'a> {
    OfPage(Box<dyn PageRule<'a> + 'a>),
    OfChange(Box<dyn ChangeRule<'a> + 'a>),
}

pub(crate) fn rule_of(primitive: &Primitive) -> Form<'_> {
    match primitive {
        Primitive::TargetVisible { target } => of_page(Visible { target }),
        Primitive::TargetNotClipped { target, axis } => of_page(NotClipped { target, axes: Axes::chosen(*axis) }),
        Primitive::TargetWidthWithinBound { target, min_px, max_px } => {
            of_page(WidthWithin { target, min: *min_px, max: *max_px })
        }
        Primitive::TargetsDoNotOverlap { target_a, target_b } => {
            of_page(DoesNotOverlap { first: target_a, second: target_b })
        }
        Primitive::TargetWiderThan { target_a, target_b } => of_page(WiderThan { wider: target_a, narrower: target_b }),
        Primitive::TargetFollowsVertically { target_a, target_b } => {
            of_page(Follows { lower: target_a, upper: target_b })
        }
        Primitive::TargetFitsInside { target, container } => of_page(FitsInside { target, container }),
        Primitive::DocumentWidthFitsViewport {} => of_page(FitsViewport),
        Primitive::ScrollOwnerIsDocument {} => of_page(PageScrolls),
        Primitive::TargetDoesNotOwnScroll { target } => of_page(DoesNotScroll { target }),
        Primitive::TargetBeginsBelowInitialViewport { target } => of_page(BelowFold { target }),
        Primitive::RelationshipUnchanged { relationship_kind, subject_target, related_target } => of_change(Stays {
            relationship: *relationship_kind,
            targets: subject_target.as_ref().zip(related_target.as_ref()),
        }),
        Primitive::PropertyUnchangedWithinTolerance { target, property, tolerance } => {
            of_change(MeasureUnchanged { measured: Measured::new(target, *property), tolerance: *tolerance })
        }
        Primitive::PropertyIncreases { target, property, minimum_delta_px } => of_change(MeasureDirection {
            measured: Measured::new(target, *property),
            direction: Direction::Larger,
            minimum: *minimum_delta_px,
        }),
        Primitive::PropertyDecreases { target, property, minimum_delta_px } => of_change(MeasureDirection {
            measured: Measured::new(target, *property),
            direction: Direction::Smaller,
            minimum: *minimum_delta_px,
        }),
        Primitive::PropertyChangesBy { target, property, delta_px, tolerance_px } => of_change(MeasureChangesBy {
            measured: Measured::new(target, *property),
            delta: *delta_px,
            tolerance: tolerance_px.get(),
        }),
        Primitive::PropertyBecomes { target, property, value_px, tolerance_px } => of_change(MeasureBecomes {
            measured: Measured::new(target, *property),
            value: *value_px,
            tolerance: tolerance_px.get(),
        }),
        Primitive::PropertyChanges { target, property } => {
            of_change(MeasureChanges { measured: Measured::new(target, *property) })
        }
        Primitive::StyleBecomes { target, property, value } => {
            of_change(StyleBecomes { target, property: property.as_str(), value: value.as_str() })
        }
        Primitive::TargetUnchanged { target } => of_change(Unchanged { target }),
        Primitive::TargetPresence { target, change } => of_change(ComesOrGoes { target, wanted: *change }),
        Primitive::TargetChanges { target, aspect } => match aspect {
            Aspect::Reflow => of_change(Reflow { target }),
            Aspect::Restyle => of_change(Restyle { target }),
            Aspect::Content => of_change(Content { target }),
            Aspect::Overlay => of_change(Overlay { target }),
        },
    }
}

fn of_page<'a>(rule: impl PageRule<'a> + 'a) -> Form<'a> {
    Form::OfPage(Box::new(rule))
}

fn of_change<'a>(rule: impl ChangeRule<'a> + 'a) -> Form<'a> {
    Form::OfChange(Box::new(rule))
}

impl<'a> Form<'a> {
    pub fn rule(&self) -> &(dyn Rule<'a> + 'a) {
        match self {
            Self::OfPage(rule) => rule.as_ref(),
            Self::OfChange(rule) => rule.as_ref(),
        }
    }

    /// A form that describes one page is judged on the later one.
    pub fn judge(&self, clause: Clause, diff: SceneDiff) -> Judgement {
        match self {
            Self::OfChange(rule) => rule.judge(diff, clause.is_permission()),
            Self::OfPage(rule) => {
                // A generous comparison tolerance must not excuse an overlap.
                let slack = diff.tolerance().min(DEFAULT_TOLERANCE_PX);
                if clause.preserves()
                    && let Ok(before) = rule.judge(diff.before, slack)
                    && !before.holds
                {
                    return Err(format!("it did not hold before the change ({})", before.actual));
                }
                rule.judge(diff.after, slack)
            }
        }
    }
}

/// What speaks against a clause on a single page. Nothing speaks against one that describes a change.
pub(crate) fn doubt(primitive: &Primitive, page: &Observation) -> Option<String> {
    let Form::OfPage(rule) = rule_of(primitive) else { return None };
    match rule.judge(page, DEFAULT_TOLERANCE_PX) {
        Ok(finding) if finding.holds => None,
        Ok(finding) => Some(finding.actual.to_string()),
        Err(reason) => Some(reason),
    }
}
