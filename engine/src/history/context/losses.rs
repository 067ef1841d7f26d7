//! What a context left out.

use serde::{Deserialize, Serialize};

/// For targets, and for correlation records.
pub(super) const MAX_TARGETS: usize = 25;
/// For any list of evidence references.
pub(super) const MAX_REFERENCES: usize = 10;
/// For the omissions, and for the truncations.
const MAX_RECORDS: usize = 50;

/// All that a context lacks, so that a reader does not take silence for absence.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Losses {
    pub omissions: Vec<Omission>,
    pub truncations: Vec<Truncation>,
}

/// Something that was left out altogether.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Omission {
    pub subject: String,
    pub reason: OmissionReason,
    pub required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

/// Whether it was never known, or had no place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OmissionReason {
    NotObserved,
    UnsupportedOrUnavailable,
    IntentionallyIrrelevant,
    OmittedByBound,
    RequiredEvidenceLostByBound,
}

/// A list or a text that was cut at its limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Truncation {
    pub subject: String,
    pub limit: usize,
    pub actual_count: usize,
    pub required: bool,
}

impl Losses {
    pub(super) fn omit(&mut self, subject: String, reason: OmissionReason, required: bool, detail: Option<String>) {
        self.omissions.push(Omission { subject, reason, required, detail });
    }

    /// Records that there was no place for something.
    pub(super) fn crowd_out(&mut self, subject: String, required: bool) {
        let reason =
            if required { OmissionReason::RequiredEvidenceLostByBound } else { OmissionReason::OmittedByBound };
        self.omit(subject, reason, required, None);
    }

    /// Keeps the front of a list and gives the rest, which is a required loss if any of it was `needed`.
    pub(super) fn cut<T>(
        &mut self,
        subject: &str,
        list: &mut Vec<T>,
        limit: usize,
        needed: impl Fn(&T) -> bool,
    ) -> Vec<T> {
        let actual_count = list.len();
        let rest = list.split_off(limit.min(actual_count));
        if !rest.is_empty() {
            self.truncations.push(Truncation {
                subject: subject.into(),
                limit,
                actual_count,
                required: rest.iter().any(needed),
            });
        }
        rest
    }

    pub(super) fn extend(&mut self, more: Self) {
        self.omissions.extend(more.omissions);
        self.truncations.extend(more.truncations);
    }

    pub(super) fn any_required(&self) -> bool {
        self.omissions.iter().any(|loss| loss.required) || self.truncations.iter().any(|loss| loss.required)
    }

    pub(super) fn any_optional(&self) -> bool {
        self.omissions.iter().any(|loss| !loss.required) || self.truncations.iter().any(|loss| !loss.required)
    }

    /// Bounds the lists themselves. The summaries' subjects start with `prefix`.
    pub(super) fn capped(mut self, prefix: &str) -> Self {
        cap(
            &mut self.omissions,
            |loss| loss.required,
            |count, required| Omission {
                subject: format!("{prefix}omissions-summary"),
                reason: OmissionReason::OmittedByBound,
                required,
                detail: Some(format!("{} more omissions are not listed", count - (MAX_RECORDS - 1))),
            },
        );
        cap(
            &mut self.truncations,
            |loss| loss.required,
            |actual_count, required| Truncation {
                subject: format!("{prefix}truncations-summary"),
                limit: MAX_RECORDS,
                actual_count,
                required,
            },
        );
        self
    }
}

/// Keeps the required losses first, and ends a list that is too long with a summary of the rest.
fn cap<T>(list: &mut Vec<T>, required: fn(&T) -> bool, summary: impl Fn(usize, bool) -> T) {
    let count = list.len();
    if count > MAX_RECORDS {
        list.sort_by_key(|loss| !required(loss));
        let dropped = list.split_off(MAX_RECORDS - 1);
        list.push(summary(count, dropped.iter().any(required)));
    }
}
