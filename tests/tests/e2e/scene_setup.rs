//! Mocks, steps, masks, headers, stored logins and phones, in the corners where they are easily lost.

use std::sync::atomic::{AtomicUsize, Ordering};

use insta::assert_snapshot;
use observer_tests::{Reply, Site, Workspace};
use serde_json::{Value, json};

use crate::common::edits::verdict_on;
use crate::common::{column, project};

fn title(workspace: &Workspace) -> Value {
    workspace.line("capture other --replace --json").exits(0).manifest()["pageEvidence"]["title"]["value"].take()
}

#[test]
fn mocks_answer_from_a_file_and_from_a_har_file_but_never_for_the_apps_own_code() {
    let site = Site::with_page(
        "<script src=/app.js></script><script>const text = (...args) => fetch(...args).then((it) => it.text());
         Promise.all([text('/api/orders?page=1'), text('/api/user'), text('/api/live'), fetch('/api/gone').then((it) => it.status),
           text('https://rates.test/v1', { method: 'PUT', headers: { 'X-Key': '1' } })]).then((all) => document.title = [code, ...all])</script>",
    );
    site.route("/app.js", Reply::new("var code = 'today'")).route("/api/live", Reply::new("live"));
    let entry = |path: &str, media_type: &str, text: &str| {
        json!({
            "request": { "method": "GET", "url": format!("https://staging.test{path}") },
            "response": { "status": 200, "redirectURL": "", "content": { "mimeType": media_type, "text": text, "comment": null } },
        })
    };
    let entries = [
        entry("/", "text/html", "<title>recorded</title>"),
        entry("/app.js", "text/javascript", "var code = 'recorded'"),
        entry("/api/user", "application/json", "Jörg"),
    ];
    let mocks = json!([
        { "url": "/api/orders", "file": "mocks/orders.json" },
        { "url": "https://rates.test/*", "method": "PUT", "file": "mocks/orders.json" },
        { "url": "/api/gone", "status": 401 },
        { "har": "mocks/session.har" },
    ]);
    let workspace = project(&site, json!({ "mocks": mocks }));
    assert_snapshot!(workspace.line("capture other"), @"
    [stderr] [invalid-request] a mock cannot be read: mocks/orders.json: there is no such file; check the path
    [stderr] error [observation-failure]: nothing was captured
    [exit 1]
    ");
    workspace.write("mocks/orders.json", "\u{feff}7");
    workspace.write("mocks/session.har", json!({ "log": { "entries": entries } }).to_string());
    assert_eq!(title(&workspace), "today,7,Jörg,live,401,7");
    workspace.line("capture baseline").exits(0).never_says("note");

    workspace.configure(json!({ "mocks": [{ "url": "/api/orders" }] }));
    assert_snapshot!(workspace.line("capture baseline --replace"), @"
    [stderr] error [project-config-invalid]: frontend-observer.json: at $.mocks[0]: expected one kind of answer: a `file` or a `status`, a `har`, or `pending`
    [exit 1]
    ");
}

#[test]
fn a_focus_step_shows_the_keyboards_focus() {
    let page = "<style>button:focus-visible { outline: 4px solid «blue|red» }</style><button>Pay</button>";
    assert_snapshot!(verdict_on(&Site::with_page(""), json!({ "steps": [{ "focus": "button" }] }), page, ""), @"FAIL: outline #0000ff solid 4px -> #ff0000 solid 4px");
}

#[test]
fn a_mask_holds_inside_a_frame_of_another_origin() {
    let site = Site::with_page("");
    let visits = AtomicUsize::new(0);
    site.handle("/frame", move |_| {
        Reply::new(format!("<p class=live>Visit {}</p>", visits.fetch_add(1, Ordering::Relaxed)))
    });
    let page = format!("<p>«Tea|Coffee»</p><iframe src=//localhost:{}/frame></iframe>", site.port);
    assert_snapshot!(verdict_on(&site, json!({ "mask": [".live"] }), &page, ""), @r#"FAIL: text "Tea" -> "Coffee""#);
}

#[test]
fn headers_and_mocks_reach_the_requests_of_a_service_worker() {
    let site = Site::with_page(
        "<script>navigator.serviceWorker.register('/service.js'); const text = (url) => fetch(url).then((it) => it.text());
         navigator.serviceWorker.oncontrollerchange = async () => document.title = await text('/who') + await text('/mocked')</script>",
    );
    let worker = "onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request.url))";
    site.route("/service.js", Reply::new(worker));
    site.handle("/who", |request| Reply::new(request.headers.get("x-team").cloned().unwrap_or("nobody".into())));
    let workspace =
        project(&site, json!({ "headers": { "X-Team": "tea" }, "mocks": [{ "url": "/mocked", "file": "a.txt" }] }));
    workspace.write("a.txt", "pot");
    assert_eq!(title(&workspace), "teapot");
    assert!(site.requests("/service.js").iter().all(|request| request.headers.contains_key("x-team")));
}

#[test]
fn a_stored_login_that_cannot_work_says_why() {
    let site = Site::with_page("<p>Sign in</p>");
    let workspace = project(&site, json!({ "login": { "storageState": "auth.json" } }));
    let cookie = |name: &str, expires: i64| json!({ "name": name, "value": "v", "domain": "127.0.0.1", "path": "/", "expires": expires });
    let elsewhere = json!({ "origin": "https://staging.test", "localStorage": [{ "name": "token", "value": "v" }] });
    let outcomes = [
        json!({ "cookies": [cookie("session", 1_000_000)] }),
        json!({ "cookies": [], "origins": [elsewhere] }),
        json!({ "cookies": [cookie("session", 1_000_000), cookie("theme", -1)] }),
    ]
    .map(|state| {
        workspace.write("auth.json", state.to_string());
        workspace.transcript(&["capture other --replace"])
    });
    assert_snapshot!(outcomes.concat(), @"
    $ capture other --replace
        [stderr] [invalid-request] the login failed: auth.json: the login has expired cookies (session); sign in again and save a new storage state
        [stderr] error [observation-failure]: nothing was captured
        [exit 1]
    $ capture other --replace
        [stderr] [invalid-request] the login failed: auth.json: the login's storage is for another origin (https://staging.test); save it at http://127.0.0.1:[port]
        [stderr] error [observation-failure]: nothing was captured
        [exit 1]
    $ capture other --replace
        Captured 1 scene as `other`
          note  the login has expired cookies (session); sign in again and save a new storage state (in home@desktop)
        [exit 0]
    ");
}

#[test]
fn a_phone_has_touch_a_mobile_agent_and_the_layout_that_its_viewport_tag_asks_for() {
    let probe = "<script>document.title = [document.documentElement.clientWidth, matchMedia('(pointer: coarse) and (hover: none)').matches,
        navigator.maxTouchPoints > 0, /Mobile/.test(navigator.userAgent), navigator.userAgentData.mobile]</script>";
    let site = Site::with_page(&format!("<meta name=viewport content='width=device-width'>{probe}"));
    let workspace = project(&site, json!({ "viewports": { "phone": "375x667 mobile" } }));
    assert_eq!(title(&workspace), "375,true,true,true,true");
    site.page(&format!("<body style='margin:0;height:3000px'><p style='margin:2900px 0 0 900px;height:40px;background:#f00'></p>{probe}"));
    assert_eq!(title(&workspace), "980,true,true,true,true");
    let captured = workspace.line("capture other --replace --json").exits(0);
    let png = std::fs::read(format!("{}/full-page.png", captured.artifact())).unwrap();
    assert_eq!(column(&png, 950)[2920], [255, 0, 0]);
}

#[test]
fn a_grid_behind_a_password_and_a_prefix_gets_both_with_each_request() {
    let grid = Site::with_page("");
    let session = json!({ "value": { "sessionId": "7", "capabilities": { "se:cdp": "ws://node.internal:4444/session/7/se/cdp" } } });
    grid.route("/team/wd/hub/session", Reply::new(session.to_string()));
    let address = format!("http://ana:p%40ss@127.0.0.1:{}/team/wd/hub", grid.port);
    let workspace = Workspace::project(&Site::with_page(""), json!({}));
    workspace.line(&format!("capture baseline --webdriver {address}")).exits(1).never_says("ss@");
    let requests: Vec<_> =
        grid.requests("/").iter().map(|it| format!("{} {}", it.target, it.headers["authorization"])).collect();
    let paths = ["/team/wd/hub/session", "/team/session/7/se/cdp", "/team/wd/hub/session/7"];
    assert_eq!(requests, paths.map(|path| format!("{path} Basic YW5hOnBAc3M=")));
}
