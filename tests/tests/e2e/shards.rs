//! A check that several machines capture.

use insta::assert_snapshot;
use observer_tests::{Reply, Site, Workspace, table};
use serde_json::{Map, json};

use crate::common::project;

fn six_pages() -> (Site, Workspace) {
    let site = Site::with_page("");
    let mut pages = Map::new();
    for number in 1..=6 {
        site.route(&format!("/{number}"), Reply::new(format!("<h1>Page {number}</h1>")));
        pages.insert(format!("page-{number}"), json!({ "path": format!("/{number}") }));
    }
    let workspace = project(&site, json!({ "pages": pages }));
    workspace.write("app.css", "");
    workspace.git(&["init", "--quiet"]);
    let workspace = workspace.approved();
    workspace.git(&["add", "app.css"]);
    workspace.git(&["commit", "--quiet", "--message=Start"]);
    (site, workspace)
}

/// Runs each shard on a machine of its own, and brings its file here.
fn capture_elsewhere(workspace: &Workspace, command: &str) {
    for number in 1..=2 {
        let machine = workspace.copy();
        machine.line(&format!("{command} --shard {number}/2")).exits(0);
        assert_eq!(machine.kinds(), workspace.kinds());
        workspace.write(&format!("{number}.zip"), machine.bytes(&format!("shard-{number}-of-2.zip")));
    }
}

#[test]
fn shards_capture_each_scene_once_and_join_into_one_act() {
    let (site, workspace) = six_pages();
    workspace.succeeds(&["change start Rename --request \"text 'Page 4' -> 'Orders'\" --activate"]);
    site.route("/4", Reply::new("<h1>Orders</h1>"));
    capture_elsewhere(&workspace, "change check");
    assert_snapshot!(workspace.line("change check --join 2.zip 1.zip"), @r#"
    Check: PASS
    6 scenes passed
      ok    text 'Page 4' -> 'Orders': 1 use  in page-4@desktop
      edit  text "Page 4" -> "Orders"         "Orders" (h1), in page-4@desktop
    Change: [id] Rename
    Inspect: frontend-observer show [id]
    Attempt: 1 of at most 20
    Next: a person looks at the attempt, and runs `change accept`, `change correct` or `change abandon`
    [exit 0]
    "#);
    assert!((1..=6).all(|number| site.requests(&format!("/{number}")).len() == 2));
    workspace.succeeds(&["change accept", "change land", "verify"]);
}

#[test]
fn a_missing_repeated_foreign_or_damaged_shard_is_refused() {
    let (_site, workspace) = six_pages();
    capture_elsewhere(&workspace, "check");
    workspace.line("check --shard 2/3").exits(0);
    let mut damaged = workspace.bytes("2.zip");
    let picture = damaged.windows(4).position(|bytes| bytes == b"IDAT").unwrap();
    damaged[picture] ^= 1;
    workspace.write("damaged.zip", damaged);
    let joins = ["1.zip", "1.zip 2.zip 1.zip", "1.zip shard-2-of-3.zip", "1.zip app.css", "1.zip 2.zip --scene page-1"];
    let mut outcomes = Vec::from(joins.map(|files| (files, workspace.line(&format!("check --join {files}")))));
    workspace.line("check --join 1.zip damaged.zip").exits(3).says("is damaged; capture it again");
    workspace.write("app.css", "h1 { color: red }");
    outcomes.push(("after an edit", workspace.line("check --join 1.zip 2.zip")));
    assert_snapshot!(table(outcomes), @"
    1.zip
        Check: BLOCKED
        Blocker: candidate-capture-failed - invalid-request: no file has shard 2/2; give the files of all 2
        [exit 3]
    1.zip 2.zip 1.zip
        Check: BLOCKED
        Blocker: candidate-capture-failed - invalid-request: 1.zip: shard 1/2 is given twice; give each once
        [exit 3]
    1.zip shard-2-of-3.zip
        Check: BLOCKED
        Blocker: candidate-capture-failed - invalid-request: shard-2-of-3.zip: it is shard 2/3, and the first file is one of 2
        [exit 3]
    1.zip app.css
        Check: BLOCKED
        Blocker: candidate-capture-failed - invalid-request: app.css: it is no shard (invalid Zip archive: Could not find EOCD); give the files that `--shard` wrote
        [exit 3]
    1.zip 2.zip --scene page-1
        Check: BLOCKED
        Blocker: candidate-capture-failed - invalid-request: 1.zip: it was captured with another baseline or change; capture the shards again
        [exit 3]
    after an edit
        Check: BLOCKED
        Blocker: candidate-capture-failed - invalid-request: 1.zip: it was captured with another commit or edit; capture the shards again
        [exit 3]
    ");
    assert_eq!(workspace.kinds(), "capture approve");
}
