//! Config 2.0.0: pages and viewports, which multiply into scenes.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::finders::Shared;
use super::scene::{DeviceScale, Locale, TimeZone};
use super::size::Size;
use super::{
    Acceptance, ColorScheme, Config, Cookie, DevServer, Generation, HeaderName, HttpStatus, Input, Login, Mock,
    PagePath, Playwright, SceneConfig, Source, Step, Storybook,
};
use crate::model::artifact::Time;
use crate::model::bounded::{Invalid, UpTo, listed};
use crate::model::geometry::DEFAULT_TOLERANCE_PX;
use crate::model::json::{self, JsonError};
use crate::model::name::{Alias, Name, SceneName};
use crate::model::observation::{
    ExplicitState, Origin, Request, ScrollScenario, Timeout, Viewport, without_credentials,
};
use crate::model::path::RelativePath;
use crate::model::target::{Selector, Targets};

const MAX_SCENES: usize = 2000;
/// Each scene gets a copy of the shared lists.
const MAX_LISTED: usize = 200;
const DEFAULT_VIEWPORT: &str = "desktop";

constant!(Version = "2.0.0");

/// Adds the keys that may stand both at the top and in a page. serde's `flatten` would accept misspelt keys.
macro_rules! with_scene_keys {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($own:tt)* }) => {
        #[derive(Deserialize, JsonSchema)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $(#[$meta])*
        $vis struct $name {
            $($own)*
            /// Named elements. The whole page is compared anyway: targets are what clauses can name. `page` is
            /// reserved.
            #[serde(default)]
            #[schemars(with = "Targets")]
            targets: Vec<Value>,
            /// What to do to the page before it is captured.
            #[serde(default)]
            steps: Vec<Step>,
            /// Selectors of elements whose content is ignored.
            #[serde(default)]
            mask: Vec<Selector>,
            /// Cookies for the page's own origin.
            #[serde(default)]
            cookies: Vec<Cookie>,
            /// Request headers by name, sent to the page's own origin only.
            #[serde(default)]
            headers: BTreeMap<HeaderName, Input>,
            /// Answers that take the place of live data. The first that fits a request is given, and a page's come first.
            #[serde(default)]
            mocks: Vec<Mock>,
            /// Origins beyond loopback that the page may contact.
            #[serde(default)]
            allow_origins: Vec<Origin>,
            /// A scroll to perform, whose effect is recorded.
            scroll_scenario: Option<ScrollScenario>,
            /// Labels for the state that the page is in. They are recorded, and never applied.
            explicit_state: Option<ExplicitState>,
            /// What `prefers-color-scheme` reports.
            #[schemars(extend("default" = ColorScheme::default()))]
            color_scheme: Option<ColorScheme>,
            /// The browser's language and number formats.
            #[schemars(extend("default" = Locale::default()))]
            locale: Option<Locale>,
            /// The browser's time zone.
            #[schemars(extend("default" = TimeZone::default()))]
            time_zone: Option<TimeZone>,
            /// Device pixels for each CSS pixel.
            #[schemars(extend("default" = SceneConfig::default().scale()))]
            device_scale: Option<DeviceScale>,
            /// A time at which `Date` and `Temporal.Now` stand still. Without it the page sees the real time.
            clock: Option<Time>,
            /// An HTTP status of 400 or more to accept.
            expected_status: Option<HttpStatus>,
            /// Boxes that differ by no more are the same.
            #[schemars(extend("default" = DEFAULT_TOLERANCE_PX))]
            geometry_tolerance_px: Option<UpTo<10>>,
        }
    };
}

