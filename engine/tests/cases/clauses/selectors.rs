//! A selector in braces, wherever a target may stand.

use insta::assert_snapshot;

use crate::harness::{fails, is_refused, passes};

#[test]
fn a_request_holds_for_every_match() {
    let findings = passes("ledger/buttons-rounded", &["request {.btn}.border-radius = 8px"]);
    assert_snapshot!(findings, @"
    PASS
    pass (requested) {.btn}.border-radius = 8px: all 3 matches
    ");
}

#[test]
fn one_match_that_is_left_out_fails_it() {
    let findings = fails("ledger/one-button-rounded", &["request {.btn}.border-radius = 8px"]);
    assert_snapshot!(findings, @r#"
    FAIL
    fail (requested) {.btn}.border-radius = 8px: 2px -> 2px, in 2 of 3 matches, at "Remind" (button.btn)
    pixels differ, most in page: body > div.card:nth-of-type(1) > button.btn
    "#);
}

#[test]
fn it_covers_no_element_that_it_does_not_match() {
    let findings = fails("ledger/buttons-rounded", &["request {button:not([aria-label])}.border-radius = 0.5rem"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) {button:not([aria-label])}.border-radius = 0.5rem: all 2 matches
    unexpected (restyled) page: border-radius 2px -> 8px on body > button.btn
    pixels differ, most in page: body > div.card:nth-of-type(1) > button.btn
    draft: --request "{button:not([aria-label])}.border-radius = 0.5rem" --request "{body > button}.border-radius = 8px"
    "#);
}

#[test]
fn a_shorthand_covers_its_sides_and_not_what_they_push_around() {
    passes("ledger/cards-padded", &["request {.card}.padding = 12px", "allow page reflow"]);
    let findings = fails("ledger/cards-padded", &["request {.card}.padding = 12px"]);
    assert_snapshot!(findings, @r#"
    FAIL
    pass (requested) {.card}.padding = 12px: all 2 matches
    unexpected (moved) page: 10 elements moved or resized as a result of padding-top 8px -> 12px on body > div.card:nth-of-type(2)
    unexpected (page-size-changed) page: height 290 -> 306
    pixels differ, most in page: body
    draft: --request "{.card}.padding = 12px" --allow "page reflow"
    "#);
}

#[test]
fn one_that_matches_nothing_is_refused_even_as_a_permission() {
    assert_snapshot!(is_refused("ledger/untouched", &["request {.bnt}.border-radius = 8px"]), @r#"--request "{.bnt}.border-radius = 8px" applies nowhere: none of ledger@untouched is a scene that has a visible match of its selector in the baseline"#);
    assert_snapshot!(is_refused("ledger/untouched", &["allow {.bnt} restyle"]), @r#"--allow "{.bnt} restyle" applies nowhere: none of ledger@untouched is a scene that has a visible match of its selector in the baseline"#);
}
