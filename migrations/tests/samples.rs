//! What was stored in each format still opens, whole. Never regenerate a released sample.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use frontend_observer::app::{self, BaselineState, Level, Project};
use observer_migrations::FORMATS;

/// A copy of a sample, whose state folder is stored without its dot so that no tool skips it.
fn checkout(sample: &str) -> (tempfile::TempDir, Project) {
    let (source, copy) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(sample), tempfile::tempdir().unwrap());
    for file in walkdir::WalkDir::new(&source).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let relative = file.path().strip_prefix(&source).unwrap();
        let path = copy.path().join(
            relative.strip_prefix("state").map_or(relative.into(), |inner| Path::new(".frontend-observer").join(inner)),
        );
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::copy(file.path(), &path)).unwrap();
    }
    let project = Project::find(copy.path()).unwrap();
    (copy, project)
}

#[test]
fn the_format_that_is_written_has_a_sample() {
    assert_eq!(FORMATS.last().unwrap().version, observer_store::FORMAT);
}

#[test]
fn each_sample_replays_and_verifies_with_its_pinned_head() {
    for format in FORMATS {
        let (_folder, project) = checkout(format.sample);
        let views = app::replay(&project).unwrap().views;
        let verified = app::verify(&project, &app::Anchors::default());
        assert_eq!((verified.findings, verified.absent_blobs, verified.views), (Vec::new(), 0, views));
        assert_eq!(format!("{} {}", verified.seq, verified.hash), format.head);
        assert_eq!(app::status(&project, None).unwrap().scenes[0].baseline, BaselineState::Approved);
    }
}

#[test]
fn format_1_holds_every_kind_of_act_and_readable_results() {
    let (_folder, project) = checkout("format-1");
    let kinds: BTreeSet<_> =
        app::log(&project).unwrap().map(|recorded| recorded.unwrap().act.kind.to_string()).collect();
    assert_eq!(
        Vec::from_iter(kinds).join(" "),
        "acceptance activate annotate approve approve-baseline approve-reference attempt capture check compare \
         evaluate-contract govern import import-reference land materialize observe promote restore review \
         save-change-contract start trust"
    );
    let report = app::show(&project, &app::Point::Seq(3)).unwrap().report.unwrap();
    assert_eq!((report.status().to_string(), report.draft[0].text.as_str()), ("FAIL".into(), "header.height +12"));

    let body = app::show(&project, &app::Point::Seq(1)).unwrap().recorded.to_json()["body"].clone();
    let digest = body["scenes"]["home@phone"]["snapshot"].as_str().unwrap().parse().unwrap();
    let snapshot = observer_store::Blobs::at(project.root().join(".frontend-observer/blobs")).get(digest).unwrap();
    assert_eq!(frontend_observer::engine::page::Snapshot::parse(&snapshot).unwrap().element_count(), 4);
}

#[test]
fn format_1_and_its_bundles_verify_at_every_level() {
    let file = |name| Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/audit-1").join(name);
    let anchors = app::Anchors {
        trust_root: Some(app::trust::read_public_key(&file("admin.pub")).unwrap()),
        checkpoint: Some(app::trust::read_checkpoint(&file("checkpoint.txt")).unwrap()),
    };
    let (_folder, project) = checkout("format-1");
    let bundles = ["project.zip", "change.zip"].map(|name| app::verify_bundle(&file(name), &anchors).unwrap());
    for verified in bundles.into_iter().chain([app::verify(&project, &anchors)]) {
        assert_eq!(verified.findings, Vec::new());
        assert!(verified.holds(&[Level::Intact, Level::ReDerived, Level::Signed, Level::Trusted, Level::Anchored]));
    }
}
