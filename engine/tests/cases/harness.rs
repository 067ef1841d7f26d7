//! Judges recorded cases as `check` does. Every call into the engine's judge is in this file.
//!
//! A flag is written without its dashes and quotes: `request sidebar.width -30`. The function that a test calls
//! states the status, so that accepting a new snapshot can change the wording and never the verdict.

use std::sync::LazyLock;

use observer_engine::judge::contracts::{BaselinePage, draft_baseline, scope, shortest_wording};
use observer_engine::judge::report::{self, SceneReport};
use observer_engine::judge::{ApprovedWith, BaselineCapture, SceneCheck, Terms, judge_scene};
use observer_engine::model::artifact::{MANIFEST, Stamp};
use observer_engine::model::blob::{self, Blobs, NewBlobs};
use observer_engine::model::capture::Capture;
use observer_engine::model::clause::{Scope, TypedClause, parse_clause};
use observer_engine::model::id::{ActId, Digest};
use observer_engine::model::json;
use observer_engine::model::name::{Alias, SceneName};
use observer_engine::model::observation::Observation;
use observer_engine::model::status::Status;
use observer_engine::model::view::Artifact;
use serde_json::Value;

use crate::case::{self, Case};
use crate::findings::findings;

pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(Case::all);

/// Asserts that the case is `PASS` under these flags, and gives the findings.
#[track_caller]
pub fn passes(case: &str, flags: &[&str]) -> String {
    check_scenes(Status::Pass, &[case], flags)
}

/// Asserts that the case is `FAIL` under these flags, and gives the findings.
#[track_caller]
pub fn fails(case: &str, flags: &[&str]) -> String {
    check_scenes(Status::Fail, &[case], flags)
}

/// Asserts that the case is `REVIEW_REQUIRED` under these flags, and gives the findings.
#[track_caller]
pub fn needs_review(case: &str, flags: &[&str]) -> String {
    check_scenes(Status::ReviewRequired, &[case], flags)
}

/// Asserts that the case is `BLOCKED` under these flags, and gives the findings.
#[track_caller]
pub fn is_blocked(case: &str, flags: &[&str]) -> String {
    check_scenes(Status::Blocked, &[case], flags)
}

/// Judges the cases as the scenes of one check, asserts the worst status, and gives the findings.
#[track_caller]
pub fn check_scenes(expected: Status, cases: &[&str], flags: &[&str]) -> String {
    check(cases, &typed(flags)).unwrap().expect(expected)
}

/// Judges the case against its baseline as a snapshot of version 1.0.0 holds it, and asserts the status.
#[track_caller]
pub fn against_an_old_baseline(expected: Status, case: &str, flags: &[&str]) -> String {
    let mut blobs = RecordedBlobs::default();
    let mut scene = Scene::approved(case, &mut blobs);
    let mut snapshot: Value = blob::manifest(&blobs, &scene.baseline.snapshot.unwrap()).unwrap();
    snapshot["schemaVersion"] = "1.0.0".into();
    snapshot.as_object_mut().unwrap().remove("ownStyles");
    for node in snapshot["nodes"].as_array_mut().unwrap() {
        let details = ["own", "named", "showsFocus", "broken", "drawing", "attributes", "followsSpace"];
        node.as_object_mut().unwrap().retain(|key, _| !details.contains(&key.as_str()));
    }
    scene.baseline.snapshot = Some(blobs.added.add(snapshot.to_string().into()));
    judge(&[scene], &typed(flags), &blobs).unwrap().expect(expected)
}

/// Asserts that the flags are refused before anything is judged, and gives the reason.
#[track_caller]
pub fn is_refused(case: &str, flags: &[&str]) -> String {
    match check(&[case], &typed(flags)) {
        Ok(checked) => panic!("expected the flags to be refused, but found\n{}", checked.findings),
        Err(reason) => reason,
    }
}

