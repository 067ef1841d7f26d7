//! What the log holds of one captured scene. It is stored forever: a new field must be optional.

use serde::{Deserialize, Serialize};

use crate::model::artifact::{MANIFEST, SCREENSHOT};
use crate::model::blob::{self, Blobs, NewBlobs};
use crate::model::bounded::NonEmpty;
use crate::model::id::{ArtifactId, Digest};
use crate::model::json;
use crate::model::name::Alias;
use crate::model::observation::{self, Observation};
use crate::model::project::SceneConfig;
use crate::model::target::TargetName;
use crate::model::view::Artifact;

/// One scene, captured once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Capture {
    pub config: SceneConfig,
    pub url: NonEmpty,
    pub platform: String,
    pub browser: String,
    pub observation_id: ArtifactId,
    pub request_id: ArtifactId,
    pub manifest: Digest,
    pub screenshot: Digest,
    /// The element snapshot, in a 2.0.0 project.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<Digest>,
    /// The picture of the whole document, in a 2.0.0 project.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub full_page: Option<Digest>,
    /// The targets that matched several elements, or whose locator the browser refused.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ambiguous: Vec<TargetName>,
    /// Each part of the page that could not be captured, in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unseen: Vec<String>,
}

impl Capture {
    /// Adds the manifest and the screenshot to `blobs`. The caller adds what it has of the whole page.
    pub fn new(
        observation: &Observation,
        config: SceneConfig,
        platform: String,
        screenshot: Vec<u8>,
        blobs: &mut NewBlobs,
    ) -> Self {
        let unclear = |name: &&TargetName| {
            matches!(observation.status(name), observation::Status::Ambiguous | observation::Status::Unavailable)
        };
        Self {
            ambiguous: observation.request_config.targets.names().filter(unclear).cloned().collect(),
            config: config.recorded(),
            url: observation.request_config.target_url.clone(),
            platform,
            browser: observation.browser.value().map(|browser| browser.version.clone()).unwrap_or_default(),
            observation_id: observation.observation_id.clone(),
            request_id: observation.request_id.clone(),
            manifest: blobs.add(json::pretty(observation)),
            screenshot: blobs.add(screenshot),
            snapshot: None,
            full_page: None,
            unseen: Vec::new(),
        }
    }

    /// Whether it differs from `earlier` only in its ids and its time. `observation` is its own.
    pub fn repeats(&self, observation: &Observation, earlier: &Self, blobs: &dyn Blobs) -> bool {
        let Self { observation_id, request_id, manifest, .. } = earlier.clone();
        // The viewport is a part of the whole picture, and its file may be encoded in another way.
        let screenshot = if self.full_page.is_some() { earlier.screenshot } else { self.screenshot };
        if (Self { observation_id, request_id, manifest, screenshot, ..self.clone() }) != *earlier {
            return false;
        }
        let Ok(then) = blob::manifest::<Observation>(blobs, &manifest) else { return false };
        // The request names the alias's folder. All else in it follows from the config and the address.
        let Observation { observation_id, request_id, producer, request_config, provenance, .. } = then.clone();
        let now =
            Observation { observation_id, request_id, producer, request_config, provenance, ..observation.clone() };
        json::compact(&now) == json::compact(&then)
    }

    /// Its manifest, pictures and snapshot.
    pub fn blobs(&self) -> impl Iterator<Item = Digest> + use<> {
        [self.manifest, self.screenshot].into_iter().chain(self.snapshot).chain(self.full_page)
    }

    /// The picture of the whole page if it has one, and otherwise that of the viewport.
    pub fn picture(&self) -> Digest {
        self.full_page.unwrap_or(self.screenshot)
    }

    /// The folder that shows it under an alias.
    pub fn view(&self, alias: &Alias) -> Artifact {
        let whole_page = self.full_page.map(|digest| ("full-page.png", digest));
        let files = [(MANIFEST, self.manifest), (SCREENSHOT, self.screenshot)].into_iter().chain(whole_page);
        Artifact::new(alias.folder().child(self.observation_id.as_str()), files)
    }
}
