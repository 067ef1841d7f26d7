//! Which files a bundle has. This is bundle format 1, page and all: a frozen sample pins every byte.

use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet};

use observer_engine::blob::Blobs;
use observer_engine::history::{Act, Body};
use observer_engine::id::{ActId, Digest};
use observer_engine::{json, trust};
use observer_store::{Checkpoint, Entry};

use super::About;
use super::page::page;
use crate::app::Recorded;
use crate::app::views::exported;

pub const ABOUT: &str = "bundle.json";
pub const ENTRIES: &str = "entries.txt";

pub enum Content {
    Made(Vec<u8>),
    Blob(Digest),
}

/// An entry's act, and its signature.
pub fn act_files(seq: u64) -> [String; 2] {
    ["json", "sig"].map(|extension| format!("acts/{seq:08}.{extension}"))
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
    let parse = |entry: &Entry| Some((ActId(entry.act_id), Act::parse(&entry.act).ok()?));
    let (mut stream, mut acts) = (None, BTreeSet::new());
    for (id, act) in entries.filter_map(|entry| parse(entry.borrow())) {
        let is_own = match &act.body {
            Body::Start(_) if id == change => stream.replace(act.stream.to_string()).is_none(),
            Body::Step(step) => step.change == change,
            _ => act.stream.as_str() == trust::STREAM,
        };
        acts.extend(act.uses.into_iter().chain([id]).filter(|_| is_own));
    }
    Ok(Selection {
        stream: Some(stream.ok_or_else(|| format!("the start of change {} is left out", change.short()))?),
        acts,
    })
}

pub fn contents(about: &About, entries: &[Entry], blobs: &dyn Blobs) -> Result<BTreeMap<String, Content>, String> {
    let selection = select(about.change, entries)?;
    let (mut files, mut acts) = (BTreeMap::new(), Vec::new());
    for entry in entries.iter().filter(|entry| !entry.act.is_empty() && selection.acts.contains(&ActId(entry.act_id))) {
        let named = act_files(entry.seq).into_iter().zip([&entry.act, &entry.signature]);
        files.extend(
            named.filter(|(_, bytes)| !bytes.is_empty()).map(|(name, bytes)| (name, Content::Made(bytes.clone()))),
        );
        let (recorded, _) = Recorded::unverified(entry.clone())?;
        if recorded.act.body.pins() {
            files.extend(
                recorded.act.body.blobs().into_iter().map(|digest| (format!("blobs/{digest}"), Content::Blob(digest))),
            );
            for view in recorded.act.body.views() {
                let folder = exported(&view.path);
                files.extend(
                    view.files.iter().map(|(name, digest)| (format!("views/{folder}/{name}"), Content::Blob(*digest))),
                );
            }
        }
        acts.push(recorded);
    }
    let (head, newest) = entries.last().map(Entry::head).zip(acts.last()).ok_or("there is no act")?;
    // A signature would make two bundles of one log differ, and this checkpoint anchors nothing anyway.
    let checkpoint = Checkpoint { project: about.project.to_string(), head, time: newest.act.time.to_string() };
    let headers: String = entries.iter().map(|entry| entry.header() + "\n").collect();
    let page = page(about, head, &acts, blobs)?;
    let made = [
        (ABOUT, json::pretty(about)),
        (ENTRIES, headers.into()),
        ("checkpoint.txt", checkpoint.text().into()),
        ("index.html", page.into()),
    ];
    files.extend(made.map(|(name, bytes)| (name.into(), Content::Made(bytes))));
    Ok(files)
}
