//! Evidence bundles: a log, or one change of it, in a ZIP file that can be verified anywhere.
//!
//! A bundle is a function of the log. So verifying one makes it again from its own acts, and compares every file.

mod archive;
mod contents;
mod page;

use std::collections::BTreeMap;
use std::path::Path;

use observer_engine::blob::Blobs;
use observer_engine::history::{Act, Refusal};
use observer_engine::id::{ActId, Digest, Nonce};
use observer_engine::{json, trust};
use observer_store::{Entry, Head, Position};
use serde::{Deserialize, Serialize};

use self::archive::Archive;
use self::contents::{ABOUT, Content, ENTRIES, act_files, contents, select};
use super::audit::Audit;
use super::environment::branch;
use super::history::entries;
use super::ledger::Ledger;
use super::{Anchors, Error, Level, Project, Result, Verification};

const FORMAT: u32 = 1;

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
    let entries = selected_entries(project, about.change)?;
    let files = contents(&about, &entries, &ledger.blobs).map_err(Refusal::Evidence)?;
    archive::write(output, &files, &ledger.blobs)?;
    let head = entries.last().map_or(Head::EMPTY, Entry::head);
    let acts = files.keys().filter(|name| name.starts_with("acts/") && name.ends_with(".json")).count();
    Ok(Bundled { about, acts, files: files.len(), seq: head.seq, hash: head.hash.to_string() })
}

/// The chain, with bare headers for the acts that the bundle leaves out. Those may be more than memory holds.
fn selected_entries(project: &Project, change: Option<ActId>) -> Result<Vec<Entry>> {
    let (mut reader, mut damage) = (project.log().read(Position::START)?, None);
    let sound = reader.by_ref().map_while(|frame| frame.map_err(|problem| damage = Some(problem)).ok());
    let selection = select(change, sound.flatten());
    damage.map_or(Ok(()), Err)?;
    let selected = selection.map_err(Refusal::Evidence)?.acts;
    let thinned = |entry: Entry| {
        if selected.contains(&ActId(entry.act_id)) {
            entry
        } else {
            Entry { act: Vec::new(), signature: Vec::new(), ..entry }
        }
    };
    let head = reader.position().head;
    let chain =
        entries(project)?.take(head.seq as usize).map(|entry| entry.map(thinned)).collect::<Result<Vec<_>>>()?;
    // A sync may have put other entries before this clone's newest.
    if chain.last().map(Entry::head) == Some(head) { Ok(chain) } else { selected_entries(project, change) }
}

/// Needs no project and no browser, and writes nothing.
pub fn verify_bundle(file: &Path, anchors: &Anchors) -> Result<Verification> {
    Ok(Bundle::open(file)?.verify(anchors).0)
}

pub(crate) struct Bundle {
    pub about: About,
    archive: Archive,
}

impl Blobs for Bundle {
    fn get(&self, digest: &Digest) -> Result<Vec<u8>, String> {
        let content = self.archive.read(&format!("blobs/{digest}"))?;
        if Digest::of(&content) == *digest {
            Ok(content)
        } else {
            Err(format!("blob {digest} does not match its digest"))
        }
    }
}

impl Bundle {
    pub fn open(file: &Path) -> Result<Self> {
        let open = || {
            let archive = Archive::open(file)?;
            let document = json::value(&archive.read(ABOUT)?).map_err(|error| format!("{ABOUT} is {error}"))?;
            if document["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
                return Err("it needs a newer frontend-observer".into());
            }
            Ok(Self { about: json::typed(&document, "$").map_err(|error| format!("{ABOUT}: {error}"))?, archive })
        };
        open().map_err(|problem: String| {
            Error::project("bundle-invalid", format!("{}: {problem}; get the file that `bundle` wrote", file.display()))
        })
    }

