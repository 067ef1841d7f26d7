//! Judging recorded attempts again from their evidence.

use observer_engine::history::change::{Rederivation, Rederived};
use observer_engine::model::blob::Blobs;
use rayon::prelude::*;

/// So many attempts are judged side by side.
pub(super) const ATTEMPTS_AT_ONCE: usize = 64;

/// An attempt that is yet to be judged again.
pub(super) struct WaitingAttempt {
    /// Its place in the log, in words.
    pub place: String,
    pub rederivation: Rederivation,
}

/// The results are in the order of the attempts. Each message starts with its attempt's place.
pub(super) fn judge_again(attempts: Vec<WaitingAttempt>, blobs: &(dyn Blobs + Sync)) -> Vec<Rederived> {
    let judge = |WaitingAttempt { place, rederivation }| {
        let placed = |messages: Vec<String>| messages.iter().map(|message| format!("{place}: {message}")).collect();
        let Rederived { disagreements, not_established } = rederivation.judge(blobs);
        Rederived { disagreements: placed(disagreements), not_established: placed(not_established) }
    };
    attempts.into_par_iter().map(judge).collect()
}
