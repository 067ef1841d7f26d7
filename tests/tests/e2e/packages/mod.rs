//! The npm packages, installed from their tarballs beside the real Vite, Storybook and Playwright.
//!
//! These tests need Node, and download from npm. `make test-npm` runs them.

mod action;
mod playwright;
mod storybook;
mod vite;

use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use observer_capture::Programs;
use observer_tests::{Outcome, Workspace, binary, repository};

static TARBALLS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let folder = binary().with_file_name("npm");
    let _ = std::fs::remove_dir_all(&folder);
    let mut pack = Command::new("node");
    pack.arg(repository().join("npm/pack.js")).arg(binary()).arg(&folder).env("npm_config_update_notifier", "false");
    Outcome::from(pack.output().unwrap()).exits(0);
    std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect()
});

/// A project of these files with our tarballs and these packages, on a machine that has neither Rust nor chromedriver.
fn installed(files: &[(&str, &str)], packages: &[&str]) -> Workspace {
    let workspace = Workspace::default();
    workspace.write("package.json", r#"{ "private": true, "type": "module" }"#);
    for (name, content) in files {
        workspace.write(name, content);
    }
    // This one keeps the machine's settings, which name its registry.
    let mut npm = Command::new("npm");
    npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"]);
    Outcome::from(npm.args(packages).args(&*TARBALLS).current_dir(workspace.path("")).output().unwrap()).exits(0);

    let programs = workspace.temporary().with_file_name("bin");
    std::fs::create_dir(&programs).unwrap();
    let folders = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    for program in folders.iter().flat_map(|folder| std::fs::read_dir(folder).into_iter().flatten().flatten()) {
        let is_left_out = ["cargo", "rust", "chromedriver", "frontend-observer"]
            .iter()
            .any(|name| program.file_name().to_string_lossy().starts_with(name));
        if !is_left_out {
            // The first of a name wins, as on the `PATH`.
            let _ = symlink(program.path(), programs.join(program.file_name()));
        }
    }
    workspace
        .with_variable("PATH", programs.to_str().unwrap())
        .with_variable("BROWSER_FOR_TESTS", Programs::find().unwrap().browser.to_str().unwrap())
        .with_variable("STORYBOOK_DISABLE_TELEMETRY", "1")
        .with_variable("npm_config_update_notifier", "false")
        .with_variable("npm_config_offline", "true")
}

/// The README's three commands.
fn first_pass(workspace: &Workspace) -> String {
    let npx = |arguments: &[&str]| workspace.tool("npx", &[&["frontend-observer"], arguments].concat()).exits(0);
    let initialized = npx(&["init"]).stdout;
    npx(&["approve", "first"]);
    format!("{initialized}{}", npx(&["check"]))
}

#[track_caller]
fn edit(workspace: &Workspace, file: &str, from: &str, to: &str) {
    let text = workspace.read(file);
    assert!(text.contains(from), "{file} has no {from}");
    workspace.write(file, text.replace(from, to));
}
