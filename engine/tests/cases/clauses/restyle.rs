//! The clause `TARGET restyle`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn it_excuses_any_style_of_its_target() {
    let findings = passes("dashboard/cta-recoloured-and-rounded", &["request cta restyle"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) cta restyle: 2 changes
    ");
}

#[test]
fn it_excuses_styles_inside_its_target() {
    let findings = passes("dashboard/links-recoloured", &["allow sidebar restyle"]);
    assert_snapshot!(findings, @"
    PASS
    pass (permitted) sidebar restyle: 4 changes
    ");
}

#[test]
fn it_excuses_what_a_style_pushes_inside_its_target() {
    let findings = passes("dashboard/links-enlarged", &["allow sidebar restyle"]);
    assert_snapshot!(findings, @"
    PASS
    pass (permitted) sidebar restyle: 4 changes
    ");
}

#[test]
fn a_request_fails_when_no_style_changes() {
    let findings = fails("dashboard/untouched", &["request cta restyle"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) cta restyle: 0 changes
    ");
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["allow cta restyle"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, allow-cta-restyle, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (permitted) cta restyle: cta matches several elements
    ");
}

#[test]
fn no_permission_of_another_kind_or_target_excuses_a_style() {
    let findings =
        fails("dashboard/cta-recoloured", &["allow cta content", "allow cards restyle", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) cta content: 0 changes
    pass (permitted) cards restyle: 0 changes
    pass (permitted) page reflow: 0 changes
    unexpected (restyled) cta: background-color #4460e6 -> #00aa77 on button
    pixels differ, most in cta: button
    draft: --request "color #4460e6 -> #00aa77" --allow "cta content" --allow "cards restyle" --allow "page reflow"
    "#);
}

#[test]
fn it_excuses_no_new_text() {
    let findings = fails("dashboard/figure-reworded", &["allow page restyle"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page restyle: 0 changes
    unexpected (content) cards: text "482" -> "9" on div.cards > section.card:nth-of-type(1) > p.figure
    pixels differ, most in cards: div.cards > section.card:nth-of-type(1) > p.figure
    draft: --request "{.figure}.text = '9'" --allow "page restyle"
    "#);
}

#[test]
fn it_excuses_no_fading_out() {
    let findings = fails("dashboard/cta-faded-out", &["allow page restyle", "allow page content"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page restyle: 0 changes
    pass (permitted) page content: 2 changes
    unexpected (restyled) cta: opacity 1 -> 0 on button
    pixels differ, most in header: header
    draft: --request "cta hidden" --allow "page restyle" --allow "page content"
    "#);
}

#[test]
fn it_excuses_no_hiding() {
    let findings = fails("dashboard/cta-hidden", &["allow page restyle"]);
    assert_snapshot!(findings, @r#"
    FAIL
    fail (baseline) cta visible: hidden
    unavailable (baseline) cta not-clipped: cta is hidden
    pass (permitted) page restyle: 0 changes
    unexpected (restyled) cta: visibility visible -> hidden on button
    unexpected (visibility-changed) cta: visible true -> false
    pixels differ, most in header: header
    draft: --request "cta hidden" --allow "page restyle"
    "#);
}
