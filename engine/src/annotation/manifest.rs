//! The annotation manifest. Every save makes a new one, with the whole list of items.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::overlay::overlay;
use super::{Association, Intent, Item};
use crate::artifact::{Producer, SchemaVersion, Stamp, Time};
use crate::bounded::{Int, NonEmpty, listed, quoted};
use crate::id::{ArtifactId, Sha256};
use crate::observation::{Observation, ScreenshotRef};
use crate::reference::{Reference, RegionId};

pub(crate) const OVERLAY: &str = "annotation-overlay.svg";
const MAX_ITEMS: usize = 100;

constant!(Kind = "my-frontend-observer/visual-annotation");
constant!(OverlayPath = "annotation-overlay.svg");
constant!(Svg = "svg");

type Side = Int<1, 8192>;

/// One revision of the marks on a capture or a design.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Annotation")]
pub struct Annotation {
    pub artifact_kind: Kind,
    pub schema_version: SchemaVersion,
    pub annotation_request_id: ArtifactId,
    pub annotation_id: ArtifactId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supersedes_annotation_id: Option<ArtifactId>,
    pub producer: Producer,
    pub source: Source,
    pub items: Vec<Item>,
    pub overlay: Overlay,
    pub provenance: Provenance,
}

checked_serde!(Annotation);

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
    pub width: Side,
    pub height: Side,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    RuntimeCssPx,
    ReferenceImagePx,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Overlay {
    pub path: OverlayPath,
    pub format: Svg,
    pub width: Side,
    pub height: Side,
    pub sha256: Sha256,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Provenance {
    pub created_at: Time,
    pub origin: Origin,
}

/// Where an annotation was saved from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Viewer,
    /// Needs schema 1.1.0.
    Cli,
}

/// What is drawn on.
#[derive(Clone, Debug)]
pub enum Canvas {
    Capture(Box<Observation>),
    Design(Box<Reference>),
}

