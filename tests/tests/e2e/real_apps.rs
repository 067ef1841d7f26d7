//! Steps, logins, emulation, a dev server, and what `init` proposes.

use observer_tests::{Reply, Site, Workspace, repository};
use serde_json::{Value, json};

/// Captures with these keys, and gives the title that the page ends up with.
#[track_caller]
fn title(workspace: &Workspace) -> Value {
    workspace.run(&["capture", "baseline", "--replace"]).exits(0).manifest()["pageEvidence"]["title"]["value"].clone()
}

#[test]
fn steps_act_as_a_person_would() {
    let site = Site::with_page(
        "<style>#menu a { display: none } #menu:hover a { display: inline }</style><div id=menu>Menu <a href=/form>Form</a></div>",
    );
    site.route("/form", Reply::new(
        "<meta charset=utf-8><form onsubmit='event.preventDefault(); setTimeout(() => done.hidden = false, 2200)'><input id=q value=old onkeyup='keys++'></form>
         <input id=empty value=old><select id=size onchange='chosen = value'><option>S<option value=l>Large</select><input id=wide>
         <p id=done hidden>Done</p><button id=far style='margin:2000px 0' onclick='clicked = event.isTrusted'>Far</button>
         <script>var keys = 0, chosen, clicked; onscroll = () => document.title = [q.value, keys, empty.value, wide.value, chosen, clicked, scrollY]</script>",
    ));
    let steps = json!([
        { "hover": "#menu" }, { "click": "#menu a" }, { "type": { "selector": "#q", "text": "a.'b" } }, { "press": "Enter" }, { "waitFor": "#done" },
        { "type": { "selector": "#empty", "text": "" } }, { "type": { "selector": "#wide", "text": "茶" } },
        { "select": { "selector": "#size", "value": "Large" } }, { "scroll": "#far" }, { "click": "#far" }, { "scroll": { "y": 120 } },
    ]);
    assert_eq!(title(&Workspace::project(&site, json!({ "steps": steps }))), "a.'b,5,,茶,l,true,120");
}

#[test]
fn a_step_that_cannot_be_done_says_why() {
    let site =
        Site::with_page("<i>a</i><i>b</i><button>Go</button><div class=veil style='position:fixed;inset:0'></div>");
    for (selector, reason) in [
        ("#none", "no element matches"),
        ("i", "2 visible elements match"),
        ("button", "div.veil covers the element"),
        ("a[", "'a[' is not a valid selector"),
    ] {
        let workspace = Workspace::project(&site, json!({ "timeoutMs": 9000, "steps": [{ "click": selector }] }));
        workspace
            .run(&["capture", "baseline"])
            .exits(1)
            .says(&format!("step 1 (click \"{selector}\") failed: {reason}"));
    }
}

const PASSWORD: &str = "c0rrect horse&battery";

