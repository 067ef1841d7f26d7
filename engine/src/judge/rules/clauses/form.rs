//! One clause as rules: one rule for each element that it is about.

use crate::judge::diff::{Element, Nodes, OnePage, SceneDiff};
use crate::judge::rules::rule::{Actual, ChangeRule, Finding, Judgement, PageRule, Rule};
use crate::model::clause::Purpose;
use crate::model::geometry::DEFAULT_TOLERANCE_PX;

/// Each rule is asked about each change, so their number has a limit.
pub(super) const MAX_RULES: usize = 5000;

pub(super) enum ElementRule<'a> {
    OfPage(Box<dyn PageRule + 'a>),
    OfChange(Box<dyn ChangeRule + 'a>),
}

pub(crate) struct Form<'a> {
    /// Each with the element that it is about, if it is about one.
    pub(super) rules: Vec<(Option<Element<'a>>, ElementRule<'a>)>,
}

impl ElementRule<'_> {
    fn rule(&self) -> &dyn Rule {
        match self {
            Self::OfPage(rule) => rule.as_ref(),
            Self::OfChange(rule) => rule.as_ref(),
        }
    }

    /// A form that describes one page is judged on the later one.
    fn judge(&self, purpose: Purpose, diff: SceneDiff) -> Judgement {
        match self {
            Self::OfChange(rule) => rule.judge(diff, purpose == Purpose::Allow),
            Self::OfPage(rule) => {
                // A generous comparison tolerance must not excuse an overlap.
                let slack = diff.tolerance().min(DEFAULT_TOLERANCE_PX);
                if purpose == Purpose::Preserve
                    && let Ok(before) = rule.judge(diff.pages().before, slack)
                    && !before.holds
                {
                    return Err(format!("it did not hold before the change ({})", before.actual));
                }
                rule.judge(diff.layouts().after, slack)
            }
        }
    }
}

impl Form<'_> {
    pub fn rules(&self) -> impl Iterator<Item = &dyn Rule> {
        self.rules.iter().map(|(_, rule)| rule.rule())
    }

    /// For what is the same for every element. A form that was made without a page has just this one.
    pub fn rule(&self) -> &dyn Rule {
        self.rules[0].1.rule()
    }

    /// A clause must hold for every match of its selector. The first that fails is told.
    pub fn judge(&self, purpose: Purpose, diff: SceneDiff) -> Judgement {
        if self.rules.len() > MAX_RULES {
            return Err(format!("it is about more than {MAX_RULES} elements; make its selector narrower"));
        }
        let mut judged = Vec::new();
        let mut first_problem = None;
        for (element, rule) in &self.rules {
            let matched = element.filter(|element| element.target().is_none()).and_then(Element::nodes);
            match rule.judge(purpose, diff) {
                Ok(finding) => judged.push((matched, finding)),
                // A match that came or went has no values to compare. Its coming or going is judged by itself.
                Err(problem) if matches!(matched, Some(Nodes::Only(..))) => drop(first_problem.get_or_insert(problem)),
                Err(problem) => return Err(problem),
            }
        }
        let total = judged.len();
        let failed = judged.iter().filter(|(_, finding)| !finding.holds).count();
        judged.sort_by_key(|(_, finding)| !finding.is_undecided);
        let Some((matched, mut finding)) = judged.into_iter().find(|(_, finding)| failed == 0 || !finding.holds) else {
            return Err(first_problem.unwrap_or_else(|| "its selectors match no two elements to compare".into()));
        };
        if let (Actual::Words(words), 2..) = (&finding.actual, total) {
            finding.actual = Actual::Words(match failed {
                0 => format!("all {total} matches"),
                _ => format!("{words}, in {failed} of {total} matches"),
            });
        }
        Ok(if finding.spot.is_some() { finding } else { Finding::at(finding, matched, "") })
    }

    /// What speaks against it on a single page. Nothing speaks against one that describes a change.
    pub(super) fn doubt(&self, page: OnePage) -> Option<String> {
        let (_, ElementRule::OfPage(rule)) = &self.rules[0] else { return None };
        match rule.judge(page, DEFAULT_TOLERANCE_PX) {
            Ok(finding) if finding.holds => None,
            Ok(finding) => Some(finding.actual.to_string()),
            Err(reason) => Some(reason),
        }
    }
}
