//! Which differences the clauses speak for. The rest are unexpected.

use super::rule::{ChangedNode, Rule, Variation};
use super::rule_of;
use crate::judge::comparison::{Difference, Subject};
use crate::judge::diff::{NodeChange, SceneDiff};
use crate::model::clause::Primitive;
use crate::model::geometry::Measure;

/// What no clause speaks for.
#[derive(Default)]
pub struct Residue<'a> {
    pub differences: Vec<&'a Difference>,
    pub(crate) changes: Vec<&'a NodeChange>,
}

impl<'a> Residue<'a> {
    pub(crate) fn of<'p>(primitives: impl IntoIterator<Item = &'p Primitive>, diff: SceneDiff<'a>) -> Self {
        let forms: Vec<_> = primitives.into_iter().map(|primitive| rule_of(primitive, diff.page)).collect();
        let clauses = Clauses { rules: forms.iter().flat_map(|form| form.rules()).collect(), diff };
        let differences = diff.differences().filter(|it| !clauses.excuse_difference(it)).collect();
        let mut changes = Vec::new();
        if let Some(page) = diff.page {
            changes.extend(page.changes.iter().filter(|change| !clauses.excuse_node(ChangedNode { change, page })));
        }
        Self { differences, changes }
    }

    /// Takes out what another platform may have done as well as an edit.
    pub(crate) fn take_undecided(&mut self, diff: SceneDiff) -> Self {
        let is_undecided = |change: &mut &NodeChange| diff.page.is_some_and(|page| page.may_follow_platform(change));
        Self {
            differences: self.differences.extract_if(.., |it| diff.may_follow_platform(it)).collect(),
            changes: self.changes.extract_if(.., is_undecided).collect(),
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.differences.len() + self.changes.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.size() == 0
    }
}

struct Clauses<'a> {
    rules: Vec<&'a dyn Rule>,
    diff: SceneDiff<'a>,
}

impl Clauses<'_> {
    fn excuse(&self, variation: Variation) -> bool {
        self.rules.iter().any(|rule| rule.excuses(variation, self.diff))
    }

    fn excuse_difference(&self, difference: &Difference) -> bool {
        if self.excuse(Variation::Difference(difference)) {
            return true;
        }
        let (Subject::Target { target }, Some(delta)) = (&difference.subject, difference.delta) else { return false };
        let mut shifted = delta.components().into_iter().filter(|(_, by)| by.abs() > self.diff.tolerance());
        shifted.all(|(measure, _)| self.excuse(Variation::TargetMeasure(target, measure)))
    }

    fn excuse_node(&self, node: ChangedNode) -> bool {
        if self.excuse(Variation::Node(node)) {
            return true;
        }
        if !node.kind().is_consequence() {
            return false;
        }
        let Some(boxes) = node.boxes() else { return false };
        let has_shifted =
            |measure: &Measure| boxes.map(|rect| rect.get(*measure)).delta().abs() > self.diff.tolerance();
        let shifted: Vec<_> = Measure::ALL.into_iter().filter(has_shifted).collect();
        // A box that stayed has changed in its lines or its clipping, which no measure speaks for.
        !shifted.is_empty() && shifted.into_iter().all(|measure| self.excuse(Variation::NodeMeasure(node, measure)))
    }
}
