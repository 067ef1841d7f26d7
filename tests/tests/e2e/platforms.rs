//! A baseline from one machine, checked on another: with other fonts, another browser, or other default styles.

use insta::assert_snapshot;
use observer_tests::{Site, Workspace, table};
use serde_json::json;

use crate::common::project;

const PAGE: &str = "<style>
    :root { --measure: 40ch } body { margin: 0; font-family: sans-serif }
    header { display: flex; gap: 12px; padding: 8px; background: #223; color: #fff; position: relative }
    aside { float: left; width: 200px; height: 200px; background: #eee }
    main { margin-left: 200px } p { max-width: var(--measure); letter-spacing: .02ch }
    .tag { display: inline-block; width: 62px; background: #fd8; white-space: nowrap; overflow: hidden }
    </style><header><b>Overview</b><b id=tab>Late orders</b>
    <i id=line style='position: absolute; bottom: 0; height: 2px; background: red'></i></header><aside>Menu</aside>
    <main><p>Orders that are late are listed here, with the day on which each of them was promised.</p>
    <div style='columns: 2; width: 300px'>Each of them was promised for a day that has passed, and none has been sent yet.</div>
    <span class=tag>Shipped</span> <button>Save</button> <input placeholder=Search> <select><option>Small<option>Large</select>
    <ul><li>One<li>Two</ul>
    <div id=meter style='width: 120px; height: 8px; background: teal'></div><canvas width=300 height=60></canvas>
    <div style='background: linear-gradient(#fff, #eee)'><canvas id=unused height=20></canvas></div></main>
    <script>
    Object.assign(line.style, { left: tab.offsetLeft + 'px', width: tab.offsetWidth + 'px' });
    const pen = document.querySelector('canvas').getContext('2d');
    pen.font = '14px sans-serif'; pen.fillText('Sales', 0, 20); pen.fillRect(pen.measureText('Sales').width + 4, 8, 90, 14);
    </script>";

fn approved() -> (Site, Workspace) {
    let site = Site::with_page(PAGE);
    let targets = json!([{ "name": "header", "selector": "header" }, { "name": "sidebar", "selector": "aside" }]);
    let workspace = project(&site, json!({ "targets": targets })).approved();
    (site, workspace)
}

fn edited(from: &str, to: &str) -> String {
    assert!(PAGE.contains(from), "{from}");
    PAGE.replace(from, to)
}

#[test]
fn an_unchanged_page_passes_on_another_platform() {
    let (_site, workspace) = approved();
    assert_snapshot!(workspace.with_other_fonts().line("check --protect 'page unchanged'"), @r#"
    Check: PASS
    1 scene passed
      ok    page unchanged: 0 changes
      note  the baseline was captured with other fonts, so a box that moved without an edit is no change
    Flags: this result holds only with --protect "page unchanged"
    Inspect: frontend-observer show [id]
    [exit 0]
    "#);
    workspace.with_full_chromium().line("check").exits(0).says("and this check with Chrome/");
}

#[test]
fn the_browsers_own_styles_are_no_edit() {
    let site =
        Site::with_page("<!doctype html><h1>Orders</h1><p style='padding: 1rem'>None<button style='font: inherit'>Go");
    let workspace = Workspace::project(&site, json!({})).approved();
    let larger = workspace.with_variable("FRONTEND_OBSERVER_CHROME_ARGS", "--blink-settings=defaultFontSize=20");
    assert_snapshot!(larger.line("check"), @"
    Check: PASS
    1 scene passed
      note  the baseline was captured with other browser settings, so a box that moved without an edit is no change
    Inspect: frontend-observer show [id]
    [exit 0]
    ");
}

#[test]
fn with_other_fonts_no_edit_passes() {
    let (site, workspace) = approved();
    let workspace = workspace.with_other_fonts();
    workspace.line("browser start --idle 120").exits(0);
    let edits = [
        ("color: #fff", "color: #eee"),
        ("padding: 8px", "padding: 9px"),
        ("40ch", "44ch"),
        ("width: 120px", "width: 60px"),
        ("</span> <button>", "</span><button>"),
        ("8, 90, 14", "8, 40, 14"),
        ("fillText('Sales'", "fillText('Costs'"),
        ("tab.offsetLeft", "0"),
        ("<button>Save</button>", "<div><button>Save</button></div>"),
        ("<option>Large", "<option>Large, or even larger"),
        ("<style>", "<html lang=de><style>"),
    ];
    let outcomes = edits.map(|(from, to)| {
        site.page(&edited(from, to));
        let outcome = workspace.line("check");
        assert_ne!(outcome.code, Some(0), "{from}\n{outcome}");
        let said = outcome.stdout.lines().filter(|line| !line.contains("was captured with")).take(3);
        (format!("{from} => {to}"), said.collect::<Vec<_>>().join("\n"))
    });
    workspace.line("browser stop");
    assert_snapshot!(table(outcomes), @r#"
    color: #fff => color: #eee
        Check: FAIL
        1 of 1 scene failed
          FAIL  color #ffffff -> #eeeeee  header
    padding: 8px => padding: 9px
        Check: FAIL
        1 of 1 scene failed
          FAIL  padding 8px -> 9px  header
    40ch => 44ch
        Check: FAIL
        1 of 1 scene failed
          FAIL  max-width 355.938px -> 447.906px  "Orders that are late are listed…" (p)
    width: 120px => width: 60px
        Check: REVIEW_REQUIRED
        1 of 1 scene must be looked at
          look  the width of div#meter went from 120px to 60px, by an edit or by a script that measures text; check it on the baseline's platform
    </span> <button> => </span><button>
        Check: REVIEW_REQUIRED
        1 of 1 scene must be looked at
          look  either an edit or this platform has moved header and 21 other elements; allow `page reflow`, or check it on the baseline's platform
    8, 90, 14 => 8, 40, 14
        Check: REVIEW_REQUIRED
        1 of 1 scene must be looked at
          look  a chart or drawing may show something else than it did: body > main > canvas
    fillText('Sales' => fillText('Costs'
        Check: REVIEW_REQUIRED
        1 of 1 scene must be looked at
          look  a chart or drawing may show something else than it did: body > main > canvas
    tab.offsetLeft => 0
        Check: REVIEW_REQUIRED
        1 of 1 scene must be looked at
          look  the left of i#line went from 91px to 0px, by an edit or by a script that measures text; check it on the baseline's platform
    <button>Save</button> => <div><button>Save</button></div>
        Check: FAIL
        1 of 1 scene failed
          FAIL  "Save" added  div in main
    <option>Large => <option>Large, or even larger
        Check: REVIEW_REQUIRED
        1 of 1 scene must be looked at
          look  either an edit or this platform has moved header and 21 other elements; allow `page reflow`, or check it on the baseline's platform
    <style> => <html lang=de><style>
        Check: REVIEW_REQUIRED
        1 of 1 scene must be looked at
          look  either an edit or this platform has moved header and 21 other elements; allow `page reflow`, or check it on the baseline's platform
    "#);
}

#[test]
fn with_other_fonts_clauses_judge_edits_and_no_box_is_taken_for_one() {
    let (site, workspace) = approved();
    let workspace = workspace.with_other_fonts();
    workspace.line("check --request '{#tab}.width larger'").exits(1);
    let page = PAGE.replace("width: 200px", "width: 170px").replace("left: 200px", "left: 170px");
    let narrower = "check --request 'sidebar.width -30'";
    site.page(&page);
    workspace.line(&format!("{narrower} --allow 'page reflow'")).exits(2).says("cut off");
    site.page(&page.replace("Shipped", "Sent"));
    let narrower = format!("{narrower} --request \"text 'Shipped' -> 'Sent'\"");
    workspace.line(&format!("{narrower} --allow 'page reflow'")).exits(0);
    assert_snapshot!(workspace.line(&format!("{narrower} --protect 'header unchanged'")), @r#"
    Check: REVIEW_REQUIRED
    1 of 1 scene must be looked at
      look  `header unchanged` cannot be decided on this platform; check it on the baseline's platform
      look  either an edit or this platform has moved aside and 15 other elements; allow `page reflow`, or check it on the baseline's platform
      ok    sidebar.width -30: 200 -> 170
      ok    text 'Shipped' -> 'Sent': 1 use
      ok    header unchanged: boxes in it moved, on another platform
      edit  width 200px -> 170px        sidebar
      edit  margin-left 200px -> 170px  "Orders that are late are listed…" (main)
      edit  text "Shipped" -> "Sent"    "Sent" (span.tag)
      note  the baseline was captured with other fonts, so a box that moved without an edit is no change
    Flags: this result holds only with --request "sidebar.width -30" --request "text 'Shipped' -> 'Sent'" --protect "header unchanged"
    Inspect: frontend-observer show [id]
    [exit 2]
    "#);
}

#[test]
fn neither_a_page_nor_a_flag_can_claim_another_platform() {
    let (site, workspace) = approved();
    site.page(&format!("{PAGE}<style>@font-face {{ font-family: Arial; src: local('DejaVu Sans') }}</style>"));
    let claiming = workspace.with_variable("FRONTEND_OBSERVER_CHROME_ARGS", "--user-agent='Macintosh Chrome/99.0'");
    claiming.line("check").exits(1).never_says("was captured with");
}

#[test]
fn a_length_that_a_script_hands_over_in_a_variable_needs_a_review_and_does_not_fail() {
    let site = Site::with_page(
        "<b id=label style='font-family: sans-serif'>Late orders</b><p style='margin-left: var(--indent)'>None</p>
         <script>document.documentElement.style.setProperty('--indent', label.offsetWidth + 'px')</script>",
    );
    project(&site, json!({})).approved().with_other_fonts().line("check").exits(2).says("the margin-left of");
}

#[test]
fn a_plain_wrapper_that_breaks_a_line_is_no_reflow() {
    let site = Site::with_page("<nav><div><a href=#>One</a></div><div><a href=#>Two</a></div></nav>");
    let workspace = project(&site, json!({})).approved();
    site.page("<nav><a href=#>One</a><a href=#>Two</a></nav>");
    workspace.line("check --allow 'page reflow'").exits(1);
}

#[test]
fn no_mouse_hovers_over_the_top_left_corner_in_either_browser() {
    let page =
        "<style>body { margin: 0 } a { display: block; color: teal } a:hover { color: red }</style><a href=#>Home</a>";
    let site = Site::with_page(page);
    let workspace = project(&site, json!({})).approved();
    workspace.with_full_chromium().line("check").exits(0);
    site.page(&page.replace("teal", "navy"));
    workspace.line("check").exits(1);
}
