//! The clause `color A -> B`.

use insta::assert_snapshot;

use crate::harness::{fails, is_refused, passes};

#[test]
fn it_covers_fills_borders_gradients_and_tints() {
    assert_snapshot!(passes("ledger/rebranded", &["request color #2563eb -> #7c3aed"]), @"");
}

#[test]
fn a_use_that_remains_fails_a_request_and_not_a_permission() {
    passes("ledger/rebranded-but-for-the-tint", &["allow color #2563eb -> #7c3aed"]);
    assert_snapshot!(fails("ledger/rebranded-but-for-the-tint", &["request color #2563eb -> #7c3aed"]), @"");
}

#[test]
fn another_colour_may_not_become_the_new_one() {
    assert_snapshot!(fails("ledger/rebranded-with-the-badge", &["request color #2563eb -> #7c3aed"]), @"");
}

#[test]
fn a_subject_confines_it() {
    assert_snapshot!(fails("ledger/rebranded", &["request {.card} color #2563eb -> #7c3aed"]), @"");
}

#[test]
fn a_colour_that_the_baseline_lacks_is_refused() {
    assert_snapshot!(is_refused("ledger/rebranded", &["request color #2563ec -> #7c3aed"]), @"");
}
