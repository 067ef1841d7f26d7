//! A check on captures that no browser made: those that a frozen sample has approved.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use observer_engine::model::capture::Capture;
use observer_engine::model::name::SceneName;

use super::check_from;
use crate::app::check::CheckOptions;
use crate::app::log::Ledger;
use crate::app::project::{Project, Result};
use crate::app::scenes::{CaptureOrder, Deliver, SceneSource};

/// Yields the captures that it has, last scene first.
struct Stored(BTreeMap<SceneName, Capture>);

impl SceneSource for Stored {
    fn capture(&mut self, order: &CaptureOrder, deliver: Deliver) -> Result<Vec<SceneName>> {
        for scene in order.scenes.iter().rev() {
            if let Some(capture) = self.0.get(&scene.name) {
                deliver(&scene.name, Ok(capture.clone()), &|_| Vec::new())?;
            }
        }
        Ok(Vec::new())
    }
}

/// Checks a copy of the sample with a source that has the baselines of these scenes.
fn statuses_when_handed(handed: &[&str]) -> String {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../migrations/samples/rules-2");
    let folder = tempfile::tempdir().unwrap();
    for entry in walkdir::WalkDir::new(&sample).min_depth(1).into_iter().flatten() {
        let copy = folder.path().join(entry.path().strip_prefix(&sample).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir(copy).unwrap();
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
    fs::rename(folder.path().join("state"), folder.path().join(".frontend-observer")).unwrap();
    let project = Project::find(folder.path()).unwrap();

    let mut source = Stored(BTreeMap::new());
    for (scene, act) in project.lock().unwrap().unwrap().baselines {
        if handed.contains(&scene.as_str()) {
            let approval = Ledger::open(&project).unwrap().read(|state| state.approval(act, &scene)).unwrap();
            source.0.insert(scene, approval.unwrap().captured.capture);
        }
    }
    let checked = check_from(&mut source, folder.path(), &CheckOptions::default(), false, &|_| {}).unwrap();
    assert!(checked.act.is_some(), "{:?}", checked.report);

    let scenes = checked.report.scenes().iter().map(|scene| format!("{} {}", scene.scene, scene.result.status));
    format!("{}: {}", checked.report.status(), scenes.collect::<Vec<_>>().join(", "))
}

#[test]
fn captures_are_judged_wherever_they_come_from_and_reported_in_the_order_of_the_config() {
    assert_eq!(statuses_when_handed(&["home@small", "about@small"]), "PASS: home@small PASS, about@small PASS");
}

#[test]
fn a_scene_that_the_source_leaves_out_is_blocked() {
    assert_eq!(statuses_when_handed(&["home@small"]), "BLOCKED: home@small PASS, about@small BLOCKED");
}
