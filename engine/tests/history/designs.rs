//! Importing and approving designs, and changes that ask for one.

use observer_engine::history::annotation::KnownAnnotation;
use observer_engine::history::change::{Change, StartRequest};
use observer_engine::history::{Kind, KnownReference};
use observer_engine::judge::design::Import;
use observer_engine::model::status::Status;
use serde_json::{Value, json};

use crate::given::*;
use crate::project::{Decided, Project, matching, narrow_design};

fn an_import() -> Project {
    a_baseline().and(|it| it.import_design(narrow_design()))
}

fn an_approved_design() -> Project {
    a_baseline().and(|it| it.approve_design(narrow_design()))
}

pub fn a_change_by_design() -> Project {
    an_approved_design().and(start)
}

fn newest(project: &Project, kind: Kind) -> KnownReference {
    let act = project.last(kind);
    project.state().references().into_iter().find(|known| known.act == act).unwrap()
}

fn start_binding(project: &mut Project, bindings: &[&str]) -> Decided<Change> {
    project.start_with(matching(newest(project, Kind::ApproveReference), bindings))
}

fn start(project: &mut Project) -> Decided<Change> {
    start_binding(project, &["nav=nav"])
}

fn start_from(project: &mut Project, annotation: KnownAnnotation) -> Decided<Change> {
    let request = matching(newest(project, Kind::ApproveReference), &["nav=nav"]);
    project.start_with(StartRequest { annotation: Some((annotation, vec!["a".into()])), ..request })
}

fn govern(project: &mut Project) -> Decided<Change> {
    let change = project.change();
    let design = newest(project, Kind::ApproveReference);
    project.decide(|decider, _| decider.govern_reference(&change, &design))
}

#[test]
fn a_design_has_a_manifest() {
    given(an_import())
        .when_last_act_has("/body/artifact/files", json!({}))
        .then_refused("Malformed", "it has no manifest");
}

#[test]
fn two_designs_never_share_an_id() {
    let project = an_approved_design();
    let taken = newest(&project, Kind::ImportReference).body.id;
    given(project).when_last_act_has("/body/id", taken).then_refused("Malformed", "its id is already taken");
}

#[test]
fn importing_and_approving_are_separate_acts() {
    let words = "importing and approving are separate acts";
    given(an_import()).when_last_act_has("/kind", "approve-reference").then_refused("Malformed", words);
    given(an_approved_design()).when_last_act_has("/kind", "import-reference").then_refused("Malformed", words);
}

#[test]
fn an_approval_is_of_the_import_that_it_names() {
    for field in ["approves", "source", "image"] {
        given(an_approved_design())
            .when_last_act_has(&format!("/body/{field}"), UNKNOWN)
            .then_refused("Malformed", "it does not approve the import that it names");
    }
}

#[test]
fn a_design_that_was_imported_elsewhere_can_be_approved() {
    given(an_approved_design()).when_last_act_has("/body/source", Value::Null).then_recorded(&[Kind::ApproveReference]);
}

#[test]
fn a_change_by_design_passes_once_the_page_matches() {
    let mut project = a_change_by_design().and(Project::activate).and(Project::fail).and(Project::ask_for_correction);
    let statuses: Vec<_> = project.pass().unwrap().attempts.iter().map(|attempt| attempt.status).collect();
    assert_eq!(statuses, [Status::Fail, Status::Pass]);
}

#[test]
fn a_change_needs_an_approved_design() {
    let project = an_import();
    let design = newest(&project, Kind::ImportReference);
    let words = format!("reference {} is only imported", design.body.id.short());
    given(project)
        .when(|it| it.start_with(matching(design, &["nav=nav"])))
        .then_refused("reference-not-approved", &words);
}

