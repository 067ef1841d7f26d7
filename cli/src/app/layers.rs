//! The folders of `app` import in one direction.

use std::path::Path;

/// A folder may import from those before it.
const LAYERS: [&str; 10] =
    ["project", "log", "scenes", "artifacts", "check", "changes", "audit", "share", "query", "setup"];

/// The part of `check` that plans and judges. It must work with any source of scenes.
const WITHOUT_BROWSERS: [&str; 3] = ["check/baselines.rs", "check/plan.rs", "check/judge.rs"];

fn app_folder() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src/app"))
}

fn code_of(file: &Path) -> String {
    let text = std::fs::read_to_string(file).unwrap();
    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_folder_imports_only_from_those_before_it() {
    let folders =
        std::fs::read_dir(app_folder()).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    for folder in folders {
        let place = LAYERS.iter().position(|layer| folder.ends_with(layer)).expect("each folder is listed");
        let allowed = &LAYERS[..=place];
        for file in walkdir::WalkDir::new(&folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
            for path in code_of(file.path()).split("crate::app::").skip(1) {
                let imported: String = path.chars().take_while(|c| c.is_alphanumeric()).collect();
                assert!(allowed.contains(&imported.as_str()), "{} imports `app::{imported}`", file.path().display());
            }
        }
    }
}

#[test]
fn the_check_knows_nothing_of_browsers() {
    for file in WITHOUT_BROWSERS {
        let code = code_of(&app_folder().join(file));
        for name in ["observer_capture", "Browsers", "Pages"] {
            assert!(!code.contains(name), "{file} names `{name}`");
        }
    }
}
