//! Captures, checks, approvals and the lock file.

use observer_engine::history::{AcceptanceBody, Body, CaptureBody, Configured, Kind};
use observer_engine::model::id::ActId;
use observer_engine::model::project::{Lock, Overrides};
use serde_json::{Value, json};

use crate::given::*;
use crate::project::{Decided, Project, config, home};

fn a_check() -> Project {
    a_baseline().and(Project::check)
}

#[test]
fn capturing_approves_nothing() {
    let project = given(a_new_project()).when(Project::capture).then_recorded(&[Kind::Capture]);
    assert_eq!(project.baseline(&home()).approval, None);
}

#[test]
fn an_alias_moves_only_on_request() {
    given(a_capture())
        .when(|it| it.capture_as("baseline", false))
        .then_refused("AliasExists", "the alias `baseline` already exists");
    given(a_capture()).when(|it| it.capture_as("baseline", true)).then_recorded(&[Kind::Capture]);
}

#[test]
fn no_act_takes_the_alias_current() {
    let words = "`current` is reserved for the last check";
    given(a_new_project()).when(|it| it.capture_as("current", true)).then_refused("AliasReserved", words);
    for project in [a_capture(), a_baseline(), a_check()] {
        given(project).when_last_act_has("/body/alias", "current").then_refused("AliasReserved", words);
    }
}

#[test]
fn a_capture_an_approval_and_a_check_each_have_a_scene() {
    for project in [a_capture(), a_baseline(), a_check()] {
        given(project).when_last_act_has("/body/scenes", json!({})).then_refused("Malformed", "it has no scene");
    }
}

#[test]
fn a_check_has_the_status_of_its_worst_scene() {
    given(a_check())
        .when_last_act_has("/body/scenes/home@desktop/status", "FAIL")
        .then_refused("Malformed", "its status is not its worst scene's");
}

#[test]
fn a_verdict_needs_both_captures() {
    for side in ["baseline", "capture"] {
        given(a_check())
            .when_last_act_has(&format!("/body/scenes/home@desktop/{side}"), Value::Null)
            .then_refused("Malformed", "it has a verdict without evidence");
    }
}

#[test]
fn a_check_is_against_a_capture_in_the_log() {
    given(a_check())
        .when_last_act_has("/body/scenes/home@desktop/baseline", UNKNOWN)
        .then_refused("UnknownCapture", "act 000000000000 has no such capture of home@desktop");
}

#[test]
fn a_check_names_the_approval_of_its_own_baseline() {
    for approval in [UNKNOWN, a_baseline().last(Kind::Approve)] {
        given(a_baseline().and(Project::approve_anew).and(Project::check))
            .when_last_act_has("/body/scenes/home@desktop/approval", approval)
            .then_refused("Malformed", "its baseline was not approved by the act that it names");
    }
}

#[test]
fn a_check_names_only_a_recorded_acceptance() {
    given(a_check())
        .when_last_act_has("/body/acceptance", UNKNOWN)
        .then_refused("Malformed", "its acceptance was never recorded");
}

