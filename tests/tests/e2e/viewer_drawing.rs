//! From marks and designs to changes, in a real browser.

use observer_tests::{Tab, Viewer, Workspace};
use serde_json::{Value, json};

use crate::common::prebuilt;
use crate::common::viewing::{LONG_PAGE, long_pages, open, serve_both};

fn last_saved_marks(workspace: &Workspace) -> Value {
    let viewer = Viewer::start(workspace, "");
    let saved = viewer.get(&format!("artifacts/{}", viewer.newest("visual-annotation"))).is(200);
    saved["artifact"]["items"].as_array().unwrap().iter().map(|item| item["mark"].clone()).collect()
}

/// Imports the picture of the viewport as a design, with a tab on its screen.
fn import_design(tab: &Tab, viewer: &Viewer, workspace: &Workspace, viewport: &str) {
    workspace.write("design.png", viewer.get(&format!("media/{}/screenshot", viewer.newest("observation"))).body);
    tab.click("designs").click("Import a design…").write("image", workspace.path("design.png").to_str().unwrap());
    tab.write("label", "Spring").write("viewport", viewport).click("Import");
}

#[test]
fn marks_are_dragged_and_resized_anywhere_on_the_page() {
    let (_site, workspace) = long_pages();
    let (tab, _viewer) = open(&workspace);
    tab.click("Annotate").click("Rectangle").drag([100.0, 100.0], [200.0, 150.0]).shows("Delete");
    tab.drag([200.0, 150.0], [260.0, 180.0]).has("//input[@name='width'][@value='160']");
    tab.click("Select").drag([150.0, 120.0], [170.0, 220.0]).has("//input[@name='y'][@value='200']");
    tab.click("footer").click("Arrow").drag([300.0, 1700.0], [400.0, 1750.0]).has("//input[@name='end x']");
    tab.drag([300.0, 1700.0], [320.0, 1650.0]).has("//input[@name='start y'][@value='1650']");
    tab.click("Save").has("//h2[starts-with(., 'Annotation ')]");
    let rectangle = json!({ "kind": "rectangle", "x": 120, "y": 200, "width": 160, "height": 80 });
    let arrow = json!({ "kind": "arrow", "start": { "x": 320, "y": 1650 }, "end": { "x": 400, "y": 1750 } });
    assert_eq!(last_saved_marks(&workspace), json!([rectangle, arrow]));
    workspace.line("verify").exits(0);
}

#[test]
fn a_drawing_starts_what_is_on_the_screen_in_every_scene_with_the_element() {
    let (site, workspace) = long_pages();
    let (tab, _viewer) = open(&workspace);
    tab.click("Annotate").click("Point").drag([100.0, 30.0], [100.0, 30.0]);
    tab.choose("subject", "header").choose("intent", "Taller").write("amount", "40").click("Confirm");
    tab.drag([100.0, 300.0], [100.0, 300.0]).choose("subject", "footer").choose("intent", "Keep its height");
    tab.click("Save").has("//h2[starts-with(., 'Annotation ')]").click("header: taller");
    tab.press("//input[@name='amount']", "\u{e009}a\u{e000}60").click("Start a change…");
    tab.shows("These marks are not confirmed").shows("taller by 60 px").shows("footer: keep its height");
    tab.click("Confirm and go on")
        .shows("about@desktop, home@desktop")
        .shows("header.height +60")
        .shows("footer.height");

    tab.press("//summary[.='More clauses']", "\n")
        .write("allow", "{p} restile")
        .has("//textarea[@name='allow'][@aria-invalid]");
    tab.write("allow", "{p} restyle ").has("//code[.='{p} restyle']").write("title", "Taller ").click("Start");
    tab.click("Activate…").click("Activate").shows("Activated on");
    serve_both(&site, &LONG_PAGE.replace("height: 60px", "height: 120px"));
    workspace.line("check").exits(0);

    tab.click("Restore…").click("Restore").shows("It cannot be activated").shows("Rebase…");
    assert!(!tab.text().contains("Activate…"));
}

