//! Seeing the whole page: what counts as a change, and how it is explained.

use observer_tests::{Reply, Site, Viewer, Workspace};
use serde_json::{Value, json};

const STYLE: &str = "<style>body { margin: 0; font: 16px/20px sans-serif } .card { width: 300px; padding: 10px; background: #eef }</style>";

/// A picture of 128 x 128 in which no pixel is like the next.
fn speckles() -> Reply {
    let (mut bytes, mut random) = (Vec::new(), fastrand::Rng::with_seed(1));
    let pixels: Vec<_> = (0..128 * 128).map(|_| random.u8(..)).collect();
    png::Encoder::new(&mut bytes, 128, 128).write_header().unwrap().write_image_data(&pixels).unwrap();
    Reply::new(bytes)
}

fn picture(colour: &str) -> Reply {
    Reply::new(format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='40' height='40'><rect width='40' height='40' fill='{colour}'/></svg>"
    ))
}

/// Checks each `after` against its `before`. They are the scenes of one project, so that one browser serves all.
fn check_all(pairs: &[[String; 2]], keys: Value, flags: &[&str]) -> Vec<Value> {
    let site = Site::with_page("");
    site.route("/red.svg", picture("red")).route("/red.1f3a.svg", picture("red")).route("/blue.svg", picture("blue"));
    site.route("/photo.png", speckles());
    let serve = |side: usize| {
        site.route("/replaced.svg", picture(["red", "blue"][side]));
        for (index, pair) in pairs.iter().enumerate() {
            site.route(&format!("/{index}"), Reply::new(format!("<!doctype html>{STYLE}{}", pair[side])));
        }
    };
    let pages: serde_json::Map<_, _> =
        (0..pairs.len()).map(|index| (format!("p{index}"), json!({ "path": format!("/{index}") }))).collect();
    serve(0);
    let workspace =
        Workspace::project(&site, json!({ "pages": pages, "targets": [{ "name": "it", "selector": "#it" }] }));
    workspace.configure(keys);
    let workspace = workspace.approved();
    serve(1);
    let scenes = workspace.run(&[&["check", "--json"], flags].concat()).json()["scenes"].as_array().unwrap().clone();
    let diff_images = scenes.iter().filter_map(|scene| scene["pixels"]["diffImage"].as_str());
    diff_images.for_each(|image| assert!(std::fs::read(workspace.path(image)).unwrap().starts_with(b"\x89PNG")));
    assert_eq!(scenes.len(), pairs.len());
    scenes
}

/// A page in which `[old|new]` differs between the two sides.
fn variants(page: &str) -> [String; 2] {
    [0, 1].map(|side| {
        page.split(['[', ']'])
            .enumerate()
            .map(|(index, part)| if index % 2 == 1 { part.split('|').nth(side).unwrap() } else { part })
            .collect()
    })
}

fn element_changes(scene: &Value) -> Vec<String> {
    let of_elements = scene["changes"].as_array().unwrap().iter().filter(|change| change["selector"].is_string());
    of_elements
        .map(|change| format!("{}: {}", change["target"].as_str().unwrap(), change["description"].as_str().unwrap()))
        .collect()
}

