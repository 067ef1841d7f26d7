//! `main.width larger`, `nav.width smaller by 20`
//!
//! Holds if the measure changes in that direction, by at least the minimum. As a permission, it holds unless the
//! measure goes the other way.
//!
//! Excuses a change of that measure, and what goes along with it (see [`Measured`]).

use super::shared::Measured;
use crate::judge::diff::SceneDiff;
use crate::judge::rules::rule::{ChangeRule, Judgement, Rule, Variation};

pub enum Direction {
    Larger,
    Smaller,
}

pub struct MeasureDirection<'a> {
    pub measured: Measured<'a>,
    pub direction: Direction,
    pub minimum: Option<f64>,
}

impl ChangeRule for MeasureDirection<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        self.measured.judge(diff, |values| {
            let progress = match self.direction {
                Direction::Larger => values.delta(),
                Direction::Smaller => -values.delta(),
            };
            if is_permission { progress >= 0.0 } else { progress > 0.0 && progress >= self.minimum.unwrap_or(0.0) }
        })
    }
}

impl Rule for MeasureDirection<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        self.measured.excuses(variation, diff)
    }

    fn can_guard(&self) -> bool {
        false
    }
}
