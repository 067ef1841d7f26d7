//! Designs, from an image file to a verdict in real Chromium.

use insta::assert_snapshot;
use observer_engine::model::picture::Picture;
use observer_tests::{Site, Workspace};
use serde_json::json;

use crate::common::hero::{configure_as_1x, hero_page, hero_project, import_hero};
use crate::common::shop::shop;
use crate::common::{LOCK, empty_folder, image};

fn configure_design(workspace: &Workspace, id: &str) {
    let bindings = json!({ "bindings": [{ "referenceRegion": "hero", "runtimeTarget": "hero" }] });
    workspace.write("bindings.json", bindings.to_string());
    let reference = json!({ "approvedArtifact": format!("designs/{id}"), "bindingsFile": "bindings.json" });
    workspace.configure(json!({ "acceptance": { "reference": reference } }));
}

/// Puts the design in the config, where it blocks the check until it is approved. Gives the approved one's id.
fn require_the_design(workspace: &Workspace) -> String {
    let imported = import_hero(workspace, "--output designs --label 'Wider hero'");
    configure_design(workspace, &imported.label("Reference"));
    let unapproved = workspace.line("check --json").exits(3).json();
    assert_eq!(unapproved["blockers"][0]["code"], "reference-not-approved");
    assert_eq!(unapproved["reference"]["state"], "BLOCKED");

    let approve = format!("approve-reference --reference {} --output designs", imported.label("Artifact"));
    let id = workspace.line(&approve).exits(0).label("Reference");
    configure_design(workspace, &id);
    id
}

