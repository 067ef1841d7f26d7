//! The clause `page fits-viewport`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn it_holds_without_sideways_overflow() {
    let findings = passes("dashboard/untouched", &["protect page fits-viewport"]);
    assert_snapshot!(findings, @"
    PASS
    pass (protected) page fits-viewport: 400 px wide in a viewport of 400 px
    ");
}

#[test]
fn it_fails_when_the_page_is_wider_than_the_viewport() {
    let findings = fails("dashboard/page-overflowing", &["protect page fits-viewport", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (baseline) page fits-viewport: 510 px wide in a viewport of 400 px
    fail (protected) page fits-viewport: 510 px wide in a viewport of 400 px
    pass (permitted) page reflow: 8 changes
    unexpected (restyled) cards: min-width auto -> 380px on div.cards
    unexpected (horizontal-overflow-changed) content: horizontal overflow false -> true
    pixels differ, most in page: body > div.workspace
    ");
}

#[test]
fn it_can_ask_for_an_overflow_to_end() {
    let findings = passes(
        "dashboard/overflow-mended",
        &["request page fits-viewport", "allow cards restyle", "allow page reflow"],
    );
    assert_snapshot!(findings, @"
    PASS
    pass (requested) page fits-viewport: 400 px wide in a viewport of 400 px
    pass (permitted) cards restyle: 1 change
    pass (permitted) page reflow: 8 changes
    ");
}

#[test]
fn it_does_not_excuse_the_reflow_that_ends_the_overflow() {
    let findings = fails("dashboard/overflow-mended", &["request page fits-viewport"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) page fits-viewport: 400 px wide in a viewport of 400 px
    unexpected (restyled) cards: min-width 380px -> 0px on div.cards, which moves or resizes 8 elements
    unexpected (resized) content: height 100 -> 150
    unexpected (horizontal-overflow-changed) content: horizontal overflow true -> false
    unexpected (resized) cards: width 380 -> 260, height 40 -> 90
    unexpected (moved) chart: y 100 -> 150
    unexpected (relationship-changed) header to cards: relationship narrower-than -> wider-than
    unexpected (relationship-changed) content to cards: relationship narrower-than -> wider-than
    pixels differ, most in content: main
    draft: --request "page fits-viewport" --request "cards.width -120" --allow "content reflow"
    "#);
}

#[test]
fn it_cannot_be_preserved_if_it_did_not_hold_before() {
    let findings = is_blocked(
        "dashboard/overflow-mended",
        &["preserve page fits-viewport", "allow cards restyle", "allow page reflow"],
    );
    assert_snapshot!(findings, @"
    BLOCKED
    contract-evidence-unavailable: no verdict is possible on preserve-page-fits-viewport
    unavailable (preserved) page fits-viewport: it did not hold before the change (510 px wide in a viewport of 400 px)
    pass (permitted) cards restyle: 1 change
    pass (permitted) page reflow: 8 changes
    ");
}
