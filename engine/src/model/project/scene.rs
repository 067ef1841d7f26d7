//! A scene's effective config.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Not, RangeInclusive};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{HeaderName, HttpStatus, Input, Mock, Step, Variable};
use crate::model::artifact::Time;
use crate::model::bounded::{Invalid, NonEmpty, UpTo, is_word};
use crate::model::json;
use crate::model::observation::{ExplicitState, Origin, Readiness, Request, ScrollScenario, Timeout, Viewport};
use crate::model::path::OutputLocation;
use crate::model::target::{Selector, Targets};

const SCALES: RangeInclusive<f64> = 1.0..=4.0;

/// Everything that decides what a capture shows, apart from the origin. Acts hold its [recorded](Self::recorded) form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct SceneConfig {
    #[serde(skip_serializing_if = "Source::is_page")]
    pub source: Source,
    pub path: PagePath,
    pub viewport: Viewport,
    /// Whether the browser is a phone's.
    #[serde(skip_serializing_if = "Not::not")]
    pub mobile: bool,
    #[serde(deserialize_with = "Targets::stored")]
    pub targets: Targets,
    /// Targets that a change added and the config lacks. A baseline hands them on to the checks against it.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub added: Targets,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mask: Vec<Selector>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scroll_scenario: Option<ScrollScenario>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explicit_state: Option<ExplicitState>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color_scheme: Option<ColorScheme>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locale: Option<Locale>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<TimeZone>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device_scale: Option<DeviceScale>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_status: Option<HttpStatus>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cookies: Vec<Cookie>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<HeaderName, Input>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mocks: Vec<Mock>,
    /// Whether it starts from the project's login. How that is done is not recorded.
    #[serde(skip_serializing_if = "Not::not")]
    pub login: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub allow_origins: Vec<Origin>,
    /// Recorded here, so that loosening it needs an approval like any other change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub geometry_tolerance_px: Option<UpTo<10>>,
}

impl SceneConfig {
    /// The scene that a bare request describes.
    pub fn of_request(request: &Request) -> Self {
        Self {
            viewport: request.viewport,
            targets: request.targets.clone(),
            scroll_scenario: request.scroll_scenario.clone(),
            explicit_state: request.explicit_state.clone(),
            ..Self::default()
        }
    }

    /// What to ask of the browser for this scene, with the targets that changes have added.
    pub fn request(&self, target_url: NonEmpty, timeout_ms: Timeout, output_location: OutputLocation) -> Request {
        Request {
            target_url,
            viewport: self.viewport,
            targets: self.all_targets(),
            output_location,
            timeout_ms,
            readiness: Readiness::within(timeout_ms),
            scroll_scenario: self.scroll_scenario.clone(),
            explicit_state: self.explicit_state.clone(),
        }
    }

    /// If both lists do not fit, the config's win, and the loss shows as drift.
    pub fn all_targets(&self) -> Targets {
        self.targets.and(&self.added).unwrap_or_else(|_| self.targets.clone())
    }

    pub(crate) fn adding(self, more: &Targets) -> Result<Self, String> {
        self.all_targets().and(more)?;
        Ok(Self { added: self.added.and(more)?, ..self })
    }

    /// How to capture it for a check against `baseline`. A 1.x config has no scenario or state, and repeats those too.
    pub fn following(&self, baseline: &Self, whole_page: bool) -> Self {
        let mut config =
            Self { added: baseline.added.filtered(|name| self.targets.get(name).is_none()), ..self.clone() };
        if !whole_page {
            (config.scroll_scenario, config.explicit_state) =
                (baseline.scroll_scenario.clone(), baseline.explicit_state.clone());
        }
        config
    }

    /// Device pixels for each CSS pixel.
    pub fn scale(&self) -> f64 {
        self.device_scale.map_or(1.0, |scale| scale.0)
    }

