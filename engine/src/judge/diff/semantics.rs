//! Changes of a target's role, name and state, which its observation holds and its snapshot does not.

use super::{Alignment, ChangeKind, Edit, Nodes};
use crate::model::json;
use crate::model::observation::{Observation, TargetRecord};
use crate::model::sides::{Side, Sides};

/// Those of the targets that are visible on both sides.
pub(super) fn semantic_changes(aligned: &Alignment, known: &[Edit], observations: Sides<&Observation>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for name in observations.before.request_config.targets.names() {
        let visible = observations.map(|side| side.record(name).filter(|record| record.visible() == Some(true)));
        let Some(records) = visible.both() else { continue };
        let found = aligned.target(name);
        let nodes = match (found.before, found.after) {
            (Some(before), Some(after)) => Nodes::Both(Sides::new(before, after)),
            (Some(before), None) => Nodes::Only(Side::Before, before),
            (None, Some(after)) => Nodes::Only(Side::After, after),
            (None, None) => continue,
        };
        // A name is made of the text inside or of a label, so it follows an edit of those, and a mask may change it.
        let names = records.map(accessible_name);
        let is_in_name = |(side, index): (Side, usize)| {
            let words = aligned.trees[side].words(index);
            !words.is_empty() && names[side].as_ref() == Some(&words)
        };
        let rewords = |edit: &Edit| aligned.is_within(edit.nodes, found) || edit.nodes.each().any(is_in_name);
        let is_reworded = names.differ() && known.iter().any(|edit| edit.kind.is_content() && rewords(edit));
        let has_mask = Side::BOTH.into_iter().any(|side| {
            let tree = &aligned.trees[side];
            found[side].is_none_or(|node| tree.subtree(node).any(|inner| tree.node(inner).masked))
        });
        let properties = [("role", records.map(role)), ("name", names), ("state", records.map(state))];
        for (property, values) in properties {
            if values.differ() && !((is_reworded || has_mask) && property == "name") {
                let values = values.map(|value| value.unwrap_or_else(|| "none".into()));
                edits.push(Edit { kind: ChangeKind::Semantics, nodes, property: property.into(), values });
            }
        }
    }
    edits
}

fn role(record: &TargetRecord) -> Option<String> {
    Some(record.semantics.value()?.role.clone())
}

fn accessible_name(record: &TargetRecord) -> Option<String> {
    record.semantics.value()?.name.clone()
}

fn state(record: &TargetRecord) -> Option<String> {
    Some(json::compact(record.semantic_state.value()?).replace(['{', '}', '"'], ""))
}
