//! Where in the app's source something on a page comes from. It only explains a finding: no verdict rests on it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A question about one element of a page that has just been captured.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SourceQuery {
    /// The element's index in the snapshot.
    pub node: usize,
    /// The CSS property whose rule is wanted, if a style was edited.
    pub property: Option<String>,
    /// The element's new text or class, by which its line in a component can be found.
    pub clue: String,
    /// Whether the element has other classes than it had, so that the edit may be in its markup.
    pub has_new_classes: bool,
}

/// A place in the app's source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    /// From the project's folder. For a file that is not in there, its path on the server.
    pub file: String,
    /// From 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The rule or the component, such as `.card { padding }` or `<Badge>`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        self.name.iter().try_for_each(|name| write!(f, " {name}"))
    }
}
