//! Imports run in one direction, as docs/architecture.md draws them.

mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use imports::{Import, imports_of, source_files};

const CRATES: [&str; 5] = ["engine", "store", "capture", "migrations", "cli"];

/// In each folder, a part may import only from those that are listed before it.
const LAYERS: [(&str, &[&str]); 4] = [
    ("engine/src", &["model", "judge", "history"]),
    ("engine/src/judge", &["comparison", "diff", "rules", "explain", "contracts", "report", "scene"]),
    ("cli/src", &["app", "commands"]),
    (
        "cli/src/app",
        &["project", "log", "scenes", "artifacts", "check", "changes", "audit", "share", "gate", "query", "setup"],
    ),
];

fn all_imports() -> Vec<Import> {
    CRATES.iter().flat_map(|name| imports_of(&Path::new(name).join("src"))).collect()
}

#[test]
fn no_layer_imports_from_one_above_it() {
    let imports = all_imports();
    for (folder, layers) in LAYERS {
        let rank = |file: &Path| layers.iter().position(|layer| file.starts_with(Path::new(folder).join(layer)));
        let ranked = imports.iter().filter_map(|import| Some((import, rank(&import.from)?, rank(&import.to)?)));
        let (upward, allowed): (Vec<_>, Vec<_>) = ranked.partition(|(_, from, to)| from < to);
        assert!(upward.is_empty(), "{upward:#?}");
        for (at, layer) in layers.iter().enumerate() {
            assert!(allowed.iter().any(|(_, from, _)| *from == at), "{folder} has no layer `{layer}`");
        }
    }
}

#[test]
fn capture_knows_only_the_model() {
    for (file, text) in source_files(Path::new("capture/src")) {
        let mut uses = text.split("observer_engine::").skip(1);
        assert!(uses.all(|path| path.starts_with("model::")), "{} reaches past the engine's model", file.display());
    }
}

#[test]
fn the_check_knows_nothing_of_browsers() {
    let files = source_files(Path::new("cli/src/app/check"));
    for file in ["baselines.rs", "plan.rs", "judge.rs"] {
        let code = &files[&Path::new("cli/src/app/check").join(file)];
        for name in ["observer_capture", "Browsers", "Pages"] {
            assert!(!code.contains(name), "{file} names `{name}`");
        }
    }
}

/// An import counts between the two entries of the innermost folder that holds both files.
#[test]
fn no_files_or_folders_import_each_other_in_a_circle() {
    let mut between_siblings: BTreeMap<(PathBuf, PathBuf), Import> = BTreeMap::new();
    for import in all_imports() {
        let shared = import.from.iter().zip(&import.to).take_while(|(a, b)| a == b).count();
        let entry = |file: &Path| file.iter().take(shared + 1).collect::<PathBuf>();
        between_siblings.insert((entry(&import.from), entry(&import.to)), import);
    }
    // An import is on no circle if nothing imports its start, or if its end imports nothing.
    loop {
        let (starts, ends): (BTreeSet<_>, BTreeSet<_>) = between_siblings.keys().cloned().unzip();
        let before = between_siblings.len();
        between_siblings.retain(|(from, to), _| ends.contains(from) && starts.contains(to));
        if between_siblings.len() == before {
            break;
        }
    }
    let circles: Vec<_> = between_siblings.into_values().collect();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn an_import_is_followed_to_the_file_that_defines_the_name() {
    let import = Import {
        from: "engine/src/judge/scene/whole_page.rs".into(),
        to: "engine/src/judge/rules/clauses/table.rs".into(),
    };
    assert!(all_imports().contains(&import));
}
