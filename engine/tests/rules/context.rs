//! The bounded agent context.

use observer_engine::history::context::{AgentContext, Inputs, StaticEvidence};
use observer_engine::judge::comparison::{Comparison, ComparisonConfig, Origins, compare};
use observer_engine::judge::contracts::{Evaluation, draft_baseline, evaluate};
use observer_engine::judge::design::{AdequacyStatus, RequirementStatus};
use observer_engine::judge::diff::SceneDiff;
use observer_engine::model::bounded::NonEmpty;
use observer_engine::model::contract::{Accounting, BaselineContract, ChangeContract};
use observer_engine::model::json;
use observer_engine::model::observation::Observation;
use observer_engine::model::status::ClauseStatus;
use serde_json::{Value, json};

use crate::fidelity::design;
use crate::references::draft;
use crate::{change_of, edited, observation, stamp};

const BOX: Option<[f64; 4]> = Some([0.0, 60.0, 240.0, 400.0]);

fn ids(names: impl IntoIterator<Item = impl ToString>) -> Vec<NonEmpty> {
    names.into_iter().map(|name| name.to_string().parse().unwrap()).collect()
}

fn focused(page: &Observation, focus: &[&str]) -> AgentContext {
    Inputs { focus: &ids(focus), ..Inputs::of(page) }.project(&stamp(1)).unwrap()
}

fn adequacy(context: &AgentContext) -> String {
    let codes = context.adequacy.reasons.iter().map(|reason| format!(" {}", reason.code));
    context.adequacy.state.to_string() + &codes.collect::<String>()
}

/// Each loss, with `!` after a required one.
fn losses(context: &AgentContext) -> Vec<String> {
    let mark = |required| if required { "!" } else { "" };
    let omitted = context.losses.omissions.iter().map(|loss| {
        format!("{} {}{}", loss.subject, json::to_value(&loss.reason).as_str().unwrap(), mark(loss.required))
    });
    let cut = context
        .losses
        .truncations
        .iter()
        .map(|loss| format!("{} {}/{}{}", loss.subject, loss.limit, loss.actual_count, mark(loss.required)));
    omitted.chain(cut).collect()
}

struct Judged {
    pages: [Observation; 2],
    comparison: Comparison,
    contracts: (BaselineContract, ChangeContract),
    evaluation: Evaluation,
}

impl Judged {
    /// The baseline contract is empty, and is for another observation.
    fn new(pages: [Observation; 2], clauses: &[&str], adjust: impl Fn(&mut ChangeContract)) -> Self {
        let mut baseline = draft_baseline(&observation(9, &[]), None, &stamp(3)).contract;
        baseline.clauses.clear();
        let mut change = change_of(&baseline, &pages[0], clauses);
        adjust(&mut change);
        let comparison =
            compare(&pages[0], &pages[1], &ComparisonConfig::default(), Origins::MustMatch, &stamp(4)).unwrap();
        let pair = SceneDiff::new(&pages[0], &pages[1], &comparison);
        let evaluation = evaluate(&baseline, &change, pair, Accounting::AllClauses, &stamp(5)).unwrap().manifest;
        Self { pages, comparison, contracts: (baseline, change), evaluation }
    }

    fn inputs(&self) -> Inputs<'_> {
        Inputs {
            before: Some(&self.pages[0]),
            comparison: Some(&self.comparison),
            baseline_contract: Some(&self.contracts.0),
            change_contract: Some(&self.contracts.1),
            evaluation: Some(&self.evaluation),
            ..Inputs::of(&self.pages[1])
        }
    }

    fn context(&self) -> AgentContext {
        self.inputs().project(&stamp(1)).unwrap()
    }
}

fn references(prefix: &str, count: usize) -> Value {
    (0..count).map(|n| json!({ "path": format!("{prefix}{n:02}") })).collect()
}

fn correlated(context: AgentContext, targets: Value) -> Result<AgentContext, String> {
    let producer = json!({ "name": "indexer", "version": "1", "indexId": "i" });
    let file = json!({ "staticProducer": producer, "correlatedAt": "2026-01-31T09:00:00.000Z", "targets": targets });
    context.attach(json::typed::<StaticEvidence>(&file, "$").map_err(|problem| problem.to_string())?.correlate()?)
}

fn proposal(id: &str, required: bool, files: usize) -> Value {
    let candidates: Value = (0..files)
        .rev()
        .map(|n| json!({ "candidateId": format!("file:{n}"), "kind": "file", "evidenceRefs": [] }))
        .collect();
    json!({ "runtimeTargetId": id, "required": required, "runtimeEvidenceRefs": [], "candidates": candidates })
}

