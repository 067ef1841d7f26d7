//! The clause `TARGET content`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, needs_review, passes};

#[test]
fn it_excuses_a_new_text() {
    let findings = passes("dashboard/figure-reworded", &["request cards content"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) cards content: 1 change
    ");
}

#[test]
fn it_excuses_a_new_child() {
    let findings = passes("dashboard/card-added", &["request cards content"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) cards content: 2 changes
    ");
}

#[test]
fn it_excuses_new_pixels() {
    let findings = passes("dashboard/chart-redrawn", &["request chart content"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) chart content: its pixels changed
    ");
}

#[test]
fn a_request_is_met_by_new_pixels_in_a_target_that_moved() {
    let findings = passes(
        "dashboard/narrowed-and-chart-redrawn",
        &["request sidebar.width -30", "allow page reflow", "request chart content"],
    );
    assert_snapshot!(findings, @"
    PASS
    pass (requested) sidebar.width -30: 120 -> 90
    pass (requested) chart content: its pixels changed
    pass (permitted) page reflow: 13 changes
    ");
}

#[test]
fn a_request_is_not_met_by_a_move() {
    let findings = fails(
        "dashboard/sidebar-narrowed",
        &["request sidebar.width -30", "allow page reflow", "request chart content"],
    );
    assert_snapshot!(findings, @"
    FAIL
    pass (requested) sidebar.width -30: 120 -> 90
    fail (requested) chart content: 0 changes
    pass (permitted) page reflow: 13 changes
    pixels differ, most in page: body > div.workspace
    ");
}

#[test]
fn a_request_is_not_met_by_a_new_style() {
    let findings = fails("dashboard/cta-recoloured", &["request cta content", "allow cta restyle"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) cta content: 0 changes
    pass (permitted) cta restyle: 1 change
    pixels differ, most in cta: button
    ");
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["allow cta content"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, allow-cta-content, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (permitted) cta content: cta matches several elements
    ");
}

#[test]
fn it_excuses_no_text_outside_its_target() {
    let findings = fails("dashboard/figure-reworded", &["allow sidebar content"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) sidebar content: 0 changes
    unexpected (content) cards: text "482" -> "9" on div.cards > section.card:nth-of-type(1) > p.figure
    pixels differ, most in cards: div.cards > section.card:nth-of-type(1) > p.figure
    draft: --request "{.figure}.text = '9'" --allow "sidebar content"
    "#);
}

#[test]
fn it_excuses_no_pixels_outside_its_target() {
    let findings = needs_review("dashboard/chart-redrawn", &["allow cards content"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (permitted) cards content: 0 changes
    review: no element explains a change of 400 pixels, most of it in chart: canvas, 20x20 at 220,155
    400 pixels in chart: canvas, 20x20 at 220,155
    ");
}

#[test]
fn it_does_not_let_the_target_itself_go() {
    let findings = fails("dashboard/chart-removed", &["allow chart content", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    unavailable (baseline) chart visible: chart was not found
    unavailable (baseline) chart not-clipped: chart was not found
    pass (permitted) chart content: 1 change
    pass (permitted) page reflow: 0 changes
    unexpected (removed) chart: canvas removed or hidden
    unexpected (disappeared) chart: presence matched -> not-found
    pixels differ, most in page: body > div.workspace
    draft: --request "chart removed" --allow "chart content" --allow "page reflow"
    "#);
}

#[test]
fn stripes_may_shift_under_a_new_row() {
    let findings = passes("blank/row-inserted-in-stripes", &["request it content", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it content: 5 changes
    pass (permitted) page reflow: 6 changes
    ");
}

#[test]
fn one_of_several_empty_boxes_may_go() {
    let findings = passes("blank/bar-removed", &["request it content"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it content: 1 change
    ");
}

#[test]
fn a_box_may_follow_its_own_text() {
    let findings = passes("blank/heading-reworded", &["request it content"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it content: 1 change
    ");
}

#[test]
fn new_words_excuse_no_margin() {
    let findings = fails("blank/heading-reworded-and-pushed", &["request it content", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) it content: 1 change
    pass (permitted) page reflow: 2 changes
    unexpected (restyled) it: margin-left 0px -> 100px on div#it > p
    pixels differ, most in page: html
    draft: --request "it content" --request "{p}.margin-left = 100px" --allow "page reflow"
    "#);
}
