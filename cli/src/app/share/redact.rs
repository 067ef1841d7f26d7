//! `redact`: withdrawing evidence. The acts stay, and so do the digests of what they held.

use std::collections::BTreeSet;
use std::fs;

use observer_engine::history::change::Message;
use observer_engine::history::trust::TrustBody;
use observer_engine::history::{Body, CheckBody, Kind};
use observer_engine::model::id::{ActId, Digest};
use observer_engine::model::name::Glob;
use observer_store::{At, files};
use serde::Serialize;

use crate::app::log::{Ledger, Outline, Point, Recorded, log};
use crate::app::project::{Error, Project, Result};

/// Names the evidence to withdraw.
#[derive(Clone, Debug, Default)]
pub struct Unwanted {
    /// All the evidence of these acts.
    pub acts: Vec<Point>,
    /// Of those acts, only the captures of these scenes.
    pub scenes: Vec<Glob>,
    /// Each blob that holds this text, with the rest of any capture that the blob belongs to.
    pub text: Option<String>,
}

/// What [`redact`] withdrew, or would.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Redacted {
    /// None in a dry run.
    pub act: Option<ActId>,
    pub blobs: BTreeSet<Digest>,
    /// The acts that held any of them.
    pub held_by: Vec<ActId>,
    /// The acts whose own words have the text. Those cannot be withdrawn.
    pub still_in: Vec<ActId>,
}

/// Records the withdrawal as an admin's act, and deletes the evidence from this clone. `sync` takes it further.
pub fn redact(project: &Project, unwanted: &Unwanted, reason: &Message, dry_run: bool) -> Result<Redacted> {
    let mut ledger = Ledger::open(project)?;
    let mut redacted = find(project, unwanted)?;
    if redacted.blobs.is_empty() {
        return Err(Error::project("evidence-not-found", "no evidence matches; `log` lists the acts and their scenes"));
    }
    if !dry_run {
        let body = TrustBody::Redact { blobs: redacted.blobs.clone(), reason: reason.clone() };
        redacted.act = Some(ledger.decide(|decider| decider.act(Kind::Redact, Body::Trust(body.clone())))?);
        drop(ledger);
        delete_withdrawn(project)?;
    }
    Ok(redacted)
}

fn find(project: &Project, Unwanted { acts, scenes, text }: &Unwanted) -> Result<Redacted> {
    let has_text = |bytes: &[u8]| text.as_ref().is_some_and(|text| String::from_utf8_lossy(bytes).contains(text));
    let store = project.blobs();
    let stored = if text.is_some() { store.list()? } else { BTreeSet::new() };
    let with_text: BTreeSet<_> = stored
        .into_iter()
        .filter(|digest| store.get((*digest).into()).is_ok_and(|it| has_text(&it)))
        .map(Digest)
        .collect();
    let named = acts.iter().map(|point| point.resolve(&Outline::of(project)?)).collect::<Result<Vec<_>>>()?;

    let mut found = Redacted { act: None, blobs: with_text.clone(), held_by: Vec::new(), still_in: Vec::new() };
    for recorded in log(project)? {
        let Recorded { seq, id, act, bytes, .. } = recorded?;
        // What an act shows of an untouched scene is the baseline's capture.
        let check = act.body.check().filter(|_| named.contains(&seq));
        let in_full = check.map(|check| Ledger::open(project)?.read(|state| state.check_in_full(check))).transpose()?;
        for (scene, capture) in act.body.captures().into_iter().chain(in_full.iter().flat_map(CheckBody::captures)) {
            let is_named = named.contains(&seq) && Glob::select(scenes, scene);
            if is_named || capture.blobs().any(|digest| with_text.contains(&digest)) {
                found.blobs.extend(capture.blobs());
            }
        }
        if named.contains(&seq) && scenes.is_empty() {
            found.blobs.extend(act.body.evidence());
        }
        found.still_in.extend(has_text(&bytes).then_some(id));
    }
    for recorded in log(project)? {
        let Recorded { id, act, .. } = recorded?;
        found.held_by.extend(act.body.blobs().iter().any(|digest| found.blobs.contains(digest)).then_some(id));
    }
    Ok(found)
}

/// Deletes the withdrawn blobs from the store, and their copies from the state folder of each working tree.
/// It gives all that are withdrawn.
pub(super) fn delete_withdrawn(project: &Project) -> Result<BTreeSet<Digest>> {
    let mut ledger = Ledger::open(project)?;
    let withdrawn = ledger.read(|state| state.withdrawn())?;
    let store = project.blobs();
    if withdrawn.iter().all(|digest| store.about(digest.0.into()).is_none()) {
        return Ok(withdrawn);
    }
    // No act can pin one of them again meanwhile.
    let chain = project.log();
    let _writer = chain.lock()?;
    ledger.catch_up()?;
    let withdrawn = ledger.read(|state| state.withdrawn())?;
    for copy in project.working_copies() {
        let crops = copy.state("pictures");
        files::if_present(fs::remove_dir_all(&crops)).at(&crops)?;
        let views = ["evidence", "set-aside"].into_iter().flat_map(|folder| walkdir::WalkDir::new(copy.state(folder)));
        for file in views.flatten().filter(|entry| entry.file_type().is_file()) {
            if fs::read(file.path()).is_ok_and(|content| withdrawn.contains(&Digest::of(&content))) {
                files::remove_durably(file.path())?;
            }
        }
    }
    // The blobs go last, since they show that there is still work to do.
    withdrawn.iter().try_for_each(|digest| store.remove(digest.0.into()))?;
    Ok(withdrawn)
}
