//! Bindings, compatibility, fidelity and the correction workflow.

use observer_engine::judge::contracts::draft_baseline;
use observer_engine::judge::design::{Design, FidelityState, ImportDraft};
use observer_engine::model::contract::{BaselineContract, ChangeContract};
use observer_engine::model::id::ArtifactId;
use observer_engine::model::json;
use observer_engine::model::observation::{Observation, Sourced};
use observer_engine::reference::correction::{Correction, Prepared, attempt_id};
use serde_json::{Value, json};

use crate::references::{draft, import, png};
use crate::{change_of, edited, observation, stamp};

/// Approves a draft, and binds each region to the target of its name.
pub fn design(draft: &ImportDraft) -> Design {
    let reference = import(draft).unwrap().approve(&draft.image.value, None, &stamp(2)).unwrap();
    let bindings = reference.regions().iter().map(|region| format!("{0}={0}", region.id).parse().unwrap()).collect();
    Design::new(reference, bindings).unwrap()
}

fn hero(width: f64) -> Observation {
    observation(5, &[("hero", Some([10.0, 20.0, width, 50.0]))])
}

fn result(draft: &ImportDraft, page: &Observation) -> Value {
    json::to_value(&design(draft).fidelity(page).requirement_results[0])
}

fn declaring(applicability: Value) -> ImportDraft {
    let applicability = Some(Sourced { source: String::new(), value: applicability });
    ImportDraft { applicability, ..draft(&["hero=20,40,424,100"], &["hero.width ±2"]) }
}

#[test]
fn each_tolerance_holds_at_its_edge_and_fails_just_past_it() {
    let step = 1.0 / 1024.0;
    for (requirement, slack) in [("hero.width exact", 0.0), ("hero.width ±2", 1.0), ("hero.width ±25%", 53.0)] {
        let draft = draft(&["hero=20,40,424,100"], &[requirement]);
        for (by, status) in [(slack, "pass"), (-slack, "pass"), (slack + step, "fail"), (-slack - step, "fail")] {
            assert_eq!(result(&draft, &hero(212.0 + by))["status"], status, "{requirement} {by}");
        }
    }
}

#[test]
fn a_result_has_both_values_in_image_pixels() {
    let draft = draft(&["hero=20,40,424,100"], &["hero.width ±2"]);
    let expected = json!({
        "requirementId": "2285bb876d77fc88c5d286073ab38a3690c0d858eaba13825379f91b365a0360", "category": "requested",
        "subject": { "kind": "region-property", "region": "hero", "property": "width" }, "boundRuntimeTargets": ["hero"],
        "status": "fail", "referenceValue": 424, "candidateRawValue": 205, "candidateValue": 410, "delta": -14,
        "tolerance": { "kind": "absolute-reference-px", "amount": 2 },
    });
    assert_eq!(result(&draft, &hero(205.0)), expected);
    let words = |width| design(&draft).fidelity(&hero(width)).requirement_results[0].to_string();
    assert_eq!(
        words(205.0),
        "hero.width: design 424, page 410, off by -14, allowed 2 (image pixels; the page has 205 CSS px)"
    );
    assert!(words(213.0 + 1.0 / 1024.0).contains("off by +2.001953125, allowed 2"));
}

#[test]
fn every_property_and_measurement_is_scaled_by_its_own_axis() {
    let page = observation(5, &[("a", Some([10.0, 20.0, 30.0, 40.0])), ("b", Some([100.0, 200.0, 50.0, 60.0]))]);
    let across =
        [("a.x", 10.0), ("a.width", 30.0), ("a.right", 40.0), ("a.centerX", 25.0), ("b horizontal-gap a", 60.0)];
    let more = [("a center-x-delta b", 100.0), ("a left-edge-delta b", 90.0), ("a right-edge-delta b", 110.0)];
    let down = [
        ("a.y", 20.0),
        ("a.height", 40.0),
        ("a.bottom", 60.0),
        ("a.centerY", 40.0),
        ("a vertical-gap b", 140.0),
        ("b center-y-delta a", 190.0),
    ];
    for (scale, subjects) in [(2.0, &across[..]), (2.0, &more), (1449.0 / 720.0, &down)] {
        for (subject, raw) in subjects {
            let mut draft = draft(&["a=20,40,60,80", "b=200,400,100,120"], &[&format!("{subject} ±3")]);
            draft.image.value = png(2560, 1449);
            let found = result(&draft, &page);
            assert_eq!(
                (found["candidateRawValue"].as_f64(), found["referenceValue"].as_f64()),
                (Some(*raw), Some(raw * 2.0)),
                "{subject}"
            );
            assert!((found["candidateValue"].as_f64().unwrap() - raw * scale).abs() < 1e-9, "{subject}");
        }
    }
}

