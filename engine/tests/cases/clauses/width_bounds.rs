//! The clauses `TARGET.width MIN..MAX`, `>= MIN` and `<= MAX`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn it_holds_on_the_bounds_themselves() {
    let findings = passes(
        "dashboard/untouched",
        &["protect cta.width 70..70", "protect cta.width >= 70", "protect cta.width <= 70"],
    );
    assert_snapshot!(findings, @"
    PASS
    pass (protected) cta.width 70..70: 70
    pass (protected) cta.width >= 70: 70
    pass (protected) cta.width <= 70: 70
    ");
}

#[test]
fn it_fails_beyond_either_bound() {
    let findings = fails("dashboard/untouched", &["request cta.width >= 71", "request cta.width <= 69"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) cta.width >= 71: 70
    fail (requested) cta.width <= 69: 70
    ");
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["request cta.width 60..100"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, request-cta.width-60..100, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (requested) cta.width 60..100: cta matches several elements
    ");
}

#[test]
fn it_excuses_a_new_width() {
    let findings = passes("dashboard/cta-widened", &["request cta.width 80..100", "expect cta.x -20"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) cta.width 80..100: 90
    pass (expected-dependent) cta.x -20: 320 -> 300
    ");
}

#[test]
fn it_excuses_no_new_height() {
    let findings = fails("dashboard/cta-enlarged", &["request cta.width 80..100", "expect cta.x -20"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) cta.width 80..100: 90
    pass (expected-dependent) cta.x -20: 320 -> 300
    unexpected (restyled) cta: height 24px -> 30px on button
    unexpected (moved) cta: its own box moved or resized as a result of width 70px -> 90px on button
    unexpected (resized) cta: x 320 -> 300, y 8 -> 5, width 70 -> 90, height 24 -> 30
    pixels differ, most in cta: button
    draft: --request "cta.width 80..100" --request "cta.height +6" --expect "cta.x -20" --allow "cta reflow"
    "#);
}
