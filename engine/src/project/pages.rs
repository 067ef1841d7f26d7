//! Config 2.0.0: pages and viewports, which multiply into scenes.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use url::Url;

use super::config::targets;
use super::scene::{DeviceScale, Locale, TimeZone};
use super::{
    Acceptance, Alias, ColorScheme, Config, Cookie, DevServer, Generation, HeaderName, HttpStatus, Input, Login, Name,
    PagePath, SceneConfig, SceneName, Step,
};
use crate::artifact::Time;
use crate::bounded::{Invalid, UpTo, listed};
use crate::json::JsonError;
use crate::observation::{
    ExplicitState, Origin, Request, ScrollScenario, Selector, Targets, Timeout, Viewport, without_credentials,
};
use crate::path::RelativePath;

const MAX_SCENES: usize = 2000;

/// Adds the keys that may stand both at the top and in a page. serde's `flatten` would accept misspelt keys.
macro_rules! with_scene_keys {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($own:tt)* }) => {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $(#[$meta])*
        $vis struct $name {
            $($own)*
            #[serde(default)]
            targets: Vec<Value>,
            #[serde(default)]
            steps: Vec<Step>,
            #[serde(default)]
            mask: Vec<Selector>,
            #[serde(default)]
            cookies: Vec<Cookie>,
            #[serde(default)]
            headers: BTreeMap<HeaderName, Input>,
            #[serde(default)]
            allow_origins: Vec<Origin>,
            scroll_scenario: Option<ScrollScenario>,
            explicit_state: Option<ExplicitState>,
            color_scheme: Option<ColorScheme>,
            locale: Option<Locale>,
            time_zone: Option<TimeZone>,
            device_scale: Option<DeviceScale>,
            clock: Option<Time>,
            expected_status: Option<HttpStatus>,
            geometry_tolerance_px: Option<UpTo<10>>,
        }
    };
}

with_scene_keys! {
    pub(super) struct File {
        #[serde(rename = "schemaVersion")]
        _version: IgnoredAny,
        base_url: BaseUrl,
        viewports: Option<IndexMap<Name, Size>>,
        pages: IndexMap<Name, Page>,
        #[serde(default)]
        default_baseline: Alias,
        acceptance: Option<Acceptance>,
        timeout_ms: Option<Timeout>,
        #[serde(default)]
        accept_insecure_certs: bool,
        login: Option<LoginKeys>,
        server: Option<DevServer>,
    }
}

with_scene_keys! {
    #[serde(expecting = "an object with `path`")]
    struct Page {
        path: PagePath,
        viewports: Option<Vec<Name>>,
        login: Option<bool>,
    }
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Size(Viewport);

impl TryFrom<String> for Size {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        text.parse().map(Self)
    }
}

/// An origin, and perhaps a path that goes before every page's.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct BaseUrl(Origin, Url);

impl TryFrom<String> for BaseUrl {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        let plain = |url: &Url| url.scheme().starts_with("http") && url.query().is_none() && url.fragment().is_none();
        let parsed = Url::parse(&text)
            .ok()
            .filter(plain)
            .and_then(|url| Some(Self(url.join("/").ok()?.as_str().parse().ok()?, url)));
        parsed.ok_or_else(|| {
            Invalid::text(
                &without_credentials(&text),
                "an address like http://localhost:3000, without a password or query",
            )
        })
    }
}

#[derive(Deserialize)]
#[serde(
    rename_all = "camelCase",
    deny_unknown_fields,
    expecting = "an object with `path` and `steps`, or with `storageState`"
)]
struct LoginKeys {
    path: Option<PagePath>,
    steps: Option<Vec<Step>>,
    storage_state: Option<RelativePath>,
}

