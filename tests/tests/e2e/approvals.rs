//! Capturing, approving and checking in a 2.0.0 project.

use observer_tests::{Reply, Site, Workspace};
use serde_json::json;

use crate::{page, shop};

#[test]
fn the_demo_tells_its_whole_story() {
    let workspace = Workspace::default();
    workspace.run(&["demo", "sample"]).exits(0).says("Check: PASS").says("Check: FAIL").says("Intact: ok");
    workspace.run(&["demo", "sample"]).exits(1).says("sample is not empty");
}

#[test]
fn only_an_approved_and_unchanged_page_passes() {
    let (site, workspace) = shop();
    workspace.run(&["capture", "baseline"]).exits(0);
    workspace.run(&["check"]).exits(2).says("`baseline` is not approved");
    let approval =
        workspace.run(&["approve", "baseline", "-m", "First look"]).exits(0).says("home@desktop").label("Approved");
    assert!(workspace.read("frontend-observer.lock").ends_with(&format!("\nhome@desktop {approval}\n")));
    workspace.run(&["check"]).exits(0).says("Check: PASS");

    site.page(&page(72));
    workspace.run(&["check"]).exits(1).says("height 60 -> 72");
    workspace.run(&["capture", "baseline"]).exits(1).says("error [alias-exists]");
    workspace.run(&["capture", "baseline", "--replace"]).exits(0);
    let result = workspace.run(&["check", "--json"]).exits(1).json();
    assert_eq!(
        [&result["status"], &result["scenes"][0]["scene"], &result["scenes"][0]["approval"]],
        ["FAIL", "home@desktop", &approval]
    );
    assert_eq!(result["contract"]["unexpectedChanges"][0]["subject"], json!({ "type": "target", "target": "header" }));

    site.page(&page(99)); // What is approved is the last check's capture, and not the page as it is now.
    let second = workspace.run(&["approve"]).exits(0).label("Approved");
    workspace.run(&["show", &second[..8]]).exits(0).says(&format!("supersedes {}", &approval[..12]));
    workspace.run(&["check"]).exits(1).says("height 72 -> 99");
    workspace.run(&["verify"]).exits(0);
}

#[test]
fn a_broken_clause_fails_and_is_named_when_an_approval_drops_it() {
    let (site, workspace) = shop();
    let workspace = workspace.approved();
    site.page(&format!("{}<style>header {{ visibility: hidden }}</style>", page(60)));
    workspace.run(&["check"]).exits(1).says("header visible").says("hidden (baseline)");
    workspace.run(&["approve"]).exits(0).says("dropped the clause header visible (hidden)");
    workspace.run(&["check"]).exits(0);
}

#[test]
fn a_scene_that_is_new_drifted_or_dropped_is_blocked_until_it_is_approved() {
    let (site, workspace) = shop();
    site.route("/about", Reply::new(page(30)));
    let workspace = workspace.approved();
    let steps = [
        (json!({ "pages": { "home": { "path": "/" }, "about": { "path": "/about" } } }), "baseline-alias-not-found"),
        (json!({ "mask": ["main"] }), "(mask changed)"),
        (json!({ "pages": { "about": { "path": "/about" } } }), "baseline-scene-dropped"),
    ];
    for (keys, reason) in steps {
        workspace.configure(keys);
        workspace.run(&["check"]).exits(3).says(reason);
        workspace.run(&["approve"]).exits(0);
        workspace.run(&["check"]).exits(0);
    }
    assert!(!workspace.read("frontend-observer.lock").contains("home@desktop"));
}

#[test]
fn what_is_ambiguous_outdated_or_missing_cannot_be_approved() {
    let (site, workspace) = shop();
    workspace.run(&["approve"]).exits(1).says("no check on branch default");
    workspace.run(&["approve", "other"]).exits(1).says("no capture named `other`");
    site.page("<header>a</header><header>b</header><main>c</main>");
    workspace.run(&["capture", "baseline"]).exits(0).says("[target-ambiguous]");
    workspace.run(&["approve", "baseline"]).exits(1).says("no single element is known for header");
    workspace.configure(json!({ "targets": [] }));
    workspace.run(&["approve", "baseline"]).exits(1).says("has changed since it was captured (targets)");
    assert_eq!(workspace.acts().len(), 1);
}

