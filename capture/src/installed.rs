//! Finding a browser that is already on this machine.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

/// They start twice as fast as a full browser.
const HEADLESS_SHELLS: [&str; 2] = ["chromium-headless-shell", "chrome-headless-shell"];

const BROWSERS: [&str; 11] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/opt/google/chrome/chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "microsoft-edge",
    "microsoft-edge-stable",
    "/opt/microsoft/msedge/msedge",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
];

/// Each lies in a folder such as `chromium-1200/chrome-linux64`, whose names change between Playwright's versions.
const PLAYWRIGHT_BUILDS: [(&str, &[&str]); 2] = [
    ("chromium_headless_shell-", &["chrome-headless-shell", "headless_shell"]),
    (
        "chromium-",
        &[
            "chrome",
            "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
            "Chromium.app/Contents/MacOS/Chromium",
        ],
    ),
];

pub(crate) fn installed_browser() -> Option<PathBuf> {
    let on_the_system = HEADLESS_SHELLS.iter().chain(&BROWSERS).filter_map(|name| which::which(name).ok());
    on_the_system.into_iter().find(|program| !is_snap(program)).or_else(playwright_browser)
}

/// A snap has a temporary folder of its own, and cannot see the profile that we make for it.
fn is_snap(program: &Path) -> bool {
    const LONGEST_SCRIPT: u64 = 16_384;
    let is_script = program.metadata().is_ok_and(|about| about.len() <= LONGEST_SCRIPT);
    program.canonicalize().is_ok_and(|real| real.ends_with("snap"))
        || (is_script && fs::read_to_string(program).is_ok_and(|script| script.contains("/snap/bin/")))
}

/// The newest that `playwright install` has downloaded.
fn playwright_browser() -> Option<PathBuf> {
    let cache = playwright_cache()?;
    PLAYWRIGHT_BUILDS.iter().find_map(|(prefix, programs)| {
        let revision = |folder: &Path| folder.file_name()?.to_str()?.strip_prefix(prefix)?.parse::<u32>().ok();
        let mut builds: Vec<_> = entries(&cache).filter_map(|folder| Some((revision(&folder)?, folder))).collect();
        builds.sort();
        let folders = builds.iter().rev().flat_map(|(_, build)| entries(build));
        folders.flat_map(|folder| programs.iter().map(move |program| folder.join(program))).find(|it| it.is_file())
    })
}

fn playwright_cache() -> Option<PathBuf> {
    let variable = |name: &str| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let caches = if cfg!(target_os = "macos") {
        variable("HOME").map(|home| home.join("Library/Caches"))
    } else {
        variable("XDG_CACHE_HOME").or(variable("HOME").map(|home| home.join(".cache")))
    };
    variable("PLAYWRIGHT_BROWSERS_PATH").or(caches.map(|caches| caches.join("ms-playwright")))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
