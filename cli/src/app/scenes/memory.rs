//! For `check --changed`: the last capture of each scene that passed, with all that its page loaded.
//!
//! It is a cache in this working copy. A capture that is taken from it is judged again like a new one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use observer_capture::{Inputs, Job, Programs, answers_now};
use observer_engine::model::capture::Capture;
use observer_engine::model::id::Digest;
use observer_engine::model::json;
use observer_engine::model::name::SceneName;
use observer_engine::model::observation::Origin;
use observer_store::files;
use serde::{Deserialize, Serialize};

use super::waiter::Waiter;
use crate::app::log::StoredBlobs;
use crate::app::project::{Project, Result};

const FILE: &str = "inputs.json";
/// A page may show the time, and the machine's fonts may change. No input tells of those.
const LIFETIME: Duration = Duration::from_secs(3600);

#[derive(Serialize, Deserialize)]
struct Remembered {
    /// Of all else that decides what the capture shows.
    conditions: Digest,
    time: SystemTime,
    inputs: Inputs,
    capture: Capture,
}

pub(crate) struct Memory {
    project: Project,
    browser: String,
    scenes: Mutex<BTreeMap<SceneName, Remembered>>,
    recalled: Mutex<BTreeSet<SceneName>>,
}

impl Memory {
    /// A file that cannot be read is an empty memory.
    pub fn of(project: &Project) -> Self {
        let stored = std::fs::read(project.state(FILE)).unwrap_or_default();
        let mut scenes: BTreeMap<SceneName, Remembered> = serde_json::from_slice(&stored).unwrap_or_default();
        scenes.retain(|_, scene| scene.time.elapsed().is_ok_and(|age| age < LIFETIME));
        let browser = format!("{:?} {:?}", Programs::find().ok(), std::env::var_os("FONTCONFIG_FILE"));
        Self { project: project.clone(), browser, scenes: scenes.into(), recalled: Mutex::default() }
    }

    /// What decides a capture apart from its inputs. A scene with a login or a secret has nothing to go by.
    pub(super) fn conditions(&self, job: &Job, origin: &Origin, baseline: Option<&Capture>) -> Option<Digest> {
        if job.scene.login || job.scene.variables().next().is_some() {
            return None;
        }
        let version = env!("CARGO_PKG_VERSION");
        let baseline = baseline.map(|baseline| baseline.snapshot);
        let all = (version, &self.browser, job.scene.recorded(), &job.mocks, &job.policy, origin, baseline);
        Some(Digest::of(json::compact(&all).as_bytes()))
    }

    /// The captures of those scenes whose conditions are the same, and whose inputs the server still gives.
    pub(super) fn recall(
        &self,
        conditions: &BTreeMap<&SceneName, Digest>,
        served_at: &Origin,
        waiter: &Waiter,
    ) -> Result<BTreeMap<SceneName, Capture>> {
        let scenes = lock(&self.scenes);
        let blobs = StoredBlobs::of(&self.project);
        let is_candidate = |(name, scene): &(&SceneName, &Remembered)| {
            conditions.get(name) == Some(&scene.conditions) && blobs.require(scene.capture.blobs()).is_ok()
        };
        let mut candidates: Vec<_> = scenes.iter().filter(is_candidate).collect();
        let inputs = candidates.iter().flat_map(|(_, scene)| &scene.inputs).map(|(input, _)| input);
        let answers = waiter.wait(answers_now(inputs.collect(), served_at))?;
        candidates.retain(|(_, scene)| scene.inputs.iter().all(|(input, digest)| answers.get(input) == Some(digest)));
        lock(&self.recalled).extend(candidates.iter().map(|(name, _)| (*name).clone()));
        Ok(candidates.into_iter().map(|(name, scene)| (name.clone(), scene.capture.clone())).collect())
    }

    pub(super) fn remember(&self, scene: &SceneName, conditions: Digest, inputs: Inputs, capture: Capture) {
        lock(&self.scenes).insert(scene.clone(), Remembered { conditions, time: SystemTime::now(), inputs, capture });
    }

    pub fn forget(&self, scene: &SceneName) {
        lock(&self.scenes).remove(scene);
    }

    /// Writes it, and gives the scenes that this run did not capture.
    pub fn save(&self) -> Result<Vec<SceneName>> {
        files::replace_durably(&self.project.state(FILE), json::compact(&*lock(&self.scenes)).as_bytes())?;
        Ok(lock(&self.recalled).iter().cloned().collect())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
