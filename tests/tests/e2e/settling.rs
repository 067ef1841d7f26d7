//! A capture shows the page's final state, or says why it cannot.

use std::sync::Mutex;

use insta::assert_snapshot;
use observer_tests::{Outcome, Reply, Site, repository};
use serde_json::json;

use crate::common::{column, evidence, observe, project, side_by_side};

const BOX: &str =
    "<div id=it style='height:10px;background:teal'></div><script>const grow = () => it.style.height = '50px'</script>";

/// Asserts that the capture is complete, and shows `#it` at its final height of 50.
#[track_caller]
fn settles(site: &Site) {
    let manifest = observe(site, "").exits(0).manifest();
    assert_eq!(manifest["diagnostics"], json!([]));
    assert_eq!(evidence(&manifest, "it", "geometry")["height"], 50);
}

fn scripted(script: &str) -> Site {
    let site = Site::with_page(&format!("{BOX}<script>{script}</script>"));
    site.route("/slow", Reply::new("done").after_ms(400));
    site
}

#[test]
fn timers_and_chains_of_requests_are_awaited() {
    settles(&scripted(
        "setTimeout(() => fetch('/slow').then(() => setTimeout(() => fetch('/slow?2').then(grow), 300)), 300)",
    ));
    settles(&scripted(
        "let h = 10; const t = setInterval(() => { it.style.height = (h += 10) + 'px';
         if (h == 50) clearInterval(t) }, 250)",
    ));
    settles(&scripted(
        "let h = 10; (function step() { it.style.height = ++h + 'px';
         if (h < 50) requestAnimationFrame(step) })()",
    ));
}

#[test]
fn frames_and_workers_are_awaited() {
    let site = scripted(
        "onmessage = grow;
         onload = () => document.body.append(Object.assign(document.createElement('iframe'), { src: `//localhost:${location.port}/frame` }))",
    );
    settles(site.route(
        "/frame",
        Reply::new("<script>setTimeout(() => fetch('/slow').then(() => parent.postMessage(1, '*')), 200)</script>"),
    ));
    let site = scripted("new Worker('/worker.js').onmessage = grow");
    settles(site.route("/worker.js", Reply::new("fetch('/slow').then(() => postMessage(1))")));
}

#[test]
fn streams_and_polls_are_not_awaited() {
    let site = scripted(
        "new EventSource('/live'); fetch('/poll'); fetch('/open');
         setInterval(() => fetch('/tick?' + Date.now()), 30); fetch('/slow').then(grow)",
    );
    site.route("/live", Reply::new("").header("Content-Type", "text/event-stream").staying_open())
        .route("/open", Reply::new("[").staying_open());
    settles(site.route("/poll", Reply::new("").after_ms(60_000)).route("/tick", Reply::new("").after_ms(50)));
}

#[test]
fn a_slow_request_is_awaited_while_the_page_looks_busy() {
    let site = scripted("it.ariaBusy = true; fetch('/report').then(grow)");
    settles(site.route("/report", Reply::new("done").after_ms(6000)));
}

#[test]
fn animations_end_in_shadow_roots_too() {
    let inner = "<style>@keyframes grow { to { height: 50px } } @keyframes spin { to { rotate: 1turn } }</style>\
                 <div style='height:10px;animation:grow 60s 5s forwards'><p style='margin:0;animation:spin 1s infinite'>x</div>";
    settles(&Site::with_page(&format!(
        "<div id=it><template shadowrootmode=open>{inner}</template></div><input autofocus>"
    )));
}

#[test]
fn lazy_images_redirects_and_dialogs_do_not_get_in_the_way() {
    let site = Site::with_page(
        "<script>alert(1); confirm(2); prompt(3); onbeforeunload = () => 'stay';
         setTimeout(() => location = '/next', 200)</script>",
    );
    site.route("/next", Reply::new("<p style='height:9000px'></p><img id=it loading=lazy src=/a.svg>"));
    settles(
        site.route(
            "/a.svg",
            Reply::new("<svg xmlns='http://www.w3.org/2000/svg' width='50' height='50'/>").after_ms(300),
        ),
    );
}

