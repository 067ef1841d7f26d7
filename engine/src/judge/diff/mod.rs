//! What differs between two captures of a page. It states facts, and gives no verdict.
//!
//! 1. [`Alignment`] decides which node of the later snapshot is which of the earlier.
//! 2. `compare` lists what differs in each node's content, resolved styles and box, and `trace` finds the [`Edit`] that
//!    an inherited style or a new subtree comes from. A box that differs is a consequence, and never an edit.
//! 3. `own_edits` and `structure` add the edits that only the own styles and the markup show.
//! 4. `platform` sets apart what only follows from other fonts or another browser.
//! 5. `pixels` finds what differs in the pictures that none of this explains.
//!
//! A poor alignment can make a report noisier, but it cannot hide a change: each node without a partner is one.

mod alignment;
mod area;
mod colour_swaps;
mod compare;
mod css;
mod css_properties;
mod edit;
mod edits_inside;
mod element;
mod fitted;
mod followers;
mod held_boxes;
mod matching;
mod node_change;
mod own_edits;
mod page_diff;
mod paint_out;
mod pinning;
mod pixels;
mod platform;
mod positional;
mod scene_diff;
mod selector_matches;
mod semantics;
mod shifts;
mod sight;
mod split_text;
mod stain;
mod structure;
mod style;
mod subsequence;
mod trace;
mod tree;
mod words;

pub(crate) use alignment::Alignment;
pub(crate) use area::{Area, Span};
pub(crate) use colour_swaps::{colour_swaps, only_swap};
pub(crate) use css::{Edge, canonical, cut, edges, pixel_pairs, pixels, readable, same_value, words};
pub(crate) use css_properties::{axis_of, is_inherited, is_layout, resolved_slot};
pub(crate) use edit::{Edit, UNSET};
pub(crate) use edits_inside::EditsInside;
pub(crate) use element::{Element, OnePage};
pub use held_boxes::boxes_to_hold;
pub use node_change::NodeChange;
pub(crate) use node_change::{ChangeKind, Nodes, Pair, Places};
pub use page_diff::PageDiff;
pub(crate) use page_diff::ShiftCause;
pub use paint_out::paint_out;
pub use pixels::PixelDiff;
pub(crate) use pixels::{PixelScope, Unexplained, all_pixels, unexplained};
pub use scene_diff::SceneDiff;
pub use sight::Pictures;
pub(crate) use sight::Sight;
pub(crate) use style::{Overflow, Position, slot};
pub(crate) use tree::{FIELDS, SHAPES, Tree};
