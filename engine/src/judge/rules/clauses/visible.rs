//! `nav visible`
//!
//! Holds if the target is on the page and is not hidden.
//!
//! Excuses the target's coming or going, and, when it was hidden on one side, all changes inside it.

use super::shared::is_about;
use crate::judge::comparison::DifferenceKind::{Appeared, Disappeared, VisibilityChanged};
use crate::judge::diff::{Element, OnePage, SceneDiff};
use crate::judge::rules::rule::{Finding, Judgement, PageRule, Rule, Variation};
use crate::model::observation::TargetRecord;

pub struct Visible<'a> {
    pub target: Element<'a>,
}

impl PageRule for Visible<'_> {
    fn judge(&self, page: OnePage, _slack: f64) -> Judgement {
        let visible = match self.target.target() {
            Some(name) => page.observation.record(name).and_then(TargetRecord::visible),
            None => page.tree.map(|_| page.placed(self.target).is_some_and(|area| area.width * area.height > 0.0)),
        };
        let visible = visible.ok_or_else(|| page.why_missing(self.target))?;
        Ok(Finding::new(visible, if visible { "visible" } else { "hidden" }))
    }
}

impl Rule for Visible<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        match variation {
            Variation::Difference(difference) => {
                is_about(self.target, difference, diff)
                    && matches!(difference.kind, VisibilityChanged | Appeared | Disappeared)
            }
            Variation::Node(node) => {
                node.is_within(self.target)
                    && !(node.kind().is_damage() && diff.pages().before.is_hidden(self.target))
                    && diff.presence(self.target).is_some()
                    && diff.pages().map(|page| page.is_hidden(self.target)).differ()
            }
            Variation::TargetMeasure(..) | Variation::NodeMeasure(..) => false,
        }
    }
}
