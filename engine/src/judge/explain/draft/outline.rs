//! A draft in the making: its clauses so far, and what they leave unexplained.

use indexmap::IndexSet;

use crate::judge::diff::{Edit, PageDiff, SceneDiff};
use crate::judge::rules::{Residue, rule_of};
use crate::model::clause::{Aspect, Primitive, Purpose, Selection, Term, parse_clause};
use crate::model::target::TargetName;

/// Up to this many exact clauses of one kind are better than a permission for all that they are about.
pub(super) const MOST_EXACT: usize = 4;

pub(super) struct Draft<'a> {
    pub terms: Vec<Term>,
    pub diff: SceneDiff<'a>,
    pub page: &'a PageDiff<'a>,
}

pub(super) fn permission(target: Selection, aspect: Aspect) -> Term {
    (Purpose::Allow, Primitive::TargetChanges { target, aspect })
}

impl<'a> Draft<'a> {
    /// What would be unexpected with `more` clauses.
    pub fn residue(&self, more: &[Term]) -> Residue<'a> {
        Residue::of(self.terms.iter().chain(more).map(|(_, primitive)| primitive), self.diff)
    }

    /// Adds a clause if it holds and explains something more, and says whether it did.
    pub fn add(&mut self, term: Term) -> bool {
        let (purpose, primitive) = &term;
        let is_useful = !self.terms.contains(&term)
            && rule_of(primitive, self.diff.page).judge(*purpose, self.diff).is_ok_and(|finding| finding.holds)
            && self.residue(std::slice::from_ref(&term)).size() < self.residue(&[]).size();
        if is_useful {
            self.terms.push(term);
        }
        is_useful
    }

    /// [`Self::add`], for a clause as a person would type it.
    pub fn add_typed(&mut self, purpose: Purpose, text: &str) -> bool {
        let parsed = parse_clause(text, &Vec::from_iter(self.targets()));
        parsed.is_ok_and(|(primitive, scenes)| scenes.is_none() && self.add((purpose, primitive)))
    }

    pub fn targets(&self) -> impl Iterator<Item = &'a TargetName> + use<'a> {
        self.diff.before.request_config.targets.names()
    }

    /// The edits that are still unexpected, each once.
    pub fn open_edits(&self) -> Vec<&'a Edit> {
        let indexes: IndexSet<usize> = self.residue(&[]).changes.iter().filter_map(|change| change.edit).collect();
        indexes.into_iter().map(|index| &self.page.edits[index]).collect()
    }

    /// A later, broader clause may have made an earlier one needless. The first `given` clauses stay.
    pub fn drop_needless(&mut self, given: usize) {
        for at in (given..self.terms.len()).rev() {
            let (purpose, primitive) = self.terms.remove(at);
            if matches!(primitive, Primitive::PropertyChangesBy { .. }) || !self.residue(&[]).is_empty() {
                self.terms.insert(at, (purpose, primitive));
            }
        }
    }
}
