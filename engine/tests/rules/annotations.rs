//! Marks, confirmation, the overlay, promotion and materialization.

use observer_engine::history::annotation::{Annotation, Canvas, Origin, Supersede};
use observer_engine::judge::contracts::draft_baseline;
use observer_engine::judge::design::Reference;
use observer_engine::model::contract::{BaselineClause, ChangeContract};
use observer_engine::model::id::ArtifactId;
use observer_engine::model::json;
use observer_engine::model::observation::Observation;
use serde_json::{Value, json};

use crate::references::{draft, import};
use crate::{edited, observation, stamp};

fn page() -> Observation {
    observation(1, &[("nav", Some([0.0, 0.0, 240.0, 700.0])), ("main", Some([240.0, 0.0, 900.0, 700.0]))])
}

fn design() -> Reference {
    import(&draft(&["Hero=0,0,100,100", "foot=0,200,100,100"], &["hero vertical-gap foot ±2"])).unwrap()
}

fn save(canvas: &Canvas, items: &[Value], parent: Option<&Annotation>) -> Result<(Annotation, Vec<u8>), String> {
    let items = json::typed(&json!(items), "$").map_err(|problem| problem.to_string())?;
    Annotation::new(canvas, items, parent, Origin::Viewer, &stamp(2))
}

fn on_page(items: &[Value]) -> Result<Annotation, String> {
    save(&Canvas::Capture(page().into()), items, None).map(|(annotation, _)| annotation)
}

fn drawn(id: &str, mark: Value) -> Value {
    json!({ "annotationItemId": id, "mark": mark, "interpretation": { "state": "uninterpreted" } })
}

fn meaning(id: &str, intent: Value) -> Value {
    let interpretation = json!({ "state": "confirmed", "confirmedAt": "2026-01-05T10:00:00.000Z", "intent": intent });
    edited(&drawn(id, json!({ "kind": "point", "x": 1, "y": 1 })), "/interpretation", interpretation)
}

fn change(id: &str, operation: &str, primitive: Value) -> Value {
    let mut item = meaning(
        id,
        json!({ "kind": "change", "operation": operation, "category": "requested", "contractPrimitive": primitive }),
    );
    item["association"] = json!({ "kind": "runtime-target", "target": "nav" });
    item
}

fn measure(kind: &str, property: &str) -> Value {
    json!({ "kind": format!("property-{kind}"), "target": "nav", "property": property })
}

fn ids(annotation: &Annotation) -> Vec<String> {
    annotation.items.iter().map(|item| item.annotation_item_id.to_string()).collect()
}

fn promote(items: &[Value]) -> Result<ChangeContract, String> {
    let annotation = on_page(items)?;
    annotation.promote(&ids(&annotation), &page(), None, Supersede::Listed(&[]), &stamp(3))
}

