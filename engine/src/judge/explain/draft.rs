//! Drafting the fewest clauses that explain a comparison. Specific clauses are tried before broad ones.

use indexmap::IndexSet;

use crate::judge::comparison::Subject;
use crate::judge::diff::{
    ChangeKind, Edit, NodeChange, Nodes, PageDiff, SceneDiff, is_layout, readable, resolved_slot,
};
use crate::judge::rules::Residue;
use crate::model::bounded::{UpTo, px};
use crate::model::clause::{Aspect, Primitive, Purpose, Term};
use crate::model::geometry::{DEFAULT_TOLERANCE_PX, Measure};
use crate::model::snapshot::PROPERTIES;
use crate::model::target::TargetName;

/// Up to this many exact clauses are better than one permission for all that they are about.
const MOST_EXACT: usize = 2;

/// `given` with the clauses that leave nothing unexpected. No clause excuses text that is cut off, so there may be none.
pub(crate) fn draft_clauses(given: &[Term], diff: SceneDiff) -> Option<Vec<Term>> {
    let mut draft = Draft { terms: given.to_vec(), diff, page: diff.page? };
    draft.add_presence();
    draft.add_edited_boxes();
    draft.add_styles_and_content();
    draft.add_shifted_boxes();
    draft.drop_needless(given.len());
    draft.residue(&[]).is_empty().then_some(draft.terms)
}

struct Draft<'a> {
    terms: Vec<Term>,
    diff: SceneDiff<'a>,
    page: &'a PageDiff<'a>,
}

/// An edit that is still unexpected.
struct OpenEdit<'a> {
    edit: &'a Edit,
    /// The nearest target around it.
    target: TargetName,
    /// Whether it is on that target's own element. That of `page` is the body.
    is_on_target: bool,
}

fn permission(target: &TargetName, aspect: Aspect) -> Term {
    (Purpose::Allow, Primitive::TargetChanges { target: target.clone(), aspect })
}

