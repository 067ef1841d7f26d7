//! `main reflow`, `page reflow`
//!
//! Holds if something inside the target moves, changes its size or wraps anew. As a permission, it always holds.
//!
//! Excuses only consequences: the boxes inside the target, and the height of the boxes around it and of the page. The edit
//! that has pushed them needs a clause of its own. It excuses no damage, such as text that is cut off, two targets that
//! run into each other, or a page that gets wider.

use super::shared::{Rearranged, TargetDifference, element_diff};
use crate::judge::comparison::{Delta, Difference, DifferenceKind, Subject};
use crate::judge::diff::{Element, SceneDiff};
use crate::judge::rules::rule::{ChangeRule, Finding, Judgement, Rule, Variation};
use crate::model::bounded::counted;
use crate::model::clause::Purpose;
use crate::model::geometry::Measure;

pub struct Reflow<'a> {
    pub target: Element<'a>,
}

impl ChangeRule for Reflow<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        element_diff(diff, self.target)?;
        let count = diff.changes_in(self.target).filter(|change| change.kind.is_consequence()).count();
        Ok(Finding::new(is_permission || count > 0, counted(count, "change")))
    }
}

impl Rule for Reflow<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        match variation {
            Variation::Node(node) => node.kind().is_consequence() && node.is_within(self.target),
            Variation::NodeMeasure(node, measure) => measure == Measure::Height && node.is_around(self.target),
            Variation::TargetMeasure(outer, measure) => {
                measure == Measure::Height && diff.is_within(self.target, diff.target(outer))
            }
            Variation::Difference(difference) => self.excuses_difference(difference, diff),
        }
    }

    fn applies(&self, purpose: Purpose, is_in_baseline: bool) -> bool {
        purpose == Purpose::Allow || is_in_baseline
    }

    fn can_guard(&self) -> bool {
        false
    }
}

impl Reflow<'_> {
    fn excuses_difference(&self, difference: &Difference, diff: SceneDiff) -> bool {
        let is_around = |outer| diff.is_within(self.target, diff.target(outer));
        if let Some((_, what)) = TargetDifference::within(self.target, difference, diff) {
            return matches!(what, TargetDifference::Geometry | TargetDifference::Fit);
        }
        if let Some(both) = Rearranged::of(difference) {
            let is_involved = both.involves(self.target, diff) || is_around(both.first) || is_around(both.second);
            return is_involved && !both.collides(diff);
        }
        match &difference.subject {
            Subject::Target { target } => {
                difference.kind == DifferenceKind::VerticalOverflowChanged && is_around(target)
            }
            Subject::Relationship { .. } => difference.after == "document-width-fits-viewport",
            Subject::Page => !matches!(difference.delta, Some(Delta::Size { width, .. }) if width > diff.tolerance()),
        }
    }
}
