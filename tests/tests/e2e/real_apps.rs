//! What real applications need: steps, logins, emulation and a dev server.

use insta::assert_snapshot;
use observer_capture::ReservedPort;
use observer_tests::{Reply, Site, Workspace, eventually, table};
use serde_json::{Value, json};

use crate::common::{project, side_by_side};

/// Captures the first page, and gives the title that it ends up with.
#[track_caller]
fn title(workspace: &Workspace) -> Value {
    workspace.line("capture baseline --replace --json").exits(0).manifest()["pageEvidence"]["title"]["value"].take()
}

#[test]
fn steps_act_as_a_person_would() {
    let site = Site::with_page(
        "<style>#menu a { display: none } #menu:hover a { display: inline }</style>
         <div id=menu>Menu <a href=/form>Form</a></div>",
    );
    let form = "<meta charset=utf-8>
        <form onsubmit='event.preventDefault(); setTimeout(() => done.hidden = false, 2200)'>
        <input id=q value=old onkeyup='keys++'></form>
        <input id=empty value=old><input id=wide>
        <select id=size onchange='chosen = value'><option>S<option value=l>Large</select>
        <p id=done hidden>Done</p><button id=far style='margin:2000px 0' onclick='clicked = event.isTrusted'>Far</button>
        <script>var keys = 0, chosen, clicked;
        onscroll = () => document.title = [q.value, keys, empty.value, wide.value, chosen, clicked, scrollY]</script>";
    site.route("/form", Reply::new(form));
    let steps = json!([
        { "hover": "#menu" },
        { "click": "#menu a" },
        { "type": { "selector": "#q", "text": "a.'b" } },
        { "press": "Enter" },
        { "waitFor": "#done" },
        { "type": { "selector": "#empty", "text": "" } },
        { "type": { "selector": "#wide", "text": "茶" } },
        { "select": { "selector": "#size", "value": "Large" } },
        { "scroll": "#far" },
        { "click": "#far" },
        { "scroll": { "y": 120 } },
    ]);
    assert_eq!(title(&project(&site, json!({ "steps": steps }))), "a.'b,5,,茶,l,true,120");
}

