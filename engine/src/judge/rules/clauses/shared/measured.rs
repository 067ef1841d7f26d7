//! What the forms about one measure of a target have in common, such as `nav.width -30` and `nav.y larger`.
//!
//! Each excuses that measure of its target and no other, and the edits that bring it about. What is inside the target may go along with the edges that
//! move: on that axis, and no further than they do.

use super::any_box;
use super::geometry_edits::{brings_about, changes_by};
use crate::judge::diff::{Element, SceneDiff, ShiftCause};
use crate::judge::rules::rule::{Finding, Judgement, Variation};
use crate::model::bounded::px;
use crate::model::geometry::{Axis, Measure, Rect};
use crate::model::sides::Sides;

#[derive(Clone, Copy)]
pub struct Measured<'a> {
    pub target: Element<'a>,
    pub measure: Measure,
}

impl<'a> Measured<'a> {
    pub fn new(target: Element<'a>, measure: Measure) -> Self {
        Self { target, measure }
    }

    /// Tests its values before and after.
    pub fn judge(self, diff: SceneDiff, holds: impl Fn(Sides<f64>) -> bool) -> Judgement {
        let before =
            any_box(diff.layouts().before, self.target).map_err(|reason| format!("before the change, {reason}"))?;
        let after = any_box(diff.layouts().after, self.target)?;
        let values = Sides::new(before, after).map(|rect| rect.get(self.measure));
        let actual = format!("{} -> {}", px(values.before), px(values.after));
        let finding = if may_be_the_platforms(values.delta(), diff) {
            Finding::undecided(&actual)
        } else {
            Finding::new(holds(values), actual)
        };
        Ok(finding.at(self.target.nodes(), &self.measure.to_string()))
    }

    /// The measure itself, and what goes along with it.
    pub fn excuses(self, variation: Variation, diff: SceneDiff) -> bool {
        self.is(variation, diff) || self.is_brought_about_by(variation, diff) || self.carries(variation, diff)
    }

    /// Whether a variation is an edit that has made the measure change.
    pub fn is_brought_about_by(self, variation: Variation, diff: SceneDiff) -> bool {
        let (Variation::Node(node), Some(boxes)) = (variation, boxes_of(self.target, diff)) else { return false };
        let amount = boxes.map(|rect| rect.get(self.measure)).delta();
        amount.abs() > diff.tolerance() && brings_about(node, self.target, self.measure, amount)
    }

    /// Whether a variation is this very measure of the target.
    pub fn is(self, variation: Variation, diff: SceneDiff) -> bool {
        match variation {
            Variation::TargetMeasure(target, measure) => measure == self.measure && diff.target(target) == self.target,
            Variation::NodeMeasure(node, measure) => {
                measure == self.measure
                    && !self.target.is_page()
                    && node.is_within(self.target)
                    && node.is_around(self.target)
            }
            Variation::Difference(_) | Variation::Node(_) => false,
        }
    }

    fn carries(self, variation: Variation, diff: SceneDiff) -> bool {
        match variation {
            // Without element snapshots, nothing could show what else has happened inside.
            Variation::TargetMeasure(inner, measure) => {
                let inner = diff.target(inner);
                diff.page.is_some()
                    && inner != self.target
                    && diff.is_within(inner, self.target)
                    && boxes_of(inner, diff).is_some_and(|boxes| self.carries_box(boxes, measure, diff))
            }
            Variation::NodeMeasure(node, measure) => {
                !self.target.is_page()
                    && node.is_within(self.target)
                    && !node.is_around(self.target)
                    && node.boxes().is_some_and(|boxes| self.carries_box(boxes, measure, diff))
            }
            Variation::Difference(_) | Variation::Node(_) => false,
        }
    }

    fn carries_box(self, inner: Sides<Rect>, measure: Measure, diff: SceneDiff) -> bool {
        let axis = self.measure.axis();
        let Some(own) = boxes_of(self.target, diff) else { return false };
        let [start, end] = edge_shifts(own, axis);
        let allowed = start.min(end) - diff.tolerance()..=start.max(end) + diff.tolerance();
        measure.axis() == axis && edge_shifts(inner, axis).iter().all(|shift| allowed.contains(shift))
    }
}

/// Whether other fonts may have a share in a measure's change, since no edit is of just that amount.
fn may_be_the_platforms(amount: f64, diff: SceneDiff) -> bool {
    let mut edits = diff.page.into_iter().flat_map(|page| &page.edits);
    diff.shift_cause() == ShiftCause::Either
        && amount.abs() > diff.tolerance()
        && !edits.any(|edit| changes_by(edit, amount))
}

fn boxes_of(target: Element, diff: SceneDiff) -> Option<Sides<Rect>> {
    diff.pages().map(|page| page.geometry(target)).both()
}

/// How far a box's two edges on an axis have moved.
fn edge_shifts(Sides { before, after }: Sides<Rect>, axis: Axis) -> [f64; 2] {
    match axis {
        Axis::Horizontal => [after.x - before.x, after.right - before.right],
        Axis::Vertical => [after.y - before.y, after.bottom - before.bottom],
    }
}
