//! Showing in this working copy the acts that were made in others.

use std::collections::BTreeSet;

use observer_engine::model::id::Digest;
use observer_engine::model::path::EVIDENCE_DIR;
use observer_store::StoreError;

use crate::app::log::{Ledger, log, views};
use crate::app::project::{Project, Result};

/// Writes the catalog, and each view under the evidence folder that a pinning act has and this working copy lacks.
pub(super) fn show_all(project: &Project, withdrawn: &BTreeSet<Digest>) -> Result<()> {
    let mut ledger = Ledger::open(project)?;
    if ledger.position().head.seq == 0 {
        return Ok(());
    }
    ledger.refresh_catalog()?;
    for recorded in log(project)? {
        let body = recorded?.act.body;
        for view in body.views().filter(|view| body.pins() && view.path.below(EVIDENCE_DIR).is_some()) {
            match views::show(&project.path(&view.path), &view.without(withdrawn), &ledger.blobs) {
                // `verify` reports those, and they must not keep a clone from sharing.
                Ok(()) | Err(StoreError::MissingBlob(_) | StoreError::DamagedBlob(_)) => {}
                Err(problem) => return Err(problem.into()),
            }
        }
    }
    Ok(())
}
