//! Saving annotations, and promoting or materializing their items.

use observer_engine::history::Kind;
use observer_engine::history::annotation::{KnownAnnotation, Promoted, Supersede};
use serde_json::json;

use crate::given::*;
use crate::project::{Decided, Project, home, narrow_design};

fn an_annotation() -> Project {
    a_baseline().and(|it| it.draw(None))
}

fn an_annotated_design(requirement: &str) -> Project {
    let mut project = a_new_project();
    let design = project.import_design(narrow_design()).unwrap();
    project.and(|it| it.draw_on_design(&design, requirement))
}

fn first(project: &Project) -> KnownAnnotation {
    let act = project.ids(Kind::Annotate)[0];
    project.state().annotations().into_iter().find(|known| known.act == act).unwrap()
}

fn revise_first(project: &mut Project) -> Decided<KnownAnnotation> {
    project.draw(Some(&first(project)))
}

fn promote(project: &mut Project, item: &str) -> Decided<Promoted> {
    let known = first(project);
    project.decide(|decider, _| decider.promote(&known, &[item.into()], None, Supersede::Listed(&[])))
}

fn materialize(project: &mut Project) -> Decided<()> {
    let known = first(project);
    project.decide(|decider, _| decider.materialize(&known, &["a".into()]).map(drop))
}

#[test]
fn a_revision_replaces_its_parent() {
    let project = given(an_annotation()).when(revise_first).then_recorded(&[Kind::Annotate]);
    assert!(!project.state().is_newest(&first(&project)));
}

#[test]
fn only_the_newest_revision_can_be_revised() {
    let project = an_annotation().and(revise_first);
    let words = format!("annotation {} has been revised since", first(&project).body.id.short());
    given(project).when(revise_first).then_refused("stale-parent", &words);
}

#[test]
fn a_revision_is_on_the_picture_of_its_parent() {
    given(an_annotation().and(Project::approve_anew))
        .when(revise_first)
        .then_refused("source-mismatch", "its parent was drawn on another picture");
}

#[test]
fn a_parent_must_be_in_the_log() {
    given(an_annotation())
        .when_last_act_has("/body/parent", "elsewhere")
        .then_refused("Malformed", "its parent is not in the log");
}

#[test]
fn two_annotations_never_share_an_id() {
    let project = an_annotation().and(|it| it.draw(None));
    let taken = first(&project).body.id;
    given(project).when_last_act_has("/body/id", taken).then_refused("Malformed", "its id is already taken");
}

#[test]
fn an_item_must_suit_its_picture() {
    let project = a_baseline();
    let capture = project.baseline(&home()).captured.capture;
    given(project)
        .when(|it| it.annotate((&capture).into(), json!({ "kind": "asset-sensitive" }), None))
        .then_refused("invalid-annotation", "item \"a\": it cannot stand on a capture");
}

#[test]
fn only_an_item_with_an_intent_is_confirmed() {
    given(a_baseline())
        .when(|it| it.decide(|decider, _| decider.confirmed(&[], &["a".into()])))
        .then_refused("invalid-annotation", "there is no item \"a\" with an intent to confirm");
}

#[test]
fn an_annotation_is_found_by_the_start_of_its_id() {
    let project = an_annotation();
    let known = first(&project);
    assert_eq!(project.state().find_annotation(known.body.id.short()), Ok(known.clone()));
    assert_eq!(project.state().find_annotation(known.body.id.as_str()), Ok(known.clone()));
    given(project)
        .when(|it| it.state().find_annotation("zzzz"))
        .then_refused("Unknown", "no annotation has an id like \"zzzz\"");

    // The same items on the same picture give ids that start alike.
    let start = &known.body.id.as_str()[..8];
    given(an_annotation().and(|it| it.draw(None)))
        .when(|it| it.state().find_annotation(start))
        .then_refused("Unknown", &format!("2 annotations have an id like \"{start}\", so give more digits"));
}

#[test]
fn promoting_starts_no_change() {
    let project = given(an_annotation()).when(|it| promote(it, "a")).then_recorded(&[Kind::Promote]);
    assert!(!project.state().has_changes());
}

#[test]
fn only_an_item_of_the_annotation_is_promoted() {
    given(an_annotation())
        .when(|it| promote(it, "b"))
        .then_refused("invalid-selection", "the annotation has no item \"b\"");
}

#[test]
fn a_promotion_has_items_and_a_contract() {
    for (pointer, value) in [("/body/items", json!([])), ("/body/artifact/files", json!({}))] {
        given(an_annotation().and(|it| promote(it, "a")))
            .when_last_act_has(pointer, value)
            .then_refused("Malformed", "it promotes nothing");
    }
}

#[test]
fn an_annotation_that_names_another_picture_is_not_promoted() {
    let mut project = an_annotation().and(Project::approve_anew);
    let mut known = first(&project);
    known.body.picture = project.draw(None).unwrap().body.picture;
    given(project)
        .when(|it| it.decide(|decider, _| decider.promote(&known, &["a".into()], None, Supersede::Contradicted)))
        .then_refused("source-mismatch", "the annotation does not agree with what it was drawn on");
}

#[test]
fn an_annotation_of_a_design_is_not_promoted() {
    given(an_annotated_design("nav.height ±2"))
        .when(|it| promote(it, "a"))
        .then_refused("invalid-selection", "the annotation is of a design, so it is materialized and not promoted");
}

#[test]
fn an_annotation_of_a_capture_is_not_materialized() {
    given(an_annotation())
        .when(materialize)
        .then_refused("invalid-selection", "the annotation is of a capture, so it is promoted and not materialized");
}

#[test]
fn materializing_approves_nothing() {
    let project = given(an_annotated_design("nav.height ±2")).when(materialize).then_recorded(&[Kind::Materialize]);
    let approvals: Vec<_> = project.state().references().into_iter().map(|known| known.body.approves).collect();
    assert_eq!(approvals, [None, None]);
}

#[test]
fn a_materialized_design_must_be_valid() {
    given(an_annotated_design("logo.height ±2")).when(materialize).then_refused(
        "invalid-materialized-reference",
        "requirement `logo.height ±2`: there is no region `logo`; the regions are nav",
    );
}
