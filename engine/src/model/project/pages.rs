//! Adding pages to a config and dropping others, as a change asks for.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Config, PagePath};
use crate::model::json;
use crate::model::name::Name;

/// The pages that a change adds, and those that it drops.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PageEdits {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub added: BTreeMap<Name, PagePath>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<Name>,
}

impl PageEdits {
    /// Whether the pages stay as they are.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.dropped.is_empty()
    }
}

impl Config {
    /// The config as it is once these edits are made. The file may have some of them already.
    pub fn with_pages(&self, edits: &PageEdits) -> Result<Self, String> {
        if edits.is_empty() {
            return Ok(self.clone());
        }
        let mut document = Arc::unwrap_or_clone(self.document.clone());
        let pages = document.get_mut("pages").and_then(|pages| pages.as_object_mut());
        let pages = pages.ok_or("adding or dropping a page needs a config with `schemaVersion` 2.0.0")?;
        for (name, path) in &edits.added {
            let page = pages.entry(name.as_str()).or_insert_with(|| json!({ "path": path }));
            if page["path"] != path.as_str() {
                return Err(format!("the config has a page `{name}` at {}; choose another name", page["path"]));
            }
        }
        pages.retain(|name, _| edits.dropped.iter().all(|dropped| dropped.as_str() != name));
        Self::read(&document).map_err(|problem| format!("with those pages, the config would be invalid {problem}"))
    }

    /// The text of its file.
    pub fn to_json(&self) -> Vec<u8> {
        json::pretty(&*self.document)
    }
}
