//! Which acts a bundle holds, and which of their evidence.

use std::collections::BTreeSet;

use observer_engine::history::{Act, Body, trust};
use observer_engine::model::id::{ActId, Digest};
use observer_engine::model::name::SceneName;
use observer_store::Entry;

/// Some changes' own acts, the trust acts, and the acts that those directly use. With no change, everything.
pub struct Selection {
    changes: Vec<ActId>,
    /// The stream of each change whose start has been met.
    streams: Vec<String>,
    own: BTreeSet<ActId>,
    used: BTreeSet<ActId>,
    /// Those that the changes do more than refer to.
    scenes: BTreeSet<SceneName>,
}

impl Selection {
    pub fn of(changes: Vec<ActId>) -> Self {
        Self { changes, streams: Vec::new(), own: BTreeSet::new(), used: BTreeSet::new(), scenes: BTreeSet::new() }
    }

    pub fn is_everything(&self) -> bool {
        self.changes.is_empty()
    }

    /// It must be shown each entry, in order, before it is asked anything.
    pub fn note(&mut self, entry: &Entry) {
        let id = ActId(entry.act_id);
        let names = |change: &ActId| str::from_utf8(&entry.act).is_ok_and(|act| act.contains(&change.to_string()));
        // Parsing takes most of the time.
        let may_be_own = || self.changes.contains(&id) || self.must_hold(entry) || self.changes.iter().any(names);
        if self.is_everything() || !may_be_own() {
            return;
        }
        let Ok(act) = Act::parse(&entry.act) else { return };
        match &act.body {
            Body::Start(start) if self.changes.contains(&id) && !self.own.contains(&id) => {
                self.streams.push(act.stream.to_string());
                self.scenes.extend(start.scenes.keys().chain(start.dropped_scenes.keys()).cloned());
            }
            Body::Step(step) if self.changes.contains(&step.change) => {
                self.scenes.extend(act.body.captures().into_iter().map(|(scene, _)| scene.clone()));
            }
            _ if act.stream.as_str() == trust::STREAM => {}
            _ => return,
        }
        self.own.insert(id);
        self.used.extend(act.uses);
    }

    /// Tests that it has met the start of each change.
    pub fn is_complete(&self) -> Result<(), String> {
        match self.changes.iter().find(|change| !self.own.contains(change)) {
            Some(change) => Err(format!("the start of change {} is left out", change.short())),
            None if self.streams.len() < self.changes.len() => Err("it names a change that is none".into()),
            None => Ok(()),
        }
    }

    /// Whether its header alone shows that an entry's act belongs in the bundle, with all that this act rests on.
    pub fn must_hold(&self, entry: &Entry) -> bool {
        self.is_everything()
            || entry.is_in_stream(trust::STREAM)
            || self.streams.iter().any(|stream| entry.is_in_stream(stream))
    }

    pub fn has(&self, entry: &Entry) -> bool {
        let id = ActId(entry.act_id);
        self.is_everything() || self.own.contains(&id) || self.used.contains(&id)
    }

    pub fn has_scene(&self, scene: &SceneName) -> bool {
        self.is_everything() || self.scenes.contains(scene)
    }

    /// The blobs that a selected act pins, without those of the scenes that the changes only refer to.
    pub fn evidence(&self, body: &Body) -> Vec<Digest> {
        let mut body = body.clone();
        match &mut body {
            Body::Approve(approval) => approval.scenes.retain(|scene, _| self.has_scene(scene)),
            Body::Capture(capture) => capture.scenes.retain(|scene, _| self.has_scene(scene)),
            _ => {}
        }
        body.pinned()
    }
}
