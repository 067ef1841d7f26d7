//! Secrets and masked content are never stored, and what should not have been stored can be withdrawn.

use std::io::Cursor;

use insta::assert_snapshot;
use observer_tests::{Reply, Site, Workspace};
use serde_json::json;

use crate::common::keys::Keys;
use crate::common::project;
use crate::common::team::{StrictTeam, Team, worktree};

/// Every file of the store, of the state folder and of a bundle, by a name that says where it is.
fn kept_by(clone: &Workspace) -> Vec<(String, Vec<u8>)> {
    clone.line("bundle --output bundle.zip").exits(0);
    let mut files = Vec::from_iter(clone.blobs().into_iter().chain(clone.unzip("bundle.zip")));
    clone.remove("bundle.zip");
    for folder in [&clone.stored(""), ".frontend-observer", "reports"] {
        files.extend(clone.files(folder).into_iter().map(|(path, bytes)| (path.display().to_string(), bytes)));
    }
    files.push(("log --json".into(), clone.line("log --json").stdout.into()));
    files
}

/// Every file that a ref of the remote can reach, in any commit.
fn kept_on(remote: &Workspace) -> Vec<(String, Vec<u8>)> {
    let objects = remote.git(&["rev-list", "--objects", "--glob=refs/frontend-observer/*"]);
    let read = |(id, path): (&str, &str)| {
        (format!("the remote's {path}"), remote.program("git", &["cat-file", "-p", id]).output().unwrap().stdout)
    };
    objects.lines().filter_map(|line| line.split_once(' ')).map(read).collect()
}

/// The pages of these tests show what is secret in red, and nothing else.
fn shows_red(file: &[u8]) -> bool {
    let Ok(mut reader) = png::Decoder::new(Cursor::new(file)).read_info() else { return false };
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let samples = reader.next_frame(&mut pixels).unwrap().color_type.samples();
    pixels.chunks(samples).any(|pixel| matches!(pixel, [230..=255, 0..40, 0..40, ..]))
}

/// The files that have any of the words, or show red.
fn leaking(files: &[(String, Vec<u8>)], words: &[&str]) -> Vec<String> {
    let mut leaks = Vec::new();
    for (name, bytes) in files {
        let text = String::from_utf8_lossy(bytes);
        leaks.extend(words.iter().filter(|word| text.contains(**word)).map(|word| format!("{word} in {name}")));
        leaks.extend(shows_red(bytes).then(|| format!("red in {name}")));
    }
    leaks
}

const FROM_VARIABLE: &str = "variable-9f27c1";
const HEADER: &str = "header-41d8e0aa";
const COOKIE: &str = "cookie-77b3f9c2";
const TYPED: &str = "typed-5c0de4a1";
const STORED_COOKIE: &str = "stored-cookie-0123456789";
const STORED_TOKEN: &str = "stored-token-9876543210";
const MASKED: &str = "masked-balance";

fn account_page(heading: &str) -> String {
    format!(
        "<style>.secret {{ color: red; font: bold 30px sans-serif }}</style><h1>{heading}</h1>\
         <p class=secret>{FROM_VARIABLE}</p><p class=secret id=cookies></p><input class=secret>\
         <button class='secret private' aria-label='{MASKED}'>{MASKED}</button><img width=9 height=9 alt=You>\
         <div style='height:80px;overflow:auto'><div style='height:900px'></div><p class='secret private'>{MASKED}</p></div>\
         <div style='height:900px'></div><p class=secret>{HEADER}</p>\
         <script>cookies.textContent = document.cookie;\
         document.querySelector('img').src = '/you.svg?token=' + JSON.parse(localStorage.session).token</script>"
    )
}

#[test]
fn a_secret_is_stored_nowhere_by_whichever_route_it_comes() {
    let site = Site::with_page(&account_page("Account"));
    site.route(
        "/you.svg",
        Reply::new("<svg xmlns='http://www.w3.org/2000/svg'/>").header("content-type", "image/svg+xml"),
    );
    let keys = json!({
        "login": { "storageState": "auth.json" },
        "headers": { "X-Key": { "env": "KEY" }, "Authorization": format!("Bearer {HEADER}") },
        "cookies": [{ "name": "plain", "value": COOKIE }],
        "steps": [{ "type": { "selector": "input", "text": TYPED } }],
        "mask": [".private"],
        "targets": [{ "name": "body", "selector": "body" }, { "name": "balance", "selector": "button" }],
    });
    let clone = project(&site, keys).with_variable("KEY", FROM_VARIABLE);
    let cookie =
        json!({ "name": "session", "value": STORED_COOKIE, "domain": "127.0.0.1", "path": "/", "expires": -1 });
    let storage = json!([{ "name": "session", "value": json!({ "token": STORED_TOKEN }).to_string() }]);
    let state = json!({ "cookies": [cookie], "origins": [{ "origin": site.url(), "localStorage": storage }] });
    clone.write("auth.json", state.to_string());
    clone.git(&["init", "-q", "-b", "main"]);
    clone.git(&["commit", "-qm", "Start", "--allow-empty"]);
    clone.succeeds(&["capture baseline", "approve baseline", "check"]);
    assert!(site.requests("/you.svg").iter().any(|request| request.target.contains(STORED_TOKEN)));

    site.page(&account_page("Your account"));
    clone.write("reports/.keep", "");
    let check = clone.line("check --json --html reports/r.html --markdown reports/r.md --junit reports/r.xml").exits(1);
    clone.write("reports/output", check.to_string());
    clone.succeeds(&["change start Reword --from-diff --yes --activate", "change check"]);
    let team = Team::around(clone);

    let files = [kept_by(&team.first), kept_on(&team.remote)].concat();
    assert!(files.iter().filter(|(_, bytes)| bytes.starts_with(b"\x89PNG")).count() > 8);
    let secrets = [FROM_VARIABLE, HEADER, COOKIE, TYPED, STORED_COOKIE, STORED_TOKEN, MASKED];
    assert_eq!(leaking(&files, &secrets), Vec::<String>::new());
}

