//! The network policy. `outside.test` is a second site of the test's own, which the browser resolves to loopback.

use std::net::TcpStream;

use insta::assert_snapshot;
use observer_capture::ReservedPort;
use observer_tests::{Outcome, Reply, Site, Workspace, eventually, table};
use serde_json::json;

use crate::common::empty_folder;

fn resolving(workspace: Workspace) -> Workspace {
    let usual = std::env::var("FRONTEND_OBSERVER_CHROME_ARGS").unwrap_or_default();
    let flags = format!("{usual} '--host-resolver-rules=MAP outside.test 127.0.0.1'");
    workspace.with_variable("FRONTEND_OBSERVER_CHROME_ARGS", &flags)
}

struct Sites {
    inside: Site,
    outside: Site,
    /// The origin by which the browser knows the outside site.
    there: String,
}

impl Sites {
    /// The inside page runs `script`, in which `there` is the address of the outside site.
    fn new(script: &str) -> Self {
        let outside = Site::with_page("<p>outside");
        let there = format!("http://outside.test:{}", outside.port);
        let inside = Site::with_page(&format!("<body><script>const there = '{there}/'; {script}</script>"));
        inside
            .route("/hop", Reply::redirect("/hop2"))
            .route("/hop2", Reply::redirect(&format!("{there}/")))
            .route("/worker.js", Reply::new(format!("fetch('{there}/', {{ mode: 'no-cors' }})")))
            .route("/frame", Reply::new(format!("<img src='{there}/'>")));
        Self { inside, outside, there }
    }

