//! Checks of several scenes, in which a permission reaches only the scenes that have a request.

use insta::assert_snapshot;
use observer_engine::model::status::Status;

use crate::harness::check_scenes;

const NARROWER: [&str; 2] = ["request sidebar.width -30", "allow page reflow"];

#[test]
fn a_request_does_not_apply_in_a_scene_that_hides_its_target() {
    let findings = check_scenes(Status::Pass, &["dashboard/sidebar-narrowed", "dashboard/phone-untouched"], &NARROWER);
    assert_snapshot!(findings, @"
    PASS dashboard@sidebar-narrowed
    pass (requested) sidebar.width -30: 120 -> 90
    pass (permitted) page reflow: 13 changes
    PASS dashboard@phone-untouched
    ");
}

#[test]
fn a_permission_does_not_reach_a_scene_without_a_request() {
    let findings =
        check_scenes(Status::Fail, &["dashboard/sidebar-narrowed", "dashboard/phone-gap-widened"], &NARROWER);
    assert_snapshot!(findings, @r#"
    PASS dashboard@sidebar-narrowed
    pass (requested) sidebar.width -30: 120 -> 90
    pass (permitted) page reflow: 13 changes
    FAIL dashboard@phone-gap-widened
    unexpected (restyled) content: gap 10px -> 30px on main, which moves or resizes 1 element
    unexpected (resized) content: height 150 -> 170
    unexpected (moved) chart: y 150 -> 170
    pixels differ, most in content: main
    draft: --request "content.height +20 in dashboard@phone-gap-widened" --request "content.column-gap = 30px in dashboard@phone-gap-widened" --request "sidebar.width -30" --allow "page reflow in dashboard@sidebar-narrowed"
    "#);
}