#[test]
fn a_login_is_done_once_and_its_password_appears_nowhere() {
    let site = Site::with_page("");
    site.route("/login", Reply::new("<form action=/enter><input type=password name=p id=p></form>"));
    site.route("/enter", Reply::new("<script>localStorage.word = new URLSearchParams(location.search).get('p'); sessionStorage.tab = 7; location = '/'</script>").header("Set-Cookie", "sid=abc; HttpOnly"));
    site.handle("/", |request| match request.headers.get("cookie") {
        // A careless app, which repeats the password wherever it can.
        Some(_) => Reply::new("<h1 id=h></h1><input id=i><input type=password value=literal-secret><script>document.title = h.textContent = i.value = `in ${sessionStorage.tab} ${localStorage.word}`;
                               history.replaceState(0, '', '?p=' + encodeURIComponent(localStorage.word))</script>"),
        None => Reply::new("<title>out</title>"),
    });
    let steps = json!([{ "type": { "selector": "#p", "text": { "env": "PASSWORD" } } }, { "press": "Enter" }, { "waitFor": "h1" }]);
    let pages = json!({ "home": { "path": "/" }, "again": { "path": "/" }, "public": { "path": "/", "login": false } });
    let keys = json!({ "login": { "path": "/login", "steps": steps }, "pages": pages, "targets": [{ "name": "title", "selector": "h1" }] });
    let workspace = Workspace::project(&site, keys)
        .with_variable("PASSWORD", PASSWORD)
        .with_variable("FRONTEND_OBSERVER_LOG", "trace");
    let captured = workspace.run(&["capture", "baseline"]).exits(0);
    assert_eq!(captured.manifest()["pageEvidence"]["title"]["value"], "in 7 [secret]");
    assert_eq!(site.requests("/enter").len(), 1);
    assert_eq!(
        site.requests("/")
            .iter()
            .filter(|request| request.target == "/" && !request.headers.contains_key("cookie"))
            .count(),
        1
    );

    let mut outcomes =
        vec![captured, workspace.run(&["approve", "baseline"]).exits(0), workspace.run(&["check", "--json"]).exits(0)];
    site.route("/enter", Reply::new("oops").status(500));
    workspace.configure(json!({ "login": { "path": "/login", "steps": steps.as_array().unwrap()[..2] } }));
    outcomes.push(
        workspace
            .run(&["check"])
            .exits(3)
            .says("the login failed")
            .says("/enter?p=[secret]")
            .says("PASS  public@desktop"),
    );
    outcomes.push(workspace.run(&["log", "--json"]));
    let stored = workspace
        .files(".frontend-observer")
        .into_values()
        .map(|bytes| zstd::decode_all(bytes.as_slice()).unwrap_or(bytes));
    let printed = outcomes.into_iter().map(|outcome| outcome.stdout + &outcome.stderr);
    for text in stored.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).chain(printed) {
        assert!(["c0rrect", "battery", "literal-secret"].iter().all(|part| !text.contains(part)), "{text}");
    }
}

#[test]
fn a_playwright_storage_state_signs_a_scene_in() {
    let site = Site::with_page("<script>document.title = document.cookie + ' ' + localStorage.theme</script>");
    let workspace = Workspace::project(&site, json!({ "login": { "storageState": "auth.json" } }));
    workspace.run(&["capture", "baseline"]).exits(1).says("auth.json: there is no such file");
    let cookie = json!({ "name": "sid", "value": "42", "domain": "127.0.0.1", "path": "/", "expires": -1, "httpOnly": false, "secure": false, "sameSite": "Lax" });
    let storage = json!({ "origin": site.url(), "localStorage": [{ "name": "theme", "value": "dark</script>" }] });
    workspace.write("auth.json", json!({ "cookies": [cookie], "origins": [storage] }).to_string());
    assert_eq!(title(&workspace), "sid=42 dark</script>");
}

#[test]
fn the_scene_decides_the_emulation_and_the_machine_does_not() {
    let site = Site::with_page(
        "<script>document.title = [matchMedia('(prefers-color-scheme: dark)').matches, navigator.language, (1234.5).toLocaleString(), devicePixelRatio,
         Intl.DateTimeFormat().resolvedOptions().timeZone, location.hash && [new Date().getHours(), Date.now(), Intl.DateTimeFormat().format()]].join(' ')</script>",
    );
    let workspace =
        Workspace::project(&site, json!({})).with_variable("TZ", "Asia/Tokyo").with_variable("LANG", "fr_FR.UTF-8");
    assert_eq!(title(&workspace), "false en-US 1,234.5 1 UTC");
    let home = json!({ "path": "/#clock", "colorScheme": "dark", "timeZone": "Europe/Berlin", "clock": "2026-01-31T09:00:00Z" });
    workspace
        .configure(json!({ "locale": "de-DE", "deviceScale": 2, "timeZone": "Asia/Tokyo", "pages": { "home": home } }));
    assert_eq!(title(&workspace), "true de-DE 1.234,5 2 Europe/Berlin 10,1769850000000,31.1.2026");
    assert!(site.requests("/").pop().unwrap().headers["accept-language"].starts_with("de-DE"));
    workspace.configure(json!({ "timeZone": "Mars/Olympus", "pages": { "home": { "path": "/" } } }));
    workspace.run(&["capture", "other"]).exits(1).says("`Mars/Olympus` is not a time zone");
}

