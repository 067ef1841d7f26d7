//! Findings as people read them: one for each cause, across scenes.

use insta::assert_snapshot;

use crate::harness::{explains, fails};

#[test]
fn one_token_is_one_finding_in_all_scenes() {
    assert_snapshot!(explains(&["ledger/rebranded", "ledger/rebranded-with-the-badge"], &[]), @r#"
    FAIL: color #2563eb -> #7c3aed | "Home Help Sign in" (nav) and 5 more, in all scenes
    FAIL: color #991b1b -> #7c3aed | "Late" (span.badge), in ledger@rebranded-with-the-badge
    "#);
}

#[test]
fn a_pass_lists_what_it_excused() {
    let flags = ["request {table} gains 'Date'", "allow page reflow"];
    assert_snapshot!(explains(&["ledger/column-added"], &flags), @r#"
    ok: {table} gains 'Date': 3 additions
    ok: page reflow (allowed): 0 changes
    edit: "Date" added | th in table
    edit: "3 May" added | td in table and 1 more
    "#);
}

#[test]
fn a_failure_lists_what_was_excused_after_what_was_not() {
    assert_snapshot!(explains(&["ledger/rebranded-with-the-badge"], &["request color #2563eb -> #7c3aed"]), @r#"
    FAIL: color #991b1b -> #7c3aed | "Late" (span.badge)
    edit: color #2563eb -> #7c3aed | "Home Help Sign in" (nav) and 5 more
    "#);
}

#[test]
fn an_icon_is_named_by_its_control() {
    assert_snapshot!(explains(&["ledger/icon-redrawn"], &[]), @"FAIL: the icon in the Alerts button changed");
}

#[test]
fn a_target_that_its_selector_has_lost_is_not_drafted_as_removed() {
    assert_snapshot!(fails("ledger/target-renamed", &[]), @"
    FAIL
    unexpected (unmatched) pay: the selector of `pay` no longer matches, but its element is still there, as body > div.card:nth-of-type(1) > button.btn; restore what it selects, or correct the config
    ");
    fails("ledger/target-renamed", &["request pay removed"]);
}
