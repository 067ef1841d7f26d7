//! Handing a change to whoever makes the edit.

use observer_engine::history::change::{Handoff, HandoffRequest};
use serde_json::{Value, json};

use crate::designs::a_change_by_design;
use crate::given::*;
use crate::project::{Decided, Project};

fn hand_off(project: &mut Project, supplemental_context: Option<&Value>) -> Decided<Handoff> {
    let stamp = project.next_stamp();
    let asked = HandoffRequest { supplemental_context, ..HandoffRequest::default() };
    let branch = &project.context.branch;
    Handoff::new(project.state(), &project.change(), branch, project.situation(), asked, &project.blobs, &stamp)
}

fn as_json(mut project: Project) -> Value {
    serde_json::from_slice(&hand_off(&mut project, None).unwrap().to_json()).unwrap()
}

#[test]
fn a_handoff_says_what_is_asked_and_what_failed() {
    let mut project = an_active_change().and(Project::fail).and(Project::ask_for_correction);
    let prompt = hand_off(&mut project, None).unwrap().to_markdown();
    assert!(prompt.contains("\n- Must happen: `nav.width smaller`\n"), "{prompt}");
    assert!(prompt.contains("\n## Attempt 1 was FAIL\n"), "{prompt}");
}

#[test]
fn a_handoff_by_design_offers_a_correction() {
    let handoff = as_json(a_change_by_design().and(Project::activate));
    assert_eq!(handoff["entryMode"], "reference");
    assert_eq!(handoff["referenceCorrection"]["status"], "available");
}

#[test]
fn only_a_change_that_waits_for_an_edit_is_handed_off() {
    given(a_passed_attempt())
        .when(|it| hand_off(it, None))
        .then_refused("review-required", "change A has an attempt that nobody has reviewed");
}

#[test]
fn a_supplemental_context_must_be_a_context() {
    given(an_active_change())
        .when(|it| hand_off(it, Some(&json!({}))))
        .then_refused("unsupported-context", "at $: missing field `artifactKind`");
}

#[test]
fn a_supplemental_context_is_about_the_same_evidence() {
    let own = &as_json(an_active_change())["boundedAgentContext"];
    given(an_active_change()).when(|it| hand_off(it, Some(own))).then_recorded(&[]);
    for (source, value) in [("observationIds", json!(["other"])), ("changeContractId", json!("other"))] {
        let mut context = own.clone();
        context["sources"][source] = value;
        given(an_active_change()).when(|it| hand_off(it, Some(&context))).then_refused(
            "context-mismatch",
            "the context is about another baseline, contract or design than the change",
        );
    }
}
