//! The normalized request, which a manifest stores as `requestConfig`.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::ScrollScenario;
use crate::model::bounded::{Int, Invalid, NonEmpty, is_word};
use crate::model::id::ArtifactId;
use crate::model::json;
use crate::model::path::OutputLocation;
use crate::model::target::Targets;

/// The milliseconds that one capture may take.
pub type Timeout = Int<1000, 120_000>;

/// What a capture was asked for, with its defaults filled in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", rename_all = "camelCase")]
#[schemars(rename = "Request")]
pub struct Request {
    pub target_url: NonEmpty,
    pub viewport: Viewport,
    pub targets: Targets,
    pub output_location: OutputLocation,
    pub timeout_ms: Timeout,
    pub readiness: Readiness,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scroll_scenario: Option<ScrollScenario>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explicit_state: Option<ExplicitState>,
}

checked_serde!(Request);

impl Request {
    pub(crate) const DEFAULT_TIMEOUT_MS: i32 = 30_000;

    fn check(&self) -> Result<(), String> {
        self.scroll_scenario.as_ref().map_or(Ok(()), |scenario| scenario.fits(&self.targets))
    }

    /// The hash of what is asked. Where the answer goes and how long it may take play no part.
    pub fn id(&self) -> ArtifactId {
        let targets: Vec<_> = self
            .targets
            .iter()
            .map(|target| json!({ "name": target.name.as_str().to_ascii_lowercase(), "locators": target.locators }))
            .collect();
        let mut meaning = json!({
            "targetUrl": self.target_url,
            "viewport": self.viewport,
            "targets": targets,
            "readinessCondition": self.readiness.condition,
        });
        if let Some(scenario) = &self.scroll_scenario {
            meaning["scrollScenario"] = json::to_value(scenario);
        }
        if let Some(state) = &self.explicit_state {
            meaning["explicitState"] = json::to_value(state);
        }
        ArtifactId::of_request(&meaning)
    }
}

/// The size of the browser's viewport.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "an object with `width` and `height`")]
pub struct Viewport {
    /// In CSS pixels.
    pub width: Int<200, 3840>,
    /// In CSS pixels.
    pub height: Int<200, 3840>,
}

impl Viewport {
    /// The two numbers of `WxH`, whatever their size.
    pub fn split(text: &str) -> Result<(f64, f64), Invalid> {
        let number = |digits: &str| if digits.bytes().all(|c| c.is_ascii_digit()) { digits.parse().ok() } else { None };
        text.split_once('x')
            .and_then(|(width, height)| Some((number(width)?, number(height)?)))
            .ok_or_else(|| Invalid::text(text, "WIDTHxHEIGHT, like 1280x720"))
    }

    pub(crate) fn new(width: f64, height: f64) -> Result<Self, Invalid> {
        Ok(Self { width: json::to_value(&width).try_into()?, height: json::to_value(&height).try_into()? })
    }
}

impl Default for Viewport {
    fn default() -> Self {
        Self { width: Int::clamped(1280), height: Int::clamped(720) }
    }
}

impl FromStr for Viewport {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        Self::split(text).and_then(|(width, height)| Self::new(width, height))
    }
}

impl fmt::Display for Viewport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// The event that a capture waits for first, and for how long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Readiness {
    pub condition: ReadinessCondition,
    pub timeout_ms: Int<500, 120_000>,
}

impl Readiness {
    /// Waits for `load`, for ten seconds or for the capture's whole time if that is less.
    pub(crate) fn within(timeout: Timeout) -> Self {
        Self { condition: ReadinessCondition::Load, timeout_ms: Int::clamped(timeout.get().min(10_000)) }
    }
}

/// The event after which a page counts as loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ReadinessCondition {
    Load,
    DomContentLoaded,
}

text_type!(
    /// A word for a state of the page. It is compared, and never applied.
    #[derive(PartialEq, Eq)]
    StateLabel,
    "1 to 64 letters, digits, `_` or `-`",
    |text| is_word(text, 64, "_-")
);

/// Whether the page is said to be that of a signed-in user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum AuthenticatedState {
    Authenticated,
    Unauthenticated,
}

display_as_json!(AuthenticatedState);

/// The state that the caller says the page is in. It is never inferred from the page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "ExplicitState", extend("minProperties" = 1))]
pub struct ExplicitState {
    /// A label such as `dark`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theme: Option<StateLabel>,
    /// A label such as `cart-empty`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub application_state: Option<StateLabel>,
    /// Whether someone is signed in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub authenticated_state: Option<AuthenticatedState>,
}

checked_serde!(ExplicitState);

impl ExplicitState {
    fn check(&self) -> Result<(), &'static str> {
        let any = self.theme.is_some() || self.application_state.is_some() || self.authenticated_state.is_some();
        if any { Ok(()) } else { Err("expected at least one of `theme`, `applicationState` and `authenticatedState`") }
    }
}
