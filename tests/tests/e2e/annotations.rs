//! Annotations in a project: revisions, promotion and materialization.

use insta::assert_snapshot;
use observer_tests::{Outcome, Workspace};
use serde_json::{Value, json};

use crate::common::hero::{approve_design, hero_page, hero_project, import_hero};
use crate::common::prebuilt;
use crate::common::shop::{approved_shop, land, page, shop_on_two_screens};

fn save(workspace: &Workspace, items: &[Value], flags: &str) -> Outcome {
    workspace.write("items.json", json!({ "items": items }).to_string());
    workspace.line(&format!("annotation save --items-file items.json {flags}"))
}

fn candidate(operation: &str, primitive: Value) -> Value {
    let intent =
        json!({ "kind": "change", "operation": operation, "category": "requested", "contractPrimitive": primitive });
    json!({ "state": "candidate", "intent": intent })
}

/// An arrow that asks for a taller header.
fn taller() -> Value {
    json!({
        "annotationItemId": "taller",
        "association": { "kind": "runtime-target", "target": "header" },
        "mark": { "kind": "arrow", "start": { "x": 9, "y": 60 }, "end": { "x": 9, "y": 90 } },
        "interpretation":
            candidate("resize", json!({ "kind": "property-increases", "target": "header", "property": "height" })),
    })
}

/// That arrow, a clause that lets the page reflow, and a note.
fn drawing() -> [Value; 3] {
    let flow = json!({
        "annotationItemId": "flow",
        "association": { "kind": "page" },
        "interpretation":
            candidate("clause", json!({ "kind": "target-changes", "target": "page", "aspect": "reflow" })),
    });
    let why = json!({
        "annotationItemId": "why",
        "mark": { "kind": "note", "anchor": { "x": 0, "y": 0 }, "text": "Room for a <logo>" },
        "interpretation": { "state": "uninterpreted" },
    });
    [taller(), flow, why]
}

