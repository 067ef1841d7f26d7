//! The clauses `TARGET reflow` and `page reflow`. What it never excuses as damage is in `damage.rs`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, needs_review, passes};

#[test]
fn it_excuses_moving_resizing_and_wrapping() {
    let findings = passes("dashboard/sidebar-narrowed", &["request sidebar.width -30", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) sidebar.width -30: 120 -> 90
    pass (permitted) page reflow: 13 changes
    ");
}

#[test]
fn it_excuses_what_is_pushed_inside_its_target() {
    let findings = passes("dashboard/header-grown", &["request header.height +20", "allow content reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) header.height +20: 40 -> 60
    pass (permitted) content reflow: 10 changes
    ");
}

#[test]
fn it_excuses_nothing_outside_its_target() {
    let findings = fails("dashboard/sidebar-narrowed", &["request sidebar.width -30", "allow content reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) sidebar.width -30: 120 -> 90
    pass (permitted) content reflow: 10 changes
    unexpected (moved) sidebar: 2 elements moved or resized as a result of width 120px -> 90px on nav
    unexpected (resized) header: x 120 -> 90, width 280 -> 310
    pixels differ, most in page: body > div.workspace
    draft: --request "sidebar.width -30" --allow "content reflow" --allow "header reflow"
    "#);
}

#[test]
fn a_permission_need_not_be_used() {
    let findings = passes("dashboard/untouched", &["allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (permitted) page reflow: 0 changes
    ");
}

#[test]
fn a_request_fails_when_nothing_moves() {
    let findings = fails("dashboard/untouched", &["request cards reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) cards reflow: 0 changes
    ");
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["allow cta reflow"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, allow-cta-reflow, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (permitted) cta reflow: cta matches several elements
    ");
}

#[test]
fn it_excuses_no_restyle() {
    let findings = fails("dashboard/cta-recoloured", &["allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page reflow: 0 changes
    unexpected (restyled) cta: background-color #4460e6 -> #00aa77 on button
    pixels differ, most in cta: button
    draft: --request "color #4460e6 -> #00aa77" --allow "page reflow"
    "#);
}

#[test]
fn it_excuses_no_disappearance() {
    let findings = fails("dashboard/narrowed-and-note-hidden", &["request sidebar.width -30", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) sidebar.width -30: 120 -> 90
    pass (permitted) page reflow: 12 changes
    unexpected (removed) cards: div.cards > section.card:nth-of-type(3) > p.note "Rising" removed or hidden
    pixels differ, most in page: body > div.workspace
    draft: --request "sidebar.width -30" --request "{.cards > section:nth-of-type(3)} loses 'Rising'" --allow "page reflow"
    "#);
}

#[test]
fn it_excuses_no_other_kind_of_field() {
    let findings = fails("blank/checkbox-became-radio", &["allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page reflow: 1 change
    unexpected (content) page: value "unchecked checkbox" -> "unchecked radio" on body > input
    unexpected (restyled) page: margin-left 0px -> 9px on body > input
    pixels differ, most in page: body
    draft: --request "{input}.margin-left = 9px" --allow "page reflow" --allow "{input} content"
    "#);
}

#[test]
fn it_excuses_no_other_scale_in_a_drawing() {
    let findings = needs_review("blank/svg-part-shrunk", &["request it.width +30", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (requested) it.width +30: 300 -> 330
    pass (permitted) page reflow: 1 change
    review: a chart or drawing may show something else than it did: svg#it
    ");
}

#[test]
fn it_excuses_no_other_colour_in_a_drawing() {
    let findings = fails("blank/svg-recoloured", &["request it.width +30", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) it.width +30: 300 -> 330
    pass (permitted) page reflow: 1 change
    unexpected (restyled) it: fill #008000 -> #ff0000 on svg#it > rect
    pixels differ, most in it: svg#it > rect
    draft: --request "it.width +30" --request "color #008000 -> #ff0000" --allow "page reflow"
    "#);
}

#[test]
fn it_excuses_no_other_shape_in_a_scaled_drawing() {
    let findings = fails("blank/svg-reshaped", &["request it.width +30", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) it.width +30: 300 -> 330
    pass (permitted) page reflow: 1 change
    unexpected (content) it: the drawing it changed
    pixels differ, most in it: svg#it
    draft: --request "it.width +30" --allow "page reflow" --allow "it content"
    "#);
}

#[test]
fn it_excuses_no_other_words_in_a_drawing() {
    let findings = needs_review("blank/svg-reworded", &["request it.width +30", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (requested) it.width +30: 300 -> 330
    pass (permitted) page reflow: 1 change
    review: a chart or drawing may show something else than it did: svg#it
    ");
}