#[test]
fn each_kind_of_regression_fails_and_is_traced_to_its_cause() {
    let cases = [
        ("<nav id=it style='color:[#000|#fff]'><a>One</a> <a>Two</a></nav>", "it: color #000000 -> #ffffff on nav#it"),
        (
            "<style>a { color: [#000|#4e73df] }</style><nav id=it><a>One</a> <a>Two</a> <a>Six</a></nav>",
            "it: color #000000 -> #4e73df on nav#it > a:nth-of-type(1) and 2 more",
        ),
        ("<nav id=it class=card style='opacity:[1|0]'><a>One</a></nav>", "it: opacity 1 -> 0 on nav#it"),
        ("<p style='margin-top:3000px'>Price: [5|6]</p>", "page: text \"Price: 5\" -> \"Price: 6\" on body > p"),
        (
            "<div id=it><template shadowrootmode=open><b style='background:[red|blue]'>x</b></template></div>",
            "it: background-color #ff0000 -> #0000ff on div#it > b",
        ),
        ("<iframe id=it srcdoc='<h1>[One|Two]</h1>'></iframe>", "it: text \"One\" -> \"Two\" on body > h1"),
        ("<style>#it::before { content: '[1|2]' }</style><p id=it></p>", "it: text \"1\" -> \"2\" on p#it::before"),
        ("<img src=/[red|blue].svg>", "page: image \"/red.svg\" -> \"/blue.svg\" on body > img"),
        ("<input id=q value=[a|b]><input type=checkbox>", "page: value \"a\" -> \"b\" on input#q"),
        (
            "<select id=s size=2 style='width:90px'><option>A<option>[B|C]</select>",
            "page: text \"B\" -> \"C\" on select#s > option:nth-of-type(2)",
        ),
        ("<select id=s><option>A<option [|selected]>B</select>", "page: value \"A\" -> \"B\" on select#s"),
        (
            "<ul id=it><li>One[<li>Two|]<li>Six</ul>",
            "it: ul#it > li:nth-of-type(2) \"Two\" removed or hidden, which moves or resizes 2 elements",
        ),
        (
            "<div class=card><p id=p style='margin:[0|9px] 0 0'>One</p></div><p>Two",
            "page: margin 0px -> 9px 0px 0px on p#p, which moves or resizes 2 elements",
        ),
        (
            "<div style='margin:auto;width:[300|200]px' class=card>One</div>",
            "page: width 320 -> 220 on body > div.card",
        ),
        ("<h1 id=it style='font-size:[20|30]px;line-height:1.5'>One</h1>", "it: font-size 20px -> 30px on h1#it"),
        (
            "<p id=p style='width:40px;white-space:nowrap;overflow:[visible|hidden]'>A long label",
            "page: overflow visible -> hidden on p#p",
        ),
        (
            "<div class=card><b id=b style='position:relative;z-index:[1|-1]'>One</b></div>",
            "page: z-index 1 -> -1 on b#b",
        ),
        (
            "<button id=it aria-expanded=[true|false]>Menu</button>",
            "it: state \"expanded:true\" -> \"expanded:false\" on button#it",
        ),
        (
            "<p id=it style='width:7ch;font-family:monospace'>Balance [1 000|10 00]",
            "it: text \"Balance 1 000\" -> \"Balance 10 00\" on p#it",
        ),
    ];
    let scenes = check_all(&cases.map(|(page, _)| variants(page)), json!({}), &[]);
    let found: Vec<_> = scenes
        .iter()
        .map(|scene| format!("{} {}", scene["status"], element_changes(scene).first().cloned().unwrap_or_default()))
        .collect();
    assert_eq!(found.join("\n"), cases.map(|(_, first)| format!("\"FAIL\" {first}")).join("\n"));
    assert!(element_changes(&scenes[15])[1].contains("\"A long label\" is cut off"));
    assert!(element_changes(&scenes[16])[1].ends_with("\"One\" is covered by body > div.card"));
    assert_eq!(
        [&scenes[0]["changes"][0]["property"], &scenes[0]["changes"][0]["before"], &scenes[0]["changes"][0]["after"]],
        ["color", "#000000", "#ffffff"]
    );
}

#[test]
fn a_refactor_that_renders_the_same_passes() {
    let cases = [
        "<style>.[title|x9f2] { color: red }</style><h1 class=[title|x9f2] [lang=en dir=ltr|dir=ltr lang=en]>One</h1>",
        "[|<div><div>]<div class=card>One</div>[|</div></div>]<div class=card>One</div>",
        "<div id=it class=card><p>One</p>[|<section>]<p>Two</p><p>Six</p>[|</section>]</div>",
        "<p>One [|<span>]two[|</span>]</p><p>Six[|<!---->] seven",
        "<p class=card style='box-shadow:[|0 0 #0000,] 0 2px 4px red;border-radius:[9999|999]px;font-family:serif[|,cursive];color:[red|color(srgb 1 0 0)]'>One",
        "<[div|section] class=card>One</[div|section]>",
        "<img src=/red[|.1f3a].svg><p class=card style='background:url(/red[|.1f3a].svg)'>",
        "<div style='[|display:grid;gap:8px]'><div class=card>One</div><div class=card style='[margin-top:8px|]'>Two</div></div>",
        "<div style='display:flex'>[<b>One</b><i>Two</i>|<i style='order:1'>Two</i><b>One</b>]</div>",
        "<p>One</p><p hidden>[Two|Six]</p><p style='opacity:0'>[Two|Six]</p><input type=password value=[aa|bb] style='color:#fff'>",
    ];
    for (scene, page) in check_all(&cases.map(variants), json!({}), &[]).iter().zip(cases) {
        assert_eq!(scene["status"], "PASS", "{page}: {:#}", json!([scene["changes"], scene["review"]]));
    }
}

