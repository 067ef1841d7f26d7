//! Showing in this working copy the acts that were made in others.

use std::collections::BTreeSet;

use observer_engine::history::Act;
use observer_engine::model::id::Digest;
use observer_engine::model::path::EVIDENCE_DIR;
use observer_store::{Head, StoreError, cache};

use crate::app::log::{Ledger, Outline, lacks_evidence, published, views};
use crate::app::project::{Error, Project, Result};

/// It names a published entry up to which this working copy has been given every view.
const SHOWN: &str = "cache/shown";

/// Writes the catalog, and each view under the evidence folder that a new pinning act has and this working copy lacks.
pub(super) fn show_all(project: &Project, withdrawn: &BTreeSet<Digest>) -> Result<()> {
    let mut ledger = Ledger::open(project)?;
    if ledger.position().head.seq == 0 {
        return Ok(());
    }
    ledger.refresh_catalog()?;
    let outline = Outline::of(project)?;
    let mut shown = cache::read(&project.state(SHOWN)).unwrap_or(Head::EMPTY);
    if outline.entry(shown.seq)?.is_none_or(|entry| entry.head() != shown) {
        shown = Head::EMPTY;
    }
    let published = published(project)?.unwrap_or(0);
    for entry in outline.entries_after(shown.seq) {
        let entry = entry?;
        let body = Act::parse(&entry.act).map_err(Error::damaged)?.body;
        for view in body.views().filter(|view| body.pins() && view.path.below(EVIDENCE_DIR).is_some()) {
            match views::show(&project.path(&view.path), &view.without(withdrawn), &ledger.blobs) {
                // `verify` reports those, and they must not keep a clone from sharing.
                Ok(()) | Err(StoreError::MissingBlob(_) | StoreError::DamagedBlob(_)) => {}
                Err(problem) => return Err(problem.into()),
            }
        }
        if entry.seq <= published {
            shown = entry.head();
        }
    }
    if lacks_evidence(project).is_none() {
        cache::write(&project.state(SHOWN), &shown);
    }
    Ok(())
}
