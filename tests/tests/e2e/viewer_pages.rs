//! The viewer's pages in a real browser. Each test begins with a new project, server and profile.

use std::path::Path;

use observer_tests::{Site, Tab, Viewer, Workspace, repository};
use serde_json::{Value, json};

use crate::common::original::original_project;
use crate::common::shop::{approved_shop, page, shop};
use crate::common::viewing::open;
use crate::common::{empty_folder, prebuilt};

const MARKUP: &str = "<img src=x onerror=alert(1)><b>bold</b>";

/// Asserts that no element of `MARKUP` is on the page, and that the console has no error.
#[track_caller]
fn markup_stayed_text(tab: &Tab) {
    assert_eq!(tab.run("return document.querySelectorAll('b, img[src=x]').length"), 0);
    assert_eq!(tab.errors(), [""; 0]);
}

/// A first attempt fails, and the second lands.
fn attempt_and_land(tab: &Tab, site: &Site, workspace: &Workspace, failure: &str) {
    tab.click("Activate…").shows("It replaces no other change").click("Activate").shows("Activated on");
    tab.click("Hand off…").shows("change check").click("Cancel");
    site.page(&page(64));
    tab.click("Run a check").click("Review attempt 1").has("//button[@name='Accept…'][@disabled]").shows(failure);
    tab.click("Request a correction…")
        .write("message", MARKUP)
        .click("Request a correction")
        .has("//blockquote")
        .shows(MARKUP);
    site.page(&page(70));
    tab.click("Run a check")
        .click("Review attempt 2")
        .click("Accept…")
        .click("Accept")
        .click("Land…")
        .click("Land")
        .shows("Landed as the baseline");
    markup_stayed_text(tab);
    workspace.line("check").exits(0);
    workspace.line("verify").exits(0);
}

