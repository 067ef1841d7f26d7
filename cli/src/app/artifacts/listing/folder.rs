//! Finding the manifests in a folder, their pictures, and the links between them.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use observer_engine::judge::design::Format;
use observer_engine::model::artifact::MANIFEST;
use observer_engine::model::id::{Digest, Sha256};
use observer_engine::model::json;
use observer_store::files::STAGING_PREFIX;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::family::{Classified, Family, Support, classify};
use crate::app::project::{Result, read_at_most};

/// The role of a capture's second picture.
pub const WHOLE_PAGE: &str = "full-page";
const MAX_DEPTH: usize = 6;
const MAX_LISTED: usize = 500;
const MAX_MANIFEST_BYTES: u64 = 2_000_000;
const MAX_MEDIA_BYTES: u64 = 256 << 20;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub struct Listing {
    root: PathBuf,
    /// Whether a project has written it, which names each folder after its artifact's id.
    is_orderly: bool,
    /// Each manifest is parsed again only when its file has changed.
    known: Mutex<HashMap<String, Arc<Summary>>>,
}

/// What is known of a folder without its whole manifest.
pub struct Summary {
    pub folder: String,
    pub family: Family,
    pub support: Support,
    /// The fields of its record in the index.
    pub facts: Value,
    /// Of its manifest.
    pub content: Digest,
    /// With the length, this tells that the manifest was written again.
    modified: SystemTime,
    length: u64,
}

/// A folder with its manifest, which is null if that is not JSON.
pub struct Opened {
    pub summary: Summary,
    pub document: Value,
}

/// What an id leads to.
pub enum Link {
    Resolved(Arc<Summary>),
    Missing,
    Ambiguous(usize),
}

/// What the viewer's addresses call an artifact.
pub fn handle(family: Family, folder: &str) -> String {
    format!("{}:{}", family.name(), utf8_percent_encode(folder, ESCAPED))
}

impl Summary {
    pub fn handle(&self) -> String {
        handle(self.family, &self.folder)
    }

    pub fn id(&self) -> &str {
        self.facts["logicalId"].as_str().unwrap_or_default()
    }
}

impl Opened {
    pub fn typed<T: DeserializeOwned>(&self) -> Result<T, String> {
        json::typed(&self.document, "$").map_err(|problem| problem.to_string())
    }
}

impl Listing {
    /// The folder need not exist yet.
    pub fn at(root: &Path) -> Self {
        Self { root: root.canonicalize().unwrap_or_else(|_| root.into()), is_orderly: false, known: Mutex::default() }
    }

    pub fn of_project(root: &Path) -> Self {
        Self { is_orderly: true, ..Self::at(root) }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A plain file below the root, with no link on the way to it.
    fn file(&self, folder: &str, name: &str) -> Option<(PathBuf, fs::Metadata)> {
        let relative = Path::new(folder).join(name);
        let path = self.root.join(&relative);
        let is_inside = relative.components().all(|part| matches!(part, Component::Normal(_)));
        if !is_inside || path.canonicalize().ok()? != path {
            return None;
        }
        let about = path.metadata().ok()?;
        if about.is_file() { Some((path, about)) } else { None }
    }

    pub fn read(&self, folder: &str) -> Option<Opened> {
        let (path, about) = self.file(folder, MANIFEST)?;
        let bytes = read_at_most(&path, MAX_MANIFEST_BYTES);
        let content = Digest::of(bytes.as_deref().unwrap_or_default());
        let Classified { family, support, facts, document } = classify(bytes);
        let summary = Summary {
            folder: folder.into(),
            family,
            support,
            facts,
            content,
            modified: about.modified().ok()?,
            length: about.len(),
        };
        Some(Opened { summary, document })
    }

    /// What a handle names, if it is there and of that family.
    pub fn open(&self, handle: &str) -> Option<Opened> {
        let (family, folder) = handle.split_once(':')?;
        self.read(&percent_decode_str(folder).decode_utf8().ok()?).filter(|found| found.summary.family.name() == family)
    }

    /// The folder is walked only when a question needs all of it.
    pub fn scan(&self) -> Scan<'_> {
        Scan { listing: self, all: OnceCell::new() }
    }

    /// The manifests in the folders that a project would have given this id.
    fn in_usual_places(&self, id: &str) -> Vec<Arc<Summary>> {
        let below = |folder: &str| {
            let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
            Vec::from_iter(entries.map(|entry| Path::new(folder).join(entry.file_name())))
        };
        let parents = ["", "observations", "comparisons", "evaluations"].into_iter().flat_map(below);
        parents.filter_map(|parent| self.read(parent.join(id).to_str()?)).map(|found| Arc::new(found.summary)).collect()
    }

