//! The clause `color A -> B`.

use insta::assert_snapshot;

use crate::harness::{fails, is_refused, passes};

#[test]
fn it_covers_fills_borders_gradients_and_tints() {
    assert_snapshot!(passes("ledger/rebranded", &["request color #2563eb -> #7c3aed"]), @"
    PASS
    pass (requested) color #2563eb -> #7c3aed: 14 uses
    ");
}

#[test]
fn a_use_that_remains_fails_a_request_and_not_a_permission() {
    passes("ledger/rebranded-but-for-the-tint", &["allow color #2563eb -> #7c3aed"]);
    assert_snapshot!(fails("ledger/rebranded-but-for-the-tint", &["request color #2563eb -> #7c3aed"]), @r#"
    FAIL
    fail (requested) color #2563eb -> #7c3aed: background-color is still #2563eb26, at "Open Pay" (div.card)
    pixels differ, most in page: body > nav
    "#);
}

#[test]
fn another_colour_may_not_become_the_new_one() {
    assert_snapshot!(fails("ledger/rebranded-with-the-badge", &["request color #2563eb -> #7c3aed"]), @r#"
    FAIL
    pass (requested) color #2563eb -> #7c3aed: 14 uses
    unexpected (restyled) page: color #991b1b -> #7c3aed on body > div.card:nth-of-type(2) > span.badge
    pixels differ, most in page: body
    draft: --request "color #2563eb -> #7c3aed" --request "color #991b1b -> #7c3aed"
    "#);
}

#[test]
fn a_subject_confines_it() {
    assert_snapshot!(fails("ledger/rebranded", &["request {.card} color #2563eb -> #7c3aed"]), @r#"
    FAIL
    pass (requested) {.card} color #2563eb -> #7c3aed: all 2 matches
    unexpected (restyled) page: background-image linear-gradient(#2563eb, #111827) -> linear-gradient(#7c3aed, #111827) on body > nav
    unexpected (restyled) page: background-color #2563eb -> #7c3aed on body > button.btn
    pixels differ, most in page: body
    draft: --request "{.card} color #2563eb -> #7c3aed" --request "color #2563eb -> #7c3aed"
    "#);
}

#[test]
fn a_colour_that_the_baseline_lacks_is_refused() {
    assert_snapshot!(is_refused("ledger/rebranded", &["request color #123456 -> #7c3aed"]), @r#"--request "color #123456 -> #7c3aed" applies nowhere: none of ledger@rebranded is a scene that shows #123456 there in its baseline"#);
}
