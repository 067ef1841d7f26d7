//! What the forms about two targets have in common, such as `nav does-not-overlap main`.
//!
//! Each excuses a change of that family of relationships between its two targets, and no box.

use super::{Rearranged, visible_box};
use crate::judge::diff::{Element, OnePage, SceneDiff};
use crate::judge::rules::rule::{Finding, Judgement, Variation};
use crate::model::bounded::px;
use crate::model::geometry::Rect;
use crate::model::relationship::Relationship;

/// That `first` stands to `second` in this way.
#[derive(Clone, Copy)]
pub struct Related<'a> {
    pub first: Element<'a>,
    pub relationship: Relationship,
    pub second: Element<'a>,
}

impl Related<'_> {
    pub fn judge(self, page: OnePage, slack: f64) -> Judgement {
        let first = visible_box(page, self.first)?;
        let second = visible_box(page, self.second)?;
        let holds = self.relationship.family().between(&first, &second, slack) == Some(self.relationship);
        let show = |rect: Rect| format!("{}x{} at {},{}", px(rect.width), px(rect.height), px(rect.x), px(rect.y));
        Ok(Finding::new(holds, format!("{} is {}, {} is {}", self.first, show(first), self.second, show(second))))
    }

    pub fn excuses(self, variation: Variation, diff: SceneDiff) -> bool {
        let Variation::Difference(difference) = variation else { return false };
        let Some(Rearranged { relationship, first, second, .. }) = Rearranged::of(difference) else { return false };
        let [first, second] = [first, second].map(|name| diff.target(name));
        relationship.family() == self.relationship.family()
            && [(first, second), (second, first)].contains(&(self.first, self.second))
    }
}
