//! Work that nobody has reviewed is red, whatever its author does to the files and the log.

use insta::assert_snapshot;
use observer_tests::{Reply, Workspace};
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
    clone.succeeds(&["change start Mine --from-diff --activate", "check"]);
    assert_snapshot!(strict.gate(&clone), @"");

    clone.line("change check").exits(0);
    assert_snapshot!(awaited(), @"");
    reviewer.line("change correct -m 'Not this'").exits(0);
    assert_snapshot!(awaited(), @"");
    clone.line("change check").exits(0);
    reviewer.line("change accept").exits(0);
    assert_snapshot!(awaited(), @"");

    // A plain check in CI is no way round, for the author or for anyone's branch of that name.
    let job = strict.job("main", Some("taller"));
    job.line("sync --pull").exits(0);
    assert_snapshot!(job.line("check"), @"");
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

/// Copies the contract of this class that a check has written.
fn copy_contract(clone: &Workspace, class: &str, to: &str) {
    let files = clone.files(".frontend-observer/evidence").into_values();
    let mut manifests = files.filter_map(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    let contract = manifests.find(|manifest| manifest["contractClass"] == class).unwrap();
    clone.write(&format!("{to}/manifest.json"), contract.to_string());
}

#[test]
fn an_acceptance_block_that_nobody_approved_loosens_nothing() {
    let strict = StrictTeam::new();
    let clone = strict.branch("loose").with_variable("FRONTEND_OBSERVER_SIGNING_KEY", "");
    strict.serve(70, 60);
    clone.line("check --scene home --allow 'page restyle' --allow 'page reflow'").exits(0);
    copy_contract(&clone, "baseline", "qa/baseline");
    copy_contract(&clone, "change", "qa/change");
    let contract = json!({ "baselineArtifact": "qa/baseline", "changeArtifact": "qa/change" });
    clone.configure(json!({ "acceptance": { "scenes": "home", "contract": contract } }));
    assert_snapshot!(strict.gate(&clone), @"");

    let job = strict.job("loose", Some("loose"));
    job.line("sync --pull").exits(0);
    job.line("check").exits(2);
}

#[test]
fn a_page_cannot_be_dropped_renamed_or_masked_without_a_review() {
    let strict = StrictTeam::new();
    let clone = strict.branch("pages");
    clone.configure(json!({ "pages": { "home": { "path": "/" } } }));
    unlock(&clone, "about@desktop");
    assert_snapshot!(strict.gate(&clone), @"");

    // An approver may give a page its first baseline, and the gate knows that this page is not new work of that kind.
    strict.site.route("/about", Reply::new(page(99)));
    clone.configure(json!({ "pages": { "home": { "path": "/" }, "about-us": { "path": "/about" } } }));
    strict.keys.acting_as("reviewer", &clone).succeeds(&["capture new --scene about-us", "approve new"]);
    assert_snapshot!(strict.gate(&clone), @"");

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
    assert_snapshot!(strict.gate(&back), @"");
    back.write(LOCK, early_lock);
    assert_snapshot!(strict.gate(&back), @"");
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
    assert_snapshot!(strict.gate(&clone), @"");

    assert_snapshot!(admin.transcript(&["sync", "sync --follow", "sync --restore"]), @"");
    assert!(!admin.kinds().contains("land"));
    assert_snapshot!(strict.job("taller", Some("taller")).line(&strict.gate_line()), @"");
}
