//! `nav.width = 194`, `header.height = 64 ±2`
//!
//! Holds if the measure has that value afterwards. As a permission, it also holds if the measure stays.
//!
//! Excuses a change of that measure, what goes along with it (see [`Measured`]), and the target's new relationships
//! to others, unless it runs into one.

use super::shared::{Measured, rearranges};
use crate::judge::diff::SceneDiff;
use crate::judge::rules::rule::{ChangeRule, Judgement, Rule, Variation};

pub struct MeasureBecomes<'a> {
    pub measured: Measured<'a>,
    pub value: f64,
    pub tolerance: f64,
}

impl ChangeRule for MeasureBecomes<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        self.measured.judge(diff, |values| {
            let stayed = values.delta().abs() <= diff.tolerance();
            (values.after - self.value).abs() <= self.tolerance || (is_permission && stayed)
        })
    }
}

impl Rule for MeasureBecomes<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        self.measured.excuses(variation, diff) || rearranges(self.measured.target, variation, diff)
    }
}