#[test]
fn a_drawing_is_confirmed_in_a_revision_and_only_the_newest_can_be_revised() {
    let workspace = prebuilt::approved();
    let drawn = save(&workspace, &drawing(), "");
    assert_snapshot!(drawn, @r#"
    Annotation: [id]
    Source: observation [id]
    Artifact: .frontend-observer/evidence/annotations/[id]
      taller: candidate, header.height larger (requested)
      flow: candidate, page reflow (requested)
      why: uninterpreted, "Room for a <logo>"
    [exit 0]
    "#);
    let first = drawn.label("Annotation");
    assert_snapshot!(workspace.line(&format!("annotation promote {first} --item taller")), @r#"
    [stderr] error [invalid-selection]: item "taller": it is not confirmed; `annotation show` lists the items
    [exit 1]
    "#);

    let revised = save(&workspace, &drawing(), &format!("--parent {first} --confirm taller --confirm flow")).exits(0);
    let overlay = workspace.read(&format!("{}/annotation-overlay.svg", revised.label("Artifact")));
    assert!(overlay.contains("Room for a &lt;logo&gt;"), "{overlay}");
    assert_snapshot!(save(&workspace, &drawing(), &format!("--parent {first}")), @"
    [stderr] error [stale-parent]: annotation [id] has been revised since; edit its newest revision, which `annotation list` shows
    [exit 1]
    ");
    assert_snapshot!(workspace.line("annotation list"), @"
    [id]  [time]  Tester <tester@example.test>  3 items on observation [id], revised since
    [id]  [time]  Tester <tester@example.test>  3 items on observation [id]
    [exit 0]
    ");
}

#[test]
fn a_confirmed_drawing_is_promoted_activated_and_landed_in_separate_steps() {
    let (site, workspace) = approved_shop();
    let id = save(&workspace, &drawing(), "--confirm taller --confirm flow").exits(0).label("Annotation");
    let promoted = workspace.line(&format!("annotation promote {id} --json")).exits(0).json();
    assert_eq!(promoted["activation"]["state"], "not-requested");
    assert_eq!(promoted["contract"]["activeBaselineIds"], json!([]));
    site.page(&page(70));
    workspace.line("check").exits(1);

    assert_snapshot!(workspace.transcript(&[
        &format!("annotation promote {id} --activate"),
        &format!("annotation promote {id} --activate"),
        &format!("change start Logo --annotation {id} --activate --replace"),
    ]), @r#"
    $ annotation promote [id] --activate
        Change contract: [id]
        Artifact: [tmp]/project/.frontend-observer/evidence/contracts/[id]
          header.height larger (requested)
          page reflow (requested)
        Activation: activated, as change [id]
        [exit 0]
    $ annotation promote [id] --activate
        Change contract: [id]
        Artifact: [tmp]/project/.frontend-observer/evidence/contracts/[id]
          header.height larger (requested)
          page reflow (requested)
        Activation: failed - change [id] "Annotation [id]" is active on branch default; end it with `change restore`, or give `--replace` to `change start` or `change activate`
        [exit 1]
    $ change start Logo --annotation [id] --activate --replace
        Change: [id] Logo
        State: initial, active
        Origin: http://127.0.0.1:[port]
        Note: "Room for a <logo>"
        Scenes: home@desktop
          request   header.height larger
          request   page reflow
        Next: edit the source, run `check` until it passes, then `change check`. `change handoff` has the task
        [exit 0]
    "#);
    land(&workspace);

    assert_snapshot!(workspace.line(&format!("change start Again --annotation {id}")), @"
    [stderr] error [baseline-alias-missing]: the annotation was not drawn on a current baseline; `status` says how to get an approved baseline
    [exit 1]
    ");
    site.page(&page(80));
    workspace.succeeds(&["change rebase --activate", "check"]);
}

#[test]
fn an_annotation_reaches_other_scenes_and_takes_clauses_beside_it() {
    let (site, workspace) = shop_on_two_screens();
    let mut unmarked = taller();
    unmarked.as_object_mut().unwrap().remove("mark");
    let id = save(&workspace, &[unmarked], "--scene home@phone --confirm taller").exits(0).label("Annotation");
    let start = format!("change start Taller --annotation {id} --scene '*' --allow 'page reflow' --activate");
    assert_snapshot!(workspace.line(&start), @"
    Change: [id] Taller
    State: initial, active
    Origin: http://127.0.0.1:[port]
    Scenes: home@desktop, home@phone
      request   header.height larger
      allow     page reflow
    Next: edit the source, run `check` until it passes, then `change check`. `change handoff` has the task
    [exit 0]
    ");
    site.page(&page(70));
    land(&workspace);
}

#[test]
fn a_materialized_design_needs_its_own_approval_before_a_change_can_use_it() {
    let (site, workspace) = hero_project();
    let approved = approve_design(&workspace, &import_hero(&workspace, "--label Home").label("Reference"));
    let requirement = json!({
        "category": "protected", "tolerance": { "kind": "exact" },
        "subject": { "kind": "region-property", "region": "hero", "property": "height" },
    });
    let intent = json!({ "kind": "reference-requirement", "requirement": requirement });
    let items = [json!({
        "annotationItemId": "h", "mark": { "kind": "point", "x": 1600, "y": 1200 },
        "interpretation": { "state": "candidate", "intent": intent },
    })];
    let draw_on = |design: &str| {
        save(&workspace, &items, &format!("--reference {design} --confirm h")).exits(0).label("Annotation")
    };
    let start = |design: &str, annotation: &str| {
        let sources = format!("--reference {design} --annotation {annotation}");
        workspace.line(&format!("change start Wider --activate --bind hero=hero {sources}"))
    };
    let drawn = draw_on(&approved);
    assert_snapshot!(start(&approved, &drawn), @r#"
    [stderr] error [intent-not-represented]: the approved design does not have what item "h" says; materialize the annotation, approve the result, and start from that
    [exit 1]
    "#);
    assert_snapshot!(workspace.line(&format!("annotation promote {drawn}")), @"
    [stderr] error [invalid-selection]: the annotation is of a design, so it is materialized and not promoted; `annotation show` lists the items
    [exit 1]
    ");

    let revision = workspace.line(&format!("annotation materialize {drawn}")).exits(0);
    let manifest = revision.manifest();
    assert_eq!(manifest["supersedesReferenceId"], approved);
    assert_eq!(manifest["lifecycle"]["state"], "imported");
    assert_eq!(manifest["provenance"]["label"], "Home");
    let picture = workspace.bytes(&format!("{}/reference.png", revision.label("Artifact")));
    assert!(picture == workspace.bytes("design.png"));

    let successor = approve_design(&workspace, &revision.label("Reference"));
    assert_snapshot!(start(&successor, &drawn), @"
    [stderr] error [annotation-source-mismatch]: the annotation was not drawn on reference [id]
    [exit 1]
    ");
    start(&successor, &draw_on(&successor)).exits(0);
    site.page(&hero_page(212, 30));
    land(&workspace);
}
