//! Judging recorded attempts again from their evidence.

use std::cell::RefCell;
use std::collections::BTreeSet;

use observer_engine::history::change::{Rederivation, Rederived};
use observer_engine::model::blob::Blobs;
use observer_engine::model::id::{ActId, Digest};
use rayon::prelude::*;

/// So many attempts are judged side by side.
pub(super) const ATTEMPTS_AT_ONCE: usize = 64;

/// An attempt that is yet to be judged again.
pub(super) struct WaitingAttempt {
    pub seq: u64,
    pub id: ActId,
    /// Its place in the log, in words.
    pub place: String,
    pub rederivation: Rederivation,
}

/// What came of judging an attempt again.
pub(super) struct JudgedAttempt {
    pub id: ActId,
    pub place: String,
    pub rederived: Rederived,
    /// The blobs that the judge asked for in vain.
    pub lacking: BTreeSet<Digest>,
}

/// The results are in the order of the attempts.
pub(super) fn judge_again(attempts: Vec<WaitingAttempt>, blobs: &(dyn Blobs + Sync)) -> Vec<JudgedAttempt> {
    let judge = |WaitingAttempt { id, place, rederivation, .. }| {
        let watched = Watched { blobs, lacking: RefCell::default() };
        let rederived = rederivation.judge(&watched);
        JudgedAttempt { id, place, rederived, lacking: watched.lacking.into_inner() }
    };
    attempts.into_par_iter().map(judge).collect()
}

struct Watched<'a> {
    blobs: &'a dyn Blobs,
    lacking: RefCell<BTreeSet<Digest>>,
}

impl Blobs for Watched<'_> {
    fn get(&self, digest: &Digest) -> Result<Vec<u8>, String> {
        self.blobs.get(digest).inspect_err(|_| _ = self.lacking.borrow_mut().insert(*digest))
    }
}
