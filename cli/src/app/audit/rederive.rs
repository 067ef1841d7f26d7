//! Judging recorded attempts again from their evidence. What an attempt under earlier rules counts as is decided here.

use observer_engine::blob::Blobs;
use observer_engine::change::Rederivation;
use rayon::prelude::*;

/// So many attempts are judged side by side.
pub(super) const ATTEMPTS_AT_ONCE: usize = 64;

/// An attempt that is yet to be judged again.
pub(super) struct WaitingAttempt {
    /// Its place in the log, in words.
    pub place: String,
    pub rederivation: Rederivation,
}

/// What came of judging one attempt again. Each message names the attempt's place.
pub(super) struct Rejudged {
    /// Each makes the level "re-derived" fail.
    pub disagreements: Vec<String>,
    /// The passes that today's rules would not give. They are only noted.
    pub outdated_passes: Vec<String>,
}

/// The results are in the order of the attempts.
pub(super) fn judge_again(attempts: Vec<WaitingAttempt>, blobs: &(dyn Blobs + Sync)) -> Vec<Rejudged> {
    let judge = |WaitingAttempt { place, rederivation }| {
        let placed = |messages: Vec<String>| messages.iter().map(|message| format!("{place}: {message}")).collect();
        Rejudged {
            disagreements: placed(rederivation.disagreements(blobs)),
            outdated_passes: placed(rederivation.outdated_passes(blobs)),
        }
    };
    attempts.into_par_iter().map(judge).collect()
}
