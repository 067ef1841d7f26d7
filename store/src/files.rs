//! File operations that leave either the old content or the new, whenever the process dies.

use std::fs::{self, File};
use std::io::{self, Write};

use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

use crate::{At, StoreError};

/// Starts the name of everything that is still being written.
pub const STAGING_PREFIX: &str = ".tmp-";

/// The content of a file that need not exist.
pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, StoreError> {
    if_present(fs::read(path)).at(path)
}

/// All that is in a folder that need not exist, apart from what is still being written.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>, StoreError> {
    let entries = if_present(fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>)).at(folder)?;
    let is_finished = |entry: &&fs::DirEntry| !entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX);
    Ok(entries.iter().flatten().filter(is_finished).map(fs::DirEntry::path).collect())
}

/// A file that cannot be looked at is not thereby absent. Reading it gives the error.
pub fn may_exist(path: &Path) -> bool {
    path.try_exists().unwrap_or_else(|error| error.kind() != io::ErrorKind::NotADirectory)
}

/// Turns "not found" into `None`.
pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// Replaces a file, and returns once the new content would survive a power cut.
pub fn replace_durably(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    create_dirs(parent(path))?;
    let file = staged(path, bytes).at(path)?;
    file.as_file().sync_all().at(path)?;
    file.persist(path).map_err(io::Error::from).at(path)?;
    sync_parent(path)
}

/// Removes a file if it is there, and returns once it would stay away after a power cut.
pub fn remove_durably(path: &Path) -> Result<(), StoreError> {
    if_present(fs::remove_file(path)).at(path)?;
    if parent(path).try_exists().at(path)? { sync_parent(path) } else { Ok(()) }
}

/// Moves a file or a folder, and returns once it would stay moved after a power cut.
pub fn move_durably(from: &Path, to: &Path) -> Result<(), StoreError> {
    create_dirs(parent(to))?;
    fs::rename(from, to).at(to)?;
    sync_parent(to).and_then(|()| sync_parent(from))
}

/// Replaces a file that can be made again, so it need not be synced.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), StoreError> {
    fs::create_dir_all(parent(path)).at(path)?;
    staged(path, bytes).and_then(|file| Ok(file.persist(path)?)).map(drop).at(path)
}

/// Creates a folder with all its files at once. It fails if the folder already holds anything.
pub fn create_folder(path: &Path, files: &[(&str, &[u8])]) -> Result<(), StoreError> {
    let create = || {
        fs::create_dir_all(parent(path))?;
        let staging = staging(0o777).tempdir_in(parent(path))?;
        files.iter().try_for_each(|(name, bytes)| fs::write(staging.path().join(name), bytes))?;
        fs::rename(staging.path(), path)
    };
    create().at(path)
}

/// Waits for an exclusive lock, which lasts until the file is dropped or the process dies.
pub fn lock(path: &Path) -> Result<File, StoreError> {
    if cfg!(not(unix)) {
        // Elsewhere a lock also keeps readers out, and a folder cannot be synced.
        return Err(io::Error::new(io::ErrorKind::Unsupported, "writing a log needs Unix; use WSL")).at(path);
    }
    create_dirs(parent(path))?;
    let file = File::options().read(true).append(true).create(true).open(path).at(path)?;
    file.lock().at(path)?;
    Ok(file)
}

fn create_dirs(path: &Path) -> Result<(), StoreError> {
    if path.is_dir() {
        return Ok(());
    }
    create_dirs(parent(path))?;
    fs::create_dir_all(path).at(path)?;
    sync_parent(path)
}

/// Returns once the name `path`, or its absence, would survive a power cut.
pub(crate) fn sync_parent(path: &Path) -> Result<(), StoreError> {
    File::open(parent(path)).and_then(|folder| folder.sync_all()).at(parent(path))
}

/// A temporary file beside `path`, to be renamed to it.
pub fn staged(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = staging(0o666).tempfile_in(parent(path))?;
    file.write_all(bytes)?;
    Ok(file)
}

/// The umask narrows `mode`, as it does for any new file.
fn staging(#[cfg_attr(not(unix), expect(unused))] mode: u32) -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(STAGING_PREFIX);
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    builder
}

/// Whether `path` still names this open file.
pub(crate) fn is_same(file: &File, path: &Path) -> io::Result<bool> {
    Ok(same_file::Handle::from_file(file.try_clone()?)? == same_file::Handle::from_path(path)?)
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