    /// The keys whose values are not those of `approved`. The order of the targets plays no part, and nor do those
    /// that a change adds.
    pub fn drift(&self, approved: &Self) -> Vec<String> {
        let [now, then] = [&self.following(approved, true), approved].map(|config| {
            let mut value =
                json::to_value(&Self { targets: config.all_targets(), added: Targets::default(), ..config.recorded() });
            value["targets"].as_array_mut().into_iter().for_each(|targets| targets.sort_by_key(ToString::to_string));
            value
        });
        let keys: BTreeSet<_> =
            [&now, &then].into_iter().flat_map(|value| value.as_object()).flat_map(|object| object.keys()).collect();
        keys.into_iter().filter(|key| now[key] != then[key]).cloned().collect()
    }

    /// As the log holds it: with a digest in place of each text that is typed or sent, since any may be a secret.
    pub fn recorded(&self) -> Self {
        let mut config = self.clone();
        let cookies = config.cookies.iter_mut().map(|cookie| &mut cookie.value);
        for input in
            config.steps.iter_mut().filter_map(Step::input_mut).chain(cookies).chain(config.headers.values_mut())
        {
            *input = input.recorded();
        }
        config
    }

    /// A recorded config that can be captured again, with the texts of a config that has not drifted from it.
    pub fn with_texts_of(&self, config: &Self) -> Self {
        Self {
            steps: config.steps.clone(),
            cookies: config.cookies.clone(),
            headers: config.headers.clone(),
            ..self.clone()
        }
    }

    /// All that a capture types or sends.
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        let cookies = self.cookies.iter().map(|cookie| &cookie.value);
        self.steps.iter().filter_map(Step::input).chain(cookies).chain(self.headers.values())
    }

    /// The variables that a capture needs.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.inputs().filter_map(Input::variable)
    }
}

/// Where a scene comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// One of the config's `pages`.
    #[default]
    Page,
    /// A story of the Storybook.
    Story,
    /// A call of `observe` in a Playwright test.
    Test,
}

impl Source {
    /// Whether the config lists the scene.
    pub fn is_page(&self) -> bool {
        *self == Self::Page
    }
}

text_type!(
    /// What follows the origin in a page's address.
    #[derive(PartialEq, Eq)]
    PagePath,
    "a path that starts with `/`",
    |text| text.starts_with('/') && text.len() <= 8000
);

impl PagePath {
    /// Its path, query and fragment.
    pub fn of(url: &url::Url) -> Self {
        Self(url[url::Position::BeforePath..].into())
    }

    pub(super) fn under(&self, base: &url::Url) -> Self {
        Self(format!("{}{self}", base.path().trim_end_matches('/')))
    }

    pub(super) fn joined(&self, rest: &str) -> Self {
        Self(format!("{self}{rest}"))
    }

    pub(crate) fn at(&self, origin: &Origin) -> NonEmpty {
        NonEmpty::composed(format!("{origin}{self}"))
    }
}

impl Default for PagePath {
    fn default() -> Self {
        Self("/".into())
    }
}

/// What `prefers-color-scheme` reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ColorScheme {
    #[default]
    Light,
    Dark,
}

text_type!(
    /// The browser's language. It is `en-US` by default, whatever the machine's.
    #[derive(PartialEq, Eq)]
    Locale,
    "a language tag like `de-DE`",
    |text| text.len() <= 35 && text.split('-').all(|part| is_word(part, 8, ""))
);

impl Default for Locale {
    fn default() -> Self {
        Self("en-US".into())
    }
}

text_type!(
    /// The browser's time zone. It is UTC by default, whatever the machine's.
    #[derive(PartialEq, Eq)]
    TimeZone,
    "an IANA time zone like `Europe/Berlin`",
    |text| is_word(text, 64, "/_+-")
);

impl Default for TimeZone {
    fn default() -> Self {
        Self("UTC".into())
    }
}

/// A cookie for the captured origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cookie {
    /// The cookie's name.
    pub name: HeaderName,
    /// Its value.
    pub value: Input,
}

/// Device pixels for each CSS pixel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct DeviceScale(f64);

inline_schema!(DeviceScale, |_| { "type": "number", "minimum": SCALES.start(), "maximum": SCALES.end() });

impl TryFrom<f64> for DeviceScale {
    type Error = Invalid;

    fn try_from(scale: f64) -> Result<Self, Invalid> {
        if SCALES.contains(&scale) { Ok(Self(scale)) } else { Err(Invalid::new(scale, "a number from 1 to 4")) }
    }
}
