//! Comparing two observations, and the verdict of contracts on them.

use observer_engine::judge::comparison::{ComparisonConfig, Origins, compare};
use observer_engine::judge::contracts::{change_contract, draft_baseline, evaluate};
use observer_engine::judge::diff::SceneDiff;
use observer_engine::model::clause::{Purpose, parse_clause};
use observer_engine::model::contract::{Accounting, ChangeContract};
use observer_engine::model::json;
use observer_engine::model::observation::{NetworkPolicy, RequestDraft, Sourced};
use serde_json::json;

use crate::{observation, stamp};

const NAV: [f64; 4] = [0.0, 0.0, 200.0, 700.0];
const MAIN: [f64; 4] = [300.0, 0.0, 900.0, 700.0];

/// The verdict on `nav` taking this box, and then each clause that does not pass and each unexpected change.
fn judged(nav: Option<[f64; 4]>, clauses: &[(Purpose, &str)]) -> String {
    let (before, after) = (
        observation(1, &[("nav", Some(NAV)), ("main", Some(MAIN))]),
        observation(2, &[("nav", nav), ("main", Some(MAIN))]),
    );
    let comparison = compare(&before, &after, &ComparisonConfig::default(), Origins::MustMatch, &stamp(3)).unwrap();
    let (pair, names) =
        (SceneDiff::new(&before, &after, &comparison), Vec::from_iter(before.request_config.targets.names()));
    let terms: Vec<_> =
        clauses.iter().map(|(purpose, text)| (*purpose, parse_clause(text, &names).unwrap().0)).collect();
    let baseline = draft_baseline(&before, None, &stamp(4)).contract;
    let change = change_contract(&baseline, &terms, pair);
    assert_eq!(ChangeContract::read(&json::to_value(&change)).as_ref(), Ok(&change));
    let evaluated = evaluate(&baseline, &change, pair, Accounting::ChangeClauses, &stamp(5)).unwrap();
    let problems = evaluated
        .clauses
        .iter()
        .map(|judged| format!("{} {}", judged.clause.primitive(), judged.result.status))
        .filter(|line| !line.ends_with("pass"));
    let unexpected = evaluated.unexpected.differences.iter().map(|difference| difference.describe());
    [evaluated.manifest.overall_verdict.to_string()]
        .into_iter()
        .chain(problems)
        .chain(unexpected)
        .collect::<Vec<_>>()
        .join("; ")
}

fn wide(width: f64) -> Option<[f64; 4]> {
    Some([0.0, 0.0, width, 700.0])
}

#[test]
fn half_a_pixel_is_no_difference_and_more_is() {
    assert_eq!(judged(wide(200.5), &[]), "PASS");
    assert_eq!(judged(wide(200.75), &[]), "FAIL; width 200 -> 200.75");
}

#[test]
fn each_limit_holds_on_its_edge_and_fails_beyond() {
    let cases = [
        ("nav.width -30", 170.5, 170.75),
        ("nav.width = 150 ±2", 148.0, 147.75),
        ("nav.width smaller by 10", 190.0, 190.25),
        ("nav.width unchanged ±5%", 210.0, 210.25),
        ("nav.width 150..180", 180.0, 180.25),
    ];
    for (clause, edge, beyond) in cases {
        assert_eq!(judged(wide(edge), &[(Purpose::Request, clause)]), "PASS", "{clause}");
        assert_eq!(judged(wide(beyond), &[(Purpose::Request, clause)]), format!("FAIL; {clause} fail"));
    }
}

#[test]
fn a_request_must_happen_and_a_permission_need_not() {
    for clause in ["nav.width -30", "nav.width smaller", "nav hidden"] {
        assert_eq!(judged(wide(200.0), &[(Purpose::Request, clause)]), format!("FAIL; {clause} fail"));
        assert_eq!(judged(wide(200.0), &[(Purpose::Allow, clause)]), "PASS");
    }
    assert_eq!(judged(wide(210.0), &[(Purpose::Allow, "nav.width smaller")]), "FAIL; nav.width smaller fail");
}

#[test]
fn a_clause_about_width_never_excuses_a_height() {
    assert_eq!(
        judged(Some([0.0, 0.0, 170.0, 690.0]), &[(Purpose::Request, "nav.width -30")]),
        "FAIL; width 200 -> 170, height 700 -> 690"
    );
}

#[test]
fn opposite_clauses_conflict() {
    let both = [(Purpose::Request, "nav.width smaller"), (Purpose::Allow, "nav.width larger")];
    assert_eq!(judged(wide(170.0), &both), "FAIL; nav.width smaller conflict; nav.width larger conflict");
}

#[test]
fn only_a_request_supersedes_what_the_baseline_says_of_a_removed_target() {
    assert_eq!(judged(None, &[(Purpose::Request, "nav removed")]), "PASS");
    assert_eq!(
        judged(None, &[(Purpose::Allow, "nav removed")]),
        "FAIL; nav visible unavailable; nav not-clipped unavailable"
    );
}

#[test]
fn a_request_id_is_the_hash_of_its_canonical_form() {
    let locators =
        json!([{ "kind": "role", "role": "navigation", "name": "Menü" }, { "kind": "css", "selector": "#nav" }]);
    let targets = Sourced { source: String::new(), value: vec![json!({ "name": "Nav", "locators": locators })] };
    let request = RequestDraft { url: "http://localhost:3000/".into(), targets, ..RequestDraft::default() }
        .normalize(&NetworkPolicy::default())
        .unwrap();
    assert_eq!(request.id().as_str(), "6347590143abe54e53b1afbd4fd4629f5b99afcfe946efe03270fb940934122f");
}

#[test]
fn only_loopback_and_exactly_the_allowed_origins_are_permitted() {
    let policy = NetworkPolicy { allow_origins: vec!["https://cdn.test".parse().unwrap()], block_external: false };
    for url in ["http://127.9.0.1:1/", "ws://[::1]/", "http://LOCALHOST/", "wss://cdn.test/a", "data:,"] {
        assert!(policy.permits(url), "{url}");
    }
    for url in [
        "http://cdn.test/",
        "https://cdn.test:8443/",
        "http://localhost.test/",
        "http://127.0.0.1@other.test/",
        "file:///",
    ] {
        assert!(!policy.permits(url), "{url}");
    }
}
