//! What holds of every act, whatever its kind.

use observer_engine::history::{Act, Kind, admit, admit_together};
use serde_json::json;

use crate::given::*;
use crate::project::{Project, id_of};

#[test]
fn an_act_reads_back_from_its_canonical_bytes() {
    let project = a_landed_change();
    assert!(project.acts[1].0.bytes().starts_with(br#"{"actor":"author@example.com","body":{"alias":"baseline","#));
    for (act, _) in project.acts {
        assert_eq!(Act::parse(&act.bytes()), Ok(act));
    }
}

#[test]
fn an_act_of_an_unknown_shape_is_not_read() {
    let (approval, _) = a_baseline().take_last_act();
    let cases = [
        ("/body/scenes/home@desktop/contract/path", json!("../up"), "invalid value: \"../up\""),
        ("/kind", json!("capture"), "unknown field"),
        ("/kind", json!("merge"), "unknown variant `merge`"),
        ("/mood", json!("good"), "unknown field `mood`"),
    ];
    for (pointer, value, reason) in cases {
        let problem = Act::parse(&altered(&approval, pointer, value)).unwrap_err();
        let expected = format!("it is not an act that this version of frontend-observer knows: {reason}");
        assert!(problem.starts_with(&expected), "{problem}");
    }
}

#[test]
fn an_act_of_a_later_version_asks_for_a_newer_program() {
    let (approval, _) = a_baseline().take_last_act();
    let expected = Err("an act of version 2 needs a newer frontend-observer".to_owned());
    assert_eq!(Act::parse(&altered(&approval, "/version", 2)), expected);
    assert_eq!(Act::parse(br#"{"kind":"merge","version":2}"#), expected);
}

#[test]
fn a_log_holds_the_acts_of_one_project() {
    let words = format!("the log belongs to project {}, not to {}", "01".repeat(16), "f".repeat(32));
    given(a_baseline()).when_last_act_has("/project", "f".repeat(32)).then_refused("OtherProject", &words);
}

#[test]
fn an_act_lists_exactly_what_it_rests_on() {
    given(a_baseline())
        .when_last_act_has("/uses", [UNKNOWN])
        .then_refused("Malformed", "`uses` is not the list of acts that it rests on");
}

#[test]
fn a_view_stays_in_the_evidence_folder() {
    given(a_baseline())
        .when_last_act_has("/body/scenes/home@desktop/contract/path", ".git/hooks")
        .then_refused("Malformed", "it has a view outside the evidence folder");
}

#[test]
fn an_act_that_starts_a_stream_continues_none() {
    let taken = a_started_change().change().stream;
    let cases = [
        (a_baseline(), "/stream", json!("activation/main")),
        (a_baseline(), "/after", json!(UNKNOWN)),
        (a_started_change().and(Project::start), "/stream", json!(taken)),
    ];
    for (project, pointer, value) in cases {
        given(project).when_last_act_has(pointer, value).then_refused("Malformed", "it must be a stream of its own");
    }
}

#[test]
fn an_act_follows_the_newest_of_its_stream() {
    for (pointer, value) in [("/after", json!(UNKNOWN)), ("/stream", json!("activation/other"))] {
        given(an_active_change())
            .when_last_act_has(pointer, value)
            .then_refused("Malformed", "another act has continued its stream first");
    }
}

#[test]
fn an_act_needs_the_acts_that_it_rests_on() {
    let mut project = a_baseline();
    let words = format!("act {} has no such capture of home@desktop", project.last(Kind::Capture).short());
    let (approval, _) = project.take_last_act();
    given(a_new_project()).when(|it| admit(it.state(), &approval, None)).then_refused("UnknownCapture", &words);
}

#[test]
fn acts_that_are_admitted_together_see_the_earlier_ones() {
    let acts = a_landed_change().acts;
    let all = || acts.iter().map(|(act, _)| (id_of(act), act, None));
    assert_eq!(admit_together(a_new_project().state(), all()), Ok(()));
    given(a_new_project())
        .when(|it| admit_together(it.state(), all().filter(|(_, act, _)| act.kind != Kind::Start)))
        .then_refused("Malformed", "its change is not in the log");
}
