//! Every stored format that frontend-observer must go on reading.
//!
//! A log is never rewritten, so a later format is read beside the earlier ones, entry by entry. Each
//! format has a frozen project under `samples/`, which the tests open with today's code.

mod original;

pub use original::Original;

/// A log format, and its frozen sample.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub version: u32,
    /// The folder under `samples/`.
    pub sample: &'static str,
    /// The sample's last sequence number and hash. They cover every byte of its acts and blobs.
    pub head: &'static str,
}

/// Oldest first.
pub const FORMATS: &[Format] = &[Format {
    version: 1,
    sample: "format-1",
    head: "46 18eb9ee4a7125c5627d2a1b45c9bfa963ccb3d845673eaa65016a23c0c6ed9de",
}];
