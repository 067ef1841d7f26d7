//! `bundle`: writing a bundle.

use std::collections::BTreeSet;
use std::path::Path;

use observer_engine::history::Refusal;
use observer_engine::model::id::{ActId, Digest};
use observer_migrations::Content;
use observer_store::{Head, Position};
use serde::Serialize;

use super::about::About;
use super::archive::NewArchive;
use super::layout::{Layout, PAGE};
use super::selection::Selection;
use crate::app::log::{Ledger, entries, lacks_evidence};
use crate::app::project::{Error, Project, Result, branch};

/// What a bundle holds, and the last entry of its chain.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Bundled {
    #[serde(flatten)]
    pub about: About,
    pub acts: usize,
    pub files: usize,
    pub seq: u64,
    pub hash: String,
}

/// Stores those of these blobs that are not stored yet.
pub(crate) type Fetch<'a> = &'a dyn Fn(BTreeSet<Digest>) -> Result<()>;

/// Writes the whole log, or the change whose id starts with `change`. The same log always gives the same bytes.
pub fn bundle(project: &Project, change: Option<&str>, output: &Path) -> Result<Bundled> {
    if let Some(advice) = lacks_evidence(project) {
        return Err(Error::project("bundle-failure", advice));
    }
    let find = |typed| Ledger::open(project)?.find_change(Some(typed), &branch(project.root()));
    let change = change.map(find).transpose()?.map(|change| change.id());
    bundle_changes(project, change.as_slice(), output, &|_| Ok(()))
}

/// With no change, it writes the whole log.
pub(crate) fn bundle_changes(project: &Project, changes: &[ActId], output: &Path, fetch: Fetch) -> Result<Bundled> {
    let mut ledger = Ledger::open(project)?.detached();
    let id = ledger
        .read(|state| state.project())?
        .ok_or_else(|| Error::project("act-not-found", "the log is empty, so there is nothing to bundle"))?;
    let about = About::new(id, changes);
    loop {
        let (selection, head) = select(project, &about)?;
        let mut layout = Layout::new(&about, &selection);
        let mut archive = NewArchive::create(output, &ledger.blobs)?;
        let (mut acts, mut last) = (0, Head::EMPTY);
        for entry in entries(project)?.take(head.seq as usize) {
            let entry = entry?;
            acts += usize::from(selection.has(&entry));
            last = entry.head();
            archive.add(layout.add(&entry).map_err(Refusal::Evidence)?)?;
        }
        // Between the two readings, a sync may have put other entries before this clone's newest.
        if last != head {
            continue;
        }
        fetch(layout.evidence.clone())?;
        archive.add(layout.chain_files().map_err(Refusal::Evidence)?)?;
        archive.add(layout.evidence_files(&ledger.blobs).map_err(Refusal::Evidence)?)?;
        archive.add(PAGE.map(|(name, text)| (name.into(), Content::Made(text.into()))))?;
        let files = archive.finish()?;
        return Ok(Bundled { about, acts, files, seq: head.seq, hash: head.hash.to_string() });
    }
}

/// What to bundle, and the entry at which the log ended.
fn select(project: &Project, about: &About) -> Result<(Selection, Head)> {
    let mut selection = Selection::of(about.changes());
    let mut reader = project.log().read(Position::START)?;
    for frame in reader.by_ref() {
        frame?.iter().for_each(|entry| selection.note(entry));
    }
    selection.is_complete().map_err(Refusal::Evidence)?;
    Ok((selection, reader.position().head))
}
