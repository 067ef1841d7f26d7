//! Designs, from an image file to a verdict in real Chromium.

use observer_tests::{Outcome, Site, Workspace, repository};
use serde_json::{Value, json};

pub fn hero_page(width: u32, header_height: u32) -> String {
    format!(
        "<body style='margin:0'><header style='position:fixed;right:0;width:90px;height:{header_height}px;background:#dde'></header>\
         <div id=hero style='margin:40px 20px;width:{width}px;height:100px;background:#46e'>Tea</div>"
    )
}

/// A project whose hero is 205 px wide, with `design.png`: a real picture, at 2x, of the page with one of 212 px.
pub fn hero_project() -> (Site, Workspace) {
    let site = Site::with_page(&hero_page(212, 30));
    let targets = json!([{ "name": "hero", "selector": "#hero" }, { "name": "header", "selector": "header" }]);
    let studio = Workspace::project(&site, json!({ "deviceScale": 2 }));
    let picture =
        std::fs::read(studio.run(&["capture", "design"]).exits(0).label("Artifact") + "/screenshot.png").unwrap();
    site.page(&hero_page(205, 30));
    let workspace = Workspace::project(&site, json!({ "targets": targets })).approved();
    workspace.write("design.png", picture);
    (site, workspace)
}

pub fn import_hero(workspace: &Workspace, more: &[&str]) -> Outcome {
    let flags = [
        "--region",
        "hero=40,80,424,200",
        "--require",
        "hero.width ±2",
        "--protect",
        "hero.x exact",
        "--viewport",
        "800x600",
    ];
    workspace.run(&[&["import-reference", "design.png"], &flags[..], more].concat()).exits(0)
}

fn configure(workspace: &Workspace, reference: &Outcome) {
    workspace.write(
        "bindings.json",
        json!({ "bindings": [{ "referenceRegion": "hero", "runtimeTarget": "hero" }] }).to_string(),
    );
    let folder = format!("designs/{}", reference.label("Reference"));
    workspace.configure(
        json!({ "acceptance": { "reference": { "approvedArtifact": folder, "bindingsFile": "bindings.json" } } }),
    );
}

fn approved_design(workspace: &Workspace) -> Outcome {
    let imported = import_hero(workspace, &["--output", "designs", "--label", "Wider hero"]);
    configure(workspace, &imported);
    let unapproved = workspace.run(&["check", "--json"]).exits(3).json();
    assert_eq!(
        [&unapproved["blockers"][0]["code"], &unapproved["reference"]["state"]],
        ["reference-not-approved", "BLOCKED"]
    );
    let approved = workspace
        .run(&["approve-reference", "--reference", &imported.label("Artifact"), "--output", "designs"])
        .exits(0);
    configure(workspace, &approved);
    approved
}

fn labels(outcome: &Outcome) -> String {
    outcome.stdout.lines().map(|line| line.split(':').next().unwrap()).collect::<Vec<_>>().join(",")
}

#[test]
fn a_page_goes_from_missing_a_2x_design_to_matching_it() {
    let (site, workspace) = hero_project();
    let id = approved_design(&workspace).label("Reference");
    workspace
        .run(&["check"])
        .exits(1)
        .says("FAIL  hero.width: design 424, page 410, off by -14, allowed 2")
        .never_says("Draft");
    let result = workspace.run(&["check", "--json"]).exits(1).json();
    let failed = &result["reference"]["failedRequirements"][0];
    assert_eq!(
        json!([failed["candidateRawValue"], failed["delta"], result["reference"]["referenceId"]]),
        json!([205, -14, id])
    );

    let context = workspace.run(&["context"]).exits(0).json();
    assert_eq!(
        json!([context["findings"]["status"], context["fidelity"]["mismatches"][0]["delta"]]),
        json!(["FAIL", -14])
    );
    let short = &id[65..73];
    workspace.run(&["reference", "compare", short, "--output", "both.svg"]).exits(0);
    assert!(workspace.read("both.svg").contains(">hero: width -14</text>"));
    workspace.run(&["reference", "compare", short, "--output", "both.png"]).exits(0);
    let picture = observer_engine::page::Picture::decode(&std::fs::read(workspace.path("both.png")).unwrap()).unwrap();
    assert_eq!(picture.width, 2 * 800 + 3 * 24);

    site.page(&hero_page(213, 30));
    workspace.run(&["check"]).exits(0).says("Reference: PASS").says("off by +2, allowed 2");
    site.page(&hero_page(212, 30).replace("#46e", "#e64"));
    workspace.run(&["check"]).exits(1).says("Reference: PASS").says("background-color");
    let context = workspace.run(&["context", "--scene", "home"]).exits(0).json();
    assert_eq!(context["findings"]["elementChanges"][0]["property"], "background-color");

    let kinds: Vec<_> = workspace.acts().iter().map(|act| act["kind"].clone()).collect();
    assert_eq!(kinds[2..5], ["import-reference", "approve-reference", "acceptance"]);
    workspace.run(&["reference", "list"]).exits(0).says(&format!("{}  approved", &id[65..77])).says("Wider hero");
    workspace.run(&["reference", "show", short]).exits(0).says("Scale: 2x").says("hero.x exact (protected)");
    workspace.run(&["verify"]).exits(0);
}

