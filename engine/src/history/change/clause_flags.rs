//! Clause flags, which say for one check what may change when no change does.

use crate::history::state::Change;
use crate::judge::Terms;
use crate::judge::contracts::{BaselinePage, scope};
use crate::model::blob::Blobs;
use crate::model::clause::{Scope, TypedClause};
use crate::model::project::Config;
use crate::model::status::{Blocker, BlockerCode};

/// Gives each scene its clauses, unless the `active` change or the scenes' `terms` already say what may change.
pub fn scope_of_flags<'a>(
    clauses: &[TypedClause],
    config: &Config,
    active: Option<&Change>,
    mut terms: impl Iterator<Item = &'a Terms>,
    baselines: impl FnOnce() -> Vec<BaselinePage>,
    blobs: &dyn Blobs,
) -> Result<Scope, Blocker> {
    if clauses.is_empty() {
        return Ok(Scope::new());
    }
    if let Some(change) = active {
        return Err(BlockerCode::ClauseInvalid.because(format!(
            "the active change {} already says what may change; leave out the flags, alter it with `change amend`, or end it with `change restore`",
            change.id().short()
        )));
    }
    if !config.sees_whole_page() {
        return Err(BlockerCode::ClauseInvalid.because("clause flags need a config with `schemaVersion` 2.0.0"));
    }
    if terms.any(|terms| terms.contracts.is_some()) {
        let message = "`acceptance.contract` already says what may change; leave out the flags or that block";
        return Err(BlockerCode::ClauseInvalid.because(message));
    }
    let baselines = baselines();
    if baselines.is_empty() {
        // Each scene will say that it has no baseline.
        return Ok(Scope::new());
    }
    scope(clauses, &baselines, blobs).map_err(|problem| BlockerCode::ClauseInvalid.because(problem))
}
