//! The observation manifest, schema 1.2.0.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Evidence, Measurement, PageMeasurement, Request, ScrollEvidence, ScrollOwner, Status, TargetRecord};
use crate::model::artifact::{Producer, SCREENSHOT, Stamp};
use crate::model::bounded::NonEmpty;
use crate::model::diagnostic::{Diagnostic, Severity};
use crate::model::geometry::Rect;
use crate::model::id::ArtifactId;
use crate::model::target::{TargetName, Targets};

constant!(Kind = "my-frontend-observer/observation");
constant!(Version = "1.2.0");

/// One page at one viewport, as it was captured once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Observation {
    pub artifact_kind: Kind,
    pub schema_version: Version,
    pub observation_id: ArtifactId,
    pub request_id: ArtifactId,
    pub producer: Producer,
    pub browser: Evidence<Browser>,
    pub request_config: Request,
    pub provenance: Provenance,
    pub page_evidence: PageEvidence,
    pub target_evidence: IndexMap<TargetName, TargetRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scroll_scenario_evidence: Option<ScrollEvidence>,
    pub screenshot: Evidence<ScreenshotRef>,
    pub completion: Completion,
    pub diagnostics: Vec<Diagnostic>,
    pub limits: Limits,
    pub artifact_references: Vec<FileRef>,
}

/// The browser that made a capture.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Browser {
    pub engine: String,
    pub version: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Provenance {
    pub captured_at: String,
    pub observation_method: String,
}

/// What was measured of the document and its window.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct PageEvidence {
    pub requested_url: Evidence<String>,
    pub final_url: Evidence<String>,
    pub title: Evidence<String>,
    pub viewport_width: Evidence<f64>,
    pub viewport_height: Evidence<f64>,
    pub device_pixel_ratio: Evidence<f64>,
    pub document_scroll_width: Evidence<f64>,
    pub document_scroll_height: Evidence<f64>,
    pub document_client_width: Evidence<f64>,
    pub document_client_height: Evidence<f64>,
    pub document_width: Evidence<f64>,
    pub document_height: Evidence<f64>,
    pub window_scroll_x: Evidence<f64>,
    pub window_scroll_y: Evidence<f64>,
}

/// The screenshot's file, beside the manifest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ScreenshotRef {
    pub path: NonEmpty,
}

/// Whether a capture has all the evidence that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CompletionState {
    Complete,
    Partial,
    Warning,
    InvalidRequest,
    Fatal,
}

display_as_json!(CompletionState);

/// How complete an artifact is, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Completion {
    pub state: CompletionState,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Limits {
    pub truncated: bool,
    pub omitted_fields: Vec<String>,
    pub omitted_targets: Vec<String>,
}

/// A file beside the manifest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FileRef {
    pub path: String,
    pub kind: String,
}

/// How other manifests name an observation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SourceObservation {
    pub observation_id: ArtifactId,
    pub request_id: ArtifactId,
    pub producer: Producer,
    pub observation_schema_version: NonEmpty,
}

impl Observation {
    /// Applies the format's rules to what the browser measured.
    pub fn new(request: Request, measurement: &Measurement, stamp: &Stamp) -> Self {
        let measured: Vec<_> = request.targets.names().zip(&measurement.settled.targets).collect();
        let target_evidence: IndexMap<_, _> = measured
            .iter()
            .enumerate()
            .map(|(index, (name, _))| ((*name).clone(), TargetRecord::new(index, &measured)))
            .collect();
        let about_targets = target_evidence.iter().filter_map(|(name, record)| record.diagnostic(name));
        let diagnostics: Vec<_> = measurement.diagnostics.iter().cloned().chain(about_targets).collect();
        let request_id = request.id();
        Self {
            artifact_kind: Kind::Only,
            schema_version: Version::Only,
            observation_id: request_id.instance(&stamp.nonce),
            request_id,
            producer: Producer::current(),
            browser: Evidence::browser(Browser {
                engine: "chromium".into(),
                version: measurement.browser_version.clone(),
            }),
            provenance: Provenance {
                captured_at: stamp.time.to_string(),
                observation_method: "chromium-navigate-and-capture".into(),
            },
            page_evidence: PageEvidence::new(&request, &measurement.settled.page),
            target_evidence,
            scroll_scenario_evidence: measurement
                .before_scroll
                .as_ref()
                .map(|before| ScrollEvidence::new(&request, before, &measurement.settled)),
            screenshot: Evidence::browser(ScreenshotRef { path: NonEmpty::composed(SCREENSHOT) }),
            completion: Completion::new(&diagnostics),
            diagnostics,
            limits: Limits::default(),
            artifact_references: vec![FileRef { path: SCREENSHOT.into(), kind: "screenshot".into() }],
            request_config: request,
        }
    }