#[test]
fn a_masked_clock_makes_no_new_picture() {
    let clock = |time: &str| format!("<h1>Tea</h1><p id=clock style='width:200px'>{time}</p>");
    let site = Site::with_page(&clock("10:00"));
    let workspace = project(&site, json!({ "mask": ["#clock"] })).approved();
    let pictures = || workspace.blobs().into_values().filter(|bytes| bytes.starts_with(b"\x89PNG")).count();
    let before = pictures();
    site.page(&clock("11:47"));
    workspace.succeeds(&["check", "capture later"]);
    assert_eq!(pictures(), before);
}

const CARD: &str = "4111-1111-1111-1111";

#[test]
fn withdrawn_evidence_leaves_every_clone_the_remote_and_later_bundles() {
    let strict = StrictTeam::new();
    let StrictTeam { site, keys, team } = &strict;
    let author = strict.branch("card");
    site.page(&format!("<header>Shop</header><main style='color:red;font:bold 30px serif'>{CARD}</main>"));
    author.line("change start Card --activate --request \"main.text = 'Tea!' in home\"").exits(0);
    author.line("change check").exits(1);
    author.line("sync").exits(0);
    let tree = worktree(&author, "other");
    tree.line("replay").exits(0);
    let admin = keys.acting_as("admin", &team.first);
    admin.line("sync").exits(0);
    for files in [kept_by(&admin), kept_by(&tree), kept_on(&team.remote)] {
        let leaks = leaking(&files, &[CARD]);
        assert!(
            leaks.iter().any(|it| it.starts_with("red")) && leaks.iter().any(|it| it.starts_with(CARD)),
            "{leaks:?}"
        );
    }

    let redact = format!("redact --containing {CARD} -m 'A real card number'");
    assert_snapshot!(author.line(&redact), @"
    [stderr] error [role-required]: `redact` needs an admin, and author@example.test is an author; `trust list` shows the signers, and an admin can `trust add` one
    [exit 1]
    ");
    assert_snapshot!(admin.transcript(&[&format!("{redact} --dry-run"), &redact, "sync"]), @"
    $ redact --containing 4111-1111-1111-1111 -m 'A real card number' --dry-run
        Would withdraw: [some] blobs, held by 1 act
        [exit 0]
    $ redact --containing 4111-1111-1111-1111 -m 'A real card number'
        Withdrawn: [some] blobs, held by 1 act
        Recorded: [id]
        Note: this cannot reach earlier bundles, exports, reports and `--output` folders, backups, or objects that git has not yet pruned. Replace a secret that was in it
        Next: run `sync`, and ask your team to do the same
        [exit 0]
    $ sync
        Received: 0 acts
        Sent: 1 act
        Remote head: 13 [id]
        [exit 0]
    ");
    author.line("sync").exits(0);
    let fresh = team.synced_clone();
    for clone in [&admin, &author, &tree, &fresh] {
        clone.line("verify").exits(0);
        assert_eq!(leaking(&kept_by(clone), &[CARD]), Vec::<String>::new());
    }
    assert_eq!(leaking(&kept_on(&team.remote), &[CARD]), Vec::<String>::new());
    assert_snapshot!(fresh.line(&format!("verify {}", keys.root())), @r#"
    Intact: ok (the chain, the acts and the evidence agree)
    Re-derived: not established (1 verdict could not be confirmed; see the notes)
    Signed: ok (9 valid signatures)
    Trusted: ok (a trusted key signed 1 of the 2 approvals, acceptances and landings)
    Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
    Checked: 13 acts, [some] blobs, 13 views
    Head: 13 [id]
    Note: entry 13 (redact [id]), by The admin <admin@example.test>: withdraw [some] blobs "A real card number"
    Note: entry 12 (attempt [id]) cannot be judged again, as its evidence was withdrawn
    [exit 0]
    "#);

    fresh.succeeds(&["bundle --output later.zip", "verify later.zip", "replay", "gc", "verify"]);
    strict.serve(60, 60);
    strict.job("main", None).line(&strict.gate_line()).exits(0);
}

#[test]
fn a_withdrawn_baseline_blocks_its_scene_until_it_is_approved_again() {
    let team = Team::new();
    let keys = Keys::new();
    let admin = keys.acting_as("admin", &team.first);
    admin.succeeds(&[&keys.add("admin", "admin"), "redact 1 --scene home -m 'It shows a customer'"]);
    assert_snapshot!(admin.line("check --scene home"), @r#"
    Check: BLOCKED
    1 of 1 scene could not be judged
    Blocker: baseline-artifact-invalid - the evidence of the baseline was withdrawn; look at this capture and `approve` it
    Flags: this result holds only with --scene "home"
    Inspect: frontend-observer show [id]
    [exit 3]
    "#);
    admin.succeeds(&["capture again", "approve again", "check", "verify", "sync"]);
    team.synced_clone().line("verify").exits(0);
}