#[test]
fn the_two_scales_may_differ_by_one_percent_and_relationships_need_neither() {
    let page = observation(5, &[("a", Some([0.0, 0.0, 10.0, 10.0])), ("b", Some([50.0, 0.0, 10.0, 10.0]))]);
    let outcome = |draft: &ImportDraft| {
        let results = design(draft).fidelity(&page).requirement_results;
        results.iter().map(|result| json::compact(&(result.status, result.reason_code))).collect::<String>()
    };
    let mut draft = draft(&["a=0,0,20,20", "b=100,0,20,20"], &["a.x exact", "a left-of b"]);
    let unmapped = r#"["unavailable","coordinate-mapping-unavailable"]["pass",null]"#;
    for (height, expected) in [(1426, r#"["pass",null]["pass",null]"#), (1425, unmapped), (1455, unmapped)] {
        draft.image.value = png(2560, height);
        assert_eq!(outcome(&draft), expected, "{height}");
    }
    assert_eq!(outcome(&ImportDraft { applicability: None, ..draft }), unmapped);
}

#[test]
fn the_first_missing_piece_gives_the_reason() {
    let (shown, beside) = (Some([0.0, 0.0, 10.0, 10.0]), Some([50.0, 0.0, 10.0, 10.0]));
    let cases = [
        ("a vertical-gap b ±1", [("a", None), ("b", None)], "reference-evidence-unavailable", json!([])),
        ("a follows-vertically b", [("a", None), ("b", None)], "reference-evidence-unavailable", json!([])),
        ("a right-of b", [("a", None), ("b", None)], "reference-relationship-not-exhibited", json!([])),
        ("a left-of b", [("a", None), ("b", beside)], "binding-unavailable", json!([])),
        ("a left-of b", [("a", shown), ("c", beside)], "binding-unavailable", json!(["a"])),
        ("a left-of b", [("a", shown), ("b", Some([0.0; 4]))], "candidate-evidence-unavailable", json!(["a", "b"])),
        ("a left-of b", [("b", beside), ("a", shown)], "candidate-evidence-unavailable", json!(["a", "b"])),
        (
            "a horizontal-gap b ±1",
            [("a", shown), ("b", Some([9.99, 0.0, 5.0, 5.0]))],
            "candidate-evidence-unavailable",
            json!(["a", "b"]),
        ),
    ];
    for (requirement, targets, reason, bound) in cases {
        let design = design(&draft(&["a=0,0,20,20", "b=100,0,20,20"], &[requirement, "a.x exact"]));
        let fidelity = design.fidelity(&observation(5, &targets));
        let found = json::to_value(&fidelity.requirement_results[0]);
        assert_eq!((&found["reasonCode"], &found["boundRuntimeTargets"]), (&json!(reason), &bound), "{requirement}");
        assert!(
            found["detail"].is_string() && found.get("referenceValue").or(found.get("expectedRelationship")).is_none()
        );
        assert_eq!(fidelity.state, FidelityState::Fail);
    }
}

#[test]
fn a_relationship_is_compared_within_its_family_to_half_a_pixel() {
    let regions = ["a=0,0,20,20", "b=0,100,20,20"];
    let page = |top| observation(5, &[("a", Some([0.0, 0.0, 10.0, 10.0])), ("b", Some([0.0, top, 10.0, 10.0]))]);
    let above = draft(&regions, &["a above b"]);
    assert_eq!(result(&above, &page(9.5))["status"], "pass");
    let found = result(&above, &page(9.49));
    assert_eq!(
        [&found["status"], &found["expectedRelationship"], &found["actualRelationship"]],
        ["fail", "above", "vertically-overlapping"]
    );
    // Geometry, and not the order of the targets, decides which follows.
    assert_eq!(result(&draft(&regions, &["b follows-vertically a"]), &page(10.0))["status"], "pass");
}

#[test]
fn only_a_declaration_binds() {
    let reference = import(&draft(&["hero=20,40,424,100", "text=0,0,5,5"], &["hero.width ±2"])).unwrap();
    let bound =
        |bindings: &[&str]| Design::new(reference.clone(), bindings.iter().map(|text| text.parse().unwrap()).collect());
    assert_eq!(bound(&[]).unwrap().fidelity(&hero(212.0)).state, FidelityState::Fail);
    assert_eq!(bound(&["text=hero", "HERO=Hero"]).unwrap().fidelity(&hero(212.0)).state, FidelityState::Pass);
    assert!(bound(&["nav=hero"]).unwrap_err().contains("no region `nav`"));
    assert!(bound(&["hero=hero", "Hero=hero"]).unwrap_err().contains("bound twice"));

    let status = "/targetEvidence/hero/resolution/value/selectionStatus";
    let pages = [
        (hero(0.0), json!(["bound", null, "matched", false])),
        (
            edited(&hero(9.0), status, json!("ambiguous")),
            json!(["ambiguous", "runtime-target-ambiguous", "ambiguous", true]),
        ),
        (
            edited(&hero(9.0), status, json!("unavailable")),
            json!(["unavailable", "runtime-target-evidence-unavailable", "unavailable", true]),
        ),
        (observation(5, &[("hero", None)]), json!(["unavailable", "runtime-target-not-found", "not-found", null])),
        (observation(5, &[]), json!(["unavailable", "runtime-target-not-configured", null, null])),
    ];
    for (page, expected) in pages {
        let found = json::to_value(&bound(&["hero=hero"]).unwrap().bind(&page).bindings[0]);
        assert_eq!(
            json!(["status", "reasonCode", "targetResolutionStatus", "targetVisible"].map(|key| &found[key])),
            expected
        );
    }
}

#[test]
fn declared_state_must_agree_and_undeclared_state_is_unassessed() {
    let mut page = hero(212.0);
    page.request_config.explicit_state =
        json::typed(&json!({ "theme": "dark", "authenticatedState": "authenticated" }), "$").ok();
    let codes = |draft: ImportDraft| {
        let found = design(&draft).reference().compatibility(&page);
        format!(
            "{}: {}",
            found.state,
            found.reasons.iter().map(|reason| reason.code.as_str()).collect::<Vec<_>>().join(" ")
        )
    };
    assert_eq!(
        codes(ImportDraft { applicability: None, ..declaring(json!({})) }),
        "comparable: viewport-unassessed theme-unassessed authenticated-state-unassessed application-state-unassessed"
    );
    let viewport = |height| json!({ "width": 1280, "height": height });
    let same = json!({ "viewport": viewport(720), "theme": "dark", "authenticatedState": "authenticated", "applicationState": "empty" });
    assert_eq!(codes(declaring(same)), "comparable: application-state-unassessed");
    let other = json!({ "viewport": viewport(721), "theme": "Dark", "authenticatedState": "unauthenticated" });
    assert_eq!(
        codes(declaring(other.clone())),
        "incomparable: viewport-mismatch theme-mismatch authenticated-state-mismatch application-state-unassessed"
    );

    let blocked = json::to_value(&design(&declaring(other.clone())).fidelity(&page));
    assert_eq!([&blocked["state"], &blocked["blockedBy"]], ["not-evaluated", "incompatible"]);
    assert_eq!(
        [
            &blocked["compatibility"]["reasons"][1]["referenceValue"],
            &blocked["compatibility"]["reasons"][1]["candidateValue"]
        ],
        ["Dark", "dark"]
    );
    assert!(blocked["requirementResults"] == json!([]) && blocked.get("bindings").is_none());
    assert!(design(&declaring(other.clone())).bind(&page).bindings.is_empty());
    let inadequate = json::to_value(&design(&ImportDraft { requirements: None, ..declaring(other) }).fidelity(&page));
    assert!(inadequate["blockedBy"] == "reference-inadequate" && inadequate.get("compatibility").is_none());
}

fn contracts(baseline: &Observation, clauses: &[&str]) -> (BaselineContract, ChangeContract) {
    let contract = draft_baseline(baseline, None, &stamp(3)).contract;
    (contract.clone(), change_of(&contract, baseline, clauses))
}

#[test]
fn a_correction_passes_only_if_the_design_and_the_contracts_do() {
    let page = |seed, width, height| observation(seed, &[("hero", Some([10.0, 20.0, width, height]))]);
    let (baseline, design) = (page(5, 205.0, 50.0), design(&draft(&["hero=20,40,424,100"], &["hero.width ±2"])));
    let (baseline_contract, change_contract) =
        &contracts(&baseline, &["request hero.width larger", "protect hero.height unchanged"]);
    let correction = Correction { design: &design, baseline: &baseline, baseline_contract, change_contract };
    let Ok(Prepared::HandoffReady { review_request_id: id, handoff, .. }) = correction.prepare(&baseline, &stamp(4))
    else {
        panic!()
    };
    let meaning = json!({
        "referenceRequestId": design.reference().reference_request_id, "baselineObservationId": baseline.observation_id,
        "baselineContractId": baseline_contract.baseline_id, "baselineContractClauses": baseline_contract.clauses,
        "changeContractId": change_contract.contract_id, "changeContractClauses": change_contract.clauses,
        "bindings": [{ "referenceRegion": "hero", "runtimeTarget": "hero" }],
    });
    assert_eq!(id, ArtifactId::of_request(&meaning));
    assert_eq!(handoff.bounded_context.fidelity.unwrap().mismatches[0].delta, Some(-14.0));

    for (candidate, expected) in
        [(page(6, 208.0, 50.0), "fail"), (page(7, 212.0, 60.0), "fail"), (page(8, 212.0, 50.0), "pass")]
    {
        let attempt = correction.review(&id, &candidate, Some(id.clone()), &stamp(9)).unwrap();
        assert_eq!(
            (attempt.overall_state.to_string(), attempt.approval_eligible),
            (expected.into(), expected == "pass")
        );
        assert_eq!(
            (attempt.attempt_id, attempt.prior_attempt_id),
            (attempt_id(&id, &candidate.observation_id), Some(id.clone()))
        );
        assert_eq!(attempt.comparison.before.source.observation_id, baseline.observation_id);
    }
    let elsewhere = edited(&page(8, 212.0, 50.0), "/requestConfig/targetUrl", json!("http://localhost/other"));
    assert_eq!(correction.review(&id, &elsewhere, None, &stamp(9)).unwrap().overall_state, FidelityState::Fail);
    let narrow = edited(&page(8, 212.0, 50.0), "/requestConfig/viewport/width", json!(800));
    assert_eq!(correction.review(&id, &narrow, None, &stamp(9)).unwrap().overall_state, FidelityState::NotEvaluated);
    assert!(matches!(correction.prepare(&narrow, &stamp(4)), Ok(Prepared::BlockedNotEvaluated { .. })));

    let mut loosened = change_contract.clone();
    loosened.clauses.pop();
    let swapped = Correction { change_contract: &loosened, ..correction };
    assert!(swapped.review(&id, &baseline, None, &stamp(9)).unwrap_err().contains("not those of this review"));
    let other = page(6, 205.0, 50.0);
    assert_eq!(
        Correction { baseline: &other, ..correction }.prepare(&baseline, &stamp(4)).unwrap_err(),
        format!(
            "the contract is for another observation: expected $.sourceObservation to be {}",
            json::compact(&other.source())
        )
    );
    let unapproved = Design::new(import(&draft(&[], &[])).unwrap(), Vec::new()).unwrap();
    assert!(
        Correction { design: &unapproved, ..correction }
            .prepare(&baseline, &stamp(4))
            .unwrap_err()
            .contains("only imported")
    );
    let unbound = Design::new(design.reference().clone(), Vec::new()).unwrap();
    assert!(matches!(
        Correction { design: &unbound, ..correction }.prepare(&baseline, &stamp(4)),
        Ok(Prepared::HandoffReady { .. })
    ));
}
