//! The clause `TARGET.MEASURE unchanged`, with a tolerance in pixels or in percent.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn it_holds_while_other_measures_change() {
    let findings = passes(
        "dashboard/sidebar-narrowed",
        &["protect header.height unchanged", "request sidebar.width -30", "allow page reflow"],
    );
    assert_snapshot!(findings, @"
    PASS
    pass (requested) sidebar.width -30: 120 -> 90
    pass (protected) header.height unchanged: 40 -> 40
    pass (permitted) page reflow: 13 changes
    ");
}

#[test]
fn it_fails_whatever_a_permission_says() {
    let findings = fails("dashboard/header-grown", &["protect header.height unchanged", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (protected) header.height unchanged: 40 -> 60, at header
    pass (permitted) page reflow: 14 changes
    pixels differ, most in page: body > div.workspace
    ");
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["protect cta.width unchanged"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, protect-cta.width-unchanged, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (protected) cta.width unchanged: cta matches several elements
    ");
}

#[test]
fn it_excuses_a_change_within_its_tolerance() {
    let findings = passes("dashboard/chart-indented", &["protect chart.x unchanged ±20"]);
    assert_snapshot!(findings, @"
    PASS
    pass (protected) chart.x unchanged ±20: 130 -> 150
    ");
}

#[test]
fn it_fails_just_beyond_its_tolerance() {
    let findings = fails("dashboard/chart-indented", &["protect chart.x unchanged ±19"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (protected) chart.x unchanged ±19: 130 -> 150, at chart
    pixels differ, most in content: main
    ");
}

#[test]
fn a_percentage_is_of_the_earlier_value() {
    let findings = passes("dashboard/chart-indented", &["protect chart.x unchanged ±16%"]);
    assert_snapshot!(findings, @"
    PASS
    pass (protected) chart.x unchanged ±16%: 130 -> 150
    ");
    let findings = fails("dashboard/chart-indented", &["protect chart.x unchanged ±15%"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (protected) chart.x unchanged ±15%: 130 -> 150, at chart
    pixels differ, most in content: main
    ");
}

#[test]
fn it_excuses_no_other_measure() {
    let findings = fails("dashboard/chart-indented", &["protect chart.y unchanged ±20"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (protected) chart.y unchanged ±20: 150 -> 150
    unexpected (restyled) chart: margin-left unset -> 20px on canvas
    unexpected (moved) chart: x 130 -> 150
    pixels differ, most in content: main
    draft: --request "chart.x +20" --protect "chart.y unchanged ±20"
    "#);
}