#[test]
fn a_plain_context_has_the_original_shape_and_id() {
    let page =
        edited(&observation(1, &[("nav", BOX), ("main", BOX), ("other", BOX)]), "/observationId", json!("obs-a"));
    let context = focused(&page, &["nav", "main", "NAV"]);
    let value = json::to_value(&context);
    assert_eq!(value["contextRequestId"], "faeb690cdf223d0c7a28fe4185bb2a5441cc2d39e83190e981856e0dda50d2fb");
    assert_eq!([&value["schemaVersion"], &value["projectionProfile"]], ["1.0.0", "frontend-change-review"]);
    let nav = json!({
        "targetId": "nav", "geometry": { "x": 0, "y": 60, "width": 240, "height": 400, "right": 240, "bottom": 460 },
        "visibility": { "visible": true }, "screenshotRef": { "path": "screenshot.png", "kind": "screenshot" },
    });
    assert_eq!((&value["targets"][1], &value["sources"]), (&nav, &json!({ "observationIds": ["obs-a"] })));
    assert_eq!((adequacy(&context), losses(&context)), ("adequate".into(), Vec::new()));
    assert_eq!(json::parse(&json::pretty(&context)), Ok(context.clone()));
    let other = json::typed::<AgentContext>(&edited(&value, "/projectionProfile", json!("other")), "$");
    assert_eq!(
        other.unwrap_err().to_string(),
        "at $.projectionProfile: unknown variant `other`, expected `frontend-change-review`"
    );
}

#[test]
fn missing_and_hidden_targets_lower_the_adequacy() {
    let page = observation(1, &[("nav", BOX), ("gone", None), ("hidden", Some([0.0; 4]))]);
    assert_eq!(adequacy(&focused(&page, &[])), "partial required-runtime-target-unavailable");
    assert_eq!(adequacy(&focused(&page, &["nav", "hidden"])), "partial required-runtime-property-unavailable");
    assert_eq!(adequacy(&focused(&page, &["nav", "gone"])), "partial required-runtime-target-unavailable");
    let lost = focused(&page, &["gone", "no such"]);
    assert_eq!(adequacy(&lost), "inadequate required-runtime-target-unavailable");
    let expected = ["target:gone", "target:gone.geometry", "target:no such.geometry"]
        .map(|id| format!("{id} unsupported-or-unavailable!"));
    assert_eq!(losses(&lost), expected);
    assert_eq!(lost.losses.omissions[0].detail.as_deref(), Some("the observation reports target-missing"));
}

#[test]
fn required_targets_get_their_places_first_and_the_losses_are_capped() {
    let page = observation(1, &[("a", BOX)]);
    let judged = Judged::new([page.clone(), page.clone()], &["allow a.width larger"], |_| {});
    let focus = ids((0..25).map(|n| format!("t{n:02}")));
    let context = Inputs { focus: &focus, ..judged.inputs() }.project(&stamp(1)).unwrap();
    assert_eq!(
        (&losses(&context)[0], losses(&context).last().unwrap()),
        (&"target:a omitted-by-bound".into(), &"targets 25/26".into())
    );

    let crowded = Inputs { focus: &ids(0..60), ..judged.inputs() }.project(&stamp(1)).unwrap();
    assert_eq!(losses(&crowded)[49..], ["omissions-summary omitted-by-bound!", "targets 25/61!"]);
    assert_eq!(adequacy(&crowded), "inadequate required-evidence-omitted-by-bound required-runtime-target-unavailable");
    assert_ne!(
        crowded.context_request_id,
        Inputs { focus: &ids(0..61), ..judged.inputs() }.project(&stamp(1)).unwrap().context_request_id
    );
}

#[test]
fn evidence_is_cut_by_its_tier() {
    let pages = |width| {
        [
            observation(1, &[("a", BOX), ("b", BOX)]),
            observation(2, &[("a", Some([0.0, 60.0, width, 400.0])), ("b", BOX)]),
        ]
    };
    let cited = |change: &mut ChangeContract| {
        change.clauses[0].supporting_evidence = json::typed(&references("z", 11), "$").unwrap()
    };
    let optional = Judged::new(pages(240.25), &["request a.width larger"], cited).context();
    assert_eq!(losses(&optional), ["target:a.relationshipEvidence 10/13"]);
    assert_eq!(adequacy(&optional), "partial required-source-evidence-truncated");
    let paths = |index: usize| {
        optional.targets[index].relationship_evidence.iter().map(|r| r.path.as_str()).collect::<Vec<_>>()
    };
    assert_eq!((paths(0)[0], paths(1)), ("z00", vec!["targetEvidence.a.geometry", "targetEvidence.b.geometry"]));

    for clause in ["request a.width larger", "protect a.width unchanged", "expect a.width = 240"] {
        let required = Judged::new(pages(240.0), &[clause], cited).context();
        let expected =
            ["target:a.relationshipEvidence required-evidence-lost-by-bound!", "target:a.relationshipEvidence 10/13!"];
        assert_eq!(losses(&required), expected, "{clause}");
    }
}

