//! The clause `A does-not-overlap B`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn it_holds_for_targets_that_only_touch() {
    let findings = passes("dashboard/untouched", &["protect sidebar does-not-overlap content"]);
    assert_snapshot!(findings, @"
    PASS
    pass (protected) sidebar does-not-overlap content: sidebar is 120x84 at 0,0, content is 280x150 at 120,40
    ");
}

#[test]
fn it_fails_when_one_target_lies_on_the_other() {
    let findings =
        fails("dashboard/cta-dropped-onto-cards", &["protect cta does-not-overlap cards", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    fail (protected) cta does-not-overlap cards: cta is 70x24 at 320,48, cards is 260x90 at 130,50
    pass (permitted) page reflow: 2 changes
    unexpected (restyled) cta: position static -> relative on button
    unexpected (restyled) cta: top unset -> 40px on button
    unexpected (covered) cards: div.cards > section.card:nth-of-type(2) "Visits" is covered by button
    unexpected (relative-position-changed) cta to content: relationship does-not-overlap -> overlaps
    pixels differ, most in header: header
    "#);
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["protect cta does-not-overlap cards"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, protect-cta-does-not-overlap-cards, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (protected) cta does-not-overlap cards: cta matches several elements
    ");
}

#[test]
fn it_excuses_no_move() {
    let findings = fails("dashboard/chart-indented", &["protect chart does-not-overlap cards"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (protected) chart does-not-overlap cards: chart is 120x30 at 150,150, cards is 260x90 at 130,50
    unexpected (restyled) chart: margin-left unset -> 20px on canvas
    unexpected (moved) chart: x 130 -> 150
    pixels differ, most in content: main
    draft: --request "chart.x +20" --protect "chart does-not-overlap cards"
    "#);
}
