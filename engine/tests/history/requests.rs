//! Starting a change, and what may not drift afterwards.

use observer_engine::history::Kind;
use observer_engine::history::change::{Change, Stage, StartRequest};
use observer_engine::model::project::Config;
use serde_json::{Value, json};

use crate::approvals::configure_tolerance;
use crate::given::*;
use crate::project::{Decided, Project, config, home, requesting};

/// A 1.x project, which has no element snapshots.
fn an_original_project() -> Project {
    let config = json!({
        "schemaVersion": "1.0.0",
        "url": "http://localhost/",
        "viewport": { "width": 1280, "height": 720 },
        "targets": [{ "name": "nav", "selector": "nav" }],
        "defaultBaseline": "baseline",
    });
    Project::new(Config::read(&config).unwrap())
}

fn start_adding(project: &mut Project, target: &str) -> Decided<Change> {
    let targets = json!([{ "name": target, "locators": [{ "kind": "css", "selector": ".new" }] }]);
    project.start_with(StartRequest {
        targets: serde_json::from_value(targets).unwrap(),
        ..requesting("nav.width smaller")
    })
}

fn may_judge(project: &Project, alias: &str, base_url: Option<&str>, is_attempt: bool) -> Decided<()> {
    let request = project.state().request(&project.change());
    let origin = base_url.map(|url| url.parse().unwrap());
    request.may_judge(project.state(), project.situation(), &alias.parse().unwrap(), origin.as_ref(), is_attempt)
}

#[test]
fn typed_clauses_are_annotated_and_promoted_but_not_activated() {
    let project = given(a_baseline()).when(Project::start).then_recorded(&[Kind::Annotate, Kind::Promote, Kind::Start]);
    assert_eq!(project.change().stage(), Stage::Initial);
    assert_eq!(project.state().active(&project.context.branch), None);
}

#[test]
fn a_drawn_request_is_promoted_as_it_is() {
    let mut project = a_baseline();
    let annotation = Some((project.draw(None).unwrap(), vec!["a".into()]));
    let request = StartRequest { annotation, ..StartRequest::titled("Drawn".parse().unwrap()) };
    let project = given(project).when(|it| it.start_with(request)).then_recorded(&[Kind::Promote, Kind::Start]);
    let frozen = project.state().request(&project.change());
    assert_eq!(frozen.notes, ["Look here".parse().unwrap()]);
    assert_eq!(frozen.clauses[0].text, "nav.width smaller in home@desktop");
}

#[test]
fn a_drawn_request_can_be_widened_to_other_scenes() {
    let mut project = Project::new(config(&["home", "shop"])).and(Project::approve_anew);
    let annotation = Some((project.draw(None).unwrap(), vec!["a".into()]));
    let scenes = vec!["shop*".parse().unwrap()];
    let change =
        project.start_with(StartRequest { annotation, scenes, ..StartRequest::titled("Both".parse().unwrap()) });
    assert_eq!(project.state().request(&change.unwrap()).scopes().count(), 2);
}

#[test]
fn a_drawn_request_is_on_a_current_baseline() {
    let mut project = a_baseline();
    let annotation = Some((project.draw(None).unwrap(), vec!["a".into()]));
    given(project.and(Project::approve_anew))
        .when(|it| it.start_with(StartRequest { annotation, ..requesting("nav.width smaller") }))
        .then_refused("baseline-alias-missing", "the annotation was not drawn on a current baseline");
}

#[test]
fn a_change_asks_for_something() {
    given(a_baseline()).when(|it| it.start_with(StartRequest::titled("Nothing".parse().unwrap()))).then_refused(
        "scope-invalid",
        "a change needs clauses, a design or an annotation, or a page to add or drop beside one that stays",
    );
    given(a_started_change())
        .when_last_act_has("/body/scenes/home@desktop/scope", Value::Null)
        .then_refused("Malformed", "it asks for nothing");
}

#[test]
fn a_clause_must_parse() {
    given(a_baseline()).when(|it| it.start_with(requesting("aside.width smaller"))).then_refused(
        "clause-invalid",
        "--request \"aside.width smaller\": at column 1, \"aside\" is not a target; expected one of nav, page; any \
         element can be named by a selector in braces, such as `{.card}`",
    );
}

#[test]
fn a_clause_about_elements_needs_snapshots() {
    given(an_original_project().and(Project::approve_anew))
        .when(|it| it.start_with(requesting("nav restyle")))
        .then_refused("clause-invalid", "`nav restyle` needs a config with `schemaVersion` 2.0.0");
}

#[test]
fn a_new_target_has_a_new_name_and_a_clause() {
    given(a_baseline())
        .when(|it| start_adding(it, "nav"))
        .then_refused("scope-invalid", "in home@desktop, `nav` stands for something else already; choose another name");
    given(a_baseline()).when(|it| start_adding(it, "badge")).then_refused(
        "scope-invalid",
        "`badge` is new to no scene that a clause is about; request \"badge added\", or leave out `--target`",
    );
}

