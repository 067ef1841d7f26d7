//! What a capture sees of a whole page, and where a check shows it. The judge's rules are in `engine/tests/cases`.

use insta::assert_snapshot;
use observer_tests::{Reply, Site, Workspace};
use serde_json::{Value, json};

use crate::common::edits::before_and_after;

fn picture(colour: &str) -> Reply {
    Reply::new(format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='40' height='40'><rect width='40' height='40' fill='{colour}'/></svg>"
    ))
}

/// Approves the page before its edit, which is each `[old|new]` in it, and gives the scene's result after it.
fn check_edit(page: &str) -> (Value, Workspace) {
    let (before, after) = before_and_after(&page.replace('[', "«").replace(']', "»"));
    let site = Site::with_page(&before);
    site.route("/red.svg", picture("red")).route("/red.1f3a.svg", picture("red")).route("/blue.svg", picture("blue"));
    let config = json!({ "targets": [{ "name": "it", "selector": "#it" }], "mask": [".live"] });
    let workspace = Workspace::project(&site, config).approved();
    site.page(&after);
    let scene = workspace.line("check --json --allow 'page reflow'").json()["scenes"][0].take();
    (scene, workspace)
}

#[test]
fn a_capture_sees_into_every_part_of_a_page() {
    let (scene, _) = check_edit(
        "<p id=plain style='color:[#000|#4e73df]'>One</p>
         <div id=host><template shadowrootmode=open><b style='background:[red|blue]'>x</b></template></div>
         <iframe srcdoc='<h1>[One|Two]</h1>'></iframe>
         <style>#marked::before { content: '[1|2]' }</style><p id=marked></p>
         <img id=logo src=/[red|blue].svg>
         <input id=field value=[a|b]><input id=choice type=[checkbox|radio]>
         <select id=list size=2 style='width:90px'><option>A<option>[B|C]</select>
         <select id=menu><option>A<option [|selected]>B</select>
         <svg id=shape viewBox='0 0 9 2' width=[90|99]><path d='M0 0H9V[2|1]z' /></svg>
         <button id=it aria-expanded=[true|false]>Menu</button>
         <p id=spaced>Balance [1 000|10 00]</p>
         <p id=far style='margin-top:3000px'>Price: [5|6]</p>",
    );
    assert_eq!(scene["status"], "FAIL");
    let changes = scene["changes"].as_array().unwrap();
    let descriptions: Vec<_> = changes.iter().map(|change| change["description"].as_str().unwrap()).collect();
    assert_snapshot!(descriptions.join("\n"), @r#"
    color #000000 -> #4e73df on p#plain
    background-color #ff0000 -> #0000ff on div#host > b
    text "One" -> "Two" on body > h1
    text "1" -> "2" on p#marked::before
    image "/red.svg" -> "/blue.svg" on img#logo
    value "a" -> "b" on input#field
    value "unchecked checkbox" -> "unchecked radio" on input#choice
    text "B" -> "C" on select#list > option:nth-of-type(2)
    value "A" -> "B" on select#menu
    [width] 90 -> 99 on svg#shape
    the drawing svg#shape changed
    text "Balance 1 000" -> "Balance 10 00" on p#spaced
    text "Price: 5" -> "Price: 6" on p#far
    state "expanded:true" -> "expanded:false" on button#it
    "#);
    let first = &changes[0];
    assert_eq!([&first["property"], &first["before"], &first["after"]], ["color", "#000000", "#4e73df"]);
}

#[test]
fn a_capture_leaves_out_what_cannot_be_seen_and_what_is_masked() {
    let (scene, _) = check_edit(
        "<p>One [|<span>]two[|</span>]</p><p>Six[|<!---->] seven</p>
         <p style='color:[red|color(srgb 1 0 0)]'>One</p>
         <img src=/red[|.1f3a].svg><p style='height:40px;background:url(/red[|.1f3a].svg)'></p>
         <p hidden>[Two|Six]</p><p style='opacity:0'>[Two|Six]</p>
         <input type=password value=[aa|bb] style='color:#fff'>
         <p style='text-align:right'>At <b class=live>[9:59|10:00 and more]</b> today</p>",
    );
    assert_eq!(scene["status"], "PASS", "{scene:#}");
}

#[test]
fn a_capture_sees_a_canvas_and_a_check_pictures_its_change() {
    let (scene, workspace) = check_edit(
        "<body style='margin:0'><canvas id=it></canvas>
         <script>document.querySelector('canvas').getContext('2d').fillRect(10, 10, 20, [20|30])</script>",
    );
    assert_eq!(scene["status"], "REVIEW_REQUIRED");
    let regions = scene["pixels"]["regions"].as_array().unwrap();
    assert_eq!(regions.iter().map(|region| &region["selector"]).collect::<Vec<_>>(), ["canvas#it"]);
    let canvas = &regions[0];
    assert_eq!([&canvas["pixels"], &canvas["box"]["x"], &canvas["box"]["y"]], [200, 10, 30]);
    let diff_image = workspace.path(scene["pixels"]["diffImage"].as_str().unwrap());
    assert!(std::fs::read(diff_image).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_chart_that_follows_its_container_is_compared_exactly() {
    let page = |width: u32, bar: u32| {
        format!(
            "<style>#it {{ width: {width}px }}</style><div id=it><canvas></canvas></div><script>
               const chart = it.firstChild;
               chart.width = it.clientWidth;
               chart.getContext('2d').fillRect(0, 0, chart.width / 3, {bar});
             </script>"
        )
    };
    let site = Site::with_page(&page(400, 50));
    let workspace = Workspace::project(&site, json!({ "targets": [{ "name": "it", "selector": "#it" }] })).approved();
    workspace.line("change start Wider --activate --request 'it.width +30' --allow 'page reflow'").exits(0);
    site.page(&page(430, 50));
    workspace.line("check").exits(0);
    site.page(&page(430, 51));
    workspace.line("change check").exits(2).says("a chart or drawing may show something else");
    workspace.line("verify --require re-derived").exits(0);
}

#[test]
fn a_page_past_the_element_limit_is_blocked() {
    let site = Site::with_page("<p>Small");
    let workspace = Workspace::project(&site, json!({ "timeoutMs": 120_000 })).approved();
    site.page(&"<div></div>".repeat(50_001));
    workspace.run(&["check"]).exits(3).says("at most 50000 can be compared");
}
