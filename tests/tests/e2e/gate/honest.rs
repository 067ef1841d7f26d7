//! Work that was reviewed is green.

use insta::assert_snapshot;
use observer_tests::{Reply, normalised};
use serde_json::json;

use crate::common::LOCK;
use crate::common::shop::page;
use crate::common::team::{StrictTeam, start_taller};

#[test]
fn an_unchanged_branch_a_landed_change_and_its_squash_pass() {
    let strict = StrictTeam::new();
    let clone = strict.branch("taller");
    assert_snapshot!(strict.gate(&clone), @"
    Check: PASS
    2 scenes passed
    Note: the lock file was held against main, under the policy: require-signed, separate-reviewer, require-change
    Inspect: frontend-observer show [id]
    [exit 0]
    ");

    clone.line(&start_taller(10, "home")).exits(0);
    strict.serve(70, 60);
    strict.land(&clone);
    strict.push(&clone);
    let job = strict.job("taller", Some("taller")).with_variable("GITHUB_STEP_SUMMARY", "summary.md");
    assert_snapshot!(job.line(&strict.gate_line()), @r#"
    Check: PASS
    2 scenes passed
    Note: change [id] "Taller", asked for by The author <author@example.test>, was accepted by The reviewer <reviewer@example.test>: home@desktop
    Note: the lock file was held against main, under the policy: require-signed, separate-reviewer, require-change
    Inspect: frontend-observer show [id]
    [exit 0]
    "#);
    assert_snapshot!(normalised(&job.read("summary.md")), @r#"
    ## frontend-observer: PASS

    2 scenes passed. Recorded as `[id]`.

    **Note:** `change [id] "Taller", asked for by The author <author@example.test>, was accepted by The reviewer <reviewer@example.test>: home@desktop`

    **Note:** `the lock file was held against main, under the policy: require-signed, separate-reviewer, require-change`
    "#);

    strict.squash_merge("taller");
    strict.job("main", None).line(&strict.gate_line()).exits(0);
}

#[test]
fn a_pull_request_from_a_fork_passes_with_or_without_a_ci_key() {
    let strict = StrictTeam::new();
    strict.keys.acting_as("admin", &strict.team.first).succeeds(&[&strict.keys.add("stranger", "author"), "sync"]);
    // The fork's branch is its `main`, and the remote knows it only under the pull request's number.
    let fork = strict.branch("work");
    fork.git(&["commit", "-qm", "No visible change", "--allow-empty"]);
    fork.git(&["push", "-q", "origin", "HEAD:refs/pull/7/head"]);

    let job = strict.job("refs/pull/7/head", Some("main")).with_variable("FRONTEND_OBSERVER_ACTOR", "");
    job.with_variable("FRONTEND_OBSERVER_SIGNING_KEY", "").line(&strict.gate_line()).exits(0);

    let with_key = job.with_variable("FRONTEND_OBSERVER_SIGNING_KEY", &strict.keys.private("stranger"));
    with_key.succeeds(&[&strict.gate_line(), &start_taller(10, "home")]);
    assert_eq!(job.acts().last().unwrap()["actor"], "stranger@example.test");
}

#[test]
fn a_page_that_a_change_adds_or_drops_passes() {
    let strict = StrictTeam::new();
    let clone = strict.branch("pages");
    strict.site.route("/teas", Reply::new(page(60)));
    clone.line("change start Teas --activate --page teas=/teas --drop-page about").exits(0);
    clone.configure(json!({ "pages": { "home": { "path": "/" }, "teas": { "path": "/teas" } } }));
    strict.land(&clone);
    assert_snapshot!(strict.gate(&clone), @r#"
    Check: PASS
    2 scenes passed
    Note: change [id] "Teas", asked for by The author <author@example.test>, was accepted by The reviewer <reviewer@example.test>: about@desktop (dropped), teas@desktop
    Note: the lock file was held against main, under the policy: require-signed, separate-reviewer, require-change
    Inspect: frontend-observer show [id]
    [exit 0]
    "#);
}

#[test]
fn an_accepted_change_lands_although_another_page_has_moved_meanwhile() {
    let strict = StrictTeam::new();
    let [home, about] = ["home", "about"].map(|scene| strict.branch(scene));
    about.line(&start_taller(10, "about")).exits(0);
    strict.serve(60, 70);
    about.line("change check").exits(0);
    strict.keys.acting_as("reviewer", &about).line("change accept").exits(0);

    home.line(&start_taller(10, "home")).exits(0);
    strict.serve(70, 60);
    strict.land(&home);
    strict.gate(&home).exits(0);
    strict.squash_merge("home");

    about.git(&["pull", "-q", "--no-rebase", "origin", "main"]);
    about.line("sync").exits(0);
    strict.serve(70, 70);
    strict.keys.acting_as("reviewer", &about).line("change land").exits(0);
    assert_snapshot!(strict.gate(&about), @r#"
    Check: PASS
    2 scenes passed
    Note: change [id] "Taller", asked for by The author <author@example.test>, was accepted by The reviewer <reviewer@example.test>: about@desktop
    Note: the lock file was held against main, under the policy: require-signed, separate-reviewer, require-change
    Inspect: frontend-observer show [id]
    [exit 0]
    "#);
    strict.squash_merge("about");
    strict.job("main", None).line(&strict.gate_line()).exits(0);
}

#[test]
fn two_branches_that_land_on_different_scenes_pass_before_and_after_each_merge() {
    let strict = StrictTeam::new();
    let branches = [("home", 70, 60), ("about", 60, 70)];
    for (scene, home, about) in branches {
        let clone = strict.branch(scene);
        clone.line(&start_taller(10, scene)).exits(0);
        strict.serve(home, about);
        strict.land(&clone);
        strict.push(&clone);
    }
    for (scene, home, about) in branches {
        strict.serve(home, about);
        strict.job(scene, Some(scene)).line(&strict.gate_line()).exits(0);
        strict.squash_merge(scene);
    }
    strict.serve(70, 70);
    strict.job("main", None).line(&strict.gate_line()).exits(0);
}

#[test]
fn the_advice_for_a_conflict_in_the_lock_file_leads_to_a_pass() {
    let strict = StrictTeam::new();
    let [first, second] = ["first", "second"].map(|name| strict.branch(name));
    let mut change = String::new();
    for (clone, pixels) in [(&first, 10), (&second, 20)] {
        change = clone.line(&start_taller(pixels, "home")).exits(0).label("Change")[..12].to_owned();
        strict.serve(60 + pixels, 60);
        strict.land(clone);
        strict.push(clone);
    }
    strict.squash_merge("first");
    let identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.test"];
    second.tool("git", &[&identity[..], &["pull", "-q", "--no-rebase", "origin", "main"]].concat()).exits(1);
    assert_snapshot!(second.line("check"), @"
    Check: BLOCKED
    Blocker: baseline-artifact-invalid - frontend-observer.lock, line 8: a merge conflict is unresolved; take the whole file from the branch that landed first. Then run `change rebase ID --activate` for your own change, and have it checked, accepted and landed again
    [exit 3]
    ");

    // To keep one's own line would undo the other branch's landing.
    second.git(&["checkout", "--ours", LOCK]);
    assert_snapshot!(strict.gate(&second), @"
    Check: REVIEW_REQUIRED
    1 of 2 scenes must be looked at
      look  frontend-observer.lock names an approval that does not follow from the base's; take the base's lock file, and run `change rebase` for your change. To go back to an earlier look, start a change for that  in home@desktop
    Note: the lock file was held against main, under the policy: require-signed, separate-reviewer, require-change
    Inspect: frontend-observer show [id]
    [exit 2]
    ");

    second.git(&["checkout", "origin/main", "--", LOCK]);
    strict.serve(90, 60);
    second.line(&format!("change rebase {change} --activate")).exits(0);
    strict.land(&second);
    strict.gate(&second).exits(0);
}
