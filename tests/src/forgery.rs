//! What someone who can write a project's folder, or a bundle, could do to it.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use observer_engine::model::id::ActId;
use observer_engine::model::json;
use observer_store::{Entry, Log, NewEntry, Position};
use serde_json::Value;

use crate::Workspace;

/// An entry of a log that is being written again.
#[derive(Clone)]
pub struct Forged {
    pub act: Value,
    pub signature: Vec<u8>,
    /// The id that it had, by which later acts name it. An act that is new to the log has none.
    pub former_id: Option<String>,
}

impl Workspace {
    /// Writes the log again from edited acts, with every id and hash made anew. Signatures stay as `edit` leaves them.
    pub fn forge(&self, edit: impl FnOnce(&mut Vec<Forged>)) {
        let mut acts = self.forgeable();
        edit(&mut acts);
        let mut new_ids = Vec::<(String, String)>::new();
        let mut entries = Vec::new();
        for Forged { act, signature, former_id } in acts {
            let text = new_ids.iter().fold(act.to_string(), |text, (former, new)| text.replace(former, new));
            let mut act: Value = serde_json::from_str(&text).unwrap();
            act["uses"].as_array_mut().unwrap().sort_by_key(Value::to_string);
            let bytes = json::canonical(&act);
            if let Some(former) = former_id {
                new_ids.push((former, ActId::of(&bytes).to_string()));
            }
            entries.push(NewEntry { stream: act["stream"].as_str().unwrap().into(), act: bytes, signature });
        }
        let folder = self.path(&self.stored("log"));
        std::fs::remove_dir_all(&folder).unwrap();
        Log::at(&folder).lock().unwrap().append(Position::START, entries).unwrap();
        for derived in [".frontend-observer/evidence", &self.stored("index")] {
            std::fs::remove_dir_all(self.path(derived)).ok();
        }
        std::fs::remove_file(self.path(".frontend-observer/catalog.json")).ok();
    }

    /// The log's entries, as [`Self::forge`] hands them to its edit.
    pub fn forgeable(&self) -> Vec<Forged> {
        let entries = Log::at(self.path(&self.stored("log"))).read(Position::START).unwrap().flat_map(Result::unwrap);
        let open = |entry: Entry| Forged {
            act: serde_json::from_slice(&entry.act).unwrap(),
            signature: entry.signature,
            former_id: Some(ActId::of(&entry.act).to_string()),
        };
        entries.map(open).collect()
    }

    /// The file that holds the blob with this digest, as a path in the project.
    pub fn blob(&self, digest: &Value) -> String {
        let files = self.files(&self.stored("blobs"));
        let file = files.keys().find(|file| file.file_stem().unwrap() == digest.as_str().unwrap()).unwrap();
        self.stored(&format!("blobs/{}", file.display()))
    }

    /// The files in a ZIP archive, by name.
    pub fn unzip(&self, file: &str) -> BTreeMap<String, Vec<u8>> {
        let mut zip = zip::ZipArchive::new(std::fs::File::open(self.path(file)).unwrap()).unwrap();
        let count = zip.len();
        let read = |index| {
            let (mut file, mut content) = (zip.by_index(index).unwrap(), Vec::new());
            file.read_to_end(&mut content).unwrap();
            (file.name().unwrap().into_owned(), content)
        };
        (0..count).map(read).collect()
    }
}

pub fn zipped(files: &BTreeMap<String, Vec<u8>>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
