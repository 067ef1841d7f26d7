//! The clauses `SUBJECT gains 'TEXT'` and `SUBJECT loses 'TEXT'`.

use insta::assert_snapshot;

use crate::harness::{fails, passes};

#[test]
fn an_item_like_its_siblings_is_gained() {
    assert_snapshot!(passes("ledger/item-added", &["request {nav} gains 'Reports'"]), @"");
}

#[test]
fn an_item_with_other_words_fails() {
    assert_snapshot!(fails("ledger/item-added", &["request {nav} gains 'Invoices'"]), @"");
}

#[test]
fn an_item_unlike_its_siblings_fails() {
    assert_snapshot!(fails("ledger/odd-item-added", &["request {nav} gains 'Reports'"]), @"");
}

#[test]
fn a_column_is_gained_with_all_its_cells() {
    assert_snapshot!(passes("ledger/column-added", &["request {table} gains 'Date'", "allow page reflow"]), @"");
}

#[test]
fn the_item_that_reads_so_is_lost() {
    assert_snapshot!(passes("ledger/item-removed", &["request {nav} loses 'Help'"]), @"");
}

#[test]
fn no_other_item_may_go_with_it() {
    assert_snapshot!(fails("ledger/two-items-removed", &["request {nav} loses 'Help'"]), @"");
}
