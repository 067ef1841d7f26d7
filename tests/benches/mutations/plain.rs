//! The first part: one regression or one refactor, checked without clauses.

use std::sync::Mutex;

use crate::pages::{HELD_OUT, Page, TUNING};
use crate::plain_score::{self, Draw, miss};
use crate::plain_trial::{PlainSubject, REFACTORS, REGRESSIONS};
use crate::subject::Move;
use crate::workers::in_parallel;

const MOST_DRAWS: usize = 40;

/// A place in the results, which is drawn for until a trial counts.
struct Slot {
    /// An index into the regressions followed by the refactors.
    kind: usize,
    first_page: usize,
    random: fastrand::Rng,
}

/// With `there`, the trials are checked on another platform than the baseline's.
pub fn run(pages: &[&Page], seed: usize, count: usize, there: Option<Move>) {
    let pages: Vec<_> = pages.iter().copied().filter(|page| !page.targets.is_empty()).collect();
    let prepared = pages.iter().map(|page| {
        let mut plain = PlainSubject::prepare(page);
        there.into_iter().for_each(|there| plain.subject.move_to(there));
        plain
    });
    let subjects: Vec<_> = prepared.filter(|plain| plain.subject.is_stable()).map(Mutex::new).collect();
    println!("{} of {} unchanged pages pass", subjects.len(), pages.len());
    if count > 0 && !subjects.is_empty() {
        let draws = in_parallel(slots(seed, count), |slot| draw(slot, &subjects));
        plain_score::print(&draws, pages.len() - subjects.len());
    }
}

/// Kinds take turns, and each kind visits the pages in turn.
fn slots(seed: usize, count: usize) -> Vec<Slot> {
    let mut random = fastrand::Rng::with_seed(seed as u64);
    let groups = [(count, 0, REGRESSIONS.len()), (count.div_ceil(4), REGRESSIONS.len(), REFACTORS.len())];
    let turns = groups
        .into_iter()
        .flat_map(|(count, first, kinds)| (0..count).map(move |index| (first + index % kinds, index / kinds)));
    turns.map(|(kind, round)| Slot { kind, first_page: kind + round, random: random.fork() }).collect()
}

/// The picture decides whether a trial counts, never the product's verdict.
fn draw(mut slot: Slot, subjects: &[Mutex<PlainSubject>]) -> Draw {
    for redrawn in 0..MOST_DRAWS {
        let seed = slot.random.u32(1..1_000_000) * 100 + slot.kind as u32;
        // A page may have nothing that suits the kind, so every other draw moves on to the next.
        let trial = subjects[(slot.first_page + redrawn / 2) % subjects.len()].lock().unwrap().trial(seed);
        if let Some(trial) = trial.filter(|trial| trial.is_visible == trial.is_regression) {
            if let Some(miss) = miss(&trial) {
                println!("{miss:<11} {}", trial.summary);
            }
            return Draw { trial, redrawn };
        }
    }
    panic!("none of {MOST_DRAWS} draws counted for the seeds that end in {:02}", slot.kind);
}

pub fn repeat(only: &str) {
    let (name, seed) = only.split_once(':').expect("MUTATION_ONLY must be page:seed");
    let page = TUNING.iter().chain(HELD_OUT).find(|page| page.name == name).expect("no page has this name");
    let seed = seed.parse().expect("the seed must be a number");
    let plain = PlainSubject::prepare(page);
    let trial = plain.trial(seed).expect("no element suits this mutation");
    let outcome = if trial.is_visible == trial.is_regression { miss(&trial) } else { Some("NOT COUNTED") };
    println!("{} {}\n\n{}", outcome.unwrap_or("CORRECT"), trial.summary, plain.subject.text_output());
}
