//! The evidence about one target.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::measurement::SemanticState;
use super::{Attempt, ElementMeasurement, Evidence, Metrics, Semantics, Source, Status, Style, TargetMeasurement};
use crate::model::bounded::NonEmpty;
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::geometry::{Axis, Rect};
use crate::model::target::TargetName;

const LANDMARKS: [&str; 8] =
    ["banner", "navigation", "main", "complementary", "contentinfo", "form", "region", "search"];

/// All the evidence about one target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TargetRecord {
    pub resolution: Evidence<Resolution>,
    pub tag: Evidence<String>,
    pub geometry: Evidence<Rect>,
    pub style: Evidence<Style>,
    pub layout: Evidence<Metrics>,
    pub visibility: Evidence<Visibility>,
    pub semantics: Evidence<Semantics>,
    pub semantic_state: Evidence<SemanticState>,
    pub landmark: Evidence<String>,
    pub containment: Evidence<Containment>,
}

constant!(SelectionMethod = "ordered-locators");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Confidence {
    Exact,
    None,
}

/// Which of a target's locators found it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Resolution {
    pub selection_method: SelectionMethod,
    pub selection_status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected_locator_kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected_locator_index: Option<usize>,
    pub used_fallback: bool,
    pub confidence: Confidence,
    pub attempts: Vec<Attempt>,
}

/// Whether a target has a box that is displayed. Opacity and occlusion play no part.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Visibility {
    pub visible: bool,
}

/// Which of the other targets are this one's ancestors.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Containment {
    pub contained_by_target_ids: Vec<TargetName>,
    pub evaluated_target_ids: Vec<TargetName>,
    pub unresolved_target_ids: Vec<TargetName>,
}

impl TargetRecord {
    /// The record of the target at `index` among all the measured ones.
    pub(super) fn new(index: usize, all: &[(&TargetName, &TargetMeasurement)]) -> Self {
        let (_, measured) = all[index];
        let resolution = Evidence::derived(Resolution::new(&measured.attempts), ["locator-attempts"]);
        let Some(element) = &measured.element else { return Self::unmatched(resolution) };
        const NO_ROLE: &str = "the element has no role, or is hidden from assistive technology";
        let visibility = Visibility { visible: element.is_visible() };
        Self {
            resolution,
            tag: Evidence::browser(element.tag.clone()),
            geometry: Evidence::browser(element.rect),
            style: Evidence::computed(element.style.clone()),
            layout: Evidence::browser(element.metrics),
            visibility: Evidence::derived(
                visibility,
                ["style.display", "computed-visibility", "geometry.width", "geometry.height"],
            ),
            semantics: element.semantics.clone().map_or_else(|| Evidence::unavailable(NO_ROLE), Evidence::computed),
            semantic_state: if element.state == SemanticState::default() {
                Evidence::not_applicable("the element has none of the supported states")
            } else {
                Evidence::computed(element.state.clone())
            },
            landmark: match &element.semantics {
                Some(Semantics { role, .. }) if LANDMARKS.contains(&role.as_str()) => {
                    Evidence::derived(role.clone(), ["semantics.role"])
                }
                Some(_) => Evidence::not_applicable("its role is not a landmark"),
                None => Evidence::unavailable(NO_ROLE),
            },
            containment: containment(index, element, all),
        }
    }

    pub(super) fn absent() -> Self {
        let resolution = Resolution { selection_status: Status::NotFound, ..Resolution::new(&[]) };
        Self::unmatched(Evidence::derived(resolution, ["change-scope"]))
    }

    fn unmatched(resolution: Evidence<Resolution>) -> Self {
        Self {
            resolution,
            tag: unmatched(),
            geometry: unmatched(),
            style: unmatched(),
            layout: unmatched(),
            visibility: unmatched(),
            semantics: unmatched(),
            semantic_state: unmatched(),
            landmark: unmatched(),
            containment: unmatched(),
        }
    }

    pub(crate) fn status(&self) -> Status {
        self.resolution.value().map_or(Status::Unavailable, |resolution| resolution.selection_status)
    }

    pub(crate) fn visible(&self) -> Option<bool> {
        self.visibility.available().map(|visibility| visibility.visible)
    }

    /// Whether the target cuts off its own content. Being cut off by an ancestor is not measured.
    pub(crate) fn clipped(&self, axis: Axis) -> Option<bool> {
        let layout = self.layout.available()?;
        let style = self.style.available()?;
        let overflow = if axis == Axis::Horizontal { &style.overflow_x } else { &style.overflow_y };
        Some(layout.overflows(axis) && matches!(overflow.as_str(), "hidden" | "clip"))
    }

    pub(super) fn diagnostic(&self, name: &TargetName) -> Option<Diagnostic> {
        let (code, message) = match self.status() {
            Status::NotFound => (Code::TargetMissing, "no element matches the target"),
            Status::Ambiguous => {
                (Code::TargetAmbiguous, "several elements match the target; make its locator more specific")
            }
            Status::Unavailable => {
                (Code::BrowserEvidenceUnavailable, "the browser could not evaluate the locator; check its syntax")
            }
            Status::Matched if self.visible() == Some(false) => (Code::TargetHidden, "the target is not visible"),
            Status::Matched => return None,
        };
        Some(Diagnostic::new(code, message).about(name))
    }
}

pub(super) fn unmatched<T>() -> Evidence<T> {
    Evidence::unavailable("the target did not match exactly one element")
}

impl Resolution {
    fn new(attempts: &[Attempt]) -> Self {
        let selected = attempts.last().filter(|attempt| attempt.status == Status::Matched);
        Self {
            selection_method: SelectionMethod::Only,
            selection_status: attempts.last().map_or(Status::Unavailable, |attempt| attempt.status),
            selected_locator_kind: selected.map(|attempt| attempt.locator_kind.clone()),
            selected_locator_index: selected.map(|attempt| attempt.locator_index),
            used_fallback: selected.is_some_and(|attempt| attempt.locator_index > 0),
            confidence: if selected.is_some() { Confidence::Exact } else { Confidence::None },
            attempts: attempts.to_vec(),
        }
    }
}

fn containment(
    index: usize,
    element: &ElementMeasurement,
    all: &[(&TargetName, &TargetMeasurement)],
) -> Evidence<Containment> {
    let mut value = Containment::default();
    for (position, &(name, other)) in all.iter().enumerate().filter(|(position, _)| *position != index) {
        let list =
            if other.element.is_some() { &mut value.evaluated_target_ids } else { &mut value.unresolved_target_ids };
        list.push(name.clone());
        if element.inside.contains(&position) {
            value.contained_by_target_ids.push(name.clone());
        }
    }
    if value.unresolved_target_ids.is_empty() {
        return Evidence::browser(value);
    }
    let reason = NonEmpty::composed("some other targets did not match");
    Evidence::Partial { source: Source::Browser, value, derived_from: None, reason }
}