with_scene_keys! {
    /// Pages and viewports, which multiply into scenes.
    #[schemars(rename = "Config2", extend(
        "if" = { "not": { "anyOf": [{ "required": ["storybook"] }, { "required": ["playwright"] }] } },
        "then" = { "required": ["baseUrl", "pages"], "properties": { "pages": { "minProperties": 1 } } },
    ))]
    pub(super) struct File {
        /// Where an editor finds the schema of this file. It has no other effect.
        #[serde(rename = "$schema")]
        _schema: Option<String>,
        /// The version of this format.
        #[serde(rename = "schemaVersion")]
        _version: Version,
        /// The origin, and any path that goes before every page's. `--base-url` replaces the origin. Only
        /// `playwright` and a Storybook's `folder` need none.
        base_url: Option<BaseUrl>,
        /// Sizes by name, each side from 200 to 3840 pixels. A size such as `375x667 mobile` is a phone.
        #[schemars(extend("minProperties" = 1, "default" = { DEFAULT_VIEWPORT: Viewport::default().to_string() }))]
        viewports: Option<IndexMap<Name, Size>>,
        /// Pages by name. With `storybook` or `playwright`, there may be none.
        #[serde(default)]
        pages: IndexMap<Name, Page>,
        /// Makes a scene of each story.
        storybook: Option<Storybook>,
        /// Makes a scene of each `observe` in Playwright tests.
        playwright: Option<Playwright>,
        /// The alias that `approve` moves and `check` uses.
        #[serde(default)]
        default_baseline: Alias,
        /// Hand-written contracts and a design.
        acceptance: Option<Acceptance>,
        /// The limit for one scene. A step may wait a third of it.
        #[schemars(extend("default" = Request::DEFAULT_TIMEOUT_MS))]
        timeout_ms: Option<Timeout>,
        /// Whether to accept a development certificate.
        #[serde(default)]
        accept_insecure_certs: bool,
        /// How to sign in before the scenes are captured.
        login: Option<LoginKeys>,
        /// How to start the app, unless a server from this working copy answers at a loopback `baseUrl`.
        server: Option<DevServer>,
    }
}

with_scene_keys! {
    /// One page. Its lists and headers add to those at the top, and its other keys replace them.
    #[derive(Default)]
    #[serde(expecting = "an object with `path`")]
    struct Page {
        /// What follows `baseUrl` in its address.
        path: PagePath,
        /// The names of the viewports to capture it at. All by default.
        #[schemars(length(min = 1))]
        viewports: Option<Vec<Name>>,
        /// Whether it starts from the project's `login`. It does by default, if there is one.
        login: Option<bool>,
    }
}

/// An origin, and perhaps a path that goes before every page's.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct BaseUrl {
    origin: Origin,
    url: Url,
}

inline_schema!(BaseUrl, |_| { "type": "string", "format": "uri", "$comment": BaseUrl::EXPECTED });

impl BaseUrl {
    const EXPECTED: &str = "an address like http://localhost:3000, without a password or query";
}

impl TryFrom<String> for BaseUrl {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        let plain = |url: &Url| url.scheme().starts_with("http") && url.query().is_none() && url.fragment().is_none();
        let parsed = Url::parse(&text)
            .ok()
            .filter(plain)
            .and_then(|url| Some(Self { origin: url.join("/").ok()?.as_str().parse().ok()?, url }));
        parsed.ok_or_else(|| Invalid::text(&without_credentials(&text), Self::EXPECTED))
    }
}

/// Either `path` and `steps`, or `storageState`.
#[derive(Deserialize, JsonSchema)]
#[serde(
    rename_all = "camelCase",
    deny_unknown_fields,
    expecting = "an object with `path` and `steps`, or with `storageState`"
)]
#[schemars(rename = "Login", extend("oneOf" = [
    { "required": ["path", "steps"], "maxProperties": 2 },
    { "required": ["storageState"], "maxProperties": 1 },
]))]
struct LoginKeys {
    /// The page on which the steps start.
    path: Option<PagePath>,
    /// What signs in. They run once for each command.
    steps: Option<Vec<Step>>,
    /// A file that Playwright's `storageState` wrote.
    storage_state: Option<RelativePath>,
}