#[test]
fn promoting_says_that_it_starts_a_change_and_a_refused_mark_is_opened() {
    let workspace = prebuilt::approved();
    let (tab, _viewer) = open(&workspace);
    tab.click("Annotate").click("Point").drag([100.0, 30.0], [100.0, 30.0]);
    tab.choose("subject", "header").choose("intent", "Taller").write("x", "9000").click("Confirm");
    tab.click("header: taller").click("Save").has("//*[contains(@class, 'faulty')]").shows("lies outside the image");
    assert!(!tab.text().contains("annotation-item"));
    tab.write("x", "90").click("Promote…").click("Confirm and go on").shows("start a change");
    tab.press("//input[@name='activate']", " ").click("Promote").shows("Activated on");
}

#[test]
fn a_design_is_one_tile_whose_marks_are_approved_and_whose_change_reaches_the_other_page() {
    let (site, workspace) = long_pages();
    workspace.configure(json!({ "viewports": { "desktop": "800x600", "wide": "900x600" } }));
    workspace.line("check").exits(3);
    workspace.line("approve").exits(0);
    let (tab, viewer) = open(&workspace);
    workspace.line("capture small --scene home@desktop").exits(0);
    import_design(&tab, &viewer, &workspace, "1000×600");
    tab.has("//input[@name='viewport'][@aria-invalid]").shows("does not have the shape");
    tab.write("viewport", " 800 × 600 ").click("Import");

    tab.click("Rectangle").drag([10.0, 10.0], [200.0, 70.0]).write("y", "0").write("height", "70");
    tab.choose("intent", "Make it a region").write("region", "top").click("Require something of it");
    tab.choose("intent", "Match its height").click("top: make it").click("Require something of it");
    tab.choose("intent", "Match its width").click("Save").has("//h2[starts-with(., 'Annotation ')]");
    tab.click("designs").click("Spring").click("Approve…").click("Confirm and go on");
    tab.shows("1 region and 2 requirements").click("Approve").shows("Start a change…");

    tab.press("//li[contains(., 'top.width')]//button[.='Remove…']", "\n").click("Remove").shows("Not approved");
    tab.click("Change…").write("amount", "1").click("Change").shows("top.height ±1").click("Approve…").click("Approve");
    tab.shows("Start a change…").run("history.go(-3)");
    tab.shows("This revision has been superseded").click("designs").has("//ul[@class='tiles'][count(li)=1]");
    tab.click("Spring").choose("candidate", "baseline of home@desktop").choose("bind top", "header");
    tab.click("Start a change…").shows("top as header").shows("home@wide").write("title", "Spring").click("Start");
    tab.has("//img[@alt='The design']").click("Activate…").click("Activate");
    tab.click("Hand off…")
        .has("//img[@alt='The design']")
        .shows("Its region `top` stands for `header`")
        .click("Cancel");

    serve_both(&site, &LONG_PAGE.replace("height: 60px", "height: 70px"));
    workspace.line("change check --html report.html").exits(0);
    assert!(workspace.read("report.html").contains("<figcaption>The design</figcaption>"));
    tab.click("Review attempt 1").has("//figcaption[.='The design']");
    let change = workspace.line("change show --json").json();
    workspace.line(&format!("bundle {} --output b.zip", change["id"].as_str().unwrap())).exits(0);
    let mut bundle = Viewer::start(&workspace, "b.zip");
    tab.load(&bundle.invitation()).click("Spring").press("//a[img[@alt='The design']]", "\n").shows("Requirements");
    let label = "return Math.round(document.querySelector('.outline text').getBoundingClientRect().height) >= 12";
    tab.resize(390, 844).finds(label, json!(true));
    let is_drawn = "return fetch(document.querySelector('.window image').href.baseVal).then((answer) => answer.ok)";
    tab.finds(is_drawn, json!(true));
}
