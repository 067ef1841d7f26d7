//! Reading a bundle, and verifying it.

use std::collections::BTreeSet;
use std::path::Path;

use observer_engine::history::Act;
use observer_engine::model::blob::Blobs;
use observer_engine::model::bounded::listed;
use observer_engine::model::id::Digest;
use observer_engine::model::json;
use observer_migrations::{Content, bundle_1, bundle_2};
use observer_store::{Entry, Head, files};

use super::about::{ABOUT, About, FORMAT};
use super::archive::Archive;
use super::layout::{ENTRIES, File, Layout, PAGE, act_file, blob_file, signature_file};
use super::selection::Selection;
use crate::app::audit::chain::Audit;
use crate::app::audit::verification::{Anchors, Level, Verification};
use crate::app::log::{Projections, Recorded, views};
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
        let content = self.archive.read(&blob_file(*digest))?;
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
            let about: About = json::typed(&document, "$").map_err(|error| format!("{ABOUT}: {error}"))?;
            let may_have_more = about.format > 1 && about.change.is_some();
            if about.format == 0 || !(may_have_more || about.more_changes.is_empty()) {
                return Err(format!("{ABOUT} is not that of any format"));
            }
            Ok(Self { about, archive })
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
        let mut selection = Selection::of(self.about.changes());
        entries.iter().for_each(|entry| selection.note(entry));
        if is_whole && selection.is_complete().is_ok() {
            self.audit(&mut audit, &entries, &selection);
        }

        let mut result = Verification::default();
        match selection.is_complete().and_then(|()| self.differences(&entries, &selection)) {
            Ok(differences) if is_whole => {
                let is_manifest = |name: &&str| name.starts_with("views/") && name.ends_with("/manifest.json");
                result.blobs = self.archive.names().filter(|name| name.starts_with("blobs/")).count();
                result.views = self.archive.names().filter(is_manifest).count();
                differences.into_iter().for_each(|difference| audit.add_finding(Level::Intact, difference));
            }
            Ok(_) => {}
            Err(problem) => audit.add_finding(Level::Intact, problem),
        }
        if !selection.is_everything() {
            let changes = listed(self.about.changes().iter().map(|id| format!("change {}", id.short())));
            result.notes.push(format!("it holds {changes}, and only the headers of unrelated acts"));
        }
        VerifiedBundle { verification: audit.conclude(result, is_whole), entries, projections: audit.projections }
    }

    /// Writes each view whose manifest it holds. Only for a bundle that has verified.
    pub fn write_views(&self, entries: &[Entry], folder: &Path) -> Result<(), String> {
        let is_held = |digest: &Digest| self.archive.has(&blob_file(*digest));
        for act in entries.iter().filter_map(|entry| Act::parse(&entry.act).ok()).filter(|act| act.body.pins()) {
            for view in act.body.views().filter(|view| view.manifest().as_ref().is_some_and(is_held)) {
                for (name, digest) in view.files.iter().filter(|(_, digest)| is_held(digest)) {
                    let file = folder.join(views::exported(&view.path)).join(name.as_str());
                    files::replace(&file, &self.get(digest)?).map_err(|problem| problem.to_string())?;
                }
            }
        }
        Ok(())
    }

    fn audit(&self, audit: &mut Audit, entries: &[Entry], selection: &Selection) {
        for entry in entries {
            let is_own = selection.must_hold(entry);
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
            if is_own || selection.has(entry) {
                audit.add_finding(
                    Level::Intact,
                    format!("entry {} belongs in this bundle, but its act is left out", entry.seq),
                );
            }
            audit.advance_to(entry.head());
        }
    }

    /// Makes the bundle again from its acts, and says how each file differs.
    fn differences(&self, entries: &[Entry], selection: &Selection) -> Result<Vec<String>, String> {
        let mut expected = BTreeSet::new();
        let mut differences = Vec::new();
        let mut compare = |(name, content): File| {
            differences.extend(match (self.archive.read(&name), content) {
                (Err(problem), _) => Some(problem),
                (Ok(found), Content::Made(bytes)) if found == bytes => None,
                (Ok(found), Content::Blob(digest)) if Digest::of(&found) == digest => None,
                _ => Some(format!("{name} differs from the log")),
            });
            expected.insert(name);
        };
        let mut layout = Layout::new(&self.about, selection);
        for entry in entries {
            layout.add(entry)?.into_iter().for_each(&mut compare);
        }
        layout.chain_files()?.into_iter().for_each(&mut compare);
        if self.about.format == 1 {
            self.files_of_format_1(entries, selection)?.into_iter().for_each(compare);
        } else {
            layout.evidence_files(self)?.into_iter().for_each(compare);
            differences.extend(PAGE.iter().filter_map(|(name, _)| self.check_page(name).err()));
            expected.extend(PAGE.map(|(name, _)| name.into()));
        }
        let extra = self.archive.names().filter(|name| !expected.contains(*name));
        differences.extend(extra.map(|name| format!("{name} does not belong in the bundle")));
        Ok(differences)
    }

    fn check_page(&self, name: &str) -> Result<(), String> {
        if bundle_2::is_known_page(name, &self.archive.read(name)?) {
            return Ok(());
        }
        Err(format!("{name} has been altered, or was written by a newer frontend-observer"))
    }

    fn files_of_format_1(&self, entries: &[Entry], selection: &Selection) -> Result<Vec<File>, String> {
        let held = entries.iter().filter(|entry| !entry.act.is_empty() && selection.has(entry));
        let acts = held.map(|entry| Recorded::unverified(entry.clone())).collect::<Result<Vec<_>, _>>()?;
        let acts = acts.iter().map(|it| &it.recorded);
        let acts = acts.map(|it| bundle_1::SignedAct { id: it.id, act: &it.act, signer: it.signer.as_ref() });
        let head = entries.last().map_or(Head::EMPTY, Entry::head);
        let files = bundle_1::files(&bundle_1::Bundle {
            project: &self.about.project,
            change: self.about.change,
            last_entry: head.seq,
            last_hash: &head.hash.to_hex(),
            acts: &Vec::from_iter(acts),
            blobs: self,
        });
        Ok(Vec::from_iter(files?))
    }
}
