//! All that a person can scroll to is captured, as they would meet it.

use insta::assert_snapshot;
use observer_engine::model::picture::Picture;
use observer_tests::{Reply, Site};
use serde_json::json;

use crate::common::edits::{verdict, verdict_on};
use crate::common::{column, project};

const SHELL: &str = "<body style='margin:0'><main style='height:100vh;overflow:auto'>";
const FAR_DOWN: &str = "<div style='height:1500px'>Top</div>";
const CHART: &str = "<canvas id=chart width=100 height=60></canvas><script>chart.getContext('2d').fillRect(10, 10, 30, «20|40»)</script>";

#[test]
fn text_that_is_scrolled_away_in_an_app_shell_must_stay_readable() {
    let page = format!("{SHELL}{FAR_DOWN}<p style='color:«#222|#fefefe»'>Totals</p>");
    assert_snapshot!(verdict(&page, "--allow '{p} restyle'"), @"FAIL: unreadable, at a contrast of 1.0:1");
}

#[test]
fn an_honest_edit_in_an_app_shell_passes_with_all_that_it_moves() {
    let page = format!(
        "{SHELL}<h1 style='position:sticky;top:0;background:#ccd'>Sales</h1><div class=card style='padding:«8|24»px'>A</div>
         {FAR_DOWN}<canvas id=chart></canvas><input placeholder=Filter></main><button style='position:fixed;right:9px;bottom:9px'>+</button>
         <script>chart.getContext('2d').fillRect(10, 10, 30, 20)</script>"
    );
    assert_snapshot!(verdict(&page, "--request '{.card}.padding = 24px' --allow 'page reflow'"), @"PASS: {.card}.padding = 24px: 8px -> 24px");
}

#[test]
fn a_chart_is_seen_at_the_far_end_of_a_scroller_inside_a_scroller() {
    let wide = format!(
        "<div style='overflow-x:auto'><div style='width:2000px;height:900px;text-align:right'>{CHART}</div></div>"
    );
    assert_snapshot!(verdict(&format!("{SHELL}{FAR_DOWN}{wide}"), ""), @"REVIEW_REQUIRED: no element explains a change of 600 pixels, most of it in page: canvas#chart, 30x20 at 1910,3094");
}

#[test]
fn a_chart_is_seen_to_the_side_of_the_page_and_far_down_in_a_frame() {
    assert_snapshot!(verdict(&format!("<div style='width:2000px;text-align:right'>{CHART}</div>"), ""), @"REVIEW_REQUIRED: no element explains a change of 600 pixels, most of it in page: canvas#chart, 30x20 at 1918,38");
    let frame = format!("<iframe width=400 height=300 srcdoc=\"{FAR_DOWN}{CHART}\"></iframe>");
    assert_snapshot!(verdict(&frame, ""), @"REVIEW_REQUIRED: no element explains a change of 600 pixels, most of it in page: canvas#chart, 30x20 at 18,2170");
}

#[test]
fn the_picture_shows_a_scrollers_content_without_what_floats_over_it_and_a_finding_points_there() {
    let page = |colour: &str| {
        format!(
            "{SHELL}<h1 style='position:sticky;top:0;margin:0;height:50px;background:#00f'></h1>
             <div style='height:1500px;background:#0f0'></div><p style='margin:0;height:50px;background:{colour}'>End</p></main>
             <div style='position:fixed;right:0;bottom:0;width:50px;height:50px;background:#000'></div>"
        )
    };
    let site = Site::with_page(&page("#ff0"));
    let workspace = project(&site, json!({})).approved();
    site.page(&page("#f00"));
    let result = workspace.line("check --json").exits(1).json();
    let png = workspace.bytes(&format!("{}/full-page.png", result["candidate"]["artifactPath"].as_str().unwrap()));
    assert_eq!(Picture::size(&png), Some([800, 600 + 32 + 1600]));
    let stripes: Vec<_> =
        column(&png, 790)[632..].chunk_by(|a, b| a == b).map(|stripe| (stripe[0], stripe.len())).collect();
    assert_eq!(stripes, [([0, 0, 255], 50), ([0, 255, 0], 1500), ([255, 0, 0], 50)]);
    assert_eq!(result["findings"][0]["box"]["y"], 632 + 1550);
}