#[test]
fn a_comparison_adds_the_verdict_the_clauses_and_the_differences() {
    let pages = [observation(1, &[("a", BOX)]), observation(2, &[("a", Some([5.0, 60.0, 200.0, 400.0]))])];
    let judged =
        Judged::new(pages, &["request a.width smaller", "protect a.height unchanged", "expect a.y +3"], |_| {});
    let value = json::to_value(&judged.context());
    assert_eq!(
        [&value["schemaVersion"], &value["findings"]["verdict"], &value["findings"]["clauses"][0]["status"]],
        ["1.1.0", "FAIL", "fail"]
    );
    let moved = json!({ "kind": "moved", "subject": { "type": "target", "target": "a" }, "description": "x 0 -> 5", "unexpected": true });
    assert_eq!(
        (&value["findings"]["differences"][0], &value["findings"]["differences"][1]["unexpected"]),
        (&moved, &json!(false))
    );
    assert_eq!(value["sources"].as_object().unwrap().len(), 7);

    let stranger = observation(7, &[]);
    let of_comparison = "a comparison needs the two observations that it is of";
    let of_evaluation = "an evaluation needs the observations, the comparison and the contracts that it is of";
    for (wrong, problem) in [
        (Inputs { before: None, ..judged.inputs() }, of_comparison),
        (Inputs { before: Some(&stranger), evaluation: None, ..judged.inputs() }, of_comparison),
        (Inputs { change_contract: None, ..judged.inputs() }, of_evaluation),
        (Inputs { comparison: None, ..judged.inputs() }, of_evaluation),
    ] {
        assert_eq!(wrong.project(&stamp(1)).unwrap_err(), problem);
    }
}

#[test]
fn missing_contract_evidence_is_never_adequate() {
    let page = observation(1, &[("a", BOX)]);
    let open = Judged::new([page.clone(), page.clone()], &["protect a below-fold"], |_| {});
    assert_eq!(adequacy(&open.context()), "partial required-contract-evidence-unavailable");
    let other = edited(&observation(2, &[("a", BOX)]), "/requestConfig/viewport/width", json!(800));
    let incomparable = Judged::new([page, other], &["protect a visible"], |_| {});
    assert_eq!(adequacy(&incomparable.context()), "inadequate required-contract-evidence-unavailable");
}

#[test]
fn mismatches_come_by_priority_and_bring_their_targets() {
    let page = observation(1, &[("a", Some([1.0, 1.0, 5.0, 5.0])), ("b", Some([9.0, 1.0, 5.0, 5.0])), ("c", None)]);
    let project = |requirements: &[&str], fidelity_required| {
        let fidelity = design(&draft(&["a=2,2,10,10", "b=90,90,10,10", "c=0,0,9,9"], requirements)).fidelity(&page);
        Inputs { fidelity: Some(&fidelity), fidelity_required, ..Inputs::of(&page) }.project(&stamp(1)).unwrap()
    };
    let context = project(&["b.x exact", "!c.x exact", "!a.x exact", "a.y exact", "!a above b"], true);
    let (fidelity, subjects) =
        (context.fidelity.as_ref().unwrap(), |list: &[observer_engine::judge::design::RequirementResult]| {
            list.iter().map(|result| result.subject.to_string()).collect::<Vec<_>>()
        });
    assert_eq!(
        (subjects(&fidelity.mismatches), subjects(&fidelity.protected_context)),
        (["a above b", "c.x", "b.x"].map(String::from).into(), vec!["a.x".into()])
    );
    assert_eq!((context.targets.len(), adequacy(&context)), (2, "adequate".into()));
    assert_eq!(context.sources.reference_id.as_ref(), Some(&fidelity.sides.reference_id));
    assert_ne!(context.context_request_id, project(&["b.x exact", "!a above b"], true).context_request_id);

    assert_eq!(losses(&project(&[], true)), ["fidelity unsupported-or-unavailable!"]);
    assert_eq!(losses(&project(&[], false)), ["fidelity unsupported-or-unavailable"]);
    let properties = ["x", "y", "width", "height", "right", "bottom", "centerX", "centerY"];
    let many: Vec<_> = properties
        .iter()
        .flat_map(|p| [format!("!c.{p} exact"), format!("!b.{p} exact")])
        .chain(["!a above b".into(), "!a vertical-gap c ±1".into()])
        .collect();
    let cut = project(&many.iter().map(String::as_str).collect::<Vec<_>>(), true);
    assert!(
        losses(&cut)[0].starts_with("fidelity-mismatch:") && losses(&cut)[1] == "fidelity-mismatches 15/16!",
        "{:?}",
        losses(&cut)
    );
    assert_eq!(adequacy(&cut), "partial required-source-evidence-truncated");
}

