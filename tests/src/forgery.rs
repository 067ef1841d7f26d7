//! What someone who can write a project's folder, or a bundle, could do to it.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use observer_engine::id::ActId;
use observer_engine::json;
use observer_store::{Log, NewEntry, Position};
use serde_json::Value;

use crate::{Outcome, Workspace};

/// An act, and its signature.
pub type Forged = (Value, Vec<u8>);

impl Workspace {
    /// Writes the log again from edited acts, with every id and hash made anew. Signatures stay as `edit` leaves them.
    pub fn forge(&self, edit: impl FnOnce(&mut Vec<Forged>)) {
        let (folder, mut renamed) = (self.path(".frontend-observer/log"), Vec::<(String, String)>::new());
        let entries = Log::at(&folder).read(Position::START).unwrap().flat_map(Result::unwrap);
        let mut acts: Vec<Forged> =
            entries.map(|entry| (serde_json::from_slice(&entry.act).unwrap(), entry.signature)).collect();
        acts.iter_mut().for_each(|(act, _)| act["was"] = ActId::of(&json::canonical(act)).to_string().into());
        edit(&mut acts);
        let entry = |(mut act, signature): Forged| {
            let was = act.as_object_mut().unwrap().shift_remove("was");
            act =
                serde_json::from_str(&renamed.iter().fold(act.to_string(), |text, (old, new)| text.replace(old, new)))
                    .unwrap();
            act["uses"].as_array_mut().unwrap().sort_by_key(Value::to_string);
            let bytes = json::canonical(&act);
            renamed.extend(was.map(|was| (was.as_str().unwrap().into(), ActId::of(&bytes).to_string())));
            NewEntry { stream: act["stream"].as_str().unwrap().into(), act: bytes, signature }
        };
        let entries = acts.into_iter().map(entry).collect();
        std::fs::remove_dir_all(&folder).unwrap();
        Log::at(&folder).lock().unwrap().append(Position::START, entries).unwrap();
        for derived in ["evidence", "index"] {
            std::fs::remove_dir_all(self.path(&format!(".frontend-observer/{derived}"))).ok();
        }
        std::fs::remove_file(self.path(".frontend-observer/catalog.json")).ok();
    }

    /// Another folder with the same files.
    pub fn copy(&self) -> Self {
        let copy = Self::default();
        // With their times, by which an index knows that its log has not been edited.
        let copied = self.program("cp", &["-a", "."]).arg(copy.path("")).output().unwrap();
        Outcome::from(copied).exits(0);
        copy
    }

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
