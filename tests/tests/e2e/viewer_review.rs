//! Reviewing by cause in a real browser, and where the boxes are drawn.

use observer_tests::Tab;
use serde_json::{Map, json};

use crate::common::viewing::{LONG_PAGE, boxes_are, current_is_on_screen, long_pages, open, serve_both};

const ENTER: &str = "\n";
const MODES: [&str; 4] = ["Slider", "Onion skin", "Diff", "Side by side"];

#[track_caller]
fn open_finding(tab: &Tab, words: &str) {
    tab.press(&format!("//button[contains(@class, 'finding')][contains(., \"{words}\")]"), ENTER);
}

#[test]
fn one_token_edit_over_fifty_scenes_is_one_row_and_is_accepted_from_the_keyboard() {
    let page = "<body style='margin:0'><button style='width:90px;height:30px;border:0;background:#2563eb'></button>";
    let site = observer_tests::Site::with_page(page);
    let pages: Map<_, _> = (10..60).map(|page| (format!("p{page}"), json!({ "path": "/" }))).collect();
    let workspace = crate::common::project(&site, json!({ "viewports": { "desktop": "320x240" }, "pages": pages }));
    let workspace = workspace.approved();
    workspace.line("change start Violet --activate --request 'color #2563eb -> #7c3aed'").exits(0);
    site.page(&page.replace("#2563eb", "#7c3aed"));
    workspace.line("change check").exits(0);

    let (tab, _viewer) = open(&workspace);
    tab.press("//a[.='Go to the change']", ENTER).press("//a[.='Review attempt 1']", ENTER);
    tab.shows("1 finding in 50 of 50 scenes").shows("scene 1 of 50").has("//ol[@class='findings'][count(li)=1]");
    tab.has("//*[@class='crops'][count(*[local-name()='svg'])=2]").shows("#2563eb → #7c3aed");
    tab.keys("n").shows("scene 2 of 50").keys("p").shows("scene 1 of 50");
    tab.keys("y").keys(ENTER).shows("Accept this attempt").keys(ENTER).shows("Land…");
    assert_eq!(workspace.line("change show --json").json()["state"], "accepted");
    tab.click("attempt 1").shows("Attempt 1: Violet");
    assert_eq!(tab.errors(), [""; 0]);
}