#[test]
fn a_step_that_cannot_be_done_says_why() {
    let site =
        Site::with_page("<i>a</i><i>b</i><button>Go</button><div class=veil style='position:fixed;inset:0'></div>");
    let outcomes = side_by_side(["#none", "i", "button", "a["], |selector| {
        let workspace = project(&site, json!({ "timeoutMs": 9000, "steps": [{ "click": selector }] }));
        (selector, workspace.line("capture baseline"))
    });
    assert_snapshot!(table(outcomes), @r##"
    #none
        [stderr] [navigation-failure] step 1 (click "#none") failed: no element matches
        [stderr] error [observation-failure]: nothing was captured
        [exit 1]
    i
        [stderr] [navigation-failure] step 1 (click "i") failed: 2 visible elements match; make the selector more specific
        [stderr] error [observation-failure]: nothing was captured
        [exit 1]
    button
        [stderr] [navigation-failure] step 1 (click "button") failed: div.veil covers the element
        [stderr] error [observation-failure]: nothing was captured
        [exit 1]
    a[
        [stderr] [navigation-failure] step 1 (click "a[") failed: 'a[' is not a valid selector.
        [stderr] error [observation-failure]: nothing was captured
        [exit 1]
    "##);
}

/// A careless application, which repeats the password wherever it can.
fn site_with_a_login() -> Site {
    let enter = "<script>localStorage.word = new URLSearchParams(location.search).get('p');
        sessionStorage.tab = 7; location = '/'</script>";
    let inside = "<h1 id=h></h1><input id=i><input type=password value=literal-secret>
        <script>document.title = h.textContent = i.value = `in ${sessionStorage.tab} ${localStorage.word}`;
        history.replaceState(0, '', '?p=' + encodeURIComponent(localStorage.word))</script>";
    let site = Site::with_page("");
    site.route("/login", Reply::new("<form action=/enter><input type=password name=p id=p></form>"));
    site.route("/enter", Reply::new(enter).header("Set-Cookie", "sid=abc; HttpOnly"));
    site.handle("/", move |request| {
        Reply::new(if request.headers.contains_key("cookie") { inside } else { "<title>out</title>" })
    });
    site
}

#[test]
fn a_login_is_done_once_and_its_password_appears_nowhere() {
    let site = site_with_a_login();
    let steps = [
        json!({ "type": { "selector": "#p", "text": { "env": "PASSWORD" } } }),
        json!({ "press": "Enter" }),
        json!({ "waitFor": "h1" }),
    ];
    let keys = json!({
        "login": { "path": "/login", "steps": steps },
        "pages": { "home": { "path": "/" }, "again": { "path": "/" }, "public": { "path": "/", "login": false } },
        "targets": [{ "name": "title", "selector": "h1" }],
    });
    // With a browser of its own, the command traces all that it says to that browser.
    let quiet = Workspace::project(&site, keys).with_variable("PASSWORD", "c0rrect horse&battery");
    let workspace = quiet.with_variable("FRONTEND_OBSERVER_LOG", "trace");
    let captured = workspace.line("capture baseline --json").exits(0);
    assert_eq!(captured.manifest()["pageEvidence"]["title"]["value"], "in 7 [secret]");
    assert_eq!(site.requests("/enter").len(), 1);
    let visits = site.requests("/").into_iter().filter(|request| request.target == "/");
    assert_eq!(visits.filter(|request| !request.headers.contains_key("cookie")).count(), 1);

    let mut outcomes = vec![captured];
    outcomes.push(workspace.line("approve baseline").exits(0));
    outcomes.push(workspace.line("check --json").exits(0));
    site.route("/enter", Reply::new("oops").status(500));
    workspace.configure(json!({ "login": { "path": "/login", "steps": steps[..2] } }));
    assert_snapshot!(quiet.line("check"), @"
    Check: BLOCKED
    2 of 3 scenes could not be judged
    Blocker: candidate-capture-failed - navigation-failure: the login failed: http://127.0.0.1:[port]/enter?p=[secret] answered with HTTP 500; fix the page, or expect that with `--expect-status 500` or `expectedStatus` (in home@desktop and again@desktop)
    Inspect: frontend-observer show [id]
    [exit 3]
    ");
    outcomes.push(workspace.line("check").exits(3));
    outcomes.push(workspace.line("log --json").exits(0));

    let files = workspace.files(".frontend-observer").into_values();
    let stored = files.map(|bytes| zstd::decode_all(bytes.as_slice()).unwrap_or(bytes));
    let printed = outcomes.into_iter().map(|outcome| outcome.stdout + &outcome.stderr);
    for text in stored.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).chain(printed) {
        for secret in ["c0rrect", "battery", "literal-secret"] {
            assert!(!text.contains(secret), "{text}");
        }
    }
}

#[test]
fn a_playwright_storage_state_signs_a_scene_in() {
    let site = Site::with_page("<script>document.title = document.cookie + ' ' + localStorage.theme</script>");
    let workspace = project(&site, json!({ "login": { "storageState": "auth.json" } }));
    assert_snapshot!(workspace.line("capture baseline"), @"
    [stderr] [invalid-request] the login failed: auth.json: there is no such file; check the path
    [stderr] error [observation-failure]: nothing was captured
    [exit 1]
    ");
    let cookie = json!({
        "name": "sid", "value": "42", "domain": "127.0.0.1", "path": "/",
        "expires": -1, "httpOnly": false, "secure": false, "sameSite": "Lax",
    });
    let storage = json!({ "origin": site.url(), "localStorage": [{ "name": "theme", "value": "dark</script>" }] });
    workspace.write("auth.json", json!({ "cookies": [cookie], "origins": [storage] }).to_string());
    assert_eq!(title(&workspace), "sid=42 dark</script>");
}

#[test]
fn the_scene_decides_the_emulation_and_the_machine_does_not() {
    let site = Site::with_page(
        "<script>document.title = [
           matchMedia('(prefers-color-scheme: dark)').matches, navigator.language, (1234.5).toLocaleString(),
           devicePixelRatio, Intl.DateTimeFormat().resolvedOptions().timeZone,
           location.hash && [new Date().getHours(), Date.now(), Intl.DateTimeFormat().format()],
         ].join(' ')</script>",
    );
    // Only a browser that the command starts itself sees these variables.
    let workspace =
        Workspace::project(&site, json!({})).with_variable("TZ", "Asia/Tokyo").with_variable("LANG", "fr_FR.UTF-8");
    assert_eq!(title(&workspace), "false en-US 1,234.5 1 UTC");

    let home = json!({
        "path": "/#clock", "colorScheme": "dark", "timeZone": "Europe/Berlin", "clock": "2026-01-31T09:00:00Z",
    });
    workspace
        .configure(json!({ "locale": "de-DE", "deviceScale": 2, "timeZone": "Asia/Tokyo", "pages": { "home": home } }));
    assert_eq!(title(&workspace), "true de-DE 1.234,5 2 Europe/Berlin 10,1769850000000,31.1.2026");
    assert!(site.requests("/").pop().unwrap().headers["accept-language"].starts_with("de-DE"));

    workspace.configure(json!({ "timeZone": "Mars/Olympus", "pages": { "home": { "path": "/" } } }));
    assert_snapshot!(workspace.line("capture other"), @"
    [stderr] [invalid-request] `Mars/Olympus` is not a time zone; expected one like Europe/Berlin
    [stderr] error [observation-failure]: nothing was captured
    [exit 1]
    ");
}

#[test]
fn the_dev_server_is_started_when_needed_and_stopped_again() {
    let port = ReservedPort::any().unwrap();
    let keys = json!({
        "baseUrl": format!("http://127.0.0.1:{}", port.number),
        "server": { "command": format!("sleep 0.3; python3 -m http.server {} --bind 127.0.0.1", port.number) },
    });
    let workspace = project(&Site::with_page(""), keys);
    workspace.write("index.html", "<title>served</title>");
    assert_eq!(title(&workspace), "served");
    eventually("the server is gone", || workspace.leftovers().is_empty());

    workspace.configure(json!({ "server": { "command": "echo port is taken; exit 4" } }));
    assert_snapshot!(workspace.line("check"), @"
    Check: BLOCKED
    Blocker: candidate-capture-failed - navigation-failure: `server.command` ended with exit status: 4; make it serve http://127.0.0.1:[port]. It last printed: port is taken
    [exit 3]
    ");
}

#[test]
fn a_page_that_lacks_its_files_or_throws_is_captured_with_a_warning() {
    let site = Site::with_page(
        "<script src=/app.js?key=1></script><script>start()</script>
         <script>fetch('/me'); fetch('/orders')</script><p>Loading",
    );
    site.route("/me", Reply::default().status(401)).route("/orders", Reply::default().status(500));
    let workspace = project(&site, json!({}));
    assert_snapshot!(workspace.transcript(&["capture baseline", "check"]), @"
    $ capture baseline
        Captured 1 scene as `baseline`
          note  the page may be broken: 2 requests failed: http://127.0.0.1:[port]/app.js, http://127.0.0.1:[port]/orders (in home@desktop)
          note  the page may be broken: a script stopped with ReferenceError: start is not defined (in home@desktop)
        Next: look at it with `view`, then run `approve baseline`
        [exit 0]
    $ check
        Check: REVIEW_REQUIRED
        1 of 1 scene must be looked at
          look  `baseline` is not approved; look at it, then run `approve baseline`
          note  the page may be broken: 2 requests failed: http://127.0.0.1:[port]/app.js, http://127.0.0.1:[port]/orders
          note  the page may be broken: a script stopped with ReferenceError: start is not defined
        Inspect: frontend-observer show [id]
        [exit 2]
    ");
    site.route("/app.js", Reply::new("function start() {}")).route("/orders", Reply::new("[]"));
    assert_snapshot!(workspace.line("check"), @"
    Check: REVIEW_REQUIRED
    1 of 1 scene must be looked at
      look  `baseline` is not approved; look at it, then run `approve baseline`
    Inspect: frontend-observer show [id]
    [exit 2]
    ");
}
