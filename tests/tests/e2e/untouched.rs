//! A scene that nothing has touched costs a reference, and the gate's cost follows what is new.

use insta::assert_snapshot;
use observer_tests::{Reply, Workspace};
use serde_json::{Value, json};

use crate::common::shop::{page, shop};
use crate::common::team::{StrictTeam, start_taller};
use crate::common::verifying::{failing_levels, first};

/// The header of `home` has grown by a landed change, and `about`, which is taller than the window, is as it was.
fn landed_beside_about() -> Workspace {
    let (site, workspace) = shop();
    site.route("/about", Reply::new(page(2000)));
    workspace.configure(json!({ "pages": { "home": { "path": "/" }, "about": { "path": "/about" } } }));
    let workspace = workspace.approved();
    site.page(&page(70));
    workspace.succeeds(&[&start_taller(10, "home"), "change check", "change accept", "change land"]);
    workspace
}

fn act_of<'a>(acts: &'a [Value], kind: &str) -> &'a Value {
    acts.iter().find(|act| act["kind"] == kind).unwrap()
}

#[test]
fn a_change_only_refers_to_an_untouched_scene_and_its_bundle_has_none_of_that_evidence() {
    let workspace = landed_beside_about();
    let acts = workspace.acts();
    let approval = act_of(&acts, "approve");
    let reference = json!({ approval["id"].as_str().unwrap(): ["about@desktop"] });
    let start = act_of(&acts, "start");
    let check = &act_of(&acts, "attempt")["body"]["step"]["attempt"]["check"];
    assert_eq!([&start["body"]["asApproved"], &check["untouched"]], [&reference; 2]);
    assert_eq!([&start["body"]["scenes"]["about@desktop"], &check["scenes"]["about@desktop"]], [&Value::Null; 2]);
    let current = workspace.files(".frontend-observer/evidence/observations/current");
    assert_eq!(current.keys().filter(|file| file.ends_with("manifest.json")).count(), 1);

    workspace.line(&format!("bundle {} --output b.zip", start["id"].as_str().unwrap())).exits(0);
    let files = workspace.unzip("b.zip");
    let has_picture = |scene: &str| {
        let digest = approval["body"]["scenes"][scene]["capture"]["fullPage"].as_str().unwrap();
        files.contains_key(&format!("blobs/{digest}"))
    };
    assert_eq!(["home@desktop", "about@desktop"].map(has_picture), [true, false]);
    workspace.succeeds(&["verify b.zip --require re-derived", "verify --require re-derived"]);
}

#[test]
fn the_result_and_the_catalog_name_the_baselines_folder_and_it_can_be_approved_again() {
    let workspace = landed_beside_about();
    let blobs = workspace.blobs().len();
    let result = workspace.line("check --json").exits(0).json();
    assert_eq!(workspace.blobs().len(), blobs + 1);
    let catalog = workspace.json(".frontend-observer/catalog.json");
    for scene in result["scenes"].as_array().unwrap() {
        let folder = scene["candidate"]["artifactPath"].as_str().unwrap();
        assert!(workspace.path(folder).join("screenshot.png").exists());
        let listed = &catalog["observations"]["current"]["scenes"][scene["scene"].as_str().unwrap()];
        assert!(folder.ends_with(listed["relativeArtifactDir"].as_str().unwrap()));
        assert_eq!(scene["comparison"]["differenceCount"], 0);
    }
    workspace.succeeds(&["context --scene about", "approve", "check", "verify"]);
}

#[test]
fn an_attempt_cannot_pass_a_scene_that_it_is_about_as_untouched() {
    let workspace = landed_beside_about();
    workspace.forge(|entries| {
        entries.truncate(first(entries, "attempt") + 1);
        let check = &mut entries.last_mut().unwrap().act["body"]["step"]["attempt"]["check"];
        check["scenes"] = json!({});
        let scenes = check["untouched"].as_object_mut().unwrap().values_mut().next().unwrap();
        *scenes = json!(["about@desktop", "home@desktop"]);
    });
    assert_eq!(failing_levels(&workspace, ""), "intact");
    workspace.line("verify").says("the check is not of the scenes, baselines and origin that the change froze");
}

#[test]
fn the_gate_fetches_the_evidence_of_its_branch_alone_and_bundles_it() {
    let strict = StrictTeam::new();
    let mut attempts = Vec::new();
    for (branch, height) in [("first", 70), ("second", 80), ("third", 90)] {
        let clone = strict.branch(branch);
        clone.line(&start_taller(10, "home")).exits(0);
        strict.serve(height, 60);
        strict.land(&clone);
        strict.push(&clone);
        attempts.push(clone.acts().into_iter().rfind(|act| act["kind"] == "attempt").unwrap());
        if branch != "third" {
            strict.squash_merge(branch);
        }
    }
    let job = strict.job("third", Some("third"));
    let settings = job.read(".git/config");
    let objects = job.git(&["count-objects", "-v"]);
    job.line(&format!("{} --bundle evidence.zip --base HEAD", strict.gate_line()))
        .exits(0)
        .says("no bundle was written");
    assert_eq!((job.read(".git/config"), job.git(&["count-objects", "-v"])), (settings, objects));

    let job = strict.job("third", Some("third"));
    job.line(&format!("{} --bundle reports/evidence.zip", strict.gate_line())).exits(0);
    let has_result = |attempt: &Value| {
        job.blobs().contains_key(attempt["body"]["step"]["attempt"]["check"]["report"].as_str().unwrap())
    };
    assert_eq!(Vec::from_iter(attempts.iter().map(has_result)), [false, false, true]);
    let verified = job.line(&format!("verify reports/evidence.zip --require trusted {}", strict.keys.root())).exits(0);
    verified.says("1 attempt judged again");

    assert_snapshot!(job.line("bundle --output all.zip"), @"
    [stderr] error [bundle-failure]: `gate` has fetched only the evidence that it needed; `sync --pull` fetches the rest
    [exit 1]
    ");
    job.line("verify").exits(1).says("`sync --pull` fetches the rest");
    job.succeeds(&["sync --pull", "verify --require re-derived", "bundle --output all.zip", &strict.gate_line()]);
}
