//! What a page is waiting for is awaited, and what was given up is never a pass.

use std::net::TcpListener;
use std::time::Duration;

use insta::assert_snapshot;
use observer_tests::{Reply, Site};
use serde_json::json;
use tokio_tungstenite::tungstenite::{Message, accept};

use crate::common::edits::{verdict, verdict_on};
use crate::common::{column, project, side_by_side};

/// A page whose script calls `show` late. Its edit is in what that shows.
fn late(script: &str) -> String {
    format!("<p id=out></p><script>const show = () => out.textContent = '«Paid|Due»'; {script}</script>")
}

/// The port of a WebSocket server that greets at once, and sends its data later.
fn slow_socket() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut socket in listener.incoming().flatten().filter_map(|stream| accept(stream).ok()) {
            let _ = socket.send(Message::text("hello"));
            std::thread::sleep(Duration::from_millis(1200));
            let _ = socket.send(Message::text("data"));
        }
    });
    port
}

/// A moment of silence, as a WAV file.
fn silence() -> Vec<u8> {
    let format = [1, 0, 1, 0, 0x40, 0x1f, 0, 0, 0x40, 0x1f, 0, 0, 1, 0, 8, 0];
    [
        b"RIFF",
        &836_u32.to_le_bytes()[..],
        b"WAVEfmt ",
        &16_u32.to_le_bytes(),
        &format,
        b"data",
        &800_u32.to_le_bytes(),
        &[128; 800],
    ]
    .concat()
}

#[test]
fn data_from_sockets_workers_videos_and_slow_requests_is_awaited() {
    let scripts = [
        format!(
            "new WebSocket('ws://127.0.0.1:{}').onmessage = ({{ data }}) => data == 'data' && show()",
            slow_socket()
        ),
        "new Worker('/worker.js').onmessage = show".into(),
        "navigator.serviceWorker.onmessage = show; navigator.serviceWorker.register('/service.js');
         navigator.serviceWorker.ready.then(({ active }) => active.postMessage(1))"
            .into(),
        "onload = () => setTimeout(() => document.body.append(Object.assign(document.createElement('video'),
           { src: '/clip', onloadeddata: show })), 50)"
            .into(),
        "fetch('/api/events').then(show)".into(),
        "fetch('/api/report').then(show)".into(),
        "out.textContent = 'Loading…'; setTimeout(show, 4000)".into(),
    ];
    let verdicts = side_by_side(scripts, |script| {
        let site = Site::with_page("");
        site.route("/worker.js", Reply::new("setTimeout(() => postMessage(1), 1200)"))
            .route(
                "/service.js",
                Reply::new("onmessage = ({ source }) => setTimeout(() => source.postMessage(1), 1200)"),
            )
            .route("/clip", Reply::new(silence()).header("Content-Type", "audio/wav").after_ms(1200))
            .route("/api/events", Reply::new("").after_ms(3000))
            .route("/api/report", Reply::new("").after_ms(6500));
        verdict_on(&site, json!({}), &late(&script), "")
    });
    assert_eq!(verdicts, [r#"FAIL: text "Paid" -> "Due""#; 7]);
}

#[test]
fn a_request_that_is_given_up_needs_a_review_until_a_mock_settles_it() {
    let site = Site::with_page("<p>Orders</p><script>fetch('/api/orders?key=1')</script>");
    site.route("/api/orders", Reply::new("").after_ms(600_000));
    let workspace = project(&site, json!({ "timeoutMs": 10_000 }));
    workspace.line("capture baseline").exits(0);
    workspace.line("approve baseline").exits(0).says("the page may be incomplete");
    assert_snapshot!(workspace.line("check"), @"
    Check: REVIEW_REQUIRED
    1 of 1 scene must be looked at
      look  the page may be incomplete: http://127.0.0.1:[port]/api/orders did not finish; answer it in `mocks`, or raise `timeoutMs`
    Inspect: frontend-observer show [id]
    [exit 2]
    ");

    workspace.configure(json!({ "mocks": [{ "url": "/api/orders", "pending": true }] }));
    workspace.succeeds(&["capture baseline --replace", "approve baseline", "check"]);
}

#[test]
fn an_idle_stream_is_no_reason_for_a_review() {
    let site = Site::with_page("");
    site.route("/live", Reply::new("").header("Content-Type", "text/event-stream").staying_open())
        .route("/poll", Reply::new("").after_ms(600_000));
    assert_snapshot!(verdict_on(&site, json!({}), &late("new EventSource('/live'); fetch('/poll'); show()"), ""), @r#"FAIL: text "Paid" -> "Due""#);
}

#[test]
fn what_never_ends_is_captured_the_same_way_each_time_and_what_ends_is_captured_at_its_end() {
    let scripts = [
        // Carousels stay at their first slide.
        "show(); let at = 0; const next = () => { out.textContent = `Slide ${++at}`; setTimeout(next, 700) }; setTimeout(next, 700)",
        "show(); let at = 0; setInterval(() => out.textContent = `Slide ${++at}`, 3000)",
        "show(); out.style = 'width:50px;margin:50px'; (function spin() { out.style.rotate = `${Date.now() / 10 % 360}deg`; requestAnimationFrame(spin) })()",
        "show(); const pen = document.body.appendChild(document.createElement('canvas')).getContext('2d'), start = performance.now();
         (function draw() { pen.reset(); pen.fillRect((performance.now() - start) / 7 % 200, Math.random() * 99, 9, 9); requestAnimationFrame(draw) })()",
        // These come to an end, or stop changing the page.
        "let left = 5; const timer = setInterval(() => --left ? out.textContent = left : (clearInterval(timer), show()), 1000)",
        "setInterval(show, 1500)",
        "const start = Date.now(); (function wait() { Date.now() - start > 5000 ? show() : requestAnimationFrame(wait) })()",
    ];
    let verdicts = scripts.map(|script| verdict(&late(script), ""));
    assert_eq!(verdicts, [r#"FAIL: text "Paid" -> "Due""#; 7]);
}

#[test]
fn the_clock_also_stands_for_temporal() {
    let page = "<p id=out></p><script>out.textContent = Temporal.Now.plainDateTimeISO().toString() + '«|!»'</script>";
    assert_snapshot!(verdict_on(&Site::with_page(""), json!({ "clock": "2026-01-31T09:00:00Z" }), page, ""), @r#"FAIL: text "2026-01-31T09:00:00" -> "2026-01-31T09:00:00!""#);
}

#[test]
fn an_svg_that_grows_in_is_captured_at_its_end_as_a_background_too() {
    let badge = "%3Csvg xmlns='http://www.w3.org/2000/svg'%3E%3Ccircle cx='30' cy='30' r='0'%3E\
                 %3Canimate attributeName='r' values='0;25' dur='1s' fill='freeze'/%3E%3C/circle%3E%3C/svg%3E";
    let site = Site::with_page(&format!(
        "<body style='margin:0'><div style=\"height:60px;background:url(&quot;data:image/svg+xml,{badge}&quot;)\">"
    ));
    let captured = project(&site, json!({})).line("capture baseline --json").exits(0);
    let png = std::fs::read(format!("{}/full-page.png", captured.artifact())).unwrap();
    assert_eq!(column(&png, 30)[30], [0, 0, 0]);
}
