//! Every visible change between two snapshots: edits, their consequences, and damage.

use super::compare::node_changes;
use super::own_edits::own_edits;
use super::pinning::pinning_edits;
use super::positional::follows_its_place;
use super::semantics::semantic_changes;
use super::shifts::Shifts;
use super::split_text::forgive_splits;
use super::structure::structure_edits;
use super::trace::trace_edits;
use super::{Alignment, ChangeKind, Edit, NodeChange, Nodes, Pictures, Sight};
use crate::model::geometry::Rect;
use crate::model::observation::Observation;
use crate::model::sides::Sides;

/// What can have moved the boxes of a page.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ShiftCause {
    /// Both captures are from one platform.
    Edits,
    /// They are not, and no edit could have moved a box.
    Platform,
    Either,
}

/// Two snapshots, aligned, with every visible change between them.
pub struct PageDiff<'a> {
    pub(crate) aligned: Alignment<'a>,
    pub changes: Vec<NodeChange>,
    pub(crate) edits: Vec<Edit>,
    /// Styles that rows have taken over from each other, words that runs of text have, and what another platform has
    /// done. They need no excuse, and they explain their pixels.
    pub(crate) taken_over: Vec<NodeChange>,
    pub(crate) shift_cause: ShiftCause,
    /// Where the pictures show other content, if a clause asks.
    pub(crate) repainted: Vec<Rect>,
}

impl<'a> PageDiff<'a> {
    /// `damage` is what the rules have found wrong with the later page.
    pub(crate) fn new(aligned: Alignment<'a>, pictures: Pictures, damage: Vec<NodeChange>) -> Self {
        let sight = Sight::new(&aligned, pictures);
        let mut changes = node_changes(&aligned);
        let mut taken_over = forgive_splits(&aligned, &mut changes);
        changes.retain(|change| !is_only_paint(&aligned, change) || !sight.shows_no_change(change.nodes));
        taken_over.extend(changes.extract_if(.., |change| is_taken_over(&aligned, change)));
        changes.extend(damage);

        let mut edits = trace_edits(&aligned, &mut changes);
        let shifts = Shifts::new(&aligned, &changes);
        let mut more = own_edits(&aligned, &edits, &shifts, &sight);
        more.extend(structure_edits(&aligned, &changes, &shifts));
        more.extend(pinning_edits(&aligned));
        add_edits(&mut changes, &mut edits, more);

        Self { aligned, changes, edits, taken_over, shift_cause: ShiftCause::Edits, repainted: Vec::new() }
    }

    /// Adds the changes of the targets' roles, names and states.
    pub(crate) fn with_semantics(mut self, observations: Sides<&Observation>) -> Self {
        let more = semantic_changes(&self.aligned, &self.edits, observations);
        add_edits(&mut self.changes, &mut self.edits, more);
        self
    }

    /// The edit that a change is, or that it inherits from. Consequences and damage have none.
    pub(crate) fn edit(&self, change: &NodeChange) -> Option<&Edit> {
        change.edit.map(|edit| &self.edits[edit])
    }
}

/// Each of these edits is a change of its own element.
fn add_edits(changes: &mut Vec<NodeChange>, edits: &mut Vec<Edit>, more: Vec<Edit>) {
    for edit in more {
        changes.push(NodeChange { edit: Some(edits.len()), ..NodeChange::new(edit.kind, edit.nodes) });
        edits.push(edit);
    }
}

/// Whether a change is of nothing but how a box is painted. If no pixel shows it, it is no change.
fn is_only_paint(aligned: &Alignment, change: &NodeChange) -> bool {
    match change.nodes {
        Nodes::Only(side, index) => !aligned.trees[side].is_content(index) && !aligned.trees[side].is_pinned(index),
        Nodes::Both(_) => change.kind == ChangeKind::Restyled,
    }
}

fn is_taken_over(aligned: &Alignment, change: &NodeChange) -> bool {
    let (Nodes::Both(pair), Some(slot)) = (change.nodes, change.property) else { return false };
    follows_its_place(aligned, pair, |tree, index| tree.style(index).at(slot))
}
