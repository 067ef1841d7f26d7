//! Drafting the fewest clauses that explain a comparison. Specific clauses are tried before broad ones.

use super::{Aspect, Pair, Primitive, Purpose, Residue, Term};
use crate::bounded::{UpTo, px};
use crate::comparison::{DEFAULT_TOLERANCE_PX, Subject};
use crate::observation::{Property, TargetName};
use crate::page::{Cause, ChangeKind, PageDiff};

/// Up to this many exact clauses are better than one permission for all that they are about.
const MOST_EXACT: usize = 2;

/// `given` with the clauses that leave nothing unexpected. No clause excuses text that is cut off, so there may be none.
pub(crate) fn propose(given: &[Term], pair: Pair) -> Option<Vec<Term>> {
    let page = pair.page?;
    let mut draft = Draft { terms: given.to_vec(), pair, page };
    draft.presence();
    draft.edits();
    draft.geometry();
    // A later, broader clause may have made an earlier permission needless.
    for at in (given.len()..draft.terms.len()).rev() {
        let term = draft.terms.remove(at);
        if matches!(term.1, Primitive::PropertyChangesBy { .. }) || draft.residue(&[]).size() > 0 {
            draft.terms.insert(at, term);
        }
    }
    (draft.residue(&[]).size() == 0).then_some(draft.terms)
}

struct Draft<'a> {
    terms: Vec<Term>,
    pair: Pair<'a>,
    page: &'a PageDiff<'a>,
}

fn permission(target: &TargetName, aspect: Aspect) -> Term {
    (Purpose::Allow, Primitive::TargetChanges { target: target.clone(), aspect })
}

impl<'a> Draft<'a> {
    fn residue(&self, more: &[Term]) -> Residue<'a> {
        Residue::of(&self.terms.iter().chain(more).map(|(_, primitive)| primitive).collect::<Vec<_>>(), self.pair)
    }

    fn add_if_it_helps(&mut self, term: Term) {
        if !self.terms.contains(&term) && self.residue(std::slice::from_ref(&term)).size() < self.residue(&[]).size() {
            self.terms.push(term);
        }
    }

    fn targets(&self) -> impl Iterator<Item = &'a TargetName> + use<'a> {
        self.pair.before.request_config.targets.names()
    }

    /// The causes of what is still unexpected, each once, with the target that it is in and whether it is that target.
    fn causes(&self) -> Vec<(&'a Cause, TargetName, bool)> {
        let (mut seen, page) = (std::collections::HashSet::new(), self.page);
        let causes = self
            .residue(&[])
            .changes
            .into_iter()
            .filter_map(|change| page.cause(change))
            .filter(|cause| seen.insert(std::ptr::from_ref(*cause)));
        causes
            .map(|cause| (cause, page.cause_target(cause)))
            .map(|(cause, (target, own))| (cause, target, own))
            .collect()
    }

    fn presence(&mut self) {
        for target in self.targets() {
            let Some(change) = self.pair.presence(target) else { continue };
            self.add_if_it_helps((Purpose::Request, Primitive::TargetPresence { target: target.clone(), change }));
            if change.arrives() {
                self.add_if_it_helps(permission(target, Aspect::Overlay));
            }
        }
    }

    fn edits(&mut self) {
        let causes = self.causes();
        for target in self.targets().cloned().chain([TargetName::page()]) {
            let inside = causes.iter().filter(|(_, other, _)| *other == target);
            let styles: Vec<_> =
                inside.clone().filter(|(cause, ..)| cause.kind == ChangeKind::Restyled && !cause.is_layout()).collect();
            let exact = |(cause, _, own): &&(&Cause, TargetName, bool)| {
                let (property, value) =
                    (cause.property.parse().ok().filter(|_| *own)?, cause.values[1].clone().try_into().ok()?);
                Some((Purpose::Request, Primitive::StyleBecomes { target: target.clone(), property, value }))
            };
            let terms = styles.iter().map(exact).collect::<Option<Vec<_>>>().filter(|terms| terms.len() <= MOST_EXACT);
            terms
                .unwrap_or_else(|| vec![permission(&target, Aspect::Restyle)])
                .into_iter()
                .for_each(|term| self.add_if_it_helps(term));
            if inside.clone().any(|(cause, ..)| Aspect::Content.includes(cause.kind)) {
                self.add_if_it_helps(permission(&target, Aspect::Content));
            }
        }
    }

    /// A clause for each of these measures of a target that changed, and that no clause is about yet.
    fn measures(&self, target: &TargetName, properties: &[Property], purpose: Purpose) -> Vec<Term> {
        let (Some(before), Some(after)) = (self.pair.before.placed(target), self.pair.after.placed(target)) else {
            return Vec::new();
        };
        let open = properties.iter().copied().filter(|property| {
            !self.terms.iter().any(|(_, primitive)| primitive.measure() == Some((target, *property)))
        });
        let changed = open
            .map(|property| (property, px(after.get(property) - before.get(property))))
            .filter(|(_, by)| by.abs() > self.pair.comparison.config.tolerance());
        changed
            .map(|(property, delta_px)| {
                (
                    purpose,
                    Primitive::PropertyChangesBy {
                        target: target.clone(),
                        property,
                        delta_px,
                        tolerance_px: UpTo::clamped(DEFAULT_TOLERANCE_PX),
                    },
                )
            })
            .collect()
    }

    fn geometry(&mut self) {
        for (cause, target, _) in
            self.causes().into_iter().filter(|(cause, _, own)| *own && (cause.kind.is_geometry() || cause.is_layout()))
        {
            let named =
                Property::ALL.into_iter().filter(|property| property.to_string() == cause.property).collect::<Vec<_>>();
            let choices = [&named[..], &[Property::Width, Property::Height], &[Property::X, Property::Y]];
            let chosen = choices
                .into_iter()
                .map(|properties| self.measures(&target, properties, Purpose::Request))
                .find(|terms| !terms.is_empty());
            let asked =
                self.terms.iter().any(|(_, primitive)| primitive.measure().is_some_and(|(other, _)| *other == target));
            self.terms.extend(chosen.filter(|_| !asked).unwrap_or_default());
        }
        let residue = self.residue(&[]);
        let shifted = |target: &&TargetName| {
            residue
                .differences
                .iter()
                .any(|difference| matches!(&difference.subject, Subject::Target { target: other } if other == *target))
        };
        let purpose = if self.terms.iter().any(|(purpose, _)| *purpose == Purpose::Request) {
            Purpose::Expect
        } else {
            Purpose::Request
        };
        let exact: Vec<_> =
            self.targets().filter(shifted).flat_map(|target| self.measures(target, &Property::ALL, purpose)).collect();

        let size = |target: &&TargetName| self.pair.after.geometry(target).map_or(0.0, |area| area.width * area.height);
        let mut smallest_first: Vec<_> = self.targets().collect();
        smallest_first.sort_by(|a, b| size(a).total_cmp(&size(b)));
        let (mut options, reflow) = (vec![Vec::new()], |target| vec![permission(target, Aspect::Reflow)]);
        options.extend(smallest_first.into_iter().map(reflow));
        if exact.len() <= MOST_EXACT {
            options.insert(if exact.len() == 1 { 1 } else { options.len() }, exact);
        }
        options.push(vec![permission(&TargetName::page(), Aspect::Reflow)]);
        let enough = options.into_iter().find(|more| self.residue(more).size() == 0);
        self.terms.extend(enough.unwrap_or_default());
    }
}
