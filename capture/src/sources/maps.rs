//! From a place in what a server sent to a place in what it was built from.

use std::collections::HashMap;

use serde_json::json;
use sourcemap::DecodedMap;
use url::Url;

use crate::tab::Tab;

/// Each map is fetched once, by the page and so under its network policy.
pub(super) struct SourceMaps<'a> {
    tab: &'a Tab,
    maps: HashMap<String, Option<DecodedMap>>,
    /// The address of each script's map.
    of_scripts: HashMap<String, Option<String>>,
}

/// A place in a served file, counted from 0.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub line: u32,
    pub column: u32,
}

impl<'a> SourceMaps<'a> {
    pub fn new(tab: &'a Tab) -> Self {
        Self { tab, maps: HashMap::new(), of_scripts: HashMap::new() }
    }

    /// The source and its line, from 1. `map` is the address of the map of the file at `base`.
    pub async fn original(&mut self, base: &str, map: &str, position: Position) -> Option<(String, usize)> {
        let base = Url::parse(base).ok();
        let address = Url::options().base_url(base.as_ref()).parse(map).ok()?;
        if !self.maps.contains_key(address.as_str()) {
            let text = self.fetch(address.as_str()).await;
            self.maps.insert(address.to_string(), text.and_then(|text| sourcemap::decode_slice(text.as_bytes()).ok()));
        }
        let token = self.maps[address.as_str()].as_ref()?.lookup_token(position.line, position.column)?;
        let source = token.get_source()?;
        let relative_to = if address.scheme() == "data" { base } else { Some(address) };
        let absolute = relative_to.and_then(|base| base.join(source).ok()).map_or(source.into(), String::from);
        Some((absolute, token.get_src_line() as usize + 1))
    }

    /// [`Self::original`], for a script that names its own map.
    pub async fn original_of_script(&mut self, script: &str, position: Position) -> Option<(String, usize)> {
        if !self.of_scripts.contains_key(script) {
            let text = self.fetch(script).await.unwrap_or_default();
            let map = text.rsplit_once("# sourceMappingURL=").and_then(|(_, rest)| rest.split_whitespace().next());
            self.of_scripts.insert(script.into(), map.map(String::from));
        }
        let map = self.of_scripts[script].clone()?;
        self.original(script, &map, position).await
    }

    async fn fetch(&self, address: &str) -> Option<String> {
        self.tab.run("readSource", json!([address])).await.ok()
    }
}
