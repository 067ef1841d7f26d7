//! The clauses that are drafted after a failure: the fewest and most specific under which the check passes.

use insta::assert_snapshot;

use crate::harness::{drafts, fails};

#[test]
fn a_new_width_is_requested_and_the_page_may_reflow() {
    let draft = drafts("dashboard/sidebar-narrowed", &[]);
    assert_snapshot!(draft, @r#"--request "sidebar.width -30" --allow "page reflow""#);
}

#[test]
fn a_lone_move_needs_no_permission() {
    let draft = drafts("dashboard/chart-indented", &[]);
    assert_snapshot!(draft, @r#"--request "chart.x +20""#);
}

#[test]
fn a_colour_that_is_replaced_everywhere_is_requested_so() {
    let draft = drafts("dashboard/cta-recoloured", &[]);
    assert_snapshot!(draft, @r#"--request "color #4460e6 -> #00aa77""#);
}

#[test]
fn two_styles_of_a_target_are_both_requested() {
    let draft = drafts("dashboard/cta-recoloured-and-rounded", &[]);
    assert_snapshot!(draft, @r#"--request "color #4460e6 -> #00aa77" --request "cta.border-radius = 6px""#);
}

#[test]
fn a_colour_of_several_elements_is_one_request() {
    let draft = drafts("dashboard/links-recoloured", &[]);
    assert_snapshot!(draft, @r#"--request "{a}.color = #ffc0cb""#);
}

#[test]
fn a_new_text_is_requested_by_its_words() {
    let draft = drafts("dashboard/figure-reworded", &[]);
    assert_snapshot!(draft, @r#"--request "{.figure}.text = '9'""#);
}

#[test]
fn a_removal_is_requested_and_the_smallest_target_may_reflow() {
    let draft = drafts("dashboard/cards-removed", &[]);
    assert_snapshot!(draft, @r#"--request "cards removed" --allow "chart reflow""#);
}

#[test]
fn an_addition_is_requested_and_the_smallest_target_may_reflow() {
    let draft = drafts("dashboard/banner-added", &[]);
    assert_snapshot!(draft, @r#"--request "banner added" --allow "content reflow""#);
}

#[test]
fn a_dialog_is_requested_and_may_cover_the_page() {
    let draft = drafts("dashboard/dialog-opened", &[]);
    assert_snapshot!(draft, @r#"--request "banner added" --allow "banner overlay""#);
}

#[test]
fn the_flags_that_were_given_are_kept() {
    let draft = drafts("dashboard/narrowed-and-links-recoloured", &["request sidebar.width smaller"]);
    assert_snapshot!(draft, @r#"--request "sidebar.width smaller" --request "{a}.color = #4e73df" --allow "page reflow""#);
}

#[test]
fn text_that_is_cut_off_gets_no_draft() {
    let findings = fails("dashboard/link-cut-off", &[]);
    assert_snapshot!(findings, @r#"
    FAIL
    unexpected (restyled) sidebar: padding-right 4px -> 60px on nav > a:nth-of-type(2)
    unexpected (cut-off) sidebar: nav > a:nth-of-type(2) "Deliveries" is cut off: 40x14 of 52.69x14 can be seen
    pixels differ, most in sidebar: nav > a:nth-of-type(2)
    "#);
}

#[test]
fn each_everyday_edit_gets_its_exact_form() {
    let cases = [
        "ledger/rebranded",
        "ledger/rebranded-but-for-the-tint",
        "ledger/buttons-rounded",
        "ledger/one-button-rounded",
        "ledger/cards-padded",
        "ledger/heading-reworded",
        "ledger/phrase-replaced",
        "ledger/item-added",
        "ledger/odd-item-added",
        "ledger/item-removed",
        "ledger/column-added",
        "ledger/icon-redrawn",
    ];
    assert_snapshot!(cases.map(|case| format!("{case}: {}\n", drafts(case, &[]))).concat(), @r#"
    ledger/rebranded: --request "color #2563eb -> #7c3aed"
    ledger/rebranded-but-for-the-tint: --request "{nav}.background-image = linear-gradient(#7c3aed, #111827)" --request "{.card}.border-color = #7c3aed" --request "{.btn}.background-color = #7c3aed"
    ledger/buttons-rounded: --request "{.btn}.border-radius = 8px"
    ledger/one-button-rounded: --request "{[data-testid=pay]}.border-radius = 8px"
    ledger/cards-padded: --request "{.card}.padding = 12px" --allow "page reflow"
    ledger/heading-reworded: --request "{h1}.text = 'Overview'"
    ledger/phrase-replaced: --request "text 'Sign in' -> 'Log in'"
    ledger/item-added: --request "{nav} gains 'Reports'"
    ledger/odd-item-added: --allow "{nav} content"
    ledger/item-removed: --request "{nav} loses 'Help'"
    ledger/column-added: --request "{table} gains 'Date'"
    ledger/icon-redrawn: --allow "{svg} content"
    "#);
}
