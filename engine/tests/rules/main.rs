//! The engine's rules, without a browser or a disk.

mod annotations;
mod clauses;
mod context;
mod contracts;
mod fidelity;
mod pictures;
mod references;
#[path = "../support/mod.rs"]
mod support;

use observer_engine::judge::comparison::{ComparisonConfig, Origins, compare};
use observer_engine::judge::contracts::change_contract;
use observer_engine::judge::diff::SceneDiff;
use observer_engine::model::clause::parse_clause;
use observer_engine::model::contract::{BaselineContract, ChangeContract};
use observer_engine::model::observation::Observation;
use serde_json::Value;
use support::{observation, stamp};

/// A copy with one value replaced.
fn edited<T: serde::Serialize + serde::de::DeserializeOwned>(original: &T, pointer: &str, value: Value) -> T {
    let mut copy = observer_engine::model::json::to_value(original);
    *copy.pointer_mut(pointer).unwrap() = value;
    serde_json::from_value(copy).unwrap()
}

/// A change contract of clauses like `request nav.width smaller`.
fn change_of(baseline: &BaselineContract, page: &Observation, clauses: &[&str]) -> ChangeContract {
    let targets: Vec<_> = page.request_config.targets.names().collect();
    let term = |clause: &&str| {
        let (purpose, text) = clause.split_once(' ').unwrap();
        (serde_json::from_value(purpose.into()).unwrap(), parse_clause(text, &targets).unwrap().0)
    };
    let same = compare(page, page, &ComparisonConfig::default(), Origins::MustMatch, &stamp(0)).unwrap();
    change_contract(baseline, &clauses.iter().map(term).collect::<Vec<_>>(), SceneDiff::new(page, page, &same))
}
