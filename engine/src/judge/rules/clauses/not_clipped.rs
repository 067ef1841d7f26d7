//! `nav not-clipped`, `nav not-clipped horizontal`
//!
//! Holds if the target cuts off none of its content on those axes.
//!
//! Excuses a change of the target's clipping or overflow on those axes. Where it was clipped before, it also excuses the
//! edits that have changed the target's size.

use super::shared::{Measured, is_about};
use crate::judge::comparison::DifferenceKind::{ClippingChanged, HorizontalOverflowChanged, VerticalOverflowChanged};
use crate::judge::diff::SceneDiff;
use crate::judge::rules::rule::{Finding, Judgement, PageRule, Rule, Variation};
use crate::model::geometry::{Axis, Measure};
use crate::model::observation::Observation;
use crate::model::target::TargetName;

pub struct NotClipped<'a> {
    pub target: &'a TargetName,
    pub axes: &'a [Axis],
}

impl NotClipped<'_> {
    fn makes_room(&self, axis: Axis, variation: Variation, diff: SceneDiff) -> bool {
        let was_clipped = diff.before.record(self.target).and_then(|record| record.clipped(axis)) == Some(true);
        let size = if axis == Axis::Horizontal { Measure::Width } else { Measure::Height };
        was_clipped && Measured::new(self.target, size).is_brought_about_by(variation, diff)
    }
}

impl PageRule<'_> for NotClipped<'_> {
    fn judge(&self, page: &Observation, _slack: f64) -> Judgement {
        let missing = || page.why_missing(self.target);
        if page.is_hidden(self.target) {
            return Err(missing());
        }
        let record = page.record(self.target).ok_or_else(missing)?;
        let layout = record.layout.available().ok_or_else(missing)?;
        let mut cuts = Vec::new();
        for &axis in self.axes {
            if record.clipped(axis).ok_or_else(missing)? {
                let (content, room) = layout.extent(axis);
                cuts.push(format!("{axis} content of {content} is cut off at {room}"));
            }
        }
        Ok(if cuts.is_empty() { Finding::new(true, "not clipped") } else { Finding::new(false, cuts.join(", ")) })
    }
}

impl Rule<'_> for NotClipped<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        let Variation::Difference(difference) = variation else {
            return self.axes.iter().any(|axis| self.makes_room(*axis, variation, diff));
        };
        is_about(self.target, difference)
            && matches!(difference.kind, ClippingChanged | HorizontalOverflowChanged | VerticalOverflowChanged)
            && self.axes.iter().any(|axis| axis.to_string() == difference.classification)
    }
}
