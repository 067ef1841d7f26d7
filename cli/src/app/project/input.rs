//! Reading the files that people give us.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use observer_engine::judge::design::MAX_IMAGE_BYTES;
use observer_engine::model::bounded::quoted;
use observer_engine::model::json::{self, MAX_BYTES};
use observer_engine::model::observation::Sourced;
use serde_json::Value;

use super::error::{Error, Result};

/// A file's bytes, or one more than `limit` of them. The error does not name the file.
fn read_start(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)) {
        Ok(_) => Ok(bytes),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err("there is no such file; check the path".into()),
        Err(error) => Err(format!("the file cannot be read: {error}")),
    }
}

pub(crate) fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>, String> {
    const MIB: u64 = 1 << 20;
    let bytes = read_start(path, limit)?;
    if bytes.len() as u64 <= limit {
        Ok(bytes)
    } else if limit.is_multiple_of(MIB) {
        Err(format!("the file is larger than the limit of {} MiB", limit / MIB))
    } else {
        Err(format!("the file is larger than the limit of {limit} bytes"))
    }
}

pub(crate) fn read_bounded(path: &Path) -> Result<Vec<u8>, String> {
    read_at_most(path, MAX_BYTES)
}

/// An image file, or enough of it to show that it is too large.
pub(crate) fn read_image(path: &Path) -> Result<Sourced<Vec<u8>>> {
    let source = path.display().to_string();
    let bytes = read_start(path, MAX_IMAGE_BYTES as u64);
    Ok(Sourced { value: bytes.map_err(|problem| Error::Usage(format!("{source}: {problem}")))?, source })
}

pub(crate) fn read_document(path: &Path) -> Result<Value, String> {
    json::value(&read_bounded(path)?).map_err(|error| error.to_string())
}

/// A JSON object from a file that a flag names.
pub(crate) fn read_json(path: &Path) -> Result<Sourced<Value>> {
    let source = path.display().to_string();
    let value = read_document(path).map_err(|problem| Error::Usage(format!("{source}: {problem}")))?;
    if !value.is_object() {
        return Err(Error::Usage(format!("{source}: at $: expected an object")));
    }
    Ok(Sourced { source, value })
}

/// The value in a file that has this one key.
pub(crate) fn read_wrapped(path: &Path, key: &str) -> Result<Sourced<Value>> {
    let Sourced { source, mut value } = read_json(path)?;
    let problem = match value.as_object().and_then(|members| members.keys().find(|other| *other != key)) {
        Some(other) => format!("unknown field {}", quoted(other)),
        None if value.get(key).is_none() => format!("missing field `{key}`"),
        None => return Ok(Sourced { source, value: value[key].take() }),
    };
    Err(Error::Usage(format!("{source}: at $: {problem} (the file is {{\"{key}\": [...]}})")))
}

/// The list in a targets file.
pub(crate) fn read_targets(path: &Path) -> Result<Sourced<Vec<Value>>> {
    match read_wrapped(path, "targets")? {
        Sourced { source, value: Value::Array(value) } => Ok(Sourced { source, value }),
        Sourced { source, .. } => Err(Error::Usage(format!("{source}: at $.targets: expected a list"))),
    }
}

/// A bounded context that another run or tool made.
pub(crate) fn read_context(path: &Path) -> Result<Value> {
    let document =
        read_at_most(path, 2_000_000).and_then(|bytes| json::value(&bytes).map_err(|error| error.to_string()));
    document.map_err(|problem| Error::Usage(format!("{}: {problem}", path.display())))
}
