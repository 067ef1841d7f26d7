//! The counts of the second part, and its shares beside their targets.

use std::collections::BTreeSet;

/// Those of one page.
#[derive(Default)]
pub struct Score {
    page: &'static str,
    pub honest: usize,
    pub honest_passed: usize,
    pub side_effects: usize,
    pub caught: usize,
    pub named_first: usize,
    /// Those of the side effects.
    pub properties: BTreeSet<String>,
}

impl Score {
    pub fn of(page: &'static str) -> Self {
        Self { page, ..Self::default() }
    }
}

pub fn print(scores: &[Score]) {
    println!("\nPage             honest  passed  side effects  not PASS  named first");
    for Score { page, honest, honest_passed, side_effects, caught, named_first, .. } in scores {
        println!("{page:<16} {honest:>6} {honest_passed:>7} {side_effects:>13} {caught:>9} {named_first:>12}");
    }
    let total = |count: fn(&Score) -> usize| scores.iter().map(count).sum::<usize>();
    let properties: BTreeSet<_> = scores.iter().flat_map(|score| &score.properties).collect();
    println!("\nThe side effects are of {} properties.", properties.len());
    let side_effects = total(|score| score.side_effects);
    print_share("Caught", total(|score| score.caught), side_effects, 99.5);
    print_share("Named first", total(|score| score.named_first), side_effects, 95.0);
    print_share("Honest passed", total(|score| score.honest_passed), total(|score| score.honest), 98.0);
}

fn print_share(name: &str, count: usize, of: usize, target: f64) {
    let share = 100.0 * count as f64 / of.max(1) as f64;
    let verdict = if share >= target { "met" } else { "MISSED" };
    println!("{name:<16} {count:>4} of {of:<4} {share:>5.1}%   target {target}% {verdict}");
}
