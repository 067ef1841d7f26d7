//! Activating a change, attempting it and reviewing it.

use observer_engine::history::Kind;
use observer_engine::history::change::{MAX_ATTEMPTS, Stage, Verdict};
use observer_engine::judge::report::Report;
use observer_engine::model::status::{BlockerCode, Status};
use serde_json::{Value, json};

use crate::given::*;
use crate::project::Project;

#[test]
fn a_step_is_on_a_change_in_the_log() {
    given(an_active_change())
        .when_last_act_has("/body/change", UNKNOWN)
        .then_refused("Malformed", "its change is not in the log");
}

#[test]
fn a_step_does_not_pass_for_another_kind() {
    given(an_accepted_change())
        .when_last_act_has("/kind", "attempt")
        .then_refused("Malformed", "its kind is not that of its step");
}

#[test]
fn a_step_revises_the_manifest_of_each_scope() {
    given(an_active_change())
        .when_last_act_has("/body/manifests", json!({}))
        .then_refused("Malformed", "it lacks the manifest of a scene");
}

#[test]
fn a_step_on_a_change_that_has_moved_on_is_refused() {
    let seen = an_active_change().change();
    given(a_passed_attempt())
        .when(|it| it.review(&seen, Verdict::Abandoned))
        .then_refused("workflow-superseded", "someone acted on change A first; it is now review-required");
    given(an_accepted_change()).when(|it| it.review(&seen, Verdict::Abandoned)).then_refused(
        "workflow-superseded",
        "someone acted on change A first; it is now accepted, by author@example.com",
    );
}

#[test]
fn a_change_is_found_by_its_branch_or_by_its_id() {
    let find = |it: &Project, typed: Option<&str>| it.state().find_change(typed, &it.context.branch);
    let project = an_active_change();
    let change = project.change();
    let as_seen = format!("{}@{}", change.id().short(), change.revision.short());
    for typed in [None, Some(change.id().short().as_str()), Some(&as_seen)] {
        assert_eq!(find(&project, typed), Ok(change.clone()));
    }
    given(project.on_branch("other"))
        .when(|it| find(it, None))
        .then_refused("change-not-found", "branch other has no change");
    given(a_passed_attempt())
        .when(|it| find(it, Some(&as_seen)))
        .then_refused("workflow-superseded", "someone has acted on this change since you looked");
}

#[test]
fn an_activation_holds_on_its_own_branch() {
    let project = given(a_started_change()).when(Project::activate).then_recorded(&[Kind::Activate]);
    assert_eq!(project.state().active(&project.context.branch), Some(project.change()));
    given(project.on_branch("other"))
        .when(Project::pass)
        .then_refused("activation-not-configured", "change A is not active on branch other");
}

#[test]
fn a_change_is_activated_once_on_each_branch() {
    given(an_active_change()).when(Project::activate).then_refused("activation-repeated", "change A is active already");
    given(an_active_change().and(Project::restore))
        .when(Project::activate)
        .then_refused("activation-repeated", "change A has been active on branch main before");
    given(an_active_change().on_branch("other")).when(Project::activate).then_recorded(&[Kind::Activate]);
}

#[test]
fn a_branch_has_one_active_change() {
    given(an_active_change().and(Project::start))
        .when(Project::activate)
        .then_refused("activation-conflict", "change A \"Narrow the nav\" is active on branch main");
}

#[test]
fn an_activation_replaces_only_an_active_change() {
    given(an_active_change())
        .when_last_act_has("/body/step/activate/replaces", UNKNOWN)
        .then_refused("Malformed", "it replaces a change that is not active");
}

#[test]
fn a_displaced_change_takes_no_attempt_and_no_review() {
    let words = "change A has been displaced by another on branch main";
    given(an_active_change().and(Project::displace))
        .when(|it| it.attempt_on(&it.first_change(), |_, _| {}))
        .then_refused("activation-displaced", words);
    given(a_passed_attempt().and(Project::displace))
        .when(|it| it.review(&it.first_change(), Verdict::Accepted))
        .then_refused("activation-displaced", words);
}

#[test]
fn restoring_brings_back_the_displaced_change() {
    let project =
        given(an_active_change().and(Project::displace)).when(Project::restore).then_recorded(&[Kind::Restore]);
    assert_eq!(project.state().active(&project.context.branch), Some(project.first_change()));
}

#[test]
fn only_an_active_change_is_restored() {
    given(a_started_change())
        .when(Project::restore)
        .then_refused("activation-not-configured", "change A is not active on branch main");
    given(an_active_change().and(Project::restore))
        .when(Project::restore)
        .then_refused("activation-already-restored", "change A was restored on branch main");
}

