//! Two captures from different platforms: with other fonts, or from another browser.
//!
//! There boxes move although nothing was edited. So the edits decide: if none of them could move a box, then whatever
//! has moved is the platform's doing. If one could, a box that no clause excuses may have moved for either reason.

mod measured_lengths;
mod own_values;

use self::measured_lengths::{follows_text, is_written_in_pixels};
use self::own_values::is_platforms_own;
use super::{Alignment, ChangeKind, Edit, NodeChange, PageDiff, ShiftCause, is_layout};
use crate::model::sides::Side;

impl PageDiff<'_> {
    /// Takes what only follows from the platform out of the edits and the changes.
    pub(crate) fn set_platform_apart(&mut self) {
        if !self.aligned.is_across_platforms {
            return;
        }
        self.drop_edits_of_platform();
        if self.edits.iter().any(rearranges)
            || !has_same_layout_inputs(&self.aligned)
            || has_other_wrappers(&self.aligned)
        {
            self.shift_cause = ShiftCause::Either;
            return;
        }
        self.shift_cause = ShiftCause::Platform;
        let has_no_edit = self.edits.is_empty();
        // Thinner letters have less contrast in a picture.
        let follows = |change: &mut NodeChange| {
            change.kind.is_consequence()
                || is_for_lack_of_room(change.kind)
                || (change.kind == ChangeKind::Unreadable && has_no_edit)
        };
        self.taken_over.extend(self.changes.extract_if(.., follows));
    }

    /// Whether a change may be the platform's doing as well as an edit's.
    pub(crate) fn may_follow_platform(&self, change: &NodeChange) -> bool {
        let may_be_measured = |edit: &Edit| is_written_in_pixels(&self.aligned, edit);
        let platforms = self.aligned.trees.as_ref().map(|tree| tree.snapshot.platform.as_ref()).both();
        let has_other_fonts = || platforms.is_some_and(|it| it.before.has_other_fonts_than(it.after));
        self.shift_cause == ShiftCause::Either
            && (change.kind.is_consequence()
                || self.edit(change).is_some_and(may_be_measured)
                || (is_for_lack_of_room(change.kind) && has_other_fonts()))
    }

    fn drop_edits_of_platform(&mut self) {
        let all = std::mem::take(&mut self.edits);
        let mut new_indexes = Vec::new();
        for edit in &all {
            if is_platforms_own(&self.aligned, edit) || follows_text(&self.aligned, edit) {
                new_indexes.push(None);
            } else {
                new_indexes.push(Some(self.edits.len()));
                self.edits.push(edit.clone());
            }
        }
        for change in std::mem::take(&mut self.changes) {
            match change.edit.map(|old| (&all[old], new_indexes[old])) {
                None => self.changes.push(change),
                Some((_, Some(index))) => self.changes.push(NodeChange { edit: Some(index), ..change }),
                Some((edit, None)) if is_layout(&edit.property) => {}
                Some((_, None)) => self.taken_over.push(NodeChange { edit: None, ..change }),
            }
        }
    }
}

/// The damage that wider letters can do.
fn is_for_lack_of_room(kind: ChangeKind) -> bool {
    matches!(kind, ChangeKind::CutOff | ChangeKind::Overflows | ChangeKind::Covered)
}

/// Whether it could move a box, hide one, or lay one on another.
fn rearranges(edit: &Edit) -> bool {
    edit.moves_boxes() || ["opacity", "z-index", "clip", "mask"].iter().any(|name| edit.property.starts_with(name))
}

/// What moves boxes without being an edit of any element.
fn has_same_layout_inputs(aligned: &Alignment) -> bool {
    let snapshots = aligned.trees.as_ref().map(|tree| tree.snapshot);
    !snapshots.map(|it| (&it.layout_inputs, &it.fonts)).differ()
}

/// Whether a block that paints nothing has come or gone. Only the boxes around it could show that it does nothing.
fn has_other_wrappers(aligned: &Alignment) -> bool {
    Side::BOTH.into_iter().any(|side| {
        let tree = &aligned.trees[side];
        let mut unpaired = tree.indexes().filter(|index| aligned.partners[side][*index].is_none());
        unpaired.any(|index| !tree.node(index).is_text() && !tree.style(index).inline)
    })
}