#[test]
fn an_unwanted_row_and_its_comment_reach_the_agent() {
    let (site, workspace) = long_pages();
    workspace.line("change start Violet --activate --request 'color #2563eb -> #7c3aed'").exits(0);
    serve_both(&site, &LONG_PAGE.replace("#2563eb", "#7c3aed").replace("Contact", "Kontakt"));
    workspace.line("change check").exits(1);
    let (tab, _viewer) = open(&workspace);
    tab.click("Go to the change").click("Review attempt 1").shows("Element 1 of 1");
    tab.keys("x").keys("Keep it English").keys(ENTER).shows("Element 1 of 3").keys("y");
    tab.run("location.reload()");
    tab.has("//input[@name='comment'][@value='Keep it English']").has("//button[@name='Accept…'][@disabled]");
    tab.click("Request a correction…").click("Request a correction").shows("Asked for a correction");
    let handoff = workspace.line("change handoff").exits(0).json();
    let comment = handoff["reviewerComment"].as_str().unwrap();
    assert!(comment.contains(r#"Not wanted: text "Contact" -> "Kontakt""#) && comment.contains("Keep it English"));
    assert!(!comment.contains("#7c3aed"), "{comment}");
}

#[test]
fn an_approval_leaves_out_the_scenes_with_an_unwanted_row() {
    let (site, workspace) = long_pages();
    serve_both(&site, &LONG_PAGE.replace("#2563eb", "#7c3aed"));
    site.page(&LONG_PAGE.replace("#2563eb", "#7c3aed").replace("Contact", "Kontakt"));
    workspace.line("check").exits(1);
    let (tab, _viewer) = open(&workspace);
    tab.click("Review").shows("2 findings in 2 of 2 scenes");
    open_finding(&tab, "Kontakt");
    tab.keys("x").keys(ENTER).keys("y").click("Approve…").click("Approve").shows("1 scene approved");
    tab.click("overview").shows("1 failed").shows("1 approved");
    workspace.line("check --scene about").exits(0);
    workspace.line("check --scene home").exits(1);
}

#[test]
fn each_element_is_boxed_on_the_side_where_it_exists_in_every_mode() {
    let (site, workspace) = long_pages();
    let without_appendix = LONG_PAGE.split("<section").next().unwrap();
    let edited = without_appendix.replace("<aside style='height:50px'>Offer</aside>", "");
    site.page(&edited.replace("#2563eb", "#7c3aed").replace("#222222", "#aa0000"));
    workspace.line("check --html report.html").exits(1);
    let (tab, _viewer) = open(&workspace);
    tab.click("Review");

    let buttons = ["after", "before"].map(|side| [100, 130, 160].map(|y| format!("{side} 0 {y} 100 30")));
    let findings = [
        ("Offer", vec!["before 0 190 800 50"]),
        ("Appendix", vec!["before 0 1780 800 600"]),
        ("#7c3aed", buttons.iter().flatten().map(String::as_str).collect()),
        ("#aa0000", vec!["before 0 1740 800 40", "after 0 1690 800 40"]),
    ];
    for (words, boxes) in &findings {
        open_finding(&tab, words);
        for mode in MODES {
            tab.click(mode);
            boxes_are(&tab, boxes);
            current_is_on_screen(&tab);
        }
    }
    let sizes = "return [...document.querySelectorAll('.stage image')].map((it) => it.getAttribute('height'))";
    tab.click("Diff").finds(sizes, json!(["2380", "1730"]));

    tab.click("Side by side").click("+").click("+");
    current_is_on_screen(&tab);
    tab.click("Fit").drag([400.0, 1710.0], [400.0, 1600.0]);
    boxes_are(&tab, &findings[3].1);
    for (width, height) in [(390, 844), (1440, 380)] {
        tab.resize(width, height);
        for (words, _) in &findings {
            open_finding(&tab, words);
            current_is_on_screen(&tab);
        }
    }
    assert_eq!(tab.errors(), [""; 0]);

    // The report's outlines stand 3 pixels outside their elements.
    let tops = "return [...document.querySelectorAll('details figure')].map((figure) =>
        [...figure.querySelectorAll('rect')].map((it) => Number(it.getAttribute('y')) + 3).sort((a, b) => a - b))";
    tab.load(&format!("file://{}", workspace.path("report.html").display()));
    tab.finds(tops, json!([[100, 130, 160, 190, 1740, 1780], [100, 130, 160, 1690]]));
}

#[test]
fn a_sideways_overflow_is_outlined_in_the_viewer_and_the_report() {
    let (site, workspace) = long_pages();
    site.page(&LONG_PAGE.replace("height:50px", "height:50px;width:1000px"));
    let report = workspace.line("check --html /dev/stdout").exits(1).stdout;
    assert!(report.contains(r#"x="797" y="-3" width="206" height="2386""#));
    let (tab, _viewer) = open(&workspace);
    tab.click("Review");
    open_finding(&tab, "fits-viewport");
    boxes_are(&tab, &["after 800 0 200 2380"]);
}

#[test]
fn a_baseline_a_capture_and_a_bundle_show_a_change_far_down_the_page() {
    let (site, workspace) = long_pages();
    workspace.line("change start Red --activate --request 'color #222222 -> #aa0000'").exits(0);
    serve_both(&site, &LONG_PAGE.replace("#222222", "#aa0000"));
    workspace.succeeds(&["change check", "change accept", "change land", "bundle --output b.zip"]);
    let (tab, _viewer) = open(&workspace);
    tab.shows("2 approved")
        .finds("return getComputedStyle(document.querySelector('.tile img')).objectFit", json!("contain"));
    tab.click("Baselines").shows("#222222 → #aa0000");
    boxes_are(&tab, &["before 0 1740 800 40", "after 0 1740 800 40"]);
    current_is_on_screen(&tab);
    tab.click("overview").click("Annotate").has("//*[@viewBox='0 0 800 2380']").click("footer");
    current_is_on_screen(&tab);

    for (name, content) in workspace.unzip("b.zip") {
        workspace.write(&format!("unpacked/{name}"), content);
    }
    tab.load(&format!("file://{}", workspace.path("unpacked/index.html").display())).shows("#222222 -> #aa0000");
    let frames = "return [...document.querySelectorAll('section svg')].slice(0, 2).map((it) =>
        [it.getAttribute('viewBox'), it.querySelector('rect').getAttribute('y')].join())";
    tab.finds(frames, json!(["0 1690 800 140,1737", "0 1690 800 140,1737"]));
}
