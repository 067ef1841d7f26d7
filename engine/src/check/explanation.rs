//! Clauses and changes in words, each with what was expected and what was found.

use serde::{Deserialize, Serialize};

use crate::comparison::{Difference, Subject};
use crate::contract::{ClauseStatus, Judged};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClauseLine {
    pub clause_id: String,
    /// The category, or `baseline`.
    pub role: String,
    /// The clause in its text form.
    pub expected: String,
    pub actual: String,
    pub status: ClauseStatus,
}

impl ClauseLine {
    /// A baseline clause that holds is no news.
    pub(super) fn of(judged: &Judged) -> Option<Self> {
        let Judged { clause, result, actual } = judged;
        (clause.category().is_some() || result.status != ClauseStatus::Pass).then(|| Self {
            clause_id: result.clause_id.clone(),
            role: clause.category().map_or("baseline".into(), |category| category.to_string()),
            expected: clause.primitive().to_string(),
            actual: actual.clone(),
            status: result.status,
        })
    }
}

/// A change that no clause accounts for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ChangeLine {
    pub kind: String,
    /// The nearest target, a pair of targets, or `page`.
    pub target: String,
    /// What changed, with both values.
    pub description: String,
}

impl ChangeLine {
    /// Targets come first, because the page's size and the relationships follow from them.
    pub(super) fn of_differences<'a>(differences: impl IntoIterator<Item = &'a Difference>) -> Vec<Self> {
        let mut differences: Vec<_> = differences.into_iter().collect();
        differences.sort_by_key(|difference| !matches!(difference.subject, Subject::Target { .. }));
        let line = |difference: &Difference| Self {
            kind: difference.kind.to_string(),
            target: difference.subject.to_string(),
            description: difference.describe(),
        };
        differences.into_iter().map(line).collect()
    }
}
