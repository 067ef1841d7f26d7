//! A folder of manifests, whoever wrote it. What is read here is only shown: no decision rests on it.

mod family;

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use observer_engine::artifact::MANIFEST;
use observer_engine::id::{Digest, Sha256};
use observer_engine::json;
use observer_store::files::STAGING_PREFIX;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub use family::{Family, Support};

use super::input::read_at_most;

const MAX_DEPTH: usize = 6;
const MAX_LISTED: usize = 500;
const MAX_MANIFEST_BYTES: u64 = 2_000_000;
const MAX_MEDIA_BYTES: u64 = 256 << 20;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub struct Shelf {
    root: PathBuf,
    /// Each manifest is parsed again only when its file has changed.
    known: Mutex<HashMap<String, Arc<Card>>>,
}

/// What is known of a folder without its whole manifest.
pub struct Card {
    pub folder: String,
    pub family: Family,
    pub support: Support,
    /// The fields of its record in the index.
    pub facts: Value,
    content: Digest,
    file: (SystemTime, u64),
}

/// A folder with its manifest, which is null if that is not JSON.
pub struct Exhibit {
    pub card: Card,
    pub document: Value,
}

pub enum Link {
    Resolved(Arc<Card>),
    Missing,
    Ambiguous(usize),
}

pub fn handle(family: Family, folder: &str) -> String {
    format!("{}:{}", family.name(), utf8_percent_encode(folder, ESCAPED))
}

impl Card {
    pub fn handle(&self) -> String {
        handle(self.family, &self.folder)
    }

    pub fn id(&self) -> &str {
        self.facts["logicalId"].as_str().unwrap_or_default()
    }
}

impl Exhibit {
    pub fn typed<T: DeserializeOwned>(&self) -> Result<T, String> {
        json::typed(&self.document, "$").map_err(|problem| problem.to_string())
    }
}

impl Shelf {
    /// The folder need not exist yet.
    pub fn at(root: &Path) -> Self {
        Self { root: root.canonicalize().unwrap_or_else(|_| root.into()), known: Mutex::default() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A plain file below the root, with no link on the way to it.
    fn file(&self, folder: &str, name: &str) -> Option<(PathBuf, fs::Metadata)> {
        let relative = Path::new(folder).join(name);
        let path = self.root.join(&relative);
        let is_inside = relative.components().all(|part| matches!(part, Component::Normal(_)));
        let about = (is_inside && path.canonicalize().ok()? == path).then(|| path.metadata().ok())??;
        about.is_file().then_some((path, about))
    }

    fn read(&self, folder: &str) -> Option<Exhibit> {
        let (path, about) = self.file(folder, MANIFEST)?;
        let bytes = read_at_most(&path, MAX_MANIFEST_BYTES);
        let content = Digest::of(bytes.as_deref().unwrap_or_default());
        let (family, support, facts, document) = family::classify(bytes);
        let file = (about.modified().ok()?, about.len());
        Some(Exhibit { card: Card { folder: folder.into(), family, support, facts, content, file }, document })
    }

    /// What a handle names, if it is there and of that family.
    pub fn open(&self, handle: &str) -> Option<Exhibit> {
        let (family, folder) = handle.split_once(':')?;
        self.read(&percent_decode_str(folder).decode_utf8().ok()?).filter(|found| found.card.family.name() == family)
    }

    /// Every manifest, newest first.
    pub fn scan(&self) -> Scan<'_> {
        let finished = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX)
        };
        let entries =
            walkdir::WalkDir::new(&self.root).max_depth(MAX_DEPTH + 1).into_iter().filter_entry(finished).flatten();
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut cards, mut too_deep) = (Vec::new(), false);
        for entry in entries {
            too_deep |= entry.depth() > MAX_DEPTH && entry.file_type().is_dir();
            let folder = entry.path().parent().and_then(|folder| folder.strip_prefix(&self.root).ok()?.to_str());
            let Some(folder) = folder.filter(|_| entry.file_name() == MANIFEST) else { continue };
            let file = entry.metadata().ok().and_then(|about| Some((about.modified().ok()?, about.len())));
            let unchanged = known.remove(folder).filter(|card| Some(card.file) == file);
            cards.extend(unchanged.or_else(|| Some(Arc::new(self.read(folder)?.card))));
        }
        *known = cards.iter().map(|card| (card.folder.clone(), card.clone())).collect();
        cards.sort_by(|a, b| (b.file.0, &a.folder).cmp(&(a.file.0, &b.folder)));
        Scan { shelf: self, cards, too_deep }
    }

    /// One of an artifact's pictures, and its media type.
    pub fn media(&self, card: &Card, role: &str) -> Option<(Vec<u8>, String)> {
        if role == "source-image" {
            return self.media(self.scan().import_of(card)?.as_ref(), "image");
        }
        let (path, _) = self.file(&card.folder, card.facts["files"][role].as_str()?)?;
        let bytes = read_at_most(&path, MAX_MEDIA_BYTES).ok()?;
        if card.facts["files"]["sha256"].as_str().is_some_and(|stated| Sha256::of(&bytes).to_string() != stated) {
            return None;
        }
        let kind = if card.family == Family::Annotation { "image/svg+xml".into() } else { picture_type(&bytes)? };
        Some((bytes, kind))
    }
}