pub(super) fn read(mut file: File) -> Result<Config, JsonError> {
    let viewports = file
        .viewports
        .take()
        .unwrap_or_else(|| [("desktop".parse().expect("a valid name"), Size(Viewport::default()))].into());
    let mut scenes = IndexMap::new();
    for (name, page) in &file.pages {
        let place = format!("$.pages.{name}");
        let scene = scene(&file, page, &place)?;
        for viewport in page.viewports.as_ref().map_or_else(|| viewports.keys().collect(), Vec::from_iter) {
            let unknown = || {
                JsonError::shape(
                    format!("{place}.viewports"),
                    format!("`{viewport}` is not among the viewports: {}", listed(viewports.keys())),
                )
            };
            let Size(size) = viewports.get(viewport).ok_or_else(unknown)?;
            scenes.insert(SceneName::new(name, viewport), SceneConfig { viewport: *size, ..scene.clone() });
            if scenes.len() > MAX_SCENES {
                return Err(JsonError::shape(
                    "$.pages",
                    format!("expected at most {MAX_SCENES} scenes (pages times viewports)"),
                ));
            }
        }
        if viewports.is_empty() || page.viewports.as_ref().is_some_and(Vec::is_empty) {
            return Err(JsonError::shape(
                format!("{}.viewports", if viewports.is_empty() { "$" } else { &place }),
                "expected at least one viewport",
            ));
        }
    }
    if scenes.is_empty() {
        return Err(JsonError::shape("$.pages", "expected at least one page, like {\"home\": {\"path\": \"/\"}}"));
    }
    let BaseUrl(origin, base) = file.base_url;
    let login = file.login.map(|keys| match keys {
        LoginKeys { path: Some(path), steps: Some(steps), storage_state: None } => {
            Ok(Login::Steps { path: path.under(&base), steps })
        }
        LoginKeys { path: None, steps: None, storage_state: Some(file) } => Ok(Login::StorageState(file)),
        _ => Err(JsonError::shape("$.login", "expected either `path` and `steps`, or `storageState`")),
    });
    Ok(Config {
        generation: Generation::Scenes,
        origin,
        scenes,
        default_baseline: file.default_baseline,
        acceptance: file.acceptance,
        timeout_ms: file.timeout_ms.unwrap_or(Timeout::clamped(Request::DEFAULT_TIMEOUT_MS)),
        accept_insecure_certs: file.accept_insecure_certs,
        login: login.transpose()?,
        server: file.server,
    })
}

/// A page's lists add to the shared ones, and its other keys replace them.
fn scene(shared: &File, page: &Page, place: &str) -> Result<SceneConfig, JsonError> {
    let own = format!("{place}.targets");
    let authored: Vec<_> =
        Targets::places("$.targets", &shared.targets).chain(Targets::places(&own, &page.targets)).collect();
    let targets = targets(authored.iter().cloned())?;
    if let Some(index) = targets.names().position(|name| name.is_page()) {
        return Err(JsonError::shape(
            format!("{}.name", authored[index].0),
            "`page` stands for the whole page; expected another name",
        ));
    }
    if page.login == Some(true) && shared.login.is_none() {
        return Err(JsonError::shape(format!("{place}.login"), "expected a `login` at the top of the file as well"));
    }
    let scroll_scenario = page.scroll_scenario.clone().or_else(|| shared.scroll_scenario.clone());
    scroll_scenario
        .iter()
        .try_for_each(|scenario| scenario.fits(&targets))
        .map_err(|problem| JsonError::shape(place, problem))?;
    Ok(SceneConfig {
        path: page.path.under(&shared.base_url.1),
        viewport: Viewport::default(),
        targets,
        added: Targets::default(),
        steps: [&shared.steps[..], &page.steps].concat(),
        mask: [&shared.mask[..], &page.mask].concat(),
        cookies: [&shared.cookies[..], &page.cookies].concat(),
        headers: shared.headers.clone().into_iter().chain(page.headers.clone()).collect(),
        allow_origins: [&shared.allow_origins[..], &page.allow_origins].concat(),
        scroll_scenario,
        explicit_state: page.explicit_state.clone().or_else(|| shared.explicit_state.clone()),
        color_scheme: page.color_scheme.or(shared.color_scheme),
        locale: page.locale.clone().or_else(|| shared.locale.clone()),
        time_zone: page.time_zone.clone().or_else(|| shared.time_zone.clone()),
        device_scale: page.device_scale.or(shared.device_scale),
        clock: page.clock.or(shared.clock),
        expected_status: page.expected_status.or(shared.expected_status),
        geometry_tolerance_px: page.geometry_tolerance_px.or(shared.geometry_tolerance_px),
        login: page.login.unwrap_or(shared.login.is_some()),
    })
}
