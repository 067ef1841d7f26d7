//! The clause `TARGET unchanged`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, needs_review, passes};

#[test]
fn it_holds_while_something_else_changes() {
    let findings = passes("dashboard/cta-recoloured", &["protect sidebar unchanged", "allow page restyle"]);
    assert_snapshot!(findings, @"
    PASS
    pass (protected) sidebar unchanged: 0 changes
    pass (permitted) page restyle: 1 change
    ");
}

#[test]
fn it_fails_when_its_box_moves_whatever_a_permission_says() {
    let findings = fails(
        "dashboard/sidebar-narrowed",
        &["request sidebar.width -30", "allow page reflow", "protect header unchanged"],
    );
    assert_snapshot!(findings, @"
    FAIL
    pass (requested) sidebar.width -30: 120 -> 90
    pass (permitted) page reflow: 13 changes
    fail (protected) header unchanged: 2 elements moved or resized as a result of width 120px -> 90px on nav; and 2 more
    pixels differ, most in page: body > div.workspace
    ");
}

#[test]
fn it_fails_when_a_style_inside_changes() {
    let findings = fails("dashboard/links-recoloured", &["protect sidebar unchanged", "allow page restyle"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (protected) sidebar unchanged: color #ffffff -> #ffc0cb on nav > a:nth-of-type(1) and 1 more
    pass (permitted) page restyle: 4 changes
    pixels differ, most in sidebar: nav
    ");
}

#[test]
fn it_fails_when_a_text_inside_changes() {
    let findings = fails("dashboard/figure-reworded", &["protect cards unchanged", "allow page content"]);
    assert_snapshot!(findings, @r#"
    FAIL
    fail (protected) cards unchanged: text "482" -> "9" on div.cards > section.card:nth-of-type(1) > p.figure
    pass (permitted) page content: 1 change
    pixels differ, most in cards: div.cards > section.card:nth-of-type(1) > p.figure
    "#);
}

#[test]
fn it_fails_when_a_hidden_target_is_shown() {
    let findings = fails("dashboard/tip-shown", &["protect tip unchanged", "allow page content", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (protected) tip unchanged: hidden -> visible
    pass (permitted) page content: 1 change
    pass (permitted) page reflow: 0 changes
    pixels differ, most in tip: p#tip
    ");
}

#[test]
fn it_fails_when_an_absent_target_is_added() {
    let findings =
        fails("dashboard/banner-added", &["protect banner unchanged", "allow page content", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (protected) banner unchanged: absent -> visible
    pass (permitted) page content: 1 change
    pass (permitted) page reflow: 10 changes
    pixels differ, most in page: body > div.workspace
    ");
}

#[test]
fn it_guards_pixels_that_a_permission_would_excuse() {
    let findings = needs_review("dashboard/chart-redrawn", &["allow page content", "protect chart unchanged"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (permitted) page content: its pixels changed
    pass (protected) chart unchanged: 0 changes
    review: no element explains a change of 400 pixels, most of it in chart: canvas, 20x20 at 220,155
    400 pixels in chart: canvas, 20x20 at 220,155
    ");
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["protect cta unchanged"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, protect-cta-unchanged, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (protected) cta unchanged: cta matches several elements
    ");
}

#[test]
fn it_excuses_nothing_outside_its_target() {
    let findings = fails("dashboard/cta-recoloured", &["protect sidebar unchanged"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (protected) sidebar unchanged: 0 changes
    unexpected (restyled) cta: background-color #4460e6 -> #00aa77 on button
    pixels differ, most in cta: button
    draft: --request "color #4460e6 -> #00aa77" --protect "sidebar unchanged"
    "#);
}
