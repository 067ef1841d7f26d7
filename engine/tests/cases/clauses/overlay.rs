//! The clause `TARGET overlay`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn it_lets_its_target_cover_the_page() {
    let findings = passes("dashboard/backdrop-opened", &["request banner added", "allow banner overlay"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) banner added: absent -> visible
    pass (permitted) banner overlay: it covers other elements
    ");
}

#[test]
fn a_request_holds_when_something_is_covered() {
    let findings = passes("dashboard/dialog-opened", &["request banner added", "request banner overlay"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) banner added: absent -> visible
    pass (requested) banner overlay: it covers other elements
    ");
}

#[test]
fn a_request_fails_when_nothing_is_covered() {
    let findings =
        fails("dashboard/banner-added", &["request banner added", "request banner overlay", "allow content reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    pass (requested) banner added: absent -> visible
    fail (requested) banner overlay: it covers nothing new
    pass (permitted) content reflow: 10 changes
    pixels differ, most in page: body > div.workspace
    ");
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["allow cta overlay"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, allow-cta-overlay, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (permitted) cta overlay: cta matches several elements
    ");
}

#[test]
fn it_lets_no_other_target_cover_the_page() {
    let findings = fails("dashboard/dialog-opened", &["request banner added", "allow cards overlay"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) banner added: absent -> visible
    pass (permitted) cards overlay: it covers nothing new
    unexpected (covered) cards: div.cards > section.card:nth-of-type(1) > p:nth-of-type(1) "Sales" is covered by p#banner, and so are 2 more
    pixels differ, most in banner: p#banner
    draft: --request "banner added" --allow "cards overlay" --allow "banner overlay"
    "#);
}

#[test]
fn it_does_not_excuse_the_arrival_of_its_target() {
    let findings = fails("dashboard/dialog-opened", &["allow banner overlay"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (permitted) banner overlay: it covers other elements
    unexpected (added) banner: p#banner "Sale" added
    unexpected (appeared) banner: presence not-found -> matched
    pixels differ, most in banner: p#banner
    draft: --request "banner added" --allow "banner overlay"
    "#);
}