#[test]
fn a_passed_attempt_still_needs_a_review() {
    let change = given(an_active_change()).when(Project::pass).then_recorded(&[Kind::Attempt]).change();
    assert_eq!(change.attempts[0].status, Status::Pass);
    assert_eq!(change.stage(), Stage::ReviewRequired);
}

#[test]
fn an_attempt_waits_for_the_review_of_the_last() {
    given(a_passed_attempt())
        .when(Project::pass)
        .then_refused("review-required", "change A has an attempt that nobody has reviewed");
}

#[test]
fn an_accepted_change_takes_no_attempt() {
    given(an_accepted_change()).when(Project::pass).then_refused("workflow-accepted", "change A is accepted");
}

#[test]
fn an_abandoned_change_is_over() {
    for command in [Project::pass, Project::activate] {
        given(a_started_change().and(Project::abandon))
            .when(command)
            .then_refused("workflow-abandoned", "change A was abandoned");
    }
}

#[test]
fn attempts_are_limited() {
    let mut project = an_active_change();
    for _ in 0..MAX_ATTEMPTS {
        project = project.and(Project::fail).and(Project::ask_for_correction);
    }
    given(project).when(Project::pass).then_refused("attempt-limit-reached", "change A has had 20 attempts");
}

#[test]
fn an_attempt_needs_a_capture_of_each_scene() {
    let blocked = Report::blocked(None, None, BlockerCode::CandidateCaptureFailed.because("the server is down"));
    given(an_active_change())
        .when(|it| it.attempt_on(&it.change(), |_, report| *report = blocked))
        .then_refused("candidate-not-produced", "default was not captured (the server is down)");
}

#[test]
fn an_attempt_is_admitted_like_any_check() {
    given(an_active_change().and(Project::fail))
        .when_last_act_has("/body/step/attempt/check/status", "PASS")
        .then_refused("Malformed", "its status is not its worst scene's");
}

#[test]
fn an_attempt_is_of_exactly_what_was_frozen() {
    let cases = [
        ("change", Value::Null),
        ("overrides/scenes", json!(["home*"])),
        ("overrides/allowOrigins", json!(["http://localhost:4000"])),
        ("overrides/clauses", json!([{ "purpose": "allow", "text": "page reflow" }])),
        ("scenes/home@desktop/approval", Value::Null),
        ("scenes/home@desktop/capture/url", json!("http://localhost:4000/")),
        ("scenes/home@desktop/capture/config/path", json!("/other")),
    ];
    for (field, value) in cases {
        given(a_passed_attempt()).when_last_act_has(&format!("/body/step/attempt/check/{field}"), value).then_refused(
            "check-scope-mismatch",
            "the check is not of the scenes, baselines and origin that the change froze",
        );
    }
}

#[test]
fn a_review_needs_an_attempt() {
    for command in [Project::accept, Project::ask_for_correction] {
        given(an_active_change()).when(command).then_refused("no-attempts", "change A has no attempt yet");
    }
}

#[test]
fn a_review_is_of_the_latest_attempt() {
    let project = a_passed_attempt().and(Project::ask_for_correction).and(Project::pass).and(Project::accept);
    let earlier = project.ids(Kind::Attempt)[0];
    given(project)
        .when_last_act_has("/body/step/review/attempt", earlier)
        .then_refused("Malformed", "it is not about the latest attempt");
}

#[test]
fn only_a_pass_is_accepted() {
    given(an_active_change().and(Project::fail))
        .when(Project::accept)
        .then_refused("acceptance-requires-pass", "change A cannot be accepted, because its latest attempt is FAIL");
}

#[test]
fn a_reviewer_may_be_on_another_branch() {
    given(a_passed_attempt().on_branch("other")).when(Project::accept).then_recorded(&[Kind::Review]);
}

#[test]
fn an_attempt_is_decided_once() {
    given(an_accepted_change())
        .when(Project::abandon)
        .then_refused("invalid-transition", "change A is already accepted, by the decision of author@example.com");
    given(a_passed_attempt().and(Project::ask_for_correction)).when(Project::accept).then_refused(
        "invalid-transition",
        "change A is already correction-requested, by the decision of author@example.com",
    );
}

#[test]
fn a_change_can_be_abandoned_until_it_is_accepted() {
    for project in [a_started_change(), a_passed_attempt(), a_passed_attempt().and(Project::ask_for_correction)] {
        let project = given(project).when(Project::abandon).then_recorded(&[Kind::Review]);
        assert_eq!(project.change().stage(), Stage::Abandoned);
    }
}