#[test]
fn a_drawing_on_the_page_becomes_the_baseline() {
    let (site, workspace) = shop();
    site.page(&format!("<title>{MARKUP}</title>{}", page(60)));
    let workspace = workspace.approved();
    let (tab, _viewer) = open(&workspace);
    tab.click("Annotate").shows(MARKUP).click("Arrow").drag([100.0, 60.0], [100.0, 120.0]);
    tab.choose("subject", "header")
        .choose("intent", "Taller")
        .write("amount", "10")
        .click("Confirm")
        .shows("Confirmed");
    tab.write("end y", "130").shows("Candidate").click("Confirm");
    tab.click("Note").drag([200.0, 100.0], [200.0, 100.0]).write("text", MARKUP).click("Save");
    tab.has("//h2[starts-with(., 'Annotation ')]");
    // A revision, by the keyboard alone.
    for tool in ["Point", "Line", "Rectangle"] {
        tab.press(&format!("//button[.='{tool}']"), "\n").press("//*[@class='window']", "\n");
    }
    tab.click("Start a change…").shows("header.height +10").write("title", MARKUP).click("Start");
    tab.shows("What happened");
    let listed = workspace.line("annotation list --json").exits(0).stdout;
    for kind in ["arrow", "note", "point", "line", "rectangle"] {
        assert!(listed.contains(&format!(r#""kind":"{kind}""#)), "no {kind} in {listed}");
    }
    attempt_and_land(&tab, &site, &workspace, "60 → 64");
}

#[test]
fn a_drawing_on_a_design_becomes_the_baseline() {
    let (site, workspace) = approved_shop();
    let (tab, viewer) = open(&workspace);
    let viewport = viewer.get("index?family=observation").is(200)["records"][0]["viewport"].clone();
    workspace.write("design.png", viewer.get(&format!("media/{}/screenshot", viewer.newest("observation"))).body);
    tab.click("designs")
        .shows("No design yet")
        .click("Import a design…")
        .write("image", workspace.path("design.png").to_str().unwrap());
    tab.write("label", MARKUP)
        .write("viewport", &format!("{}x{}", viewport["width"], viewport["height"]))
        .click("Import");
    tab.click("Rectangle").drag([10.0, 10.0], [200.0, 70.0]).write("y", "0").write("height", "70");
    tab.choose("intent", "Make it a region").write("region", "top").click("Confirm");
    tab.click("Point")
        .drag([50.0, 30.0], [50.0, 30.0])
        .choose("subject", "top")
        .choose("intent", "Match its height")
        .click("Confirm");
    tab.click("Make a revision").shows("top.height ±2").click("Approve…").click("Approve").shows("Start a change…");
    tab.choose("candidate", "baseline of").choose("bind top", "header").click("Measure").shows("design 70, page 60");
    site.page(&page(62));
    tab.click("Check the live page")
        .has("//option[@selected][starts-with(., 'current')]")
        .click("Measure")
        .shows("design 70, page 62");
    tab.click("Start a change…").shows("top as header").write("title", "Match the design").click("Start");
    attempt_and_land(&tab, &site, &workspace, "design 70, page 64");
}

#[test]
fn the_overview_follows_the_command_line_and_a_check_is_approved_as_seen() {
    let (site, workspace) = approved_shop();
    let (tab, viewer) = open(&workspace);
    tab.shows("1 approved");
    site.page(&page(90).replace("Shop", &MARKUP.replace('<', "&lt;")));
    workspace.line("check").exits(1);
    tab.shows("1 failed")
        .click("home@")
        .shows("<img src=x")
        .has("//*[contains(@class, 'current')]")
        .drag([750.0, 80.0], [750.0, 80.0])
        .has("//button[@aria-pressed='true'][contains(., 'height')]");
    tab.click("+").click("+").press("//*[@class='window']", "\u{e014}");
    let lefts = || tab.run("return [...document.querySelectorAll('.window')].map((it) => Math.round(it.scrollLeft))");
    observer_tests::eventually(
        "both pictures have moved alike",
        || matches!(lefts().as_array().unwrap()[..], [ref a, ref b] if a == b && *a != 0),
    );
    for mode in ["Slider", "Onion skin", "Diff"] {
        tab.click(mode).has("//*[contains(@class, 'outline')][contains(@class, 'selected')]");
    }
    let requests = site.requests("/").len();
    tab.click("Approve…").write("message", MARKUP).click("Approve").shows("Now the baseline");
    assert_eq!(site.requests("/").len(), requests);
    tab.click("overview").click("Baselines").has("//ol[count(li[@class='tile'])=2]").shows(MARKUP);
    tab.click("history").click("Verify").shows("No problem was found").choose("kind", "capture").click("Filter");
    tab.has("//tbody[count(tr)=1]").click("1 capture").shows("No scene had been approved");
    markup_stayed_text(&tab);
    workspace.line("check").exits(0);

    let kept = tab.run("return navigator.serviceWorker.ready.then(() => caches.open('shell')).then((it) => it.keys()).then((all) => all.map((it) => it.url))");
    assert!(kept.to_string().contains("/main.js") && !kept.to_string().contains("/api/"), "{kept}");
    assert_eq!(tab.devtools("Page.getAppManifest", json!({}))["errors"], json!([]));
    let origin = viewer.origin.clone();
    drop(viewer);
    tab.load(&format!("{origin}/history")).shows("server does not answer");
    assert!(!tab.text().contains("capture"));
}

#[test]
#[ignore = "it needs axe-core from npm: `make test-axe`"]
fn axe_finds_nothing_serious_on_any_screen() {
    let workspace = empty_folder();
    workspace.line("demo .").exits(0);
    let site = Site::of_folder(&workspace.path("site"));
    workspace.configure(json!({ "baseUrl": site.url() }));
    let viewer = Viewer::start(&workspace, "");
    let dashboard = viewer.get("overview").is(200)["tiles"]["items"][0]["handle"].as_str().unwrap().to_owned();
    workspace.write("design.png", viewer.get(&format!("media/{dashboard}/screenshot")).body);
    workspace.line("import-reference design.png --label Dashboard --viewport 1280x800 --region nav=0,0,194,800 --require 'nav.width ±2'").exits(0);
    drop((viewer, site));
    workspace.write(
        "site/style.css",
        workspace.read("site/style.css")
            + "@media (min-width: 800px) { .topbar { padding: 24px 28px; color: #b42318 } }",
    );
    let site = Site::of_folder(&workspace.path("site"));
    workspace.configure(json!({ "baseUrl": site.url() }));
    workspace.line("check").exits(1);

    let (tab, viewer) = open(&workspace);
    let axe = std::fs::read_to_string(repository().join("node_modules/axe-core/axe.min.js")).unwrap();
    tab.shows("Overview").run(&axe);
    let mut serious: Vec<Value> = Vec::new();
    let mut look = |name: &str| {
        for (width, height, theme) in
            [(390, 844, "dark"), (390, 844, "light"), (1440, 900, "dark"), (1440, 900, "light")]
        {
            tab.resize(width, height).devtools(
                "Emulation.setEmulatedMedia",
                json!({ "features": [{ "name": "prefers-color-scheme", "value": theme }] }),
            );
            let found = tab
                .run("return axe.run().then((it) => it.violations.map((it) => [it.impact, it.id, it.nodes[0].html]))");
            serious.extend(
                found
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter(|it| it[0] == "serious" || it[0] == "critical")
                    .map(|it| json!([name, width, theme, it])),
            );
            assert_eq!(tab.run("return document.documentElement.scrollWidth"), width, "{name} overflows");
            if let Some(folder) = std::env::var_os("SCREENSHOTS") {
                std::fs::write(Path::new(&folder).join(format!("{name}-{width}-{theme}.png")), tab.screenshot())
                    .unwrap();
            }
        }
    };
    let visit = |address: &str, text: &str| {
        tab.run(&format!("return import('/lib/navigation.js').then((it) => it.go({}))", json!(address)));
        tab.has(&format!("//h1[contains(., '{text}')]"))
    };
    look("overview");
    tab.click("dashboard@desktop").click("Not asked for");
    look("check");
    tab.click("Slider");
    look("slider");
    tab.keys("x").keys("The bar must stay as it was").keys("\n");
    look("marked");
    tab.click("Copy a correction…");
    look("correction");
    tab.click("Cancel").click("Wanted").click("Approve…");
    look("approve");
    tab.click("Cancel")
        .click("overview")
        .click("Annotate")
        .click("Arrow")
        .drag([194.0, 400.0], [120.0, 400.0])
        .choose("subject", "sidebar")
        .choose("intent", "Narrower");
    look("annotate");
    tab.click("Start a change…").click("Confirm and go on").shows("Must happen");
    look("start");
    tab.click("Cancel").click("designs").has("//h1[.='Designs']");
    look("designs");
    tab.click("Dashboard")
        .choose("candidate", "baseline of dashboard@desktop")
        .choose("bind nav", "sidebar")
        .click("Measure")
        .shows("design 194");
    look("design");
    tab.click("changes").shows("Narrow the sidebar");
    look("changes");
    tab.click("Narrow the sidebar").shows("What happened");
    look("change");
    tab.click("attempt 2").shows("Element 1 of");
    look("attempt");
    tab.click("history").click("Verify").shows("No problem was found");
    look("history");
    tab.click("16 approve").shows("just after it");
    look("act");
    for (name, address, title) in [
        ("scene", "/scenes/dashboard@desktop", "dashboard"),
        ("evidence", "/evidence", "Evidence"),
        ("context", "/context", "Bounded"),
    ] {
        visit(address, title);
        look(name);
    }
    for (family, title) in [
        ("comparison", "Comparison"),
        ("contract-evaluation", "Evaluation"),
        ("baseline-contract", "Baseline"),
        ("visual-change-workflow", "Workflow"),
    ] {
        visit(&format!("/evidence/{}", viewer.newest(family)), title);
        look(family);
    }
    assert_eq!((serious, tab.errors()), (Vec::new(), Vec::new()));
}

#[test]
fn a_bundle_a_folder_and_a_project_of_the_original_can_be_browsed() {
    let workspace = prebuilt::landed();
    workspace.line("bundle --output b.zip").exits(0);
    let mut bundle = Viewer::start(&workspace, "b.zip");
    let tab = Tab::open(&bundle.invitation());
    tab.shows("Read-only")
        .has("//tbody")
        .press("//tbody//a", "\n")
        .click("Attempt 1")
        .shows("Findings")
        .has("//*[local-name()='image']");
    assert!(!tab.text().contains("Approve"));
    tab.click("history").click("Verify").shows("No problem was found").click("1 capture").shows("Chain hash");

    let (_site, original) = original_project();
    let mut project = Viewer::start(&original, "");
    tab.load(&project.invitation()).shows("No picture yet").click("context").shows("No context yet").click("overview");
    original.line("capture baseline").exits(0);
    original.line("check").exits(2);
    tab.shows("Needs a look").click("default").shows("Findings");
    original.write(".frontend-observer/evidence/torn/manifest.json", "{");
    let mut folder = Viewer::start(&original, "--root .frontend-observer/evidence");
    tab.load(&folder.invitation()).shows("Malformed json").click("Observation").shows("Targets");
    assert!(!tab.text().contains("Rectangle"));
    assert_eq!(tab.errors(), [""; 0]);
}

#[test]
fn the_browser_is_signed_in_by_a_private_file_and_not_by_its_command_line() {
    use std::os::unix::fs::PermissionsExt;

    let (_site, workspace) = shop();
    for opener in ["bin/xdg-open", "bin/open"] {
        workspace.write_script(opener, "#!/bin/sh\nprintf %s \"$*\" > opening && mv opening opened");
    }
    let path = format!("{}:{}", workspace.path("bin").display(), std::env::var("PATH").unwrap());
    let workspace = workspace.with_variable("PATH", &path);
    let viewer = Viewer::opening(&workspace, "");
    observer_tests::eventually("the browser is opened", || workspace.path("opened").exists());
    let file = workspace.read("opened");
    assert_eq!(std::fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    Tab::open(&format!("file://{file}")).has("//button[@name='Run a check'][not(@disabled)]");
    drop(viewer);
    assert!(!Path::new(&file).exists());
}
