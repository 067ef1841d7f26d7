//! What an observation says about targets.

use insta::assert_snapshot;
use observer_tests::{Reply, Site, normalised, table};
use serde_json::{Value, json};

use crate::common::{empty_folder, evidence, observe};

/// The manifest of an observation of these targets, after the scroll action if there is one.
fn observe_with(site: &Site, targets: Value, scroll: Option<Value>) -> Value {
    let folder = empty_folder();
    folder.write("targets.json", json!({ "targets": targets }).to_string());
    let mut line = format!("observe --url {} --viewport 320x400 --targets-file targets.json", site.url());
    if let Some(action) = scroll {
        folder.write("scroll.json", json!({ "action": action }).to_string());
        line += " --scroll-scenario-file scroll.json";
    }
    folder.line(&line).exits(0).manifest()
}

#[test]
fn each_kind_of_locator_finds_what_the_format_says() {
    let site = Site::with_page(
        "<nav aria-label='Menü'><a href=/ aria-current=page>Go \"home\"</a></nav><main data-area=x><header>h</header>
         <p>Hello&nbsp;<b>big</b> world</p><button hidden>Pay</button><button aria-pressed=mixed disabled>Pay</button>
         <i id=twice></i><i id=twice></i><div class=host></div><span aria-label='cut \u{fffd}'></span></main>
         <script>document.querySelector('.host').attachShadow({mode: 'open'}).innerHTML = '<em>in</em>';
         document.title = '\\ud83d'</script>",
    );
    let cases = [
        (json!({ "kind": "role", "role": "Navigation", "name": "Menü" }), "nav"),
        (json!({ "kind": "role", "role": "link", "name": "Go \"home\"" }), "a"),
        (json!({ "kind": "role", "role": "button", "name": "Pay" }), "button"),
        (json!({ "kind": "data-attribute", "attribute": "data-area", "value": "x" }), "main"),
        (json!({ "kind": "semantic-element", "tag": "header" }), "header"),
        (json!({ "kind": "text", "text": "Hello big world" }), "p"),
        (json!({ "kind": "css", "selector": "main .host > em, [title='a, b > c']" }), "em"),
        (json!({ "kind": "role", "role": "banner" }), "not-found"),
        (json!({ "kind": "id", "value": "twice" }), "ambiguous"),
        (json!({ "kind": "text", "text": "Pay" }), "ambiguous"),
        (json!({ "kind": "css", "selector": "p >> b" }), "unavailable"),
    ];
    let missing = json!({ "kind": "id", "value": "missing" });
    let targets: Vec<_> = cases
        .iter()
        .enumerate()
        .map(|(index, (locator, _))| json!({ "name": format!("t{index}"), "locators": [missing, locator] }))
        .collect();
    let manifest = observe_with(&site, targets.into(), None);
    for (index, (locator, expected)) in cases.iter().enumerate() {
        let of = |field| evidence(&manifest, &format!("t{index}"), field);
        assert_eq!(of("tag").as_str().or(of("resolution")["selectionStatus"].as_str()), Some(*expected), "{locator}");
    }
    assert_eq!(evidence(&manifest, "t0", "landmark"), "navigation");
    assert_eq!(evidence(&manifest, "t0", "resolution")["usedFallback"], true);
    assert_eq!(evidence(&manifest, "t1", "semanticState"), &json!({ "current": "page" }));
    assert_eq!(evidence(&manifest, "t2", "semanticState"), &json!({ "disabled": true, "pressed": "mixed" }));
    assert_eq!(evidence(&manifest, "t5", "containment")["containedByTargetIds"], json!(["t3"]));
    assert_eq!(evidence(&manifest, "t6", "containment")["containedByTargetIds"], json!([]));
    assert_eq!(manifest["pageEvidence"]["title"]["value"], "\u{fffd}");
}

#[test]
fn a_scroll_scenario_says_what_scrolled() {
    let site = Site::with_page(
        "<html style='scroll-behavior:smooth'>
         <div id=list style='height:100px;overflow:auto'><p style='height:900px'></div>
         <p id=far style='margin:500px 0'>far",
    );
    let targets = json!([{ "name": "list", "selector": "#list" }, { "name": "far", "selector": "#far" }]);
    let scrolled = |action| observe_with(&site, targets.clone(), Some(action))["scrollScenarioEvidence"].clone();
    let window = scrolled(json!({ "kind": "window-scroll-by", "deltaX": 0, "deltaY": 300 }));
    assert_eq!(window["scrollOwner"]["value"], json!({ "kind": "document" }));
    assert_eq!(window["transition"]["targets"]["far"]["enteredViewport"], true);
    let inner = scrolled(json!({ "kind": "target-scroll-by", "target": "LIST", "deltaX": 0, "deltaY": 70 }));
    assert_eq!(inner["scrollOwner"]["value"], json!({ "kind": "target", "target": "list" }));
    assert_eq!(
        inner["transition"]["targets"]["list"]["scrollTop"],
        json!({ "before": 0, "after": 70, "changed": true })
    );
}

#[test]
fn an_error_page_is_captured_only_when_its_status_is_expected() {
    let site = Site::with_page("");
    site.route("/", Reply::redirect("/gone")).route("/gone", Reply::new("<p id=it>Gone").status(404));
    assert_snapshot!(observe(&site, ""), @"
    [stderr] [navigation-failure] http://127.0.0.1:[port]/gone answered with HTTP 404; fix the page, or expect that with `--expect-status 404` or `expectedStatus`
    [exit 1]
    ");
    assert_snapshot!(observe(&site, "--expect-status 404"), @"
    Observation: [id]
    State: complete
    Artifact: [tmp]/project/observations/[id]
    Targets: 1
    Diagnostics: 0
    [exit 0]
    ");
    site.page("<script>onload = () => setTimeout(() => location = '/gone', 100)</script>");
    assert_snapshot!(observe(&site, ""), @"
    [stderr] [navigation-failure] http://127.0.0.1:[port]/gone answered with HTTP 404; fix the page, or expect that with `--expect-status 404` or `expectedStatus`
    [exit 1]
    ");
}

#[test]
fn a_popup_or_a_download_is_a_warning() {
    let warnings = ["open('/other')", "location = '/file'"].map(|script| {
        let site =
            Site::with_page(&format!("<p id=it>a</p><script>onload = () => setTimeout(() => {script})</script>"));
        site.route("/other", Reply::new("<script>alert(1)</script>"));
        site.route("/file", Reply::new("a").header("Content-Disposition", "attachment"));
        (script, normalised(&observe(&site, "").exits(0).manifest()["diagnostics"].to_string()))
    });
    assert_snapshot!(table(warnings), @r#"
    open('/other')
        [{"code":"partial-evidence","severity":"warning","message":"the page asked for a popup, which is not captured"}]
    location = '/file'
        [{"code":"partial-evidence","severity":"warning","message":"the page started a download, which was refused"}]
    "#);
}