    fn observe(&self, flags: &str) -> Outcome {
        resolving(Workspace::default()).line(&format!("observe --url {} {flags}", self.inside.url()))
    }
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
    let refusals = ROUTES.map(|script| {
        let sites = Sites::new(script);
        let refusal = sites.observe("").naming(&sites.there, "there");
        assert_eq!(sites.outside.connections(), 0, "{script}");
        (script, refusal)
    });
    assert_snapshot!(table(refusals), @"
    new Image().src = there
        [stderr] [prohibited-subresource-request] the page requested [there]/, which is not on loopback; pass `--allow-origin [there]`, or `--block-external` to capture without it
        [exit 1]
    fetch('/hop', { mode: 'no-cors' })
        [stderr] [prohibited-subresource-request] the page requested [there]/, which is not on loopback; pass `--allow-origin [there]`, or `--block-external` to capture without it
        [exit 1]
    document.write(`<iframe src='${there}'></iframe>`)
        [stderr] [prohibited-subresource-request] the page requested [there]/, which is not on loopback; pass `--allow-origin [there]`, or `--block-external` to capture without it
        [exit 1]
    document.write(`<iframe sandbox src='//localhost:${location.port}/frame'></iframe>`)
        [stderr] [prohibited-subresource-request] the page requested [there]/, which is not on loopback; pass `--allow-origin [there]`, or `--block-external` to capture without it
        [exit 1]
    new WebSocket(there.replace('http', 'ws'))
        [stderr] [prohibited-subresource-request] the page requested ws://outside.test:[port]/, which is not on loopback; pass `--allow-origin [there]`, or `--block-external` to capture without it
        [exit 1]
    open(there)
        [stderr] [prohibited-subresource-request] the page requested [there]/, which is not on loopback; pass `--allow-origin [there]`, or `--block-external` to capture without it
        [exit 1]
    new Worker('/worker.js'); setTimeout(() => {}, 1500)
        [stderr] [prohibited-subresource-request] the page requested [there]/, which is not on loopback; pass `--allow-origin [there]`, or `--block-external` to capture without it
        [exit 1]
    new SharedWorker('/worker.js'); setTimeout(() => {}, 1500)
        [stderr] [prohibited-subresource-request] the page requested [there]/, which is not on loopback; pass `--allow-origin [there]`, or `--block-external` to capture without it
        [exit 1]
    navigator.serviceWorker.register('/worker.js'); setTimeout(() => {}, 1500)
        [stderr] [prohibited-subresource-request] the page requested [there]/, which is not on loopback; pass `--allow-origin [there]`, or `--block-external` to capture without it
        [exit 1]
    ");
}

#[test]
fn blocking_goes_on_without_contact_and_allowing_makes_contact() {
    let sites = Sites::new(&format!("{}; document.write(`<link rel=preconnect href='${{there}}'>`)", ROUTES.join(";")));
    let manifest = sites.observe("--block-external").exits(0).manifest();
    assert_snapshot!(manifest["diagnostics"][0]["message"].as_str().unwrap().replace(&sites.there, "[there]"), @"requests to [there] were blocked; `allowOrigins` or `--allow-origin` lets them through");
    let workspace = resolving(Workspace::project(&sites.inside, json!({}))).approved();
    let checked = workspace.line("check").exits(0).naming(&sites.there, "there");
    // The later notes are about how the page's scripts take this, which depends on their timing.
    assert_snapshot!(checked.stdout.lines().find(|line| line.starts_with("  note")).unwrap(), @"  note  requests to [there] were blocked; `allowOrigins` or `--allow-origin` lets them through");
    sites.observe("--allow-origin http://outside.test:1").exits(1);
    assert_eq!(sites.outside.connections(), 0);

    sites.observe(&format!("--allow-origin {}", sites.there)).exits(0);
    assert!(sites.outside.requests("/").iter().any(|request| request.headers.contains_key("sec-websocket-key")));
    workspace.configure(json!({ "allowOrigins": [sites.there] }));
    workspace.line("capture open").exits(0).never_says("were blocked");
}

#[test]
fn the_page_itself_may_never_leave() {
    let refusals = ["location = '/hop'", "onload = () => setTimeout(() => location = there, 100)"].map(|script| {
        let sites = Sites::new(script);
        let refusal = sites.observe("--block-external");
        assert_eq!(sites.outside.connections(), 0, "{script}");
        (script, refusal)
    });
    assert_snapshot!(table(refusals), @"
    location = '/hop'
        [stderr] [prohibited-redirect] http://127.0.0.1:[port]/hop2 leads to http://outside.test:[port]/, which is not on loopback; if that is intended, pass `--allow-origin http://outside.test:[port]`
        [exit 1]
    onload = () => setTimeout(() => location = there, 100)
        [stderr] [prohibited-redirect] http://127.0.0.1:[port]/ leads to http://outside.test:[port]/, which is not on loopback; if that is intended, pass `--allow-origin http://outside.test:[port]`
        [exit 1]
    ");
}

#[test]
fn headers_go_to_the_page_s_own_origin_alone() {
    let Sites { inside, outside, there } = Sites::new("fetch('/hop', { mode: 'no-cors' }); new Image().src = there");
    let keys = json!({
        "allowOrigins": [there],
        "headers": { "X-Token": { "env": "TOKEN" } },
        "cookies": [{ "name": "consent", "value": "yes" }],
    });
    let workspace = resolving(Workspace::project(&inside, keys));
    assert_snapshot!(workspace.line("capture baseline"), @"
    [stderr] [invalid-request] the config needs the variable TOKEN; set it and try again
    [stderr] error [observation-failure]: nothing was captured
    [exit 1]
    ");
    workspace.with_variable("TOKEN", "t0ken-value").line("capture baseline").exits(0);
    for request in inside.requests("/") {
        assert_eq!(request.headers["x-token"], "t0ken-value");
        assert_eq!(request.headers["cookie"], "consent=yes");
    }
    assert!(outside.connections() > 0);
    for request in outside.requests("/") {
        assert_eq!(request.headers.get("x-token"), None);
    }
}

#[test]
fn an_untrusted_certificate_is_named_and_can_be_accepted() {
    let workspace = empty_folder();
    let make_certificate =
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost";
    workspace.tool("sh", &["-c", make_certificate]).exits(0);
    workspace.write("page.html", "<p>secure");
    let port = ReservedPort::any().unwrap();
    let address = format!("127.0.0.1:{}", port.number);
    let serve = ["s_server", "-quiet", "-WWW", "-key", "key.pem", "-cert", "cert.pem", "-accept", &address];
    let _server = workspace.background("openssl", &serve);
    eventually("openssl listens", || TcpStream::connect(&address).is_ok());

    let observe = format!("observe --url https://{address}/page.html");
    assert_snapshot!(workspace.transcript(&[&observe, &format!("{observe} --accept-insecure-certs")]), @"
    $ observe --url https://127.0.0.1:[port]/page.html
        [stderr] [navigation-failure] https://127.0.0.1:[port]/page.html did not load (net::ERR_CERT_AUTHORITY_INVALID): its certificate is not trusted; if it is a development certificate, pass `--accept-insecure-certs` or set `acceptInsecureCerts`
        [exit 1]
    $ observe --url https://127.0.0.1:[port]/page.html --accept-insecure-certs
        Observation: [id]
        State: complete
        Artifact: [tmp]/project/observations/[id]
        Targets: 0
        Diagnostics: 0
        [exit 0]
    ");
}
