//! The misses of the first part, and its shares by kind beside their targets.

use crate::plain_trial::{REFACTORS, REGRESSIONS, Trial};

/// A trial that counts, and how many were drawn in vain before it.
pub struct Draw {
    pub trial: Trial,
    pub redrawn: usize,
}

pub fn miss(trial: &Trial) -> Option<&'static str> {
    match (trial.is_regression, trial.passed) {
        (true, true) => Some("UNDETECTED"),
        (true, false) if !trial.is_blamed_first => Some("WRONG CAUSE"),
        (false, false) => Some("FALSE ALARM"),
        _ => None,
    }
}

#[derive(Default)]
struct Tally {
    trials: usize,
    redrawn: usize,
    flagged: usize,
    blamed: usize,
}

impl Tally {
    fn of(draws: &[Draw], kinds: &[&str]) -> Self {
        let mut tally = Self::default();
        for Draw { trial, redrawn } in draws.iter().filter(|draw| kinds.contains(&draw.trial.kind)) {
            tally.trials += 1;
            tally.redrawn += redrawn;
            tally.flagged += usize::from(!trial.passed);
            tally.blamed += usize::from(!trial.passed && trial.is_blamed_first);
        }
        tally
    }

    fn share(&self, count: usize) -> f64 {
        100.0 * count as f64 / self.trials.max(1) as f64
    }

    fn row(&self, name: &str) -> String {
        let Self { trials, redrawn, flagged, .. } = *self;
        format!("{name:<16} {trials:>6} {redrawn:>8} {flagged:>5} {:>5.1}%", self.share(flagged))
    }
}

pub fn print(draws: &[Draw], unstable_pages: usize) {
    let rows = |kinds: &[&'static str]| {
        let each = kinds.iter().map(|kind| (*kind, Tally::of(draws, &[kind])));
        each.chain([("total", Tally::of(draws, kinds))]).filter(|(_, tally)| tally.trials > 0).collect::<Vec<_>>()
    };
    println!("\nRegressions      trials  redrawn     not PASS  first cause");
    for (name, tally) in rows(&REGRESSIONS) {
        println!("{} {:>5} {:>5.1}%", tally.row(name), tally.blamed, tally.share(tally.blamed));
    }
    println!("\nRefactors        trials  redrawn     not PASS");
    for (name, tally) in rows(&REFACTORS) {
        println!("{}", tally.row(name));
    }
    let verdict = |met| if met { "met" } else { "MISSED" };
    let (regressions, alarms) = (Tally::of(draws, &REGRESSIONS), Tally::of(draws, &REFACTORS).flagged);
    println!();
    for (name, count, target) in [("Detected", regressions.flagged, 99.0), ("First cause", regressions.blamed, 90.0)] {
        let share = regressions.share(count);
        println!("{name:<16} {share:>5.1}%   target {target}% {}", verdict(share >= target));
    }
    for (name, count) in [("False alarms", alarms), ("Unstable pages", unstable_pages)] {
        println!("{name:<16} {count:>6}   target 0 {}", verdict(count == 0));
    }
}
