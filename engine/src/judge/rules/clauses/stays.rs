//! `nav stays left-of main`, `page stays document-width-fits-viewport`
//!
//! Holds if that relationship is the same before and after. If it held on neither side, there is no verdict.
//!
//! Excuses a change of that family of relationships, which the clause itself then reports.

use super::shared::{Rearranged, Related};
use crate::judge::comparison::Subject;
use crate::judge::diff::{Element, SceneDiff};
use crate::judge::rules::rule::{ChangeRule, Finding, Judgement, Rule, Variation};
use crate::model::relationship::Relationship;

pub struct Stays<'a> {
    pub relationship: Relationship,
    /// Without these, it is about the document and the viewport.
    pub targets: Option<(Element<'a>, Element<'a>)>,
}

impl ChangeRule for Stays<'_> {
    fn judge(&self, diff: SceneDiff, _is_permission: bool) -> Judgement {
        let pages = diff.layouts();
        let found = match self.targets {
            None => pages.map(|page| Relationship::of_page(page.observation, diff.tolerance())),
            Some((first, second)) => {
                for page in pages {
                    if let Some(missing) = [first, second].into_iter().find(|it| page.geometry(*it).is_none()) {
                        return Err(page.why_missing(missing));
                    }
                }
                let comes_or_goes = |element: &Element| pages.map(|page| page.is_hidden(*element)).differ();
                if let Some(element) = [first, second].into_iter().find(comes_or_goes) {
                    return Ok(Finding::new(false, format!("{element} is hidden on one side")));
                }
                let family = self.relationship.family();
                pages.map(|page| match first.target().zip(second.target()) {
                    Some((first, second)) => family.observed(page.observation, first, second, diff.tolerance()),
                    None => family.between(&page.placed(first)?, &page.placed(second)?, diff.tolerance()),
                })
            }
        };
        let words = found.map(|found| found.map_or("none".into(), |relationship| relationship.to_string()));
        if !found.differ() && found.before != Some(self.relationship) {
            return Err(format!("{} never held: the relationship is {} on both sides", self.relationship, words.after));
        }
        Ok(Finding::new(!found.differ(), format!("{} -> {}", words.before, words.after)))
    }
}

impl Rule for Stays<'_> {
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool {
        if let Some((first, second)) = self.targets {
            return Related { first, relationship: self.relationship, second }.excuses(variation, diff);
        }
        let Variation::Difference(difference) = variation else { return false };
        matches!(difference.subject, Subject::Relationship { .. }) && Rearranged::of(difference).is_none()
    }
}
