//! `dialog overlay`
//!
//! Holds if the target newly covers something. As a permission, it always holds.
//!
//! Excuses the target's covering what is outside it, and its new relationships to others.

use super::shared::{Rearranged, element_diff};
use crate::judge::diff::{ChangeKind, Element, Nodes, SceneDiff};
use crate::judge::rules::rule::{ChangeRule, ChangedNode, Finding, Judgement, Rule, Variation};
use crate::model::clause::Purpose;
use crate::model::sides::Side;

pub struct Overlay<'a> {
    pub target: Element<'a>,
}

impl Overlay<'_> {
    fn covers(&self, node: ChangedNode) -> bool {
        let is_ours = |upper| node.page.aligned.is_within(Nodes::Only(Side::After, upper), self.target.places);
        node.kind() == ChangeKind::Covered && node.change.other.is_some_and(is_ours)
    }
}

impl ChangeRule for Overlay<'_> {
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement {
        let page = element_diff(diff, self.target)?;
        if page.changes.iter().any(|change| self.covers(ChangedNode { change, page })) {
            return Ok(Finding::new(true, "it covers other elements"));
        }
        Ok(Finding::new(is_permission, "it covers nothing new"))
    }
}

impl Rule for Overlay<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        match variation {
            Variation::Node(node) => self.covers(node) && !node.is_within(self.target),
            Variation::Difference(difference) => {
                Rearranged::of(difference).is_some_and(|both| both.involves(self.target, diff))
            }
            Variation::TargetMeasure(..) | Variation::NodeMeasure(..) => false,
        }
    }

    /// An overlay is often not there yet.
    fn applies(&self, _purpose: Purpose, _is_in_baseline: bool) -> bool {
        true
    }

    fn can_guard(&self) -> bool {
        false
    }
}
