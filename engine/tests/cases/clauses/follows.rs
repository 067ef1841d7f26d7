//! The clause `A follows B`.

use insta::assert_snapshot;

use crate::harness::{fails, is_blocked, passes};

#[test]
fn it_holds_when_the_first_starts_where_the_second_ends() {
    let findings = passes("dashboard/untouched", &["protect content follows header"]);
    assert_snapshot!(findings, @"
    PASS
    pass (protected) content follows header: content starts at 40, header ends at 40
    ");
}

#[test]
fn it_fails_when_the_two_change_places() {
    let findings = fails("dashboard/chart-moved-above-cards", &["protect chart follows cards", "allow page reflow"]);
    assert_snapshot!(findings, @"
    FAIL
    fail (protected) chart follows cards: chart starts at 50, cards ends at 180
    pass (permitted) page reflow: 10 changes
    unexpected (restyled) chart: order unset -> -1 on canvas
    pixels differ, most in content: main
    ");
}

#[test]
fn it_cannot_be_judged_for_an_ambiguous_target() {
    let findings = is_blocked("dashboard/cta-ambiguous", &["protect cards follows cta"]);
    assert_snapshot!(findings, @"
    BLOCKED
    target-not-compared: `cta` now matches several elements; make its locator more specific
    contract-evidence-unavailable: no verdict is possible on cta-visible, cta-not-clipped, protect-cards-follows-cta, coverage:cta
    unavailable (baseline) cta visible: cta matches several elements
    unavailable (baseline) cta not-clipped: cta matches several elements
    unavailable (protected) cards follows cta: cta matches several elements
    ");
}

#[test]
fn it_can_ask_for_a_new_order() {
    let findings = passes(
        "dashboard/chart-moved-above-cards",
        &["request cards follows chart", "expect cards.y +40", "expect chart.y -100"],
    );
    assert_snapshot!(findings, @"
    PASS
    pass (requested) cards follows chart: cards starts at 90, chart ends at 80
    pass (expected-dependent) cards.y +40: 50 -> 90
    pass (expected-dependent) chart.y -100: 150 -> 50
    ");
}

#[test]
fn it_excuses_no_move() {
    let findings = fails("dashboard/chart-moved-above-cards", &["request cards follows chart"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) cards follows chart: cards starts at 90, chart ends at 80
    unexpected (restyled) chart: order unset -> -1 on canvas, which moves or resizes 9 elements
    unexpected (moved) cards: y 50 -> 90
    unexpected (moved) chart: y 150 -> 50
    unexpected (relative-position-changed) sidebar to cards: relationship vertically-overlapping -> above
    unexpected (relative-position-changed) sidebar to chart: relationship above -> vertically-overlapping
    unexpected (relative-position-changed) cards to chart: relationship above -> below
    pixels differ, most in content: main
    draft: --request "cards follows chart" --request "chart.y -100" --expect "cards.y +40"
    "#);
}