#[test]
fn reflow_excuses_no_damage_and_no_edit() {
    let tall = "<p style='height:2000px'>Top</p>";
    let cases = [
        "<svg viewBox='0 0 9 2' width=[300|330]><rect width=9 height=2 fill=[green|red] /></svg>".to_owned(),
        "<svg viewBox='0 0 9 2' width=[300|330]><path d='M0 0H9V[2|1]z' /></svg>".into(),
        "<svg width=[300|330]><g transform='scale([1|0.5])'><rect width=90 height=20 /></g></svg>".into(),
        "<svg width=[300|330]><g transform='[|translate(99) scale(-1.1, 1.1)]'><rect width=90 height=20 /></g></svg>".into(),
        "<div style='display:flex'><p class=card>One<p class=card style='margin-left:[-1|-3]px'>Two</div>".into(),
        "<svg width=[300|330]><text y=20>[Profit|Loss]</text></svg>".into(),
        format!("<html style='overflow:[auto|hidden]'>{tall}<p>End"),
        "<html style='overflow:hidden'><div style='height:[100|700]px'></div><button>Pay</button>".into(),
        format!("<button style='position:fixed;top:[400|900]px'>Pay</button>{tall}"),
        "<p style='position:absolute;left:[0|9]px;[|clip:rect(0,0,0,0)]'>One".into(),
        "<p style='width:[300|20]px;white-space:nowrap;overflow:hidden'>A label that was already longer than its three hundred pixels".into(),
        "<p class=card style='height:20px;width:[300|60]px'>Text that needs one line or several".into(),
        "<p>One</p>[|<p id=it style='height:8px;overflow:hidden'>Cut through</p>]".into(),
        "<input type=[checkbox|radio] style='margin-left:[0|9]px'>".into(),
        format!("<p style='position:fixed;top:200px;height:150px;width:[100|300]px;background:#eee'></p><p style='margin:250px 100px'>Covered</p>{tall}"),
    ];
    let scenes = check_all(
        &cases.each_ref().map(|page| variants(page)),
        json!({}),
        &["--allow", "page reflow", "--allow", "it added"],
    );
    scenes.iter().zip(cases).for_each(|(scene, page)| assert_eq!(scene["status"], "FAIL", "{page}"));
}

