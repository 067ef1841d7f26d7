//! The clause `TARGET visible`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, is_refused, passes};

#[test]
fn it_holds_for_a_target_that_shows() {
    let findings = passes("dashboard/untouched", &["request cta visible"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) cta visible: visible
    ");
}

#[test]
fn it_fails_for_a_hidden_target() {
    let findings = fails("dashboard/cta-hidden", &["request cta visible", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (baseline) cta visible: hidden
    unavailable (baseline) cta not-clipped: cta is hidden
    fail (requested) cta visible: hidden
    pass (permitted) page reflow: 0 changes
    pixels differ, most in header: header
    ");
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["request cta visible"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, request-cta-visible, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (requested) cta visible: cta matches several elements
    ");
}

#[test]
fn it_excuses_the_arrival_of_a_hidden_target() {
    let findings = passes("dashboard/tip-shown", &["request tip visible in *", "allow content reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) tip visible: visible
    pass (permitted) content reflow: 0 changes
    ");
}

#[test]
fn it_applies_to_a_hidden_target_only_in_a_scene_that_it_names() {
    let reason = is_refused("dashboard/tip-shown", &["request tip visible"]);
    assert_snapshot!(reason, @r#"--request "tip visible" applies nowhere: none of dashboard@tip-shown is a scene that has its target visible in the baseline; any element can be named by a selector in braces, such as `{.card}`"#);
}

#[test]
fn it_excuses_no_restyle() {
    let findings = fails("dashboard/cta-recoloured", &["request cta visible"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) cta visible: visible
    unexpected (restyled) cta: background-color #4460e6 -> #00aa77 on button
    pixels differ, most in cta: button
    draft: --request "cta visible" --request "color #4460e6 -> #00aa77"
    "#);
}
