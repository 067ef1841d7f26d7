//! Durable storage: an append-only, hash-chained [`Log`], a content-addressed [`BlobStore`], and a
//! disposable [`Index`].
//!
//! Acts are opaque bytes here. `docs/log-format.md` gives every byte that this crate writes.

mod blobs;
pub mod cache;
mod checkpoint;
mod compression;
mod entry;
mod error;
pub mod files;
mod frame;
pub mod git;
mod head;
mod index;
mod log;
mod reader;
mod signing;

pub use blake3::Hash;
pub use blobs::BlobStore;
pub use checkpoint::Checkpoint;
pub use entry::{Entry, FORMAT, NewEntry};
pub use error::{At, StoreError};
pub use frame::{read_frames, read_unchained_frames, write_frames};
pub use head::Head;
pub use index::Index;
pub use log::{Log, Writer};
pub use reader::{Position, Reader};
pub use signing::{NAMESPACE, Signer, public_key, require_touch, signer_of};