#[test]
fn a_page_that_never_rests_is_captured_and_says_what_moved() {
    let site = scripted(
        "const { port1, port2 } = new MessageChannel(); let count = 0;
         port1.onmessage = () => port2.postMessage(it.textContent = count++); port2.postMessage(0)",
    );
    let observed = observe(&site, "--timeout 6000").exits(0);
    assert_eq!(observed.label("State"), "partial");
    assert_snapshot!(observed.manifest()["diagnostics"][0]["message"].as_str().unwrap(), @"the page was captured before it came to rest: div#it kept changing; mask it or stop it");
}

#[test]
fn what_never_rests_under_a_mask_is_not_awaited() {
    let site = scripted("it.style.height = '30px'; setInterval(() => it.textContent = performance.now(), 20)");
    assert_snapshot!(project(&site, json!({ "mask": ["#it"] })).approved().line("check"), @"
    Check: PASS
    1 scene passed
    Inspect: frontend-observer show [id]
    [exit 0]
    ");
}

/// The colour of one pixel of a picture that a capture has taken.
fn pixel(captured: &Outcome, name: &str, [x, y]: [usize; 2]) -> [u8; 3] {
    column(&std::fs::read(format!("{}/{name}", captured.artifact())).unwrap(), x)[y]
}

#[test]
fn an_overflowing_right_to_left_page_is_not_blank() {
    let site = Site::with_page(
        "<html dir=rtl><body style='margin:0'><div style='width:3000px;height:900px;background:#00f'>
         <div style='width:100px;height:900px;background:#f00'>",
    );
    let captured = project(&site, json!({})).line("capture baseline --json").exits(0);
    assert_eq!(pixel(&captured, "screenshot.png", [750, 10]), [255, 0, 0]);
    assert_eq!(pixel(&captured, "full-page.png", [2950, 850]), [255, 0, 0]);
    assert_eq!(pixel(&captured, "full-page.png", [10, 850]), [0, 0, 255]);
}

#[test]
fn picturing_the_whole_page_does_not_resize_it() {
    let site = Site::with_page(
        "<style>p { margin: 0; height: 2000px; background: #0f0 }
         @media (max-width: 500px) { p { background: red } } p { transition: 60s }</style>
         <p></p><script>onresize = () => fetch('/resized')</script>",
    );
    let captured = project(&site, json!({})).line("capture baseline --json").exits(0);
    assert_eq!(pixel(&captured, "full-page.png", [400, 1900]), [0, 255, 0]);
    assert!(site.requests("/resized").is_empty());
}

#[test]
fn below_the_fold_a_canvas_has_ended_and_revealed_content_is_shown() {
    let site = Site::with_page(
        "<body style='margin:0'><div style='height:1500px'></div><canvas id=c width=200 height=50 style='display:block'></canvas>
         <div style='content-visibility:auto'><div id=late style='height:50px'></div></div>
         <script>const start = Date.now(), pen = c.getContext('2d'); pen.fillStyle = '#0f0';
         (function draw() { const done = Math.min(1, (Date.now() - start) / 1200);
         pen.fillRect(0, 0, 200 * done, 50); if (done < 1) requestAnimationFrame(draw) })();
         new IntersectionObserver(([seen]) => { if (seen.isIntersecting) late.style.background = '#00f' }).observe(late)</script>",
    );
    let captured = project(&site, json!({ "clock": "2026-01-31T09:00:00Z" })).line("capture baseline --json").exits(0);
    assert_eq!(pixel(&captured, "full-page.png", [199, 1520]), [0, 255, 0]);
    assert_eq!(pixel(&captured, "full-page.png", [10, 1570]), [0, 0, 255]);
}

#[test]
fn thirty_checks_of_a_lively_page_on_a_loaded_machine_all_pass() {
    let site = Site::of_folder(&repository().join("fixtures/lively"));
    let random = Mutex::new(fastrand::Rng::with_seed(5));
    site.handle("/sales", move |_| Reply::new("[12, 30, 22, 41, 35]").after_ms(random.lock().unwrap().u64(20..400)));
    let workspace = project(&site, json!({ "targets": [{ "name": "list", "selector": "ul" }] })).approved();
    std::thread::scope(|scope| {
        let checking = scope.spawn(|| side_by_side(0..3, |_| workspace.succeeds(&["check"; 10])));
        while !checking.is_finished() {
            std::hint::spin_loop();
        }
    });
}
