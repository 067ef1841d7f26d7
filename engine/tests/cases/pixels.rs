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
    unexpected (resized) page: width 320 -> 220 on body > div.live.card
    draft: --allow "page reflow"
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
    warning: a resized drawing is compared only roughly, so a small change of its data can pass: canvas#it
    ");
}

#[test]
fn a_resized_chart_with_other_data_needs_a_review() {
    let findings = needs_review("blank/chart-with-other-data", &["request it.width +15", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (requested) it.width +15: 200 -> 215
    pass (permitted) page reflow: 1 change
    review: no element explains a change of 2669 pixels, most of it in it: canvas#it, 65x53 at 66,21
    2669 pixels in it: canvas#it, 65x53 at 66,21
    warning: a resized drawing is compared only roughly, so a small change of its data can pass: canvas#it
    ");
}

#[test]
fn a_resized_chart_that_is_blank_needs_a_review() {
    let findings = needs_review("blank/chart-blank", &["request it.width +15", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (requested) it.width +15: 200 -> 215
    pass (permitted) page reflow: 1 change
    review: no element explains a change of 9959 pixels, most of it in it: canvas#it, 204x78 at 1,21
    9959 pixels in it: canvas#it, 204x78 at 1,21
    warning: a resized drawing is compared only roughly, so a small change of its data can pass: canvas#it
    ");
}

#[test]
fn a_resized_chart_is_compared_where_its_box_clips_it() {
    let findings = needs_review("blank/clipped-chart-with-other-data", &["request it.width +15", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (requested) it.width +15: 200 -> 215
    pass (permitted) page reflow: 1 change
    review: no element explains a change of 2784 pixels, most of it in it: canvas#it, 65x56 at 66,21
    2784 pixels in it: canvas#it, 65x56 at 66,21
    warning: a resized drawing is compared only roughly, so a small change of its data can pass: canvas#it
    ");
}

#[test]
fn a_resized_chart_is_compared_beside_a_legend_that_lies_on_it() {
    let findings = passes("blank/chart-under-legend", &["request it.width +15", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it.width +15: 200 -> 215
    pass (permitted) page reflow: 3 changes
    warning: a resized drawing is compared only roughly, so a small change of its data can pass: div#it > canvas
    ");
    let findings =
        needs_review("blank/chart-under-legend-with-other-data", &["request it.width +15", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (requested) it.width +15: 200 -> 215
    pass (permitted) page reflow: 3 changes
    review: no element explains a change of 2404 pixels, most of it in it: div#it > canvas, 56x53 at 66,21
    2404 pixels in it: div#it > canvas, 56x53 at 66,21
    warning: a resized drawing is compared only roughly, so a small change of its data can pass: div#it > canvas
    ");
}

#[test]
fn a_resized_chart_is_compared_through_its_layers() {
    let findings = passes("blank/layered-chart", &["request it.width +15", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it.width +15: 200 -> 215
    pass (permitted) page reflow: 2 changes
    warning: a resized drawing is compared only roughly, so a small change of its data can pass: div#it > canvas:nth-of-type(1) and 1 more
    ");
    let findings = needs_review("blank/layered-chart-with-other-data", &["request it.width +15", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (requested) it.width +15: 200 -> 215
    pass (permitted) page reflow: 2 changes
    review: no element explains a change of 2669 pixels, most of it in it: div#it > canvas:nth-of-type(2), 65x53 at 66,21
    2669 pixels in it: div#it > canvas:nth-of-type(2), 65x53 at 66,21
    warning: a resized drawing is compared only roughly, so a small change of its data can pass: div#it > canvas:nth-of-type(1) and 1 more
    ");
}

#[test]
fn a_path_may_be_drawn_again_for_a_new_size_and_not_in_another_shape() {
    let findings = passes("blank/svg-path-refitted", &["request it.width +30", "allow page reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) it.width +30: 300 -> 330
    pass (permitted) page reflow: 1 change
    warning: a resized drawing is compared only roughly, so a small change of its data can pass: svg#it
    ");
    let findings = needs_review("blank/svg-path-flattened", &["request it.width +30", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (requested) it.width +30: 300 -> 330
    pass (permitted) page reflow: 1 change
    review: no element explains a change of 13120 pixels, most of it in it: svg#it, 328x40 at 1,5
    13120 pixels in it: svg#it, 328x40 at 1,5
    warning: a resized drawing is compared only roughly, so a small change of its data can pass: svg#it
    ");
}

#[test]
fn only_drawings_that_were_drawn_again_and_that_nothing_excuses_are_named() {
    let findings = passes("blank/many-drawings", &["allow page reflow", "allow it content"]);
    assert_snapshot!(findings, @"
    PASS
    pass (permitted) page reflow: 5 changes
    pass (permitted) it content: 0 changes
    warning: a resized drawing is compared only roughly, so a small change of its data can pass: canvas#sales and 1 more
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
    let findings = needs_review("blank/replaced-image-enlarged", &["request it.width +20", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (requested) it.width +20: 40 -> 60
    pass (permitted) page reflow: 1 change
    review: no element explains a change of 3600 pixels, most of it in it: img#it, 60x60 at 0,0
    3600 pixels in it: img#it, 60x60 at 0,0
    ");
}

#[test]
fn a_new_place_does_not_explain_another_file() {
    let findings = needs_review("blank/replaced-image-moved", &["request it.x +9", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (requested) it.x +9: 0 -> 9
    pass (permitted) page reflow: 1 change
    review: no element explains a change of 1444 pixels, most of it in it: img#it, 38x38 at 10,1
    1444 pixels in it: img#it, 38x38 at 10,1
    ");
}

#[test]
fn a_new_size_does_not_explain_another_background_file() {
    let findings = needs_review("blank/replaced-background-widened", &["request it.width +20", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (requested) it.width +20: 40 -> 60
    pass (permitted) page reflow: 1 change
    review: no element explains a change of 2400 pixels, most of it in it: p#it, 60x40 at 0,16
    2400 pixels in it: p#it, 60x40 at 0,16
    ");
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
    let findings = needs_review("blank/photo-moved-and-shifted-inside", &["request it.x +12", "allow page reflow"]);
    assert_snapshot!(findings, @"
    REVIEW_REQUIRED
    pass (requested) it.x +12: 0 -> 12
    pass (permitted) page reflow: 1 change
    review: no element explains a change of 948 pixels, most of it in it: img#it, 38x38 at 13,1
    948 pixels in it: img#it, 38x38 at 13,1
    ");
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
