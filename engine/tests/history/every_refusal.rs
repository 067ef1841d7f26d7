//! Fails when a way to refuse has no test.

use observer_engine::model::status::Rule;
use serde_json::Value;

const TESTS: [&str; 9] = [
    include_str!("acts.rs"),
    include_str!("annotations.rs"),
    include_str!("approvals.rs"),
    include_str!("changes.rs"),
    include_str!("designs.rs"),
    include_str!("handoffs.rs"),
    include_str!("landings.rs"),
    include_str!("requests.rs"),
    include_str!("trust.rs"),
];

/// A handoff gives this code if its inputs are about different captures, and it takes them all from one.
const UNREACHABLE_RULES: [&str; 1] = ["bounded-context-failed"];

fn is_tested(code: &str) -> bool {
    let mut assertions = TESTS.iter().flat_map(|source| source.split(".then_refused(").skip(1));
    assertions.any(|arguments| arguments.trim_start().starts_with(&format!("\"{code}\",")))
}

#[test]
fn every_rule_has_a_test() {
    let schema = schemars::schema_for!(Rule);
    let codes = schema.get("enum").and_then(Value::as_array).unwrap();
    let untested: Vec<&str> = codes.iter().map(|code| code.as_str().unwrap()).filter(|code| !is_tested(code)).collect();
    assert_eq!(untested, UNREACHABLE_RULES);
}

/// No other crate can match `Refusal` exhaustively, so its variants are read from its source.
#[test]
fn every_other_refusal_has_a_test() {
    let source = include_str!("../../src/history/refusal.rs");
    let (_, declaration) = source.split_once("pub enum Refusal {").unwrap();
    let mut untested = Vec::new();
    for line in declaration.lines().take_while(|line| *line != "}") {
        let name: String = line.trim_start().chars().take_while(char::is_ascii_alphabetic).collect();
        if name.starts_with(char::is_uppercase) && !is_tested(&name) {
            untested.push(name);
        }
    }
    // That one is tested code by code.
    assert_eq!(untested, ["Rule"]);
}
