//! Config 1.0.0 and 1.1.0: one page at one viewport.

use serde::Deserialize;
use serde_json::Value;

use super::config::targets;
use super::{Acceptance, Alias, Config, Generation, PagePath, SceneConfig, SceneName};
use crate::bounded::NonEmpty;
use crate::json::JsonError;
use crate::observation::{NetworkPolicy, Origin, Request, Targets, Timeout, Viewport};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct File {
    schema_version: String,
    url: NonEmpty,
    #[serde(default)]
    viewport: Viewport,
    #[serde(default)]
    targets: Vec<Value>,
    default_baseline: Alias,
    acceptance: Option<Acceptance>,
}

pub(super) fn read(file: File) -> Result<Config, JsonError> {
    if file.schema_version == "1.0.0" && file.acceptance.is_some() {
        return Err(JsonError::shape("$.acceptance", "this needs `schemaVersion` 1.1.0"));
    }
    if file.acceptance.as_ref().is_some_and(|acceptance| acceptance.scenes.is_some()) {
        return Err(JsonError::shape("$.acceptance.scenes", "this needs `schemaVersion` 2.0.0"));
    }
    let url = NetworkPolicy::default()
        .page_url(file.url.as_str())
        .map_err(|refusal| JsonError::shape("$.url", refusal.message))?;
    let scene = SceneConfig {
        path: PagePath::of(&url),
        viewport: file.viewport,
        targets: targets(Targets::places("$.targets", &file.targets))?,
        ..SceneConfig::default()
    };
    Ok(Config {
        origin: Origin::of(&url).expect("a page's address has an origin"),
        generation: Generation::Original { url: file.url },
        scenes: [(SceneName::default(), scene)].into(),
        default_baseline: file.default_baseline,
        acceptance: file.acceptance,
        timeout_ms: Timeout::clamped(Request::DEFAULT_TIMEOUT_MS),
        accept_insecure_certs: false,
        login: None,
        server: None,
    })
}
