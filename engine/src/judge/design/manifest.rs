//! The reference manifest. Importing and approving each make a new one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Adequacy, AdequacyStatus, Image, Region, StoredRequirement, region, requirement};
use crate::judge::comparison::Comparability;
use crate::model::artifact::{Producer, Stamp, Time};
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::id::ArtifactId;
use crate::model::observation::{AuthenticatedState, Completion, ExplicitState, Observation, StateLabel, Viewport};

constant!(Kind = "my-frontend-observer/external-reference");
constant!(Version = "1.0.0");

/// A design's image, with its regions and what is required of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", rename_all = "camelCase")]
#[schemars(rename = "Reference")]
pub struct Reference {
    pub artifact_kind: Kind,
    pub schema_version: Version,
    pub reference_request_id: ArtifactId,
    pub reference_id: ArtifactId,
    pub producer: Producer,
    pub provenance: Provenance,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supersedes_reference_id: Option<ArtifactId>,
    pub lifecycle: Lifecycle,
    /// An import owns its image, and an approval points to the import's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) image: Option<Image>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) source_reference: Option<Source>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) regions: Option<Vec<Region>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) requirements: Option<Vec<StoredRequirement>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub applicability: Option<Applicability>,
    pub diagnostics: Vec<Diagnostic>,
    pub completion: Completion,
}

checked_serde!(Reference);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Provenance {
    pub imported_at: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

/// Whether a reference is an import, or the approval of one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "state", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum Lifecycle {
    Imported,
    Approved { approved_at: Time },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Source {
    reference_id: ArtifactId,
    reference_request_id: ArtifactId,
    producer: Producer,
    schema_version: Version,
    image: Image,
}

/// The state of the page that a design shows. The viewport is in CSS pixels, whatever the image's size.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Applicability")]
pub struct Applicability {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub viewport: Option<Viewport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theme: Option<StateLabel>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub application_state: Option<StateLabel>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub authenticated_state: Option<AuthenticatedState>,
}

checked_serde!(Applicability);

impl Applicability {
    fn check(&self) -> Result<(), &'static str> {
        if *self == Self::default() {
            return Err("expected at least one of `viewport`, `theme`, `applicationState` and `authenticatedState`");
        }
        Ok(())
    }
}

pub(super) fn check_lists(
    image: &Image,
    regions: &[Region],
    requirements: &[StoredRequirement],
) -> Result<(), Diagnostic> {
    region::check(regions, image.size()).map_err(|problem| Diagnostic::new(Code::InvalidReferenceRegion, problem))?;
    requirement::check(requirements, regions)
        .map_err(|problem| Diagnostic::new(Code::InvalidReferenceRequirement, problem))
}

impl Reference {
    fn check(&self) -> Result<(), String> {
        if self.is_approved() != self.source_reference.is_some() || self.is_approved() == self.image.is_some() {
            return Err("expected `image` if it is imported, and `sourceReference` if it is approved".into());
        }
        check_lists(self.image(), self.regions(), self.requirements()).map_err(|problem| problem.message)
    }

    /// An import never is: approving makes a new reference.
    pub fn is_approved(&self) -> bool {
        self.lifecycle != Lifecycle::Imported
    }

    /// `imported` or `approved`.
    pub fn state(&self) -> &'static str {
        if self.is_approved() { "approved" } else { "imported" }
    }

    /// Its own, or for an approval that of its import.
    pub fn image(&self) -> &Image {
        let borrowed = self.source_reference.as_ref().map(|source| &source.image);
        self.image.as_ref().or(borrowed).expect("a reference has an image or a source")
    }

    /// The import whose folder holds the image.
    pub fn image_owner(&self) -> &ArtifactId {
        self.source_reference.as_ref().map_or(&self.reference_id, |source| &source.reference_id)
    }

    /// In the order that they were given.
    pub fn regions(&self) -> &[Region] {
        self.regions.as_deref().unwrap_or_default()
    }

    /// In the order that they were given.
    pub fn requirements(&self) -> &[StoredRequirement] {
        self.requirements.as_deref().unwrap_or_default()
    }

    /// Whether the image itself shows what is required of the page.
    pub fn adequacy(&self) -> Adequacy {
        Adequacy::of(self.regions(), self.requirements())
    }

    pub(crate) fn is_adequate(&self) -> bool {
        self.adequacy().status == AdequacyStatus::Adequate
    }

    /// A new, approved manifest for this import, which stays as it is.
    pub fn approve(&self, image: &[u8], supersedes: Option<ArtifactId>, stamp: &Stamp) -> Result<Self, Diagnostic> {
        if self.is_approved() {
            return Err(Diagnostic::invalid(format!(
                "reference {} is already an approval; name its import",
                self.reference_id
            )));
        }
        if !self.image().is(image) {
            let problem = format!("{} is not the image that was imported; import it again", self.image().path);
            return Err(Diagnostic::new(Code::ReferenceNotFound, problem));
        }
        let source = Source {
            reference_id: self.reference_id.clone(),
            reference_request_id: self.reference_request_id.clone(),
            producer: self.producer.clone(),
            schema_version: Version::Only,
            image: self.image().clone(),
        };
        Ok(Self {
            reference_id: self.reference_request_id.instance(&stamp.nonce),
            producer: Producer::current(),
            supersedes_reference_id: supersedes.or_else(|| self.supersedes_reference_id.clone()),
            lifecycle: Lifecycle::Approved { approved_at: stamp.time },
            image: None,
            source_reference: Some(source),
            ..self.clone()
        })
    }

    /// Whether the design and the page declare the same state. What only one declares is unassessed.
    pub fn compatibility(&self, candidate: &Observation) -> Comparability {
        let Applicability { viewport, theme, application_state, authenticated_state } =
            self.applicability.clone().unwrap_or_default();
        let state = ExplicitState { theme, application_state, authenticated_state };
        Comparability::of_declared(viewport, &state, &candidate.request_config)
    }

    /// Image pixels for each CSS pixel, across and down. The image must show the whole viewport and no more.
    pub fn scale(&self) -> Result<[f64; 2], String> {
        let viewport = self.applicability.as_ref().and_then(|applicability| applicability.viewport);
        let viewport = viewport.ok_or("the reference declares no viewport; import it with `--viewport WxH`")?;
        let [width, height] = self.image().size();
        let [across, down] = [width / f64::from(viewport.width.get()), height / f64::from(viewport.height.get())];
        if (across - down).abs() / across.max(down) > 0.01 {
            return Err(format!(
                "the image of {width}x{height} does not have the shape of the viewport {viewport}; crop it, or declare the \
                 viewport that it shows"
            ));
        }
        Ok([across, down])
    }
}
