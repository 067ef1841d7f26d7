//! Making an accepted change the baseline: by landing it, or by an approval that is recorded on it.

use observer_engine::history::change::Stage;
use observer_engine::history::{Act, Kind};
use observer_engine::model::clause::Purpose;
use serde_json::{Value, json};

use crate::given::*;
use crate::project::{Project, config, home, requesting};

/// A log that ends with the approval of a landing.
fn a_landing_approval() -> Project {
    let mut project = a_landed_change();
    project.take_last_act();
    project
}

fn a_separate_approval() -> Project {
    an_accepted_change().and(|it| it.approve_alias("current", &[], None))
}

#[test]
fn landing_approves_the_accepted_captures_and_ends_the_activation() {
    let project = given(an_accepted_change()).when(Project::land).then_recorded(&[Kind::Approve, Kind::Land]);
    assert_eq!(project.change().stage(), Stage::Landed);
    assert_eq!(project.baseline(&home()).captured.act, project.last(Kind::Attempt));
    assert_eq!(project.state().active(&project.context.branch), None);
}

#[test]
fn a_scene_that_nothing_touched_keeps_its_approval() {
    let mut project = Project::new(config(&["home", "shop"])).and(Project::approve_anew);
    let before = project.last(Kind::Approve);
    let mut request = requesting("nav reflow in home*");
    request.clauses[0].purpose = Purpose::Allow;
    project = project.and(|it| it.start_with(request)).and(Project::activate);
    project = project.and(|it| it.attempt_on(&it.change(), |_, _| {})).and(Project::accept).and(Project::land);
    let landed = project.last(Kind::Approve);
    assert_eq!(Vec::from_iter(project.lock.baselines.into_values()), [landed, before]);
}

#[test]
fn a_lock_file_catches_up_with_a_landing_once() {
    let project = a_landed_change();
    let mut lock = an_accepted_change().lock;
    assert!(lock.catch_up(project.state(), &project.change(), &project.config));
    assert_eq!(lock, project.lock);
    assert!(!lock.catch_up(project.state(), &project.change(), &project.config));
}

#[test]
fn only_an_accepted_change_lands() {
    given(a_passed_attempt())
        .when(Project::land)
        .then_refused("governance-requires-accepted", "change A is review-required, and not accepted");
}

#[test]
fn the_log_takes_no_landing_before_the_acceptance() {
    let words = "change A is review-required, and not accepted";
    let (approval, _) = a_landing_approval().take_last_act();
    given(a_passed_attempt())
        .when(|it| it.act(approval.kind, approval.body))
        .then_refused("governance-requires-accepted", words);

    let steps = [
        (Kind::Land, json!({ "land": {} })),
        (Kind::Govern, json!({ "govern": { "kind": "baseline-approval", "approvals": [UNKNOWN] } })),
    ];
    for (kind, step) in steps {
        let (review, _) = an_accepted_change().take_last_act();
        let forged = Act::parse(&altered(&review, "/body/step", step)).unwrap();
        given(a_passed_attempt())
            .when(|it| it.act(kind, forged.body))
            .then_refused("governance-requires-accepted", words);
    }
}

#[test]
fn a_landed_change_is_over() {
    for command in [Project::land, Project::activate, Project::restore, Project::pass, Project::govern] {
        given(a_landed_change()).when(command).then_refused("workflow-landed", "change A has become the baseline");
    }
}

#[test]
fn a_change_does_not_land_on_a_baseline_that_has_moved() {
    given(an_accepted_change().and(Project::approve_anew))
        .when(Project::land)
        .then_refused("baseline-drift", "the baseline of home@desktop has moved since the change was started");
}

#[test]
fn a_landing_approval_is_of_a_change_in_the_log() {
    given(a_landing_approval())
        .when_last_act_has("/body/change", UNKNOWN)
        .then_refused("Malformed", "its change is not in the log");
}

#[test]
fn a_landing_approval_covers_only_the_accepted_captures() {
    let words = "it approves more than the change's accepted captures";
    for (pointer, value) in
        [("/body/retired", json!(["shop@desktop"])), ("/body/scenes/home@desktop/supersedes", Value::Null)]
    {
        given(a_landing_approval()).when_last_act_has(pointer, value).then_refused("Malformed", words);
    }
    let project = an_accepted_change().and(Project::approve_anew);
    let change = project.change().id();
    given(project).when_last_act_has("/body/change", change).then_refused("Malformed", words);
}

#[test]
fn a_landing_names_its_own_approval() {
    let project = a_landed_change();
    let first_approval = project.ids(Kind::Approve)[0];
    given(project)
        .when_last_act_has("/body/step/land/approval", first_approval)
        .then_refused("Malformed", "its approval is not of this change");
}

#[test]
fn a_separate_approval_finishes_the_change_once() {
    let project = given(a_separate_approval()).when(Project::govern).then_recorded(&[Kind::Govern]);
    assert!(project.change().is_finished());
    given(project)
        .when(Project::govern)
        .then_refused("governance-already-recorded", "change A already has its baseline-approval");
}

#[test]
fn governing_needs_an_approval() {
    given(an_accepted_change())
        .when(Project::govern)
        .then_refused("governance-mismatch", "no baseline has been approved since the change was started");
    let change = an_accepted_change().change();
    given(an_accepted_change())
        .when(|it| it.decide(|decider, _| decider.govern_contract(&change, None)))
        .then_refused("governance-mismatch", "the log has no `approve-baseline` of that folder");
    given(a_separate_approval().and(Project::govern))
        .when_last_act_has("/body/step/govern/approvals", json!([]))
        .then_refused("Malformed", "it names no approval");
}

#[test]
fn a_separate_approval_must_be_of_the_accepted_captures() {
    let project = an_accepted_change().and(Project::approve_anew);
    let words = format!("approval {} is not of the accepted attempt's capture", project.last(Kind::Approve).short());
    given(project).when(Project::govern).then_refused("governance-mismatch", &words);
}
