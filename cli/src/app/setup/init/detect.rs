//! What a folder's own files say of where its scenes are.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::app::project::read_document;

const PLAYWRIGHT_IMPORT: &str = "frontend-observer/playwright";
/// A large Storybook takes minutes to start.
const STORYBOOK_START_MS: u32 = 300_000;
const SCRIPTS: [&str; 8] = ["js", "jsx", "cjs", "mjs", "ts", "tsx", "cts", "mts"];

/// Dev servers by a word of their command, with their usual port, and how to give them another. All get `PORT` too.
const DEV_SERVERS: [(&str, u16, &str); 7] = [
    ("vite", 5173, " -- --port $PORT --strictPort"),
    ("astro", 4321, " -- --port $PORT"),
    ("ng", 4200, " -- --port $PORT"),
    ("webpack", 8080, " -- --port $PORT"),
    ("next", 3000, ""),
    ("nuxt", 3000, ""),
    ("react-scripts", 3000, ""),
];

/// Where a new project's scenes come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum SceneOrigin {
    /// Each `observe` in Playwright tests
    Playwright,
    /// Each story of a Storybook
    Storybook,
    /// The pages of an app
    Pages,
}

/// Tests that call `observe` come first, since someone has written them for us.
pub(super) fn likeliest(folder: &Path) -> SceneOrigin {
    if has_observing_test(folder) {
        SceneOrigin::Playwright
    } else if folder.join(".storybook").is_dir() {
        SceneOrigin::Storybook
    } else {
        SceneOrigin::Pages
    }
}

fn has_observing_test(folder: &Path) -> bool {
    let walk = ignore::WalkBuilder::new(folder).filter_entry(|entry| entry.file_name() != "node_modules").build();
    let is_script = |path: &Path| path.extension().is_some_and(|ending| SCRIPTS.iter().any(|known| ending == *known));
    let mut scripts = walk.flatten().filter(|entry| is_script(entry.path()));
    scripts.any(|script| fs::read_to_string(script.path()).is_ok_and(|text| text.contains(PLAYWRIGHT_IMPORT)))
}

/// The address of a dev server, and the config's `server` that starts it.
pub(super) fn dev_server(folder: &Path, origin: SceneOrigin) -> Option<(String, Value)> {
    let server = |port: u16, command: String| (format!("http://localhost:{port}"), json!({ "command": command }));
    match origin {
        SceneOrigin::Playwright => None,
        SceneOrigin::Storybook => {
            let flags = "--port $PORT --exact-port --ci --no-version-updates --disable-telemetry";
            let (address, mut server) = server(6006, format!("npx --no -- storybook dev {flags}"));
            server["timeoutMs"] = STORYBOOK_START_MS.into();
            Some((address, server))
        }
        SceneOrigin::Pages => {
            let package = read_document(&folder.join("package.json")).ok()?;
            ["dev", "start", "serve"].into_iter().find_map(|name| {
                let script = package["scripts"][name].as_str()?;
                let (_, port, flags) = DEV_SERVERS.iter().find(|(word, ..)| script.split(' ').any(|it| it == *word))?;
                Some(server(*port, format!("npm run {name}{flags}")))
            })
        }
    }
}
