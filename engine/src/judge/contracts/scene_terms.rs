//! Whether a clause applies in one scene, and what it says there.

use crate::judge::diff::Tree;
use crate::judge::rules::rule_of;
use crate::model::clause::{Aspect, Primitive, Purpose, Selection, Term};
use crate::model::observation::{Observation, Status};

pub(super) struct SceneTerms<'a> {
    baseline: &'a Observation,
    /// The baseline's elements, if a clause searches them.
    tree: Option<&'a Tree<'a>>,
    pub terms: Vec<Term>,
}

impl<'a> SceneTerms<'a> {
    pub fn new(baseline: &'a Observation, tree: Option<&'a Tree<'a>>) -> Self {
        Self { baseline, tree, terms: Vec::new() }
    }

    pub fn has_request(&self) -> bool {
        self.terms.iter().any(|(purpose, _)| purpose.demands())
    }

    /// Takes the clause if it applies here. `names_scene` is whether it names this scene with `in`.
    pub fn offer(&mut self, purpose: Purpose, primitive: &Primitive, names_scene: bool) -> bool {
        let said = self.meaning(purpose, primitive, names_scene);
        let applies = !said.is_empty();
        for term in said.into_iter().map(|primitive| (purpose, primitive)) {
            if !self.terms.contains(&term) {
                self.terms.push(term);
            }
        }
        applies
    }

    fn meaning(&self, purpose: Purpose, primitive: &Primitive, names_scene: bool) -> Vec<Primitive> {
        if primitive.targets().iter().any(|name| self.baseline.request_config.targets.get(name).is_none()) {
            return Vec::new();
        }
        let mut unseen = primitive.selections();
        unseen.retain(|selection| !self.is_seen(selection) && !self.is_to_arrive(selection));
        let may_be_new = primitive.arrival().is_some()
            || matches!(primitive, Primitive::TargetChanges { aspect: Aspect::Overlay, .. });
        // A selector with a slip in it matches nothing, and must not be taken in silence.
        if (!may_be_new && unseen.iter().any(|selection| selection.target().is_none())) || !self.has_work(primitive) {
            return Vec::new();
        }
        if purpose.guards() && !unseen.is_empty() {
            // What is hidden or absent must stay so.
            return unseen.into_iter().map(|target| Primitive::TargetUnchanged { target: target.clone() }).collect();
        }
        if !(names_scene || purpose.guards() || rule_of(primitive, None).rule().applies(purpose, unseen.is_empty())) {
            return Vec::new();
        }
        [vec![primitive.clone()], self.targets_that_go_along(primitive)].concat()
    }

    /// Without a snapshot, a selector is taken, and the judge says that it cannot be judged.
    fn is_seen(&self, selection: &Selection) -> bool {
        match (selection.target(), self.tree) {
            (Some(name), _) => {
                name.is_page() || (self.baseline.status(name) == Status::Matched && !self.baseline.is_hidden(name))
            }
            (None, Some(tree)) => tree.select(selection).into_iter().any(|index| tree.facts[index].shown),
            (None, None) => true,
        }
    }

    /// Whether an earlier request brings what a selector names.
    fn is_to_arrive(&self, selection: &Selection) -> bool {
        let brings_it = |(purpose, primitive): &Term| purpose.demands() && primitive.arrival() == Some(selection);
        selection.target().is_none() && self.terms.iter().any(brings_it)
    }

    /// Whether the baseline has what the clause would change, such as the colour to replace.
    fn has_work(&self, primitive: &Primitive) -> bool {
        let (Some(tree), [subject]) = (self.tree, &primitive.selections()[..]) else { return true };
        let form = rule_of(primitive, None);
        let elements = tree.select(subject);
        elements.is_empty() || elements.into_iter().any(|element| form.rule().has_work_in(tree, element))
    }

    /// The baseline's own clauses say that each target stays. Those inside what a selector takes away go with it.
    fn targets_that_go_along(&self, primitive: &Primitive) -> Vec<Primitive> {
        let (Some(tree), Primitive::TargetPresence { target: selection @ Selection::Selector(_), change }) =
            (self.tree, primitive)
        else {
            return Vec::new();
        };
        let inside = tree.select(selection).into_iter().flat_map(|element| tree.subtree(element));
        let targets = inside.filter(|_| !change.arrives()).flat_map(|index| &tree.node(index).targets);
        targets.map(|name| Primitive::TargetPresence { target: name.into(), change: *change }).collect()
    }
}
