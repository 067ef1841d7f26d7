//! Lists the files of `web/`, so that the binary carries them.

use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=web");
    let folder = Path::new(&env::var("CARGO_MANIFEST_DIR").expect("cargo sets it")).join("web");
    let files = walkdir::WalkDir::new(&folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let rows: Vec<_> = files
        .filter(|file| !file.file_name().to_string_lossy().starts_with('.'))
        .map(|file| {
            format!("({:?}, include_str!({:?}))", file.path().strip_prefix(&folder).expect("it is inside"), file.path())
        })
        .collect();
    let list = format!("static FILES: [(&str, &str); {}] = [{}];", rows.len(), rows.join(",\n"));
    fs::write(Path::new(&env::var("OUT_DIR").expect("cargo sets it")).join("web.rs"), list)
        .expect("the build folder is writable");
}
