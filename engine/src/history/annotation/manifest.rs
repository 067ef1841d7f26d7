//! The annotation manifest. Every save makes a new one, with the whole list of items.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::canvas::{Canvas, Frame, Length, Source};
use super::item::{Intent, Item};
use super::overlay::overlay;
use crate::history::refusal::Refusal;
use crate::history::state::KnownAnnotation;
use crate::model::artifact::{Producer, SchemaVersion, Stamp, Time};
use crate::model::blob::Blobs;
use crate::model::bounded::quoted;
use crate::model::id::{ArtifactId, Sha256};

pub(crate) const OVERLAY: &str = "annotation-overlay.svg";
const MAX_ITEMS: usize = 100;

constant!(Kind = "my-frontend-observer/visual-annotation");
constant!(OverlayPath = "annotation-overlay.svg");
constant!(Svg = "svg");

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Overlay {
    pub path: OverlayPath,
    pub format: Svg,
    pub width: Length,
    pub height: Length,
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

impl KnownAnnotation {
    /// Its manifest, which the projections do not hold.
    pub fn read(&self, blobs: &dyn Blobs) -> Result<Annotation, Refusal> {
        self.body.artifact.read(blobs).map_err(Refusal::Evidence)
    }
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
        let source = canvas.source_for(&items)?;
        let supersedes = parent.map(|parent| &parent.annotation_id);
        let request_id = request_id(&source, &items, supersedes);
        let overlay = overlay(source.size(), &items);
        let Frame { width, height, .. } = *source.frame();
        let annotation = Self {
            artifact_kind: Kind::Only,
            schema_version: SchemaVersion::extended_if(is_extended(origin, &items)),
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
            if let Some(association) = &item.association {
                canvas.has(association, &annotation.items).map_err(|problem| about(item, problem))?;
            }
            if let Some(earlier) = parent.and_then(|parent| parent.item(item.annotation_item_id.as_str()))
                && item.confirmed_at().is_some()
                && item.confirmed_at() == earlier.confirmed_at()
                && item != earlier
            {
                let problem = "it has changed since it was confirmed; make it a candidate, or confirm it again";
                return Err(about(item, problem.into()));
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
        if is_extended(self.provenance.origin, &self.items) && self.schema_version == SchemaVersion::Original {
            return Err("it needs `schemaVersion` 1.1.0".into());
        }
        let parent = self.supersedes_annotation_id.as_ref();
        let is_its_own_parent = parent == Some(&self.annotation_id);
        if is_its_own_parent || request_id(&self.source, &self.items, parent) != self.annotation_request_id {
            return Err("its ids do not match its content".into());
        }
        let frame = self.source.frame();
        if frame.width != self.overlay.width || frame.height != self.overlay.height {
            return Err("its overlay is not the size of its frame".into());
        }
        Ok(())
    }

    fn item(&self, id: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.annotation_item_id.as_str() == id)
    }

    /// The named items in the given order. Each must be confirmed, and `eligible` must make something of it.
    pub(super) fn select<'a, T>(
        &'a self,
        ids: &[String],
        eligible: impl Fn(&'a Item) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        if !(1..=MAX_ITEMS).contains(&ids.len()) {
            return Err(format!("select from 1 to {MAX_ITEMS} confirmed items"));
        }
        let mut selected = Vec::new();
        for (index, id) in ids.iter().enumerate() {
            let item = self.item(id).ok_or_else(|| format!("the annotation has no item {}", quoted(id)))?;
            if ids[..index].contains(id) {
                return Err(about(item, "it is selected twice".into()));
            }
            if item.confirmed_at().is_none() {
                return Err(about(item, "it is not confirmed".into()));
            }
            selected.push(eligible(item).map_err(|problem| about(item, problem))?);
        }
        Ok(selected)
    }

    /// The confirmed items that ask for something. The others only inform.
    pub fn actionable(&self) -> Vec<String> {
        let asks = |item: &&Item| !matches!(item.intent(), Some(Intent::Inspect {} | Intent::AssetSensitive { .. }));
        let confirmed = self.items.iter().filter(|item| item.confirmed_at().is_some());
        confirmed.filter(asks).map(|item| item.annotation_item_id.to_string()).collect()
    }
}

/// A problem, with the item that has it.
fn about(item: &Item, problem: String) -> String {
    format!("item {}: {problem}", quoted(item.annotation_item_id.as_str()))
}

fn request_id(source: &Source, items: &[Item], supersedes: Option<&ArtifactId>) -> ArtifactId {
    ArtifactId::of_request(&json!({ "source": source, "items": items, "supersedes": supersedes }))
}

/// Whether it needs schema 1.1.0.
fn is_extended(origin: Origin, items: &[Item]) -> bool {
    origin == Origin::Cli || items.iter().any(Item::is_addition)
}
