//! Saying what a change may do, on the demo's dashboard.

use observer_tests::{Outcome, Reply, Site, Workspace, repository};
use serde_json::json;

const NARROWER: [&str; 4] = ["--request", "sidebar.width -30", "--allow", "page reflow"];
const BY_30: &str = ".sidebar { width: 194px }";

struct Dashboard {
    site: Site,
    workspace: Workspace,
}

impl Dashboard {
    fn approved(viewports: serde_json::Value) -> Self {
        let site = Site::of_folder(&repository().join("cli/demo"));
        let selectors = [
            ("sidebar", "nav"),
            ("header", "header"),
            ("content", "main"),
            ("cards", ".cards"),
            ("cta", ".button"),
            ("banner", "#banner"),
            ("chart", "canvas"),
        ];
        let targets = selectors.map(|(name, selector)| json!({ "name": name, "selector": selector }));
        let dashboard =
            Self { workspace: Workspace::project(&site, json!({ "viewports": viewports, "targets": targets })), site };
        dashboard.edit("", "");
        Self { workspace: dashboard.workspace.approved(), ..dashboard }
    }

    fn desktop() -> Self {
        Self::approved(json!({ "desktop": "1280x800" }))
    }

    fn edit(&self, style: &str, script: &str) -> &Self {
        let page = std::fs::read_to_string(repository().join("cli/demo/index.html"))
            .unwrap()
            .replace("</main>", "<canvas height=40></canvas></main>");
        let helpers = "const $ = (selector) => document.querySelector(selector), pen = $('canvas').getContext('2d'); pen.fillRect(5, 5, 50, 20);";
        self.site.route(
            "/",
            Reply::new(format!(
                "{page}<style>canvas {{ justify-self: start }} {style}</style><script>{helpers}{script}</script>"
            )),
        );
        self
    }

    fn check(&self, flags: &[&str]) -> Outcome {
        self.workspace.run(&[&["check"], flags].concat())
    }

    /// Asserts that the check fails with this draft, and passes with it.
    #[track_caller]
    fn drafts(&self, expected: &str) {
        assert_eq!(self.check(&[]).exits(1).label("Draft"), expected);
        self.check(&expected.split('"').map(str::trim).filter(|word| !word.is_empty()).collect::<Vec<_>>()).exits(0);
    }
}

#[test]
fn two_clauses_narrow_a_sidebar_and_excuse_nothing_else() {
    let dashboard = Dashboard::desktop();
    dashboard.check(&NARROWER).exits(1).says("sidebar.width -30  224 -> 224");
    dashboard.edit(BY_30, "").check(&[]).exits(1).says("width 1000 -> 1030, height 275 -> 127.5"); // Two rows of cards become one.
    dashboard.check(&NARROWER).exits(0).says("only with --request \"sidebar.width -30\" --allow \"page reflow\"");
    assert_eq!(
        dashboard.workspace.acts().pop().unwrap()["body"]["overrides"]["clauses"][1],
        json!({ "purpose": "allow", "text": "page reflow" })
    );
    dashboard.check(&NARROWER[..2]).exits(1).says("which moves or resizes");
    dashboard.check(&[&NARROWER[..], &["--protect", "header unchanged"]].concat()).exits(1).says("x 224 -> 194");
    dashboard.edit(".sidebar { width: 174px }", "").check(&NARROWER).exits(1).says("224 -> 174");

    let regressions = [
        (".sidebar a { color: #4e73df }", "color #ffffff -> #4e73df"),
        (".sidebar a { padding-right: 40px }", "\"Shipping and returns\" is cut off"),
        (".cards { min-width: 1200px }", "document-width-exceeds-viewport"),
        (".card:nth-child(2) { margin-left: -200px }", "is covered by"),
        (".down { display: none }", "\"+0.3 points\" removed or hidden"),
    ];
    for (style, reason) in regressions {
        dashboard.edit(&format!("{BY_30} {style}"), "").check(&NARROWER).exits(1).says(reason);
    }
    dashboard
        .edit(BY_30, "pen.fillRect(90, 5, 20, 20)")
        .check(&NARROWER)
        .exits(2)
        .says("400 pixels, most of it in chart");
    dashboard.check(&[&NARROWER[..], &["--request", "chart content"]].concat()).exits(0);
    dashboard
        .edit(BY_30, "")
        .check(&[&NARROWER[..], &["--request", "chart content"]].concat())
        .exits(1)
        .says("0 changes");
}

#[test]
fn the_draft_is_the_fewest_specific_clauses_and_it_passes() {
    let dashboard = Dashboard::desktop();
    dashboard.edit(BY_30, "").drafts(r#"--request "sidebar.width -30" --allow "page reflow""#);
    dashboard.edit(".button { background: #0a7 }", "").drafts(r#"--request "cta.background-color = #00aa77""#);
    dashboard.edit(".sidebar a { color: pink }", "").drafts(r#"--allow "sidebar restyle""#);
    dashboard.edit("", "$('.figure').textContent = '€9'").drafts(r#"--allow "cards content""#);
    dashboard.edit("", "$('.cards').remove()").drafts(r#"--request "cards removed" --allow "content reflow""#);
    dashboard
        .edit("", "$('header').insertAdjacentHTML('afterend', '<p id=banner>Sale</p>')")
        .drafts(r#"--request "banner added" --allow "content reflow""#);
    dashboard
        .edit(
            "#banner { position: fixed; inset: 0; background: #0008 }",
            "$('main').insertAdjacentHTML('afterend', '<p id=banner>Sale</p>')",
        )
        .drafts(r#"--request "banner added" --allow "banner overlay""#);
    dashboard.edit(".sidebar a { padding-right: 70px }", "").check(&[]).exits(1).never_says("Draft");
}

#[test]
fn a_permission_reaches_only_its_own_kind_target_and_scenes() {
    let dashboard = Dashboard::approved(json!({ "desktop": "1280x800", "phone": "375x667" }));
    dashboard.edit(BY_30, "").check(&NARROWER).exits(0);
    dashboard
        .edit(&format!("{BY_30} @media (max-width: 700px) {{ main {{ gap: 30px }} }}"), "")
        .check(&NARROWER)
        .exits(1)
        .says("PASS  home@desktop")
        .says("FAIL  home@phone");
    dashboard
        .edit(".button { background: #0a7 }", "")
        .check(&["--request", "cta.background-color = rgb(0 170 119)"])
        .exits(0);
    dashboard.check(&["--request", "cta.background-color = red"]).exits(1).says("#4460e6 -> #00aa77");
    dashboard.check(&["--allow", "cta content", "--allow", "cards restyle", "--allow", "page reflow"]).exits(1);
    dashboard
        .edit(".button { opacity: 0 }", "")
        .check(&["--allow", "page restyle", "--allow", "page content"])
        .exits(1);
    dashboard.check(&["--request", "cta hidden"]).exits(0);
    dashboard
        .edit("", "pen.fillRect(90, 5, 20, 20)")
        .check(&["--allow", "page content", "--protect", "chart unchanged"])
        .exits(2);
    dashboard.check(&["--request", "ctb hidden"]).exits(3).says("clause-invalid").says("did you mean `cta`?");
}
