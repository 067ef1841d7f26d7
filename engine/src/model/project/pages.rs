//! Adding pages to a config and dropping others, as a change asks for.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Config, PagePath};
use crate::model::json;
use crate::model::name::{Name, SceneName};

/// The pages that a change adds, and those that it drops.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PageEdits {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub added: BTreeMap<Name, PagePath>,
    /// New stories and scenes of tests, each with its viewports if it has not the usual ones.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub found: BTreeMap<Name, Vec<Name>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<Name>,
}

impl PageEdits {
    /// Whether the pages stay as they are.
    pub fn is_empty(&self) -> bool {
        self.new_names().next().is_none() && self.dropped.is_empty()
    }

    /// The pages, stories and scenes of tests that are added.
    pub fn new_names(&self) -> impl Iterator<Item = &Name> {
        self.added.keys().chain(self.found.keys())
    }
}

impl Config {
    /// The config as it is once these edits are made. The file may have some of them already.
    pub fn with_pages(&self, edits: &PageEdits) -> Result<Self, String> {
        if edits.is_empty() {
            return Ok(self.clone());
        }
        if !self.sees_whole_page() {
            return Err("adding or dropping a page needs a config with `schemaVersion` 2.0.0".into());
        }
        let mut document = Arc::unwrap_or_clone(self.document.clone());
        let mut pages = document["pages"].as_object().cloned().unwrap_or_default();
        for (name, path) in &edits.added {
            let page = pages.entry(name.as_str()).or_insert_with(|| json!({ "path": path }));
            if page["path"] != path.as_str() {
                return Err(format!("the config has a page `{name}` at {}; choose another name", page["path"]));
            }
        }
        pages.retain(|name, _| edits.dropped.iter().all(|dropped| dropped.as_str() != name));
        if !pages.is_empty() || document.get("pages").is_some() {
            document["pages"] = pages.into();
        }
        let listed = Self::read(&document);
        let listed = listed.map_err(|problem| format!("with those pages, the config would be invalid {problem}"))?;
        let is_kept = |scene: &SceneName| !edits.dropped.iter().any(|dropped| scene.is_of(dropped));
        let mut config = listed.with_found(self.scenes.iter().filter(|(scene, _)| is_kept(scene)));
        for (name, viewports) in &edits.found {
            config.scenes.extend(self.announced(name, viewports)?);
        }
        Ok(config)
    }

    /// The text of its file.
    pub fn to_json(&self) -> Vec<u8> {
        json::pretty(&*self.document)
    }
}
