//! The log: recording acts, reading them, and the views that show them. This holds no use case but reading.

mod acceptance;
mod blobs;
mod lacking;
mod ledger;
mod merge;
mod move_into_git;
mod outline;
mod point;
mod projections;
mod published;
mod reading;
mod recorded;
mod set_aside;
mod view_inventory;
pub(crate) mod views;

pub(crate) use self::acceptance::LoadedAcceptance;
pub(crate) use self::blobs::StoredBlobs;
pub(crate) use self::lacking::{lacks_evidence, note_evidence_is_partial, note_evidence_is_whole};
pub(crate) use self::ledger::Ledger;
pub use self::merge::Adopted;
pub(crate) use self::merge::{append_missing, readmit};
pub(crate) use self::move_into_git::move_into_git;
pub(crate) use self::outline::{HalfId, Outline, Part, half_of};
pub use self::point::Point;
pub(crate) use self::point::{earliest_moment, latest_moment, rebuild};
pub(crate) use self::projections::{Projections, StoredIndex};
pub(crate) use self::published::{RemoteTip, published, unshared};
pub(crate) use self::reading::{on_disk_threads, read_ahead};
pub use self::recorded::{Recorded, log};
pub(crate) use self::recorded::{Unverified, entries};
pub use self::set_aside::SetAside;
pub(crate) use self::set_aside::{set_aside, set_aside_acts};
pub(crate) use self::view_inventory::{Presence, ViewInventory};
