//! Judging a recorded attempt again from its evidence.

use observer_engine::history::change::Rederived;
use observer_engine::judge::RULES;
use observer_engine::model::status::Status;

use crate::given::*;
use crate::project::{NARROW, Project, WIDE, home};

/// An attempt that claims a `PASS` under some rules, whatever the page is like.
fn a_claimed_pass(nav_width: f64, rules: u32) -> Project {
    let version = if rules < RULES { "1.0.0" } else { "1.1.0" };
    a_claimed_pass_on(version, nav_width, rules)
}

fn a_claimed_pass_on(snapshot_version: &'static str, nav_width: f64, rules: u32) -> Project {
    let project = an_active_change().with(|it| it.snapshot_version = snapshot_version);
    project.with(|it| it.nav_width = nav_width).and(|it| {
        it.attempt_on(&it.change(), |check, _| {
            check.rules = rules;
            check.status = Status::Pass;
            check.scenes.get_mut(&home()).unwrap().status = Status::Pass;
        })
    })
}

fn rederive(mut project: Project) -> Rederived {
    let (attempt, _) = project.take_last_act();
    attempt.rederivation(project.state()).unwrap().judge(&project.blobs)
}

fn disagreement(text: &str) -> Rederived {
    Rederived { disagreements: vec![text.into()], not_established: Vec::new() }
}

#[test]
fn an_honest_attempt_agrees_with_its_evidence() {
    assert_eq!(rederive(a_passed_attempt()), Rederived::default());
    assert_eq!(rederive(an_active_change().and(Project::fail)), Rederived::default());
}

#[test]
fn a_false_status_under_todays_rules_is_a_disagreement() {
    let expected = disagreement("home@desktop is recorded as PASS, but its evidence gives FAIL");
    assert_eq!(rederive(a_claimed_pass(WIDE, RULES)), expected);
}

#[test]
fn another_status_under_earlier_rules_is_not_established_and_names_the_commit() {
    // The stored result claims the same as the act.
    let mut project = a_claimed_pass(WIDE, 1);
    let report = project.change().attempts[0].report;
    let stored = project.blobs.0.get_mut(&report).unwrap();
    *stored = String::from_utf8_lossy(stored).replace(r#""status":"FAIL""#, r#""status":"PASS""#).into();

    let rederived = rederive(project);
    assert_eq!(rederived.disagreements, [""; 0]);
    assert_eq!(
        rederived.not_established,
        ["home@desktop is recorded as PASS under rules version 1, and today's rules give FAIL; \
          frontend-observer at commit c878a43 can judge it by those rules"]
    );
}

#[test]
fn earlier_rules_cannot_be_claimed_for_a_snapshot_that_they_never_knew() {
    let expected = disagreement("home@desktop is recorded as PASS, but its evidence gives FAIL");
    assert_eq!(rederive(a_claimed_pass_on("1.1.0", WIDE, 2)), expected);
}

#[test]
fn earlier_rules_do_not_excuse_a_stored_result_that_says_otherwise() {
    let rederived = rederive(a_claimed_pass(WIDE, 1));
    assert_eq!(rederived.disagreements, ["its stored result does not say that home@desktop is PASS"]);
}

#[test]
fn the_same_status_under_earlier_rules_is_derived_again() {
    assert_eq!(rederive(a_claimed_pass(NARROW, 1)), Rederived::default());
}

#[test]
fn unknown_rules_are_a_disagreement() {
    for rules in [0, RULES + 1] {
        let words = format!("it was judged by rules version {rules}, which this program does not know");
        assert_eq!(rederive(a_claimed_pass(NARROW, rules)), disagreement(&words));
    }
}

#[test]
fn a_missing_result_or_contract_is_a_disagreement() {
    let project = a_passed_attempt();
    let report = project.change().attempts[0].report;
    let words = format!("its evidence cannot be read: blob {report} is missing");
    assert_eq!(rederive(project.with(|it| drop(it.blobs.0.remove(&report)))), disagreement(&words));

    let project = a_passed_attempt();
    let request = project.state().request(&project.change());
    let (_, scope) = request.scopes().next().unwrap();
    let contract = scope.change_contract.as_ref().unwrap().file("manifest.json").unwrap();
    let words = format!("the evidence of home@desktop cannot be read: blob {contract} is missing");
    assert_eq!(rederive(project.with(|it| drop(it.blobs.0.remove(&contract)))), disagreement(&words));
}

#[test]
fn only_an_attempt_is_judged_again() {
    let mut project = an_accepted_change();
    let (review, _) = project.take_last_act();
    assert!(review.rederivation(project.state()).is_none());
}
