//! How often `check` finds a seeded regression and names its cause first, and how often an honest edit alarms it.
//!
//! The first part checks without clauses. The second checks a requested change with its permission. The third checks
//! the pages of both sets without any edit. The fourth checks on another platform than the baseline's.
//!
//! - `MUTATION_PART`: `1` to `4`. Without it, all run.
//! - `MUTATION_SET`: `tuning` (the default) or `held-out`.
//! - `MUTATION_SEED`: chooses the trials.
//! - `MUTATION_PAGE`: only the page of this name.
//! - `MUTATION_COUNT`: in the first and the fourth part, how many regressions, with a quarter as many refactors. In the second, how
//!   many CSS properties are tried on each page. The default is all of them. In the third, how many checks.
//! - `MUTATION_ONLY=page:seed`: repeats one trial of the first part, and prints the product's whole output.

#[path = "mutations/pages.rs"]
mod pages;
#[path = "mutations/permitted.rs"]
mod permitted;
#[path = "mutations/permitted_score.rs"]
mod permitted_score;
#[path = "mutations/plain.rs"]
mod plain;
#[path = "mutations/plain_score.rs"]
mod plain_score;
#[path = "mutations/plain_trial.rs"]
mod plain_trial;
#[path = "mutations/portable.rs"]
mod portable;
#[path = "mutations/subject.rs"]
mod subject;
#[path = "mutations/survey.rs"]
mod survey;
#[path = "mutations/unchanged.rs"]
mod unchanged;
#[path = "mutations/workers.rs"]
mod workers;

use std::env;

use pages::{HELD_OUT, Page, TUNING};

fn main() {
    if let Ok(only) = env::var("MUTATION_ONLY") {
        return plain::repeat(&only);
    }
    let set = env::var("MUTATION_SET").unwrap_or("tuning".into());
    let (pages, default_seed) = match set.as_str() {
        "tuning" => (TUNING, 1),
        "held-out" => (HELD_OUT, 2),
        _ => panic!("MUTATION_SET must be tuning or held-out"),
    };
    let is_wanted = |page: &&Page| env::var("MUTATION_PAGE").ok().is_none_or(|name| name == page.name);
    let pages: Vec<&Page> = pages.iter().filter(is_wanted).collect();
    let seed = number("MUTATION_SEED").unwrap_or(default_seed);
    let part = number("MUTATION_PART");
    let runs = |number: usize| part.is_none_or(|part| part == number);
    if runs(1) {
        println!("Without clauses: set {set}, seed {seed}");
        plain::run(&pages, seed, number("MUTATION_COUNT").unwrap_or(220), None);
    }
    if runs(2) {
        println!("\nWith a permission: set {set}, seed {seed}");
        permitted::run(&pages, seed, number("MUTATION_COUNT").unwrap_or(usize::MAX));
    }
    if runs(3) {
        println!("\nWithout an edit");
        let all: Vec<&Page> = TUNING.iter().chain(HELD_OUT).filter(is_wanted).collect();
        unchanged::run(&all, number("MUTATION_COUNT").unwrap_or(500));
    }
    if runs(4) {
        println!("\nOn another platform: set {set}, seed {seed}");
        portable::run(&pages, seed, number("MUTATION_COUNT").unwrap_or(220));
    }
}

fn number(variable: &str) -> Option<usize> {
    env::var(variable).ok().map(|given| given.parse().unwrap_or_else(|_| panic!("{variable} must be a number")))
}
