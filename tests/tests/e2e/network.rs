//! The network policy. `outside.test` is a second site of the test's own, which the browser resolves to loopback.

use std::process::Stdio;

use observer_tests::{Outcome, Reply, Site, Workspace, eventually};
use serde_json::json;

fn resolving(workspace: Workspace) -> Workspace {
    let usual = std::env::var("FRONTEND_OBSERVER_CHROME_ARGS").unwrap_or_default();
    workspace.with_variable(
        "FRONTEND_OBSERVER_CHROME_ARGS",
        &format!("{usual} '--host-resolver-rules=MAP outside.test 127.0.0.1'"),
    )
}

/// A site whose page runs `script` with `there` as the address of the other site.
fn pair(script: &str) -> (Site, Site, String) {
    let outside = Site::with_page("<p>outside");
    let origin = format!("http://outside.test:{}", outside.port);
    let site = Site::with_page(&format!("<body><script>const there = '{origin}/'; {script}</script>"));
    let fetching = Reply::new(format!("fetch('{origin}/', {{ mode: 'no-cors' }})"));
    site.route("/hop", Reply::redirect("/hop2"))
        .route("/hop2", Reply::redirect(&format!("{origin}/")))
        .route("/worker.js", fetching);
    site.route("/frame", Reply::new(format!("<img src='{origin}/'>")));
    (site, outside, origin)
}

fn observe(site: &Site, flags: &[&str]) -> Outcome {
    resolving(Workspace::default()).run(&[&["observe", "--url", &site.url()], flags].concat())
}

/// The pause gives a worker's process time to start, which no page event announces.
const ROUTES: [&str; 9] = [
    "new Image().src = there",
    "fetch('/hop', { mode: 'no-cors' })",
    "document.write(`<iframe src='${there}'></iframe>`)",
    "document.write(`<iframe sandbox src='//localhost:${location.port}/frame'></iframe>`)",
    "new WebSocket(there.replace('http', 'ws'))",
    "open(there)",
    "new Worker('/worker.js'); setTimeout(() => {}, 1500)",
    "new SharedWorker('/worker.js'); setTimeout(() => {}, 1500)",
    "navigator.serviceWorker.register('/worker.js'); setTimeout(() => {}, 1500)",
];

#[test]
fn every_route_out_fails_an_observation_before_contact() {
    for script in ROUTES {
        let (site, outside, origin) = pair(script);
        let refused = observe(&site, &[]);
        assert!(refused.stderr.starts_with("[prohibited-subresource-request]"), "{script}: {refused:?}");
        refused.exits(1).says(&format!("--allow-origin {origin}")).says("--block-external");
        assert_eq!(outside.connections(), 0, "{script}");
    }
}

#[test]
fn blocking_goes_on_without_contact_and_allowing_makes_contact() {
    let (site, outside, origin) =
        pair(&format!("{}; document.write(`<link rel=preconnect href='${{there}}'>`)", ROUTES.join(";")));
    let manifest = observe(&site, &["--block-external"]).exits(0).manifest();
    assert!(
        manifest["diagnostics"][0]["message"].as_str().unwrap().contains(&format!("requests to {origin} were blocked"))
    );
    let workspace = resolving(Workspace::project(&site, json!({}))).approved();
    workspace.run(&["check"]).exits(0).says("were blocked");
    observe(&site, &["--allow-origin", "http://outside.test:1"]).exits(1);
    assert_eq!(outside.connections(), 0);

    observe(&site, &["--allow-origin", &origin]).exits(0);
    assert!(outside.requests("/").iter().any(|request| request.headers.contains_key("sec-websocket-key")));
    workspace.configure(json!({ "allowOrigins": [origin] }));
    workspace.run(&["capture", "open"]).exits(0).never_says("were blocked");
}

#[test]
fn the_page_itself_may_never_leave() {
    for script in ["location = '/hop'", "onload = () => setTimeout(() => location = there, 100)"] {
        let (site, outside, _) = pair(script);
        observe(&site, &["--block-external"]).exits(1).says("[prohibited-redirect]");
        assert_eq!(outside.connections(), 0);
    }
}

#[test]
fn headers_go_to_the_page_s_own_origin_alone() {
    let (site, outside, origin) = pair("fetch('/hop', { mode: 'no-cors' }); new Image().src = there");
    let keys = json!({ "allowOrigins": [origin], "headers": { "X-Token": { "env": "TOKEN" } }, "cookies": [{ "name": "consent", "value": "yes" }] });
    let workspace = resolving(Workspace::project(&site, keys));
    workspace.run(&["capture", "baseline"]).exits(1).says("needs the variable TOKEN");
    workspace.with_variable("TOKEN", "t0ken-value").run(&["capture", "baseline"]).exits(0);
    assert!(
        site.requests("/")
            .iter()
            .all(|request| request.headers["x-token"] == "t0ken-value" && request.headers["cookie"] == "consent=yes")
    );
    assert!(
        outside.connections() > 0
            && outside.requests("/").iter().all(|request| !request.headers.contains_key("x-token"))
    );
}

#[test]
fn an_untrusted_certificate_is_named_and_can_be_accepted() {
    let workspace = Workspace::default();
    let key = [
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-keyout",
        "key.pem",
        "-out",
        "cert.pem",
        "-subj",
        "/CN=localhost",
    ];
    assert!(workspace.program("openssl", &key).output().unwrap().status.success());
    workspace.write("page.html", "<p>secure");
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let serve = ["s_server", "-quiet", "-WWW", "-key", "key.pem", "-cert", "cert.pem", "-accept", &address];
    let mut server = workspace.program("openssl", &serve).stderr(Stdio::null()).spawn().unwrap();
    eventually("openssl listens", || std::net::TcpStream::connect(&address).is_ok());
    let url = format!("https://{address}/page.html");
    let (refused, accepted) = (
        workspace.run(&["observe", "--url", &url]),
        workspace.run(&["observe", "--url", &url, "--accept-insecure-certs"]),
    );
    server.kill().and_then(|()| server.wait()).unwrap();
    refused.exits(1).says("its certificate is not trusted").says("--accept-insecure-certs");
    accepted.exits(0).says("State: complete");
}
