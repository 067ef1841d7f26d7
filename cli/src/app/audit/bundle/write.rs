//! `bundle`: writing a bundle.

use std::path::Path;

use observer_engine::history::Refusal;
use observer_engine::model::id::ActId;
use observer_store::{Entry, Head, Position};
use serde::Serialize;

use super::archive::write_archive;
use super::contents::{About, FORMAT, contents, select};
use crate::app::log::{Ledger, entries};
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

/// Writes the whole log, or the change whose id starts with `change`. The same log always gives the same bytes.
pub fn bundle(project: &Project, change: Option<&str>, output: &Path) -> Result<Bundled> {
    let mut ledger = Ledger::open(project)?;
    let change = change.map(|typed| ledger.find_change(Some(typed), &branch(project.root()))).transpose()?;
    let id = ledger
        .read(|state| state.project())?
        .ok_or_else(|| Error::project("act-not-found", "the log is empty, so there is nothing to bundle"))?;
    let about = About { format: FORMAT, project: id, change: change.map(|change| change.id()) };
    let chain = selected_entries(project, about.change)?;
    let files = contents(&about, &chain, &ledger.blobs).map_err(Refusal::Evidence)?;
    write_archive(output, &files, &ledger.blobs)?;
    let head = chain.last().map_or(Head::EMPTY, Entry::head);
    let acts = files.keys().filter(|name| name.starts_with("acts/") && name.ends_with(".json")).count();
    Ok(Bundled { about, acts, files: files.len(), seq: head.seq, hash: head.hash.to_string() })
}

/// The chain, with bare headers for the acts that the bundle leaves out. Those may be more than memory holds.
fn selected_entries(project: &Project, change: Option<ActId>) -> Result<Vec<Entry>> {
    loop {
        let mut reader = project.log().read(Position::START)?;
        let mut damage = None;
        let sound_frames = reader.by_ref().map_while(|frame| frame.map_err(|problem| damage = Some(problem)).ok());
        let selection = select(change, sound_frames.flatten());
        if let Some(damage) = damage {
            return Err(damage.into());
        }
        let selected = selection.map_err(Refusal::Evidence)?.acts;
        let head = reader.position().head;

        let mut chain = Vec::new();
        for entry in entries(project)?.take(head.seq as usize) {
            let mut entry = entry?;
            if !selected.contains(&ActId(entry.act_id)) {
                entry.act = Vec::new();
                entry.signature = Vec::new();
            }
            chain.push(entry);
        }
        // Between the two readings, a sync may have put other entries before this clone's newest.
        if chain.last().map(Entry::head) == Some(head) {
            return Ok(chain);
        }
    }
}
