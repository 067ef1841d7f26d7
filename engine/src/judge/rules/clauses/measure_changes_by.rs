//! `nav.width -30`, `header.height +8 ±2`
//!
//! Holds if the measure changes by that amount. As a permission, it also holds if the measure stays.
//!
//! Excuses a change of that measure, what goes along with it (see [`Measured`]), and the target's new relationships
//! to others, unless it runs into one.

use super::shared::{Measured, rearranges};
use crate::judge::diff::SceneDiff;
use crate::judge::rules::rule::{ChangeRule, Judgement, Rule, Variation};

pub struct MeasureChangesBy<'a> {
    pub measured: Measured<'a>,
    pub delta: f64,
    pub tolerance: f64,
}

impl ChangeRule for MeasureChangesBy<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        self.measured.judge(diff, |values| {
            let stayed = values.delta().abs() <= diff.tolerance();
            (values.delta() - self.delta).abs() <= self.tolerance || (is_permission && stayed)
        })
    }
}

impl Rule for MeasureChangesBy<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        self.measured.excuses(variation, diff) || rearranges(self.measured.target, variation, diff)
    }

    fn can_guard(&self) -> bool {
        false
    }
}