#[test]
fn a_change_starts_only_from_approved_baselines() {
    given(a_capture())
        .when(Project::start)
        .then_refused("baseline-alias-missing", "the baseline of home@desktop is not approved");
    given(a_started_change())
        .when_last_act_has("/body/scenes/home@desktop/approval", Value::Null)
        .then_refused("Malformed", "a baseline is not approved");
}

#[test]
fn a_change_starts_only_from_the_config_that_was_approved() {
    given(a_baseline().with(|it| it.config.scenes[0].path = "/new".parse().unwrap()))
        .when(Project::start)
        .then_refused("baseline-alias-missing", "the config of home@desktop has changed since it was approved (path)");
    given(a_baseline().with(|it| it.config = config(&["shop"])))
        .when(Project::start)
        .then_refused("baseline-alias-missing", "home@desktop has a baseline, but has left the config");
}

#[test]
fn clauses_need_a_baseline_contract() {
    given(an_original_project().and(Project::capture)).when(Project::start).then_refused(
        "contract-not-configured",
        "the baseline is not approved, and no baseline contract is configured",
    );
}

#[test]
fn a_start_freezes_a_baseline_that_is_in_the_log() {
    given(a_started_change())
        .when_last_act_has("/body/scenes/home@desktop/baseline", UNKNOWN)
        .then_refused("UnknownCapture", "act 000000000000 has no such capture of home@desktop");
    given(a_started_change())
        .when_last_act_has("/body/scenes/home@desktop/approval", UNKNOWN)
        .then_refused("Malformed", "its baseline was not approved by the act that it names");
}

#[test]
fn a_start_has_the_manifest_of_each_scope() {
    given(a_started_change())
        .when_last_act_has("/body/manifests", json!({}))
        .then_refused("Malformed", "it lacks the manifest of a scene");
}

#[test]
fn a_change_keeps_its_scenes() {
    given(a_started_change().with(|it| it.config = config(&["home", "shop"])))
        .when(Project::activate)
        .then_refused("acceptance-drift", "since the change was started, the config has lost or gained shop@desktop");
}

#[test]
fn a_change_keeps_the_config_of_each_scene() {
    given(a_passed_attempt().with(|it| it.config.scenes[0].path = "/new".parse().unwrap()))
        .when(Project::accept)
        .then_refused(
            "acceptance-drift",
            "since the change was started, the config of home@desktop has changed (path)",
        );
}

#[test]
fn a_change_keeps_its_acceptance_block() {
    given(a_started_change().with(configure_tolerance)).when(Project::activate).then_refused(
        "acceptance-drift",
        "since the change was started, the `acceptance` block, or a file that it names, has changed",
    );
}

#[test]
fn a_check_may_look_at_a_preview_but_an_attempt_may_not() {
    let preview = Some("http://localhost:4000");
    assert_eq!(may_judge(&an_active_change(), "baseline", preview, false), Ok(()));
    given(an_active_change()).when(|it| may_judge(it, "baseline", preview, true)).then_refused(
        "acceptance-drift",
        "since the change was started, the origin has gone from http://localhost to http://localhost:4000",
    );
}

#[test]
fn a_change_judges_only_against_its_own_baseline() {
    given(an_active_change())
        .when(|it| may_judge(it, "other", None, false))
        .then_refused("baseline-drift", "`other` is not the baseline of the active change");
    given(a_started_change().and(Project::approve_anew))
        .when(Project::activate)
        .then_refused("baseline-drift", "the baseline of home@desktop has moved since the change was started");
}

#[test]
fn rebasing_repeats_the_request_on_the_new_baseline() {
    let mut project = a_started_change().and(Project::approve_anew);
    let request = StartRequest::rebasing(&project.change(), project.state(), project.situation());
    let rebased = project.start_with(request).unwrap();
    let frozen = project.state().request(&rebased);
    assert_eq!(frozen.clauses, requesting("nav.width smaller").clauses);
    assert_eq!(frozen.scenes[&home()].approval, Some(project.last(Kind::Approve)));
    assert_eq!(project.first_change().rebased_as, Some(rebased.id()));
}

#[test]
fn a_landing_makes_an_original_project_stay_as_approved() {
    let project = an_original_project().and(Project::approve_anew).and(Project::start).and(Project::activate);
    let mut project = project.and(Project::pass).and(Project::accept).and(Project::land);
    let mut status_at = |width| {
        project.nav_width = width;
        project.check().unwrap();
        project.acts.last().unwrap().0.body.check().unwrap().status.to_string()
    };
    assert_eq!(status_at(200.0), "PASS");
    assert_eq!(status_at(210.0), "FAIL");
}
