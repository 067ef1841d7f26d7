//! The clauses `SUBJECT.text = 'TEXT'` and `text 'A' -> 'B'`.

use insta::assert_snapshot;

use crate::harness::{fails, passes};

#[test]
fn a_text_becomes_what_was_asked_and_its_box_may_follow() {
    assert_snapshot!(passes("ledger/heading-reworded", &["request {h1}.text = 'Overview'"]), @r#"
    PASS
    pass (requested) {h1}.text = 'Overview': "Dashboard" -> "Overview"
    "#);
}

#[test]
fn another_text_fails() {
    assert_snapshot!(fails("ledger/heading-reworded", &["request {h1}.text = 'Summary'"]), @r#"
    FAIL
    fail (requested) {h1}.text = 'Summary': "Dashboard" -> "Overview", at "Overview" (h1)
    pixels differ, most in page: body
    "#);
}

#[test]
fn a_phrase_is_replaced_wherever_it_stands() {
    assert_snapshot!(passes("ledger/phrase-replaced", &["request text 'Sign in' -> 'Log in'"]), @"
    PASS
    pass (requested) text 'Sign in' -> 'Log in': 2 uses
    ");
}

#[test]
fn a_phrase_that_remains_in_its_subject_fails() {
    passes("ledger/phrase-replaced-once", &["request {nav} text 'Sign in' -> 'Log in'"]);
    assert_snapshot!(fails("ledger/phrase-replaced-once", &["request text 'Sign in' -> 'Log in'"]), @r#"
    FAIL
    fail (requested) text 'Sign in' -> 'Log in': the old phrase remains, at "Please Sign in to pay." (footer)
    pixels differ, most in page: body > nav
    "#);
}