    fn walk(&self) -> Walked {
        let finished = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX)
        };
        let entries =
            walkdir::WalkDir::new(&self.root).max_depth(MAX_DEPTH + 1).into_iter().filter_entry(finished).flatten();
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let mut summaries = Vec::new();
        let mut too_deep = false;
        for entry in entries {
            too_deep |= entry.depth() > MAX_DEPTH && entry.file_type().is_dir();
            if entry.file_name() != MANIFEST {
                continue;
            }
            let folder = entry.path().parent().and_then(|folder| folder.strip_prefix(&self.root).ok()?.to_str());
            let Some(folder) = folder else { continue };
            let is_unchanged = |summary: &Summary| {
                entry
                    .metadata()
                    .is_ok_and(|about| about.modified().ok() == Some(summary.modified) && about.len() == summary.length)
            };
            match known.remove(folder) {
                Some(summary) if is_unchanged(&summary) => summaries.push(summary),
                _ => summaries.extend(self.read(folder).map(|opened| Arc::new(opened.summary))),
            }
        }
        *known = summaries.iter().map(|summary| (summary.folder.clone(), summary.clone())).collect();
        summaries.sort_by(|a, b| b.modified.cmp(&a.modified).then_with(|| a.folder.cmp(&b.folder)));
        Walked { summaries, too_deep }
    }

    /// One of an artifact's pictures, and its media type.
    pub fn media(&self, summary: &Summary, role: &str) -> Option<(Vec<u8>, String)> {
        if role == "source-image" {
            return self.media(self.scan().import_of(summary)?.as_ref(), "image");
        }
        let name = if role == WHOLE_PAGE { "full-page.png" } else { summary.facts["files"][role].as_str()? };
        let (path, _) = self.file(&summary.folder, name)?;
        let bytes = read_at_most(&path, MAX_MEDIA_BYTES).ok()?;
        if summary.facts["files"]["sha256"].as_str().is_some_and(|stated| Sha256::of(&bytes).to_string() != stated) {
            return None;
        }
        let kind = if summary.family == Family::Annotation { "image/svg+xml".into() } else { picture_type(&bytes)? };
        Some((bytes, kind))
    }
}

/// The media type of a PNG, JPEG or WebP file.
pub fn picture_type(bytes: &[u8]) -> Option<String> {
    Some(Format::of(bytes)?.media_type())
}

/// The manifests that were in the folder at one moment.
pub struct Scan<'a> {
    listing: &'a Listing,
    all: OnceCell<Walked>,
}

struct Walked {
    summaries: Vec<Arc<Summary>>,
    too_deep: bool,
}

impl Scan<'_> {
    fn walked(&self) -> &Walked {
        self.all.get_or_init(|| self.listing.walk())
    }

    /// Newest first.
    pub fn summaries(&self) -> &[Arc<Summary>] {
        &self.walked().summaries
    }

    /// By exact id.
    pub fn link(&self, families: &[Family], id: &Value) -> Link {
        match self.quick_link(families, id) {
            Link::Missing if self.listing.is_orderly => Self::link_among(self.summaries(), families, id),
            found => found,
        }
    }

    /// In a project, it misses what a command has written to a deep `--output` folder.
    pub fn quick_link(&self, families: &[Family], id: &Value) -> Link {
        match id.as_str().filter(|_| self.listing.is_orderly) {
            Some(name) => Self::link_among(&self.listing.in_usual_places(name), families, id),
            None => Self::link_among(self.summaries(), families, id),
        }
    }

    /// An approved capture is shown under `current` too, and that copy is no rival.
    fn link_among(summaries: &[Arc<Summary>], families: &[Family], id: &Value) -> Link {
        let is_it = |summary: &&Arc<Summary>| {
            summary.support == Support::Supported && families.contains(&summary.family) && id == summary.id()
        };
        let all: Vec<_> = summaries.iter().filter(is_it).collect();
        let is_current = |summary: &Summary| summary.folder.contains("observations/current/");
        let is_copy = |summary: &Summary| {
            is_current(summary) && all.iter().any(|other| other.content == summary.content && !is_current(other))
        };
        match all.iter().filter(|summary| !is_copy(summary)).collect::<Vec<_>>()[..] {
            [] => Link::Missing,
            [only] => Link::Resolved(Arc::clone(only)),
            ref several => Link::Ambiguous(several.len()),
        }
    }

    fn import_of(&self, approved: &Summary) -> Option<Arc<Summary>> {
        let Link::Resolved(import) = self.link(&[Family::Imported], &approved.facts["files"]["owner"]) else {
            return None;
        };
        let has_same_image = import.facts["files"]["sha256"] == approved.facts["files"]["sha256"];
        if has_same_image { Some(import) } else { None }
    }

    pub fn record(&self, summary: &Summary) -> Value {
        let mut record = json!({
            "handle": summary.handle(),
            "family": summary.family.name(),
            "supportState": summary.support,
            "relativeDir": summary.folder,
        });
        for (key, fact) in summary.facts.as_object().into_iter().flatten() {
            if key != "files" {
                record[key] = fact.clone();
            }
        }
        if let Some(role) = summary.family.media_role()
            && summary.support == Support::Supported
        {
            let has = |summary: &Summary, role| {
                summary.facts["files"][role]
                    .as_str()
                    .and_then(|name| self.listing.file(&summary.folder, name))
                    .is_some()
            };
            let available = if role == "source-image" {
                self.import_of(summary).is_some_and(|import| has(&import, "image"))
            } else {
                has(summary, role)
            };
            let mut media = json!({ "role": role, "available": available });
            if !available {
                media["reason"] = "its file is missing".into();
            }
            record["media"] = json!([media]);
        }
        record
    }

    /// The newest records that are wanted, and whether there are more.
    pub fn index(&self, is_wanted: impl Fn(&Summary) -> bool) -> (Vec<Value>, bool) {
        let mut summaries = self.summaries().iter().filter(|summary| is_wanted(summary));
        let records = summaries.by_ref().take(MAX_LISTED).map(|summary| self.record(summary)).collect();
        let has_more = self.walked().too_deep || summaries.next().is_some();
        (records, has_more)
    }
}
