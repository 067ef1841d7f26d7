//! The clauses `A stays RELATIONSHIP B`, and `page stays RELATIONSHIP`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn it_holds_while_the_targets_move_and_keep_their_relationship() {
    let findings = passes(
        "dashboard/sidebar-narrowed",
        &["protect sidebar stays left-of content", "request sidebar.width -30", "allow page reflow"],
    );
    assert_snapshot!(findings, @"
    PASS
    pass (requested) sidebar.width -30: 120 -> 90
    pass (protected) sidebar stays left-of content: left-of -> left-of
    pass (permitted) page reflow: 13 changes
    ");
}

#[test]
fn it_fails_when_the_relationship_changes() {
    let findings =
        fails("dashboard/sidebar-moved-right", &["protect sidebar stays left-of content", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (protected) sidebar stays left-of content: left-of -> right-of
    pass (permitted) page reflow: 17 changes
    unexpected (restyled) sidebar: order unset -> 1 on nav
    pixels differ, most in page: body
    ");
}

#[test]
fn it_fails_when_the_relationship_of_the_page_changes() {
    let findings =
        fails("dashboard/page-overflowing", &["protect page stays document-width-fits-viewport", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (baseline) page fits-viewport: 510 px wide in a viewport of 400 px
    fail (protected) page stays document-width-fits-viewport: document-width-fits-viewport -> document-width-exceeds-viewport
    pass (permitted) page reflow: 8 changes
    unexpected (restyled) cards: min-width auto -> 380px on div.cards
    unexpected (horizontal-overflow-changed) content: horizontal overflow false -> true
    unexpected (page-size-changed) page: width 400 -> 510
    pixels differ, most in page: body > div.workspace
    ");
}

#[test]
fn it_fails_when_one_target_becomes_hidden() {
    let findings = fails("dashboard/cta-hidden", &["protect cta stays above cards", "request cta hidden"]);
    assert_snapshot!(findings, @"
    FAIL
    pass (requested) cta hidden: visible -> hidden
    fail (protected) cta stays above cards: cta is hidden on one side
    pixels differ, most in header: header
    ");
}

#[test]
fn it_cannot_be_judged_for_a_relationship_that_never_held() {
    let findings = is_blocked("dashboard/untouched", &["protect sidebar stays right-of content"]);
    assert_snapshot!(findings, @"
    BLOCKED
    contract-evidence-unavailable: no verdict is possible on protect-sidebar-stays-right-of-content
    unavailable (protected) sidebar stays right-of content: right-of never held: the relationship is left-of on both sides
    ");
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["protect cta stays above cards"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, protect-cta-stays-above-cards, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (protected) cta stays above cards: cta matches several elements
    ");
}

#[test]
fn it_excuses_no_move() {
    let findings = fails("dashboard/chart-indented", &["protect chart stays below cards"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (protected) chart stays below cards: below -> below
    unexpected (restyled) chart: margin-left unset -> 20px on canvas
    unexpected (moved) chart: x 130 -> 150
    pixels differ, most in content: main
    draft: --request "chart.x +20" --protect "chart stays below cards"
    "#);
}
