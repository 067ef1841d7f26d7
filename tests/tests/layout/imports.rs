//! Which source file takes names from which, read from the paths that start with `crate` or `super`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

/// The paths are below the repository.
#[derive(Clone, PartialEq)]
pub struct Import {
    pub from: PathBuf,
    pub to: PathBuf,
}

impl fmt::Debug for Import {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} -> {}", self.from.display(), self.to.display())
    }
}

/// Each Rust file in a folder of the repository, without its comments and its unit tests.
pub fn source_files(folder: &Path) -> BTreeMap<PathBuf, String> {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(repository.join(folder)) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
            files.insert(path.strip_prefix(repository).unwrap().to_owned(), code.join("\n"));
        }
    }
    files
}

/// The imports within the crate whose source is in `root`. Handing a name on with `pub use` is none.
pub fn imports_of(root: &Path) -> Vec<Import> {
    let source = Source { root, files: source_files(root) };
    let mut imports = Vec::new();
    for (file, text) in &source.files {
        let used = text.split_inclusive(';').filter(|statement| handed_on(statement).is_none());
        for path in used.flat_map(relative_paths) {
            let to = source.defining_file(module_of(file), &path);
            if to != *file {
                imports.push(Import { from: file.clone(), to });
            }
        }
    }
    imports
}

struct Source<'a> {
    root: &'a Path,
    files: BTreeMap<PathBuf, String>,
}

impl Source<'_> {
    fn file_of(&self, module: &Path) -> Option<PathBuf> {
        let places = [module.with_extension("rs"), module.join("mod.rs"), module.join("lib.rs")];
        places.into_iter().find(|file| self.files.contains_key(file))
    }

    fn defining_file(&self, mut module: PathBuf, path: &str) -> PathBuf {
        for name in path.split("::") {
            match name {
                "crate" => module = self.root.into(),
                "super" => module = module.parent().unwrap().into(),
                "self" => {}
                _ if self.file_of(&module.join(name)).is_some() => module.push(name),
                _ => {
                    let file = self.file_of(&module).unwrap();
                    let mut handed_on = self.files[&file].split_inclusive(';').filter_map(handed_on).flat_map(paths_at);
                    return match handed_on.find(|path| path.rsplit("::").next() == Some(name)) {
                        Some(path) if self.is_in_crate(&module, &path) => self.defining_file(module, &path),
                        _ => file,
                    };
                }
            }
        }
        self.file_of(&module).unwrap()
    }

    fn is_in_crate(&self, module: &Path, path: &str) -> bool {
        let first = path.split("::").next().unwrap();
        matches!(first, "crate" | "super" | "self") || self.file_of(&module.join(first)).is_some()
    }
}

fn module_of(file: &Path) -> PathBuf {
    if file.ends_with("mod.rs") || file.ends_with("lib.rs") {
        file.parent().unwrap().into()
    } else {
        file.with_extension("")
    }
}

/// What follows `use`, if the statement is a `pub use`.
fn handed_on(statement: &str) -> Option<&str> {
    let (before, after) = statement.split_once(" use ")?;
    before.lines().last()?.starts_with("pub").then_some(after)
}

fn relative_paths(code: &str) -> Vec<String> {
    let starts = code.match_indices("crate::").chain(code.match_indices("super::"));
    let first_words = starts.filter(|(at, _)| !code[..*at].ends_with(':'));
    first_words.flat_map(|(at, _)| paths_at(&code[at..])).collect()
}

/// The paths that `a::b` or `a::{b, c::d}` at the start of `code` stands for.
fn paths_at(code: &str) -> Vec<String> {
    let end = code.find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap_or(code.len());
    let (path, rest) = code.split_at(end);
    match rest.strip_prefix('{').and_then(|list| list.split_once('}')) {
        Some((list, _)) if path.ends_with("::") => {
            assert!(!list.contains('{'), "write nested imports as separate ones: {path}{{{list}");
            let items = list.split(',').filter_map(|item| item.split_whitespace().next());
            items.map(|item| format!("{path}{item}")).collect()
        }
        _ => vec![path.trim_end_matches(':').into()],
    }
}