#[test]
fn a_failing_scene_is_blocked_and_the_others_finish() {
    let (site, workspace) = shop();
    site.route("/orders", Reply::new(page(30)));
    workspace.configure(json!({
        "viewports": { "desktop": "800x600", "phone": "320x500" },
        "pages": { "home": { "path": "/" }, "orders": { "path": "/orders", "viewports": ["phone"] } },
    }));
    let workspace = workspace.approved();
    site.route("/orders", Reply::new("oops").status(500));
    let result = workspace.run(&["check", "--json", "--jobs", "2"]).exits(3).says("3/3 ").json();
    let statuses: Vec<_> = result["scenes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|scene| format!("{} {}", scene["scene"], scene["status"]))
        .collect();
    assert_eq!(statuses, [r#""home@desktop" "PASS""#, r#""home@phone" "PASS""#, r#""orders@phone" "BLOCKED""#]);
    assert!(result["blockers"][0]["message"].as_str().unwrap().contains("HTTP 500"));
    workspace.run(&["approve"]).exits(1).says("no capture of orders@phone");

    workspace.run(&["check", "--scene", "home"]).exits(0).says("only with --scene \"home\"");
    workspace.run(&["status"]).exits(0).says("only with --scene \"home\"");
    workspace.run(&["check", "--scene", "hom"]).exits(3).says("no scene matches `hom`; the scenes are home@desktop");
}

#[test]
fn another_origin_is_a_warning_and_is_recorded() {
    let (_site, workspace) = shop();
    let (workspace, preview) = (workspace.approved(), Site::with_page(&page(60)));
    workspace
        .run(&["check", "--base-url", &preview.url()])
        .exits(0)
        .says("comparable-with-warnings")
        .says("only with --base-url");
    assert_eq!(workspace.acts()[2]["body"]["overrides"], json!({ "baseUrl": preview.url() }));
}

#[test]
fn baselines_follow_git_branches_and_merge_with_them() {
    let (site, workspace) = shop();
    site.route("/about", Reply::new(page(30))).route("/help", Reply::new(page(30)));
    workspace.configure(json!({ "pages": { "about": { "path": "/about" }, "help": { "path": "/help" } } }));
    workspace.write(".gitignore", ".frontend-observer/\n");
    workspace.git(&["init", "-b", "main"]);
    let workspace = workspace.approved();
    workspace.git(&["add", "."]);
    workspace.git(&["commit", "-m", "Start"]);
    let commit = workspace.git(&["rev-parse", "HEAD"]);
    for name in ["about", "help"] {
        workspace.git(&["checkout", "-b", name, "main"]);
        workspace.run(&["approve"]).exits(1).says(&format!("no check on branch {name}"));
        site.route(&format!("/{name}"), Reply::new(page(40)));
        workspace.run(&["check", "--scene", name]).exits(1);
        workspace.run(&["approve"]).exits(0).says(&format!("commit {}\n", &commit[..12]));
        workspace.git(&["commit", "-am", name]);
    }
    workspace.git(&["checkout", "main"]);
    workspace.run(&["check"]).exits(1);
    workspace.run(&["approve", "baseline"]).exits(0); // It means this branch's, although others have moved the alias.
    workspace.run(&["check"]).exits(1);
    workspace.git(&["checkout", "."]);
    workspace.git(&["merge", "about", "help", "-m", "Both"]);
    workspace.run(&["check"]).exits(0);
    let last = workspace.acts().pop().unwrap();
    assert_eq!(
        (&last["branch"], &last["git"]["dirty"], last["uses"].as_array().unwrap().len()),
        (&json!("main"), &json!(false), 2)
    );
}

#[test]
fn a_fresh_clone_is_blocked_by_an_approval_that_it_lacks() {
    let (site, origin) = shop();
    let (origin, clone) = (origin.approved(), Workspace::project(&site, json!({})));
    ["frontend-observer.json", "frontend-observer.lock"].iter().for_each(|name| clone.write(name, origin.read(name)));
    clone.run(&["check"]).exits(3).says("baseline-approval-unknown");
    clone.run(&["approve"]).exits(0);
    clone.run(&["check"]).exits(0);
    assert_eq!(clone.acts()[0]["project"], origin.acts()[0]["project"]);
}
