//! How clause flags reach the judge, and how a check words them. The judge's rules are in `engine/tests/cases`.

use observer_tests::{Site, Workspace};
use serde_json::{Value, json};

use crate::common::{project, shop};

const NARROWER: &str = "check --request 'sidebar.width -30' --allow 'page reflow'";

/// A page whose sidebar a phone hides, with `edit` at its end.
fn page(edit: &str) -> String {
    format!(
        "<style>
           body {{ display: flex; margin: 0 }}
           nav {{ width: 224px; background: #dde; overflow: hidden; white-space: nowrap }}
           main {{ flex: 1; background: #eee }}
           @media (max-width: 400px) {{ nav {{ display: none }} }}
         </style>
         <nav>Shipping and returns</nav><main><canvas width=120 height=30></canvas></main>{edit}"
    )
}

fn approved(viewports: Value) -> (Site, Workspace) {
    let site = Site::with_page(&page(""));
    let targets = json!([{ "name": "sidebar", "selector": "nav" }, { "name": "chart", "selector": "canvas" }]);
    let workspace = Workspace::project(&site, json!({ "viewports": viewports, "targets": targets })).approved();
    (site, workspace)
}

#[test]
fn each_flag_is_judged_shown_and_recorded_with_its_purpose() {
    let (site, workspace) = approved(json!({ "desktop": "800x600" }));
    workspace.line(NARROWER).exits(1).says("sidebar.width -30: 224 -> 224");

    site.page(&page("<style>nav { width: 194px }</style>"));
    let flags = "--expect 'chart.x -30' --protect 'chart.width unchanged' --preserve 'sidebar visible'";
    workspace.line(&format!("{NARROWER} {flags}")).exits(0).says("only with --request \"sidebar.width -30\"");
    assert_eq!(
        workspace.acts().pop().unwrap()["body"]["overrides"]["clauses"],
        json!([
            { "purpose": "request", "text": "sidebar.width -30" },
            { "purpose": "expect", "text": "chart.x -30" },
            { "purpose": "allow", "text": "page reflow" },
            { "purpose": "protect", "text": "chart.width unchanged" },
            { "purpose": "preserve", "text": "sidebar visible" },
        ])
    );

    let redraw = "<script>document.querySelector('canvas').getContext('2d').fillRect(90, 5, 20, 20)</script>";
    site.page(&page(&format!("<style>nav {{ width: 194px }}</style>{redraw}")));
    workspace.line(NARROWER).exits(2).says("400 pixels, most of it in chart");

    workspace.line("check --request 'chrat hidden'").exits(3).says("clause-invalid").says("did you mean `chart`?");
}

#[test]
fn a_draft_can_be_pasted_into_a_shell_and_there_is_none_for_damage() {
    let (site, workspace) = approved(json!({ "desktop": "800x600" }));
    site.page(&page("<style>nav { width: 194px }</style>"));
    let draft = workspace.line("check").exits(1).label("Draft");
    assert_eq!(draft, r#"--request "sidebar.width -30" --allow "page reflow""#);
    workspace.line(&format!("check {draft}")).exits(0).says(&format!("only with {draft}"));

    site.page(&page("<style>nav { width: 50px }</style>"));
    workspace.line("check").exits(1).says("is cut off").never_says("Draft");
}

#[test]
fn each_scene_gets_its_own_clauses_and_its_own_line() {
    let (site, workspace) = approved(json!({ "desktop": "800x600", "phone": "375x667" }));
    site.page(&page("<style>nav { width: 194px } @media (max-width: 400px) { canvas { margin-top: 10px } }</style>"));
    workspace.line(NARROWER).exits(1).says("1 of 2 scenes failed").says("chart, in home@phone");
}

#[test]
fn a_size_that_is_newly_set_does_not_follow_a_request_by_the_same_amount() {
    let with_rule = |height, rule: &str| {
        format!("{}<p>Milk</p><style>p {{ background: #eee; {rule} }}</style>", shop::page(height))
    };
    let (site, workspace) = shop::shop();
    site.page(&with_rule(60, ""));
    let workspace = workspace.approved();
    for rule in ["max-height: 0", "height: 40px", "margin-top: 0"] {
        site.page(&with_rule(100, rule));
        let check = workspace.line("check --request 'header.height +40' --allow 'page reflow' --json").exits(1).json();
        assert!(rule.starts_with(check["scenes"][0]["changes"][0]["property"].as_str().unwrap()), "{check}");
    }
}

#[test]
fn the_text_around_a_removed_link_and_the_name_that_a_label_gives_follow_their_edits() {
    let form = |link: &str, label: &str| {
        format!("<p>Read {link} and agree.</p><label for=phone>{label}</label><br><input id=phone>")
    };
    let link = "<a href=/terms>the terms</a>";
    let site = Site::with_page(&form(link, "Phone"));
    let workspace = project(&site, json!({ "targets": [{ "name": "phone", "selector": "input" }] })).approved();
    let status = |page: String, request: &str| {
        site.page(&page);
        workspace.run(&["check", "--request", request, "--allow", "page reflow"]).label("Check")
    };
    assert_eq!(status(form("", "Phone"), "{a} removed"), "PASS");
    assert_eq!(status(form("", "Phone").replace("agree", "sign"), "{a} removed"), "FAIL");
    assert_eq!(status(form(link, "Mobile"), "{label}.text = 'Mobile'"), "PASS");
    let renamed = form(link, "Phone").replace("<input", "<input aria-label=Fax").replace("agree", "sign");
    assert_eq!(status(renamed, "{p} content"), "FAIL");
}
