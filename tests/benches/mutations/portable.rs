//! The fourth part: baselines that were approved on one platform, and are checked on another.

use observer_tests::Workspace;
use serde_json::{Map, json};

use crate::pages::Page;
use crate::plain;
use crate::subject::{Move, summary};

const PLATFORMS: [(&str, Move); 2] =
    [("other fonts", Workspace::with_other_fonts), ("full Chromium", Workspace::with_full_chromium)];

pub fn run(pages: &[&Page], seed: usize, regressions: usize) {
    unchanged(pages);
    for (name, there) in PLATFORMS {
        println!("\nRegressions and refactors, with {name}");
        plain::run(pages, seed, regressions, Some(there));
    }
}

/// Each page and the others of its template, at two viewports. A scene counts if it passes on its own platform.
fn unchanged(pages: &[&Page]) {
    let mut statuses = PLATFORMS.map(|_| Vec::new());
    for page in pages {
        let (site, paths) = page.serve_with_siblings();
        let named =
            paths.iter().map(|path| (format!("{}{}", page.name, path.replace('/', "-")), json!({ "path": path })));
        let viewports = json!({ "desktop": "1280x720", "phone": "375x667 mobile" });
        let project =
            Workspace::project(&site, json!({ "viewports": viewports, "pages": Map::from_iter(named) })).approved();
        let at_home = project.line("check --json").json();
        for ((name, there), statuses) in PLATFORMS.iter().zip(&mut statuses) {
            let result = there(&project).line("check --json").json();
            for (own, scene) in at_home["scenes"].as_array().unwrap().iter().zip(result["scenes"].as_array().unwrap()) {
                if own["status"] != "PASS" {
                    println!("UNSTABLE    {} (left out)", scene["scene"]);
                    continue;
                }
                if scene["status"] != "PASS" {
                    println!("ALARM       {} with {name} => {}", scene["scene"], summary(scene));
                }
                statuses.push(scene["status"].clone());
            }
        }
    }
    for ((name, _), statuses) in PLATFORMS.iter().zip(statuses) {
        let count = |status: &str| statuses.iter().filter(|own| *own == status).count();
        println!("Unchanged, with {name}: {} of {} pass, and {} fail", count("PASS"), statuses.len(), count("FAIL"));
    }
}
