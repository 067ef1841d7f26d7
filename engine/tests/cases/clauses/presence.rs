//! The clauses `TARGET added`, `removed`, `hidden` and `shown`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, is_refused, passes};

#[test]
fn added_holds_for_a_new_target() {
    let findings = passes("dashboard/banner-added", &["request banner added", "allow content reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) banner added: absent -> visible
    pass (permitted) content reflow: 10 changes
    ");
}

#[test]
fn removed_holds_for_a_target_that_is_gone() {
    let findings = passes("dashboard/cards-removed", &["request cards removed", "allow content reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) cards removed: visible -> absent
    pass (permitted) content reflow: 1 change
    ");
}

#[test]
fn hidden_holds_for_a_target_that_is_invisible() {
    let findings = passes("dashboard/cta-hidden", &["request cta hidden"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) cta hidden: visible -> hidden
    ");
}

#[test]
fn hidden_holds_for_a_target_that_is_transparent() {
    let findings = passes("dashboard/cta-faded-out", &["request cta hidden"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) cta hidden: visible -> hidden
    ");
}

#[test]
fn shown_holds_for_a_target_that_was_hidden() {
    let findings = passes("dashboard/tip-shown", &["request tip shown", "allow content reflow"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) tip shown: hidden -> visible
    pass (permitted) content reflow: 0 changes
    ");
}

#[test]
fn a_request_fails_when_nothing_changes() {
    let findings = fails(
        "dashboard/untouched",
        &["request banner added", "request cards removed", "request cta hidden", "request tip shown"],
    );
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) banner added: absent -> absent
    fail (requested) tip shown: hidden -> hidden
    fail (requested) cards removed: visible -> visible
    fail (requested) cta hidden: visible -> visible
    ");
}

#[test]
fn a_permission_need_not_be_used() {
    let findings = passes(
        "dashboard/untouched",
        &["allow banner added", "allow cards removed", "allow cta hidden", "allow tip shown"],
    );
    assert_snapshot!(findings, @"
    PASS
    pass (permitted) banner added: absent -> absent
    pass (permitted) tip shown: hidden -> hidden
    pass (permitted) cards removed: visible -> visible
    pass (permitted) cta hidden: visible -> visible
    ");
}

#[test]
fn hiding_is_not_removing() {
    let findings = fails("dashboard/cta-hidden", &["request cta removed"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (requested) cta removed: visible -> hidden
    unexpected (restyled) cta: visibility visible -> hidden on button
    unexpected (visibility-changed) cta: visible true -> false
    pixels differ, most in header: header
    ");
}

#[test]
fn showing_is_not_adding() {
    let findings = fails("dashboard/tip-shown", &["request tip added", "allow content reflow"]);
    assert_snapshot!(findings, @r#"
    FAIL
    fail (requested) tip added: hidden -> visible
    pass (permitted) content reflow: 0 changes
    unexpected (added) tip: p#tip "Try a filter" added
    unexpected (visibility-changed) tip: visible false -> true
    pixels differ, most in tip: p#tip
    "#);
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["request cta removed"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on request-cta-removed, coverage:cta
    unavailable (requested) cta removed: cta matches several elements
    ");
}

#[test]
fn a_target_can_go_only_by_request() {
    let findings = is_blocked("dashboard/chart-removed", &["allow chart removed", "allow page reflow"]);
    assert_snapshot!(findings, @"
    BLOCKED
    contract-evidence-unavailable: no verdict is possible on chart-visible, chart-not-clipped
    unavailable (baseline) chart visible: chart was not found
    unavailable (baseline) chart not-clipped: chart was not found
    pass (permitted) chart removed: visible -> absent
    pass (permitted) page reflow: 0 changes
    ");
}

#[test]
fn it_excuses_nothing_that_the_target_pushes() {
    let findings = fails("dashboard/banner-added", &["request banner added"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) banner added: absent -> visible
    unexpected (moved) banner: 10 elements moved or resized as a result of p#banner "Sale" added
    unexpected (moved) content: y 40 -> 56
    unexpected (moved) cards: y 50 -> 66
    unexpected (moved) chart: y 150 -> 166
    pixels differ, most in page: body > div.workspace
    draft: --request "banner added" --allow "content reflow"
    "#);
}

#[test]
fn added_excuses_no_covering() {
    let findings = fails("dashboard/dialog-opened", &["request banner added"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) banner added: absent -> visible
    unexpected (covered) cards: div.cards > section.card:nth-of-type(1) > p:nth-of-type(1) "Sales" is covered by p#banner, and so are 2 more
    pixels differ, most in banner: p#banner
    draft: --request "banner added" --allow "banner overlay"
    "#);
}

#[test]
fn a_target_that_is_there_cannot_be_added() {
    let reason = is_refused("dashboard/untouched", &["request cta added"]);
    assert_snapshot!(reason, @r#"--request "cta added" applies nowhere: none of dashboard@untouched is a scene that has its target absent or hidden in the baseline"#);
}
