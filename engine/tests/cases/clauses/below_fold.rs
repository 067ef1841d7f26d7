//! The clause `TARGET below-fold`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn it_holds_for_a_target_that_starts_below_the_first_screen() {
    let findings = passes("article/untouched", &["protect footer below-fold"]);
    assert_snapshot!(findings, @"
    PASS
    pass (protected) footer below-fold: below the viewport
    ");
}

#[test]
fn it_fails_for_a_target_that_only_ends_there() {
    let findings = fails("article/untouched", &["request list below-fold"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) list below-fold: intersecting the viewport
    ");
}

#[test]
fn it_fails_when_the_target_rises_into_the_first_screen() {
    let findings = fails("article/list-boxed-in", &["protect footer below-fold", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (protected) footer below-fold: intersecting the viewport
    pass (permitted) page reflow: 2 changes
    unexpected (restyled) list: height unset -> 100px on main
    unexpected (restyled) list: overflow visible -> auto on main
    pixels differ, most in page: html
    ");
}

#[test]
fn it_cannot_be_judged_without_a_scroll_scenario() {
    let findings = is_blocked("dashboard/untouched", &["protect chart below-fold"]);
    assert_snapshot!(findings, @"
    BLOCKED
    contract-evidence-unavailable: no verdict is possible on protect-chart-below-fold
    unavailable (protected) chart below-fold: no scroll scenario was observed
    ");
}
