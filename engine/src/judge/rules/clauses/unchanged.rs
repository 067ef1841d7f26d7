//! `header unchanged`, `page unchanged`
//!
//! Holds if nothing about the target or inside it differs, not even its place. Only a mask excuses a pixel in it.
//!
//! Excuses every change inside the target, which the clause itself then reports.

use super::shared::{Rearranged, element_diff};
use crate::judge::comparison::Subject;
use crate::judge::diff::{Element, PixelScope, SceneDiff};
use crate::judge::rules::rule::{Actual, ChangeRule, Finding, Judgement, Rule, Variation};

pub struct Unchanged<'a> {
    pub target: Element<'a>,
}

impl ChangeRule for Unchanged<'_> {
    fn judge(&self, diff: SceneDiff, _is_permission: bool) -> Judgement {
        let page = element_diff(diff, self.target)?;
        let standing = diff.standing(self.target)?;
        if standing.differ() {
            return Ok(Finding::new(false, format!("{} -> {}", standing.before, standing.after)));
        }
        let differences: Vec<_> = diff.differences_in(self.target).cloned().collect();
        let changes: Vec<_> = diff.changes_in(self.target).cloned().collect();
        if differences.is_empty() && changes.is_empty() {
            return Ok(Finding::new(true, "0 changes"));
        }
        if differences.iter().all(|it| diff.may_follow_platform(it))
            && changes.iter().all(|it| page.may_follow_platform(it))
        {
            return Ok(Finding::undecided("boxes in it moved"));
        }
        let actual = Actual::Changes { inside: self.target.target().cloned(), differences, changes };
        Ok(Finding { holds: false, is_undecided: false, actual, spot: None })
    }
}

impl Rule for Unchanged<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        match variation {
            Variation::Node(node) => node.is_within(self.target),
            Variation::Difference(difference) => match (&difference.subject, Rearranged::of(difference)) {
                (Subject::Target { target }, _) => diff.is_within(diff.target(target), self.target),
                (_, Some(both)) => both.involves(self.target, diff),
                (_, None) => self.target.is_page(),
            },
            Variation::TargetMeasure(..) | Variation::NodeMeasure(..) => false,
        }
    }

    fn scope_pixels(&self, scope: &mut PixelScope) {
        scope.guarded.push(self.target.places);
    }
}
