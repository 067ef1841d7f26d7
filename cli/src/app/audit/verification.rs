//! What a verification is held against, and what it can establish.

use std::collections::BTreeMap;
use std::fmt;

use observer_engine::history::trust::PublicKey;
use observer_engine::model::id::ActId;
use observer_store::Checkpoint;
use serde::Serialize;

/// One of the five things that a verification can establish, from the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Intact,
    ReDerived,
    Signed,
    Trusted,
    Anchored,
}

/// How one [`Level`] came out. Without the anchor that it needs, it is neither ok nor failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Ok,
    Failed,
    NotEstablished,
}

/// Something that makes a [`Level`] fail.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub level: Level,
    /// It names its place.
    pub message: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// What a log is held against. Both must come from somewhere that its keeper cannot write.
#[derive(Clone, Debug, Default)]
pub struct Anchors {
    /// The first admin's key.
    pub trust_root: Option<PublicKey>,
    /// With the key that signed it.
    pub checkpoint: Option<(Checkpoint, Option<PublicKey>)>,
}

/// What a log or a bundle was shown to be, with every finding.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Verification {
    pub levels: BTreeMap<Level, Standing>,
    /// What each level rests on, or why it is not established.
    pub details: BTreeMap<Level, String>,
    /// The last entry that the chain holds up to.
    pub seq: u64,
    pub hash: String,
    pub blobs: usize,
    pub views: usize,
    /// Blobs that only checks mention, and that are gone.
    pub absent_blobs: usize,
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
    /// The attempts whose status could be neither proved nor disproved. The notes say why.
    #[serde(skip)]
    pub unconfirmed: Vec<ActId>,
}

impl Verification {
    /// Whether there is no finding, and each of `required` is established.
    pub fn holds(&self, required: &[Level]) -> bool {
        self.findings.is_empty() && required.iter().all(|level| self.levels[level] == Standing::Ok)
    }
}