/// An `acceptance` block that names one file.
pub fn configure_tolerance(project: &mut Project) {
    let file = project.blobs.add(br#"{ "geometryTolerancePx": 2 }"#.into());
    let body = json!({ "block": { "comparisonConfigFile": "compare.json" }, "files": { "compare.json": file } });
    let body: AcceptanceBody = serde_json::from_value(body).unwrap();
    project.configured = Configured::read(body, false, &project.blobs).unwrap();
}

fn record_acceptance(project: &mut Project) -> Decided<Option<ActId>> {
    let files = project.blobs.clone();
    project.decide(|decider, now| decider.acceptance(now.configured, &files))
}

#[test]
fn an_acceptance_block_is_recorded_when_it_changes() {
    let project = given(a_new_project()).when(record_acceptance).then_recorded(&[]);
    let project = given(project.with(configure_tolerance)).when(record_acceptance).then_recorded(&[Kind::Acceptance]);
    let mut project = given(project).when(record_acceptance).then_recorded(&[]);
    assert_eq!(record_acceptance(&mut project), Ok(Some(project.last(Kind::Acceptance))));

    project.configured = Configured::default();
    let mut project = given(project).when(record_acceptance).then_recorded(&[Kind::Acceptance]);
    assert_eq!(record_acceptance(&mut project), Ok(None));
}

#[test]
fn an_acceptance_holds_each_file_that_it_names() {
    given(a_new_project().with(configure_tolerance).and(record_acceptance))
        .when_last_act_has("/body/files", json!({}))
        .then_refused("Malformed", "it lacks a file that its block names");
}

#[test]
fn an_approval_becomes_the_baseline_and_supersedes_the_last() {
    let project = given(a_baseline()).when(Project::approve_anew).then_recorded(&[Kind::Capture, Kind::Approve]);
    let approval = project.baseline(&home()).approval.unwrap();
    assert_eq!(approval.act, project.last(Kind::Approve));
    assert_eq!(approval.captured.act, project.last(Kind::Capture));
    assert_eq!(approval.supersedes, Some(project.ids(Kind::Approve)[0]));
}

#[test]
fn only_an_alias_that_exists_is_approved() {
    given(a_new_project()).when(Project::approve).then_refused("UnknownAlias", "there is no capture named `baseline`");
}

#[test]
fn current_is_the_last_check_on_this_branch() {
    let approve_current = |it: &mut Project| it.approve_alias("current", &[], None);
    given(a_check()).when(approve_current).then_recorded(&[Kind::Approve]);
    given(a_check().on_branch("other"))
        .when(approve_current)
        .then_refused("NoCheck", "this clone has no check on branch other");
}

#[test]
fn a_replaced_check_cannot_be_approved() {
    let approve_first = |it: &mut Project| it.approve_alias("current", &[], Some(it.ids(Kind::Check)[0]));
    given(a_check()).when(approve_first).then_recorded(&[Kind::Approve]);
    given(a_check().and(Project::check)).when(approve_first).then_refused(
        "check-superseded",
        "another check has run since, or a scene has left the config; look at a new check",
    );
}

#[test]
fn a_selection_must_match_a_scene() {
    given(a_capture())
        .when(|it| it.approve_alias("baseline", &["shop*"], None))
        .then_refused("Selection", "no scene matches `shop*`; the scenes are home@desktop");
}

#[test]
fn every_selected_scene_must_have_been_captured() {
    given(a_capture().with(|it| it.config = config(&["home", "shop"])))
        .when(Project::approve)
        .then_refused("NotCaptured", "`baseline` has no capture of shop@desktop");
}

#[test]
fn a_capture_of_an_earlier_config_is_not_approved() {
    given(a_capture().with(|it| it.config.scenes[0].path = "/new".parse().unwrap()))
        .when(Project::approve)
        .then_refused("Outdated", "the config of home@desktop has changed since it was captured (path)");
}

#[test]
fn a_capture_with_an_ambiguous_target_is_not_approved() {
    let mut project = a_new_project();
    let mut scenes = project.look();
    scenes.get_mut(&home()).unwrap().ambiguous.push("nav".parse().unwrap());
    let body =
        CaptureBody { alias: "baseline".parse().unwrap(), overrides: Overrides::default(), scenes, gone: Vec::new() };
    given(project.and(|it| it.act(Kind::Capture, Body::Capture(body))))
        .when(Project::approve)
        .then_refused("Ambiguous", "in home@desktop, no single element is known for nav");
}

#[test]
fn a_capture_whose_evidence_is_gone_is_not_approved() {
    let mut project = a_capture();
    let screenshot = project.baseline(&home()).captured.capture.screenshot;
    project.blobs.0.remove(&screenshot);
    given(project)
        .when(Project::approve)
        .then_refused("Evidence", &format!("the evidence cannot be read: blob {screenshot} is missing"));
}

#[test]
fn an_approval_is_of_exactly_what_was_captured() {
    let words = format!("act {} has no such capture of home@desktop", a_capture().last(Kind::Capture).short());
    for (field, value) in [("screenshot", json!(UNKNOWN)), ("config/path", json!("/admin"))] {
        given(a_baseline())
            .when_last_act_has(&format!("/body/scenes/home@desktop/capture/{field}"), value)
            .then_refused("UnknownCapture", &words);
    }
}

#[test]
fn an_approval_retires_a_scene_that_left_the_config() {
    let mut project = Project::new(config(&["home", "shop"])).and(Project::approve_anew);
    project.config = config(&["home"]);
    assert_eq!(project.approve().unwrap(), ["shop@desktop has left the config, so its baseline is retired"]);
    assert_eq!(Vec::from_iter(project.state().baselines(&project.context.branch).into_keys()), [home()]);
    assert_eq!(Vec::from_iter(project.lock.baselines.into_keys()), [home()]);
}

#[test]
fn an_approval_does_not_retire_what_it_approves() {
    given(a_baseline())
        .when_last_act_has("/body/retired", [home()])
        .then_refused("Malformed", "it retires a scene that it approves");
}

#[test]
fn a_lock_file_survives_an_editor_and_refuses_a_repeated_scene() {
    let mut lock = Lock::new([1; 16].into());
    lock.baselines.insert("größe@phone".parse().unwrap(), ActId::of(b"approval"));
    let saved = format!("\u{feff}{lock}").replace('\n', " \r\n");
    assert_eq!(Lock::parse(saved.as_bytes()), Ok(lock.clone()));
    let repeated = Lock::parse(format!("{lock}größe@phone {}", ActId::of(b"other")).as_bytes()).unwrap_err();
    assert!(repeated.to_string().contains("line 6: an earlier line has the same name"));
}