#[test]
fn a_correlation_keeps_every_candidate_and_changes_no_id() {
    let context = focused(&observation(1, &[("a", BOX), ("b", BOX)]), &["a", "b"]);
    let attach = |targets| correlated(context.clone(), targets);
    let mut twice = proposal("a", true, 1);
    twice["candidates"] = ["y", "x", "y"]
        .map(|path| json!({ "candidateId": "symbol:Nav", "kind": "symbol", "evidenceRefs": [{ "path": path }] }))
        .into();
    let joined = attach(json!([proposal("b", false, 0), twice])).unwrap();
    let records = json::to_value(&joined.correlations);
    assert_eq!([&records[0]["status"], &records[1]["status"]], ["correlated", "unavailable"]);
    assert_eq!(records[0]["candidates"][0]["evidenceRefs"], json!([{ "path": "x" }, { "path": "y" }]));
    assert_eq!((adequacy(&joined), &joined.context_id), ("adequate".into(), &context.context_id));
    assert!(correlated(joined, json!([])).unwrap_err().contains("already has"));

    let outcome =
        |target| attach(json!([target])).map(|context| (adequacy(&context), losses(&context).concat())).unwrap();
    let expect = |state: &str, loss: &str| (state.to_owned(), loss.to_owned());
    assert_eq!(outcome(proposal("a", true, 5)), expect("partial static-correlation-ambiguous", ""));
    assert_eq!(outcome(proposal("a", false, 5)), expect("adequate", ""));
    assert_eq!(
        outcome(proposal("a", true, 6)),
        expect("inadequate static-correlation-ambiguous", "correlation:a.candidates 5/6!")
    );
    assert_eq!(
        outcome(proposal("a", false, 6)),
        expect("partial static-correlation-ambiguous", "correlation:a.candidates 5/6")
    );
    assert_eq!(
        outcome(proposal("a", true, 0)),
        expect("inadequate static-evidence-unavailable", "correlation:a unsupported-or-unavailable!")
    );
    let mut wordy = edited(&proposal("a", true, 1), "/runtimeEvidenceRefs", references("r", 11));
    (wordy["evidenceBasis"], wordy["candidates"][0]["evidenceRefs"]) =
        (format!("x{}", "😀".repeat(1000)).into(), references("s", 12));
    let cuts = "correlation:a.candidate:file:0.evidenceRefs 10/12!correlation:a.runtimeEvidenceRefs 10/11!correlation:a.evidenceBasis 2000/2001!";
    assert_eq!(outcome(wordy.clone()), expect("inadequate required-source-evidence-truncated", cuts));
    assert_eq!(attach(json!([wordy])).unwrap().correlations[0].evidence_basis.as_ref().unwrap().chars().count(), 1000);

    assert!(attach(json!([proposal("c", true, 1)])).unwrap_err().contains("no target \"c\"; it has a, b"));
    assert!(attach(json!([proposal("a", true, 1), proposal("a", false, 1)])).unwrap_err().contains("repeated"));
    assert!(
        attach(json!([edited(&proposal("a", true, 1), "/candidates/0/kind", json!("symbol"))]))
            .unwrap_err()
            .contains("`symbol:`")
    );
    let names: Vec<_> = (0..26).map(|n| format!("t{n:02}")).collect();
    let full = focused(&observation(1, &[]), &names[1..].iter().map(String::as_str).collect::<Vec<_>>());
    let dropped = correlated(full, names.iter().map(|id| proposal(id, id != "t00", 1)).collect()).unwrap();
    assert_eq!(losses(&dropped).last().unwrap(), "correlation-record:t00 omitted-by-bound");
}

