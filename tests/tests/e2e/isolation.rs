//! Scenes that follow each other in one tab share nothing but static files.

use observer_tests::{Reply, Site, Workspace};
use serde_json::{Map, Value, json};

/// It shows whatever another page could have left behind.
const WITNESS: &str = r#"<!doctype html><link rel=stylesheet href=/static.css><a href=/polluter>Link</a><pre></pre>
<script type=module>
  import { state } from "/module.js";
  const seen = {
    global: window.left, prototype: [].left, module: state.left, name, cookie: document.cookie, history: history.length,
    local: { ...localStorage }, session: { ...sessionStorage }, referrer: document.referrer, scrollY,
    databases: await indexedDB.databases(), caches: await caches.keys(),
    files: await Array.fromAsync((await navigator.storage.getDirectory()).keys()),
    workers: (await navigator.serviceWorker.getRegistrations()).length, locks: (await navigator.locks.query()).held.length,
    answer: await (await fetch("/who")).text(), active: navigator.userActivation.hasBeenActive,
  };
  document.querySelector("pre").textContent = JSON.stringify(seen, null, 1);
</script><iframe src="OTHER/frame" hidden></iframe>"#;

const POLLUTIONS: [&str; 8] = [
    "window.left = Array.prototype.left = (await import('/module.js')).state.left = name = 'left'; scrollTo(0, 900)",
    "localStorage.left = sessionStorage.left = 1; document.cookie = 'left=1'; history.pushState(1, '', '#left')",
    "onpagehide = onbeforeunload = document.onvisibilitychange = () => { localStorage.late = sessionStorage.late = name = 1 }",
    "indexedDB.open('left'); await caches.open('left'); navigator.locks.request('left', () => new Promise(() => {}));
     await (await navigator.storage.getDirectory()).getFileHandle('left', { create: true })",
    "await (await fetch('/who', { headers: { who: 'polluter' } })).text()",
    "await navigator.serviceWorker.register('/worker.js')",
    "navigator.sendBeacon('/slow-cookie')",
    "await new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), { src: 'OTHER/stores', onload })))",
];

fn site() -> Site {
    let site = Site::with_page("");
    let cached = |body: &str| Reply::new(body).header("Cache-Control", "max-age=600");
    site.route("/static.css", cached("a:visited { color: red }"));
    site.route("/module.js", cached("export const state = {};"));
    site.route("/worker.js", Reply::new(""));
    site.route("/slow-cookie", Reply::new("").header("Set-Cookie", "late=1").after_ms(400));
    site.handle("/who", move |request| cached(request.headers.get("who").map_or("nobody", String::as_str)));
    site
}

fn project(site: &Site, paths: &[String]) -> Workspace {
    let page = |(number, path): (usize, &String)| (format!("page-{number:02}"), json!({ "path": path }));
    let pages: Map<String, Value> = paths.iter().enumerate().map(page).collect();
    Workspace::project(site, json!({ "pages": pages, "targets": [] }))
}

#[test]
fn a_page_that_pollutes_its_tab_leaves_nothing_for_the_next_scene() {
    let (site, other) = (site(), Site::with_page(""));
    other.route("/stores", Reply::new("<script>localStorage.left = 1</script>"));
    other.route("/frame", Reply::new("<script>parent.postMessage({ ...localStorage }, '*')</script>"));
    let listener = "<script>onmessage = ({ data }) => document.body.append(JSON.stringify(data))</script>";
    site.route("/witness", Reply::new(format!("{listener}{}", WITNESS.replace("OTHER", &other.url()))));
    let mut paths = Vec::new();
    for (number, script) in POLLUTIONS.iter().enumerate() {
        let script = script.replace("OTHER", &other.url());
        let page =
            format!("<body style='height: 3000px'><script type=module>{script}; document.body.append('Done')</script>");
        site.route(&format!("/polluter-{number}"), Reply::new(page));
        paths.extend([format!("/polluter-{number}"), "/witness".into()]);
    }
    let workspace = project(&site, &paths);
    workspace.succeeds(&["capture alone --scene page-01", "capture together --jobs 1"]);

    let acts = workspace.acts();
    let text_of = |capture: &Value| {
        let snapshot: Value =
            serde_json::from_slice(&workspace.blobs()[capture["snapshot"].as_str().unwrap()]).unwrap();
        String::from_iter(snapshot["nodes"].as_array().unwrap().iter().filter_map(|node| node["content"].as_str()))
    };
    let alone = &acts[0]["body"]["scenes"]["page-01@desktop"];
    assert!(text_of(alone).contains("nobody"));
    for (number, script) in POLLUTIONS.iter().enumerate() {
        let [polluter, witness] =
            [0, 1].map(|next| &acts[1]["body"]["scenes"][format!("page-{:02}@desktop", 2 * number + next)]);
        assert!(text_of(polluter).contains("Done"), "{script}");
        assert_eq!(text_of(witness), text_of(alone), "after {script}");
        assert_eq!(witness["fullPage"], alone["fullPage"], "after {script}");
    }
}

#[test]
fn a_static_file_is_loaded_once_in_a_run_and_again_in_the_next() {
    let site = site();
    site.page("<link rel=stylesheet href=/static.css><p>Tea");
    let workspace = project(&site, &["/".into(), "/?again".into(), "/?once-more".into()]);
    workspace.succeeds(&["capture baseline --jobs 1", "approve baseline"]);
    assert_eq!(site.requests("/static.css").len(), 1);

    site.route("/static.css", Reply::new("p { color: red }").header("Cache-Control", "max-age=600"));
    workspace.line("check --jobs 1").exits(1).says("3 of 3 scenes failed");
}
