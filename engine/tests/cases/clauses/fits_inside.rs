//! The clause `A fits-inside B`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn it_holds_while_the_first_lies_within_the_second() {
    let findings = passes("dashboard/untouched", &["protect cta fits-inside header"]);
    assert_snapshot!(findings, @"
    PASS
    pass (protected) cta fits-inside header: cta is 70x24 at 320,8, header is 280x40 at 120,0
    ");
}

#[test]
fn it_fails_when_the_first_sticks_out() {
    let findings = fails("dashboard/cta-dropped-onto-cards", &["protect cta fits-inside header", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    fail (protected) cta fits-inside header: cta is 70x24 at 320,48, header is 280x40 at 120,0
    pass (permitted) page reflow: 2 changes
    unexpected (restyled) cta: position static -> relative on button
    unexpected (restyled) cta: top unset -> 40px on button
    unexpected (covered) cards: div.cards > section.card:nth-of-type(2) "Visits" is covered by button
    unexpected (relative-position-changed) cta to content: relationship does-not-overlap -> overlaps
    unexpected (relative-position-changed) cta to cards: relationship does-not-overlap -> overlaps
    pixels differ, most in header: header
    "#);
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["protect cta fits-inside header"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, protect-cta-fits-inside-header, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (protected) cta fits-inside header: cta matches several elements
    ");
}

#[test]
fn it_excuses_no_move_within_the_container() {
    let findings = fails("dashboard/chart-indented", &["protect chart fits-inside content"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (protected) chart fits-inside content: chart is 120x30 at 150,150, content is 280x150 at 120,40
    unexpected (restyled) chart: margin-left unset -> 20px on canvas
    unexpected (moved) chart: x 130 -> 150
    pixels differ, most in content: main
    draft: --request "chart.x +20" --protect "chart fits-inside content"
    "#);
}
