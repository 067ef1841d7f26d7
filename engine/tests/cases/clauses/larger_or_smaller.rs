//! The clauses `TARGET.MEASURE larger` and `smaller`, optionally `by` a least amount.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn larger_holds_when_the_measure_grows_by_the_least_amount() {
    let findings = passes("dashboard/chart-indented", &["request chart.x larger by 20"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) chart.x larger by 20: 130 -> 150
    ");
}

#[test]
fn smaller_holds_when_the_measure_shrinks_by_the_least_amount() {
    let findings = passes("dashboard/sidebar-narrowed", &["request sidebar.width smaller by 30", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) sidebar.width smaller by 30: 120 -> 90
    pass (permitted) page reflow: 13 changes
    ");
}

#[test]
fn it_fails_short_of_the_least_amount() {
    let findings = fails("dashboard/chart-indented", &["request chart.x larger by 21"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) chart.x larger by 21: 130 -> 150, at chart
    pixels differ, most in content: main
    ");
}

#[test]
fn it_fails_in_the_other_direction_even_as_a_permission() {
    let findings = fails("dashboard/chart-indented", &["allow chart.x smaller"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (permitted) chart.x smaller: 130 -> 150, at chart
    pixels differ, most in content: main
    ");
}

#[test]
fn a_request_fails_when_nothing_changes() {
    let findings = fails("dashboard/untouched", &["request chart.x larger", "request sidebar.width smaller"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) chart.x larger: 130 -> 130, at chart
    fail (requested) sidebar.width smaller: 120 -> 120, at sidebar
    ");
}

#[test]
fn a_permission_need_not_be_used() {
    let findings = passes("dashboard/untouched", &["allow chart.x larger", "allow sidebar.width smaller"]);
    assert_snapshot!(findings, @"
    PASS
    pass (permitted) chart.x larger: 130 -> 130
    pass (permitted) sidebar.width smaller: 120 -> 120
    ");
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["request cta.width larger"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, request-cta.width-larger, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (requested) cta.width larger: cta matches several elements
    ");
}

#[test]
fn the_two_directions_contradict_each_other() {
    let findings = is_blocked("dashboard/chart-indented", &["request chart.x larger", "request chart.x smaller"]);
    assert_snapshot!(findings, @"
    BLOCKED
    contract-evidence-unavailable: no verdict is possible on request-chart.x-larger, request-chart.x-smaller
    conflict (requested) chart.x larger: it contradicts clause request-chart.x-smaller (chart.x smaller)
    conflict (requested) chart.x smaller: it contradicts clause request-chart.x-larger (chart.x larger)
    ");
}

#[test]
fn it_excuses_no_other_measure() {
    let findings = fails("dashboard/cta-enlarged", &["request cta.width larger", "expect cta.x smaller"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) cta.width larger: 70 -> 90
    pass (expected-dependent) cta.x smaller: 320 -> 300
    unexpected (restyled) cta: height 24px -> 30px on button
    unexpected (moved) cta: its own box moved or resized as a result of width 70px -> 90px on button
    unexpected (resized) cta: x 320 -> 300, y 8 -> 5, width 70 -> 90, height 24 -> 30
    pixels differ, most in cta: button
    draft: --request "cta.width larger" --request "cta.height +6" --expect "cta.x smaller" --expect "cta.y -3"
    "#);
}

#[test]
fn changes_holds_in_either_direction() {
    let findings = passes("dashboard/sidebar-narrowed", &["request sidebar.width changes", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) sidebar.width changes: 120 -> 90
    pass (permitted) page reflow: 13 changes
    ");
}

#[test]
fn changes_is_about_one_measure() {
    let findings = fails("dashboard/header-grown", &["request header.width changes", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) header.width changes: 280 -> 280, at header
    pass (permitted) page reflow: 14 changes
    unexpected (restyled) header: height 40px -> 60px on header
    pixels differ, most in page: body > div.workspace
    ");
}
