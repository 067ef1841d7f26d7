//! Clauses that no edit could satisfy. A change that has them is refused before anyone works on it.

use std::ops::RangeInclusive;

use super::BaselinePage;
use crate::judge::diff::{Element, Nodes, OnePage, Tree, same_value};
use crate::judge::rules::{doubt, rule_of};
use crate::model::blob::Blobs;
use crate::model::bounded::px;
use crate::model::clause::{Primitive, Purpose, Selection, Term};
use crate::model::geometry::{DEFAULT_TOLERANCE_PX, Measure};
use crate::model::observation::Observation;
use crate::model::sides::Side;

/// Tests that some page could meet all of one scene's clauses. A permission demands nothing, so it plays no part.
pub(crate) fn can_be_met(terms: &[Term], baseline: &BaselinePage, blobs: &dyn Blobs) -> Result<(), String> {
    let binding: Vec<&Term> = terms.iter().filter(|(purpose, _)| *purpose != Purpose::Allow).collect();
    let snapshot = baseline.snapshot_for(binding.iter().map(|(_, primitive)| primitive), blobs)?;
    let tree = snapshot.as_ref().map(Tree::new);
    let page = Page { observation: &baseline.observation, tree: tree.as_ref() };
    let scene = &baseline.scene;
    for (at, term) in binding.iter().enumerate() {
        let (_, primitive) = term;
        if let Some(reason) = page.obstacle(term) {
            return Err(format!("`{primitive}` cannot be met in {scene}: {reason}"));
        }
        let clashes = |other: &&&Term| page.rules_out(term, other) || page.rules_out(other, term);
        if let Some((_, other)) = binding[..at].iter().find(clashes) {
            return Err(format!("`{other}` and `{primitive}` cannot both hold in {scene}; leave one out"));
        }
    }
    Ok(())
}

struct Page<'a> {
    observation: &'a Observation,
    tree: Option<&'a Tree<'a>>,
}

/// The values that a clause leaves to one measure of its subject.
struct Room<'a> {
    subject: &'a Selection,
    measure: Measure,
    before: f64,
    values: RangeInclusive<f64>,
}

