//! `hero.width changes`
//!
//! Holds if the measure changes, in either direction. As a permission, it always holds.
//!
//! Excuses a change of that measure, and what goes along with it (see [`Measured`]).

use super::shared::Measured;
use crate::judge::diff::SceneDiff;
use crate::judge::rules::rule::{ChangeRule, Judgement, Rule, Variation};

pub struct MeasureChanges<'a> {
    pub measured: Measured<'a>,
}

impl ChangeRule for MeasureChanges<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        self.measured.judge(diff, |values| is_permission || values.delta().abs() > diff.tolerance())
    }
}

impl Rule for MeasureChanges<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        self.measured.excuses(variation, diff)
    }

    fn can_guard(&self) -> bool {
        false
    }
}
