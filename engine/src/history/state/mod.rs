//! What is known after some acts: keys and values, with one key for each thing that exists.
//!
//! Each topic has one file, in which `impl Fold` writes its keys and `impl State` reads them. No other folder knows a
//! key, and nothing here refuses an act.

mod annotations;
mod baselines;
mod captures;
mod change_record;
mod changes;
mod fold;
mod in_full;
mod outputs;
mod overlay;
mod projections;
mod reader;
mod streams;
mod timeline;
mod trust;
mod unsettled;
mod withdrawn;

pub use annotations::KnownAnnotation;
pub(super) use baselines::Signoff;
pub use baselines::{Approval, RecordedAcceptance};
pub use captures::{Batch, Captured, LastCheck};
pub use change_record::{Attempt, Change, Deed, Landing, MAX_ATTEMPTS, Review, Stage};
pub(super) use fold::Fold;
pub use outputs::{KnownReference, Output};
pub(super) use overlay::Overlay;
pub use projections::{KeyValue, LAYOUT, Projections};
pub use reader::State;
pub use trust::{Signer, Trust};
pub use unsettled::Unsettled;
