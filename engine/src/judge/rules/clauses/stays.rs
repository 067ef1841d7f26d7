//! `nav stays left-of main`, `page stays document-width-fits-viewport`
//!
//! Holds if that relationship is the same before and after. If it held on neither side, there is no verdict.
//!
//! Excuses a change of that family of relationships, which the clause itself then reports.

use super::shared::{Rearranged, Related};
use crate::judge::comparison::Subject;
use crate::judge::diff::SceneDiff;
use crate::judge::rules::rule::{ChangeRule, Finding, Judgement, Rule, Variation};
use crate::model::observation::Status;
use crate::model::relationship::Relationship;
use crate::model::target::TargetName;

pub struct Stays<'a> {
    pub relationship: Relationship,
    /// Without these, it is about the document and the viewport.
    pub targets: Option<(&'a TargetName, &'a TargetName)>,
}

impl ChangeRule<'_> for Stays<'_> {
    fn judge(&self, diff: SceneDiff, _is_permission: bool) -> Judgement {
        let pages = diff.observations();
        let found = match self.targets {
            None => pages.map(|page| Relationship::of_page(page, diff.tolerance())),
            Some((first, second)) => {
                for page in pages {
                    if let Some(name) = [first, second].into_iter().find(|name| page.status(name) != Status::Matched) {
                        return Err(page.why_missing(name));
                    }
                }
                let comes_or_goes = |name: &&TargetName| pages.map(|page| page.is_hidden(name)).differ();
                if let Some(name) = [first, second].into_iter().find(comes_or_goes) {
                    return Ok(Finding::new(false, format!("{name} is hidden on one side")));
                }
                pages.map(|page| self.relationship.family().observed(page, first, second, diff.tolerance()))
            }
        };
        let words = found.map(|found| found.map_or("none".into(), |relationship| relationship.to_string()));
        if !found.differ() && found.before != Some(self.relationship) {
            return Err(format!("{} never held: the relationship is {} on both sides", self.relationship, words.after));
        }
        Ok(Finding::new(!found.differ(), format!("{} -> {}", words.before, words.after)))
    }
}

impl Rule<'_> for Stays<'_> {
    fn excuses(&self, variation: Variation, _diff: SceneDiff) -> bool {
        if let Some((first, second)) = self.targets {
            return Related { first, relationship: self.relationship, second }.excuses(variation);
        }
        let Variation::Difference(difference) = variation else { return false };
        matches!(difference.subject, Subject::Relationship { .. }) && Rearranged::of(difference).is_none()
    }
}