    /// The chain, as far as it holds. An entry whose act is left out has an empty one.
    fn entries(&self, audit: &mut Audit) -> (Vec<Entry>, bool) {
        let (mut entries, mut head) = (Vec::new(), Head::EMPTY);
        let mut read = || {
            for line in String::from_utf8_lossy(&self.archive.read(ENTRIES)?).lines() {
                let mut entry =
                    Entry::from_header(line, head).map_err(|problem| format!("entry {}: {problem}", head.seq + 1))?;
                let [act, signature] = act_files(entry.seq);
                if self.archive.has(&act) {
                    let signature = self.archive.has(&signature).then(|| self.archive.read(&signature)).transpose()?;
                    (entry.act, entry.signature) = (self.archive.read(&act)?, signature.unwrap_or_default());
                    entry.check(head).map_err(|problem| format!("entry {}: {problem}", entry.seq))?;
                }
                head = entry.head();
                entries.push(entry);
            }
            if head == Head::EMPTY { Err(format!("{ENTRIES} is empty")) } else { Ok(()) }
        };
        let whole = read().inspect_err(|problem: &String| audit.find(Level::Intact, problem)).is_ok();
        (entries, whole)
    }

    pub fn verify(&self, anchors: &Anchors) -> (Verification, Vec<Entry>, super::ledger::Projections) {
        let mut audit = Audit::new(Some(self), anchors);
        let (entries, whole) = self.entries(&mut audit);
        let selection = select(self.about.change, &entries);
        selection.iter().filter(|_| whole).for_each(|selection| self.audit(&mut audit, &entries, selection));
        let mut result = Verification::default();
        match selection.and_then(|_| contents(&self.about, &entries, self)) {
            Ok(expected) if whole => {
                result.blobs = expected.keys().filter(|name| name.starts_with("blobs/")).count();
                result.views = expected
                    .keys()
                    .filter(|name| name.starts_with("views/") && name.ends_with("/manifest.json"))
                    .count();
                self.differences(&expected).iter().for_each(|difference| audit.find(Level::Intact, difference));
            }
            Ok(_) => {}
            Err(problem) => audit.find(Level::Intact, problem),
        }
        result.notes.extend(
            self.about
                .change
                .map(|id| format!("it holds change {}, and only the headers of unrelated acts", id.short())),
        );
        (result.concluded(&mut audit, whole), entries, audit.projections)
    }

    /// Only for a bundle that has verified.
    pub fn copy_views(&self, folder: &Path) -> Result<(), String> {
        for (name, inner) in self.archive.names().filter_map(|name| Some((name, name.strip_prefix("views/")?))) {
            let (file, content) = (folder.join(inner), self.archive.read(name)?);
            let written =
                file.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(&file, content));
            written.map_err(|error| format!("{}: {error}", file.display()))?;
        }
        Ok(())
    }

    fn audit(&self, audit: &mut Audit, entries: &[Entry], selection: &contents::Selection) {
        for entry in entries {
            let is_own = selection
                .stream
                .as_ref()
                .is_none_or(|stream| entry.is_in_stream(stream) || entry.is_in_stream(trust::STREAM));
            if !entry.act.is_empty() {
                let project = audit
                    .entry(entry.clone().into(), is_own)
                    .map(|recorded| recorded.act)
                    .map(|Act { project, .. }| project);
                if project.is_some_and(|project| project != self.about.project) {
                    audit.find(Level::Intact, format!("entry {} is of another project than the bundle", entry.seq));
                }
                continue;
            }
            if is_own || selection.acts.contains(&ActId(entry.act_id)) {
                audit.find(
                    Level::Intact,
                    format!("entry {} belongs in this bundle, but its act is left out", entry.seq),
                );
            }
            audit.pass(entry.head());
        }
    }

    fn differences(&self, expected: &BTreeMap<String, Content>) -> Vec<String> {
        let extra = self
            .archive
            .names()
            .filter(|name| !expected.contains_key(*name))
            .map(|name| format!("{name} does not belong in the bundle"));
        let wrong = expected.iter().filter_map(|(name, content)| match (self.archive.read(name), content) {
            (Err(problem), _) => Some(problem),
            (Ok(found), Content::Made(bytes)) if found == *bytes => None,
            (Ok(found), Content::Blob(digest)) if Digest::of(&found) == *digest => None,
            _ => Some(format!("{name} differs from the log")),
        });
        wrong.chain(extra).collect()
    }
}