#[test]
fn matching_the_design_does_not_excuse_a_protected_clause() {
    let (site, workspace) = hero_project();
    approved_design(&workspace);
    site.page(&hero_page(212, 44));
    let result = workspace.run(&["check", "--protect", "header.height unchanged", "--json"]).exits(1).json();
    assert_eq!(
        [&result["reference"]["state"], &result["contract"]["state"], &result["status"]],
        ["PASS", "FAIL", "FAIL"]
    );
    assert_eq!(result["contract"]["failedClauses"][0]["category"], "protected");

    let candidate = json!({ "candidateId": "file:src/Header.tsx", "kind": "file", "evidenceRefs": [] });
    let target =
        json!({ "runtimeTargetId": "header", "required": true, "runtimeEvidenceRefs": [], "candidates": [candidate] });
    let producer = json!({ "name": "indexer", "version": "1", "indexId": "i" });
    workspace.write(
        "static.json",
        json!({ "staticProducer": producer, "correlatedAt": "now", "targets": [target] }).to_string(),
    );
    let context = workspace.run(&["context", "--static-candidates", "static.json"]).exits(0).json();
    assert_eq!(
        [&context["findings"]["clauses"][0]["actual"], &context["correlations"][0]["status"]],
        ["30 -> 44", "correlated"]
    );

    site.page("<header style='height:9px'>");
    let gone = workspace.run(&["check", "--json"]).exits(3).json();
    assert_eq!(
        [&gone["blockers"][0]["code"], &gone["reference"]["fidelityState"]],
        ["reference-evidence-unavailable", "fail"]
    );
}

