//! Reports for CI and for people. Whatever people and pages have written stays text in each.

use insta::assert_snapshot;
use observer_tests::{Reply, Site, Tab, Workspace};
use serde_json::json;

use crate::common::shop::{approved_shop, page, shop};
use crate::common::{CONFIG, empty_folder, evidence};

/// It would be active in a spreadsheet, in HTML, in Markdown, in XML and on a terminal.
const HOSTILE: &str = "=1+1,\"`x`</title><script>document.title='run'</script>![a](//b)@all]]>\u{1b}[2J";

/// A change whose title, notes and page all hold `HOSTILE`, with the reports of its failed attempt in `out/`.
fn hostile_change() -> Workspace {
    let (site, workspace) = approved_shop();
    let workspace = workspace.with_variable("FRONTEND_OBSERVER_ACTOR", "@SUM(A1) <a@example.test>");
    let start = ["change", "start", HOSTILE, "-m", HOSTILE, "--activate", "--request", "header.height +10"];
    workspace.run(&start).exits(0).never_says("\u{1b}");
    site.page(&page(70).replace("Tea", &HOSTILE.replace('<', "&lt;")));
    workspace
        .line("change check --junit out/r.xml --markdown out/r.md --html out/r.html")
        .exits(1)
        .never_says("\u{1b}");
    workspace.run(&["change", "correct", "-m", HOSTILE]).exits(0);
    workspace
}

#[test]
fn peoples_text_stays_text_in_junit_and_markdown() {
    let workspace = hostile_change();
    let xml = workspace.read("out/r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.text().unwrap().contains("</title><script>"), "{xml}");
    assert_eq!(failure.parent().unwrap().attribute("name"), Some("home@desktop"));

    assert_snapshot!(observer_tests::normalised(&workspace.read("out/r.md")), @r#"
    ## frontend-observer: FAIL

    1 of 1 scene failed. Recorded as `[id]`.

    Judged by change `[id]`: `` =1+1,"`x`</title><script>document.title='run'</script>![a](//b)@all]]> [2J ``

    - **Not asked for:** `` text "Tea" -> "=1+1,\"`x`</title><script>document.title='run'</script>![a](/"… ``, on `main`
    - **Holds:** `header.height +10: 60 -> 70`
    - **Changed:** `height 60px -> 70px`, on `header`
    "#);
}

#[test]
fn the_log_can_be_filtered_and_peoples_text_stays_text_in_csv() {
    let workspace = hostile_change();
    let listed = workspace.line("log --csv --actor sum --kind start,review --scene home --since 2020-01-01").exits(0);
    let rows: Vec<_> = csv::Reader::from_reader(listed.stdout.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 2);
    assert_snapshot!(listed, @r#"
    "seq","id","time","actor","kind","summary","change","branch","commit","signer","imported"
    5,"[id]","[time]","'@SUM(A1) <a@example.test>","start","""=1+1,\""`x`</title><script>document.title='run'</script>![a](/""…: home@desktop","[id]","default","","","false"
    8,"[id]","[time]","'@SUM(A1) <a@example.test>","review","change [id]: correction-requested ""=1+1,\""`x`</title><script>document.title='run'</script>![a](/""…","[id]","default","","","false"
    [exit 0]
    "#);

    let change = &rows[0][6][..6];
    assert_snapshot!(workspace.line(&format!("log --change {change}")), @r#"
       5  [id]  [time]  @SUM(A1) <a@example.test>  start    "=1+1,\"`x`</title><script>document.title='run'</script>![a](/"…: home@desktop
       6  [id]  [time]  @SUM(A1) <a@example.test>  activate change [id]
       7  [id]  [time]  @SUM(A1) <a@example.test>  attempt  change [id]: FAIL on 1 scene
       8  [id]  [time]  @SUM(A1) <a@example.test>  review   change [id]: correction-requested "=1+1,\"`x`</title><script>document.title='run'</script>![a](/"…
    [exit 0]
    "#);
    assert_snapshot!(workspace.line("log --until 2020-01-01"), @"[exit 0]");
}

#[test]
fn chromium_finds_peoples_text_as_text_in_a_report() {
    let site = Site::with_page("");
    site.route("/", Reply::new(hostile_change().bytes("out/r.html")));
    let targets = "--target script=script --target 'marked=body:has(figure:last-child > svg rect)'";
    let seen = empty_folder().line(&format!("observe --url {} {targets}", site.url())).exits(0).manifest();
    assert_eq!(evidence(&seen, "script", "resolution")["selectionStatus"], "not-found");
    assert_eq!(evidence(&seen, "marked", "resolution")["selectionStatus"], "matched");
    assert_ne!(seen["pageEvidence"]["title"]["value"], "run");
    for request in site.requests("/") {
        assert!(["/", "/favicon.ico"].contains(&request.target.as_str()), "the page loads {}", request.target);
    }
}

#[test]
fn a_bundles_page_opens_from_disk_with_its_pictures_and_peoples_text_as_text() {
    let workspace = hostile_change();
    workspace.line("bundle --output b.zip").exits(0);
    for (name, content) in workspace.unzip("b.zip") {
        workspace.write(&format!("unpacked/{name}"), content);
    }
    let tab = Tab::open(&format!("file://{}", workspace.path("unpacked/index.html").display()));
    tab.shows("<script>document.title='run'</script>").shows("Asked for a correction").shows("Not asked for");
    tab.has("//figure[figcaption='After']//*[local-name()='rect']");
    assert_eq!(
        tab.run("return [document.title, document.scripts.length]"),
        json!(["Evidence of a project · frontend-observer", 2])
    );
    assert_eq!(tab.errors(), [""; 0]);
}

#[test]
fn a_blocked_check_still_writes_its_reports() {
    let (_site, workspace) = shop();
    workspace.write(CONFIG, "{");
    workspace.line("check --junit r.xml --markdown r.md --html r.html").exits(3);
    assert_snapshot!(workspace.read("r.xml"), @r#"
    <?xml version="1.0" encoding="UTF-8"?>
    <testsuites name="frontend-observer" tests="1" skipped="0" failures="0" errors="1">
        <testsuite name="frontend-observer" tests="1" skipped="0" errors="1" failures="0">
            <testcase name="default" classname="frontend-observer">
                <error message="frontend-observer.json: not valid JSON: EOF while parsing an object at line 1 column 1" type="BLOCKED">frontend-observer.json: not valid JSON: EOF while parsing an object at line 1 column 1</error>
            </testcase>
        </testsuite>
    </testsuites>
    "#);
    assert_snapshot!(workspace.read("r.md"), @"
    ## frontend-observer: BLOCKED

    - **In the way:** `frontend-observer.json: not valid JSON: EOF while parsing an object at line 1 column 1`
    ");
    assert!(workspace.read("r.html").contains("not valid JSON"));
}
