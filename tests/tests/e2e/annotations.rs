//! Annotations in a project: revisions, promotion and materialization.

use observer_tests::{Outcome, Workspace};
use serde_json::{Value, json};

use crate::changes::finish;
use crate::references::{hero_page, hero_project, import_hero};
use crate::{page, shop};

fn save(workspace: &Workspace, items: Value, flags: &str) -> Outcome {
    workspace.write("items.json", json!({ "items": items }).to_string());
    workspace.line(&format!("annotation save --items-file items.json {flags}"))
}

#[test]
fn a_drawn_request_is_confirmed_promoted_and_landed_in_separate_steps() {
    let (site, workspace) = shop();
    let workspace = workspace.approved();
    let change = |primitive: Value, operation, category| json!({ "state": "candidate", "intent": { "kind": "change", "operation": operation, "category": category, "contractPrimitive": primitive } });
    let items = json!([
        { "annotationItemId": "taller", "association": { "kind": "runtime-target", "target": "header" },
          "mark": { "kind": "arrow", "start": { "x": 9, "y": 60 }, "end": { "x": 9, "y": 90 } },
          "interpretation": change(json!({ "kind": "property-increases", "target": "header", "property": "height" }), "resize", "requested") },
        { "annotationItemId": "flow", "association": { "kind": "page" },
          "interpretation": change(json!({ "kind": "target-changes", "target": "page", "aspect": "reflow" }), "clause", "requested") },
        { "annotationItemId": "why", "mark": { "kind": "note", "anchor": { "x": 0, "y": 0 }, "text": "Room for a <logo>" }, "interpretation": { "state": "uninterpreted" } },
    ]);
    let first = save(&workspace, items.clone(), "")
        .exits(0)
        .says("taller: candidate, header.height larger")
        .label("Annotation");
    workspace
        .line(&format!("annotation promote {first} --item taller"))
        .exits(1)
        .says("[invalid-selection]")
        .says("not confirmed");
    let saved = save(&workspace, items.clone(), &format!("--parent {first} --confirm taller --confirm flow")).exits(0);
    save(&workspace, items, &format!("--parent {first}")).exits(1).says("[stale-parent]");
    assert!(
        workspace
            .read(&format!("{}/annotation-overlay.svg", saved.label("Artifact")))
            .contains("Room for a &lt;logo&gt;")
    );
    workspace.line("annotation list").exits(0).says("revised since");

    let id = saved.label("Annotation");
    let promoted = workspace.line(&format!("annotation promote {id} --json")).exits(0).json();
    assert_eq!(
        json!([promoted["activation"]["state"], promoted["contract"]["activeBaselineIds"]]),
        json!(["not-requested", []])
    );
    site.page(&page(70));
    workspace.line("check").exits(1);
    workspace.line(&format!("annotation promote {id} --activate")).exits(0).says("Activation: activated");
    workspace.line(&format!("annotation promote {id} --activate")).exits(1).says("Activation: failed");
    workspace
        .line(&format!("change start Logo --annotation {id} --activate --replace"))
        .exits(0)
        .says("Room for a <logo>");
    finish(&workspace);
    workspace.line(&format!("change start Again --annotation {id}")).exits(1).says("not drawn on a current baseline");
    site.page(&page(80));
    workspace.line("change rebase --activate").exits(0);
    workspace.line("check").exits(0);
}

#[test]
fn an_annotation_reaches_other_scenes_and_takes_clauses_beside_it() {
    let (site, workspace) = shop();
    workspace.configure(json!({ "viewports": { "desktop": "800x600", "phone": "375x600" } }));
    let workspace = workspace.approved();
    let primitive = json!({ "kind": "property-increases", "target": "header", "property": "height" });
    let intent =
        json!({ "kind": "change", "operation": "resize", "category": "requested", "contractPrimitive": primitive });
    let item = json!({ "annotationItemId": "a", "association": { "kind": "runtime-target", "target": "header" }, "interpretation": { "state": "candidate", "intent": intent } });
    let id = save(&workspace, json!([item]), "--scene home@phone --confirm a").exits(0).label("Annotation");
    workspace
        .line(&format!("change start Taller --annotation {id} --scene '*' --allow 'page reflow' --activate"))
        .exits(0);
    site.page(&page(70));
    finish(&workspace);
}

#[test]
fn a_materialized_design_needs_its_own_approval_before_a_change_can_use_it() {
    let (site, workspace) = hero_project();
    let import = import_hero(&workspace, &["--label", "Home"]).label("Reference");
    let approve = |id: &str| workspace.line(&format!("approve-reference --reference {id}")).exits(0).label("Reference");
    let approved = approve(&import);
    let subject = json!({ "kind": "region-property", "region": "hero", "property": "height" });
    let intent = json!({ "kind": "reference-requirement", "requirement": { "category": "protected", "subject": subject, "tolerance": { "kind": "exact" } } });
    let items = json!([{ "annotationItemId": "h", "mark": { "kind": "point", "x": 1600, "y": 1200 }, "interpretation": { "state": "candidate", "intent": intent } }]);
    let draw_on = |id: &str| {
        save(&workspace, items.clone(), &format!("--reference {id} --confirm h")).exits(0).label("Annotation")
    };
    let start = |reference: &str, annotation: &str| {
        workspace.line(&format!(
            "change start Wider --activate --bind hero=hero --reference {reference} --annotation {annotation}"
        ))
    };
    let drawn = draw_on(&approved);
    start(&approved, &drawn).exits(1).says("[intent-not-represented]");
    workspace.line(&format!("annotation promote {drawn}")).exits(1).says("materialized and not promoted");

    let revision = workspace.line(&format!("annotation materialize {drawn}")).exits(0);
    let manifest = revision.manifest();
    assert_eq!(
        json!([manifest["supersedesReferenceId"], manifest["lifecycle"]["state"], manifest["provenance"]["label"]]),
        json!([approved, "imported", "Home"])
    );
    assert_eq!(
        std::fs::read(revision.label("Artifact") + "/reference.png").unwrap(),
        std::fs::read(workspace.path("design.png")).unwrap()
    );
    let successor = approve(&revision.label("Reference"));
    start(&successor, &drawn).exits(1).says("[annotation-source-mismatch]");
    start(&successor, &draw_on(&successor)).exits(0);
    site.page(&hero_page(212, 30));
    finish(&workspace);
}