#[test]
fn the_dev_server_is_started_when_needed_and_stopped_again() {
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let command = format!("sleep 0.3; python3 -m http.server {} --bind 127.0.0.1", address.port());
    let workspace = Workspace::project(
        &Site::with_page(""),
        json!({ "baseUrl": format!("http://{address}"), "server": { "command": command } }),
    );
    workspace.write("index.html", "<title>served</title>");
    assert_eq!(title(&workspace), "served");
    observer_tests::eventually("the server is gone", || workspace.leftovers().is_empty());
    workspace.configure(json!({ "server": { "command": "echo port is taken; exit 4" } }));
    workspace.run(&["check"]).exits(3).says("`server.command` ended with exit status: 4").says("port is taken");
}

#[test]
fn a_page_that_lacks_its_files_or_throws_is_captured_with_a_warning() {
    let site = Site::with_page(
        "<script src=/app.js?key=1></script><script>start()</script><script>fetch('/me'); fetch('/orders')</script><p>Loading",
    );
    site.route("/me", Reply::default().status(401)).route("/orders", Reply::default().status(500));
    let (workspace, url) = (Workspace::project(&site, json!({})), site.url());
    let files = format!("the page may be broken: 2 requests failed: {url}/app.js, {url}/orders\n");
    let error = "the page may be broken: a script stopped with ReferenceError: start is not defined\n";
    workspace.line("capture baseline").exits(0).says(&files).says(error);
    workspace.line("check").exits(2).says(&files).says(error);
    site.route("/app.js", Reply::new("function start() {}")).route("/orders", Reply::new("[]"));
    workspace.line("check").exits(2).never_says("broken");
}

#[test]
fn init_proposes_the_parts_of_a_page_without_landmarks_and_no_selector_that_is_a_style() {
    let site = Site::with_page(
        "<aside><nav class=mt-2>Menu</nav>.</aside><nav hidden></nav><h1>Shop</h1><button class=px-4>Buy</button>",
    );
    let workspace = Workspace::default();
    workspace.run(&["init", "--url", &site.url()]).exits(0).says("then run `capture baseline`");
    let expected = [("sidebar", "aside"), ("nav", "aside nav"), ("heading", "h1"), ("button", "button")];
    assert_eq!(
        workspace.json("frontend-observer.json")["targets"],
        json!(expected.map(|(name, selector)| json!({ "name": name, "selector": selector })))
    );
    workspace.configure(json!({ "viewports": { "desktop": "800x600", "phone": "375x667" } }));
    workspace.line("capture baseline").exits(0).says("then run `approve baseline`");
    let unapproved = workspace.line("check").exits(2);
    assert_eq!(unapproved.stdout.matches("  look  `baseline` is not approved").count(), 2, "{}", unapproved.stdout);
}

#[test]
fn init_proposes_unique_targets_for_the_pages_of_a_sitemap() {
    let (site, workspace) = (Site::of_folder(&repository().join("cli/demo")), Workspace::default());
    let listing = |root: &str, entry: &str, paths: &[&str]| {
        let entries: String =
            paths.iter().map(|path| format!("<{entry}><loc> https://shop.test{path} </loc></{entry}>")).collect();
        Reply::new(format!(
            "<?xml version='1.0'?><{root} xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>{entries}</{root}>"
        ))
    };
    site.route("/sitemap.xml", listing("sitemapindex", "sitemap", &["/pages.xml"]))
        .route("/pages.xml", listing("urlset", "url", &["/", "/orders.html", "/"]));
    workspace.run(&["init", "--url", &site.url(), "--sitemap"]).exits(0).says("Initialized 2 scenes");
    let config = workspace.json("frontend-observer.json");
    let shared = json!([{ "name": "sidebar", "selector": "nav" }, { "name": "topbar", "selector": "header" }, { "name": "main", "selector": "main" }]);
    assert_eq!(config["targets"], shared);
    assert_eq!(
        config["pages"],
        json!({ "home": { "path": "/", "targets": [{ "name": "cards", "selector": "div.cards" }] }, "orders": { "path": "/orders.html" } })
    );
    workspace.run(&["capture", "baseline"]).exits(0).never_says("partial");
    workspace
        .run(&["init", "--url", &site.url(), "--replace", "--sitemap", "frontend-observer.json"])
        .exits(1)
        .says("it is not XML");
}