#[test]
fn a_start_freezes_the_design_as_it_was_approved() {
    let import = newest(&an_approved_design(), Kind::ImportReference).body.id;
    let cases = [
        ("id", json!("elsewhere")),
        ("id", json!(import)),
        ("approval", json!(UNKNOWN)),
        ("artifact/files/manifest.json", json!(UNKNOWN)),
    ];
    for (field, value) in cases {
        given(a_change_by_design())
            .when_last_act_has(&format!("/body/scenes/home@desktop/scope/design/{field}"), value)
            .then_refused("Malformed", "its design is not approved");
    }
}

#[test]
fn a_design_must_require_something() {
    given(a_baseline().and(|it| it.approve_design(Import { requirements: None, ..narrow_design() })))
        .when(start)
        .then_refused("reference-inadequate", "the reference requires nothing");
}

#[test]
fn a_design_must_show_the_viewport_of_a_scene() {
    let applicability = serde_json::from_value(json!({ "viewport": { "width": 640, "height": 360 } })).unwrap();
    given(a_baseline().and(|it| it.approve_design(Import { applicability, ..narrow_design() })))
        .when(start)
        .then_refused(
            "incomparable",
            "the design does not show home@desktop: the viewport was 640x360 and is 1280x720",
        );
}

#[test]
fn a_binding_names_a_region_of_the_design() {
    given(an_approved_design())
        .when(|it| start_binding(it, &["logo=nav"]))
        .then_refused("bindings-invalid", "binding logo=nav: there is no region `logo`; the regions are nav");
}

#[test]
fn each_required_region_needs_a_binding() {
    given(an_approved_design())
        .when(|it| start_binding(it, &[]))
        .then_refused("binding-coverage-incomplete", "region `nav` is required, but bound to no target");
}

#[test]
fn a_binding_names_a_target_of_the_scene() {
    given(an_approved_design())
        .when(|it| start_binding(it, &["nav=aside"]))
        .then_refused("binding-not-bound", "in home@desktop, `aside` is not a configured target");
}

#[test]
fn an_annotation_must_be_of_the_approved_design() {
    let mut project = an_approved_design();
    let annotation = project.draw_on_design(&newest(&project, Kind::ImportReference), "nav.width ±2").unwrap();
    let approved = newest(&project, Kind::ApproveReference).body.id;
    let words = format!("the annotation was not drawn on reference {}", approved.short());
    given(project).when(|it| start_from(it, annotation)).then_refused("annotation-source-mismatch", &words);
}

#[test]
fn the_approved_design_must_have_what_the_annotation_says() {
    let start_requiring = |requirement: &'static str| {
        move |it: &mut Project| {
            let annotation = it.draw_on_design(&newest(it, Kind::ApproveReference), requirement)?;
            start_from(it, annotation)
        }
    };
    given(an_approved_design()).when(start_requiring("nav.width ±2")).then_recorded(&[
        Kind::Annotate,
        Kind::Annotate,
        Kind::Promote,
        Kind::Start,
    ]);
    given(an_approved_design())
        .when(start_requiring("nav.height ±2"))
        .then_refused("intent-not-represented", "the approved design does not have what item \"a\" says");
}

fn an_accepted_change_by_design() -> Project {
    a_change_by_design().and(Project::activate).and(Project::pass).and(Project::accept)
}

#[test]
fn a_successor_of_the_design_is_recorded_once() {
    let project = an_accepted_change_by_design();
    let supersedes = Some(newest(&project, Kind::ApproveReference).body.id);
    let project = project.and(|it| it.approve_design(Import { supersedes, ..narrow_design() }));
    let project = given(project).when(govern).then_recorded(&[Kind::Govern]);
    given(project)
        .when(govern)
        .then_refused("governance-already-recorded", "change A already has its external-reference-approval");
}

#[test]
fn only_a_successor_of_the_design_is_recorded() {
    let project = an_accepted_change_by_design();
    let design = newest(&project, Kind::ApproveReference).body.id;
    let words = format!("reference {} is not an approval that supersedes the change's design", design.short());
    given(project).when(govern).then_refused("governance-mismatch", &words);
}