#[test]
fn in_a_1x_project_a_design_alone_decides() {
    let (site, workspace) = hero_project();
    let config = json!({ "schemaVersion": "1.1.0", "url": site.url(), "viewport": { "width": 800, "height": 600 },
        "targets": [{ "name": "hero", "selector": "#hero" }, { "name": "header", "selector": "header" }], "defaultBaseline": "old" });
    workspace.write("frontend-observer.json", config.to_string());
    std::fs::remove_dir_all(workspace.path(".frontend-observer"))
        .and(std::fs::remove_file(workspace.path("frontend-observer.lock")))
        .unwrap();
    workspace.run(&["capture", "old"]).exits(0);
    approved_design(&workspace);
    workspace
        .run(&["check"])
        .exits(1)
        .says("Reference: FAIL\n  requested 2285bb876d77fc88c5d286073ab38a3690c0d858eaba13825379f91b365a0360: FAIL\n");
    site.page(&hero_page(212, 99));
    workspace.run(&["check"]).exits(0);

    let blocker = || {
        workspace.run(&["check", "--json"]).exits(3).json()["blockers"].as_array().unwrap().last().unwrap()["code"]
            .clone()
    };
    workspace.configure(json!({ "viewport": { "width": 900, "height": 600 } }));
    assert_eq!(blocker(), "reference-not-evaluated");
    workspace.write("bindings.json", r#"[{ "referenceRegion": "nav", "runtimeTarget": "hero" }]"#);
    assert_eq!(blocker(), "reference-evaluation-failed");
    workspace.write("bindings.json", "{}");
    assert_eq!(blocker(), "acceptance-config-invalid");
}

#[test]
fn outside_a_project_the_commands_are_file_tools() {
    let (site, workspace) = (Site::with_page(&hero_page(205, 30)), Workspace::default());
    workspace.write("design.jpg", std::fs::read(repository().join("fixtures/images/progressive.jpg")).unwrap());
    let subject = json!({ "kind": "region-property", "region": "hero", "property": "width" });
    let files: [(&str, Value); 5] = [
        (
            "regions",
            json!({ "regions": [{ "id": "hero", "rectangle": { "x": 0, "y": 0, "width": 12, "height": 5 } }] }),
        ),
        (
            "requirements",
            json!({ "requirements": [{ "category": "requested", "subject": subject, "tolerance": { "kind": "exact" } }] }),
        ),
        ("applicability", json!({ "viewport": { "width": 960, "height": 640 }, "theme": "dark" })),
        ("bindings", json!({ "bindings": [{ "referenceRegion": "hero", "runtimeTarget": "it" }] })),
        ("light", json!({ "theme": "light" })),
    ];
    files.iter().for_each(|(name, value)| workspace.write(name, value.to_string()));
    let words = |line: &str| workspace.line(line);
    let imported = words("import-reference design.jpg --output r --regions-file regions --requirements-file requirements --applicability-file applicability").exits(0);
    assert_eq!(labels(&imported), "Reference,State,Artifact,Image,Regions,Requirements,Applicability,Adequacy");
    let folder = imported.label("Artifact");
    let approved = words(&format!("approve-reference --reference {folder} --output r --supersedes {folder}"))
        .exits(0)
        .says("no log holds");
    assert_eq!(labels(&approved), "Reference,State,Artifact,Regions,Requirements,Adequacy,Applicability");
    assert_eq!(approved.manifest()["supersedesReferenceId"], imported.label("Reference"));
    words(&format!("approve-reference --reference {} --output r", approved.label("Artifact")))
        .exits(1)
        .says("[invalid-request]");

    let observe = |more: &str| {
        words(&format!("observe --url {} --viewport 960x640 --target it=#hero{more}", site.url()))
            .exits(0)
            .label("Artifact")
    };
    let evaluate = |candidate: &str, more: &str| {
        words(&format!("evaluate-reference-fidelity --reference {folder} --candidate {candidate}{more}"))
    };
    let (plain, light) = (observe(""), observe(" --state-file light"));
    let failed = evaluate(&plain, " --bindings-file bindings")
        .exits(0)
        .says("Requirements: 1 (pass: 0, fail: 1, unavailable: 0)");
    assert_eq!(labels(&failed), "Reference,Candidate,Adequacy,Compatibility,State,Requirements,Enforced");
    evaluate(&plain, " --bindings-file bindings --enforce").exits(1).says("Enforced: yes");
    evaluate(&light, " --enforce").exits(0).says("Blocked by: incompatible").says("nothing was enforced");
    workspace.write("bindings", r#"{ "bindings": [{ "referenceRegion": "nav", "runtimeTarget": "it" }] }"#);
    evaluate(&light, " --bindings-file bindings").exits(1).says("[invalid-request] binding nav=it");
    words(&format!(
        "reference compare {} --candidate {plain} --bind hero=it --output a.svg",
        approved.label("Artifact")
    ))
    .exits(0)
    .says("State: fail");

    std::fs::write(imported.label("Image"), "swapped").unwrap();
    words(&format!("approve-reference --reference {folder} --output r"))
        .exits(1)
        .says("not the image that was imported");
}

#[test]
fn a_refused_import_names_its_fault_and_writes_nothing() {
    let workspace = Workspace::project(&Site::with_page(""), json!({}));
    let png = std::fs::read(repository().join("fixtures/images/plain.png")).unwrap();
    workspace.write("cut.png", &png[..png.len() - 20]);
    workspace.write("page.png", "<html>");
    workspace.write("huge.png", [png.clone(), vec![0; 20_000_000]].concat());
    workspace.write("ok.png", png);
    workspace.write("two-keys", r#"{ "regions": [], "more": 1 }"#);
    let before = workspace.files("");
    let cases: [(&[&str], &str); 11] = [
        (&["cut.png"], "[invalid-image-dimensions] cut.png is cut short"),
        (&["page.png"], "[unsupported-image-format] page.png"),
        (&["huge.png"], "[image-too-large] huge.png"),
        (&["none.png"], "error: none.png: there is no such file"),
        (
            &["ok.png", "--region", "hero=40,0,9,9"],
            "[invalid-reference-region] region `hero`: 9x9 at 40,0 reaches outside the image, which is 48x32",
        ),
        (
            &["ok.png", "--require", "hero.x ±1"],
            "[invalid-reference-requirement] requirement `hero.x ±1`: there is no region `hero`",
        ),
        (&["ok.png", "--viewport", "10x10"], "[invalid-reference-applicability] --viewport"),
        (&["ok.png", "--supersedes", "gone", "--output", "../up"], "[reference-not-found] --supersedes"),
        (&["ok.png", "--output", "../up"], "[invalid-request] output"),
        (&["ok.png", "--regions-file", "two-keys"], "error: two-keys"),
        (
            &["ok.png", "--label", "a", "--label", "b"],
            "error: the argument '--label <TEXT>' cannot be used multiple times",
        ),
    ];
    for (arguments, message) in cases {
        assert_eq!(workspace.run(&[&["import-reference"], arguments].concat()).exits(1).says(message).stdout, "");
    }
    assert_eq!(workspace.files(""), before);
}
