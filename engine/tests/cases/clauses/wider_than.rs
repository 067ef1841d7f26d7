//! The clause `A wider-than B`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn it_holds_when_the_first_is_wider() {
    let findings = passes("dashboard/untouched", &["protect content wider-than sidebar"]);
    assert_snapshot!(findings, @"
    PASS
    pass (protected) content wider-than sidebar: content is 280x150 at 120,40, sidebar is 120x84 at 0,0
    ");
}

#[test]
fn it_fails_when_the_first_is_narrower() {
    let findings = fails("dashboard/untouched", &["request sidebar wider-than content"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) sidebar wider-than content: sidebar is 120x84 at 0,0, content is 280x150 at 120,40
    ");
}

#[test]
fn it_fails_for_equal_widths() {
    let findings = fails("dashboard/untouched", &["request header wider-than content"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) header wider-than content: header is 280x40 at 120,0, content is 280x150 at 120,40
    ");
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["protect chart wider-than cta"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, protect-chart-wider-than-cta, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (protected) chart wider-than cta: cta matches several elements
    ");
}

#[test]
fn it_excuses_no_new_width() {
    let findings = fails("dashboard/cta-widened", &["protect chart wider-than cta"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (protected) chart wider-than cta: chart is 120x30 at 130,150, cta is 90x24 at 300,8
    unexpected (restyled) cta: width 70px -> 90px on button
    unexpected (moved) cta: x 320 -> 300
    pixels differ, most in cta: button
    draft: --request "cta.width +20" --expect "cta.x -20" --protect "chart wider-than cta"
    "#);
}
