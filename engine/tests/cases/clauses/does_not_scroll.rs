//! The clause `TARGET does-not-scroll`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn it_holds_when_the_scenario_cannot_scroll_the_target() {
    let findings = passes("article/list-pushed", &["protect list does-not-scroll"]);
    assert_snapshot!(findings, @"
    PASS
    pass (protected) list does-not-scroll: it did not scroll
    ");
}

#[test]
fn it_fails_when_the_target_scrolls() {
    let findings = fails("article/list-boxed-in-and-pushed", &["protect list does-not-scroll", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (protected) list does-not-scroll: it scrolled
    pass (permitted) page reflow: 8 changes
    unexpected (restyled) list: height unset -> 100px on main
    unexpected (restyled) list: overflow visible -> auto on main
    pixels differ, most in page: html
    ");
}

#[test]
fn it_cannot_be_judged_without_a_scroll_scenario() {
    let findings = is_blocked("dashboard/untouched", &["protect cards does-not-scroll"]);
    assert_snapshot!(findings, @"
    BLOCKED
    contract-evidence-unavailable: no verdict is possible on protect-cards-does-not-scroll
    unavailable (protected) cards does-not-scroll: no scroll scenario was observed
    ");
}
