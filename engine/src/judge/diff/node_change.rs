//! One visible difference of one node.

use serde::{Deserialize, Serialize};

use crate::model::sides::{Side, Sides};

/// The indexes of one node in the two snapshots.
pub(crate) type Pair = Sides<usize>;

/// An element's node in each snapshot that has it.
pub(crate) type Places = Sides<Option<usize>>;

/// A node, on each side that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Nodes {
    Only(Side, usize),
    Both(Pair),
}

impl Nodes {
    pub fn on(self, side: Side) -> Option<usize> {
        match self {
            Self::Only(own, index) => (own == side).then_some(index),
            Self::Both(pair) => Some(pair[side]),
        }
    }

    /// The side and the index of the later node, or of the earlier one if there is no later.
    pub fn latest(self) -> (Side, usize) {
        match self {
            Self::Only(side, index) => (side, index),
            Self::Both(pair) => (Side::After, pair.after),
        }
    }

    pub fn each(self) -> impl Iterator<Item = (Side, usize)> {
        Side::BOTH.into_iter().filter_map(move |side| Some((side, self.on(side)?)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ChangeKind {
    Removed,
    Added,
    Content,
    /// Stands in another order among its siblings, or in another parent.
    Reordered,
    Restyled,
    Resized,
    Moved,
    /// A target's role, name or state.
    Semantics,
    CutOff,
    /// Sticks out of a box that held all its content before.
    Overflows,
    Covered,
    Unreadable,
    /// An image that could not be loaded.
    Broken,
    Blank,
    Unnamed,
    FocusHidden,
    JunkText,
}

display_as_json!(ChangeKind);

impl ChangeKind {
    /// What has happened to a node that can be seen only on this side.
    pub fn of_only(side: Side) -> Self {
        match side {
            Side::Before => Self::Removed,
            Side::After => Self::Added,
        }
    }

    /// Whether it is of a box, which follows from edits and is none itself.
    pub fn is_consequence(self) -> bool {
        self.class() == Class::Consequence
    }

    pub fn is_presence(self) -> bool {
        matches!(self, Self::Added | Self::Removed)
    }

    /// Whether it is about what a node holds, and not about its look or its box.
    pub fn is_content(self) -> bool {
        self.class() == Class::Content
    }

    /// Whether it is something that nobody would ask for, and that no permission excuses.
    pub fn is_damage(self) -> bool {
        self.class() == Class::Damage
    }

    fn class(self) -> Class {
        match self {
            Self::Removed | Self::Added | Self::Content | Self::Reordered | Self::Semantics => Class::Content,
            Self::Restyled => Class::Style,
            Self::Resized | Self::Moved => Class::Consequence,
            Self::CutOff
            | Self::Overflows
            | Self::Covered
            | Self::Unreadable
            | Self::Broken
            | Self::Blank
            | Self::Unnamed
            | Self::FocusHidden
            | Self::JunkText => Class::Damage,
        }
    }
}

#[derive(PartialEq)]
enum Class {
    Content,
    Style,
    Consequence,
    Damage,
}

/// One difference of one node.
#[derive(Clone, Debug)]
pub struct NodeChange {
    pub(crate) kind: ChangeKind,
    pub(crate) nodes: Nodes,
    /// For a restyled node, the slot of the resolved style that differs.
    pub(crate) property: Option<usize>,
    /// The later node that covers it, or that it overflows.
    pub(crate) other: Option<usize>,
    /// What was measured or read, for damage that has a value.
    pub(crate) found: Option<String>,
    /// An index into the page's edits.
    pub(crate) edit: Option<usize>,
}

impl NodeChange {
    pub(crate) fn new(kind: ChangeKind, nodes: Nodes) -> Self {
        Self { kind, nodes, property: None, other: None, found: None, edit: None }
    }
}