impl Page<'_> {
    /// Why a clause cannot be met, whatever the others say.
    fn obstacle(&self, (purpose, primitive): &Term) -> Option<String> {
        let is_about_scrolling = matches!(
            primitive,
            Primitive::ScrollOwnerIsDocument {}
                | Primitive::TargetDoesNotOwnScroll { .. }
                | Primitive::TargetBeginsBelowInitialViewport { .. }
        );
        if is_about_scrolling && self.observation.scroll_scenario_evidence.is_none() {
            return Some("it needs a `scrollScenario` in the config".into());
        }
        if *purpose == Purpose::Preserve && !primitive.searches_the_page() {
            return doubt(primitive, self.observation)
                .map(|found| format!("it does not hold in the baseline ({found})"));
        }
        let Room { measure, before, values, .. } = self.room(primitive)?;
        let is_size = matches!(measure, Measure::Width | Measure::Height);
        (is_size && *values.end() < 0.0).then(|| format!("its {measure} is {}, and cannot go below 0", px(before)))
    }

    fn rules_out(&self, (purpose, own): &Term, (other_purpose, other): &Term) -> bool {
        if let (Some(own), Some(other)) = (self.room(own), self.room(other)) {
            let is_the_same = own.measure == other.measure && self.are_one(own.subject, other.subject);
            return is_the_same && own.values.end() < other.values.start();
        }
        match own {
            Primitive::TargetUnchanged { target } => other_purpose.demands() && self.edits_inside(other, target),
            Primitive::TargetPresence { target, change } if purpose.demands() && !change.arrives() => {
                let goes_too = matches!(other, Primitive::TargetPresence { change, .. } if !change.arrives());
                !goes_too && other.selections().iter().any(|inner| self.is_inside(inner, target))
            }
            _ => self.want_other_values(own, other),
        }
    }

    fn want_other_values(&self, own: &Primitive, other: &Primitive) -> bool {
        use Primitive::{ColorReplaced, StyleBecomes, TextBecomes, TextReplaced};
        let differ = match (own, other) {
            (StyleBecomes { property, value, .. }, StyleBecomes { property: other, value: other_value, .. }) => {
                property == other && !same_value(value.as_str(), other_value.as_str())
            }
            (TextBecomes { text, .. }, TextBecomes { text: other, .. }) => text != other,
            (ColorReplaced { from, to, .. }, ColorReplaced { from: other_from, to: other_to, .. }) => {
                from.rgba() == other_from.rgba() && to.rgba() != other_to.rgba()
            }
            (TextReplaced { from, to, .. }, TextReplaced { from: other_from, to: other_to, .. }) => {
                from == other_from && to != other_to
            }
            _ => false,
        };
        differ && self.are_one(own.selections()[0], other.selections()[0])
    }

    /// Whether a request cannot be met without a change inside `kept`.
    fn edits_inside(&self, request: &Primitive, kept: &Selection) -> bool {
        let [subject] = request.selections()[..] else { return false };
        let form = rule_of(request, None);
        if let (Some(tree), Primitive::ColorReplaced { .. } | Primitive::TextReplaced { .. }) = (self.tree, request)
            && self.is_inside(kept, subject)
        {
            return tree.select(kept).into_iter().any(|element| form.rule().has_work_in(tree, element));
        }
        let sets_a_value = matches!(request, Primitive::StyleBecomes { .. } | Primitive::TextBecomes { .. });
        let changes_a_box = self.room(request).is_some_and(|room| !room.values.contains(&room.before));
        (sets_a_value || changes_a_box || !form.rule().can_guard()) && self.is_inside(subject, kept)
    }

    /// Whether some element that `inner` names is one that `outer` names, or lies in one.
    fn is_inside(&self, inner: &Selection, outer: &Selection) -> bool {
        let by_name = inner.target().zip(outer.target());
        inner == outer
            || outer.is_page()
            || by_name.is_some_and(|(inner, outer)| self.observation.is_inside(inner, outer))
            || self.any_two(inner, outer, |tree, inner, outer| tree.holds(outer, inner))
    }

    fn are_one(&self, first: &Selection, second: &Selection) -> bool {
        first == second || self.any_two(first, second, |_, first, second| first == second)
    }

    fn any_two(&self, first: &Selection, second: &Selection, test: impl Fn(&Tree, usize, usize) -> bool) -> bool {
        let Some(tree) = self.tree else { return false };
        let seconds = tree.select(second);
        tree.select(first).into_iter().any(|first| seconds.iter().any(|second| test(tree, first, *second)))
    }

    /// For a selector, it is the room of its first match.
    fn room<'p>(&self, primitive: &'p Primitive) -> Option<Room<'p>> {
        let (subject, measure) = match primitive {
            Primitive::TargetWidthWithinBound { target, .. } => (target, Measure::Width),
            _ => primitive.measure()?,
        };
        let element = match subject.target() {
            Some(name) => Element::of_target(name, None),
            None => Element::inner(Nodes::Only(Side::Before, *self.tree?.select(subject).first()?)),
        };
        let page = OnePage { observation: self.observation, tree: self.tree, side: Side::Before };
        let before = page.geometry(element)?.get(measure);
        let around = |middle: f64, margin: f64| middle - margin..=middle + margin;
        let least = |minimum: &Option<f64>| minimum.unwrap_or(0.0).max(DEFAULT_TOLERANCE_PX + 0.01);
        let values = match primitive {
            Primitive::PropertyChangesBy { delta_px, tolerance_px, .. } => {
                around(before + delta_px, tolerance_px.get())
            }
            Primitive::PropertyBecomes { value_px, tolerance_px, .. } => around(*value_px, tolerance_px.get()),
            Primitive::PropertyUnchangedWithinTolerance { tolerance, .. } => {
                around(before, tolerance.allowance(before))
            }
            Primitive::PropertyIncreases { minimum_delta_px, .. } => before + least(minimum_delta_px)..=f64::MAX,
            Primitive::PropertyDecreases { minimum_delta_px, .. } => f64::MIN..=before - least(minimum_delta_px),
            Primitive::TargetWidthWithinBound { min_px, max_px, .. } => {
                min_px.unwrap_or(0.0)..=max_px.unwrap_or(f64::MAX)
            }
            _ => return None,
        };
        Some(Room { subject, measure, before, values })
    }
}
