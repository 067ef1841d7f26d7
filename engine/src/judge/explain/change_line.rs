//! One line of an explanation.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::naming::selector;
use crate::judge::diff::Tree;
use crate::model::geometry::Rect;

/// A change that no clause accounts for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct ChangeLine {
    pub kind: String,
    /// The nearest target, a pair of targets, or `page`.
    pub target: String,
    /// The element, or the first of several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub property: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// That element's box in the picture of the whole page: the baseline's, if it was removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#box: Option<Rect>,
    /// How many elements changed in this way.
    pub count: usize,
    /// How many more moved or changed their size as a result.
    pub knock_on: usize,
    /// All of the above in one phrase.
    pub description: String,
}

impl ChangeLine {
    /// A line that names a node and its place, and says nothing of it yet.
    pub(super) fn about(tree: &Tree, index: usize) -> Self {
        Self {
            target: tree.nearest_target(index).to_string(),
            selector: Some(selector(tree, index)),
            r#box: Some(tree.area(tree.element(index)).rect()),
            ..Self::default()
        }
    }
}
