//! A case: an edit to a small page, and the two captures that were recorded of it.
//!
//! The recorder, `tests/examples/record_cases.rs`, is built with this file too.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use observer_engine::model::id::Digest;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The file `sources/PAGE.toml`, which lists the edits to `sources/PAGE.html`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edits {
    /// The keys of a page in `frontend-observer.json`, and `viewport` for its size.
    config: Map<String, Value>,
    cases: BTreeMap<String, Edit>,
}

/// What one case adds to the end of its page.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Edit {
    /// Keys that replace those of the page's config.
    config: Map<String, Value>,
    /// Markup for both sides. Each `[old|new]` in it stands for `old` before the edit, and for `new` after it.
    html: String,
    /// Styles that only the edited page has.
    css: String,
    /// A script that only the edited page runs.
    script: String,
}

/// All that the recorder serves and asks for when it captures one case.
#[derive(Serialize)]
pub struct Case {
    /// `PAGE/EDIT`, such as `dashboard/sidebar-narrowed`.
    pub name: String,
    pub config: Map<String, Value>,
    pub before: Page,
    pub after: Page,
}

/// One side of a case.
#[derive(Serialize)]
pub struct Page {
    pub html: String,
    /// The files that the markup names, by their addresses.
    pub images: BTreeMap<String, Vec<u8>>,
}

/// The file `recordings/PAGE/EDIT.json`. Its captures are as the log holds them, and name their blobs by digest.
#[derive(Serialize, Deserialize)]
pub struct Recording {
    /// The digest of the case as it was when it was recorded.
    pub source: Digest,
    pub before: Value,
    pub after: Value,
}

/// The folder that holds `sources/` and `recordings/`.
pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("engine").join("tests/cases")
}

/// The blobs of all recordings, in the product's own store.
pub fn blobs() -> observer_store::BlobStore {
    observer_store::BlobStore::at(folder().join("recordings/blobs"))
}

impl Case {
    /// Reads every case in `sources/`.
    pub fn all() -> Vec<Self> {
        let mut cases = Vec::new();
        let images_before = read_images("images");
        let mut images_after = images_before.clone();
        images_after.extend(read_images("images-after"));
        for file in files_in("sources").iter().filter(|file| file.extension().is_some_and(|kind| kind == "toml")) {
            let page = file.file_stem().unwrap().display();
            let base = fs::read_to_string(file.with_extension("html")).unwrap();
            let edits: Edits = toml::from_str(&fs::read_to_string(file).unwrap())
                .unwrap_or_else(|error| panic!("sources/{page}.toml: {error}"));
            for (name, edit) in edits.cases {
                let mut config = edits.config.clone();
                config.extend(edit.config.clone());
                cases.push(Self {
                    name: format!("{page}/{name}"),
                    config,
                    before: Page::new(format!("{base}{}", edit.before()), &images_before),
                    after: Page::new(format!("{base}{}", edit.after()), &images_after),
                });
            }
        }
        cases
    }

    pub fn digest(&self) -> Digest {
        Digest::of(&serde_json::to_vec(self).unwrap())
    }

    pub fn recording_file(&self) -> PathBuf {
        folder().join(format!("recordings/{}.json", self.name))
    }

    /// Reads its recording, which must be of the case as it stands.
    pub fn recording(&self) -> Result<Recording, String> {
        let name = &self.name;
        let advice = format!("run `make record-cases CASE={name}`");
        let stored = fs::read(self.recording_file()).map_err(|_| format!("{name} has no recording; {advice}"))?;
        let recording: Recording = serde_json::from_slice(&stored)
            .map_err(|error| format!("the recording of {name} cannot be read ({error}); {advice}"))?;
        if recording.source != self.digest() {
            return Err(format!("{name} was edited after it was recorded; {advice}"));
        }
        Ok(recording)
    }
}

impl Edit {
    fn before(&self) -> String {
        self.html_with(|old, _| old)
    }

    fn after(&self) -> String {
        let mut html = self.html_with(|_, new| new);
        if !self.css.is_empty() {
            html += &format!("<style>{}</style>", self.css);
        }
        if !self.script.is_empty() {
            html += &format!("<script>{}</script>", self.script);
        }
        html
    }

    /// The markup, with each `[old|new]` replaced by the one that `choose` gives.
    fn html_with<'a>(&'a self, choose: impl Fn(&'a str, &'a str) -> &'a str) -> String {
        let mut html = String::new();
        let mut rest = self.html.as_str();
        while let Some((shared, opened)) = rest.split_once('[') {
            let (choices, following) = opened.split_once(']').expect("each `[` in a case has its `]`");
            let (old, new) = choices.split_once('|').expect("each `[` in a case starts `[old|new]`");
            html += shared;
            html += choose(old, new);
            rest = following;
        }
        html + rest
    }
}

impl Page {
    fn new(html: String, images: &BTreeMap<String, Vec<u8>>) -> Self {
        let named = images.iter().filter(|(address, _)| html.contains(*address));
        Self { images: named.map(|(address, file)| (address.clone(), file.clone())).collect(), html }
    }
}

fn read_images(below_sources: &str) -> BTreeMap<String, Vec<u8>> {
    let read = |file: &PathBuf| (format!("/{}", file.file_name().unwrap().display()), fs::read(file).unwrap());
    files_in(&format!("sources/{below_sources}")).iter().map(read).collect()
}

/// The entries of a folder below [`folder`], in the order of their names.
pub fn files_in(relative: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder().join(relative)).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}
