//! What an observation says about targets.

use observer_tests::{Reply, Site, Workspace};
use serde_json::{Value, json};

use crate::{evidence, observe};

fn observe_with(site: &Site, targets: Value, scenario: Option<Value>) -> Value {
    let (workspace, url) = (Workspace::default(), site.url());
    workspace.write("targets.json", json!({ "targets": targets }).to_string());
    scenario.iter().for_each(|action| workspace.write("scroll.json", json!({ "action": action }).to_string()));
    let scroll = ["--scroll-scenario-file", "scroll.json"].into_iter().filter(|_| scenario.is_some());
    workspace
        .run(
            &["observe", "--url", &url, "--viewport", "320x400", "--targets-file", "targets.json"]
                .into_iter()
                .chain(scroll)
                .collect::<Vec<_>>(),
        )
        .exits(0)
        .manifest()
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
        "<html style='scroll-behavior:smooth'><div id=list style='height:100px;overflow:auto'><p style='height:900px'></div><p id=far style='margin:500px 0'>far",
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
    observe(&site, &[]).exits(1).says("[navigation-failure]").says("HTTP 404");
    observe(&site, &["--expect-status", "404"]).exits(0).says("State: complete");
    site.page("<script>onload = () => setTimeout(() => location = '/gone', 100)</script>");
    observe(&site, &[]).exits(1).says("HTTP 404");
}

#[test]
fn a_popup_or_a_download_is_a_warning() {
    for (script, expected) in [("open('/other')", "popup"), ("location = '/file'", "download")] {
        let site =
            Site::with_page(&format!("<p id=it>a</p><script>onload = () => setTimeout(() => {script})</script>"));
        site.route("/other", Reply::new("<script>alert(1)</script>"))
            .route("/file", Reply::new("a").header("Content-Disposition", "attachment"));
        let diagnostics = observe(&site, &[]).exits(0).manifest()["diagnostics"].to_string();
        assert!(diagnostics.contains("partial-evidence") && diagnostics.contains(expected), "{diagnostics}");
    }
}
