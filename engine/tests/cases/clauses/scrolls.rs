//! The clause `page scrolls`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn it_holds_when_the_scenario_scrolls_the_document() {
    let findings = passes("article/untouched", &["protect page scrolls"]);
    assert_snapshot!(findings, @"
    PASS
    pass (protected) page scrolls: the document scrolled
    ");
}

#[test]
fn it_fails_when_nothing_is_left_to_scroll() {
    let findings = fails("article/list-boxed-in", &["protect page scrolls", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (protected) page scrolls: nothing scrolled
    pass (permitted) page reflow: 2 changes
    unexpected (restyled) list: height unset -> 100px on main
    unexpected (restyled) list: overflow visible -> auto on main
    pixels differ, most in page: html
    ");
}

#[test]
fn it_fails_when_a_target_scrolls_instead() {
    let findings = fails("article/list-boxed-in-and-pushed", &["request page scrolls", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) page scrolls: list scrolled
    pass (permitted) page reflow: 8 changes
    unexpected (restyled) list: height unset -> 100px on main
    unexpected (restyled) list: overflow visible -> auto on main
    pixels differ, most in page: html
    ");
}

#[test]
fn it_cannot_be_judged_without_a_scroll_scenario() {
    let findings = is_blocked("dashboard/untouched", &["protect page scrolls"]);
    assert_snapshot!(findings, @"
    BLOCKED
    contract-evidence-unavailable: no verdict is possible on protect-page-scrolls
    unavailable (protected) page scrolls: no scroll scenario was observed
    ");
}
