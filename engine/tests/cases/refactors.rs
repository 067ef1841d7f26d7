//! Edits that leave the page looking the same, and so pass without a clause.

use insta::assert_snapshot;

use crate::harness::passes;

#[test]
fn an_untouched_page_passes() {
    let findings = passes("dashboard/untouched", &[]);
    assert_snapshot!(findings, @"PASS");
}

#[test]
fn class_names_and_the_order_of_attributes_do_not_count() {
    let findings = passes("blank/classes-renamed", &[]);
    assert_snapshot!(findings, @"PASS");
}

#[test]
fn wrappers_do_not_count() {
    let findings = passes("blank/wrapped-twice", &[]);
    assert_snapshot!(findings, @"PASS");
}

#[test]
fn a_wrapper_around_some_children_does_not_count() {
    let findings = passes("blank/children-grouped", &[]);
    assert_snapshot!(findings, @"PASS");
}

#[test]
fn how_text_is_split_into_nodes_does_not_count() {
    let findings = passes("blank/text-split", &[]);
    assert_snapshot!(findings, @"PASS");
}

#[test]
fn another_spelling_of_a_value_does_not_count() {
    let findings = passes("blank/values-respelt", &[]);
    assert_snapshot!(findings, @"PASS");
}

#[test]
fn another_tag_does_not_count() {
    let findings = passes("blank/tag-changed", &[]);
    assert_snapshot!(findings, @"PASS");
}

#[test]
fn a_new_name_for_the_same_image_does_not_count() {
    let findings = passes("blank/image-renamed", &[]);
    assert_snapshot!(findings, @"PASS");
}

#[test]
fn a_gap_may_stand_in_for_a_margin() {
    let findings = passes("blank/margin-became-gap", &[]);
    assert_snapshot!(findings, @"PASS");
}

#[test]
fn the_order_in_the_source_does_not_count() {
    let findings = passes("blank/source-reordered", &[]);
    assert_snapshot!(findings, @"PASS");
}

#[test]
fn what_cannot_be_seen_does_not_count() {
    let findings = passes("blank/unseen-text-changed", &[]);
    assert_snapshot!(findings, @"PASS");
}

#[test]
fn a_style_may_move_to_another_element() {
    let findings = passes("blank/background-moved-to-a-wrapper", &[]);
    assert_snapshot!(findings, @"PASS");
}
