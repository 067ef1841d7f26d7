//! Which layout properties someone may have set.
//!
//! A snapshot holds sizes and margins only as layout resolved them, so which of those was edited is a guess.

use super::css::{Edge, edges, pixels};
use super::{Alignment, Cause, ChangeKind, Nodes, Pair, Position, Tree, slot};
use crate::model::bounded::px;
use crate::model::geometry::Axis::{self, Horizontal, Vertical};
use crate::model::geometry::Measure;
use crate::model::sides::Sides;
use crate::model::snapshot::{PROPERTIES, Role};

/// What a guess is about, likeliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    WidthOutOfFlow,
    Margin,
    Width,
    Height,
    Translation,
    AutoMargin,
}

struct Guess {
    likelihood: Likelihood,
    /// Among guesses of one likelihood, the heaviest comes first.
    weight: f64,
    cause: Cause,
}

pub(super) struct LayoutGuesser<'a> {
    pub aligned: &'a Alignment<'a>,
}

impl LayoutGuesser<'_> {
    /// The layout properties that changed, and that layout does not resolve.
    pub fn settings(&self) -> impl Iterator<Item = Cause> {
        self.elements().flat_map(move |pair| {
            let authored = self.aligned.restyles(pair).iter().filter(move |slot| self.is_authored(pair, **slot));
            authored.map(move |slot| Cause::layout_setting(self.aligned, pair, *slot))
        })
    }

    /// The margins, sizes and offsets that someone may have set, likeliest first.
    pub fn guesses(&self) -> Vec<Cause> {
        let of_element = |pair| [self.margin(pair), self.width(pair), self.height(pair), self.translation(pair)];
        let mut guesses: Vec<Guess> = self.elements().flat_map(of_element).flatten().collect();
        guesses.sort_by(|a, b| a.likelihood.cmp(&b.likelihood).then(b.weight.total_cmp(&a.weight)));
        guesses.into_iter().map(|guess| guess.cause).collect()
    }

    /// The shift of the outermost ancestor that moved just as this node did.
    pub fn outermost_shift(&self, pair: Pair) -> Cause {
        let offset = |pair| Measure::ALL.map(|measure| px(self.measured(pair, measure).delta()));
        let alike = self.aligned.ancestors(pair.after).take_while(|ancestor| offset(*ancestor) == offset(pair));
        self.shift_of(alike.last().unwrap_or(pair))
    }

    fn elements(&self) -> impl Iterator<Item = Pair> {
        let tree = &self.aligned.trees.after;
        self.aligned.pairs().filter(|pair| !tree.node(pair.after).is_text() && tree.facts[pair.after].drawing.is_none())
    }

    fn parent(&self, pair: Pair) -> Option<Pair> {
        self.aligned.ancestors(pair.after).next()
    }

    fn children(&self, pair: Pair) -> impl Iterator<Item = Pair> {
        self.aligned.trees.after.children(pair.after).iter().filter_map(|child| self.aligned.pair_of_later(*child))
    }

    fn measured(&self, pair: Pair, measure: Measure) -> Sides<f64> {
        self.aligned.each(pair, |tree, index| tree.node(index).rect.get(measure))
    }

    fn parent_resized(&self, pair: Pair, axis: Axis) -> bool {
        self.parent(pair).is_some_and(|parent| self.aligned.resized(parent, axis))
    }

    fn is_authored(&self, pair: Pair, property: usize) -> bool {
        let styles = self.aligned.each(pair, Tree::style);
        let values = styles.map(|style| style.at(property));
        let parent_has_new_display = || {
            let parent = self.parent(pair).zip(slot("display"));
            parent.is_some_and(|(parent, display)| self.aligned.restyles(parent).contains(&display))
        };
        match PROPERTIES[property].name {
            "margin" | "z-index" => false,
            // A percentage follows the parent's width.
            "padding" if self.parent_resized(pair, Horizontal) && values.all(|value| value.contains('.')) => false,
            // Children of a flex or grid box become blocks with a minimum size.
            "display" | "min-width" | "min-height" if parent_has_new_display() => false,
            "min-width" | "min-height" if values.all(|value| matches!(*value, "auto" | "0px")) => false,
            _ => PROPERTIES[property].role == Role::Layout && styles.before.leader(styles.after, property).is_none(),
        }
    }

    fn margin(&self, pair: Pair) -> Option<Guess> {
        let margin = slot("margin")?;
        let styles = self.aligned.each(pair, Tree::style);
        if !self.aligned.restyles(pair).contains(&margin) || styles.before.leader(styles.after, margin).is_some() {
            return None;
        }
        // Chromium sometimes reports an `auto` margin as 0, although nothing moved.
        let Sides { before: old, after: new } = styles.map(|style| edges(style.at(margin)));
        let is_idle = old.top == new.top
            && old.bottom == new.bottom
            && old.left != new.left
            && !self.aligned.moved_or_resized(pair, Horizontal);
        let likelihood = if is_idle || self.margin_absorbs(pair) { Likelihood::AutoMargin } else { Likelihood::Margin };
        Some(Guess { likelihood, weight: 0.0, cause: Cause::layout_setting(self.aligned, pair, margin) })
    }

    /// Widths are handed down, so the outermost change is the edit.
    fn width(&self, pair: Pair) -> Option<Guess> {
        if !self.aligned.resized(pair, Horizontal) || self.parent_resized(pair, Horizontal) {
            return None;
        }
        let mut origin = pair;
        while let Some(child) = self.only_widened_child(origin) {
            origin = child;
        }
        let position = self.aligned.trees.after.style(pair.after).position;
        let is_out_of_flow = matches!(position, Position::Fixed | Position::Absolute) && origin == pair;
        let likelihood = if is_out_of_flow { Likelihood::WidthOutOfFlow } else { Likelihood::Width };
        Some(Guess { likelihood, weight: self.relative_growth(origin, Horizontal), cause: self.shift_of(origin) })
    }

    /// Heights add up, so the innermost change is the edit.
    fn height(&self, pair: Pair) -> Option<Guess> {
        let aligned = self.aligned;
        if !aligned.resized(pair, Vertical)
            || aligned.resized(pair, Horizontal)
            || self.children(pair).any(|child| aligned.resized(child, Vertical))
        {
            return None;
        }
        let depth = aligned.trees.after.lineage(pair.after).count() as f64;
        let weight = depth + self.relative_growth(pair, Vertical).min(0.9);
        Some(Guess { likelihood: Likelihood::Height, weight, cause: self.shift_of(pair) })
    }

    fn translation(&self, pair: Pair) -> Option<Guess> {
        let values = self.aligned.each(pair, |tree, index| &tree.style(index).translation);
        if !values.differ() || self.aligned.resized_at_all(pair) {
            return None;
        }
        let values = values.map(String::clone);
        let cause = Cause { kind: ChangeKind::Moved, nodes: Nodes::Both(pair), property: "translation", values };
        Some(Guess { likelihood: Likelihood::Translation, weight: 0.0, cause })
    }

    fn relative_growth(&self, pair: Pair, axis: Axis) -> f64 {
        let sizes = self.aligned.each(pair, |tree, index| tree.area(index).size(axis).max(1.0));
        (sizes.after / sizes.before).ln().abs()
    }

    /// A box that shrinks to fit follows one child, where a block would have passed its change to all.
    fn only_widened_child(&self, pair: Pair) -> Option<Pair> {
        let tree = &self.aligned.trees.after;
        let (widened, unchanged): (Vec<_>, Vec<_>) =
            self.children(pair).partition(|child| self.aligned.resized(*child, Horizontal));
        let [child] = widened[..] else { return None };
        let display = |pair: Pair| tree.style(pair.after).get("display");
        let growth = |pair| self.aligned.each(pair, |tree, index| tree.area(index).width()).delta();

        let may_follow = display(pair).starts_with("inline") || !unchanged.is_empty();
        let child_fills_it = display(child) != "inline-block" && !unchanged.is_empty() && display(pair) == "block";
        let grew_alike = (growth(child) - growth(pair)).abs() < 1.0;
        (may_follow && !child_fills_it && grew_alike && !tree.node(child.after).is_text()).then_some(child)
    }

    /// Whether a margin behaves as `auto` does: it centres the box, or keeps it against an end of a flex box.
    fn margin_absorbs(&self, pair: Pair) -> bool {
        let aligned = self.aligned;
        let margins = aligned.each(pair, |tree, index| {
            edges(tree.style(index).get("margin")).map(|value| pixels(value).unwrap_or_default())
        });
        let parent = self.parent(pair);
        let in_flex =
            parent.is_some_and(|parent| aligned.trees.after.style(parent.after).get("display").ends_with("flex"));
        let mut changed = Edge::ALL.into_iter().filter(|edge| margins.before.at(*edge) != margins.after.at(*edge));
        changed.all(|edge| {
            let axis = edge.axis();
            let is_crowded = parent.is_some_and(|parent| {
                aligned.resized(parent, axis) || self.children(parent).any(|sibling| aligned.resized(sibling, axis))
            });
            let centres = margins.all(|margin| (margin.at(edge) - margin.at(edge.opposite())).abs() < 1.0)
                && (axis == Horizontal || in_flex)
                && margins.before.at(edge) > 0.0;
            is_crowded && (centres || (in_flex && margins.any(|margin| margin.at(edge) > 64.0)))
        })
    }

    /// The first of a box's width, height, x and y that differs.
    fn shift_of(&self, pair: Pair) -> Cause {
        let measures = [
            (Measure::Width, "width", ChangeKind::Resized),
            (Measure::Height, "height", ChangeKind::Resized),
            (Measure::X, "x", ChangeKind::Moved),
            (Measure::Y, "y", ChangeKind::Moved),
        ];
        let (measure, property, kind) = measures
            .into_iter()
            .find(|(measure, ..)| self.measured(pair, *measure).delta().abs() > self.aligned.tolerance)
            .unwrap_or((Measure::Width, "wrapping", ChangeKind::Resized));
        let values = self.measured(pair, measure).map(|value| px(value).to_string());
        Cause { kind, nodes: Nodes::Both(self.aligned.each(pair, Tree::element)), property, values }
    }
}
