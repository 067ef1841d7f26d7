//! A selector in braces, wherever a target may stand.

use insta::assert_snapshot;

use crate::harness::{fails, is_refused, passes};

#[test]
fn a_request_holds_for_every_match() {
    let findings = passes("ledger/buttons-rounded", &["request {.btn}.border-radius = 8px"]);
    assert_snapshot!(findings, @"");
}

#[test]
fn one_match_that_is_left_out_fails_it() {
    let findings = fails("ledger/one-button-rounded", &["request {.btn}.border-radius = 8px"]);
    assert_snapshot!(findings, @"");
}

#[test]
fn it_covers_no_element_that_it_does_not_match() {
    let findings = fails("ledger/buttons-rounded", &["request {button:not([aria-label])}.border-radius = 0.5rem"]);
    assert_snapshot!(findings, @"");
}

#[test]
fn a_shorthand_covers_its_sides_and_not_what_they_push_around() {
    passes("ledger/cards-padded", &["request {.card}.padding = 12px", "allow page reflow"]);
    let findings = fails("ledger/cards-padded", &["request {.card}.padding = 12px"]);
    assert_snapshot!(findings, @"");
}

#[test]
fn one_that_matches_nothing_is_refused_even_as_a_permission() {
    assert_snapshot!(is_refused("ledger/untouched", &["request {.bnt}.border-radius = 8px"]), @"");
    assert_snapshot!(is_refused("ledger/untouched", &["allow {.bnt} restyle"]), @"");
}
