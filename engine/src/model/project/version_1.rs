//! Config 1.0.0 and 1.1.0: one page at one viewport.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{Acceptance, Config, Generation, PagePath, SceneConfig};
use crate::model::bounded::NonEmpty;
use crate::model::json::{self, JsonError};
use crate::model::name::{Alias, SceneName};
use crate::model::observation::{NetworkPolicy, Origin, Request, Timeout, Viewport};
use crate::model::target::Targets;

/// The config of my-frontend-observer: one page at one viewport.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Config1")]
pub(super) struct File {
    /// Where an editor finds the schema of this file. It has no other effect.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// The version of this format.
    #[schemars(extend("enum" = ["1.0.0", "1.1.0"]))]
    schema_version: String,
    /// The address of the page, on loopback.
    url: NonEmpty,
    /// The size of the browser's viewport.
    #[serde(default)]
    viewport: Viewport,
    /// The elements to compare.
    #[serde(default)]
    #[schemars(with = "Targets")]
    targets: Vec<Value>,
    /// The alias that `check` compares against.
    default_baseline: Alias,
    /// Hand-written contracts and a design. It needs version 1.1.0.
    acceptance: Option<Acceptance>,
}

pub(super) fn read(document: &Value) -> Result<Config, JsonError> {
    let file: File = json::typed(document, "$")?;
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
        targets: Targets::read_to_first_problem(Targets::places("$.targets", &file.targets))?,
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
        storybook: None,
        playwright: None,
        shared: Default::default(),
        document: document.clone().into(),
    })
}
