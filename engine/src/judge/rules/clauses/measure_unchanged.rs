//! `header.height unchanged`, `header.height unchanged ±2`, `header.height unchanged ±5%`
//!
//! Holds if the measure stays within the tolerance.
//!
//! Excuses a change of that measure, and what goes along with it (see [`Measured`]).

use super::shared::Measured;
use crate::judge::diff::SceneDiff;
use crate::judge::rules::rule::{ChangeRule, Judgement, Rule, Variation};
use crate::model::clause::Tolerance;

pub struct MeasureUnchanged<'a> {
    pub measured: Measured<'a>,
    pub tolerance: Tolerance,
}

impl ChangeRule for MeasureUnchanged<'_> {
    fn judge(&self, diff: SceneDiff, _is_permission: bool) -> Judgement {
        self.measured.judge(diff, |values| values.delta().abs() <= self.tolerance.allowance(values.before))
    }
}

impl Rule for MeasureUnchanged<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        self.measured.excuses(variation, diff)
    }
}
