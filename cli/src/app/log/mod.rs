//! The log: recording acts, reading them, and the views that show them. This holds no use case but reading.

mod acceptance;
mod blobs;
mod ledger;
mod point;
mod projections;
mod published;
mod reading;
mod recorded;
mod view_inventory;
pub(crate) mod views;

pub(crate) use self::acceptance::LoadedAcceptance;
pub(crate) use self::blobs::StoredBlobs;
pub(crate) use self::ledger::Ledger;
pub use self::point::Point;
pub(crate) use self::point::{earliest_moment, latest_moment, rebuild};
pub(crate) use self::projections::Projections;
pub(crate) use self::published::{RemoteTip, published};
pub(crate) use self::reading::{on_disk_threads, read_ahead};
pub use self::recorded::{Recorded, log};
pub(crate) use self::recorded::{Unverified, entries};
pub(crate) use self::view_inventory::{Presence, ViewInventory};
