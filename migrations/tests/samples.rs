//! What each release stored still opens, whole. Never regenerate a released sample.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use frontend_observer::app::{self, Anchors, BaselineState, Level, Project, Verification};
use observer_engine::model::status::Status;
use tempfile::TempDir;

struct Sample {
    /// The project's folder under `samples/`.
    project: &'static str,
    /// The folder with its trust root, its checkpoint and its bundles.
    audit: &'static str,
    log_format: u32,
    /// The last sequence number and hash. They cover every byte of the acts and the blobs.
    head: &'static str,
}

const FORMAT_1: Sample = Sample {
    project: "format-1",
    audit: "audit-1",
    log_format: 1,
    head: "46 18eb9ee4a7125c5627d2a1b45c9bfa963ccb3d845673eaa65016a23c0c6ed9de",
};

const RULES_2: Sample = Sample {
    project: "rules-2",
    audit: "audit-2",
    log_format: 1,
    head: "54 f188dda3717c507ded71d4f34df6092903921b17c7a12245975224992bc4094a",
};

const RULES_3: Sample = Sample {
    project: "rules-3",
    audit: "audit-3",
    log_format: 1,
    head: "13 d4843cd5ff9b092e7e81f956e773044fac97ff9a17258deea2a6ad9fec6cca16",
};

/// Oldest first.
const SAMPLES: [Sample; 3] = [FORMAT_1, RULES_2, RULES_3];

impl Sample {
    /// A copy to work in. The state folder is stored without its dot, so that no tool skips it.
    fn checkout(&self) -> (TempDir, Project) {
        let source = samples().join(self.project);
        let copy = tempfile::tempdir().unwrap();
        for file in walkdir::WalkDir::new(&source).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            let relative = file.path().strip_prefix(&source).unwrap();
            let path = match relative.strip_prefix("state") {
                Ok(inner) => copy.path().join(".frontend-observer").join(inner),
                Err(_) => copy.path().join(relative),
            };
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::copy(file.path(), &path).unwrap();
        }
        let project = Project::find(copy.path()).unwrap();
        (copy, project)
    }

    fn audit_file(&self, name: &str) -> PathBuf {
        samples().join(self.audit).join(name)
    }

    fn anchors(&self) -> Anchors {
        Anchors {
            trust_root: Some(app::trust::read_public_key(&self.audit_file("admin.pub")).unwrap()),
            checkpoint: Some(app::trust::read_checkpoint(&self.audit_file("checkpoint.txt")).unwrap()),
        }
    }

    #[track_caller]
    fn assert_every_level(&self, verified: &Verification) {
        let levels = [Level::Intact, Level::ReDerived, Level::Signed, Level::Trusted, Level::Anchored];
        assert!(verified.holds(&levels), "{}: {verified:#?}", self.project);
        assert_eq!(format!("{} {}", verified.seq, verified.hash), self.head);
    }
}

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("samples")
}

#[test]
fn the_format_that_is_written_has_a_sample() {
    assert_eq!(SAMPLES.last().unwrap().log_format, observer_store::FORMAT);
}

#[test]
fn each_sample_replays_and_verifies_at_every_level_with_its_pinned_head() {
    for sample in SAMPLES {
        let (_folder, project) = sample.checkout();
        sample.assert_every_level(&app::verify(&project, &sample.anchors()));

        let replayed = app::replay(&project).unwrap();
        let verified = app::verify(&project, &sample.anchors());
        sample.assert_every_level(&verified);
        assert_eq!(verified.absent_blobs, 0);
        assert_eq!(verified.views, replayed.views);
        for scene in app::status(&project, None).unwrap().scenes {
            assert_eq!(scene.baseline, BaselineState::Approved);
        }
    }
}

/// Verifying a bundle compares every byte of its page with a known one, so this pins the pages too.
#[test]
fn each_frozen_bundle_verifies_at_every_level() {
    for sample in SAMPLES {
        for bundle in ["project.zip", "change.zip"] {
            sample.assert_every_level(&app::verify_bundle(&sample.audit_file(bundle), &sample.anchors()).unwrap());
        }
    }
}

#[test]
fn a_new_bundle_of_each_sample_verifies_at_every_level() {
    for sample in SAMPLES {
        let (folder, project) = sample.checkout();
        let file = folder.path().join("evidence.zip");
        app::bundle(&project, None, &file).unwrap();
        sample.assert_every_level(&app::verify_bundle(&file, &sample.anchors()).unwrap());
    }
}

#[test]
fn format_1_holds_every_kind_of_act_and_readable_results() {
    let (_folder, project) = FORMAT_1.checkout();
    let kinds: BTreeSet<_> =
        app::log(&project).unwrap().map(|recorded| recorded.unwrap().act.kind.to_string()).collect();
    assert_eq!(
        Vec::from_iter(kinds).join(" "),
        "acceptance activate annotate approve approve-baseline approve-reference attempt capture check compare \
         evaluate-contract govern import import-reference land materialize observe promote restore review \
         save-change-contract start trust"
    );
    let report = app::show(&project, &app::Point::Seq(3)).unwrap().report.unwrap();
    assert_eq!(report.status(), Status::Fail);
    assert_eq!(report.draft[0].text, "header.height +12");

    let body = app::show(&project, &app::Point::Seq(1)).unwrap().recorded.to_json()["body"].clone();
    let digest = body["scenes"]["home@phone"]["snapshot"].as_str().unwrap().parse().unwrap();
    let snapshot = observer_store::BlobStore::at(project.root().join(".frontend-observer/blobs")).get(digest).unwrap();
    assert_eq!(observer_engine::model::snapshot::Snapshot::parse(&snapshot).unwrap().element_count(), 4);
}

#[test]
fn rules_2_holds_attempts_that_passed_and_attempts_that_did_not() {
    let (_folder, project) = RULES_2.checkout();
    for recorded in app::log(&project).unwrap() {
        if let Some(check) = recorded.unwrap().act.body.check() {
            assert_eq!(check.rules, 2);
        }
    }
    let mut stories = Vec::new();
    for summary in app::changes::list(&project).unwrap() {
        let change = app::changes::show(&project, Some(&summary.id.to_string())).unwrap();
        let statuses: Vec<_> = change.attempts.iter().map(|attempt| attempt.status.to_string()).collect();
        stories.push(format!("{}: {} [{}]", summary.title, summary.state, statuses.join(", ")));
    }
    assert_eq!(
        stories,
        [
            "Narrow the sidebar: landed [FAIL, PASS]",
            "Restyle the <Buy> button: landed [FAIL, PASS]",
            "Reword the introduction: landed [REVIEW_REQUIRED, PASS]",
            "Match the design: landed [FAIL, PASS]",
            "Hide the button: abandoned []",
        ]
    );
}

#[test]
fn rules_3_holds_a_scene_that_its_attempts_only_refer_to() {
    let (_folder, project) = RULES_3.checkout();
    let acts: Vec<_> = app::log(&project).unwrap().map(Result::unwrap).collect();
    let checks = acts.iter().filter_map(|recorded| recorded.act.body.check());
    let told = checks.map(|check| format!("{} {} {}", check.rules, check.status, check.untouched.len()));
    assert_eq!(Vec::from_iter(told), ["3 FAIL 1", "3 PASS 1"]);
}
