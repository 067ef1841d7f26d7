//! The clause `TARGET not-clipped`, on both axes or on one.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn it_holds_while_the_content_fits() {
    let findings = passes("dashboard/untouched", &["protect cards not-clipped"]);
    assert_snapshot!(findings, @"
    PASS
    pass (protected) cards not-clipped: not clipped
    ");
}

#[test]
fn it_fails_on_the_axis_that_is_cut_off() {
    let findings = fails(
        "dashboard/cards-clipped",
        &["protect cards not-clipped vertical", "protect cards not-clipped horizontal", "allow page reflow"],
    );
    assert_snapshot!(findings, @r#"
    FAIL
    fail (baseline) cards not-clipped: vertical content of 90 is cut off at 60
    fail (protected) cards not-clipped vertical: vertical content of 90 is cut off at 60
    pass (protected) cards not-clipped horizontal: not clipped
    pass (permitted) page reflow: 4 changes
    unexpected (restyled) cards: height unset -> 60px on div.cards
    unexpected (restyled) cards: overflow visible -> hidden on div.cards
    unexpected (cut-off) cards: div.cards > section.card:nth-of-type(3) > p:nth-of-type(1) "Returns" is cut off: 42.03x5 of 42.03x14 can be seen, and so is 1 more
    pixels differ, most in page: body > div.workspace
    "#);
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["protect cta not-clipped"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, protect-cta-not-clipped, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (protected) cta not-clipped: cta matches several elements
    ");
}

#[test]
fn it_can_ask_for_clipping_to_end() {
    let findings = passes("dashboard/cards-unclipped", &["request cards not-clipped", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) cards not-clipped: not clipped
    pass (permitted) page reflow: 4 changes
    ");
}

#[test]
fn it_does_not_excuse_the_growth_that_ends_the_clipping() {
    let findings = fails("dashboard/cards-unclipped", &["request cards not-clipped"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) cards not-clipped: not clipped
    unexpected (moved) cards: 4 elements moved or resized as a result of height 60px -> auto on div.cards
    unexpected (resized) content: height 120 -> 150
    unexpected (resized) cards: height 60 -> 90
    unexpected (moved) chart: y 120 -> 150
    pixels differ, most in content: main
    draft: --request "cards not-clipped" --allow "content reflow"
    "#);
}

#[test]
fn it_cannot_be_preserved_if_it_did_not_hold_before() {
    let findings = is_blocked("dashboard/cards-unclipped", &["preserve cards not-clipped", "allow page reflow"]);
    assert_snapshot!(findings, @"
    BLOCKED
    contract-evidence-unavailable: no verdict is possible on preserve-cards-not-clipped
    unavailable (preserved) cards not-clipped: it did not hold before the change (vertical content of 90 is cut off at 60)
    pass (permitted) page reflow: 4 changes
    ");
}
