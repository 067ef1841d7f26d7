//! `nav not-clipped`, `nav not-clipped horizontal`
//!
//! Holds if the target cuts off none of its content on those axes.
//!
//! Excuses a change of the target's clipping or overflow on those axes. Where it was clipped before, it also excuses the
//! edits that have changed the target's size.

use super::shared::{Measured, is_about};
use crate::judge::comparison::DifferenceKind::{ClippingChanged, HorizontalOverflowChanged, VerticalOverflowChanged};
use crate::judge::diff::{Element, OnePage, Overflow, SceneDiff};
use crate::judge::rules::rule::{Finding, Judgement, PageRule, Rule, Variation};
use crate::model::bounded::px;
use crate::model::geometry::{Axis, Measure};

pub struct NotClipped<'a> {
    pub target: Element<'a>,
    pub axes: &'a [Axis],
}

impl NotClipped<'_> {
    /// The size of its content and of the room that it has, if it cuts off some of that.
    fn cut(&self, page: OnePage, axis: Axis) -> Result<Option<(f64, f64)>, String> {
        let missing = || page.why_missing(self.target);
        if page.is_hidden(self.target) {
            return Err(missing());
        }
        if let Some(name) = self.target.target() {
            let record = page.observation.record(name).ok_or_else(missing)?;
            let layout = record.layout.available().ok_or_else(missing)?;
            return Ok(record.clipped(axis).ok_or_else(missing)?.then(|| layout.extent(axis)));
        }
        let (tree, index) = page.node(self.target).ok_or_else(missing)?;
        let room = tree.area(index)[axis];
        let inside = tree.subtree(index).filter(|inner| tree.facts[*inner].shown && tree.facts[*inner].inked);
        let content = inside.map(|inner| tree.area(inner)[axis].end - room.start).fold(0.0, f64::max);
        let is_cut = tree.overflow(index)[axis] == Overflow::Cut && content > room.size() + 1.0;
        Ok(is_cut.then(|| (px(content), px(room.size()))))
    }

    fn makes_room(&self, axis: Axis, variation: Variation, diff: SceneDiff) -> bool {
        let size = if axis == Axis::Horizontal { Measure::Width } else { Measure::Height };
        Measured::new(self.target, size).is_brought_about_by(variation, diff)
            && self.cut(diff.pages().before, axis).is_ok_and(|cut| cut.is_some())
    }
}

impl PageRule for NotClipped<'_> {
    fn judge(&self, page: OnePage, _slack: f64) -> Judgement {
        let mut cuts = Vec::new();
        for &axis in self.axes {
            if let Some((content, room)) = self.cut(page, axis)? {
                cuts.push(format!("{axis} content of {content} is cut off at {room}"));
            }
        }
        Ok(if cuts.is_empty() { Finding::new(true, "not clipped") } else { Finding::new(false, cuts.join(", ")) })
    }
}

impl Rule for NotClipped<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        let Variation::Difference(difference) = variation else {
            return self.axes.iter().any(|axis| self.makes_room(*axis, variation, diff));
        };
        is_about(self.target, difference, diff)
            && matches!(difference.kind, ClippingChanged | HorizontalOverflowChanged | VerticalOverflowChanged)
            && self.axes.iter().any(|axis| axis.to_string() == difference.classification)
    }
}
