//! Pixels that no change of an element explains, which ask for a review.

use insta::assert_snapshot;

use crate::harness::{fails, needs_review, passes};

#[test]
fn pixels_alone_ask_for_a_review_and_are_placed() {
    let findings = needs_review("blank/canvas-redrawn", &[]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    review: no element explains a change of 200 pixels, most of it in it: canvas#it, 20x10 at 10,30
    200 pixels in it: canvas#it, 20x10 at 10,30
    ");
}

#[test]
fn a_mask_hides_its_text_and_its_pixels() {
    let findings = passes("blank/masked-content-changed", &[]);
    assert_snapshot!(findings, @"PASS");
}

#[test]
fn a_mask_does_not_hide_its_own_box() {
    let findings = fails("blank/masked-box-narrowed", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (restyled) page: width 300px -> 200px on body > div.live.card
    draft: --allow "{.live} restyle"
    "#);
}

#[test]
fn a_canvas_that_moved_is_compared_at_its_new_place() {
    let findings =
        needs_review("dashboard/narrowed-and-chart-redrawn", &["request sidebar.width -30", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (requested) sidebar.width -30: 120 -> 90
    pass (permitted) page reflow: 13 changes
    review: no element explains a change of 400 pixels, most of it in chart: canvas, 20x20 at 190,105
    400 pixels in chart: canvas, 20x20 at 190,105
    ");
}

#[test]
fn a_resized_chart_with_the_same_data_passes() {
    let findings = passes("blank/chart-widened", &["request it.width +15", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it.width +15: 200 -> 215
    pass (permitted) page reflow: 1 change
    ");
}

#[test]
fn a_resized_chart_with_other_data_needs_a_review() {
    let findings = needs_review("blank/chart-with-other-data", &["request it.width +15", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (requested) it.width +15: 200 -> 215
    pass (permitted) page reflow: 1 change
    review: a chart or drawing may show something else than it did: div#it > canvas
    ");
}

#[test]
fn a_resized_chart_that_is_blank_fails() {
    let findings = fails("blank/chart-blank", &["request it.width +15", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    pass (requested) it.width +15: 200 -> 215
    pass (permitted) page reflow: 1 change
    unexpected (blank) it: div#it > canvas is blank
    pixels differ, most in it: div#it > canvas
    ");
}

#[test]
fn a_resized_chart_is_compared_under_a_legend_that_lies_on_it() {
    let findings = passes("blank/chart-under-legend", &["request it.width +15", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it.width +15: 200 -> 215
    pass (permitted) page reflow: 3 changes
    ");
}

#[test]
fn a_resized_chart_that_does_not_follow_its_container_needs_a_review() {
    let findings = needs_review("blank/chart-with-a-size-of-its-own", &["request it.width +15", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (requested) it.width +15: 200 -> 215
    pass (permitted) page reflow: 1 change
    review: a chart or drawing may show something else than it did: canvas#it
    ");
}

#[test]
fn a_path_may_be_drawn_again_for_a_new_size_and_not_in_another_shape() {
    let findings = passes("blank/svg-path-refitted", &["request it.width +30", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it.width +30: 300 -> 330
    pass (permitted) page reflow: 1 change
    ");
    let findings = needs_review("blank/svg-path-flattened", &["request it.width +30", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (requested) it.width +30: 300 -> 330
    pass (permitted) page reflow: 1 change
    review: a chart or drawing may show something else than it did: div#it > svg
    ");
}

#[test]
fn an_image_may_be_scaled() {
    let findings = passes("blank/image-enlarged", &["request it.width +20", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it.width +20: 40 -> 60
    pass (permitted) page reflow: 1 change
    ");
}

#[test]
fn a_new_size_does_not_explain_another_file() {
    let findings = fails("blank/replaced-image-enlarged", &["request it.width +20", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) it.width +20: 40 -> 60
    pass (permitted) page reflow: 1 change
    unexpected (content) it: the icon it changed
    pixels differ, most in it: img#it
    draft: --request "it.width +20" --allow "page reflow" --allow "it content"
    "#);
}

#[test]
fn a_new_place_does_not_explain_another_file() {
    let findings = fails("blank/replaced-image-moved", &["request it.x +9", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) it.x +9: 0 -> 9
    pass (permitted) page reflow: 1 change
    unexpected (content) it: the icon it changed
    pixels differ, most in page: body
    draft: --request "it.x +9" --allow "page reflow" --allow "it content"
    "#);
}

#[test]
fn a_new_size_does_not_explain_another_background_file() {
    let findings = fails("blank/replaced-background-widened", &["request it.width +20", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) it.width +20: 40 -> 60
    pass (permitted) page reflow: 1 change
    unexpected (content) it: the icon it changed
    pixels differ, most in it: p#it
    draft: --request "it.width +20" --allow "page reflow" --allow "it content"
    "#);
}

#[test]
fn photos_may_move_by_a_fraction_of_a_pixel() {
    let findings = passes("blank/photos-moved", &["request it.x +12.5", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it.x +12.5: 0 -> 12.5
    pass (permitted) page reflow: 12 changes
    ");
}

#[test]
fn a_photo_that_moved_may_not_show_another_part() {
    let findings = fails("blank/photo-moved-and-shifted-inside", &["request it.x +12", "allow page reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) it.x +12: 0 -> 12
    pass (permitted) page reflow: 1 change
    unexpected (restyled) it: object-position unset -> 3px 50% on img#it
    pixels differ, most in page: body
    draft: --request "it.x +12" --request "it.object-position = 3px 50%" --allow "page reflow"
    "#);
}

#[test]
fn small_drawings_may_move_by_a_fraction_of_a_pixel() {
    let findings = passes("blank/sparklines-moved", &["request it.width +3.3", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it.width +3.3: 525 -> 528.3
    pass (permitted) page reflow: 21 changes
    ");
}

#[test]
fn shared_borders_may_move_by_a_fraction_of_a_pixel() {
    let findings = passes("blank/shared-borders-moved", &["request it.x +10.33", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it.x +10.33: 9 -> 19.33
    pass (permitted) page reflow: 40 changes
    ");
}

#[test]
fn a_list_box_may_move_and_narrow() {
    let findings = passes("blank/list-box-moved", &["request it.x +20", "request it.width -20", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it.x +20: 0 -> 20
    pass (requested) it.width -20: 300 -> 280
    pass (permitted) page reflow: 4 changes
    ");
}
