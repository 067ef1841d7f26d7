//! What an annotation is drawn on, and how its manifest describes that.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::item::{Association, Intent, Item};
use crate::history::act::CanvasBlobs;
use crate::history::refusal::Refusal;
use crate::judge::design::{Reference, RegionId};
use crate::model::blob;
use crate::model::blob::Blobs;
use crate::model::bounded::{Int, NonEmpty, listed};
use crate::model::id::{ArtifactId, Sha256};
use crate::model::observation::{Observation, ScreenshotRef};

/// The width or the height of a picture.
pub(super) type Length = Int<1, 8192>;

/// What is drawn on.
#[derive(Clone, Debug)]
pub enum Canvas {
    Capture(Box<Observation>),
    Design(Box<Reference>),
}

/// The picture that was drawn on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Source {
    RuntimeObservation {
        observation_id: ArtifactId,
        request_id: ArtifactId,
        observation_schema_version: NonEmpty,
        screenshot: ScreenshotRef,
        coordinate_space: Frame,
    },
    ExternalReference {
        reference_id: ArtifactId,
        reference_request_id: ArtifactId,
        reference_schema_version: NonEmpty,
        lifecycle: NonEmpty,
        image_owner_reference_id: ArtifactId,
        image_sha256: Sha256,
        coordinate_space: Frame,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Frame {
    pub kind: Unit,
    pub width: Length,
    pub height: Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    RuntimeCssPx,
    ReferenceImagePx,
}

impl CanvasBlobs {
    /// Reads its manifest, as that of a capture or else of a design.
    pub fn canvas(self, blobs: &dyn Blobs) -> Result<Canvas, Refusal> {
        let problem = match blob::manifest(blobs, &self.manifest) {
            Ok(observation) => return Ok(Canvas::Capture(observation)),
            Err(problem) => problem,
        };
        match blob::manifest(blobs, &self.manifest) {
            Ok(reference) => Ok(Canvas::Design(reference)),
            Err(_) => Err(Refusal::Evidence(problem)),
        }
    }
}

impl Canvas {
    fn source(&self) -> Result<Source, String> {
        Ok(match self {
            Self::Capture(observation) => {
                let viewport = observation.request_config.viewport;
                let width = Length::clamped(viewport.width.get());
                let height = Length::clamped(viewport.height.get());
                Source::RuntimeObservation {
                    observation_id: observation.observation_id.clone(),
                    request_id: observation.request_id.clone(),
                    observation_schema_version: observation.source().observation_schema_version,
                    screenshot: observation.screenshot.value().cloned().ok_or("the observation has no screenshot")?,
                    coordinate_space: Frame { kind: Unit::RuntimeCssPx, width, height },
                }
            }
            Self::Design(reference) => {
                let image = reference.image();
                Source::ExternalReference {
                    reference_id: reference.reference_id.clone(),
                    reference_request_id: reference.reference_request_id.clone(),
                    reference_schema_version: NonEmpty::composed("1.0.0"),
                    lifecycle: NonEmpty::composed(reference.state()),
                    image_owner_reference_id: reference.image_owner().clone(),
                    image_sha256: image.sha256.clone(),
                    coordinate_space: Frame { kind: Unit::ReferenceImagePx, width: image.width, height: image.height },
                }
            }
        })
    }

    /// Its source with the whole document as the frame, if one of the items has a mark beyond the viewport.
    pub(crate) fn source_for(&self, items: &[Item]) -> Result<Source, String> {
        let mut source = self.source()?;
        let viewport = source.size();
        if let (Self::Capture(page), Source::RuntimeObservation { coordinate_space: frame, .. }) = (self, &mut source)
            && items.iter().filter_map(|item| item.mark.as_ref()).any(|mark| mark.within(viewport).is_err())
            && let Some((width, height)) = page.document_size()
        {
            frame.width = Length::clamped(width.max(viewport[0]) as i32);
            frame.height = Length::clamped(height.max(viewport[1]) as i32);
        }
        Ok(source)
    }

    /// Tests that what an item is about exists. A region may be one that these items propose.
    pub(super) fn has(&self, association: &Association, items: &[Item]) -> Result<(), String> {
        match self {
            Self::Capture(observation) => {
                let targets = &observation.request_config.targets;
                if let Some(name) = association.targets().into_iter().find(|name| targets.get(name).is_none()) {
                    return Err(format!("there is no target `{name}`; the targets are {}", listed(targets.names())));
                }
            }
            Self::Design(reference) => {
                let mut known: Vec<&RegionId> = reference.regions().iter().map(|region| &region.id).collect();
                for item in items {
                    if let Some(Intent::ReferenceRegion { region, .. }) = item.intent() {
                        known.push(&region.id);
                    }
                }
                if let Some(id) = association.regions().into_iter().find(|id| !known.contains(id)) {
                    return Err(format!("there is no region `{id}`"));
                }
            }
        }
        Ok(())
    }
}

impl Source {
    pub(super) fn frame(&self) -> &Frame {
        let (Self::RuntimeObservation { coordinate_space, .. } | Self::ExternalReference { coordinate_space, .. }) =
            self;
        coordinate_space
    }

    /// The id of the observation or the reference.
    pub fn id(&self) -> &ArtifactId {
        let (Self::RuntimeObservation { observation_id: id, .. } | Self::ExternalReference { reference_id: id, .. }) =
            self;
        id
    }

    /// Whether it is a reference, and not an observation.
    pub fn is_design(&self) -> bool {
        matches!(self, Self::ExternalReference { .. })
    }

    /// The width and the height.
    pub(super) fn size(&self) -> [f64; 2] {
        [self.frame().width, self.frame().height].map(|side| side.get().into())
    }
}
