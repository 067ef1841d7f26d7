//! Findings as people read them: one for each cause, across scenes.

use insta::assert_snapshot;

use crate::harness::{explains, fails};

#[test]
fn one_token_is_one_finding_in_all_scenes() {
    assert_snapshot!(explains(&["ledger/rebranded", "ledger/rebranded-with-the-badge"], &[]), @"");
}

#[test]
fn a_pass_lists_what_it_excused() {
    let flags = ["request {table} gains 'Date'", "allow page reflow"];
    assert_snapshot!(explains(&["ledger/column-added"], &flags), @"");
}

#[test]
fn a_failure_lists_what_was_excused_after_what_was_not() {
    assert_snapshot!(explains(&["ledger/rebranded-with-the-badge"], &["request color #2563eb -> #7c3aed"]), @"");
}

#[test]
fn an_icon_is_named_by_its_control() {
    assert_snapshot!(explains(&["ledger/icon-redrawn"], &[]), @"");
}

#[test]
fn a_target_that_its_selector_has_lost_is_not_drafted_as_removed() {
    assert_snapshot!(fails("ledger/target-renamed", &[]), @"");
    fails("ledger/target-renamed", &["request pay removed"]);
}