#[test]
fn a_page_goes_from_missing_a_2x_design_to_matching_it() {
    let (site, workspace) = hero_project();
    let id = require_the_design(&workspace);
    assert_snapshot!(workspace.line("check"), @"
    Check: FAIL
    1 of 1 scene failed
      FAIL  hero.width: design 424, page 410, off by -14, allowed 2 (image pixels; the page has 205 CSS px)
      ok    hero.width changes (allowed): 205 -> 205
      ok    page reflow (allowed): 0 changes
      ok    hero.x: design 40, page 40, off by 0, allowed 0 (image pixels; the page has 20 CSS px)
    Inspect: frontend-observer show [id]
    [exit 1]
    ");
    let result = workspace.line("check --json").exits(1).json();
    assert_eq!(result["reference"]["referenceId"], id);
    assert_eq!(result["reference"]["failedRequirements"][0]["candidateRawValue"], 205);
    assert_eq!(result["reference"]["failedRequirements"][0]["delta"], -14);
    let context = workspace.line("context").exits(0).json();
    assert_eq!(context["findings"]["status"], "FAIL");
    assert_eq!(context["fidelity"]["mismatches"][0]["delta"], -14);

    // A design is named by the start of its id's second half.
    let (_, own_part) = id.split_once('-').unwrap();
    let short = &own_part[..8];
    workspace.line(&format!("reference compare {short} --output both.svg")).exits(0);
    assert!(workspace.read("both.svg").contains(">hero: width -14</text>"));
    workspace.line(&format!("reference compare {short} --output both.png")).exits(0);
    assert_eq!(Picture::decode(&workspace.bytes("both.png")).unwrap().width, 2 * 800 + 3 * 24);

    site.page(&hero_page(213, 30));
    assert_snapshot!(workspace.line("check"), @"
    Check: PASS
    1 scene passed
      ok    hero.width changes (allowed): 205 -> 213
      ok    page reflow (allowed): 1 change
      ok    hero.width: design 424, page 426, off by +2, allowed 2 (image pixels; the page has 213 CSS px)
      ok    hero.x: design 40, page 40, off by 0, allowed 0 (image pixels; the page has 20 CSS px)
      edit  width 205px -> 213px  hero
    Inspect: frontend-observer show [id]
    [exit 0]
    ");
    site.page(&hero_page(212, 30).replace("#46e", "#e64"));
    assert_snapshot!(workspace.line("check"), @r#"
    Check: FAIL
    1 of 1 scene failed
      FAIL  background-color #4466ee -> #ee6644  hero
      ok    hero.width changes (allowed): 205 -> 212
      ok    page reflow (allowed): 1 change
      ok    hero.width: design 424, page 424, off by 0, allowed 2 (image pixels; the page has 212 CSS px)
      ok    hero.x: design 40, page 40, off by 0, allowed 0 (image pixels; the page has 20 CSS px)
      edit  width 205px -> 212px                 hero
    If all of this was intended, these clauses say so:
    Draft: --request "color #4466ee -> #ee6644" --allow "hero.width changes" --allow "page reflow"
    Inspect: frontend-observer show [id]
    [exit 1]
    "#);
    let context = workspace.line("context --scene home").exits(0).json();
    assert_eq!(context["findings"]["elementChanges"][0]["property"], "background-color");

    assert_snapshot!(workspace.kinds(), @"capture approve import-reference approve-reference acceptance check check check check");
    assert_snapshot!(workspace.line("reference list").naming(&own_part[..12], "the design"), @r#"
    [id]  imported  [date]  Tester <tester@example.test>  1600x1200, 2 requirements, "Wider hero"
    [the design]  approved  [date]  Tester <tester@example.test>  1600x1200, 2 requirements, "Wider hero"
    [exit 0]
    "#);
    assert_snapshot!(workspace.line(&format!("reference show {short}")), @r#"
    Reference: [id]
    State: approved
    Label: Wider hero
    Artifact: [tmp]/project/designs/[id]
    Image: png, 1600x1200
    Applicability: {"viewport":{"width":800,"height":600}}
    Scale: 2x
    Regions:
      hero  424x200 at 40,80
    Requirements:
      hero.width ±2 (requested)
      hero.x exact (protected)
    Adequacy: adequate
    [exit 0]
    "#);
    workspace.line("verify").exits(0);
}

#[test]
fn matching_the_design_does_not_excuse_a_protected_clause() {
    let (site, workspace) = hero_project();
    require_the_design(&workspace);
    site.page(&hero_page(212, 44));
    let result = workspace.line("check --protect 'header.height unchanged' --json").exits(1).json();
    assert_eq!(result["status"], "FAIL");
    assert_eq!(result["reference"]["state"], "PASS");
    assert_eq!(result["contract"]["state"], "FAIL");
    assert_eq!(result["contract"]["failedClauses"][0]["category"], "protected");

    let candidates = json!({
        "staticProducer": { "name": "indexer", "version": "1", "indexId": "i" }, "correlatedAt": "now",
        "targets": [{
            "runtimeTargetId": "header", "required": true, "runtimeEvidenceRefs": [],
            "candidates": [{ "candidateId": "file:src/Header.tsx", "kind": "file", "evidenceRefs": [] }],
        }],
    });
    workspace.write("static.json", candidates.to_string());
    let context = workspace.line("context --static-candidates static.json").exits(0).json();
    assert_eq!(context["findings"]["clauses"][0]["actual"], "30 -> 44");
    assert_eq!(context["correlations"][0]["status"], "correlated");

    site.page("<header style='height:9px'>");
    let without_a_hero = workspace.line("check --json").exits(3).json();
    assert_eq!(without_a_hero["blockers"][0]["code"], "reference-evidence-unavailable");
    assert_eq!(without_a_hero["reference"]["fidelityState"], "fail");
}

#[test]
fn in_a_1x_project_a_design_alone_decides() {
    let (site, workspace) = hero_project();
    configure_as_1x(&site, &workspace);
    workspace.remove(".frontend-observer");
    workspace.remove(LOCK);
    workspace.line("capture baseline").exits(0);
    require_the_design(&workspace);
    // A requirement's id follows from its content alone.
    let requirement = "2285bb876d77fc88c5d286073ab38a3690c0d858eaba13825379f91b365a0360";
    assert_snapshot!(workspace.line("check").naming(requirement, "the requirement"), @"
    Check: FAIL
    Baseline: baseline
    Candidate: current
    Comparison: comparable, 0 differences
    Contract: not configured
    Reference: FAIL
      requested [the requirement]: FAIL
    Unexpected changes: 0
      FAIL  hero.width: design 424, page 410, off by -14, allowed 2 (image pixels; the page has 205 CSS px)
      ok    hero.x: design 40, page 40, off by 0, allowed 0 (image pixels; the page has 20 CSS px)
    Inspect: frontend-observer view
    [exit 1]
    ");
    site.page(&hero_page(212, 99));
    workspace.line("check").exits(0);

    let last_blocker = || {
        let result = workspace.line("check --json").exits(3).json();
        result["blockers"].as_array().unwrap().last().unwrap()["code"].clone()
    };
    workspace.configure(json!({ "viewport": { "width": 900, "height": 600 } }));
    assert_eq!(last_blocker(), "reference-not-evaluated");
    workspace.write("bindings.json", r#"[{ "referenceRegion": "nav", "runtimeTarget": "hero" }]"#);
    assert_eq!(last_blocker(), "reference-evaluation-failed");
    workspace.write("bindings.json", "{}");
    assert_eq!(last_blocker(), "acceptance-config-invalid");
}

/// Imports a design for a dark theme, by the files that `folder_with_a_design` holds.
const IMPORT: &str = "import-reference design.jpg --output r \
                      --regions-file regions --requirements-file requirements --applicability-file applicability";

fn folder_with_a_design() -> Workspace {
    let folder = empty_folder();
    let region = json!({ "id": "hero", "rectangle": { "x": 0, "y": 0, "width": 12, "height": 5 } });
    let requirement = json!({
        "category": "requested", "tolerance": { "kind": "exact" },
        "subject": { "kind": "region-property", "region": "hero", "property": "width" },
    });
    folder.write("design.jpg", image("progressive.jpg"));
    folder.write("regions", json!({ "regions": [region] }).to_string());
    folder.write("requirements", json!({ "requirements": [requirement] }).to_string());
    folder.write("applicability", r#"{ "viewport": { "width": 960, "height": 640 }, "theme": "dark" }"#);
    folder
}

#[test]
fn outside_a_project_a_design_is_imported_and_approved_as_files() {
    let folder = folder_with_a_design();
    let approve = |design: &str, flags: &str| folder.line(&format!("approve-reference --reference {design} {flags}"));
    let imported = folder.line(IMPORT);
    assert_snapshot!(imported, @"
    Reference: [id]
    State: imported
    Artifact: [tmp]/project/r/[id]
    Image: [tmp]/project/r/[id]/reference.jpg
    Regions: 1
    Requirements: 1
    Applicability: declared
    Adequacy: adequate
    [exit 0]
    ");
    let design = imported.label("Artifact");
    let approved = approve(&design, &format!("--output r --supersedes {design}"));
    assert_snapshot!(approved, @"
    Reference: [id]
    State: approved
    Artifact: [tmp]/project/r/[id]
    Regions: 1
    Requirements: 1
    Adequacy: adequate
    Applicability: declared
    [stderr] note: this is not a project, so no log holds this approval; `init` makes one
    [exit 0]
    ");
    assert_eq!(approved.manifest()["supersedesReferenceId"], imported.label("Reference"));
    assert_snapshot!(approve(&approved.label("Artifact"), "--output r"), @"
    [stderr] [invalid-request] reference [id] is already an approval; name its import
    [exit 1]
    ");

    folder.write(&imported.label("Image"), "swapped");
    assert_snapshot!(approve(&design, "--output r"), @"
    [stderr] [reference-not-found] reference.jpg is not the image that was imported; import it again
    [exit 1]
    ");
}

#[test]
fn outside_a_project_a_design_is_measured_against_an_observations_folder() {
    let folder = folder_with_a_design();
    let design = folder.line(IMPORT).exits(0).label("Artifact");
    let site = Site::with_page(&hero_page(205, 30));
    let observe = format!("observe --url {} --viewport 960x640 --target it=#hero", site.url());
    folder.write("light", r#"{ "theme": "light" }"#);
    let plain = folder.line(&observe).exits(0).label("Artifact");
    let light = folder.line(&format!("{observe} --state-file light")).exits(0).label("Artifact");
    let evaluate = |candidate: &str, flags: &str| {
        folder.line(&format!("evaluate-reference-fidelity --reference {design} --candidate {candidate} {flags}"))
    };

    folder.write("bindings", r#"{ "bindings": [{ "referenceRegion": "hero", "runtimeTarget": "it" }] }"#);
    assert_snapshot!(evaluate(&plain, "--bindings-file bindings"), @"
    Reference: [id]
    Candidate: [id]
    Adequacy: adequate
    Compatibility: comparable
    State: fail
    Requirements: 1 (pass: 0, fail: 1, unavailable: 0)
    Enforced: no
    [stderr] fail: hero.width: design 12, page 10.25, off by -1.75, allowed 0 (image pixels; the page has 205 CSS px)
    [exit 0]
    ");
    assert_snapshot!(evaluate(&plain, "--bindings-file bindings --enforce"), @"
    Reference: [id]
    Candidate: [id]
    Adequacy: adequate
    Compatibility: comparable
    State: fail
    Requirements: 1 (pass: 0, fail: 1, unavailable: 0)
    Enforced: yes
    [stderr] fail: hero.width: design 12, page 10.25, off by -1.75, allowed 0 (image pixels; the page has 205 CSS px)
    [exit 1]
    ");
    assert_snapshot!(evaluate(&light, "--enforce"), @"
    Reference: [id]
    Candidate: [id]
    Adequacy: adequate
    Compatibility: incomparable
    State: not-evaluated
    Blocked by: incompatible
    Requirements: 0 (pass: 0, fail: 0, unavailable: 0)
    Enforced: yes
    [stderr] warning: nothing was enforced: the theme was dark and is light
    [exit 0]
    ");
    folder.write("bindings", r#"{ "bindings": [{ "referenceRegion": "nav", "runtimeTarget": "it" }] }"#);
    assert_snapshot!(evaluate(&light, "--bindings-file bindings"), @"
    [stderr] [invalid-request] binding nav=it: there is no region `nav`; the regions are hero
    [exit 1]
    ");

    let approved =
        folder.line(&format!("approve-reference --reference {design} --output r")).exits(0).label("Artifact");
    let compare = format!("reference compare {approved} --candidate {plain} --bind hero=it --output a.svg");
    assert_snapshot!(folder.line(&compare), @"
    Picture: a.svg
    State: fail
      FAIL  hero.width: design 12, page 10.25, off by -1.75, allowed 0 (image pixels; the page has 205 CSS px)
    [exit 0]
    ");
}

#[test]
fn a_refused_import_names_its_fault_and_writes_nothing() {
    let (_site, workspace) = shop();
    let png = image("plain.png");
    workspace.write("cut.png", &png[..png.len() - 20]);
    workspace.write("page.png", "<html>");
    workspace.write("huge.png", [png.clone(), vec![0; 20_000_000]].concat());
    workspace.write("ok.png", png);
    workspace.write("two-keys", r#"{ "regions": [], "more": 1 }"#);
    let before = workspace.files("");
    assert_snapshot!(workspace.transcript(&[
        "import-reference cut.png",
        "import-reference page.png",
        "import-reference huge.png",
        "import-reference none.png",
        "import-reference ok.png --region hero=40,0,9,9",
        "import-reference ok.png --require 'hero.x ±1'",
        "import-reference ok.png --viewport 10x10",
        "import-reference ok.png --supersedes gone --output ../up",
        "import-reference ok.png --output ../up",
        "import-reference ok.png --regions-file two-keys",
        "import-reference ok.png --label a --label b",
    ]), @r#"
    $ import-reference cut.png
        [stderr] [invalid-image-dimensions] cut.png is cut short or damaged; export or copy it again
        [exit 1]
    $ import-reference page.png
        [stderr] [unsupported-image-format] page.png is not a PNG, JPEG or WebP image, whatever its name; export it as one
        [exit 1]
    $ import-reference huge.png
        [stderr] [image-too-large] huge.png has more than 20000000 bytes; export it smaller, or as JPEG
        [exit 1]
    $ import-reference none.png
        [stderr] error: none.png: there is no such file; check the path
        [stderr]
        [stderr] Usage: frontend-observer import-reference [OPTIONS] <IMAGE>
        [exit 1]
    $ import-reference ok.png --region hero=40,0,9,9
        [stderr] [invalid-reference-region] region `hero`: 9x9 at 40,0 reaches outside the image, which is 48x32
        [exit 1]
    $ import-reference ok.png --require 'hero.x ±1'
        [stderr] [invalid-reference-requirement] requirement `hero.x ±1`: there is no region `hero`, as the reference has none
        [exit 1]
    $ import-reference ok.png --viewport 10x10
        [stderr] [invalid-reference-applicability] --viewport: at $.viewport.width: invalid value: 10.0, expected a whole number from 200 to 3840
        [exit 1]
    $ import-reference ok.png --supersedes gone --output ../up
        [stderr] [reference-not-found] --supersedes: gone/manifest.json: there is no such file; check the path
        [exit 1]
    $ import-reference ok.png --output ../up
        [stderr] [invalid-request] output: invalid value: "../up", expected a relative path without `..`
        [exit 1]
    $ import-reference ok.png --regions-file two-keys
        [stderr] error: two-keys: at $: unknown field "more" (the file is {"regions": [...]})
        [stderr]
        [stderr] Usage: frontend-observer import-reference [OPTIONS] <IMAGE>
        [exit 1]
    $ import-reference ok.png --label a --label b
        [stderr] error: the argument '--label <TEXT>' cannot be used multiple times
        [stderr]
        [stderr] Usage: frontend-observer import-reference [OPTIONS] <IMAGE>
        [stderr]
        [stderr] For more information, try '--help'.
        [exit 1]
    "#);
    assert!(workspace.files("") == before);
}
