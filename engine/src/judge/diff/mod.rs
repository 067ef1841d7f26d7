//! What differs between two captures of a page. It states facts, and gives no verdict.
//!
//! 1. [`Alignment`] decides which node of the later snapshot is which of the earlier.
//! 2. `compare` lists each visible [`NodeChange`] of those nodes.
//! 3. [`PageDiff`] traces each change to a cause.
//! 4. `pixels` finds what differs in the pictures that none of this explains.
//!
//! A poor alignment can make a report noisier, but it cannot hide a change: each node without a partner is one.

mod alignment;
mod area;
mod cause;
mod compare;
mod css;
mod direct_causes;
mod layout_causes;
mod layout_guesses;
mod matching;
mod node_change;
mod page_diff;
mod pixels;
mod scene_diff;
mod semantics;
mod split_text;
mod style;
mod subsequence;
mod tree;

pub(crate) use alignment::Alignment;
pub(crate) use area::{Area, Span};
pub(crate) use cause::Cause;
pub(crate) use css::{readable, same_value};
pub use node_change::NodeChange;
pub(crate) use node_change::{ChangeKind, Nodes, Pair};
pub use page_diff::PageDiff;
pub use pixels::PixelDiff;
pub(crate) use pixels::{PixelScope, all_pixels, resized_charts, unexplained_pixels};
pub use scene_diff::SceneDiff;

pub(crate) use style::{Overflow, Position, slot};
pub(crate) use tree::Tree;
