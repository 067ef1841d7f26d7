//! Reading the files that people give us.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use observer_engine::json::{self, MAX_BYTES};
use observer_engine::observation::Sourced;
use serde::Deserialize;
use serde_json::Value;

use super::{Error, Result};

/// A file's bytes, unless it is past the limit. The error does not name the file.
pub(crate) fn read_bounded(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 > MAX_BYTES => {
            Err(format!("the file is larger than the limit of {} MiB", MAX_BYTES >> 20))
        }
        Ok(_) => Ok(bytes),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err("there is no such file; check the path".into()),
        Err(error) => Err(format!("the file cannot be read: {error}")),
    }
}

pub(crate) fn read_document(path: &Path) -> Result<Value, String> {
    json::value(&read_bounded(path)?).map_err(|error| error.to_string())
}

/// A JSON object from a file that a flag names.
pub fn read_json(path: &Path) -> Result<Sourced<Value>> {
    let source = path.display().to_string();
    let object = read_document(path)
        .and_then(|value| if value.is_object() { Ok(value) } else { Err("at $: expected an object".into()) });
    Ok(Sourced { value: object.map_err(|problem| Error::Usage(format!("{source}: {problem}")))?, source })
}

/// The list in a targets file.
pub fn read_targets(path: &Path) -> Result<Sourced<Vec<Value>>> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct TargetsFile {
        targets: Vec<Value>,
    }
    let Sourced { source, value } = read_json(path)?;
    let file = TargetsFile::deserialize(value)
        .map_err(|problem| Error::Usage(format!("{source}: at $: {problem} (the file is {{\"targets\": [...]}})")))?;
    Ok(Sourced { source, value: file.targets })
}
