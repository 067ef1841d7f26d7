//! The third part: checks of pages that nobody has edited, half of them on a busy machine. Each must pass.

use std::thread;

use observer_tests::Workspace;
use serde_json::json;

use crate::pages::Page;
use crate::workers::in_parallel;

pub fn run(pages: &[&Page], count: usize) {
    let mut alarms = 0;
    let rounds = count.div_ceil(2 * pages.len());
    for page in pages {
        let viewports = json!({ "desktop": "1280x720", "phone": "375x667 mobile" });
        let project = Workspace::project(&page.serve_untouched(), json!({ "viewports": viewports }));
        project.succeeds(&["browser start", "capture baseline", "approve baseline"]);
        let passes = |round: usize| {
            let outcome = project.run(&["check", "--scene", ["*@desktop", "*@phone"][round % 2]]);
            if outcome.code != Some(0) {
                println!("ALARM  {}: {outcome}", page.name);
            }
            outcome.code == Some(0)
        };
        let mut outcomes: Vec<bool> = (0..rounds).map(passes).collect();
        outcomes.extend(beside_a_busy_loop(|| in_parallel(Vec::from_iter(0..rounds), passes)));
        project.run(&["browser", "stop"]);
        let passed = outcomes.iter().filter(|passed| **passed).count();
        println!("{:<12} {passed} of {} passed", page.name, outcomes.len());
        alarms += outcomes.len() - passed;
    }
    println!("False alarms: {alarms} in {} checks", 2 * rounds * pages.len());
}

fn beside_a_busy_loop<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let working = scope.spawn(work);
        while !working.is_finished() {
            std::hint::spin_loop();
        }
        working.join().unwrap()
    })
}
