//! What the browser reports, before any rule is applied to it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Metrics;
use crate::model::diagnostic::Diagnostic;
use crate::model::geometry::Rect;

/// Everything that a capture learned about one page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Measurement {
    pub browser_version: String,
    /// The page at the moment of the screenshot.
    pub settled: Reading,
    /// The page before the scroll scenario, if there is one.
    pub before_scroll: Option<Reading>,
    /// Warnings about the page as a whole.
    pub diagnostics: Vec<Diagnostic>,
}

/// The page and its targets at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    pub page: PageMeasurement,
    /// In configured order.
    pub targets: Vec<TargetMeasurement>,
}

/// The document and its window, in CSS pixels.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PageMeasurement {
    pub url: String,
    pub title: String,
    pub device_pixel_ratio: f64,
    pub scroll_x: f64,
    pub scroll_y: f64,
    pub document_element: Metrics,
    /// The scrolling element, when that is the body, as in quirks mode.
    pub scrolling_body: Option<Metrics>,
    /// The scrolling element's style.
    pub root_style: Style,
    pub body: Option<Metrics>,
}

/// How a target was looked for, and its element if exactly one matched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TargetMeasurement {
    /// The locators tried, up to the first that gave an answer other than "not found".
    pub attempts: Vec<Attempt>,
    pub element: Option<ElementMeasurement>,
}

/// One element, as the page scripts report it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ElementMeasurement {
    pub tag: String,
    pub rect: Rect,
    pub style: Style,
    /// The computed `visibility`.
    pub visibility: String,
    pub metrics: Metrics,
    pub semantics: Option<Semantics>,
    pub state: SemanticState,
    /// The positions of the targets that are its strict DOM ancestors.
    pub inside: Vec<usize>,
}

impl ElementMeasurement {
    /// Opacity and occlusion play no part.
    pub(super) fn is_visible(&self) -> bool {
        self.style.display != "none" && self.visibility == "visible" && self.rect.width > 0.0 && self.rect.height > 0.0
    }
}

/// Whether a locator matched one element, none or several, or could not be evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Matched,
    NotFound,
    Ambiguous,
    #[serde(alias = "unsupported")]
    Unavailable,
}

display_as_json!(Status);

/// What one locator found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    pub locator_index: usize,
    pub locator_kind: String,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub match_count: Option<usize>,
}

/// The computed styles that decide whether a target is shown and what it cuts off.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Style {
    pub display: String,
    pub position: String,
    pub overflow_x: String,
    pub overflow_y: String,
}

/// A target's accessible role and name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Semantics {
    pub role: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// A state that is on, off, or one of a few words such as `mixed`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "true, false or a word such as \"mixed\"")]
pub enum Switch {
    Plain(bool),
    Named(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SemanticState {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disabled: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expanded: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<Switch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pressed: Option<Switch>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub current: Option<Switch>,
}
