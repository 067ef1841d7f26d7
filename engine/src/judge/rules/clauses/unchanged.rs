//! `header unchanged`, `page unchanged`
//!
//! Holds if nothing about the target or inside it differs, not even its place. Only a mask excuses a pixel in it.
//!
//! Excuses every change inside the target, which the clause itself then reports.

use super::shared::{Rearranged, element_diff};
use crate::judge::comparison::Subject;
use crate::judge::diff::{PixelScope, SceneDiff};
use crate::judge::rules::rule::{Actual, ChangeRule, Finding, Judgement, Rule, Variation};
use crate::model::target::TargetName;

pub struct Unchanged<'a> {
    pub target: &'a TargetName,
}

impl<'a> ChangeRule<'a> for Unchanged<'a> {
    fn judge(&self, diff: SceneDiff, _is_permission: bool) -> Judgement {
        element_diff(diff, self.target)?;
        let standing = diff.standing(self.target)?;
        if standing.differ() {
            return Ok(Finding::new(false, format!("{} -> {}", standing.before, standing.after)));
        }
        if diff.differences_in(self.target).next().is_some() || diff.changes_in(self.target).next().is_some() {
            return Ok(Finding { holds: false, actual: Actual::ChangesIn(self.target.clone()) });
        }
        Ok(Finding::new(true, "0 changes"))
    }
}

impl<'a> Rule<'a> for Unchanged<'a> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        match variation {
            Variation::Node(node) => node.is_within(self.target),
            Variation::Difference(difference) => match (&difference.subject, Rearranged::of(difference)) {
                (Subject::Target { target }, _) => diff.is_within(target, self.target),
                (_, Some(both)) => both.involves(self.target, diff),
                (_, None) => self.target.is_page(),
            },
            Variation::TargetMeasure(..) | Variation::NodeMeasure(..) => false,
        }
    }

    fn scope_pixels(&self, scope: &mut PixelScope<'a>) {
        scope.guarded.push(self.target);
    }
}
