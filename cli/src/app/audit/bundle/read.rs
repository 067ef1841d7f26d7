//! Reading a bundle, and verifying it.

use std::collections::BTreeMap;
use std::path::Path;

use observer_engine::history::trust;
use observer_engine::model::blob::Blobs;
use observer_engine::model::id::{ActId, Digest};
use observer_engine::model::json;
use observer_store::{Entry, Head};

use super::archive::Archive;
use super::contents::{ABOUT, About, Content, ENTRIES, FORMAT, Selection, act_file, contents, select, signature_file};
use crate::app::audit::chain::Audit;
use crate::app::audit::verification::{Anchors, Level, Verification};
use crate::app::log::Projections;
use crate::app::project::{Error, Result};

/// Needs no project and no browser, and writes nothing.
pub fn verify_bundle(file: &Path, anchors: &Anchors) -> Result<Verification> {
    Ok(Bundle::open(file)?.verify(anchors).verification)
}

pub(crate) struct Bundle {
    pub about: About,
    archive: Archive,
}

/// What verifying a bundle found, and what was read on the way.
pub(crate) struct VerifiedBundle {
    pub verification: Verification,
    pub entries: Vec<Entry>,
    pub projections: Projections,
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

    /// Adds the chain to `entries`, as far as it holds. An entry whose act is left out has an empty one.
    fn read_chain(&self, entries: &mut Vec<Entry>) -> Result<(), String> {
        let mut head = Head::EMPTY;
        for line in String::from_utf8_lossy(&self.archive.read(ENTRIES)?).lines() {
            let mut entry =
                Entry::from_header(line, head).map_err(|problem| format!("entry {}: {problem}", head.seq + 1))?;
            if self.archive.has(&act_file(entry.seq)) {
                if self.archive.has(&signature_file(entry.seq)) {
                    entry.signature = self.archive.read(&signature_file(entry.seq))?;
                }
                entry.act = self.archive.read(&act_file(entry.seq))?;
                entry.check(head).map_err(|problem| format!("entry {}: {problem}", entry.seq))?;
            }
            head = entry.head();
            entries.push(entry);
        }
        if head == Head::EMPTY {
            return Err(format!("{ENTRIES} is empty"));
        }
        Ok(())
    }

    pub fn verify(&self, anchors: &Anchors) -> VerifiedBundle {
        let mut audit = Audit::new(Some(self), anchors);
        let mut entries = Vec::new();
        let chain = self.read_chain(&mut entries);
        if let Err(problem) = &chain {
            audit.add_finding(Level::Intact, problem);
        }
        let is_whole = chain.is_ok();
        let selection = select(self.about.change, &entries);
        if is_whole && let Ok(selection) = &selection {
            self.audit(&mut audit, &entries, selection);
        }

        let mut result = Verification::default();
        match selection.and_then(|_| contents(&self.about, &entries, self)) {
            Ok(expected) if is_whole => {
                let is_manifest = |name: &&String| name.starts_with("views/") && name.ends_with("/manifest.json");
                result.blobs = expected.keys().filter(|name| name.starts_with("blobs/")).count();
                result.views = expected.keys().filter(is_manifest).count();
                for difference in self.differences(&expected) {
                    audit.add_finding(Level::Intact, difference);
                }
            }
            Ok(_) => {}
            Err(problem) => audit.add_finding(Level::Intact, problem),
        }
        if let Some(id) = self.about.change {
            result.notes.push(format!("it holds change {}, and only the headers of unrelated acts", id.short()));
        }
        VerifiedBundle { verification: audit.conclude(result, is_whole), entries, projections: audit.projections }
    }

    /// Only for a bundle that has verified.
    pub fn copy_views(&self, folder: &Path) -> Result<(), String> {
        for (name, inner) in self.archive.names().filter_map(|name| Some((name, name.strip_prefix("views/")?))) {
            let file = folder.join(inner);
            let content = self.archive.read(name)?;
            let unwritable = |error: std::io::Error| format!("{}: {error}", file.display());
            if let Some(parent) = file.parent() {
                std::fs::create_dir_all(parent).map_err(unwritable)?;
            }
            std::fs::write(&file, content).map_err(unwritable)?;
        }
        Ok(())
    }

    fn audit(&self, audit: &mut Audit, entries: &[Entry], selection: &Selection) {
        for entry in entries {
            let is_own = selection
                .stream
                .as_ref()
                .is_none_or(|stream| entry.is_in_stream(stream) || entry.is_in_stream(trust::STREAM));
            if !entry.act.is_empty() {
                let recorded = audit.entry(entry.clone().into(), is_own);
                if recorded.is_some_and(|recorded| recorded.act.project != self.about.project) {
                    audit.add_finding(
                        Level::Intact,
                        format!("entry {} is of another project than the bundle", entry.seq),
                    );
                }
                continue;
            }
            if is_own || selection.acts.contains(&ActId(entry.act_id)) {
                audit.add_finding(
                    Level::Intact,
                    format!("entry {} belongs in this bundle, but its act is left out", entry.seq),
                );
            }
            audit.advance_to(entry.head());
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
