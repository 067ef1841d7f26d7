//! Which baselines each branch had at each entry.
//!
//! A merge brings another lock file, and is no act. The log learns of it from the next act that names its baselines.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::fold::Fold;
use super::reader::State;
use crate::history::act::Body;
use crate::model::bounded::NonEmpty;
use crate::model::id::ActId;
use crate::model::name::SceneName;

type Baselines = BTreeMap<SceneName, ActId>;

/// The baselines of a branch that moved at one entry. A scene without an approval has lost its baseline.
#[derive(Serialize, Deserialize)]
struct Moved {
    entry: u64,
    scenes: BTreeMap<SceneName, Option<ActId>>,
}

impl State<'_> {
    /// The approval of each scene that a branch had just after an entry.
    pub fn baselines_at(self, branch: &NonEmpty, entry: u64) -> Baselines {
        let mut baselines = Baselines::new();
        for moved in self.all::<Moved>(&format!("timeline/{branch}\n")).iter().take_while(|it| it.entry <= entry) {
            apply(&mut baselines, &moved.scenes);
        }
        baselines
    }
}

fn apply(baselines: &mut Baselines, moves: &BTreeMap<SceneName, Option<ActId>>) {
    for (scene, approval) in moves {
        match approval {
            Some(approval) => baselines.insert(scene.clone(), *approval),
            None => baselines.remove(scene),
        };
    }
}

impl Fold<'_, '_> {
    pub(crate) fn timeline(&mut self) {
        let branch = &self.act.branch;
        let entry = self.state().read::<u64>("entries").unwrap_or(0) + 1;
        self.put("entries".into(), entry);
        let own = self.projections.get::<Baselines>(&format!("held/{branch}"));
        let is_new = own.is_none();
        let before = own.or_else(|| self.baselines_of_last_branch()).unwrap_or_default();
        self.note_branch();

        let mut scenes = self.moves_since(&before);
        if scenes.is_empty() && !is_new {
            return;
        }
        let mut after = Arc::unwrap_or_clone(before);
        apply(&mut after, &scenes);
        if is_new {
            scenes = after.iter().map(|(scene, approval)| (scene.clone(), Some(*approval))).collect();
        }
        self.put(format!("timeline/{branch}\n{entry:012}"), Moved { entry, scenes });
        self.put(format!("held/{branch}"), after);
    }

    /// A new branch begins where its working copy was, or else where the last act was made.
    fn baselines_of_last_branch(&self) -> Option<Arc<Baselines>> {
        let branch: NonEmpty = self.branch_keys().iter().find_map(|key| self.state().read(key))?;
        self.projections.get(&format!("held/{branch}"))
    }

    fn note_branch(&mut self) {
        for key in self.branch_keys() {
            if self.projections.get::<NonEmpty>(&key).is_none_or(|last| *last != self.act.branch) {
                self.put(key, self.act.branch.clone());
            }
        }
    }

    fn branch_keys(&self) -> [String; 2] {
        [format!("branch/{}", self.act.clone), "branch".into()]
    }

    /// What this act shows to be other than `before`.
    fn moves_since(&self, before: &Baselines) -> BTreeMap<SceneName, Option<ActId>> {
        let mut named: Vec<(&SceneName, Option<ActId>)> = Vec::new();
        if let Body::Approve(body) = &self.act.body {
            named.extend(body.scenes.keys().map(|scene| (scene, Some(self.id))));
            named.extend(body.retired.iter().map(|scene| (scene, None)));
        } else if let Body::Start(body) = &self.act.body {
            named.extend(body.scenes.iter().map(|(scene, frozen)| (scene, frozen.approval)));
            named.extend(body.as_approved.iter().map(|(scene, approval)| (scene, Some(approval))));
        } else if let Some(check) = self.act.body.check() {
            let approved = check.scenes.iter().filter(|(_, checked)| checked.approval.is_some());
            named.extend(approved.map(|(scene, checked)| (scene, checked.approval)));
            named.extend(check.untouched.iter().map(|(scene, approval)| (scene, Some(approval))));
            // A change leaves out the pages that it drops, although they still have their baselines.
            if check.overrides.scenes.is_empty() && check.change.is_none() {
                let checked: BTreeSet<_> = check.scenes.keys().chain(check.untouched.scenes()).collect();
                named.extend(before.keys().filter(|scene| !checked.contains(scene)).map(|scene| (scene, None)));
            }
        }
        let moved = named.into_iter().filter(|(scene, approval)| before.get(*scene) != approval.as_ref());
        moved.map(|(scene, approval)| (scene.clone(), approval)).collect()
    }
}
