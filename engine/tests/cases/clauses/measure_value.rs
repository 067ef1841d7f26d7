//! The clause `TARGET.MEASURE = N`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn it_holds_for_that_value_and_excuses_the_change() {
    let findings = passes("dashboard/chart-indented", &["request chart.x = 150"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) chart.x = 150: 130 -> 150
    ");
}

#[test]
fn it_fails_for_another_value() {
    let findings = fails("dashboard/chart-indented", &["request chart.x = 151"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) chart.x = 151: 130 -> 150, at chart
    pixels differ, most in content: main
    ");
}

#[test]
fn a_tolerance_admits_another_value() {
    let findings = passes("dashboard/chart-indented", &["request chart.x = 151 ±1"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) chart.x = 151 ±1: 130 -> 150
    ");
}

#[test]
fn it_can_protect_a_value() {
    let findings = passes("dashboard/untouched", &["protect sidebar.width = 120"]);
    assert_snapshot!(findings, @"
    PASS
    pass (protected) sidebar.width = 120: 120 -> 120
    ");
    let findings = fails("dashboard/sidebar-narrowed", &["protect sidebar.width = 120", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (protected) sidebar.width = 120: 120 -> 90, at sidebar
    pass (permitted) page reflow: 13 changes
    pixels differ, most in page: body > div.workspace
    ");
}

#[test]
fn a_permission_need_not_be_used() {
    let findings = passes("dashboard/untouched", &["allow chart.x = 150"]);
    assert_snapshot!(findings, @"
    PASS
    pass (permitted) chart.x = 150: 130 -> 130
    ");
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["request cta.width = 70"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, request-cta.width-=-70, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (requested) cta.width = 70: cta matches several elements
    ");
}

#[test]
fn it_excuses_no_other_measure() {
    let findings = fails("dashboard/cta-enlarged", &["request cta.width = 90", "expect cta.x = 300"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) cta.width = 90: 70 -> 90
    pass (expected-dependent) cta.x = 300: 320 -> 300
    unexpected (restyled) cta: height 24px -> 30px on button
    unexpected (moved) cta: its own box moved or resized as a result of width 70px -> 90px on button
    unexpected (resized) cta: x 320 -> 300, y 8 -> 5, width 70 -> 90, height 24 -> 30
    pixels differ, most in cta: button
    draft: --request "cta.width = 90" --request "cta.height +6" --expect "cta.x = 300" --expect "cta.y -3"
    "#);
}
