//! The log as a record: `verify`, `replay`, `export`, `gc`, `log` and points in the past.

use insta::assert_snapshot;
use serde_json::json;

use crate::common::shop::shop;
use crate::common::{LOCK, empty_folder, prebuilt};

const BLOBS: &str = ".frontend-observer/blobs";
const CATALOG: &str = ".frontend-observer/catalog.json";
const EVIDENCE: &str = ".frontend-observer/evidence";

#[test]
fn replay_restores_the_views_and_the_lock_file_byte_for_byte() {
    let workspace = prebuilt::failed_check();
    assert!(workspace.files(EVIDENCE).len() > 8);
    let derived = || [EVIDENCE, CATALOG, LOCK].map(|path| workspace.files(path));
    let before = derived();
    let status = workspace.line("status --json").json();
    for path in [".frontend-observer/index", EVIDENCE, CATALOG, LOCK] {
        workspace.remove(path);
    }
    workspace.line("verify").exits(0);
    assert_snapshot!(workspace.line("replay"), @"
    Replayed: 3 acts, 6 views written
    Note: the lock file was restored from the latest approvals on branch default
    [exit 0]
    ");
    assert!(derived() == before);
    assert!(workspace.path(".frontend-observer/index/db").exists());
    assert_eq!(workspace.line("status --json").json(), status);
}

#[test]
fn replay_needs_no_act() {
    let (_site, workspace) = shop();
    assert_snapshot!(workspace.line("replay"), @"
    Replayed: 0 acts, 0 views written
    [exit 0]
    ");
}

#[test]
fn export_writes_the_same_views_into_an_empty_folder() {
    let workspace = prebuilt::failed_check();
    assert_snapshot!(workspace.transcript(&["export copy", "export copy"]), @"
    $ export copy
        Exported: 3 acts, 6 views written
        [exit 0]
    $ export copy
        [stderr] error [export-target-exists]: copy is not an empty folder; name a new one
        [exit 1]
    ");
    assert!(workspace.files("copy/evidence") == workspace.files(EVIDENCE));
    assert_eq!(workspace.read("copy/catalog.json"), workspace.read(CATALOG));
}

#[test]
fn an_edited_view_is_a_finding_and_never_changes_a_verdict() {
    let workspace = prebuilt::failed_check();
    let aliases = workspace.json(CATALOG)["observations"].clone();
    let manifest_of =
        |alias: &str| format!("{EVIDENCE}/{}/manifest.json", aliases[alias]["relativeArtifactDir"].as_str().unwrap());
    let baseline = manifest_of("baseline");
    let original = workspace.read(&baseline);
    let forged = workspace.read(&manifest_of("current"));
    workspace.write(&baseline, &forged);
    workspace.write(&format!("{EVIDENCE}/contracts/planted/manifest.json"), "{}");
    workspace.write(CATALOG, json!({ "observations": { "baseline": aliases["current"] } }).to_string());

    assert_snapshot!(workspace.transcript(&["verify", "check", "replay"]), @r#"
    $ verify
        Intact: failed (3 findings)
        Re-derived: ok (0 attempts judged again from the evidence)
        Signed: not established (no act is signed)
        Trusted: not established (give `--trust-root`, the first admin's public key)
        Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
        Checked: 3 acts, [some] blobs, 6 views
        Head: 3 [id]
        Finding: .frontend-observer/catalog.json differs from the log
        Finding: .frontend-observer/evidence/contracts/planted is not in the log
        Finding: .frontend-observer/evidence/observations/baseline/[id]/manifest.json differs from the log
        Next: `replay` restores a view, and `import .` takes in my-frontend-observer's. The log and the blobs must come from a backup
        [exit 1]
    $ check
        Check: FAIL
        1 of 1 scene failed
          FAIL  height 60px -> 72px  header
        If all of this was intended, these clauses say so:
        Draft: --request "header.height +12" --expect "main.y +12"
        Inspect: frontend-observer show [id]
        [exit 1]
    $ replay
        Replayed: 4 acts, 1 view written
        Note: .frontend-observer/evidence/contracts/planted did not match the log, and was moved to .frontend-observer/set-aside/[id]/evidence/contracts/planted
        Note: .frontend-observer/evidence/observations/baseline/[id] did not match the log, and was moved to .frontend-observer/set-aside/[id]/evidence/observations/baseline/[id]
        [exit 0]
    "#);
    workspace.line("verify").exits(0);
    assert_eq!(workspace.read(&baseline), original);
    assert!(workspace.files(".frontend-observer/set-aside").values().any(|kept| *kept == forged.as_bytes()));
}

#[test]
fn a_plain_checks_blob_may_be_missing_but_then_cannot_be_approved() {
    let workspace = prebuilt::failed_check();
    let check = &workspace.acts()[2];
    workspace.remove(&workspace.blob(&check["body"]["scenes"]["home@desktop"]["capture"]["manifest"]));
    assert_eq!(workspace.line("verify --json").exits(0).json()["absentBlobs"], 1);
    assert_snapshot!(workspace.line("approve"), @"
    [stderr] error [evidence-unreadable]: the evidence cannot be read: blob [id] is missing; run `verify`, and capture again
    [exit 1]
    ");
}

#[test]
fn a_baselines_blob_that_is_damaged_or_missing_is_named_and_blocks_the_check() {
    let workspace = prebuilt::failed_check();
    let digest = &workspace.acts()[0]["body"]["scenes"]["home@desktop"]["manifest"];
    let run = |line| workspace.line(line).naming(digest.as_str().unwrap(), "the baseline's manifest");
    let file = workspace.blob(digest);
    let mut bytes = workspace.bytes(&file);
    bytes[100] ^= 1;
    workspace.write(&file, bytes);
    assert_snapshot!(run("verify"), @"
    Intact: failed (1 finding)
    Re-derived: ok (0 attempts judged again from the evidence)
    Signed: not established (no act is signed)
    Trusted: not established (give `--trust-root`, the first admin's public key)
    Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
    Checked: 3 acts, [some] blobs, 6 views
    Head: 3 [id]
    Finding: blob [the baseline's manifest] does not match its digest, and entry 1 pins it
    Next: `replay` restores a view, and `import .` takes in my-frontend-observer's. The log and the blobs must come from a backup
    [exit 1]
    ");
    assert_snapshot!(run("check"), @"
    Check: BLOCKED
    1 of 1 scene could not be judged
    Blocker: baseline-artifact-invalid - the baseline cannot be read: blob [the baseline's manifest] does not match its digest; run `verify`
    Inspect: frontend-observer show [id]
    [exit 3]
    ");
    workspace.remove(&file);
    assert_snapshot!(run("verify"), @"
    Intact: failed (1 finding)
    Re-derived: ok (0 attempts judged again from the evidence)
    Signed: not established (no act is signed)
    Trusted: not established (give `--trust-root`, the first admin's public key)
    Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
    Checked: 4 acts, [some] blobs, 7 views
    Head: 4 [id]
    Finding: blob [the baseline's manifest] is missing, and entry 1 pins it
    Next: `replay` restores a view, and `import .` takes in my-frontend-observer's. The log and the blobs must come from a backup
    [exit 1]
    ");
}

#[test]
fn the_past_can_be_asked_by_number_act_and_date() {
    let workspace = prebuilt::failed_check();
    workspace.line("approve").exits(0);
    let [_capture, first_approval, check, second_approval] = workspace.acts().try_into().unwrap();
    let scene_at =
        |point: &str| workspace.run(&["status", "--json", "--at", point]).exits(0).json()["scenes"][0].take();
    assert_eq!(scene_at("2001-01-01")["baseline"], "none");
    assert_eq!(scene_at("1")["baseline"], "unapproved");
    assert_eq!(scene_at(&check["id"].as_str().unwrap()[..12])["approval"]["act"], first_approval["id"]);
    assert_eq!(scene_at(check["time"].as_str().unwrap())["lastCheck"], "FAIL");
    assert_eq!(scene_at("4")["approval"]["act"], second_approval["id"]);
    assert_snapshot!(workspace.transcript(&["status --at 5", "show 3"]), @r#"
    $ status --at 5
        [stderr] error [act-not-found]: there is no entry 5, as the log ends at 4; `log` lists the acts
        [exit 1]
    $ show 3
        Act: [id]
        Kind: check
        Entry: 3, hash [id]
        Time: [time]
        Actor: Tester <tester@example.test>
        Signed: no
        Branch: default
        Rests on: [id]
        Summary: FAIL: home@desktop
        Evidence: .frontend-observer/evidence/observations/current/[id]
        Evidence: .frontend-observer/evidence/comparisons/baseline-vs-current/[id]
        Evidence: .frontend-observer/evidence/contracts/[id]
        Evidence: .frontend-observer/evidence/evaluations/baseline-vs-current/[id]

        Check: FAIL
        1 of 1 scene failed
          FAIL  height 60px -> 72px  header
        If all of this was intended, these clauses say so:
        Draft: --request "header.height +12" --expect "main.y +12"
        [exit 0]
    "#);

    workspace.line("export then --at 2").exits(0);
    assert_eq!(workspace.json("then/catalog.json")["observations"].as_object().unwrap().len(), 1);
    assert!(!workspace.path("then/evidence/comparisons").exists());
}

#[test]
fn a_message_can_neither_steer_the_terminal_nor_pass_for_a_verdict() {
    let workspace = prebuilt::failed_check();
    workspace.run(&["approve", "-m", "Taller\u{1b}[2J\nCheck: PASS"]).exits(0);
    assert_snapshot!(workspace.transcript(&["log", "status", "show 4"]), @r#"
    $ log
           1  [id]  [time]  Tester <tester@example.test>  capture  baseline: home@desktop
           2  [id]  [time]  Tester <tester@example.test>  approve  home@desktop
           3  [id]  [time]  Tester <tester@example.test>  check    FAIL: home@desktop
           4  [id]  [time]  Tester <tester@example.test>  approve  home@desktop "Taller\u{1b}[2J\nCheck: PASS"
        [exit 0]
    $ status
        Branch: default
        Log: 4 acts, head [id]
        Baselines:
          home@desktop  approved by Tester <tester@example.test> at [time] ([id]) "Taller\u{1b}[2J\nCheck: PASS"
        Policy: none; anyone with a shell can accept
        Aliases: baseline, current
        Last check: FAIL at [time] ([id])
        Next: change the page, then run `check`
        [exit 0]
    $ show 4
        Act: [id]
        Kind: approve
        Entry: 4, hash [id]
        Time: [time]
        Actor: Tester <tester@example.test>
        Signed: no
        Branch: default
        Rests on: [id]
        Message: Taller\u{1b}[2J
        Message: Check: PASS
        Scene: home@desktop, http://127.0.0.1:[port]/ at 800x600, Chromium [version] on linux
          supersedes [id]
        Evidence: .frontend-observer/evidence/observations/baseline/[id]
        Evidence: .frontend-observer/evidence/contracts/[id]
        [exit 0]
    "#);
    let approval = &workspace.acts()[3];
    assert_eq!(approval["seq"], 4);
    assert_eq!(approval["actor"], "Tester <tester@example.test>");
}

#[test]
fn the_record_holds_no_absolute_path_and_moves_with_its_folder() {
    let workspace = prebuilt::failed_check();
    workspace.line("check").exits(1);
    workspace.line("log --json").exits(0).never_says(workspace.path("").to_str().unwrap());
    let moved = empty_folder();
    for (path, content) in workspace.files("") {
        moved.write(path.to_str().unwrap(), content);
    }
    moved.line("verify").exits(0);
    assert_eq!(moved.line("check").exits(1).to_string(), workspace.line("check").to_string());
}

#[test]
fn gc_drops_only_what_old_plain_checks_mention() {
    let workspace = prebuilt::landed_and_checked();
    let acts = workspace.acts();
    let blobs = workspace.files(BLOBS);
    workspace.line("bundle --output before.zip").exits(0);
    assert_eq!(workspace.line("gc --json").exits(0).json()["blobs"], 0);
    let planned = workspace.line("gc --keep-days 0 --dry-run --json").exits(0).json();
    assert!(planned["blobs"].as_u64() > Some(10), "{planned}");
    assert!(workspace.files(BLOBS) == blobs);

    assert_eq!(workspace.line("gc --keep-days 0 --json").exits(0).json(), planned);
    assert_eq!(workspace.acts(), acts);
    assert_snapshot!(workspace.line("verify"), @"
    Intact: ok (the chain, the acts and the evidence agree)
    Re-derived: ok (2 attempts judged again from the evidence)
    Signed: not established (no act is signed)
    Trusted: not established (give `--trust-root`, the first admin's public key)
    Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
    Checked: 15 acts, [some] blobs, 23 views
    Head: 15 [id]
    Note: the evidence of some plain checks is not here ([some] blobs), and nothing pins it
    [exit 0]
    ");
    workspace.line("bundle --output after.zip").exits(0);
    assert!(workspace.unzip("before.zip") == workspace.unzip("after.zip"));
    workspace.succeeds(&["replay", "approve", "check", "verify"]);
}
