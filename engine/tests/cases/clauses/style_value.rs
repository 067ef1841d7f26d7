//! The clause `TARGET.PROPERTY = VALUE`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn it_holds_for_that_colour_in_any_notation() {
    let findings = passes("dashboard/cta-recoloured", &["request cta.background-color = rgb(0 170 119)"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) cta.background-color = rgb(0 170 119): #4460e6 -> #00aa77
    ");
}

#[test]
fn it_fails_for_another_value() {
    let findings = fails("dashboard/cta-recoloured", &["request cta.background-color = red"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) cta.background-color = red: #4460e6 -> #00aa77, at cta
    unexpected (restyled) cta: background-color #4460e6 -> #00aa77 on button
    pixels differ, most in cta: button
    ");
}

#[test]
fn a_request_fails_when_nothing_changes() {
    let findings = fails("dashboard/untouched", &["request cta.background-color = #0a7"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) cta.background-color = #0a7: #4460e6 -> #4460e6, at cta
    ");
}

#[test]
fn a_permission_need_not_be_used() {
    let findings = passes("dashboard/untouched", &["allow cta.background-color = #0a7"]);
    assert_snapshot!(findings, @"
    PASS
    pass (permitted) cta.background-color = #0a7: #4460e6 -> #4460e6
    ");
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["request cta.background-color = #0a7"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, request-cta.background-color-=-#0a7, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (requested) cta.background-color = #0a7: cta matches several elements
    ");
}

#[test]
fn it_excuses_no_other_property() {
    let findings = fails("dashboard/cta-recoloured-and-rounded", &["request cta.background-color = #0a7"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) cta.background-color = #0a7: #4460e6 -> #00aa77
    unexpected (restyled) cta: border-radius 0px -> 6px on button
    pixels differ, most in cta: button
    draft: --request "cta.background-color = #0a7" --request "cta.border-radius = 6px"
    "#);
}

#[test]
fn it_is_about_the_target_and_not_its_children() {
    let findings = fails("dashboard/links-recoloured", &["request sidebar.color = pink"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) sidebar.color = pink: #ffffff -> #ffffff, at sidebar
    pixels differ, most in sidebar: nav
    ");
}
