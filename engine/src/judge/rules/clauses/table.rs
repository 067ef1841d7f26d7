//! Which file decides each clause form.

use super::below_fold::BelowFold;
use super::colour_replaced::ColourReplaced;
use super::content::Content;
use super::does_not_overlap::DoesNotOverlap;
use super::does_not_scroll::DoesNotScroll;
use super::fits_inside::FitsInside;
use super::fits_viewport::FitsViewport;
use super::follows::Follows;
use super::form::{ElementRule, Form, MAX_RULES};
use super::gains::Gains;
use super::loses::Loses;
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
use super::text_becomes::TextBecomes;
use super::text_replaced::TextReplaced;
use super::unchanged::Unchanged;
use super::visible::Visible;
use super::wider_than::WiderThan;
use super::width_within::WidthWithin;
use crate::judge::diff::{EditsInside, Element, OnePage, PageDiff};
use crate::judge::rules::rule::{ChangeRule, PageRule};
use crate::model::clause::{Aspect, Axes, Primitive};
use crate::model::observation::Observation;
use crate::model::sides::Side;

/// The rules of a clause, for the elements that it names on `page`.
pub(crate) fn rule_of<'a>(primitive: &'a Primitive, page: Option<&PageDiff>) -> Form<'a> {
    let all = |selection| Element::all_of(selection, page.map(|page| &page.aligned));
    let rules = match primitive.selections()[..] {
        [first, second] => {
            let pairs = pairs(primitive, &all(first), &all(second), page).into_iter();
            pairs.map(|(first, second)| (Some(first), rule_about(primitive, &[first, second], page))).collect()
        }
        [only] => {
            let elements = all(only).into_iter().take(MAX_RULES + 1);
            elements.map(|element| (Some(element), rule_about(primitive, &[element], page))).collect()
        }
        _ => vec![(None, rule_about(primitive, &[], page))],
    };
    Form { rules }
}

