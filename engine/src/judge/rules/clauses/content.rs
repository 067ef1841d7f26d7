//! `orders content`
//!
//! Holds if text, an image, a child or the pixels inside the target change. As a permission, it always holds.
//!
//! Excuses those, the order of children, and what they push around inside the target. It excuses the target's own box
//! if that follows its own text. It excuses no style and no damage.

use super::shared::{TargetDifference, element_diff, rearranges};
use crate::judge::diff::{Area, EditsInside, Element, PageDiff, PixelScope, SceneDiff};
use crate::judge::rules::rule::{ChangeRule, ChangedNode, Finding, Judgement, Rule, Variation};
use crate::model::bounded::counted;
use crate::model::clause::Purpose;

pub struct Content<'a> {
    pub target: Element<'a>,
    pub edits: EditsInside,
}

impl Content<'_> {
    fn is_repainted(&self, page: &PageDiff) -> bool {
        let Some(element) = self.target.places.after else { return false };
        page.repainted.iter().any(|region| {
            let tree = page.aligned.later_tree_at(region);
            let panes =
                tree.panes.iter().filter(|pane| tree.holds(element, pane.node)).map(|pane| Area::of(pane.shown));
            panes.chain([tree.area(element)]).any(|area| region.overlaps(&area.rect(), 0.0))
        })
    }

    /// Content may come and go, but not the target itself, and not by fading out.
    fn is_new_content(&self, node: ChangedNode) -> bool {
        let fades = node.edit().is_some_and(|edit| edit.property == "opacity");
        let goes_with_it = node
            .edit()
            .is_some_and(|edit| edit.kind.is_presence() && node.page.aligned.is_around(edit.nodes, self.target.places));
        let vanishes = node.kind().is_presence() && (node.is_around(self.target) || goes_with_it || fades);
        node.kind().is_content() && !vanishes
    }
}

impl ChangeRule for Content<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        let page = element_diff(diff, self.target)?;
        let count = diff.changes_in(self.target).filter(|change| change.kind.is_content()).count();
        if count == 0 && self.is_repainted(page) {
            return Ok(Finding::new(true, "its pixels changed"));
        }
        Ok(Finding::new(is_permission || count > 0, counted(count, "change")))
    }
}

impl Rule for Content<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        let edits = self.edits;
        match variation {
            Variation::Node(node) => {
                (node.is_within(self.target) && self.is_new_content(node))
                    || (edits.content && node.is_consequence_inside(self.target))
                    || (edits.own_text && node.is_box_of(self.target))
            }
            Variation::Difference(difference) => match TargetDifference::within(self.target, difference, diff) {
                Some((inner, TargetDifference::Presence)) => inner != self.target,
                Some((inner, TargetDifference::Geometry)) => inner != self.target || edits.own_text,
                Some((_, TargetDifference::Fit)) => true,
                Some((_, TargetDifference::Harm)) => false,
                None => rearranges(self.target, variation, diff),
            },
            Variation::TargetMeasure(..) | Variation::NodeMeasure(..) => false,
        }
    }

    fn applies(&self, purpose: Purpose, is_in_baseline: bool) -> bool {
        purpose == Purpose::Allow || is_in_baseline
    }

    fn can_guard(&self) -> bool {
        false
    }

    fn scope_pixels(&self, scope: &mut PixelScope) {
        scope.free.push(self.target.places);
    }
}
