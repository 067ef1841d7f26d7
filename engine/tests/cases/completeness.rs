//! That every case is recorded and used, and that every kind of clause has its tests.

use std::collections::BTreeSet;
use std::fs;

use observer_engine::schema::FORMATS;

use crate::case::{Case, files_in};
use crate::harness::{CASES, primitive_kinds};

/// The text of the Rust files in a folder of these tests.
fn test_code(folder: &str) -> String {
    let files = files_in(folder).into_iter().filter(|file| file.extension().is_some_and(|kind| kind == "rs"));
    files.map(|file| fs::read_to_string(file).unwrap()).collect()
}

/// The kinds of primitive that the tests in `clauses/` give to this function of the harness.
fn kinds_given_to(function: &str) -> BTreeSet<String> {
    let mut kinds = BTreeSet::new();
    let code = test_code("clauses");
    for call in code.split(&format!("{function}(")).skip(1).filter(|call| call.trim_start().starts_with('"')) {
        let (arguments, _) = call.split_once("\"]").unwrap();
        let strings: Vec<_> = arguments.split('"').skip(1).step_by(2).collect();
        let (case, flags) = strings.split_first().unwrap();
        kinds.extend(primitive_kinds(case, flags));
    }
    kinds
}

#[test]
fn every_kind_of_primitive_has_a_case_that_passes_and_one_that_fails() {
    let schema = FORMATS.iter().find(|format| format.name == "change-contract").unwrap().schema();
    let variants = schema["definitions"]["Primitive"]["oneOf"].as_array().unwrap();
    let kinds: BTreeSet<String> =
        variants.iter().map(|variant| variant["properties"]["kind"]["const"].as_str().unwrap().into()).collect();
    for function in ["passes", "fails"] {
        let tested = kinds_given_to(function);
        let untested: Vec<_> = kinds.difference(&tested).collect();
        assert!(untested.is_empty(), "no test in clauses/ calls `{function}` with a clause of the kinds {untested:?}");
    }
}

#[test]
fn every_case_is_named_by_a_test() {
    let code = test_code(".") + &test_code("clauses");
    let unused: Vec<_> =
        CASES.iter().map(|case| &case.name).filter(|name| !code.contains(&format!("\"{name}\""))).collect();
    assert!(unused.is_empty(), "no test uses {unused:?}");
}

#[test]
fn a_case_that_is_new_or_edited_names_the_command_that_records_it() {
    let mut case = Case::all().into_iter().find(|case| case.name == "dashboard/untouched").unwrap();
    case.after.html += "<p>New</p>";
    assert_eq!(
        case.recording().err().unwrap(),
        "dashboard/untouched was edited after it was recorded; run `make record-cases CASE=dashboard/untouched`"
    );
    case.name = "dashboard/new".into();
    assert_eq!(
        case.recording().err().unwrap(),
        "dashboard/new has no recording; run `make record-cases CASE=dashboard/new`"
    );
}
