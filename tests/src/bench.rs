//! What every benchmark needs: other tools to measure against, a fair race, and a row of results.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::{Outcome, Workspace, binary};

/// Installs `name@version`, or several with spaces between them, into `target/bench-tools` unless they are there.
/// Gives their `node_modules`.
pub fn npm_install(packages: &str) -> PathBuf {
    // Two workers may want the same packages.
    static INSTALLING: Mutex<()> = Mutex::new(());
    let _installing = INSTALLING.lock().unwrap();
    let folder = binary().ancestors().nth(2).unwrap().join("bench-tools").join(packages.replace(['/', ' '], "_"));
    // An interrupted install leaves a `node_modules` too.
    let finished = folder.join("installed");
    if !finished.exists() {
        eprintln!("Installing {packages}");
        fs::create_dir_all(&folder).unwrap();
        let mut npm = Command::new("npm");
        // Install scripts would download another browser, and every contender must use the same one.
        npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix"]).arg(&folder);
        npm.args(packages.split(' '));
        Outcome::from(npm.output().expect("the benchmarks need Node and npm")).exits(0);
        fs::write(finished, "").unwrap();
    }
    folder.join("node_modules")
}

/// Whether the command line asks for this row: it has no filter, or one that is part of the name.
pub fn is_selected(row: &str) -> bool {
    let filters: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    filters.is_empty() || filters.iter().any(|filter| row.contains(filter))
}

/// The wall time of a command from start to exit. It must succeed.
#[track_caller]
pub fn timed(command: &mut Command) -> Duration {
    let started = Instant::now();
    let output = command.output().unwrap();
    let elapsed = started.elapsed();
    Outcome::from(output).exits(0);
    elapsed
}

/// The median time of each contender over `rounds`, or over `BENCH_ROUNDS` if that is set.
///
/// They take turns, so that a slow spell of the machine hits them all. An extra first round only fills the caches.
pub fn medians<const N: usize>(rounds: usize, contenders: [&dyn Fn() -> Duration; N]) -> [Duration; N] {
    let rounds = std::env::var("BENCH_ROUNDS").map_or(rounds, |given| {
        given.parse().ok().filter(|rounds| *rounds > 0).expect("BENCH_ROUNDS must be a number above 0")
    });
    let times: Vec<_> = (0..=rounds).map(|_| contenders.map(|run| run())).collect();
    std::array::from_fn(|contender| {
        let mut own: Vec<_> = times[1..].iter().map(|round| round[contender]).collect();
        own.sort();
        (own[(rounds - 1) / 2] + own[rounds / 2]) / 2
    })
}

/// Prints our time, the rival's, and their ratio beside the highest one that meets the target.
pub fn print_ratio(row: &str, rival: &str, [ours, theirs]: [Duration; 2], target: f64) {
    let (ratio, [ours, theirs]) =
        (ours.div_duration_f64(theirs), [ours, theirs].map(|time| time.as_secs_f64() * 1000.0));
    let verdict = verdict(ratio <= target);
    println!("{row:<22} {ours:>9.1} ms   {rival:<10} {theirs:>9.1} ms   {ratio:.3}x   target {target:.2}x {verdict}");
}

/// Prints an amount beside the highest one that meets the target.
pub fn print_limit(row: &str, unit: &str, amount: u64, target: u64) {
    println!("{row:<22} {amount:>9} {unit}   target {target} {}", verdict(amount <= target));
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

/// What one run of a command took, as GNU time reports it.
#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: Duration,
    pub processor: Duration,
    pub peak_bytes: u64,
}

impl Cost {
    pub fn of(project: &Workspace, command: &str) -> Self {
        let report = project.temporary().join("cost");
        let mut time = project.program("time", &["--format=%U %S %M", "--output", report.to_str().unwrap()]);
        let wall = timed(time.arg(binary()).arg(command));
        let report = std::fs::read_to_string(report).unwrap();
        let numbers: Vec<f64> = report.split_whitespace().map(|number| number.parse().unwrap()).collect();
        Self { wall, processor: Duration::from_secs_f64(numbers[0] + numbers[1]), peak_bytes: numbers[2] as u64 * 1024 }
    }

    /// The times of the median run, with the most memory that any run took.
    pub fn typical(mut runs: [Self; 3]) -> Self {
        runs.sort_by_key(|run| run.wall);
        Self { peak_bytes: runs.iter().map(|run| run.peak_bytes).max().unwrap(), ..runs[1] }
    }
}

/// A project whose browser stays warm until this is dropped, which a failed run does too.
pub struct Warm(pub Workspace);

impl Warm {
    pub fn start(project: Workspace) -> Self {
        project.run(&["browser", "start"]).exits(0);
        Self(project)
    }
}

impl Drop for Warm {
    fn drop(&mut self) {
        self.0.run(&["browser", "stop"]);
    }
}
