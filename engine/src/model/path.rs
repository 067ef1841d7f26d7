//! Paths that cannot leave the folder they are relative to.

use serde::{Deserialize, Serialize};

use crate::model::bounded::Invalid;

text_type!(
    /// A `/`-separated path below the project root.
    #[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
    RelativePath,
    "a `/`-separated relative path without `\\`, `:`, or empty, `.` or `..` segments",
    |text| !b"\\:\0".iter().any(|byte| text.as_bytes().contains(byte)) && text.split('/').all(|segment| !matches!(segment, "" | "." | ".."))
);

/// The folder of a project's log, blobs, index and views.
pub const STATE_DIR: &str = ".frontend-observer";
/// The folder of the views that the project commands write.
pub const EVIDENCE_DIR: &str = ".frontend-observer/evidence";

impl RelativePath {
    /// A folder below [`EVIDENCE_DIR`]. The segments come from types that are safe as file names.
    pub(crate) fn in_evidence(segments: &[&str]) -> Self {
        Self([&[EVIDENCE_DIR], segments].concat().join("/"))
    }

    /// The part below `folder`, if this path lies in it.
    pub fn below(&self, folder: &str) -> Option<&str> {
        self.0.strip_prefix(folder)?.strip_prefix('/')
    }

    /// `name` comes from a type that is safe as a file name.
    pub(crate) fn child(&self, name: &str) -> Self {
        Self([self.as_str(), name].join("/"))
    }

    /// The folder and the last segment.
    pub fn split(&self) -> Option<(Self, &str)> {
        self.0.rsplit_once('/').map(|(folder, name)| (Self(folder.into()), name))
    }

    pub(crate) fn last_segment(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or(&self.0)
    }
}

/// Where a format command writes, relative to the working directory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct OutputLocation(String);

inline_schema!(OutputLocation, |_| { "type": "string" });

impl OutputLocation {
    /// With `/` between its segments, and `.` if it has none.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&RelativePath> for OutputLocation {
    fn from(path: &RelativePath) -> Self {
        Self(path.0.clone())
    }
}

impl TryFrom<String> for OutputLocation {
    type Error = Invalid;

    fn try_from(typed: String) -> Result<Self, Invalid> {
        let slashed = typed.replace('\\', "/");
        let has_drive = matches!(slashed.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
        let segments: Vec<&str> = slashed.split('/').filter(|segment| !matches!(*segment, "" | ".")).collect();
        if slashed.starts_with('/') || has_drive || segments.contains(&"..") {
            return Err(Invalid::text(&typed, "a relative path without `..`"));
        }
        Ok(Self(if segments.is_empty() { ".".into() } else { segments.join("/") }))
    }
}
