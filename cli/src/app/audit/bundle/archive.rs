//! The ZIP file of a bundle. One from elsewhere is refused on its directory alone, and is never unpacked to disk.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use observer_engine::history::Refusal;
use observer_engine::model::blob::Blobs;
use observer_engine::model::bounded::quoted;
use observer_engine::model::path::RelativePath;
use observer_migrations::Content;
use observer_store::files;
use tempfile::NamedTempFile;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::layout::File as NamedContent;
use crate::app::project::{Error, Result};

const MAX_FILES: usize = 500_000;
const MAX_FILE_BYTES: u64 = 256 << 20;
const MAX_TOTAL_BYTES: u64 = 16 << 30;

fn check_count(count: usize) -> Result<(), String> {
    if count > MAX_FILES {
        return Err(format!("it has more than {MAX_FILES} files"));
    }
    Ok(())
}

/// `total` is the size of the files up to this one.
fn check_size(name: &str, size: u64, total: u64) -> Result<(), String> {
    if size > MAX_FILE_BYTES {
        return Err(format!("{} has more than {} MiB", quoted(name), MAX_FILE_BYTES >> 20));
    }
    if total > MAX_TOTAL_BYTES {
        return Err(format!("its files have more than {} GiB", MAX_TOTAL_BYTES >> 30));
    }
    Ok(())
}

/// It takes its name only when it is finished.
pub struct NewArchive<'a> {
    output: &'a Path,
    blobs: &'a dyn Blobs,
    zip: ZipWriter<BufWriter<NamedTempFile>>,
    count: usize,
    total_bytes: u64,
}

fn failure(output: &Path, problem: impl std::fmt::Display) -> Error {
    Error::project("bundle-failure", format!("{}: {problem}", output.display()))
}

impl<'a> NewArchive<'a> {
    pub fn create(output: &'a Path, blobs: &'a dyn Blobs) -> Result<Self> {
        if let Some(folder) = output.parent() {
            fs::create_dir_all(folder).map_err(|error| failure(output, error))?;
        }
        let staged = files::staged(output, b"").map_err(|error| failure(output, error))?;
        Ok(Self { output, blobs, zip: ZipWriter::new(BufWriter::new(staged)), count: 0, total_bytes: 0 })
    }

    pub fn add(&mut self, files: impl IntoIterator<Item = NamedContent>) -> Result<()> {
        for (name, content) in files {
            let bytes = match content {
                Content::Made(bytes) => bytes,
                Content::Blob(digest) => self.blobs.get(&digest).map_err(Refusal::Evidence)?,
            };
            self.count += 1;
            self.total_bytes += bytes.len() as u64;
            check_count(self.count)
                .and_then(|()| check_size(&name, bytes.len() as u64, self.total_bytes))
                .map_err(|problem| failure(self.output, format!("{problem}; bundle one change, or use `sync`")))?;
            let method =
                if bytes.starts_with(b"\x89PNG") { CompressionMethod::Stored } else { CompressionMethod::Deflated };
            let options = SimpleFileOptions::default()
                .compression_method(method)
                .last_modified_time(zip::DateTime::default())
                .unix_permissions(0o644);
            self.zip.start_file(name, options).map_err(|error| failure(self.output, error))?;
            self.zip.write_all(&bytes).map_err(|error| failure(self.output, error))?;
        }
        Ok(())
    }

    /// Gives the number of its files.
    pub fn finish(self) -> Result<usize> {
        let buffered = self.zip.finish().map_err(|error| failure(self.output, error))?;
        let staged = buffered.into_inner().map_err(|error| failure(self.output, error))?;
        staged.persist(self.output).map_err(|error| failure(self.output, error))?;
        Ok(self.count)
    }
}

pub struct Archive {
    zip: Mutex<ZipArchive<BufReader<File>>>,
    /// Each file's place in the directory, and its size.
    files: BTreeMap<String, (usize, u64)>,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, String> {
        let unreadable = |error: zip::result::ZipError| format!("it is not a readable ZIP file ({error})");
        let mut zip = ZipArchive::new(BufReader::new(File::open(path).map_err(|error| error.to_string())?))
            .map_err(unreadable)?;
        check_count(zip.len())?;
        if zip.has_duplicate_names() {
            return Err("two of its files have the same name".into());
        }
        let mut files = BTreeMap::new();
        let mut total = 0u64;
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index).map_err(unreadable)?;
            let name = file.name().map_err(unreadable)?.into_owned();
            total = total.saturating_add(file.size());
            check_size(&name, file.size(), total)?;
            if name.trim_end_matches('/').parse::<RelativePath>().is_err() {
                return Err(format!("the path {} leads out of it", quoted(&name)));
            } else if file.is_symlink() {
                return Err(format!("{} is a link", quoted(&name)));
            } else if !file.is_dir() && files.insert(name, (index, file.size())).is_some() {
                return Err("two of its files have the same name".into());
            }
        }
        Ok(Self { zip: zip.into(), files })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        let &(index, size) = self.files.get(name).ok_or_else(|| format!("{name} is missing"))?;
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = Vec::new();
        let read = zip
            .by_index(index)
            .map_err(std::io::Error::from)
            .and_then(|file| file.take(size + 1).read_to_end(&mut bytes));
        match read {
            Ok(length) if length as u64 == size => Ok(bytes),
            Ok(_) => Err(format!("{name} does not have the size that it claims")),
            Err(error) => Err(format!("{name} cannot be read: {error}")),
        }
    }
}
