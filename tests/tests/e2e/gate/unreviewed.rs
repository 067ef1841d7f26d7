//! Work that nobody has reviewed is red, whatever its author does to the files and the log.

use insta::assert_snapshot;
use observer_tests::{Outcome, Reply, Workspace};
use serde_json::{Value, json};

use crate::common::LOCK;
use crate::common::shop::page;
use crate::common::team::{REF, StrictTeam, start_taller, unlock};

#[test]
fn an_active_change_excuses_nothing_at_any_stage() {
    let strict = StrictTeam::new();
    let clone = strict.branch("taller");
    let reviewer = strict.keys.acting_as("reviewer", &clone);
    let awaited = || {
        let result = strict.gate(&clone).exits(1);
        observer_tests::normalised(result.stdout.lines().find(|line| line.contains("asked for by")).unwrap())
    };
    strict.serve(70, 60);
    clone.line("check").exits(1);
    clone.succeeds(&["change start Mine --from-diff --yes --activate", "check"]);
    assert_snapshot!(strict.gate(&clone), @r#"
    Check: FAIL
    1 of 2 scenes failed
      FAIL  height 60px -> 70px  header, in home@desktop
    Note: change [id] "Mine", asked for by The author <author@example.test>, awaits an attempt: `change check`
    Note: the lock file was held against main, under the policy: require-signed, separate-reviewer, require-change
    If all of this was intended, these clauses say so:
    Draft: --request "header.height +10 in home@desktop" --expect "main.y +10 in home@desktop"
    Inspect: frontend-observer show [id]
    [exit 1]
    "#);

    clone.line("change check").exits(0);
    assert_snapshot!(awaited(), @r#"Note: change [id] "Mine", asked for by The author <author@example.test>, awaits a review"#);
    reviewer.line("change correct -m 'Not this'").exits(0);
    assert_snapshot!(awaited(), @r#"Note: change [id] "Mine", asked for by The author <author@example.test>, was sent back by The reviewer <reviewer@example.test>, and awaits another attempt"#);
    clone.line("change check").exits(0);
    reviewer.line("change accept").exits(0);
    assert_snapshot!(awaited(), @r#"Note: change [id] "Mine", asked for by The author <author@example.test>, was accepted by The reviewer <reviewer@example.test>, and awaits `change land`"#);

    // A plain check in CI is no way round, for the author or for anyone's branch of that name.
    let job = strict.job("main", Some("taller"));
    job.line("sync --pull").exits(0);
    assert_snapshot!(job.line("check"), @r#"
    Check: REVIEW_REQUIRED
    1 of 2 scenes must be looked at
      look  in CI, change [id] excuses nothing until it has landed  in home@desktop
      ok    header.height +10: 60 -> 70  in home@desktop
      ok    main.y +10: 60 -> 70         in home@desktop
      edit  height 60px -> 70px          header, in home@desktop
    Change: [id] Mine
    Note: change [id] "Mine", asked for by The author <author@example.test>, was accepted by The reviewer <reviewer@example.test>, and awaits `change land`
    Inspect: frontend-observer show [id]
    [exit 2]
    "#);
}

#[test]
fn what_is_pushed_after_a_landing_must_match_what_was_accepted() {
    let strict = StrictTeam::new();
    let clone = strict.branch("wide");
    clone.line("change start Wide --activate --request 'header.height +10 in home' --allow 'page restyle' --allow 'page reflow'").exits(0);
    strict.serve(70, 60);
    strict.land(&clone);
    strict.site.page(&page(70).replace("#dde", "#edd"));
    strict.gate(&clone).exits(1).says("background");
}

/// Copies the two contracts that a check with clauses has written.
fn copy_contracts(clone: &Workspace) {
    let files = clone.files(".frontend-observer/evidence").into_values();
    let manifests: Vec<Value> = files.filter_map(|bytes| serde_json::from_slice(&bytes).ok()).collect();
    let change = manifests.iter().find(|it| it["contractClass"] == "change").unwrap();
    let baseline = manifests.iter().find(|it| it["baselineId"] == change["activeBaselineIds"][0]).unwrap();
    clone.write("qa/baseline/manifest.json", baseline.to_string());
    clone.write("qa/change/manifest.json", change.to_string());
}

#[test]
fn an_acceptance_block_that_nobody_approved_loosens_nothing() {
    let strict = StrictTeam::new();
    let clone = strict.branch("loose").with_variable("FRONTEND_OBSERVER_SIGNING_KEY", "");
    strict.serve(70, 60);
    clone.line("check --scene home --allow 'page restyle' --allow 'page reflow'").exits(0);
    copy_contracts(&clone);
    let contract = json!({ "baselineArtifact": "qa/baseline", "changeArtifact": "qa/change" });
    clone.configure(json!({ "acceptance": { "scenes": "home", "contract": contract } }));
    assert_snapshot!(strict.gate(&clone), @"
    Check: REVIEW_REQUIRED
    2 of 2 scenes must be looked at
      look  the `acceptance` block is not the one that was approved; undo that, or have the scene approved as the policy demands  in all scenes
      ok    page restyle (allowed): 1 change  in home@desktop
      ok    page reflow (allowed): 2 changes  in home@desktop
      edit  height 60px -> 70px               header, in home@desktop
    Note: the contracts of the `acceptance` block say how home@desktop may differ from the baseline
    Note: the lock file was held against main, under the policy: require-signed, separate-reviewer, require-change
    Inspect: frontend-observer show [id]
    [exit 2]
    ");

    let job = strict.job("loose", Some("loose"));
    job.line("sync --pull").exits(0);
    job.line("check").exits(2);
}

#[test]
fn a_page_cannot_be_dropped_renamed_or_masked_without_a_review() {
    let strict = StrictTeam::new();
    let clone = strict.branch("pages");
    drop_about(&clone);
    assert_snapshot!(strict.gate(&clone), @"
    Check: BLOCKED
    1 of 2 scenes could not be judged
    Blocker: baseline-scene-dropped - the base has this scene, and no approval has retired it; restore it, or drop it with `change start --drop-page` (in about@desktop)
    Note: the lock file was held against main, under the policy: require-signed, separate-reviewer, require-change
    Inspect: frontend-observer show [id]
    [exit 3]
    ");

    // `approve` lets an approver give a page its first baseline, but the gate does not take that for a review.
    strict.site.route("/about", Reply::new(page(99)));
    clone.configure(json!({ "pages": { "home": { "path": "/" }, "about-us": { "path": "/about" } } }));
    strict.keys.acting_as("reviewer", &clone).succeeds(&["capture new --scene about-us", "approve new"]);
    assert_snapshot!(strict.gate(&clone), @"
    Check: BLOCKED
    1 of 3 scenes could not be judged
    Blocker: baseline-scene-dropped - the base has this scene, and no approval has retired it; restore it, or drop it with `change start --drop-page` (in about@desktop)
      look  approval [id], by The reviewer <reviewer@example.test>, is neither a landed change nor an admin's; have the scene approved as the policy demands  in about-us@desktop
    Note: the lock file was held against main, under the policy: require-signed, separate-reviewer, require-change
    Inspect: frontend-observer show [id]
    [exit 3]
    ");

    let masked = strict.branch("masked");
    masked.configure(json!({ "pages": { "home": { "path": "/" }, "about": { "path": "/about", "mask": ["body"] } } }));
    assert_ne!(strict.gate(&masked).code, Some(0));
}

#[test]
fn the_lock_file_cannot_be_pointed_back_or_at_an_unsigned_approval() {
    let mut early_lock = String::new();
    let strict = StrictTeam::after(|first| early_lock = first.read(LOCK));
    let before = strict.team.first.read(LOCK);
    let clone = strict.branch("taller");
    clone.line(&start_taller(10, "home")).exits(0);
    strict.serve(70, 60);
    strict.land(&clone);
    strict.push(&clone);
    strict.squash_merge("taller");

    strict.serve(60, 60);
    let back = strict.branch("back");
    back.write(LOCK, before);
    assert_snapshot!(strict.gate(&back), @"
    Check: REVIEW_REQUIRED
    1 of 2 scenes must be looked at
      look  frontend-observer.lock names an approval that does not follow from the base's; take the base's lock file, and run `change rebase` for your change. To go back to an earlier look, start a change for that  in home@desktop
    Note: the lock file was held against main, under the policy: require-signed, separate-reviewer, require-change
    Inspect: frontend-observer show [id]
    [exit 2]
    ");
    back.write(LOCK, early_lock);
    assert_snapshot!(strict.gate(&back), @"
    Check: REVIEW_REQUIRED
    2 of 2 scenes must be looked at
      look  frontend-observer.lock names an approval that does not follow from the base's; take the base's lock file, and run `change rebase` for your change. To go back to an earlier look, start a change for that  in all scenes
    Note: the lock file was held against main, under the policy: require-signed, separate-reviewer, require-change
    Inspect: frontend-observer show [id]
    [exit 2]
    ");
}

#[test]
fn a_revoked_key_lands_nothing_even_if_the_remote_is_forced_back() {
    let strict = StrictTeam::new();
    let (remote, admin) = (&strict.team.remote, strict.keys.acting_as("admin", &strict.team.first));
    let clone = strict.branch("taller");
    let before = remote.git(&["rev-parse", REF]);
    admin.line("trust revoke reviewer@example.test").exits(0);
    strict.push(&admin);

    remote.git(&["update-ref", REF, &before]);
    clone.line(&start_taller(10, "home")).exits(0);
    strict.serve(70, 60);
    strict.land(&clone);
    assert_snapshot!(strict.gate(&clone), @"
    Check: BLOCKED
    Blocker: log-not-verified - the base's frontend-observer.lock names act [id], which the log lacks. Either it was never published, or the shared log has been cut back; run `sync` in a clone that has it
    [exit 3]
    ");

    assert_snapshot!(admin.transcript(&["sync", "sync --follow", "sync --restore"]), @r#"
    $ sync
        [stderr] error [remote-rewritten]: refs/frontend-observer/log has other entries than the 8 that this clone saw there, so nothing was adopted. Run `sync --restore` to put this clone's back. If a teammate has just done that, run `sync --follow`
        [exit 1]
    $ sync --follow
        [stderr] error [remote-rewritten]: nothing was adopted, because the remote's log lacks act [id] (revoke [fingerprint]); run `sync --restore` here
        [exit 1]
    $ sync --restore
        Received: 5 acts
        Set aside: review [id] (change [id]: accepted), because the key [fingerprint] has been revoked. It is kept in [tmp]/project/.git/frontend-observer/project/set-aside/acts/[id].jsonl
        Set aside: approve [id] (home@desktop "Taller"), because it rests on act [id], which was set aside. It is kept in [tmp]/project/.git/frontend-observer/project/set-aside/acts/[id].jsonl
        Set aside: land [id] (change [id]), because it rests on act [id], which was set aside. It is kept in [tmp]/project/.git/frontend-observer/project/set-aside/acts/[id].jsonl
        Next: see `status`, and do again what still applies
        Restored: 8 acts, which the remote had lost
        Sent: 5 acts
        Remote head: 13 [id]
        [exit 1]
    "#);
    assert!(!admin.kinds().contains("land"));
    assert_snapshot!(strict.job("taller", Some("taller")).line(&strict.gate_line()), @"
    Check: BLOCKED
    Blocker: log-not-verified - this frontend-observer.lock names act [id], which the log lacks. Either it was never published, or the shared log has been cut back; run `sync` in a clone that has it
    [exit 3]
    ");
}

fn drop_about(clone: &Workspace) {
    clone.configure(json!({ "pages": { "home": { "path": "/" } } }));
    unlock(clone, "about@desktop");
}

#[test]
fn the_base_is_found_whatever_a_branch_moves_links_or_tags() {
    let strict = StrictTeam::new();
    let clone = strict.branch("tricks");
    let shell = |script: &str| clone.tool("sh", &["-c", script]).exits(0);
    let mut refusals = Vec::new();
    let mut try_gate = |flags: &str| {
        strict.push(&clone);
        refusals.push(clone.line(&format!("{} {flags}", strict.gate_line())).exits(3).label("Blocker"));
    };
    shell(&format!("mv {LOCK} real.lock && ln -s real.lock {LOCK}"));
    try_gate("");
    shell(&format!("rm {LOCK} && mv real.lock {LOCK} && mkdir decoy && grep -v @ {LOCK} > decoy/{LOCK}"));
    try_gate("");

    clone.remove("decoy");
    drop_about(&clone);
    strict.push(&clone);
    clone.git(&["tag", "origin/main"]);
    try_gate("--base origin/main");
    assert_snapshot!(refusals.join("\n"), @"
    baseline-artifact-invalid - frontend-observer.lock is a link; commit the file itself
    base-not-found - the commit must have one frontend-observer.lock of this project, as a plain file; commit just that
    baseline-scene-dropped - the base has this scene, and no approval has retired it; restore it, or drop it with `change start --drop-page` (in about@desktop)
    ");

    // In a folder in which the base has no lock file, and none above it.
    let main = &strict.team.first;
    for (tree, folder) in [(main, "web"), (&clone, "www")] {
        tree.tool("sh", &["-c", &format!("mkdir {folder} && git mv frontend-observer.* {folder}")]).exits(0);
        tree.git(&["commit", "-qm", "Move the project"]);
    }
    main.git(&["push", "-q", "origin", "main"]);
    clone.git(&["fetch", "-q"]);
    clone.git(&["merge", "-q", "-s", "ours", "refs/remotes/origin/main"]);
    let in_www = Outcome::of(clone.command_line(&strict.gate_line()).current_dir(clone.path("www")));
    in_www.exits(3).says("the base has this scene, and no approval has retired it");
}

#[test]
fn half_of_a_landed_change_does_not_pass() {
    let strict = StrictTeam::new();
    let rename = strict.branch("rename");
    strict.site.route("/company", Reply::new(page(60)));
    rename.line("change start Rename --activate --page company=/company --drop-page about").exits(0);
    strict.land(&rename);
    strict.push(&rename);

    let half = strict.branch("half");
    drop_about(&half);
    assert_snapshot!(strict.gate(&half), @"
    Check: BLOCKED
    1 of 2 scenes could not be judged
    Blocker: baseline-scene-dropped - approval [id], by The reviewer <reviewer@example.test>, lands a change that is also about company@desktop; take all of it, or none (in about@desktop)
    Note: the lock file was held against main, under the policy: require-signed, separate-reviewer, require-change
    Inspect: frontend-observer show [id]
    [exit 3]
    ");
}

#[test]
fn a_short_timeout_hides_nothing() {
    let strict = StrictTeam::new();
    let clone = strict.branch("hurry");
    let late_edit = "<script>setTimeout(() => document.querySelector('main').textContent = 'Other', 1900)</script>";
    strict.site.page(&(page(60) + late_edit));
    clone.configure(json!({ "timeoutMs": 1500 }));
    // A busy machine may not capture the page in time at all.
    assert_ne!(strict.gate(&clone).code, Some(0));
}
