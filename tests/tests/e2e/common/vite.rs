//! A project on a real Vite dev server.

use std::net::TcpStream;

use observer_capture::{ReservedPort, Supervised};
use observer_tests::bench::npm_install;
use observer_tests::{Workspace, eventually};
use serde_json::{Value, json};

pub const REACT: &str = "vite@6.3.5 @vitejs/plugin-react@4.4.1 react@19.1.0 react-dom@19.1.0 @mantine/core@7.17.8 \
    @mantine/hooks@7.17.8 tailwindcss@4.1.7 @tailwindcss/vite@4.1.7";
pub const OTHER_FRAMEWORKS: &str = "vite@6.3.5 @vitejs/plugin-vue@5.2.4 vue@3.5.14 @sveltejs/vite-plugin-svelte@5.0.3 \
    svelte@5.33.0 sass@1.89.0";

/// Serves the files that `workspace` has, and gives it a config with these keys.
pub fn serve(workspace: &Workspace, packages: &str, keys: Value) -> Supervised {
    std::os::unix::fs::symlink(npm_install(packages), workspace.path("node_modules")).unwrap();
    workspace.write(".gitignore", ".cache\n.frontend-observer\nnode_modules\n");
    let port = ReservedPort::any().unwrap();
    let number = port.number.to_string();
    let vite = [
        "node_modules/vite/bin/vite.js",
        "--host",
        "127.0.0.1",
        "--strictPort",
        "--logLevel",
        "silent",
        "--port",
        &number,
    ];
    let server = workspace.background("node", &vite);
    eventually("Vite listens", || TcpStream::connect(("127.0.0.1", port.number)).is_ok());
    let config =
        json!({ "schemaVersion": "2.0.0", "baseUrl": format!("http://127.0.0.1:{number}"), "timeoutMs": 120_000 });
    workspace.write("frontend-observer.json", config.to_string());
    workspace.configure(keys);
    server
}

/// In each file, the old text becomes the new. Gives the edit that undoes it.
pub fn edit(workspace: &Workspace, edits: &[(&str, &str, &str)]) -> impl FnOnce() {
    let mut before = Vec::new();
    for (file, old, new) in edits {
        let text = workspace.read(file);
        assert!(text.contains(old), "{file} lacks {old}");
        workspace.write(file, text.replacen(old, new, 1));
        before.push((*file, text));
    }
    move || before.into_iter().rev().for_each(|(file, text)| workspace.write(file, text))
}
