//! The viewer's routes and guards, over plain HTTP.

use insta::assert_snapshot;
use observer_tests::{Viewer, Workspace};
use serde_json::{Value, json};

use crate::common::shop::{approved_shop, page, shop};
use crate::common::{image, prebuilt};

const TOKEN: &str = "x-frontend-observer-authoring-token";

fn confirmed(id: &str, association: Value, intent: Value) -> Value {
    json!({
        "annotationItemId": id, "mark": { "kind": "point", "x": 5, "y": 5 }, "association": association,
        "interpretation": { "state": "confirmed", "confirmedAt": "2026-01-31T09:00:00.000Z", "intent": intent },
    })
}

/// A confirmed request that a measure of a target grows.
fn increase(id: &str, operation: &str, target: &str, property: &str) -> Value {
    let primitive = json!({ "kind": "property-increases", "target": target, "property": property });
    let intent =
        json!({ "kind": "change", "operation": operation, "category": "requested", "contractPrimitive": primitive });
    confirmed(id, json!({ "kind": "runtime-target", "target": target }), intent)
}

fn handle(answer: &Value) -> &str {
    answer["handle"].as_str().unwrap()
}

#[test]
fn each_guard_refuses_a_write_in_its_turn() {
    let (_site, workspace) = shop();
    let viewer = Viewer::start(&workspace, "");
    let localhost = viewer.origin.replace("http://127.0.0.1", "localhost");
    let wrong = [
        ("host", localhost.as_str(), 403, "host-invalid"),
        ("origin", "http://127.0.0.1:1", 403, "origin-invalid"),
        (TOKEN, &"0".repeat(64), 403, "token-invalid"),
        ("content-type", "text/plain", 415, "media-type-invalid"),
        ("content-encoding", "gzip", 415, "media-type-invalid"),
        ("content-length", "262145", 413, "body-too-large"),
    ];
    for (index, (_, _, status, code)) in wrong.iter().enumerate() {
        let headers: Vec<_> = wrong[index..]
            .iter()
            .map(|(name, value, ..)| (*name, *value))
            .chain([("connection", "keep-alive")])
            .collect();
        let answer = viewer.send("POST /api/checks", &headers, b"{}");
        assert!(answer.head.contains("connection: close"), "{code}");
        assert_eq!(answer.refusal(*status), *code);
    }
    for (name, value, status) in [
        ("origin", "", 403),
        (TOKEN, "", 403),
        ("content-type", "", 415),
        ("content-type", "application/json; charset=utf-16", 415),
        ("content-length", "-1", 400),
        ("content-type", "Application/JSON; charset=UTF-8", 400),
        ("content-encoding", "identity", 400),
    ] {
        viewer.send("POST /api/checks", &[(name, value)], br#"{"more":1}"#).is(status);
    }
    let chunked = [b"40001\r\n", &[b' '; 0x40001][..], b"\r\n0\r\n\r\n"].concat();
    viewer.send("POST /api/checks", &[("content-length", ""), ("transfer-encoding", "chunked")], &chunked).is(413);
    viewer.send("POST /api/checks", &[], b"{").is(400);
    for ids in [json!([]), json!(["a", "a"])] {
        viewer.post("annotations/x/start-visual-change", json!({ "itemIds": ids })).is(400);
    }
    assert_eq!(workspace.kinds(), "");
}

#[test]
fn a_read_is_answered_only_under_the_viewers_own_name_and_with_its_guarding_headers() {
    let (_site, workspace) = shop();
    let viewer = Viewer::start(&workspace, "");
    let localhost = viewer.origin.replace("http://127.0.0.1", "localhost");
    viewer.send("GET /api/index", &[("host", "rebound.test")], b"").is(403);
    let moved = viewer.send("GET /history?kind=check", &[("host", &localhost)], b"");
    assert!(moved.status == 307 && moved.head.contains(&format!("location: {}/history?kind=check", viewer.origin)));
    for line in ["OPTIONS /api/checks", "POST /api/index", "DELETE /"] {
        let answer = viewer.send(line, &[], b"");
        assert!(
            answer.status == 405 && answer.head.contains("allow: ") && !answer.head.contains("access-control"),
            "{line}"
        );
    }
    for (line, status) in [
        ("GET /api/nothing", 404),
        ("GET /api/artifacts/%zz", 400),
        ("GET /no.js", 404),
        ("GET /any/screen", 200),
        ("HEAD /api/status", 200),
    ] {
        let answer = viewer.send(line, &[], b"");
        assert!(["nosniff", "no-store", "frame-ancestors 'none'"].iter().all(|it| answer.head.contains(it)), "{line}");
        answer.is(status);
    }
}

#[test]
fn a_port_in_use_or_a_missing_folder_is_named() {
    let (site, workspace) = shop();
    let port = site.port.to_string();
    assert_snapshot!(workspace.run(&["view", "--no-open", "--port", &port]).naming(&port, "port"), @"
    [stderr] [viewer-port-unavailable] port [port]: Address already in use (os error 98); choose another with `--port`
    [exit 1]
    ");
    assert_snapshot!(workspace.line("view --root nowhere"), @"
    [stderr] [viewer-root-invalid] nowhere is not a folder; give one that holds manifests
    [exit 1]
    ");
}

#[test]
fn only_an_unused_code_from_the_terminal_gives_the_token() {
    let (_site, workspace) = shop();
    let mut viewer = Viewer::start(&workspace, "");
    assert_eq!(viewer.get("authoring/session").is(200), json!({ "ok": true, "enabled": true }));
    let [replaced, code] = [(); 2].map(|()| json!({ "code": viewer.invitation().split_once("#code=").unwrap().1 }));
    for wrong in [replaced, json!({ "code": "" })] {
        viewer.post("authoring/session", wrong).is(403);
    }
    viewer
        .send("POST /api/authoring/session", &[("origin", "http://127.0.0.1:1")], code.to_string().as_bytes())
        .is(403);
    assert_eq!(viewer.post("authoring/session", code.clone()).is(200)["token"].as_str().unwrap().len(), 64);
    viewer.post("authoring/session", code).is(403);
}

#[test]
fn nothing_is_read_without_the_token_and_the_key_of_pictures_cannot_write() {
    let project = prebuilt::landed();
    project.line("bundle --output b.zip").exits(0);
    for flags in ["", "b.zip", "--root .frontend-observer/evidence"] {
        let mut viewer = Viewer::start(&project, flags);
        let picture = format!("media/{}/screenshot", viewer.newest("observation"));
        for route in ["status", "index", "acts", "bundle", "overview", &picture, &format!("{picture}?key=0")] {
            assert_eq!(viewer.send(&format!("GET /api/{route}"), &[(TOKEN, "")], b"").refusal(403), "token-invalid");
        }
        let code = json!({ "code": viewer.invitation().split_once("#code=").unwrap().1 });
        let session = viewer.post("authoring/session", code);
        assert!(!session.head.contains("set-cookie"));
        let key = session.is(200)["key"].as_str().unwrap().to_owned();
        viewer.send(&format!("GET /api/{picture}?key={key}"), &[(TOKEN, "")], b"").is(200);
        viewer.send(&format!("POST /api/checks?key={key}"), &[(TOKEN, &key)], b"{}").is(403);
    }
}

#[test]
fn without_input_each_used_link_is_followed_by_a_new_one() {
    let (_site, workspace) = shop();
    let mut viewer = Viewer::start(&workspace, "");
    let mut link = viewer.invitation();
    for _ in 0..2 {
        link = viewer.invitation_without_input(&link);
    }
    let refusal = viewer.send("GET /api/status", &[(TOKEN, "")], b"").is(403);
    assert_eq!(refusal["error"], "you are not signed in; open the last link that `frontend-observer view` has printed");
}

#[test]
fn a_change_runs_through_the_routes_of_the_original() {
    let (site, workspace) = approved_shop();
    let viewer = Viewer::start(&workspace, "");
    let source = viewer.newest("observation");
    let items = [increase("taller", "resize", "header", "height"), increase("down", "move", "main", "y")];
    viewer.post("annotations", json!({ "sourceHandle": source, "items": [{}] })).is(422);
    let first = viewer.post("annotations", json!({ "sourceHandle": source, "items": [] })).is(201);
    let revision = json!({ "sourceHandle": source, "parentAnnotationHandle": first["handle"], "items": items });
    let saved = viewer.post("annotations", revision.clone()).is(201);
    assert_eq!(viewer.post("annotations", revision).refusal(409), "stale-parent");
    let saved = handle(&saved);
    let ids = json!(["taller", "down"]);
    assert_eq!(viewer.get(&format!("annotations/{saved}/view")).is(200)["source"]["mediaRole"], "screenshot");
    assert!(viewer.get(&format!("media/{saved}/annotation-overlay")).head.contains("sandbox"));
    viewer
        .post(&format!("annotations/{saved}/promote-contract"), json!({ "itemIds": ["no"], "activateForCheck": false }))
        .is(422);
    let promoted = viewer
        .post(&format!("annotations/{saved}/promote-contract"), json!({ "itemIds": ids, "activateForCheck": false }))
        .is(201);
    assert_eq!(promoted["clauseCount"], 2);
    assert_eq!(promoted["activation"]["state"], "not-requested");

    let started = viewer.post(&format!("annotations/{saved}/start-visual-change"), json!({ "itemIds": ids })).is(201);
    let scope = viewer.get(&format!("artifacts/{}", handle(&started))).is(200)["artifact"]["scope"].clone();
    let again = viewer.post("visual-changes", json!({ "scope": scope })).is(201);
    assert_eq!(started["clauseCount"], 2);
    assert_eq!(again["clauseCount"], 2);
    let step = |from: &Value, name: &str, body| viewer.post(&format!("visual-changes/{}/{name}", handle(from)), body);
    assert_eq!(step(&started, "check", json!({})).refusal(409), "activation-not-configured");
    let active = step(&started, "activate", json!({})).is(200);
    assert_eq!(step(&started, "check", json!({})).refusal(409), "workflow-superseded");
    assert!(step(&active, "prepare-handoff", json!({})).is(200)["handoff"].is_object());
    let failed = step(&active, "check", json!({})).is(200);
    assert_eq!(step(&failed, "review", json!({ "decision": "accepted" })).refusal(409), "acceptance-requires-pass");
    let corrected = step(&failed, "review", json!({ "decision": "correction-requested" })).is(200);
    site.page(&page(70));
    let passed = step(&corrected, "check", json!({})).is(200);
    assert_eq!([&failed["check"]["status"], &passed["attempt"]["check"]["status"]], ["FAIL", "PASS"]);
    let accepted = step(&passed, "review", json!({ "decision": "accepted" })).is(200);
    let view = viewer.get(&format!("visual-changes/{}/view", handle(&accepted))).is(200)["view"].clone();
    assert_eq!(
        [&view["annotation"]["handle"], &view["attempts"][1]["contractEvaluation"]["status"]],
        [saved, "available"]
    );
    workspace.line("approve").exits(0);
    let governed = step(
        &accepted,
        "governance",
        json!({ "kind": "baseline-approval", "approvalHandle": viewer.newest("baseline-contract") }),
    )
    .is(200);
    assert_eq!(governed["kind"], "baseline-approval");
    workspace.line("verify").exits(0);
}

#[test]
fn a_design_runs_through_the_routes_of_the_original() {
    let workspace = prebuilt::approved();
    workspace.write("bindings.json", r#"{ "bindings": [{ "referenceRegion": "top", "runtimeTarget": "header" }] }"#);
    let viewer = Viewer::start(&workspace, "--bindings-file bindings.json");
    let capture = viewer.newest("observation");
    let viewport = viewer.get("index?family=observation").is(200)["records"][0]["viewport"].clone();
    workspace.write("design.png", viewer.get(&format!("media/{capture}/screenshot")).body);
    let flags = format!(
        "--viewport {}x{} --region top=0,0,100,70 --require 'top.height ±1'",
        viewport["width"], viewport["height"]
    );
    workspace.line(&format!("import-reference design.png {flags}")).exits(0);
    let approved =
        viewer.post(&format!("references/{}/approve", viewer.newest("external-reference")), json!({})).is(201);
    let design = handle(&approved);
    assert_eq!(viewer.get(&format!("media/{design}/source-image")).body, workspace.bytes("design.png"));
    assert_eq!(viewer.get(&format!("references/{design}/view")).is(200)["requirementAdequacy"]["status"], "adequate");
    let beside = |part| viewer.get(&format!("references/{design}/candidate/{capture}/{part}"));
    assert_eq!(beside("view").is(200)["coordinateMapping"]["scale"]["scaleX"], 1.0);
    assert_eq!(beside("bindings").is(200)["evaluation"]["bindings"][0]["status"], "bound");
    assert_eq!(beside("fidelity").is(200)["evaluation"]["requirementResults"][0]["delta"], -10.0);
    beside("fidelity?bind=none=header").is(422);

    let rectangle = json!({ "x": 0, "y": 0, "width": 100, "height": 70 });
    let region =
        json!({ "kind": "reference-region", "mode": "refine", "region": { "id": "top", "rectangle": rectangle } });
    let items = [confirmed("top", json!({ "kind": "reference-region", "regionId": "top" }), region)];
    let saved = viewer.post("annotations", json!({ "sourceHandle": design, "items": items })).is(201);
    let start = |bindings| {
        let body = json!({
            "annotationHandle": saved["handle"], "itemIds": ["top"],
            "baselineObservationHandle": capture, "bindings": bindings,
        });
        viewer.post(&format!("references/{design}/start-visual-change"), body)
    };
    assert_eq!(start(json!([])).refusal(422), "binding-coverage-incomplete");
    let started = start(workspace.json("bindings.json")["bindings"].clone()).is(201);
    assert_eq!(started["bindingCount"], 1);
    assert_eq!(started["referenceId"], approved["referenceId"]);
    let active = viewer.post(&format!("visual-changes/{}/activate", handle(&started)), json!({})).is(200);
    viewer.post(&format!("visual-changes/{}/restore-acceptance", handle(&active)), json!({})).is(200);
    assert_eq!(workspace.line("change show --json").json()["active"], false);
}

#[test]
fn nothing_is_decided_that_the_page_has_not_shown() {
    let (site, workspace) = approved_shop();
    let viewer = Viewer::start(&workspace, "");
    site.page(&page(70));
    let seen = viewer.post("checks", json!({})).is(201)["act"].as_str().unwrap().to_owned();
    workspace.line("check").exits(1);
    assert_eq!(
        viewer.post(&format!("checks/{seen}/approve"), json!({ "scenes": [] })).refusal(409),
        "check-superseded"
    );

    let draft = |mut body: Value| {
        body["title"] = json!("As it is");
        body["clauses"] = json!([]);
        body["fromDiff"] = json!(true);
        viewer.post("changes", body)
    };
    let shown = draft(json!({})).is(409);
    site.page(&page(75));
    workspace.line("check").exits(1);
    let shown = draft(json!({ "confirmed": shown["digest"] })).is(409);
    assert_eq!(shown["proposed"]["scenes"][0]["clauses"][0]["text"], "header.height +15");
    let [other, id] = [(); 2]
        .map(|()| draft(json!({ "confirmed": shown["digest"] })).is(201)["change"]["id"].as_str().unwrap().to_owned());
    workspace.line("change activate").exits(0);
    let unaware = viewer.post(&format!("changes/{other}/steps"), json!({ "step": "activate", "revision": other }));
    assert_eq!(unaware.refusal(409), "activation-conflict");
    workspace.line("change check").exits(0);
    let seen = viewer.get(&format!("changes/{id}")).is(200)["change"]["revision"].clone();
    workspace.line("change correct").exits(0);
    workspace.line("change check").exits(0);
    let stale = viewer.post(&format!("changes/{id}/steps"), json!({ "step": "accept", "revision": seen }));
    assert_eq!(stale.refusal(409), "workflow-superseded");
}

#[test]
fn a_bundle_is_served_read_only_without_its_project() {
    let project = prebuilt::landed();
    let workspace = Workspace::default();
    project.line("bundle --output b.zip").exits(0);
    workspace.write("b.zip", project.bytes("b.zip"));
    let bundle = Viewer::start(&workspace, "b.zip");
    let change = bundle.get("changes").is(200)["items"][0]["id"].as_str().unwrap().to_owned();
    let attempt = bundle.get(&format!("changes/{change}")).is(200)["change"]["attempts"][0]["by"]["act"]
        .as_str()
        .unwrap()
        .to_owned();
    let scene = bundle.get(&format!("checks/{attempt}/scenes/home@desktop")).is(200);
    let image = scene["before"]["image"].as_str().unwrap();
    assert!(bundle.get(&format!("pictures/{image}")).head.contains("image/png"));
    assert_eq!(bundle.get("acts?kind=land").is(200)["acts"].as_array().unwrap().len(), 1);
    assert_eq!(bundle.post("checks", json!({})).refusal(403), "read-only");
}

#[test]
fn a_folder_is_served_read_only_and_shows_what_is_broken() {
    let project = prebuilt::landed();
    let workspace = Workspace::default();
    for (path, content) in project.files(".frontend-observer/evidence") {
        workspace.write(&format!("e/{}", path.display()), content);
    }
    let known = |more: &str| format!(r#"{{ "artifactKind": "my-frontend-observer/comparison", {more} }}"#);
    let broken = [
        ("malformed-json", "{".into()),
        ("unrecognized-kind", "{}".into()),
        ("unreadable", " ".repeat(2_000_001)),
        ("unsupported-version", known(r#""schemaVersion": "9.0.0""#)),
        ("invalid-structure", known(r#""schemaVersion": "1.0.0""#)),
    ];
    for (state, content) in &broken {
        workspace.write(&format!("e/{state}/manifest.json"), content);
    }
    workspace.write("outside/manifest.json", "{}");
    std::os::unix::fs::symlink(workspace.path("outside"), workspace.path("e/link")).unwrap();
    workspace.write("context.json", project.line("context").exits(0).json().to_string());
    let folder = Viewer::start(&workspace, "--root e --context-file context.json");
    let index = folder.get("index").is(200);
    let state = |dir: &str| {
        index["records"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["relativeDir"] == dir)
            .map(|it| it["supportState"].clone())
    };
    for (name, _) in &broken {
        assert_eq!(state(name), Some(json!(name)));
    }
    assert_eq!(state("link"), None);
    assert_eq!(folder.get("status").is(200)["root"], "e");
    assert!(!index.to_string().contains(workspace.path("").to_str().unwrap()));
    for escape in
        ["unrecognized:link", "unrecognized:..%2Foutside", "unrecognized:..%252Foutside", "observation:malformed-json"]
    {
        folder.get(&format!("artifacts/{escape}")).is(404);
    }
    assert_eq!(
        folder.get("artifacts/comparison:invalid-structure").is(409)["metadata"]["supportState"],
        "invalid-structure"
    );
    assert_eq!(folder.get("context").is(200)["sourceResolution"]["comparison"]["status"], "resolved");
    assert_eq!(folder.post("checks", json!({})).refusal(403), "read-only");
    assert_eq!(folder.get("authoring/session").is(200)["enabled"], false);

    let evaluation = folder.newest("contract-evaluation");
    let links = || folder.get(&format!("evaluations/{}/view", evaluation.replace('%', "%25"))).is(200);
    folder.get(&format!("comparisons/{evaluation}/view")).is(409);
    let [comparison, after] = ["comparison", "after"]
        .map(|name| format!("e/{}", handle(&links()[name]).split_once(':').unwrap().1.replace("%2F", "/")));
    workspace.write("e/copy/manifest.json", workspace.read(&format!("{comparison}/manifest.json")));
    std::fs::remove_file(workspace.path(&format!("{after}/screenshot.png"))).unwrap();
    assert_eq!(links()["comparison"], json!({ "status": "ambiguous", "count": 2 }));
    folder.get(&format!("media/{}/screenshot", handle(&links()["after"]))).is(404);
}

#[test]
fn lists_are_paged_and_the_log_can_be_taken_away() {
    let (_site, workspace) = shop();
    let pages: serde_json::Map<_, _> = (10..24).map(|page| (format!("p{page}"), json!({ "path": "/" }))).collect();
    workspace.configure(json!({ "pages": pages }));
    let viewer = Viewer::start(&workspace, "");
    let lengths = ["", "page=1", "find=P2"]
        .map(|query| viewer.get(&format!("overview?{query}")).is(200)["tiles"]["items"].as_array().unwrap().len());
    assert_eq!(lengths, [12, 2, 4]);

    workspace.write("design.png", image("plain.png"));
    workspace.succeeds(&["import-reference design.png"; 52]);
    let ends = |query| {
        let page = viewer.get(&format!("acts?{query}")).is(200);
        json!([page["acts"][0]["seq"], page["acts"].as_array().unwrap().len(), page["more"]])
    };
    assert_eq!(
        ["", "before=3", "actor=nobody"].map(ends),
        [json!([52, 50, true]), json!([2, 2, false]), json!([null, 0, false])]
    );
    viewer.get("acts?since=soon").is(400);
    workspace.write("b.zip", viewer.get("bundle").body);
    assert_snapshot!(workspace.line("verify b.zip"), @"
    Intact: ok (the chain, the acts and the evidence agree)
    Re-derived: ok (0 attempts judged again from the evidence)
    Signed: not established (no act is signed)
    Trusted: not established (give `--trust-root`, the first admin's public key)
    Anchored: not established (give `--checkpoint`, made earlier and kept elsewhere)
    Checked: 52 acts, [some] blobs, 0 views
    Head: 52 [id]
    [exit 0]
    ");
}