impl<'a> Draft<'a> {
    /// What would be unexpected with `more` clauses.
    fn residue(&self, more: &[Term]) -> Residue<'a> {
        Residue::of(self.terms.iter().chain(more).map(|(_, primitive)| primitive), self.diff)
    }

    fn add_if_it_helps(&mut self, term: Term) {
        if !self.terms.contains(&term) && self.residue(std::slice::from_ref(&term)).size() < self.residue(&[]).size() {
            self.terms.push(term);
        }
    }

    fn targets(&self) -> impl Iterator<Item = &'a TargetName> + use<'a> {
        self.diff.before.request_config.targets.names()
    }

    /// Each once.
    fn open_edits(&self) -> Vec<OpenEdit<'a>> {
        let indexes: IndexSet<usize> = self.residue(&[]).changes.iter().filter_map(|change| change.edit).collect();
        let open = |edit: &'a Edit| {
            let (side, index) = edit.nodes.latest();
            let tree = &self.page.aligned.trees[side];
            let is_on_target = tree.facts[index].scope.map_or(tree.tag(index) == "body", |scope| scope == index);
            OpenEdit { edit, target: tree.nearest_target(index), is_on_target }
        };
        indexes.into_iter().map(|index| open(&self.page.edits[index])).collect()
    }

    fn add_presence(&mut self) {
        for target in self.targets() {
            let Some(change) = self.diff.presence(target) else { continue };
            self.add_if_it_helps((Purpose::Request, Primitive::TargetPresence { target: target.clone(), change }));
            if change.arrives() {
                self.add_if_it_helps(permission(target, Aspect::Overlay));
            }
        }
    }

    fn add_styles_and_content(&mut self) {
        let edits = self.open_edits();
        for target in self.targets().cloned().chain([TargetName::page()]) {
            let inside = || edits.iter().filter(|open| open.target == target);
            let styles = inside().filter(|open| open.edit.kind == ChangeKind::Restyled);
            let exact = styles.map(|open| exact_style(self.page, open)).collect::<Option<Vec<_>>>();
            match exact.map(without_repeats) {
                Some(exact) if exact.len() <= MOST_EXACT => exact.into_iter().for_each(|it| self.add_if_it_helps(it)),
                _ => self.add_if_it_helps(permission(&target, Aspect::Restyle)),
            }
            if inside().any(|open| open.edit.kind.is_content()) {
                self.add_if_it_helps(permission(&target, Aspect::Content));
            }
        }
    }

    /// Requests the new size or place of each target whose own layout was edited, if that covers the edit.
    fn add_edited_boxes(&mut self) {
        for OpenEdit { edit, target, is_on_target } in self.open_edits() {
            if !is_on_target || edit.kind != ChangeKind::Restyled || !is_layout(&edit.property) {
                continue;
            }
            let size_first = [Measure::Width, Measure::Height, Measure::X, Measure::Y];
            let is_open = |change: &&NodeChange| self.page.edit(change).is_some_and(|it| std::ptr::eq(it, edit));
            let leaves_it_open = |more: &[Term]| self.residue(more).changes.iter().any(is_open);
            if leaves_it_open(&[]) {
                let mut requests = self.measures(&target, &size_first, Purpose::Request).into_iter();
                let covering = requests.find(|request| !leaves_it_open(std::slice::from_ref(request)));
                self.terms.extend(covering);
            }
        }
    }

    /// Adds the narrowest of the ways to excuse all that has moved as a result.
    fn add_shifted_boxes(&mut self) {
        let residue = self.residue(&[]);
        let has_shifted = |name: &&TargetName| {
            let mut subjects = residue.differences.iter().map(|difference| &difference.subject);
            subjects.any(|subject| matches!(subject, Subject::Target { target } if target == *name))
        };
        let has_request = self.terms.iter().any(|(purpose, _)| *purpose == Purpose::Request);
        let purpose = if has_request { Purpose::Expect } else { Purpose::Request };
        let exact: Vec<_> = self
            .targets()
            .filter(has_shifted)
            .flat_map(|target| self.measures(target, &Measure::ALL, purpose))
            .collect();

        let size = |target: &&TargetName| self.diff.after.geometry(target).map_or(0.0, |area| area.width * area.height);
        let mut smallest_first: Vec<_> = self.targets().collect();
        smallest_first.sort_by(|a, b| size(a).total_cmp(&size(b)));

        let mut options = vec![Vec::new()];
        if exact.len() == 1 {
            options.push(exact.clone());
        }
        options.extend(smallest_first.into_iter().map(|target| vec![permission(target, Aspect::Reflow)]));
        if exact.len() <= MOST_EXACT {
            options.push(exact);
        }
        options.push(vec![permission(&TargetName::page(), Aspect::Reflow)]);
        let enough = options.into_iter().find(|more| self.residue(more).is_empty());
        self.terms.extend(enough.unwrap_or_default());
    }

    /// A clause for each of these measures of a target that changed, and that no clause is about yet.
    fn measures(&self, target: &TargetName, measures: &[Measure], purpose: Purpose) -> Vec<Term> {
        let Some(boxes) = self.diff.observations().map(|page| page.placed(target)).both() else { return Vec::new() };
        let mut terms = Vec::new();
        for &property in measures {
            let is_said = self.terms.iter().any(|(_, primitive)| primitive.measure() == Some((target, property)));
            let delta_px = px(boxes.map(|rect| rect.get(property)).delta());
            if !is_said && delta_px.abs() > self.diff.tolerance() {
                let tolerance_px = UpTo::clamped(DEFAULT_TOLERANCE_PX);
                let target = target.clone();
                terms.push((purpose, Primitive::PropertyChangesBy { target, property, delta_px, tolerance_px }));
            }
        }
        terms
    }

    /// A later, broader clause may have made an earlier permission needless. The first `given` clauses stay.
    fn drop_needless(&mut self, given: usize) {
        for at in (given..self.terms.len()).rev() {
            let (purpose, primitive) = self.terms.remove(at);
            if matches!(primitive, Primitive::PropertyChangesBy { .. }) || !self.residue(&[]).is_empty() {
                self.terms.insert(at, (purpose, primitive));
            }
        }
    }
}

/// A request for the resolved value of the property that an edit sets.
fn exact_style(page: &PageDiff, open: &OpenEdit) -> Option<Term> {
    let (Nodes::Both(pair), true) = (open.edit.nodes, open.is_on_target) else { return None };
    let slot = resolved_slot(&open.edit.property)?;
    let values = page.aligned.each(pair, |tree, index| tree.style(index).at(slot));
    if !values.differ() {
        return None;
    }
    let property = PROPERTIES[slot].name.parse().ok()?;
    let value = readable(values.after).parse().ok()?;
    Some((Purpose::Request, Primitive::StyleBecomes { target: open.target.clone(), property, value }))
}

/// The longhands of one shorthand all ask for the same.
fn without_repeats(terms: Vec<Term>) -> Vec<Term> {
    let mut distinct = Vec::new();
    for term in terms {
        if !distinct.contains(&term) {
            distinct.push(term);
        }
    }
    distinct
}
