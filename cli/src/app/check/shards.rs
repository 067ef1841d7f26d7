//! A check on several machines. Each captures a shard into a file, and one more judges all of those as a single act.
//!
//! A shard's file is a zip archive with `shard.json`, and with each blob under its digest.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use observer_engine::model::blob::{Blobs, NewBlobs};
use observer_engine::model::bounded::listed;
use observer_engine::model::capture::Capture;
use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::id::Digest;
use observer_engine::model::json;
use observer_engine::model::name::SceneName;
use observer_store::{At, files};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::app::log::StoredBlobs;
use crate::app::project::{Error, Result, state_of_sources};
use crate::app::scenes::{CaptureOrder, Deliver, Progress, SceneSource, Shard, WantedScene};

const LISTING: &str = "shard.json";
const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Listing {
    shard: Shard,
    /// What must be the same on every machine, each by the words that name it.
    run: BTreeMap<String, Digest>,
    scenes: BTreeMap<SceneName, Result<Capture, Diagnostic>>,
    gone: Vec<SceneName>,
}

fn run_of(order: &CaptureOrder) -> BTreeMap<String, Digest> {
    let scene = |scene: &WantedScene| {
        (scene.name.clone(), scene.config.recorded(), scene.compared_with.as_ref().map(|baseline| baseline.manifest))
    };
    let mut flags = order.options.overrides.clone();
    flags.clauses.clear();
    let parts = [
        ("version of frontend-observer", env!("CARGO_PKG_VERSION").to_owned()),
        ("commit or edit", state_of_sources(order.project.root())),
        ("config", Digest::of(&order.config.to_json()).to_string()),
        ("baseline or change", json::compact(&Vec::from_iter(order.scenes.iter().map(scene)))),
        ("flag", json::compact(&flags)),
    ];
    parts.into_iter().map(|(name, value)| (name.into(), Digest::of(value.as_bytes()))).collect()
}

/// Captures the order's shard into a file, and gives the number of its scenes.
pub(super) fn write_shard(
    source: &mut dyn SceneSource,
    order: &CaptureOrder,
    shard: Shard,
    output: &Path,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<usize> {
    let run = run_of(order);
    let scenes = Mutex::new(BTreeMap::new());
    let total = order.scenes.len().div_ceil(shard.count as usize);
    let gone = source.capture(order, &|scene, captured, _| {
        progress(Progress { scene, outcome: if captured.is_ok() { "captured" } else { "failed" }, total });
        scenes.lock().unwrap_or_else(PoisonError::into_inner).insert(scene.clone(), captured);
        Ok(())
    })?;
    let listing = Listing { shard, run, scenes: scenes.into_inner().unwrap_or_else(PoisonError::into_inner), gone };
    let staged = files::staged(output, b"").at(output)?;
    write_archive(&listing, &StoredBlobs::of(order.project), staged.as_file()).at(output)?;
    staged.persist(output).map_err(|failure| failure.error).at(output)?;
    Ok(listing.scenes.len())
}

fn write_archive(listing: &Listing, blobs: &dyn Blobs, file: &File) -> io::Result<()> {
    let mut zip = ZipWriter::new(BufWriter::new(file));
    zip.start_file(LISTING, SimpleFileOptions::default())?;
    zip.write_all(json::compact(listing).as_bytes())?;
    for digest in BTreeSet::from_iter(listing.scenes.values().flatten().flat_map(Capture::blobs)) {
        let bytes = blobs.get(&digest).map_err(io::Error::other)?;
        let method =
            if bytes.starts_with(b"\x89PNG") { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        zip.start_file(digest.to_string(), SimpleFileOptions::default().compression_method(method))?;
        zip.write_all(&bytes)?;
    }
    zip.finish()?.flush()
}

/// The scene source that yields what the shards' files hold.
pub(super) struct Joined<'a> {
    pub files: &'a [PathBuf],
}

impl SceneSource for Joined<'_> {
    fn capture(&mut self, order: &CaptureOrder, deliver: Deliver) -> Result<Vec<SceneName>> {
        let mut shards = self.files.iter().map(|path| ShardFile::open(path)).collect::<Result<Vec<_>>>()?;
        refuse_unless_whole(&shards, &run_of(order))?;
        let blobs = StoredBlobs::of(order.project);
        shards.par_iter_mut().try_for_each(|shard| shard.deliver_all(&blobs, deliver))?;
        let gone: BTreeSet<_> = shards.into_iter().flat_map(|shard| shard.listing.gone).collect();
        Ok(order.scenes.iter().map(|scene| scene.name.clone()).filter(|name| gone.contains(name)).collect())
    }
}

fn refuse_unless_whole(shards: &[ShardFile], run: &BTreeMap<String, Digest>) -> Result<()> {
    let count = shards[0].listing.shard.count;
    let mut missing: BTreeSet<u32> = (1..=count).collect();
    for ShardFile { path, listing, .. } in shards {
        if let Some((what, _)) = run.iter().find(|(what, digest)| listing.run.get(*what) != Some(digest)) {
            return Err(refused(path, format!("it was captured with another {what}; capture the shards again")));
        }
        if listing.shard.count != count {
            return Err(refused(path, format!("it is shard {}, and the first file is one of {count}", listing.shard)));
        }
        if !missing.remove(&listing.shard.number) {
            return Err(refused(path, format!("shard {} is given twice; give each once", listing.shard)));
        }
    }
    if missing.is_empty() {
        return Ok(());
    }
    let missing = listed(missing.into_iter().map(|number| Shard { number, count }));
    Err(Diagnostic::invalid(format!("no file has shard {missing}; give the files of all {count}")).into())
}

fn refused(path: &Path, problem: impl std::fmt::Display) -> Error {
    Diagnostic::invalid(format!("{}: {problem}", path.display())).into()
}

struct ShardFile<'a> {
    path: &'a Path,
    listing: Listing,
    archive: ZipArchive<BufReader<File>>,
}

impl<'a> ShardFile<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let read = || -> io::Result<Self> {
            let mut archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
            let listing = serde_json::from_slice(&read_entry(&mut archive, LISTING)?)?;
            Ok(Self { path, listing, archive })
        };
        read().map_err(|error| refused(path, format!("it is no shard ({error}); give the files that `--shard` wrote")))
    }

    fn deliver_all(&mut self, blobs: &StoredBlobs, deliver: Deliver) -> Result<()> {
        for (scene, captured) in std::mem::take(&mut self.listing.scenes) {
            let mut new = NewBlobs::default();
            for digest in captured.iter().flat_map(Capture::blobs) {
                let bytes = read_entry(&mut self.archive, &digest.to_string());
                if !bytes.is_ok_and(|bytes| new.add(bytes) == digest) {
                    return Err(refused(self.path, format!("the evidence of {scene} is damaged; capture it again")));
                }
            }
            blobs.store(&new)?;
            deliver(&scene, captured, &|_| Vec::new())?;
        }
        Ok(())
    }
}

/// One that is longer than any real one is cut off, and is then not what it should be.
fn read_entry(archive: &mut ZipArchive<BufReader<File>>, name: &str) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    archive.by_name(name)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
