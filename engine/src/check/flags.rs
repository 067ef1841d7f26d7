//! Clause flags, which say for one check what may change.

use super::{Blocker, BlockerCode, Terms};
use crate::change::Change;
use crate::contract::{Scope, TypedClause, scope};
use crate::observation::Observation;
use crate::project::{Config, SceneName};

/// Gives each scene its clauses, unless the `active` change or the scenes' `terms` already say what may change.
pub fn scope_of_flags<'a>(
    clauses: &[TypedClause],
    config: &Config,
    active: Option<&Change>,
    mut terms: impl Iterator<Item = &'a Terms>,
    baselines: impl FnOnce() -> Vec<(SceneName, Observation)>,
) -> Result<Scope, Blocker> {
    let scoped = match active {
        _ if clauses.is_empty() => Ok(Scope::new()),
        Some(change) => Err(format!(
            "the active change {} already says what may change; leave out the flags, or end it with `change restore`",
            change.id().short()
        )),
        None if !config.sees_whole_page() => Err("clause flags need a config with `schemaVersion` 2.0.0".into()),
        None if terms.any(|terms| terms.contracts.is_some()) => {
            Err("`acceptance.contract` already says what may change; leave out the flags or that block".into())
        }
        None => match baselines().as_slice() {
            [] => Ok(Scope::new()), // Each scene will say that it has no baseline.
            baselines => scope(clauses, baselines),
        },
    };
    scoped.map_err(|problem| BlockerCode::ClauseInvalid.because(problem))
}