#[test]
fn what_is_hidden_again_when_it_leaves_the_view_is_captured_as_it_was_met() {
    let card = format!("{FAR_DOWN}<div id=card style='min-height:200px'>Prices «rise|fall»</div>{FAR_DOWN}");
    let by_class = format!(
        "<style>#card:not(.seen) {{ opacity: 0 }}</style>{card}<script>let timer;
         addEventListener('scroll', () => {{ clearTimeout(timer); timer = setTimeout(() => {{
           const {{ top, bottom }} = card.getBoundingClientRect(); card.classList.toggle('seen', top < 500 && bottom > 100) }}, 60) }})</script>"
    );
    assert_snapshot!(verdict(&by_class, ""), @r#"FAIL: text "Prices rise" -> "Prices fall""#);
    let by_mounting = format!(
        "{SHELL}{card}<script>const text = card.textContent;
         new IntersectionObserver(([it]) => card.textContent = it.isIntersecting ? text : '').observe(card)</script>"
    );
    assert_snapshot!(verdict(&by_mounting, ""), @r#"FAIL: text "Prices rise" -> "Prices fall""#);
    let by_css = format!(
        "<style>@keyframes in {{ from {{ opacity: 0 }} }} #card {{ animation: in both; animation-timeline: view(); animation-range: entry }}</style>{card}"
    );
    assert_snapshot!(verdict(&by_css, ""), @r#"FAIL: text "Prices rise" -> "Prices fall""#);
}

#[test]
fn an_endless_list_and_a_virtual_one_are_captured_the_same_way_each_time() {
    let site = Site::with_page("");
    site.route("/rows", Reply::new("").after_ms(30));
    let endless = "<div id=list></div><div id=more style='height:20px'></div><script>let isInView, isLoading;
        const add = () => list.insertAdjacentHTML('beforeend', `<p style='height:700px'>«Row|Line» ${list.children.length}</p>`);
        const load = async () => { if (!isInView || isLoading) return; isLoading = true; await fetch('/rows'); add(); isLoading = false; setTimeout(load, 80) };
        add(); new IntersectionObserver((all) => { isInView = all.at(-1).isIntersecting; load() }).observe(more)</script>";
    assert_snapshot!(verdict_on(&site, json!({}), endless, ""), @r#"FAIL: text "Row 0" -> "Line 0""#);
    let virtual_list = "<div id=list style='height:400px;overflow:auto'><div id=room style='height:4000000px;position:relative'></div></div><script>
        const draw = () => { const first = Math.floor(list.scrollTop / 40); room.innerHTML = Array.from({ length: 12 }, (_, at) =>
          `<div style='position:absolute;top:${(first + at) * 40}px'>«Row|Line» ${first + at}</div>`).join('') };
        list.onscroll = draw; draw()</script>";
    assert_snapshot!(verdict(virtual_list, ""), @r#"FAIL: text "Row 0" -> "Line 0""#);
}

#[test]
fn a_menu_that_scrolling_closes_is_captured_open() {
    let page = format!(
        "<button onclick='menu.hidden = false'>Open</button><p id=menu hidden>«Save|Safe»</p>{FAR_DOWN}
         <script>addEventListener('scroll', () => menu.hidden = true)</script>"
    );
    assert_snapshot!(verdict_on(&Site::with_page(""), json!({ "steps": [{ "click": "button" }] }), &page, ""), @r#"FAIL: text "Save" -> "Safe""#);
}

#[test]
fn a_header_that_an_ancestor_keeps_from_sticking_fails() {
    let sticky = "<header style='position:sticky;top:0;height:50px;background:#ccd'>Shop</header>";
    assert_snapshot!(verdict(&format!("<div style='«|overflow-x:hidden»'>{sticky}{FAR_DOWN}</div>"), ""), @"FAIL: position sticky -> scrolls away, since an ancestor now has `overflow`");
    assert_snapshot!(verdict(&format!("«|<div>»{sticky}«|</div>»{FAR_DOWN}"), ""), @"FAIL: position sticky -> scrolls away, since its parent now ends sooner");
    let fixed = "<header style='position:fixed;top:0;left:0;background:#ccd'>Shop</header>";
    assert_snapshot!(verdict(&format!("<body style='margin:0;«|will-change:transform»'>{fixed}{FAR_DOWN}"), ""), @"FAIL: position fixed -> scrolls away, since an ancestor now contains it");
}

#[test]
fn a_box_that_paints_nothing_may_not_make_another_scroll() {
    let page = "<nav style='width: 200px; overflow: auto'><div style='min-width: 50%'>Orders</div></nav>";
    let site = Site::with_page(page);
    let workspace = project(&site, json!({})).approved();
    site.page(&page.replace("50%", "140%"));
    workspace.line("check --allow 'page reflow'").exits(1).says("min-width 50% -> 140%");
}
