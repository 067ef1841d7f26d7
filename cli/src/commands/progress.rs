//! Progress over many scenes: a bar on a terminal, and plain lines in CI, where silence may end a job.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};

use crate::app::Progress;

/// Runs `work` with something to report its progress to. A single scene needs no report.
pub fn with_progress<T>(work: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> T) -> T {
    let is_ci = std::env::var_os("CI").is_some();
    let interactive = io::stderr().is_terminal() && !is_ci;
    let bar = if interactive { ProgressBar::no_length() } else { ProgressBar::hidden() };
    let style = |template| ProgressStyle::with_template(template).expect("a valid template");
    bar.set_style(style("{spinner} capturing"));
    bar.enable_steady_tick(std::time::Duration::from_millis(120));
    let done = Mutex::new(HashSet::new());
    let result = work(&|Progress { scene, outcome, total }| {
        let mut scenes = done.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        scenes.insert(scene.clone());
        let done = scenes.len();
        let total = total.max(done);
        if interactive {
            bar.set_style(style("{spinner} {bar:30} {pos}/{len} {wide_msg}"));
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(format!("{scene} {outcome}"));
        } else if is_ci && total > 1 {
            note!("{done}/{total} {scene} {outcome}");
        }
    });
    bar.finish_and_clear();
    result
}
