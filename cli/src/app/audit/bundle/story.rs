//! `story.js`, from which a bundle's page reads. A page that is opened from disk cannot read JSON files, only scripts.
//!
//! `verify` compares every byte of it, so it has no words of its own, and only copies parts of what is stored.

use std::collections::{BTreeMap, BTreeSet};

use observer_engine::history::Body;
use observer_engine::history::trust::PublicKey;
use observer_engine::model::blob::Blobs;
use observer_engine::model::id::Digest;
use observer_engine::model::json;
use observer_store::Head;
use serde_json::{Value, json};

use super::about::About;
use super::selection::Selection;
use crate::app::log::Recorded;

const OF_A_RESULT: [&str; 9] =
    ["scene", "status", "blockers", "clauses", "requirements", "changes", "excused", "review", "warnings"];

#[derive(Default)]
pub struct Story {
    /// A line of the script for each act.
    acts: Vec<u8>,
    /// The result of each attempt, with the scenes of it that were not untouched.
    results: BTreeMap<Digest, BTreeSet<String>>,
}

impl Story {
    pub fn add(&mut self, Recorded { id, act, bytes, signer, .. }: &Recorded, selection: &Selection) {
        let is_told = matches!(
            act.body,
            Body::Capture(_) | Body::Approve(_) | Body::Reference(_) | Body::Start(_) | Body::Step(_) | Body::Trust(_)
        );
        let (true, Ok(mut stored)) = (is_told, serde_json::from_slice::<Value>(bytes)) else { return };
        if let (Body::Capture(_) | Body::Approve(_), Some(Value::Object(scenes))) =
            (&act.body, stored.pointer_mut("/body/scenes"))
        {
            let left_out = scenes.iter_mut().filter(|(name, _)| name.parse().is_ok_and(|it| !selection.has_scene(&it)));
            left_out.for_each(|(_, scene)| *scene = Value::Null);
        }
        if let Some(check) = act.body.check() {
            self.results.insert(check.report, check.scenes.keys().map(ToString::to_string).collect());
        }
        stored["id"] = json!(id);
        stored["signer"] = json!(signer.as_ref().map(PublicKey::fingerprint));
        self.acts.extend(call("act", &stored));
    }

    /// A result that is not among the `evidence` has been withdrawn.
    pub fn script(
        self,
        about: &About,
        head: Head,
        evidence: &BTreeSet<Digest>,
        blobs: &dyn Blobs,
    ) -> Result<Vec<u8>, String> {
        let mut script = self.acts;
        for (digest, names) in self.results.iter().filter(|(digest, _)| evidence.contains(digest)) {
            let report: Value = serde_json::from_slice(&blobs.get(digest)?)
                .map_err(|error| format!("a check's result cannot be read: {error}"))?;
            let all = report["scenes"].as_array().into_iter().flatten();
            let told = all.filter(|scene| scene["scene"].as_str().is_some_and(|name| names.contains(name)));
            let scenes: Vec<_> = told.map(|scene| BTreeMap::from(OF_A_RESULT.map(|key| (key, &scene[key])))).collect();
            script.extend(call("result", &json!({ "digest": digest, "scenes": scenes })));
        }
        let hash = head.hash.to_string();
        let end = json!({ "project": about.project, "changes": about.changes(), "seq": head.seq, "hash": hash });
        script.extend(call("end", &end));
        Ok(script)
    }
}

fn call(function: &str, argument: &Value) -> Vec<u8> {
    [format!("story.{function}(").as_bytes(), &json::canonical(argument), b");\n"].concat()
}
