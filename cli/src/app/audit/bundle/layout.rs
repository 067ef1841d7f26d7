//! Which files a bundle has. They are named entry by entry, so neither a writer nor a verifier holds them all.

use std::collections::BTreeSet;

use observer_engine::history::Body;
use observer_engine::history::trust::TrustBody;
use observer_engine::model::artifact::Time;
use observer_engine::model::blob::Blobs;
use observer_engine::model::id::Digest;
use observer_engine::model::json;
use observer_migrations::Content;
use observer_store::{Checkpoint, Entry, Head};

use super::about::{ABOUT, About};
use super::selection::Selection;
use super::story::Story;
use crate::app::log::Recorded;

pub const ENTRIES: &str = "entries.txt";
/// The page holds no data, so it may differ between versions. `observer_migrations::bundle_2` knows each of them.
pub const PAGE: [(&str, &str); 2] = [
    ("index.html", include_str!("../../../../templates/bundle/index.html")),
    ("page.js", include_str!("../../../../templates/bundle/page.js")),
];

/// A file's name and its content.
pub type File = (String, Content);

/// The file with an entry's act.
pub fn act_file(seq: u64) -> String {
    format!("acts/{seq:08}.json")
}

/// The file with that act's signature.
pub fn signature_file(seq: u64) -> String {
    format!("acts/{seq:08}.sig")
}

pub fn blob_file(digest: Digest) -> String {
    format!("blobs/{digest}")
}

pub struct Layout<'a> {
    about: &'a About,
    selection: &'a Selection,
    headers: String,
    head: Head,
    newest: Option<Time>,
    story: Story,
    /// The blobs that the acts so far pin, and that are not withdrawn.
    pub evidence: BTreeSet<Digest>,
}

impl<'a> Layout<'a> {
    pub fn new(about: &'a About, selection: &'a Selection) -> Self {
        let (headers, story, evidence) = Default::default();
        Self { about, selection, headers, head: Head::EMPTY, newest: None, story, evidence }
    }

    /// The files of the chain's next entry.
    pub fn add(&mut self, entry: &Entry) -> Result<Vec<File>, String> {
        self.headers += &(entry.header() + "\n");
        self.head = entry.head();
        if entry.act.is_empty() || !self.selection.has(entry) {
            return Ok(Vec::new());
        }
        let recorded = Recorded::unverified(entry.clone())?.recorded;
        self.newest = Some(recorded.act.time);
        self.evidence.extend(self.selection.evidence(&recorded.act.body));
        if let Body::Trust(TrustBody::Redact { blobs, .. }) = &recorded.act.body {
            self.evidence.retain(|digest| !blobs.contains(digest));
        }
        self.story.add(&recorded, self.selection);

        let mut files = vec![(act_file(entry.seq), Content::Made(recorded.bytes))];
        if !recorded.signature.is_empty() {
            files.push((signature_file(entry.seq), Content::Made(recorded.signature)));
        }
        Ok(files)
    }

    /// The files about the chain as a whole, which every format has.
    pub fn chain_files(&self) -> Result<[File; 3], String> {
        let time = self.newest.ok_or("there is no act")?.to_string();
        // A signature would make two bundles of one log differ, and this checkpoint anchors nothing anyway.
        let checkpoint = Checkpoint { project: self.about.project.to_string(), head: self.head, time };
        let files = [
            (ABOUT, json::pretty(self.about)),
            (ENTRIES, self.headers.clone().into()),
            ("checkpoint.txt", checkpoint.text().into()),
        ];
        Ok(files.map(|(name, bytes)| (name.into(), Content::Made(bytes))))
    }

    /// The blobs, and what the page shows. They follow the last entry.
    pub fn evidence_files(self, blobs: &dyn Blobs) -> Result<Vec<File>, String> {
        let story = self.story.script(self.about, self.head, &self.evidence, blobs)?;
        let blobs = self.evidence.into_iter().map(|digest| (blob_file(digest), Content::Blob(digest)));
        Ok(blobs.chain([("story.js".into(), Content::Made(story))]).collect())
    }
}