pub(super) fn read(document: &Value) -> Result<Config, JsonError> {
    let mut file: File = json::typed(document, "$")?;
    let default_viewports = || [(DEFAULT_VIEWPORT.parse().expect("a valid name"), Size::default())].into();
    let viewports = file.viewports.take().unwrap_or_else(default_viewports);
    if viewports.is_empty() {
        return Err(JsonError::shape("$.viewports", "expected at least one viewport"));
    }
    let BaseUrl { origin, url: base } = base_url(&mut file)?;
    let mut scenes = IndexMap::new();
    for (name, page) in &file.pages {
        let place = format!("$.pages.{name}");
        let scene = scene(&file, &base, page, &place)?;
        for viewport in page.viewports.as_ref().map_or_else(|| viewports.keys().collect(), Vec::from_iter) {
            let unknown = || {
                JsonError::shape(
                    format!("{place}.viewports"),
                    format!("`{viewport}` is not among the viewports: {}", listed(viewports.keys())),
                )
            };
            let Size { viewport: size, mobile } = *viewports.get(viewport).ok_or_else(unknown)?;
            scenes.insert(SceneName::new(name, viewport), SceneConfig { viewport: size, mobile, ..scene.clone() });
            if scenes.len() > MAX_SCENES {
                return Err(JsonError::shape(
                    "$.pages",
                    format!("expected at most {MAX_SCENES} scenes (pages times viewports)"),
                ));
            }
        }
        if page.viewports.as_ref().is_some_and(Vec::is_empty) {
            return Err(JsonError::shape(format!("{place}.viewports"), "expected at least one viewport"));
        }
    }
    if scenes.is_empty() && file.storybook.is_none() && file.playwright.is_none() {
        return Err(JsonError::shape("$.pages", "expected at least one page, like {\"home\": {\"path\": \"/\"}}"));
    }
    let mut shared = Shared { scene: scene(&file, &base, &Page::default(), "$")?, viewports };
    match &file.storybook {
        Some(Storybook { folder: Some(_), .. }) => shared.scene.path = PagePath::default(),
        Some(Storybook { build: Some(_), .. }) => {
            return Err(JsonError::shape("$.storybook.build", "expected a `folder` beside it, which it builds"));
        }
        _ => {}
    }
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
        storybook: file.storybook,
        playwright: file.playwright,
        shared,
        document: document.clone().into(),
    })
}

/// Where nothing is served at it, it only names the origin in the evidence.
fn base_url(file: &mut File) -> Result<BaseUrl, JsonError> {
    let finds_elsewhere = match &file.storybook {
        Some(storybook) => storybook.folder.is_some(),
        None => file.playwright.is_some(),
    };
    match file.base_url.take() {
        Some(base) => Ok(base),
        None if finds_elsewhere && file.pages.is_empty() && file.server.is_none() => {
            Ok(String::from("http://localhost").try_into().expect("a valid address"))
        }
        None => Err(JsonError::shape("$", "missing field `baseUrl`")),
    }
}

/// A page's lists add to the shared ones, and its other keys replace them.
fn scene(shared: &File, base: &Url, page: &Page, place: &str) -> Result<SceneConfig, JsonError> {
    let lists = [
        ("steps", shared.steps.len() + page.steps.len()),
        ("mask", shared.mask.len() + page.mask.len()),
        ("cookies", shared.cookies.len() + page.cookies.len()),
        ("headers", shared.headers.len() + page.headers.len()),
        ("mocks", shared.mocks.len() + page.mocks.len()),
        ("allowOrigins", shared.allow_origins.len() + page.allow_origins.len()),
    ];
    if let Some((key, count)) = lists.into_iter().find(|(_, count)| *count > MAX_LISTED) {
        return Err(JsonError::shape(
            place,
            format!("expected at most {MAX_LISTED} entries in `{key}`, found {count}"),
        ));
    }
    for (place, mocks) in [("$", &shared.mocks), (place, &page.mocks)] {
        if let Some((index, problem)) = mocks.iter().enumerate().find_map(|(at, mock)| Some((at, mock.problem()?))) {
            return Err(JsonError::shape(format!("{place}.mocks[{index}]"), problem));
        }
    }
    let own = format!("{place}.targets");
    let authored: Vec<_> =
        Targets::places("$.targets", &shared.targets).chain(Targets::places(&own, &page.targets)).collect();
    let targets = Targets::read_to_first_problem(authored.iter().cloned())?;
    if let Some(index) = targets.names().position(|name| name.is_page()) {
        let (place, _) = &authored[index];
        return Err(JsonError::shape(
            format!("{place}.name"),
            "`page` stands for the whole page; expected another name",
        ));
    }
    if page.login == Some(true) && shared.login.is_none() {
        return Err(JsonError::shape(format!("{place}.login"), "expected a `login` at the top of the file as well"));
    }
    let scroll_scenario = page.scroll_scenario.clone().or_else(|| shared.scroll_scenario.clone());
    if let Some(scenario) = &scroll_scenario {
        scenario.fits(&targets).map_err(|problem| JsonError::shape(place, problem))?;
    }
    Ok(SceneConfig {
        source: Source::Page,
        path: page.path.under(base),
        viewport: Viewport::default(),
        mobile: false,
        mocks: [&page.mocks[..], &shared.mocks].concat(),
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