/// The media type of a PNG, JPEG or WebP file.
pub fn picture_type(bytes: &[u8]) -> Option<String> {
    Some(format!("image/{}", json::to_value(&observer_engine::reference::Format::of(bytes)?).as_str()?))
}

pub struct Scan<'a> {
    shelf: &'a Shelf,
    pub cards: Vec<Arc<Card>>,
    too_deep: bool,
}

impl Scan<'_> {
    /// By exact id. An approved capture is shown under `current` too, and that copy is no rival.
    pub fn link(&self, families: &[Family], id: &Value) -> Link {
        let is_it = |card: &&Arc<Card>| {
            card.support == Support::Supported && families.contains(&card.family) && id == card.id()
        };
        let all: Vec<_> = self.cards.iter().filter(is_it).collect();
        let is_current = |card: &Card| card.folder.contains("observations/current/");
        let is_copy = |card: &Card| {
            is_current(card) && all.iter().any(|other| other.content == card.content && !is_current(other))
        };
        match all.iter().filter(|card| !is_copy(card)).collect::<Vec<_>>()[..] {
            [] => Link::Missing,
            [only] => Link::Resolved(Arc::clone(only)),
            ref several => Link::Ambiguous(several.len()),
        }
    }

    fn import_of(&self, approved: &Card) -> Option<Arc<Card>> {
        let Link::Resolved(import) = self.link(&[Family::Imported], &approved.facts["files"]["owner"]) else {
            return None;
        };
        (import.facts["files"]["sha256"] == approved.facts["files"]["sha256"]).then_some(import)
    }

    pub fn record(&self, card: &Card) -> Value {
        let mut record = json!({ "handle": card.handle(), "family": card.family.name(), "supportState": card.support, "relativeDir": card.folder });
        card.facts
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| *key != "files")
            .for_each(|(key, fact)| record[key] = fact.clone());
        if let Some(role) = card.family.media_role().filter(|_| card.support == Support::Supported) {
            let has = |card: &Card, role| {
                card.facts["files"][role].as_str().and_then(|name| self.shelf.file(&card.folder, name)).is_some()
            };
            let available = if role == "source-image" {
                self.import_of(card).is_some_and(|import| has(&import, "image"))
            } else {
                has(card, role)
            };
            record["media"] = json!([{ "role": role, "available": available }]);
            if !available {
                record["media"][0]["reason"] = "its file is missing".into();
            }
        }
        record
    }

    /// The newest records that are wanted, and whether there are more.
    pub fn index(&self, is_wanted: impl Fn(&Card) -> bool) -> (Vec<Value>, bool) {
        let mut cards = self.cards.iter().filter(|card| is_wanted(card));
        (
            cards.by_ref().take(MAX_LISTED).map(|card| self.record(card)).collect(),
            self.too_deep || cards.next().is_some(),
        )
    }
}