#[test]
fn no_context_exceeds_its_caps_or_is_adequate_without_required_evidence() {
    let (mut random, mut adequate) = (fastrand::Rng::with_seed(5), 0);
    for round in 0..150 {
        let (count, faults) = ([2, 5, 20][round % 3], [0, 3, 30][round / 3 % 3]);
        let names: Vec<_> = (0..count).map(|n| format!("t{n}")).collect();
        let mut page = |seed, faults| {
            let mut place = |n: usize| match random.usize(..100) {
                roll if roll < faults / 3 => None,
                roll if roll < faults => Some([0.0, 0.0, random.usize(..3) as f64, 9.0]),
                _ => Some([0.0, n as f64 * 10.0, 50.0, 10.0]),
            };
            observation(seed, &names.iter().enumerate().map(|(n, name)| (name.as_str(), place(n))).collect::<Vec<_>>())
        };
        let pages = [page(1, 0), page(2, faults)];
        let clause = |name: &String| {
            ["request {}.width larger", "protect {}.x unchanged", "allow {}.y larger"]
                .map(|text| text.replace("{}", name))
        };
        let clauses: Vec<_> = names.iter().flat_map(clause).filter(|_| random.bool()).collect();
        let cited = random.usize(..faults + 2);
        let judged = Judged::new(pages, &clauses.iter().map(String::as_str).collect::<Vec<_>>(), |change| {
            change
                .clauses
                .iter_mut()
                .for_each(|clause| clause.supporting_evidence = json::typed(&references("e", cited), "$").unwrap())
        });
        let regions: Vec<_> = names.iter().map(|name| format!("{name}=0,0,100,20")).collect();
        let required: Vec<_> = names
            .iter()
            .flat_map(|name| [format!("!{name}.y exact"), format!("!{name}.x exact")])
            .filter(|_| random.u8(..4) > 0)
            .collect();
        let [regions, required] =
            [&regions, &required].map(|texts| texts.iter().map(String::as_str).collect::<Vec<_>>());
        let fidelity = design(&draft(&regions, &required)).fidelity(&judged.pages[1]);
        let focus = ids(0..random.usize(..=faults * 3));
        let context =
            Inputs { focus: &focus, fidelity: Some(&fidelity), ..judged.inputs() }.project(&stamp(1)).unwrap();
        let proposals: Vec<_> = context
            .targets
            .iter()
            .map(|t| (t.target_id.clone(), random.bool(), (1 + random.usize(..=faults)) % 9))
            .collect();
        let context = correlated(
            context,
            proposals.iter().map(|(id, required, files)| proposal(id, *required, *files)).collect(),
        )
        .unwrap();

        let (findings, projected) = (context.findings.as_ref().unwrap(), context.fidelity.as_ref().unwrap());
        assert!(
            [context.targets.len(), context.correlations.len(), findings.clauses.len(), findings.differences.len()]
                .iter()
                .all(|n| *n <= 25)
        );
        assert!(context.losses.omissions.len() <= 50 && context.losses.truncations.len() <= 50);
        assert!(projected.mismatches.len() <= 15 && projected.protected_context.len() <= 10);
        assert!(context.targets.iter().all(|target| target.relationship_evidence.len() <= 10));
        assert!(context.correlations.iter().all(|record| record.candidates.len() <= 5));
        assert_eq!(context.adequacy.reasons.is_empty(), context.adequacy.state == AdequacyStatus::Adequate);
        if context.adequacy.state != AdequacyStatus::Adequate {
            continue;
        }
        // What had to be there is worked out from the inputs, and not from the context's own account.
        adequate += 1;
        let held = |id: &str| {
            context.targets.iter().find(|target| target.target_id == id && target.visibility.is_some_and(|v| v.visible))
        };
        assert!(focus.iter().all(|id| held(id.as_str()).is_some()));
        for clause in judged.contracts.1.clauses.iter().filter(|clause| clause.expected_dependent_mode.is_none()) {
            let target = held(clause.primitive.targets()[0].as_str()).unwrap();
            assert!(clause.supporting_evidence.iter().all(|cited| target.relationship_evidence.contains(cited)));
        }
        let failed = judged.evaluation.clause_results.iter().filter(|result| result.status != ClauseStatus::Pass);
        assert!(
            failed.into_iter().all(|result| findings.clauses.iter().any(|clause| clause.clause_id == result.clause_id))
        );
        assert_eq!(
            projected.mismatches.len(),
            fidelity.requirement_results.len() - fidelity.with_status(RequirementStatus::Pass).count()
        );
        assert!(proposals.iter().all(|(_, required, files)| !required || *files == 1));
    }
    assert!((10..140).contains(&adequate), "{adequate} rounds were adequate");
}