#[test]
fn what_a_reflow_redraws_is_no_change_unless_it_shows_something_else() {
    let chart = |heights: &str| {
        format!(
            "<canvas width=[400|430] height=200></canvas><script>const canvas = document.querySelector('canvas'), pen = canvas.getContext('2d');
             '{heights}'.split(' ').forEach((height, at) => pen.fillRect(at * canvas.width / 3, 200, canvas.width / 4, -height))</script>"
        )
    };
    let under = |cover: &str, heights: &str| format!("{}{cover}", chart(heights));
    let (legend, layer) = (
        "<b style='position:absolute;left:[20|300]px;top:20px;padding:9px;background:#c00'>Sales</b>",
        "<canvas width=[400|430] height=200 style='position:absolute;left:0;top:0'></canvas>",
    );
    let shared_borders = "<a style='border:1px solid;background:#fff;width:26.67px;margin-left:-1px'>1</a>".repeat(20);
    let sparklines = "<svg width=41 height=40 style='margin-left:[3|3.3]px'><path d='M9 0V40M23 0V40' stroke=black stroke-width=2 /></svg>".repeat(12);
    let photos = "<img src=/photo.png width=40 style='margin-right:3px;border-radius:50%'>".repeat(12);
    let cases = [
        (chart("50 150 90"), "PASS"),
        (chart("50 [150|60] 90"), "REVIEW_REQUIRED"),
        (format!("<div style='overflow:hidden;height:199px'>{}</div>", chart("50 [150|60] 90")), "REVIEW_REQUIRED"),
        (format!("<p style='height:60px;background:linear-gradient(#fff,#ccc)'>{sparklines}"), "PASS"),
        (chart("[50 150 90|]"), "REVIEW_REQUIRED"),
        (under(legend, "50 150 90"), "PASS"),
        (under(legend, "50 [150|60] 90"), "REVIEW_REQUIRED"),
        (under(layer, "50 150 90"), "PASS"),
        (under(layer, "50 [150|60] 90"), "REVIEW_REQUIRED"),
        ("<svg width=[300|330]><path d='M0 0H[300|330]V90H0z' /></svg>".into(), "PASS"),
        ("<svg width=[300|330]><path d='M0 0H[300|330]V[90|20]H0z' /></svg>".into(), "REVIEW_REQUIRED"),
        ("<svg width=[300|330]><g transform='scale([2|2.2])'><rect width=90 height=20 /></g></svg>".into(), "PASS"),
        ("<img src=/red.svg width=[40|60]>".into(), "PASS"),
        ("<img src=/replaced.svg width=[40|60]>".into(), "REVIEW_REQUIRED"),
        ("<img src=/replaced.svg style='margin-left:[0|9]px'>".into(), "REVIEW_REQUIRED"),
        ("<p style='height:40px;width:[40|60]px;background:url(/replaced.svg)'>".into(), "REVIEW_REQUIRED"),
        (format!("<p style='margin-left:[0|12.5]px'>{photos}"), "PASS"),
        ("<img src=/photo.png width=40 style='margin-left:[0|12]px;[|object-position:3px]'>".into(), "REVIEW_REQUIRED"),
        (format!("<nav style='display:flex;margin-left:[9|19.33]px'>{shared_borders}</nav>"), "PASS"),
        ("<select size=6 style='width:[300|280]px;margin-left:[0|20]px'><option>One<option>The second<option>The third</select>".into(), "PASS"),
    ];
    let scenes = check_all(&cases.each_ref().map(|(page, _)| variants(page)), json!({}), &["--allow", "page reflow"]);
    let wrong = scenes.iter().zip(cases).filter(|(scene, (_, status))| scene["status"] != *status);
    let wrong: Vec<_> =
        wrong.map(|(scene, (page, _))| format!("{} {page:.90}: {}", scene["status"], scene["review"])).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_pass_names_the_drawings_that_it_compared_only_roughly() {
    let [before, after] = variants(
        "<canvas id=sales width=[400|430]></canvas><svg id=visits width=[300|330]><path d='M0 0H[300|330]V90H0z' /></svg>
         <canvas id=moved width=50></canvas><svg viewBox='0 0 9 9' width=[40|60]><path d='M0 0H9V9z' /></svg>
         <div class=live><canvas width=[80|90]></canvas></div><div id=it><canvas width=[80|90]></canvas></div>",
    );
    let site = Site::with_page(&before);
    let config = json!({ "targets": [{ "name": "it", "selector": "#it" }], "mask": [".live"] });
    let workspace = Workspace::project(&site, config).approved();
    site.page(&after);
    let note =
        "a resized drawing is compared only roughly, so a small change of its data can pass: canvas#sales and 1 more";
    let flags = "--allow 'page reflow' --allow 'it content'";
    let result = workspace.line(&format!("check --json --html r.html {flags}")).exits(0).json();
    assert_eq!(result["scenes"][0]["warnings"], json!([note]));
    assert!(workspace.read("r.html").contains(note));
    let viewer = Viewer::start(&workspace, "").signed_in();
    let shown = viewer.get(&format!("checks/{}", result["act"].as_str().unwrap())).is(200);
    assert_eq!(shown["check"]["findings"].as_array().unwrap().last().unwrap()["text"], note);
}

#[test]
fn an_attempt_is_judged_again_by_the_rules_that_it_names() {
    let [before, after] = variants("<img id=it src=/logo.svg width=[40|60]>");
    let site = Site::with_page(&before);
    site.route("/logo.svg", picture("red"));
    let workspace = Workspace::project(&site, json!({ "targets": [{ "name": "it", "selector": "#it" }] })).approved();
    workspace.line("change start Larger --activate --request 'it.width +20' --allow 'page reflow'").exits(0);
    site.page(&after).route("/logo.svg", picture("blue"));
    workspace.line("change check").exits(2).says("--allow \"TARGET content\"");
    workspace.line("verify --require re-derived").exits(0);
    workspace.forge(|acts| acts.last_mut().unwrap().0["body"]["step"]["attempt"]["check"]["rules"] = json!(1));
    workspace.line("verify").exits(1).says("is recorded as REVIEW_REQUIRED, but its evidence gives PASS");

    workspace.forge(|acts| {
        let check = &mut acts.last_mut().unwrap().0["body"]["step"]["attempt"]["check"];
        (check["status"], check["scenes"]["home@desktop"]["status"]) = (json!("PASS"), json!("PASS"));
    });
    workspace.line("verify").says("home@desktop passed under rules version 1, and is REVIEW_REQUIRED under version 2");
}

#[test]
fn on_a_scrolled_page_a_header_may_grow_and_a_sidebar_may_not_cover_the_text() {
    let rows = "<p style='margin-left:100px'>Row</p>".repeat(60);
    let cases = [
        format!("<header style='position:sticky;top:0;height:[40|80]px;background:#eee'></header>{rows}"),
        format!("<aside style='position:fixed;top:0;height:100%;width:[100|200]px;background:#eee'></aside>{rows}"),
    ];
    let scenes = check_all(
        &cases.map(|page| variants(&page)),
        json!({ "steps": [{ "scroll": { "y": 700 } }] }),
        &["--allow", "page reflow"],
    );
    assert_eq!(
        [&scenes[0]["status"], &scenes[1]["status"]],
        ["PASS", "FAIL"],
        "{:#}",
        json!([scenes[0]["changes"], scenes[0]["review"]])
    );
}

#[test]
fn a_row_inserted_at_the_top_of_a_long_table_is_one_addition() {
    let row = |number: usize| format!("<tr><td>Order {number}<td>Open<td><button>Edit</button>");
    let page = format!(
        "<table id=it style='width:600px;table-layout:fixed'>[|{}]{}</table>",
        row(0),
        (1..=500).map(row).collect::<String>()
    );
    let scene = &check_all(&[variants(&page)], json!({}), &[])[0];
    assert_eq!(element_changes(scene).len(), 1, "{:#?}", element_changes(scene));
    assert!(
        element_changes(scene)[0]
            .starts_with("it: table#it > tbody > tr:nth-of-type(1) \"Order 0\" added, which moves"),
        "{:?}",
        element_changes(scene)
    );
}

#[test]
fn pixels_alone_ask_for_a_review_and_a_mask_hides_its_content() {
    let canvas = "<script>const pen = document.querySelector('canvas').getContext('2d'); pen.fillRect(10, 10, 20, [20|30])</script>";
    let cases = [
        format!("<canvas id=it></canvas>{canvas}"),
        format!(
            "<p style='text-align:right'>At <b class=live>[9:59|10:00 and more]</b> today</p><div class=live><canvas></canvas></div>{canvas}"
        ),
        "<div class='live card' style='width:[300|200]px'>[One|Two]</div>".into(),
    ];
    let scenes = check_all(&cases.map(|page| variants(&page)), json!({ "mask": [".live"] }), &[]);
    assert_eq!(scenes.iter().map(|scene| &scene["status"]).collect::<Vec<_>>(), ["REVIEW_REQUIRED", "PASS", "FAIL"]);
    let region = &scenes[0]["pixels"]["regions"][0];
    assert_eq!(
        json!([region["selector"], region["pixels"], region["box"]["x"], region["box"]["y"]]),
        json!(["canvas#it", 200, 10, 30])
    );
}

#[test]
fn a_page_past_the_element_limit_is_blocked() {
    let site = Site::with_page("<p>Small");
    let workspace = Workspace::project(&site, json!({ "timeoutMs": 120_000 })).approved();
    site.page(&"<div></div>".repeat(50_001));
    workspace.run(&["check"]).exits(3).says("at most 50000 can be compared");
}