/// Asserts that the case fails under these flags and passes under those that are drafted, and gives the draft.
#[track_caller]
pub fn drafts(case: &str, flags: &[&str]) -> String {
    let failed = check(&[case], &typed(flags)).unwrap();
    failed.expect(Status::Fail);
    check(&[case], &failed.draft).unwrap().expect(Status::Pass);
    failed.draft.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

/// The findings of a check of these scenes, as people are shown them.
pub fn explains(cases: &[&str], flags: &[&str]) -> String {
    let reports = check(cases, &typed(flags)).unwrap().reports;
    let lines = report::findings(&reports).into_iter().map(|it| format!("{}: {}\n", it.mark, it.sentence(cases.len())));
    lines.collect()
}

/// The `kind` of the primitive that each flag stands for.
pub fn primitive_kinds(case: &str, flags: &[&str]) -> Vec<String> {
    let capture: Capture = serde_json::from_value(recording(case).before).unwrap();
    let targets: Vec<_> = capture.config.targets.names().collect();
    let kind = |clause: &TypedClause| {
        let (primitive, _) = parse_clause(&clause.text, &targets).unwrap();
        json::to_value(&primitive)["kind"].as_str().unwrap().to_owned()
    };
    typed(flags).iter().map(kind).collect()
}

fn typed(flags: &[&str]) -> Vec<TypedClause> {
    let clause = |flag: &&str| {
        let (purpose, text) = flag.split_once(' ').unwrap();
        TypedClause { purpose: serde_json::from_value(purpose.into()).unwrap(), text: text.into() }
    };
    flags.iter().map(clause).collect()
}

struct Checked {
    status: Status,
    draft: Vec<TypedClause>,
    findings: String,
    reports: Vec<SceneReport>,
}

impl Checked {
    #[track_caller]
    fn expect(&self, status: Status) -> String {
        assert!(self.status == status, "expected {status}, but found\n{}", self.findings);
        self.findings.clone()
    }
}

/// It fails if the clauses are refused.
fn check(cases: &[&str], clauses: &[TypedClause]) -> Result<Checked, String> {
    let mut blobs = RecordedBlobs::default();
    let scenes: Vec<_> = cases.iter().map(|case| Scene::approved(case, &mut blobs)).collect();
    judge(&scenes, clauses, &blobs)
}

fn judge(scenes: &[Scene], clauses: &[TypedClause], blobs: &RecordedBlobs) -> Result<Checked, String> {
    let page = |scene: &Scene| BaselinePage {
        scene: scene.name.clone(),
        observation: scene.observation.clone(),
        snapshot: scene.baseline.snapshot,
    };
    let baselines: Vec<_> = scenes.iter().map(page).collect();
    let clauses = scope(clauses, &baselines, blobs)?;

    let mut reports: Vec<SceneReport> = Vec::new();
    let mut drafted = Scope::new();
    for scene in scenes {
        let approval = ApprovedWith { act: ActId::of(b"approval"), contract: &scene.contract };
        let check = SceneCheck {
            scene: &scene.name,
            whole_page: true,
            alias: &Alias::default(),
            baseline: Ok(BaselineCapture {
                act: ActId::of(b"capture"),
                capture: &scene.baseline,
                approval: Some(approval),
            }),
            candidate: Ok(&scene.candidate),
            terms: &Terms::default(),
            clauses: &clauses[&scene.name],
        };
        let outcome = judge_scene(&check, blobs, &stamp());
        reports.push(outcome.report);
        if let Some(terms) = outcome.draft {
            drafted.insert(scene.name.clone(), terms);
        }
    }

    let status = reports.iter().map(|report| report.result.status).max().unwrap();
    let has_draft = status == Status::Fail && drafted.len() == scenes.len();
    let draft = if has_draft { shortest_wording(&drafted, &baselines, blobs) } else { Vec::new() };
    let mut findings = findings(&reports, &draft);
    for scene in scenes {
        // The recorder's port is another each time.
        let origin = url::Url::parse(scene.candidate.url.as_str()).unwrap().origin();
        findings = findings.replace(&origin.ascii_serialization(), "");
    }
    Ok(Checked { status, draft, findings, reports })
}

/// A case whose earlier capture is the approved baseline.
struct Scene {
    name: SceneName,
    baseline: Capture,
    contract: Artifact,
    /// The manifest of the baseline.
    observation: Observation,
    candidate: Capture,
}

impl Scene {
    fn approved(case: &str, blobs: &mut RecordedBlobs) -> Self {
        let recording = recording(case);
        let capture: Capture = serde_json::from_value(recording.before).unwrap();
        let observation = blob::manifest(blobs, &capture.manifest).unwrap();
        let contract = draft_baseline(&observation, None, &stamp()).contract;
        let contract = blobs.added.add(json::compact(&contract).into());
        Self {
            name: case.replace('/', "@").parse().unwrap(),
            baseline: capture,
            contract: Artifact::new("contract".parse().unwrap(), [(MANIFEST, contract)]),
            observation,
            candidate: serde_json::from_value(recording.after).unwrap(),
        }
    }
}

fn recording(name: &str) -> case::Recording {
    let case = CASES.iter().find(|case| case.name == name).unwrap_or_else(|| panic!("sources/ has no case {name}"));
    case.recording().unwrap_or_else(|problem| panic!("{problem}"))
}

fn stamp() -> Stamp {
    Stamp { time: "2026-01-31T09:00:00Z".to_owned().try_into().unwrap(), nonce: [0; 16].into() }
}

/// The blobs of the recordings, and the contracts that approving them adds.
#[derive(Default)]
struct RecordedBlobs {
    added: NewBlobs,
}

impl Blobs for RecordedBlobs {
    fn get(&self, digest: &Digest) -> Result<Vec<u8>, String> {
        // As an error, a lost blob would look like a scene that is rightly `BLOCKED`.
        let recorded =
            || case::blobs().get(digest.0.into()).unwrap_or_else(|error| panic!("{error}; run `make record-cases`"));
        Ok(self.added.get(digest).unwrap_or_else(|_| recorded()))
    }
}
