//! The edit behind a change.

use super::{Alignment, ChangeKind, Nodes, Pair, slot};
use crate::model::sides::Sides;
use crate::model::snapshot::{PROPERTIES, Role};

/// What someone changed, as far as the page can tell.
#[derive(Clone, Debug)]
pub(crate) struct Cause {
    pub kind: ChangeKind,
    pub nodes: Nodes,
    /// Empty for an addition or a removal.
    pub property: &'static str,
    pub values: Sides<String>,
}

impl Cause {
    /// Another value of a layout property, as the browser reports it.
    pub(super) fn layout_setting(aligned: &Alignment, pair: Pair, slot: usize) -> Self {
        Self {
            kind: ChangeKind::Restyled,
            nodes: Nodes::Both(pair),
            property: PROPERTIES[slot].name,
            values: aligned.each(pair, |tree, index| tree.style(index).at(slot).into()),
        }
    }

    /// That of its property, if that is a style.
    pub(super) fn role(&self) -> Option<Role> {
        slot(self.property).map(|slot| PROPERTIES[slot].role)
    }

    /// Whether it is a property that cannot be seen, and only says why boxes moved or what covers them.
    pub fn is_layout(&self) -> bool {
        self.role() == Some(Role::Layout)
    }
}