#[test]
fn the_overlay_has_its_exact_bytes() {
    let (from, to) = (json!({ "x": 240, "y": 90 }), json!({ "x": 180, "y": 90 }));
    let marks = [
        json!({ "kind": "point", "x": 1280, "y": 0.0000001 }),
        json!({ "kind": "rectangle", "x": 0.5, "y": 1, "width": 20, "height": 719 }),
        json!({ "kind": "arrow", "start": from, "end": to }),
        json!({ "kind": "arrow", "start": to, "end": to }),
        json!({ "kind": "note", "anchor": { "x": 2, "y": 3 }, "text": "<a & 'b'>\u{1}\"" }),
    ];
    let items: Vec<_> = marks.into_iter().enumerate().map(|(n, mark)| drawn(&n.to_string(), mark)).collect();
    let (annotation, overlay) = save(&Canvas::Capture(page().into()), &items, None).unwrap();
    let expected = r#"<svg xmlns="http://www.w3.org/2000/svg" width="1280" height="720" viewBox="0 0 1280 720">
  <circle cx="1280" cy="1e-7" r="6" STROKE/>
  <rect x="0.5" y="1" width="20" height="719" STROKE/>
  <line x1="240" y1="90" x2="180" y2="90" STROKE/>
  <polygon points="180,90 192,84 192,96" FILL/>
  <line x1="180" y1="90" x2="180" y2="90" STROKE/>
  <circle cx="2" cy="3" r="4" FILL/>
  <text x="10" y="-5" font-family="sans-serif" font-size="14" FILL>&lt;a &amp; &apos;b&apos;&gt;�&quot;</text>
</svg>
"#;
    let expected = expected
        .replace("STROKE", r##"fill="none" stroke="#ff2d55" stroke-width="2""##)
        .replace("FILL", r##"fill="#ff2d55" stroke="none""##);
    assert_eq!(String::from_utf8(overlay).unwrap(), expected);

    let stored = json::to_value(&annotation);
    let id = ArtifactId::of_request(&json!({ "source": stored["source"], "items": items, "supersedes": null }));
    assert_eq!((&annotation.annotation_request_id, stored["schemaVersion"].as_str()), (&id, Some("1.0.0")));
    assert_eq!(json::typed(&stored, "$"), Ok(annotation));
    let problem = |forged: Value| json::typed::<Annotation>(&forged, "$").unwrap_err().to_string();
    assert_eq!(problem(edited(&stored, "/items/0/mark/x", json!(3))), "at $: its ids do not match its content");
    assert_eq!(problem(edited(&stored, "/provenance/origin", json!("cli"))), "at $: it needs `schemaVersion` 1.1.0");
}

#[test]
fn an_item_is_refused_and_never_adjusted() {
    let (point, smaller) =
        (json!({ "kind": "point", "x": 1, "y": 1 }), change("a", "resize", measure("decreases", "width")));
    let relationship = |kind: &str, related: &str| json!({ "kind": "runtime-relationship", "relationshipKind": kind, "subjectTarget": "nav", "relatedTarget": related });
    let cases = [
        (drawn("a", json!({ "kind": "point", "x": 1280.01, "y": 0 })), "outside the image"),
        (drawn("a", json!({ "kind": "point", "x": 1, "y": 1, "z": 1 })), "unknown field"),
        (drawn("a", json!({ "kind": "rectangle", "x": 0, "y": 0, "width": 0, "height": 1 })), "above 0"),
        (drawn("a", json!({ "kind": "note", "anchor": { "x": 0, "y": 0 }, "text": "😀".repeat(1001) })), "1 to 2000"),
        (edited(&smaller, "/association/target", json!("aside")), "no target `aside`"),
        (edited(&smaller, "/association", relationship("left-of", "NAV")), "two different"),
        (edited(&smaller, "/association", relationship("document-width-fits-viewport", "main")), "two different"),
        (
            edited(&smaller, "/association", json!({ "kind": "reference-region", "regionId": "a" })),
            "cannot stand on a capture",
        ),
        (edited(&smaller, "/interpretation/intent/operation", json!("remove")), "takes no primitive"),
        (edited(&smaller, "/interpretation/intent/category", json!("expected-dependent")), "expectedDependentMode"),
        (meaning("a", json!({ "kind": "asset-sensitive" })), "cannot stand on a capture"),
    ];
    for (item, reason) in cases {
        let problem = on_page(&[item]).unwrap_err();
        assert!(problem.contains(reason), "{problem}");
    }
    assert!(on_page(&[drawn("a", point.clone()), drawn("a", point.clone())]).unwrap_err().contains("used twice"));
    let many: Vec<_> = (0..101).map(|n| drawn(&n.to_string(), point.clone())).collect();
    assert_eq!(on_page(&many[..100]).unwrap().items.len(), 100);
    assert_eq!(on_page(&many).unwrap_err(), "there are 101 items, and the limit is 100");
    assert!(save(&Canvas::Design(design().into()), &[smaller], None).unwrap_err().contains("cannot stand on a design"));
}

#[test]
fn an_edited_item_loses_its_confirmation() {
    let (canvas, item) = (Canvas::Capture(page().into()), change("a", "resize", measure("decreases", "width")));
    let parent = on_page(std::slice::from_ref(&item)).unwrap();
    let revise =
        |item: Value| save(&canvas, &[item], Some(&parent)).map(|(revision, _)| revision.supersedes_annotation_id);
    assert_eq!(revise(item.clone()), Ok(Some(parent.annotation_id.clone())));
    for (pointer, value) in [
        ("/mark/x", json!(2)),
        ("/association/target", json!("main")),
        ("/interpretation/intent/category", json!("protected")),
    ] {
        let moved = edited(&item, pointer, value);
        assert!(revise(moved.clone()).unwrap_err().contains("changed since it was confirmed"));
        assert!(revise(edited(&moved, "/interpretation/confirmedAt", json!("2026-01-05T10:00:01.000Z"))).is_ok());
    }
}

#[test]
fn a_promotion_has_the_specified_ids_and_evidence() {
    let annotation = on_page(&[
        change("a", "move", measure("increases", "x")),
        change("b", "resize", measure("decreases", "width")),
    ])
    .unwrap();
    let promote = |ids: &[&str], seed| {
        annotation.promote(
            &ids.iter().map(|id| id.to_string()).collect::<Vec<_>>(),
            &page(),
            None,
            Supersede::Listed(&[]),
            &stamp(seed),
        )
    };
    let contract = promote(&["b", "a"], 3).unwrap();
    assert_eq!(
        contract.clauses[0].clause_id.as_str(),
        "744b0627c2b8afdbb74d0b2061655c0d72f8c2a1e8530a0b2ef3daed7409c339"
    );
    assert_eq!(
        contract.clauses[0].supporting_evidence[1].path.as_str(),
        format!("visualAnnotation.{}.items.b", annotation.annotation_id)
    );
    let clauses = [measure("decreases", "width"), measure("increases", "x")]
        .map(|primitive| json!({ "primitive": primitive, "tolerance": null }));
    let request = ArtifactId::of_request(
        &json!({ "sourceObservationId": page().observation_id, "clauses": clauses, "supersedes": [] }),
    );
    assert_eq!(
        (contract.contract_request_id.as_str(), &contract.contract_id),
        (request.as_str(), &request.instance(&stamp(3).nonce))
    );
    assert_eq!(promote(&[], 3).unwrap_err(), "select from 1 to 100 confirmed items");
    assert_eq!(promote(&["a", "a"], 3).unwrap_err(), r#"item "a": it is selected twice"#);
    assert_eq!(promote(&["c"], 3).unwrap_err(), r#"the annotation has no item "c""#);
}

#[test]
fn only_a_primitive_that_says_what_was_drawn_is_promoted() {
    let mut by = measure("changes-by", "width");
    (by["deltaPx"], by["tolerancePx"]) = (json!(-30), json!(0.5));
    let removed = json!({ "kind": "target-presence", "target": "nav", "change": "removed" });
    let kept = json!({ "kind": "relationship-unchanged", "relationshipKind": "left-of", "subjectTarget": "nav", "relatedTarget": "main" });
    let related = edited(
        &change("a", "preserve", kept.clone()),
        "/association",
        edited(&kept, "/kind", json!("runtime-relationship")),
    );
    for item in [change("a", "resize", by), change("a", "clause", removed.clone()), related.clone()] {
        assert!(promote(&[item]).is_ok());
    }
    let mut at_least = measure("decreases", "width");
    at_least["minimumDeltaPx"] = json!(5);
    let smaller = change("a", "resize", measure("decreases", "width"));
    let bare_removal = json!({ "kind": "change", "operation": "remove", "category": "requested" });
    let refused = [
        (
            change("a", "move", measure("decreases", "width")),
            "`nav.width smaller` does not express the operation `move`",
        ),
        (change("a", "resize", at_least), "`nav.width smaller by 5` does not express the operation `resize`"),
        (change("a", "preserve", removed), "`nav removed` does not express the operation `preserve`"),
        (change("a", "preserve", kept), "`nav stays left-of main` is not about what the item is associated with"),
        (
            edited(&related, "/association/relationshipKind", json!("above")),
            "`nav stays left-of main` is not about what the item is associated with",
        ),
        (
            edited(&smaller, "/association/target", json!("main")),
            "`nav.width smaller` is not about what the item is associated with",
        ),
        (
            edited(&smaller, "/interpretation/intent", bare_removal),
            "only a change with an association and a primitive can become a clause",
        ),
        (meaning("a", json!({ "kind": "inspect" })), "it asks for no change"),
    ];
    for (item, problem) in refused {
        assert_eq!(promote(&[item]).unwrap_err(), format!("item \"a\": {problem}"));
    }
    for (direction, text) in [("decreases", "smaller"), ("increases", "larger")] {
        let second = change("b", "resize", measure(direction, "width"));
        let problem = format!("`nav.width smaller` and `nav.width {text}` cannot both be clauses; select one");
        assert_eq!(promote(&[smaller.clone(), second]).unwrap_err(), problem);
    }
}

#[test]
fn a_contradicted_baseline_clause_must_be_listed() {
    let mut baseline = draft_baseline(&page(), None, &stamp(4)).contract;
    let primitive = json!({ "kind": "property-unchanged-within-tolerance", "target": "nav", "property": "width", "tolerance": { "kind": "exact" } });
    baseline.clauses.push(
        json::typed::<BaselineClause>(
            &json!({ "clauseId": "steady", "primitive": primitive, "supportingEvidence": [] }),
            "$",
        )
        .unwrap(),
    );
    let annotation = on_page(&[change("a", "resize", measure("decreases", "width"))]).unwrap();
    let promote = |listed: &[String]| {
        annotation.promote(&ids(&annotation), &page(), Some(&baseline), Supersede::Listed(listed), &stamp(3))
    };
    assert!(promote(&[]).unwrap_err().contains("the baseline clause \"steady\""));
    assert_eq!(
        promote(&["steady".into(), "nav-visible".into()]).unwrap_err(),
        r#"no selected item contradicts a baseline clause "nav-visible""#
    );
    let contract = promote(&["steady".into()]).unwrap();
    assert_eq!(
        (contract.clauses[0].supersedes().collect(), contract.active_baseline_ids[0].as_str()),
        (vec!["steady"], baseline.baseline_id.as_str())
    );
}

#[test]
fn materializing_adds_and_refines_but_never_breaks_a_requirement() {
    let region = |id: &str, mode, name, y| {
        meaning(
            id,
            json!({ "kind": "reference-region", "mode": mode, "region": { "id": name, "rectangle": { "x": 0, "y": y, "width": 50, "height": 50 } } }),
        )
    };
    let require = |text| {
        let requirement = observer_engine::judge::design::parse_requirement(
            text,
            observer_engine::model::contract::Category::Requested,
        )
        .unwrap();
        meaning("r", json!({ "kind": "reference-requirement", "requirement": requirement }))
    };
    let materialize = |items: &[Value]| {
        let (annotation, _) = save(&Canvas::Design(design().into()), items, None).unwrap();
        annotation.materialize(&ids(&annotation), &design(), &stamp(5)).map_err(|refusal| format!("{refusal:?}"))
    };
    let revision = materialize(&[
        require("logo below foot"),
        region("a", "create", "logo", 400),
        region("b", "refine", "HERO", 10),
    ])
    .unwrap();
    let regions: Vec<_> =
        revision.regions().iter().map(|region| format!("{} {}", region.id, region.rectangle.y)).collect();
    assert_eq!((regions.join(", "), revision.requirements().len()), ("Hero 10, foot 200, logo 400".into(), 2));
    assert_eq!(
        (revision.is_approved(), revision.supersedes_reference_id, revision.applicability),
        (false, Some(design().reference_id), design().applicability)
    );

    let refused = [
        (vec![region("a", "create", "hero", 0)], "InvalidSelection"),
        (vec![region("a", "refine", "logo", 0)], "InvalidSelection"),
        (vec![region("a", "create", "logo", 0), region("b", "refine", "logo", 0)], "InvalidSelection"),
        (vec![region("a", "refine", "hero", 0), region("b", "refine", "hero", 1)], "InvalidSelection"),
        (vec![meaning("a", json!({ "kind": "asset-sensitive" }))], "InvalidSelection"),
        (vec![require("hero below foot")], "InvalidMaterializedReference"),
        (vec![require("foot vertical-gap hero exact")], "InvalidMaterializedReference"),
        (vec![region("a", "refine", "hero", 180)], "InvalidMaterializedReference"),
    ];
    for (items, rule) in refused {
        assert!(materialize(&items).unwrap_err().contains(rule), "{items:?}");
    }
}
