//! Edits that no clause accounts for: each fails, and is traced to its cause.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked};

#[test]
fn an_inherited_style_is_traced_to_where_it_is_set() {
    let findings = fails("blank/inherited-colour", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (restyled) it: color #000000 -> #4e73df on nav#it
    pixels differ, most in it: nav#it
    draft: --request "color #000000 -> #4e73df"
    "#);
}

#[test]
fn equal_restyles_are_one_finding() {
    let findings = fails("blank/colour-of-three-links", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (restyled) it: color #000000 -> #4e73df on nav#it > a:nth-of-type(1) and 2 more
    pixels differ, most in it: nav#it
    draft: --request "color #000000 -> #4e73df"
    "#);
}

#[test]
fn fading_out_is_traced_to_the_opacity() {
    let findings = fails("blank/faded-out", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (restyled) it: opacity 1 -> 0 on nav#it
    pixels differ, most in page: body
    draft: --request "it hidden"
    "#);
}

#[test]
fn a_larger_font_is_the_cause_of_its_larger_box() {
    let findings = fails("blank/font-enlarged", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (restyled) it: font-size 20px -> 30px on h1#it
    unexpected (resized) it: y 13.39 -> 20.09, height 30 -> 45
    pixels differ, most in it: h1#it
    draft: --request "it.font-size = 30px"
    "#);
}

#[test]
fn a_style_in_a_shadow_root_counts() {
    let findings = fails("blank/style-in-shadow-root", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (restyled) it: background-color #ff0000 -> #0000ff on div#it > b
    pixels differ, most in it: div#it > b
    draft: --request "color #ff0000 -> #0000ff"
    "#);
}

#[test]
fn text_below_the_fold_counts() {
    let findings = fails("blank/text-below-the-fold", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (content) page: text "Price: 5" -> "Price: 6" on body > p
    pixels differ, most in page: body > p
    draft: --request "{p}.text = 'Price: 6'"
    "#);
}

#[test]
fn text_in_a_frame_counts() {
    let findings = fails("blank/text-in-frame", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (content) it: text "One" -> "Two" on body > h1
    pixels differ, most in it: body > h1
    draft: --request "{h1}.text = 'Two'"
    "#);
}

#[test]
fn text_in_a_pseudo_element_counts() {
    let findings = fails("blank/text-in-pseudo-element", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (content) it: text "1" -> "2" on p#it::before
    pixels differ, most in it: p#it::before
    draft: --request "text '1' -> '2' in blank@text-in-pseudo-element"
    "#);
}

#[test]
fn the_spaces_between_words_count() {
    let findings = fails("blank/space-moved", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (content) it: text "Balance 1 000" -> "Balance 10 00" on p#it
    pixels differ, most in it: p#it
    draft: --request "it.text = 'Balance 10 00'"
    "#);
}

#[test]
fn another_image_counts() {
    let findings = fails("blank/other-image", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (content) page: image "/red.svg" -> "/blue.svg" on body > img
    pixels differ, most in page: body > img
    draft: --allow "{img} content"
    "#);
}

#[test]
fn the_value_of_a_field_counts() {
    let findings = fails("blank/field-value", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (content) page: value "a" -> "b" on input#q
    pixels differ, most in page: input#q
    draft: --allow "{#q} content"
    "#);
}

#[test]
fn the_options_of_a_list_box_count() {
    let findings = fails("blank/list-box-option", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (content) page: text "B" -> "C" on select#s > option:nth-of-type(2)
    pixels differ, most in page: select#s > option:nth-of-type(2)
    draft: --request "{select > option:nth-of-type(2)}.text = 'C'"
    "#);
}

#[test]
fn the_chosen_option_of_a_menu_counts() {
    let findings = fails("blank/chosen-option", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (content) page: value "A" -> "B" on select#s
    pixels differ, most in page: select#s
    draft: --allow "{select} content"
    "#);
}

#[test]
fn the_state_of_a_target_counts() {
    let findings = fails("blank/menu-collapsed", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (semantics) it: state "expanded:true" -> "expanded:false" on button#it
    draft: --allow "it content"
    "#);
}

#[test]
fn a_removal_is_the_cause_of_what_closes_the_gap() {
    let findings = fails("blank/item-removed", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (removed) it: ul#it > li:nth-of-type(2) "Two" removed or hidden, which moves or resizes 2 elements
    unexpected (resized) it: height 60 -> 40
    pixels differ, most in page: html
    draft: --request "it loses 'Two'" --expect "it.height -20"
    "#);
}

#[test]
fn a_row_inserted_at_the_top_of_a_long_table_is_one_addition() {
    let findings = fails("blank/row-inserted", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (added) it: table#it > tbody > tr:nth-of-type(1) "Order 0" added, which moves or resizes 2000 elements
    unexpected (resized) it: height 12502 -> 12527
    pixels differ, most in it: table#it > tbody
    draft: --request "{tbody} gains 'Order 0'" --expect "it.height +25"
    "#);
}

#[test]
fn a_margin_is_the_cause_of_what_it_pushes() {
    let findings = fails("blank/margin-added", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (restyled) page: margin-top 0px -> 9px on p#p, which moves or resizes 2 elements
    pixels differ, most in page: body
    draft: --request "{#p}.margin-top = 9px" --allow "page reflow"
    "#);
}

#[test]
fn a_new_width_is_the_cause_of_a_centred_box_moving() {
    let findings = fails("blank/centred-box-narrowed", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (restyled) page: width 300px -> 200px on body > div.card
    pixels differ, most in page: body
    draft: --allow "{.card} restyle"
    "#);
}

#[test]
fn a_target_that_is_pushed_is_listed_with_all_its_measures() {
    let findings = fails("dashboard/sidebar-narrowed", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (restyled) sidebar: width 120px -> 90px on nav, which moves or resizes 12 elements
    unexpected (resized) header: x 120 -> 90, width 280 -> 310
    unexpected (resized) content: x 120 -> 90, width 280 -> 310, height 150 -> 100
    unexpected (resized) cards: x 130 -> 100, width 260 -> 290, height 90 -> 40
    unexpected (moved) chart: x 130 -> 100, y 150 -> 100
    unexpected (relationship-changed) sidebar to chart: relationship equal-width-within-tolerance -> narrower-than
    pixels differ, most in page: body > div.workspace
    draft: --request "sidebar.width -30" --allow "page reflow"
    "#);
}

#[test]
fn a_target_that_goes_breaks_the_clauses_of_the_baseline() {
    let findings = fails("dashboard/chart-removed", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unavailable (baseline) chart visible: chart was not found
    unavailable (baseline) chart not-clipped: chart was not found
    unexpected (removed) chart: canvas removed or hidden
    unexpected (resized) content: height 150 -> 110
    unexpected (disappeared) chart: presence matched -> not-found
    pixels differ, most in page: body > div.workspace
    draft: --request "chart removed" --expect "content.height -40"
    "#);
}

#[test]
fn a_target_that_becomes_ambiguous_blocks_the_check() {
    let findings = is_blocked("dashboard/cta-ambiguous", &[]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    ");
}

#[test]
fn a_row_inserted_beside_an_edited_one_is_one_addition_and_one_edit() {
    let findings = fails("blank/row-inserted-beside-an-edited-one", &["allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page reflow: 5 changes
    unexpected (added) it: table#it > tbody > tr:nth-of-type(2) "Sencha" added
    unexpected (content) it: text "Open" -> "Sent" on table#it > tbody > tr:nth-of-type(3) > td:nth-of-type(3)
    pixels differ, most in it: table#it > tbody
    draft: --allow "page reflow" --allow "it content"
    "#);
}

#[test]
fn a_border_that_loses_its_style_is_told_as_that() {
    let findings = fails("blank/border-dropped", &["allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) page reflow: 1 change
    unexpected (restyled) it: border-style solid -> none on p#it
    pixels differ, most in page: html
    draft: --allow "page reflow" --allow "it restyle"
    "#);
}
