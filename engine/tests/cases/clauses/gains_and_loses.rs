//! The clauses `SUBJECT gains 'TEXT'` and `SUBJECT loses 'TEXT'`.

use insta::assert_snapshot;

use crate::harness::{fails, passes};

#[test]
fn an_item_like_its_siblings_is_gained() {
    assert_snapshot!(passes("ledger/item-added", &["request {nav} gains 'Reports'"]), @"
    PASS
    pass (requested) {nav} gains 'Reports': 1 addition
    ");
}

#[test]
fn an_item_with_other_words_fails() {
    assert_snapshot!(fails("ledger/item-added", &["request {nav} gains 'Invoices'"]), @r#"
    FAIL
    fail (requested) {nav} gains 'Invoices': it gained "Reports", at "Reports" (a)
    pixels differ, most in page: body > nav > a:nth-of-type(4)
    "#);
}

#[test]
fn an_item_unlike_its_siblings_fails() {
    assert_snapshot!(fails("ledger/odd-item-added", &["request {nav} gains 'Reports'"]), @r#"
    FAIL
    fail (requested) {nav} gains 'Reports': color is #fde047, where its siblings have #ffffff, at "Reports" (a)
    pixels differ, most in page: body > nav > a:nth-of-type(4)
    "#);
}

#[test]
fn a_column_is_gained_with_all_its_cells() {
    assert_snapshot!(passes("ledger/column-added", &["request {table} gains 'Date'", "allow page reflow"]), @"
    PASS
    pass (requested) {table} gains 'Date': 3 additions
    pass (permitted) page reflow: 0 changes
    ");
}

#[test]
fn the_item_that_reads_so_is_lost() {
    assert_snapshot!(passes("ledger/item-removed", &["request {nav} loses 'Help'"]), @"
    PASS
    pass (requested) {nav} loses 'Help': 1 removal
    ");
}

#[test]
fn no_other_item_may_go_with_it() {
    assert_snapshot!(fails("ledger/two-items-removed", &["request {nav} loses 'Help'"]), @r#"
    FAIL
    pass (requested) {nav} loses 'Help': 1 removal
    unexpected (removed) page: body > nav > a:nth-of-type(3) "Sign in" removed or hidden
    pixels differ, most in page: body > nav
    draft: --request "{nav} loses 'Help'" --request "{nav} loses 'Sign in'"
    "#);
}
