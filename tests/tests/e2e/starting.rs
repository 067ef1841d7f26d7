//! The first commands that someone runs: `demo` and `init`.

use insta::assert_snapshot;
use observer_capture::ReservedPort;
use observer_tests::{Reply, Site, Workspace, repository};
use serde_json::json;

use crate::common::{CONFIG, LOCK, empty_folder};

#[test]
fn the_demo_tells_its_whole_story() {
    let workspace = Workspace::default();
    let demo = workspace.line("demo sample").exits(0);
    // The measurements between these lines depend on the machine's fonts.
    let is_in_outline = |line: &&str| ["$ ", "Check: ", "Intact: "].iter().any(|start| line.starts_with(start));
    assert_snapshot!(demo.stdout.lines().filter(is_in_outline).collect::<Vec<_>>().join("\n"), @r#"
    $ frontend-observer capture baseline
    $ frontend-observer approve baseline -m "The launch look"
    $ frontend-observer check
    Check: PASS
    $ frontend-observer change start "Narrow the sidebar" --activate --request "sidebar.width -30" --allow "page reflow" --protect "header.height unchanged"
    $ frontend-observer change handoff --markdown
    $ frontend-observer change check
    Check: FAIL
    $ frontend-observer change correct -m "Leave the header and the colours alone"
    $ frontend-observer change check
    Check: PASS
    $ frontend-observer change accept -m "Looks right"
    $ frontend-observer change land
    $ frontend-observer check
    Check: PASS
    $ frontend-observer log
    $ frontend-observer blame dashboard@desktop sidebar
    $ frontend-observer bundle --output evidence.zip
    $ frontend-observer verify evidence.zip
    Intact: ok (the chain, the acts and the evidence agree)
    "#);
    assert_snapshot!(workspace.line("demo sample"), @"
    [stderr] error [demo-failure]: sample is not empty; name a new folder
    [exit 1]
    ");
}

#[test]
fn init_writes_nothing_invalid() {
    let workspace = empty_folder();
    let url = Site::with_page("").url();
    assert_snapshot!(workspace.transcript(&[
        &format!("init --url {url} --viewport 1x1"),
        &format!("init --url {url} --target 'a b=c'"),
        &format!("init --url {url} --default-baseline current"),
        "init --url http://outside.test/",
    ]), @r#"
    $ init --url http://127.0.0.1:[port] --viewport 1x1
        [stderr] error [project-config-invalid]: the config would be invalid at $.viewports.desktop: invalid value: 1, expected a whole number from 200 to 3840
        [exit 1]
    $ init --url http://127.0.0.1:[port] --target 'a b=c'
        [stderr] error [project-config-invalid]: --target: at $.targets[0].name: invalid value: "a b", expected 1 to 64 letters, digits, `_` or `-`
        [exit 1]
    $ init --url http://127.0.0.1:[port] --default-baseline current
        [stderr] error [project-config-invalid]: the config would be invalid at $.defaultBaseline: `current` is reserved for the last check; expected another alias
        [exit 1]
    $ init --url http://outside.test/
        [stderr] error [project-config-invalid]: --url: http://outside.test/ is refused: it is not on loopback; allow it with `--allow-origin http://outside.test` or `allowOrigins`
        [exit 1]
    "#);
    assert!(workspace.files("").is_empty());
}

#[test]
fn init_works_without_a_server_and_replaces_only_on_request() {
    let workspace = empty_folder();
    let closed = ReservedPort::any().unwrap();
    let url = format!("http://127.0.0.1:{}", closed.number);
    workspace.write(".gitignore", "dist");
    assert_snapshot!(workspace.line(&format!("init --url {url}/Orders.html?tab=2")), @"
    Initialized 1 scene in frontend-observer.json
    [stderr] note: no targets were proposed: nothing is listening at http://127.0.0.1:[port]; start the dev server, or correct the address. Then run `init` again with `--replace`
    [stderr] Next: look at its `pages`, then run `capture baseline`
    [exit 0]
    ");
    assert_eq!(workspace.json(CONFIG)["pages"], json!({ "orders": { "path": "/Orders.html?tab=2" } }));

    let lock = workspace.read(LOCK);
    workspace.configure(json!({ "acceptance": { "comparisonConfigFile": "c.json" } }));
    assert_snapshot!(workspace.line(&format!("init --url {url}")), @"
    [stderr] error [project-config-exists]: frontend-observer.json already exists; edit it, or pass `--replace`
    [exit 1]
    ");
    workspace.line(&format!("init --url {url} --replace --viewport phone=375x667 --target nav=#a=b")).exits(0);
    let config = workspace.json(CONFIG);
    assert_eq!(config["acceptance"]["comparisonConfigFile"], "c.json");
    assert_eq!(config["viewports"]["phone"], "375x667 mobile");
    assert_eq!(config["targets"][0]["selector"], "#a=b");
    assert_eq!(workspace.read(".gitignore"), "dist\n.frontend-observer/\n");
    assert_eq!(workspace.read(LOCK), lock);
    workspace.line("verify").exits(0);
}

#[test]
fn init_proposes_the_parts_of_a_page_without_landmarks_and_no_selector_that_is_a_style() {
    let site = Site::with_page(
        "<aside><nav class=mt-2>Menu</nav>.</aside><nav hidden></nav><h1>Shop</h1><button class=px-4>Buy</button>",
    );
    let workspace = empty_folder();
    assert_snapshot!(workspace.run(&["init", "--url", &site.url()]), @"
    Initialized 1 scene in frontend-observer.json
    [stderr] note: proposed 4 targets: button, heading, nav, sidebar
    [stderr] Next: look at its `pages`, then run `capture baseline`
    [exit 0]
    ");
    let proposed = json!([
        { "name": "sidebar", "selector": "aside" },
        { "name": "nav", "selector": "aside nav" },
        { "name": "heading", "selector": "h1" },
        { "name": "button", "selector": "button" },
    ]);
    assert_eq!(workspace.json(CONFIG)["targets"], proposed);
    workspace.configure(json!({ "viewports": { "desktop": "800x600", "phone": "375x667" } }));
    assert_snapshot!(workspace.transcript(&["capture baseline", "check"]), @"
    $ capture baseline
        Captured 2 scenes as `baseline`
        Next: look at it with `view`, then run `approve baseline`
        [exit 0]
    $ check
        Check: REVIEW_REQUIRED
        2 of 2 scenes must be looked at
          look  `baseline` is not approved; look at it, then run `approve baseline`  in all scenes
        Inspect: frontend-observer show [id]
        [exit 2]
    ");
}

fn sitemap(root: &str, entry: &str, paths: &[&str]) -> Reply {
    let located = |path| format!("<{entry}><loc> https://shop.test{path} </loc></{entry}>");
    let entries: String = paths.iter().map(located).collect();
    let namespace = "http://www.sitemaps.org/schemas/sitemap/0.9";
    Reply::new(format!("<?xml version='1.0'?><{root} xmlns='{namespace}'>{entries}</{root}>"))
}

#[test]
fn init_proposes_unique_targets_for_the_pages_of_a_sitemap() {
    let site = Site::of_folder(&repository().join("cli/demo"));
    site.route("/sitemap.xml", sitemap("sitemapindex", "sitemap", &["/pages.xml"]));
    site.route("/pages.xml", sitemap("urlset", "url", &["/", "/orders.html", "/"]));
    let workspace = empty_folder();
    assert_snapshot!(workspace.run(&["init", "--url", &site.url(), "--sitemap"]), @"
    Initialized 2 scenes in frontend-observer.json
    [stderr] note: proposed 4 targets: cards, main, sidebar, topbar
    [stderr] Next: look at its `pages`, then run `capture baseline`
    [exit 0]
    ");

    let config = workspace.json(CONFIG);
    let on_every_page = json!([
        { "name": "sidebar", "selector": "nav" },
        { "name": "topbar", "selector": "header" },
        { "name": "main", "selector": "main" },
    ]);
    let pages = json!({
        "home": { "path": "/", "targets": [{ "name": "cards", "selector": "div.cards" }] },
        "orders": { "path": "/orders.html" },
    });
    assert_eq!(config["targets"], on_every_page);
    assert_eq!(config["pages"], pages);
    assert_snapshot!(workspace.line("capture baseline"), @"
    Captured 2 scenes as `baseline`
    Next: look at it with `view`, then run `approve baseline`
    [exit 0]
    ");
    assert_snapshot!(workspace.run(&["init", "--url", &site.url(), "--replace", "--sitemap", CONFIG]), @"
    [stderr] error [project-config-invalid]: --sitemap frontend-observer.json: it is not XML (unknown token at 1:1)
    [exit 1]
    ");
}

#[test]
fn init_follows_links_to_one_page_of_each_kind_and_replacing_keeps_a_copy() {
    let site = Site::with_page(
        "<h1>Shop</h1><a href=/orders>Orders</a><a href=/logout>Out</a><a href=/terms.pdf>Terms</a><a href=/gone>Gone</a>",
    );
    site.route("/orders", Reply::new("<h1>Orders</h1><a href=/orders/17>17</a><a href=/orders/18>18</a>"));
    site.route("/orders/17", Reply::new("<h1>Order</h1><a href=/>Home</a>"));
    let workspace = empty_folder();
    workspace.run(&["init", "--url", &site.url()]).exits(0);
    let config = workspace.json(CONFIG);
    let paths: Vec<_> = config["pages"].as_object().unwrap().values().map(|page| &page["path"]).collect();
    assert_eq!(paths, ["/", "/orders", "/orders/17"]);
    assert!(site.requests("/logout").is_empty());

    let first = workspace.read(CONFIG);
    let replace = format!("init --url {} --replace --target title=h1", site.url());
    workspace.line(&replace).exits(0).says("kept as frontend-observer.json.1.bak");
    workspace.line(&replace).exits(0).says("kept as frontend-observer.json.2.bak");
    assert_eq!(workspace.read("frontend-observer.json.1.bak"), first);
}