/// Each match with each other one. Of several containers, only those count that an element is in.
fn pairs<'a>(
    primitive: &Primitive,
    firsts: &[Element<'a>],
    seconds: &[Element<'a>],
    page: Option<&PageDiff>,
) -> Vec<(Element<'a>, Element<'a>)> {
    let must_nest = matches!(primitive, Primitive::TargetFitsInside { .. }) && seconds.len() > 1;
    let nests = |inner: Element, outer: Element| {
        page.zip(inner.nodes()).is_some_and(|(page, inner)| page.aligned.is_within(inner, outer.places))
    };
    let all = firsts.iter().flat_map(|&first| seconds.iter().map(move |&second| (first, second)));
    all.filter(|&(first, second)| first != second && (!must_nest || nests(first, second))).take(MAX_RULES + 1).collect()
}

/// `elements` has one element for each of the clause's selections, in their order.
fn rule_about<'a>(primitive: &'a Primitive, elements: &[Element<'a>], page: Option<&PageDiff>) -> ElementRule<'a> {
    let first = || elements[0];
    let second = || elements[1];
    let measured = |measure: &_| Measured::new(first(), *measure);
    let edits = || EditsInside::of(first().places, page);
    match primitive {
        Primitive::TargetVisible { .. } => of_page(Visible { target: first() }),
        Primitive::TargetNotClipped { axis, .. } => of_page(NotClipped { target: first(), axes: Axes::chosen(*axis) }),
        Primitive::TargetWidthWithinBound { min_px, max_px, .. } => {
            of_page(WidthWithin { target: first(), min: *min_px, max: *max_px })
        }
        Primitive::TargetsDoNotOverlap { .. } => of_page(DoesNotOverlap { first: first(), second: second() }),
        Primitive::TargetWiderThan { .. } => of_page(WiderThan { wider: first(), narrower: second() }),
        Primitive::TargetFollowsVertically { .. } => of_page(Follows { lower: first(), upper: second() }),
        Primitive::TargetFitsInside { .. } => of_page(FitsInside { target: first(), container: second() }),
        Primitive::DocumentWidthFitsViewport {} => of_page(FitsViewport),
        Primitive::ScrollOwnerIsDocument {} => of_page(PageScrolls),
        Primitive::TargetDoesNotOwnScroll { .. } => of_page(DoesNotScroll { target: first() }),
        Primitive::TargetBeginsBelowInitialViewport { .. } => of_page(BelowFold { target: first() }),
        Primitive::RelationshipUnchanged { relationship_kind, related_target, .. } => of_change(Stays {
            relationship: *relationship_kind,
            targets: related_target.as_ref().map(|_| (first(), second())),
        }),
        Primitive::PropertyUnchangedWithinTolerance { property, tolerance, .. } => {
            of_change(MeasureUnchanged { measured: measured(property), tolerance: *tolerance })
        }
        Primitive::PropertyIncreases { property, minimum_delta_px, .. } => of_change(MeasureDirection {
            measured: measured(property),
            direction: Direction::Larger,
            minimum: *minimum_delta_px,
        }),
        Primitive::PropertyDecreases { property, minimum_delta_px, .. } => of_change(MeasureDirection {
            measured: measured(property),
            direction: Direction::Smaller,
            minimum: *minimum_delta_px,
        }),
        Primitive::PropertyChangesBy { property, delta_px, tolerance_px, .. } => of_change(MeasureChangesBy {
            measured: measured(property),
            delta: *delta_px,
            tolerance: tolerance_px.get(),
        }),
        Primitive::PropertyBecomes { property, value_px, tolerance_px, .. } => {
            of_change(MeasureBecomes { measured: measured(property), value: *value_px, tolerance: tolerance_px.get() })
        }
        Primitive::PropertyChanges { property, .. } => of_change(MeasureChanges { measured: measured(property) }),
        Primitive::StyleBecomes { property, value, .. } => {
            of_change(StyleBecomes::new(first(), property.as_str(), value.as_str(), page))
        }
        Primitive::TextBecomes { text, .. } => {
            of_change(TextBecomes { target: first(), edits: edits(), text: text.as_str() })
        }
        Primitive::ColorReplaced { from, to, .. } => {
            of_change(ColourReplaced { target: first(), from: from.rgba(), to: to.rgba() })
        }
        Primitive::TextReplaced { from, to, .. } => {
            of_change(TextReplaced::new(first(), from.as_str(), to.as_str(), page))
        }
        Primitive::TargetGains { text, .. } => {
            of_change(Gains { target: first(), edits: edits(), text: text.as_str() })
        }
        Primitive::TargetLoses { text, .. } => of_change(Loses::new(first(), text.as_str(), page)),
        Primitive::TargetUnchanged { .. } => of_change(Unchanged { target: first() }),
        Primitive::TargetPresence { change, .. } => of_change(ComesOrGoes { target: first(), wanted: *change }),
        Primitive::TargetChanges { aspect, .. } => match aspect {
            Aspect::Reflow => of_change(Reflow { target: first() }),
            Aspect::Restyle => of_change(Restyle { target: first(), edits: edits() }),
            Aspect::Content => of_change(Content { target: first(), edits: edits() }),
            Aspect::Overlay => of_change(Overlay { target: first() }),
        },
    }
}

fn of_page<'a>(rule: impl PageRule + 'a) -> ElementRule<'a> {
    ElementRule::OfPage(Box::new(rule))
}

fn of_change<'a>(rule: impl ChangeRule + 'a) -> ElementRule<'a> {
    ElementRule::OfChange(Box::new(rule))
}

/// What speaks against a clause on a single page, as far as its observation tells.
pub(crate) fn doubt(primitive: &Primitive, observation: &Observation) -> Option<String> {
    rule_of(primitive, None).doubt(OnePage { observation, tree: None, side: Side::After })
}