    /// How other manifests name it.
    pub fn source(&self) -> SourceObservation {
        SourceObservation {
            observation_id: self.observation_id.clone(),
            request_id: self.request_id.clone(),
            producer: self.producer.clone(),
            observation_schema_version: NonEmpty::composed("1.2.0"),
        }
    }

    /// The same, as if it had also looked for those of `more` that it lacks, and had found none of them.
    pub(crate) fn with_absent(mut self, more: &Targets) -> Result<Self, String> {
        let new = more.filtered(|name| self.request_config.targets.get(name).is_none());
        self.request_config.targets = self.request_config.targets.and(&new)?;
        self.target_evidence.extend(new.names().map(|name| (name.clone(), TargetRecord::absent())));
        Ok(self)
    }

    /// Whether `inner` is `outer`, or one of its descendants.
    pub(crate) fn is_inside(&self, inner: &TargetName, outer: &TargetName) -> bool {
        let containment = self.record(inner).and_then(|record| record.containment.value());
        inner == outer || containment.is_some_and(|known| known.contained_by_target_ids.contains(outer))
    }

    /// The evidence about a configured target.
    pub(crate) fn record(&self, name: &TargetName) -> Option<&TargetRecord> {
        self.request_config.targets.get(name).and_then(|_| self.target_evidence.get(name))
    }

    /// `unavailable` also stands for a target without a record.
    pub(crate) fn status(&self, name: &TargetName) -> Status {
        self.record(name).map_or(Status::Unavailable, TargetRecord::status)
    }

    /// The box of a target, even a hidden one.
    pub(crate) fn geometry(&self, name: &TargetName) -> Option<&Rect> {
        self.record(name)?.geometry.available()
    }

    pub(crate) fn is_hidden(&self, name: &TargetName) -> bool {
        self.record(name).and_then(TargetRecord::visible) == Some(false)
    }

    /// The box of a target that is not hidden.
    pub(crate) fn placed(&self, name: &TargetName) -> Option<&Rect> {
        if self.is_hidden(name) { None } else { self.geometry(name) }
    }

    /// Why there is no usable evidence about a target.
    pub(crate) fn why_missing(&self, name: &TargetName) -> String {
        let state = match self.status(name) {
            _ if self.request_config.targets.get(name).is_none() => "is not a configured target",
            Status::NotFound => "was not found",
            Status::Ambiguous => "matches several elements",
            Status::Matched if self.is_hidden(name) => "is hidden",
            Status::Matched | Status::Unavailable => "could not be measured",
        };
        format!("{name} {state}")
    }

    pub(crate) fn document_size(&self) -> Option<(f64, f64)> {
        Some((*self.page_evidence.document_width.available()?, *self.page_evidence.document_height.available()?))
    }

    /// The width of the document, and of the viewport.
    pub(crate) fn page_widths(&self) -> Option<(f64, f64)> {
        Some((*self.page_evidence.document_width.available()?, *self.page_evidence.viewport_width.available()?))
    }

    pub(crate) fn scroll_owner(&self) -> Option<&ScrollOwner> {
        self.scroll_scenario_evidence.as_ref()?.scroll_owner.available()
    }
}

impl PageEvidence {
    fn new(request: &Request, page: &PageMeasurement) -> Self {
        let root = &page.document_element;
        Self {
            requested_url: Evidence::browser(request.target_url.to_string()),
            final_url: Evidence::browser(page.url.clone()),
            title: Evidence::browser(page.title.clone()),
            viewport_width: Evidence::browser(request.viewport.width.get().into()),
            viewport_height: Evidence::browser(request.viewport.height.get().into()),
            device_pixel_ratio: Evidence::browser(page.device_pixel_ratio),
            document_scroll_width: Evidence::browser(root.scroll_width),
            document_scroll_height: Evidence::browser(root.scroll_height),
            document_client_width: Evidence::browser(root.client_width),
            document_client_height: Evidence::browser(root.client_height),
            document_width: Evidence::derived(
                root.scroll_width.max(root.client_width),
                ["documentScrollWidth", "documentClientWidth"],
            ),
            document_height: Evidence::derived(
                root.scroll_height.max(root.client_height),
                ["documentScrollHeight", "documentClientHeight"],
            ),
            window_scroll_x: Evidence::browser(page.scroll_x),
            window_scroll_y: Evidence::browser(page.scroll_y),
        }
    }
}

impl Completion {
    fn new(diagnostics: &[Diagnostic]) -> Self {
        let diagnostics = Diagnostic::sorted(diagnostics.to_vec());
        let state = match diagnostics.first().map(|worst| worst.severity) {
            None => CompletionState::Complete,
            Some(Severity::Warning) => CompletionState::Partial,
            Some(Severity::Error) => CompletionState::Fatal,
        };
        Self { state, diagnostics }
    }
}
