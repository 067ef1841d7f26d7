//! Baselines whose snapshot has no own styles.

use insta::assert_snapshot;
use observer_engine::model::status::Status;

use crate::harness::against_an_old_baseline;

#[test]
fn an_unchanged_page_passes() {
    assert_snapshot!(against_an_old_baseline(Status::Pass, "dashboard/untouched", &[]), @"PASS");
}

#[test]
fn a_changed_page_fails() {
    assert_snapshot!(against_an_old_baseline(Status::Fail, "dashboard/cta-widened", &[]), @r#"
    FAIL
    unexpected (resized) cta: width 70 -> 90 on button
    unexpected (moved) cta: x 320 -> 300
    pixels differ, most in cta: button
    draft: --allow "cta reflow"
    "#);
}

#[test]
fn a_new_colour_can_be_requested() {
    let flags = ["request cta.background-color = #0a7"];
    assert_snapshot!(against_an_old_baseline(Status::Pass, "dashboard/cta-recoloured", &flags), @"
    PASS
    pass (requested) cta.background-color = #0a7: #4460e6 -> #00aa77
    ");
}

#[test]
fn a_permission_to_reflow_asks_for_a_review_and_names_the_upgrade() {
    let flags = ["request sidebar.width -30", "allow page reflow"];
    assert_snapshot!(against_an_old_baseline(Status::ReviewRequired, "dashboard/sidebar-narrowed", &flags), @"
    REVIEW_REQUIRED
    pass (requested) sidebar.width -30: 120 -> 90
    pass (permitted) page reflow: 13 changes
    review: boxes moved, and the baseline is too old to tell an edit from its consequences; upgrade it on the unchanged page, with `check` and then `approve`
    ");
}
