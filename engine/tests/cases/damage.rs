//! Damage, which no permission excuses: clipping, sideways overflow, covering, unreadable text, broken images and
//! controls, and pages that fail.

use insta::assert_snapshot;

use crate::harness::{fails, needs_review, passes};

#[test]
fn a_label_that_is_newly_clipped_is_cut_off() {
    let findings = fails("blank/label-clipped", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (restyled) page: overflow visible -> hidden on p#p
    unexpected (cut-off) page: p#p "A long label" is cut off: 40x17 of 82.73x17 can be seen
    pixels differ, most in page: body
    "#);
}

#[test]
fn a_link_that_gains_an_ellipsis_is_cut_off() {
    let findings = fails("dashboard/narrowed-and-link-cut-off", &["request sidebar.width -30", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) sidebar.width -30: 120 -> 90
    pass (permitted) page reflow: 14 changes
    unexpected (restyled) sidebar: padding-right 4px -> 30px on nav > a:nth-of-type(1) and 1 more
    unexpected (cut-off) sidebar: nav > a:nth-of-type(2) "Deliveries" is cut off: 40x14 of 52.69x14 can be seen
    pixels differ, most in page: body > div.workspace
    "#);
}

#[test]
fn restyle_excuses_no_text_that_is_cut_off() {
    let findings = fails("dashboard/link-cut-off", &["allow page restyle", "allow page content", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page restyle: 1 change
    pass (permitted) page content: 0 changes
    pass (permitted) page reflow: 1 change
    unexpected (cut-off) sidebar: nav > a:nth-of-type(2) "Deliveries" is cut off: 40x14 of 52.69x14 can be seen
    pixels differ, most in sidebar: nav > a:nth-of-type(2)
    "#);
}

#[test]
fn text_that_was_cut_short_may_lose_a_little_more() {
    let findings = passes("blank/label-clipped-a-little-further", &["request it.width -20", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it.width -20: 300 -> 280
    pass (permitted) page reflow: 1 change
    ");
}

#[test]
fn text_that_was_cut_short_may_not_lose_most_of_the_rest() {
    let findings = fails("blank/label-clipped-further", &["allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page reflow: 1 change
    unexpected (restyled) page: width 300px -> 20px on body > p
    unexpected (cut-off) page: body > p "A label that was already longer than its three hundred pixel"… is cut off: 20x17 of 423.38x17 can be seen
    pixels differ, most in page: body
    "#);
}

#[test]
fn text_may_not_be_clipped_away() {
    let findings = fails("blank/text-clipped-away", &["allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page reflow: 1 change
    unexpected (restyled) page: clip auto -> rect(0px, 0px, 0px, 0px) on body > p
    unexpected (restyled) page: left 0px -> 9px on body > p
    unexpected (unreadable) page: body > p "One" is unreadable, at a contrast of 1.0:1
    pixels differ, most in page: html
    "#);
}

#[test]
fn new_text_may_not_arrive_cut_through() {
    let findings = fails("blank/text-added-cut-through", &["allow page reflow", "allow it added"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) it added: absent -> visible
    pass (permitted) page reflow: 0 changes
    unexpected (cut-off) it: p#it "Cut through" is cut off: 83.61x7 of 83.61x17 can be seen
    pixels differ, most in it: p#it
    "#);
}

#[test]
fn text_may_not_spill_from_its_box() {
    let findings = fails("blank/text-spilt", &["request it.width -240", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) it.width -240: 320 -> 80
    pass (permitted) page reflow: 2 changes
    unexpected (overflows) it: p#it "Text that needs one line or several" no longer fits inside p#it
    pixels differ, most in page: html
    "#);
}

#[test]
fn text_may_not_spill_from_its_box_sideways() {
    let findings = fails("blank/text-spilt-sideways", &["request it.width -240", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) it.width -240: 320 -> 80
    pass (permitted) page reflow: 1 change
    unexpected (overflows) it: p#it "Text that never wraps" no longer fits inside p#it
    unexpected (horizontal-overflow-changed) it: horizontal overflow false -> true
    pixels differ, most in page: body
    "#);
}

#[test]
fn a_long_page_may_not_stop_scrolling() {
    let findings = fails("blank/scrolling-locked", &["allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page reflow: 0 changes
    unexpected (restyled) page: overflow auto -> hidden on html
    draft: --allow "page reflow" --allow "page restyle"
    "#);
}

#[test]
fn a_button_may_not_be_pushed_off_a_page_that_cannot_scroll() {
    let findings = fails("blank/button-pushed-off-locked-page", &["allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page reflow: 2 changes
    unexpected (restyled) page: height 100px -> 300px on body > div
    unexpected (cut-off) page: body > button "Pay" is cut off: 22.97x0 of 22.97x15 can be seen
    pixels differ, most in page: body > div
    "#);
}

#[test]
fn a_fixed_button_may_not_leave_the_viewport() {
    let findings = fails("blank/fixed-button-out-of-reach", &["allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page reflow: 2 changes
    unexpected (restyled) page: top 100px -> 300px on body > button
    unexpected (cut-off) page: body > button "Pay" is cut off: 22.97x0 of 22.97x15 can be seen
    pixels differ, most in page: body > p
    "#);
}

#[test]
fn the_page_may_not_overflow_sideways() {
    let findings =
        fails("dashboard/narrowed-and-page-overflowing", &["request sidebar.width -30", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (baseline) page fits-viewport: 480 px wide in a viewport of 400 px
    pass (requested) sidebar.width -30: 120 -> 90
    pass (permitted) page reflow: 13 changes
    unexpected (restyled) cards: min-width auto -> 380px on div.cards
    unexpected (horizontal-overflow-changed) content: horizontal overflow false -> true
    unexpected (page-size-changed) page: width 400 -> 480
    unexpected (relationship-changed) page: relationship document-width-fits-viewport -> document-width-exceeds-viewport
    pixels differ, most in page: body > div.workspace
    ");
}

#[test]
fn text_that_sinks_behind_its_card_is_covered() {
    let findings = fails("blank/text-sunk-behind-card", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (restyled) page: z-index 1 -> -1 on b#b
    unexpected (covered) page: b#b "One" is covered by body > div.card
    pixels differ, most in page: b#b
    "#);
}

#[test]
fn a_card_may_not_cover_its_neighbour() {
    let findings = fails("dashboard/narrowed-and-card-covered", &["request sidebar.width -30", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) sidebar.width -30: 120 -> 90
    pass (permitted) page reflow: 13 changes
    unexpected (restyled) cards: margin-left unset -> -90px on div.cards > section.card:nth-of-type(2)
    unexpected (covered) cards: div.cards > section.card:nth-of-type(1) > p:nth-of-type(1) "Sales" is covered by div.cards > section.card:nth-of-type(2) > p:nth-of-type(1), and so are 3 more
    pixels differ, most in page: body > div.workspace
    "#);
}

#[test]
fn boxes_that_shared_an_edge_may_not_overlap_further() {
    let findings = fails("blank/cards-overlapped", &["allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page reflow: 2 changes
    unexpected (restyled) page: margin-left -1px -> -3px on body > div > p.card:nth-of-type(2)
    unexpected (covered) page: body > div > p.card:nth-of-type(1) "One" is covered by body > div > p.card:nth-of-type(2)
    pixels differ, most in page: body > div > p.card:nth-of-type(2)
    "#);
}

#[test]
fn a_fixed_panel_may_not_grow_over_text() {
    let findings = fails("blank/fixed-panel-widened", &["request it.width +200", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) it.width +200: 100 -> 300
    pass (permitted) page reflow: 1 change
    unexpected (covered) page: body > p:nth-of-type(2) "Covered" is covered by p#it
    pixels differ, most in it: p#it
    "#);
}

#[test]
fn on_a_scrolled_page_a_sticky_header_may_grow() {
    let findings = passes("blank/sticky-header-grown", &["request it.height +40", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it.height +40: 40 -> 80
    pass (permitted) page reflow: 16 changes
    ");
}

#[test]
fn on_a_scrolled_page_a_fixed_sidebar_may_not_cover_the_text() {
    let findings = fails("blank/fixed-sidebar-widened", &["request it.width +100", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) it.width +100: 100 -> 200
    pass (permitted) page reflow: 1 change
    unexpected (covered) page: body > p:nth-of-type(6) "Row" is covered by aside#it, and so are 5 more
    pixels differ, most in it: aside#it
    "#);
}

#[test]
fn an_image_whose_file_is_missing_fails_with_a_warning() {
    let findings = fails("blank/image-missing", &["allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page reflow: 0 changes
    unexpected (content) it: image "/red.svg" -> "/missing.svg" on img#it
    unexpected (broken) it: img#it cannot be loaded
    review: a request newly fails: /missing.svg
    pixels differ, most in it: img#it
    warning: the page may be broken: 1 request failed: /missing.svg
    "#);
}

#[test]
fn an_image_whose_file_is_corrupt_does_not_pass() {
    let findings = fails("blank/image-corrupted", &["allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    pass (permitted) page reflow: 0 changes
    unexpected (broken) it: img#it cannot be loaded
    pixels differ, most in it: img#it
    ");
}

#[test]
fn text_may_not_become_unreadable() {
    let findings = fails("blank/white-on-white", &["allow page restyle", "allow page content", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page restyle: 2 changes
    pass (permitted) page content: 0 changes
    pass (permitted) page reflow: 0 changes
    unexpected (unreadable) it: p#it "Orders" is unreadable, at a contrast of 1.0:1
    pixels differ, most in it: p#it
    "#);
}

#[test]
fn text_that_was_already_poor_may_fade_a_little() {
    let findings = passes("blank/pale-text-paler", &["allow it restyle"]);
    assert_snapshot!(findings, @"
    PASS
    pass (permitted) it restyle: 2 changes
    ");
}

#[test]
fn an_icon_may_not_go_blank() {
    let findings = fails("blank/icon-blank", &["allow page restyle", "allow page content", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    pass (permitted) page restyle: 1 change
    pass (permitted) page content: 0 changes
    pass (permitted) page reflow: 0 changes
    unexpected (blank) it: p#it > svg is blank
    pixels differ, most in it: p#it > svg > circle
    ");
}

#[test]
fn a_control_may_not_lose_its_name() {
    let findings = fails("blank/button-unnamed", &["allow page restyle", "allow page content", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    pass (permitted) page restyle: 0 changes
    pass (permitted) page content: 1 change
    pass (permitted) page reflow: 0 changes
    unexpected (unnamed) it: button#it has lost its accessible name
    ");
}

#[test]
fn a_control_may_not_lose_its_focus_indicator() {
    let findings = fails("blank/focus-hidden", &["allow page restyle", "allow page content", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page restyle: 0 changes
    pass (permitted) page content: 0 changes
    pass (permitted) page reflow: 0 changes
    unexpected (focus-hidden) it: button#it "Pay" no longer shows the focus
    "#);
}

#[test]
fn text_may_not_newly_read_nan() {
    let findings = fails("blank/total-is-nan", &["allow page restyle", "allow page content", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page restyle: 0 changes
    pass (permitted) page content: 1 change
    pass (permitted) page reflow: 1 change
    unexpected (junk-text) it: p#it "Total: NaN" shows NaN
    pixels differ, most in it: p#it
    "#);
}

#[test]
fn content_may_be_added_behind_a_backdrop_that_was_there() {
    let findings = passes("blank/added-behind-a-backdrop", &["request it content", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it content: 1 change
    pass (permitted) page reflow: 0 changes
    ");
}

#[test]
fn a_sideways_overflow_may_be_mended_by_scrolling() {
    let findings = passes("blank/table-made-to-scroll", &["request page fits-viewport", "allow it restyle"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) page fits-viewport: 440 px wide in a viewport of 440 px
    pass (permitted) it restyle: 1 change
    ");
}

#[test]
fn a_new_error_asks_for_a_review() {
    let findings =
        needs_review("blank/script-throws", &["allow page restyle", "allow page content", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (permitted) page restyle: 0 changes
    pass (permitted) page content: 0 changes
    pass (permitted) page reflow: 0 changes
    review: a script newly stops with ReferenceError: missing is not defined
    warning: the page may be broken: a script stopped with ReferenceError: missing is not defined
    ");
}

#[test]
fn a_page_that_crashed_reports_only_its_error() {
    let findings = fails("blank/app-crashes", &[]);
    assert_snapshot!(findings, @"
    FAIL
    unexpected (crashed) page: the page did not start: a script newly stops with ReferenceError: missing is not defined
    pixels differ, most in page: html
    warning: the page may be broken: a script stopped with ReferenceError: missing is not defined
    ");
}

#[test]
fn a_page_that_does_not_compile_reports_the_compilers_message() {
    let findings = fails("blank/compile-error", &[]);
    assert_snapshot!(findings, @"
    FAIL
    unexpected (crashed) page: the page did not start: the dev server cannot compile it: Unexpected token (4:9) src/App.jsx
    pixels differ, most in page: body > vite-error-overlay
    ");
}
