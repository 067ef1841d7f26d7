//! How often `check` finds a seeded regression and names its cause first, and how often a refactor alarms it.
//!
//! - `MUTATION_SET`: `tuning` (the default) or `held-out`.
//! - `MUTATION_SEED`: chooses the trials.
//! - `MUTATION_COUNT`: how many regressions. There are a quarter as many refactors. With 0, only the unchanged pages
//!   are checked.
//! - `MUTATION_ONLY=page:seed`: repeats one trial, and prints the product's whole output.

#[path = "mutations/pages.rs"]
mod pages;
#[path = "mutations/score.rs"]
mod score;
#[path = "mutations/subject.rs"]
mod subject;

use std::env;
use std::sync::Mutex;
use std::thread;

use pages::{HELD_OUT, TUNING};
use score::Draw;
use subject::Subject;

const REGRESSIONS: [&str; 11] =
    ["colour", "opacity", "font", "spacing", "text", "image", "removal", "insertion", "overlap", "z-order", "clipping"];
const REFACTORS: [&str; 9] = [
    "renamed-classes",
    "hashed-classes",
    "wrapper",
    "text-wrapper",
    "attributes",
    "comments",
    "tag",
    "inlined-rule",
    "renamed-image",
];

const WORKERS: usize = 2;
const MOST_DRAWS: usize = 40;

/// A place in the results, which is drawn for until a trial counts.
struct Slot {
    /// An index into the regressions followed by the refactors.
    kind: usize,
    first_page: usize,
    random: fastrand::Rng,
}

fn main() {
    if let Ok(only) = env::var("MUTATION_ONLY") {
        return repeat(&only);
    }
    let set = env::var("MUTATION_SET").unwrap_or("tuning".into());
    let (pages, default_seed) = match set.as_str() {
        "tuning" => (TUNING, 1),
        "held-out" => (HELD_OUT, 2),
        _ => panic!("MUTATION_SET must be tuning or held-out"),
    };
    let (seed, count) = (number("MUTATION_SEED", default_seed), number("MUTATION_COUNT", 220));
    let subjects: Vec<_> = pages.iter().map(Subject::prepare).filter(is_stable).map(Mutex::new).collect();
    println!("Set {set}, seed {seed}: {} of {} unchanged pages pass", subjects.len(), pages.len());
    if count == 0 || subjects.is_empty() {
        return;
    }
    let slots = Mutex::new(slots(seed, count).into_iter());
    let next = || slots.lock().unwrap().next();
    let work = || std::iter::from_fn(next).map(|slot| draw(slot, &subjects)).collect::<Vec<_>>();
    let draws: Vec<_> = thread::scope(|scope| {
        [(); WORKERS].map(|()| scope.spawn(work)).into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    score::print(&draws, pages.len() - subjects.len());
}

/// A page that differs by itself would make every mutation look both visible and detected.
fn is_stable(subject: &Subject) -> bool {
    subject.instability().inspect(|found| println!("UNSTABLE    {found} (left out)")).is_none()
}

fn number(variable: &str, default: usize) -> usize {
    env::var(variable).map_or(default, |given| given.parse().unwrap_or_else(|_| panic!("{variable} must be a number")))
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
fn draw(mut slot: Slot, subjects: &[Mutex<Subject>]) -> Draw {
    for redrawn in 0..MOST_DRAWS {
        let seed = slot.random.u32(1..1_000_000) * 100 + slot.kind as u32;
        // A page may have nothing that suits the kind, so every other draw moves on to the next.
        let trial = subjects[(slot.first_page + redrawn / 2) % subjects.len()].lock().unwrap().trial(seed);
        if let Some(trial) = trial.filter(|trial| trial.is_visible == trial.is_regression) {
            if let Some(miss) = score::miss(&trial) {
                println!("{miss:<11} {}", trial.summary);
            }
            return Draw { trial, redrawn };
        }
    }
    panic!("none of {MOST_DRAWS} draws counted for the seeds that end in {:02}", slot.kind);
}

fn repeat(only: &str) {
    let (name, seed) = only.split_once(':').expect("MUTATION_ONLY must be page:seed");
    let page = TUNING.iter().chain(HELD_OUT).find(|page| page.name == name).expect("no page has this name");
    let (seed, subject) = (seed.parse().expect("the seed must be a number"), Subject::prepare(page));
    let trial = subject.trial(seed).expect("no element suits this mutation");
    let outcome = if trial.is_visible == trial.is_regression { score::miss(&trial) } else { Some("NOT COUNTED") };
    println!("{} {}\n\n{}", outcome.unwrap_or("CORRECT"), trial.summary, subject.text_output(seed));
}