impl Canvas {
    pub(super) fn source(&self) -> Result<Source, String> {
        Ok(match self {
            Self::Capture(observation) => {
                let viewport = observation.request_config.viewport;
                let [width, height] = [viewport.width, viewport.height].map(|side| Side::clamped(side.get()));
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

    /// Tests that what an item is about exists. A region may be one that these items propose.
    fn has(&self, association: &Association, items: &[Item]) -> Result<(), String> {
        match self {
            Self::Capture(observation) => {
                let targets = &observation.request_config.targets;
                let unknown = association.targets().into_iter().find(|name| targets.get(name).is_none());
                unknown.map_or(Ok(()), |name| {
                    Err(format!("there is no target `{name}`; the targets are {}", listed(targets.names())))
                })
            }
            Self::Design(reference) => {
                let proposed = items.iter().filter_map(|item| match item.intent()? {
                    Intent::ReferenceRegion { region, .. } => Some(region),
                    _ => None,
                });
                let known: Vec<&RegionId> =
                    reference.regions().iter().chain(proposed).map(|region| &region.id).collect();
                let unknown = association.regions().into_iter().find(|id| !known.contains(id));
                unknown.map_or(Ok(()), |id| Err(format!("there is no region `{id}`")))
            }
        }
    }
}

impl Source {
    pub(crate) fn frame(&self) -> &Frame {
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

    fn size(&self) -> [f64; 2] {
        [self.frame().width, self.frame().height].map(|side| side.get().into())
    }
}

fn about(item: &Item, problem: String) -> String {
    format!("item {}: {problem}", quoted(item.annotation_item_id.as_str()))
}

fn request_id(source: &Source, items: &[Item], supersedes: Option<&ArtifactId>) -> ArtifactId {
    ArtifactId::of_request(&json!({ "source": source, "items": items, "supersedes": supersedes }))
}

impl Annotation {
    /// The manifest and the overlay of one save.
    pub fn new(
        canvas: &Canvas,
        items: Vec<Item>,
        parent: Option<&Self>,
        origin: Origin,
        stamp: &Stamp,
    ) -> Result<(Self, Vec<u8>), String> {
        let (source, supersedes) = (canvas.source()?, parent.map(|parent| &parent.annotation_id));
        let (request_id, overlay) = (request_id(&source, &items, supersedes), overlay(source.size(), &items));
        let Frame { width, height, .. } = *source.frame();
        let annotation = Self {
            artifact_kind: Kind::Only,
            schema_version: SchemaVersion::extended_if(origin == Origin::Cli || items.iter().any(Item::is_addition)),
            annotation_id: request_id.instance(&stamp.nonce),
            annotation_request_id: request_id,
            supersedes_annotation_id: supersedes.cloned(),
            producer: Producer::current(),
            source,
            items,
            overlay: Overlay {
                path: OverlayPath::Only,
                format: Svg::Only,
                width,
                height,
                sha256: Sha256::of(&overlay),
            },
            provenance: Provenance { created_at: stamp.time, origin },
        };
        annotation.check()?;
        for item in &annotation.items {
            item.association
                .iter()
                .try_for_each(|association| canvas.has(association, &annotation.items))
                .map_err(|problem| about(item, problem))?;
            let earlier = parent.and_then(|parent| parent.item(item.annotation_item_id.as_str()));
            if earlier.is_some_and(|earlier| {
                item.confirmed_at().is_some() && earlier.confirmed_at() == item.confirmed_at() && earlier != item
            }) {
                return Err(about(
                    item,
                    "it has changed since it was confirmed; make it a candidate, or confirm it again".into(),
                ));
            }
        }
        Ok((annotation, overlay))
    }

    fn check(&self) -> Result<(), String> {
        if self.items.len() > MAX_ITEMS {
            return Err(format!("there are {} items, and the limit is {MAX_ITEMS}", self.items.len()));
        }
        for (index, item) in self.items.iter().enumerate() {
            if self.items[..index].iter().any(|earlier| earlier.annotation_item_id == item.annotation_item_id) {
                return Err(about(item, "its id is used twice".into()));
            }
            item.check(self.source.size(), self.source.is_design()).map_err(|problem| about(item, problem))?;
        }
        let extended = self.provenance.origin == Origin::Cli || self.items.iter().any(Item::is_addition);
        let (frame, parent) = (self.source.frame(), self.supersedes_annotation_id.as_ref());
        if extended && self.schema_version == SchemaVersion::Original {
            Err("it needs `schemaVersion` 1.1.0".into())
        } else if request_id(&self.source, &self.items, parent) != self.annotation_request_id
            || parent == Some(&self.annotation_id)
        {
            Err("its ids do not match its content".into())
        } else if (frame.width, frame.height) != (self.overlay.width, self.overlay.height) {
            Err("its overlay is not the size of its frame".into())
        } else {
            Ok(())
        }
    }

    pub(crate) fn item(&self, id: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.annotation_item_id.as_str() == id)
    }

    /// The named items in the given order. Each must be confirmed, and `eligible` must make something of it.
    pub(crate) fn select<'a, T>(
        &'a self,
        ids: &[String],
        eligible: impl Fn(&'a Item) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        if !(1..=MAX_ITEMS).contains(&ids.len()) {
            return Err(format!("select from 1 to {MAX_ITEMS} confirmed items"));
        }
        let chosen = |(index, id): (usize, &String)| {
            let item = self.item(id).ok_or_else(|| format!("the annotation has no item {}", quoted(id)))?;
            let usable = match item.confirmed_at() {
                _ if ids[..index].contains(id) => Err("it is selected twice".into()),
                None => Err("it is not confirmed".into()),
                Some(_) => eligible(item),
            };
            usable.map_err(|problem| about(item, problem))
        };
        ids.iter().enumerate().map(chosen).collect()
    }

    /// The confirmed items that ask for something. The others only inform.
    pub fn actionable(&self) -> Vec<String> {
        let asks = |item: &&Item| !matches!(item.intent(), Some(Intent::Inspect {} | Intent::AssetSensitive { .. }));
        let confirmed = self.items.iter().filter(|item| item.confirmed_at().is_some());
        confirmed.filter(asks).map(|item| item.annotation_item_id.to_string()).collect()
    }
}
