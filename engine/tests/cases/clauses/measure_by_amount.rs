//! The clauses `TARGET.MEASURE +N` and `-N`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, is_refused, passes};

#[test]
fn it_holds_for_that_amount() {
    let findings = passes("dashboard/chart-indented", &["request chart.x +20"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) chart.x +20: 130 -> 150
    ");
}

#[test]
fn a_request_fails_when_nothing_changes() {
    let findings = fails("dashboard/untouched", &["request sidebar.width -30", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) sidebar.width -30: 120 -> 120, at sidebar
    pass (permitted) page reflow: 0 changes
    ");
}

#[test]
fn it_fails_for_another_amount() {
    let findings = fails("dashboard/sidebar-narrowed-further", &["request sidebar.width -30", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) sidebar.width -30: 120 -> 80, at sidebar
    pass (permitted) page reflow: 13 changes
    pixels differ, most in page: body > div.workspace
    ");
}

#[test]
fn a_tolerance_admits_another_amount() {
    let findings =
        passes("dashboard/sidebar-narrowed-further", &["request sidebar.width -30 ±10", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) sidebar.width -30 ±10: 120 -> 80
    pass (permitted) page reflow: 13 changes
    ");
}

#[test]
fn a_permission_need_not_be_used() {
    let findings = passes("dashboard/untouched", &["allow chart.x +20"]);
    assert_snapshot!(findings, @"
    PASS
    pass (permitted) chart.x +20: 130 -> 130
    ");
}

#[test]
fn a_permission_admits_no_other_amount() {
    let findings = fails("dashboard/chart-indented", &["allow chart.x +10"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (permitted) chart.x +10: 130 -> 150, at chart
    pixels differ, most in content: main
    ");
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["request cta.width +20"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, request-cta.width-+20, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (requested) cta.width +20: cta matches several elements
    ");
}

#[test]
fn it_fails_without_evidence_when_its_target_is_gone() {
    let findings = fails("dashboard/chart-removed", &["request chart.x +20", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    unavailable (baseline) chart visible: chart was not found
    unavailable (baseline) chart not-clipped: chart was not found
    unavailable (requested) chart.x +20: chart was not found
    pass (permitted) page reflow: 0 changes
    unexpected (removed) chart: canvas removed or hidden
    unexpected (disappeared) chart: presence matched -> not-found
    pixels differ, most in page: body > div.workspace
    ");
}

#[test]
fn it_excuses_what_follows_the_edges_inside_its_target() {
    let findings = passes("dashboard/cta-widened", &["request cta.width +20", "expect cta.x -20"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) cta.width +20: 70 -> 90
    pass (expected-dependent) cta.x -20: 320 -> 300
    ");
}

#[test]
fn it_excuses_nothing_that_it_pushes_outside_its_target() {
    let findings = fails("dashboard/sidebar-narrowed", &["request sidebar.width -30"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) sidebar.width -30: 120 -> 90
    unexpected (moved) sidebar: 12 elements moved or resized as a result of width 120px -> 90px on nav
    unexpected (resized) header: x 120 -> 90, width 280 -> 310
    unexpected (resized) content: x 120 -> 90, width 280 -> 310, height 150 -> 100
    unexpected (resized) cards: x 130 -> 100, width 260 -> 290, height 90 -> 40
    unexpected (moved) chart: x 130 -> 100, y 150 -> 100
    pixels differ, most in page: body > div.workspace
    draft: --request "sidebar.width -30" --allow "page reflow"
    "#);
}

#[test]
fn it_excuses_no_restyle_inside_its_target() {
    let findings =
        fails("dashboard/narrowed-and-links-recoloured", &["request sidebar.width -30", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) sidebar.width -30: 120 -> 90
    pass (permitted) page reflow: 13 changes
    unexpected (restyled) sidebar: color #ffffff -> #4e73df on nav > a:nth-of-type(1) and 1 more
    pixels differ, most in page: body > div.workspace
    draft: --request "sidebar.width -30" --request "{a}.color = #4e73df" --allow "page reflow"
    "#);
}

#[test]
fn it_cannot_be_protected() {
    let reason = is_refused("dashboard/untouched", &["protect sidebar.width -30"]);
    assert_snapshot!(reason, @r#"--protect "sidebar.width -30" describes a change; use `--request` or `--allow` for it, or protect with `unchanged`"#);
}
