//! `nav visible`
//!
//! Holds if the target is on the page and is not hidden.
//!
//! Excuses the target's coming or going, and, when it was hidden on one side, all changes inside it.

use super::shared::is_about;
use crate::judge::comparison::DifferenceKind::{Appeared, Disappeared, VisibilityChanged};
use crate::judge::diff::SceneDiff;
use crate::judge::rules::rule::{Finding, Judgement, PageRule, Rule, Variation};
use crate::model::observation::{Observation, TargetRecord};
use crate::model::target::TargetName;

pub struct Visible<'a> {
    pub target: &'a TargetName,
}

impl PageRule<'_> for Visible<'_> {
    fn judge(&self, page: &Observation, _slack: f64) -> Judgement {
        let visible = page.record(self.target).and_then(TargetRecord::visible);
        let visible = visible.ok_or_else(|| page.why_missing(self.target))?;
        Ok(Finding::new(visible, if visible { "visible" } else { "hidden" }))
    }
}

impl Rule<'_> for Visible<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        match variation {
            Variation::Difference(difference) => {
                is_about(self.target, difference)
                    && matches!(difference.kind, VisibilityChanged | Appeared | Disappeared)
            }
            Variation::Node(node) => {
                node.is_within(self.target)
                    && !(node.kind().is_damage() && diff.before.is_hidden(self.target))
                    && diff.presence(self.target).is_some()
                    && diff.observations().map(|page| page.is_hidden(self.target)).differ()
            }
            Variation::TargetMeasure(..) | Variation::NodeMeasure(..) => false,
        }
    }
}
