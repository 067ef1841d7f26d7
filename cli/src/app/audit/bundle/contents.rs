//! Which files a bundle has. This is bundle format 1, and the frozen samples pin every byte.

use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet};

use observer_engine::history::{Act, Body, evolve, trust};
use observer_engine::model::blob::Blobs;
use observer_engine::model::id::{ActId, Digest, Nonce};
use observer_engine::model::json;
use observer_migrations::bundle_1::{self, SignedAct};
use observer_store::{Checkpoint, Entry, Head};
use serde::{Deserialize, Serialize};

use crate::app::log::{Projections, Recorded, views};
use crate::app::project::Result;

pub const FORMAT: u32 = 1;
pub const ABOUT: &str = "bundle.json";
pub const ENTRIES: &str = "entries.txt";

/// `bundle.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct About {
    pub format: u32,
    pub project: Nonce,
    /// Without one, it holds the whole log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<ActId>,
}

pub enum Content {
    Made(Vec<u8>),
    Blob(Digest),
}

/// The file with an entry's act.
pub fn act_file(seq: u64) -> String {
    format!("acts/{seq:08}.json")
}

/// The file with that act's signature.
pub fn signature_file(seq: u64) -> String {
    format!("acts/{seq:08}.sig")
}

pub struct Selection {
    /// The change's. Without one, everything is selected.
    pub stream: Option<String>,
    pub acts: BTreeSet<ActId>,
}

/// A change's own acts, the trust acts, and the acts that those directly use.
pub fn select(change: Option<ActId>, entries: impl IntoIterator<Item: Borrow<Entry>>) -> Result<Selection, String> {
    let entries = entries.into_iter();
    let Some(change) = change else {
        return Ok(Selection { stream: None, acts: entries.map(|entry| ActId(entry.borrow().act_id)).collect() });
    };
    let mut stream = None;
    let mut acts = BTreeSet::new();
    for entry in entries {
        let id = ActId(entry.borrow().act_id);
        let Ok(act) = Act::parse(&entry.borrow().act) else { continue };
        let is_own = match &act.body {
            Body::Start(_) if id == change => {
                let is_first = stream.is_none();
                stream = Some(act.stream.to_string());
                is_first
            }
            Body::Step(step) => step.change == change,
            _ => act.stream.as_str() == trust::STREAM,
        };
        if is_own {
            acts.insert(id);
            acts.extend(act.uses);
        }
    }
    if stream.is_none() {
        return Err(format!("the start of change {} is left out", change.short()));
    }
    Ok(Selection { stream, acts })
}

pub fn contents(about: &About, entries: &[Entry], blobs: &dyn Blobs) -> Result<BTreeMap<String, Content>, String> {
    let selection = select(about.change, entries)?;
    let mut files = BTreeMap::new();
    let mut acts = Vec::new();
    for entry in entries.iter().filter(|entry| !entry.act.is_empty() && selection.acts.contains(&ActId(entry.act_id))) {
        files.insert(act_file(entry.seq), Content::Made(entry.act.clone()));
        if !entry.signature.is_empty() {
            files.insert(signature_file(entry.seq), Content::Made(entry.signature.clone()));
        }
        acts.push(Recorded::unverified(entry.clone())?.recorded);
    }
    let mut projections = Projections::default();
    for Recorded { id, act, signer, .. } in &acts {
        evolve(&mut projections, *id, act, signer.as_ref());
    }
    let withdrawn = projections.state().withdrawn();
    for body in acts.iter().map(|recorded| &recorded.act.body).filter(|body| body.pins()) {
        for digest in body.blobs().into_iter().filter(|digest| !withdrawn.contains(digest)) {
            files.insert(format!("blobs/{digest}"), Content::Blob(digest));
        }
        for view in body.views() {
            let folder = views::exported(&view.path);
            for (name, digest) in view.without(&withdrawn).files {
                files.insert(format!("views/{folder}/{name}"), Content::Blob(digest));
            }
        }
    }
    let (head, newest) = entries.last().map(Entry::head).zip(acts.last()).ok_or("there is no act")?;
    // A signature would make two bundles of one log differ, and this checkpoint anchors nothing anyway.
    let checkpoint = Checkpoint { project: about.project.to_string(), head, time: newest.act.time.to_string() };
    let headers: String = entries.iter().map(|entry| entry.header() + "\n").collect();
    let page = page(about, head, &acts, &Without { blobs, withdrawn: &withdrawn })?;
    let made = [
        (ABOUT, json::pretty(about)),
        (ENTRIES, headers.into()),
        ("checkpoint.txt", checkpoint.text().into()),
        ("index.html", page.into()),
    ];
    files.extend(made.map(|(name, bytes)| (name.into(), Content::Made(bytes))));
    Ok(files)
}

/// A later check may have stored a withdrawn blob again.
struct Without<'a> {
    blobs: &'a dyn Blobs,
    withdrawn: &'a BTreeSet<Digest>,
}

impl Blobs for Without<'_> {
    fn get(&self, digest: &Digest) -> Result<Vec<u8>, String> {
        if self.withdrawn.contains(digest) {
            Err(format!("blob {digest} was withdrawn"))
        } else {
            self.blobs.get(digest)
        }
    }
}

fn page(about: &About, head: Head, acts: &[Recorded], blobs: &dyn Blobs) -> Result<String, String> {
    let acts: Vec<_> = acts
        .iter()
        .map(|Recorded { id, act, signer, .. }| SignedAct { id: *id, act, signer: signer.as_ref() })
        .collect();
    bundle_1::page(&bundle_1::Bundle {
        project: &about.project,
        change: about.change,
        last_entry: head.seq,
        last_hash: &head.hash.to_hex(),
        acts: &acts,
        blobs,
    })
}
