//! Which acts a log admits.

use std::collections::BTreeMap;

use observer_engine::blob::NewBlobs;
use observer_engine::history::{
    Act, ApprovalRequest, Capture, CaptureBody, Context, Decider, Projections, Refusal, admit, evolve,
};
use observer_engine::id::ActId;
use observer_engine::project::{Config, Lock, Overrides};
use serde_json::{Value, json};

use crate::{observation, stamp};

type Memory = Projections<BTreeMap<String, Vec<u8>>>;

/// A log that holds one capture, and the approval of it that comes next.
fn given_a_capture() -> (Memory, Act) {
    let config = Config::read(
        &json!({ "schemaVersion": "2.0.0", "baseUrl": "http://localhost", "pages": { "home": { "path": "/" } } }),
    )
    .unwrap();
    let context = Context {
        project: [1; 16].into(),
        clone: [2; 16].into(),
        actor: "Tester".parse().unwrap(),
        branch: "main".parse().unwrap(),
        git: None,
        ci: None,
        key: None,
    };
    let (mut log, mut blobs, alias) = (Memory::default(), NewBlobs::default(), config.default_baseline.clone());
    let (name, scene) = config.scenes.first().unwrap();
    let capture = Capture::new(&observation(1, &[]), scene.clone(), "linux".into(), b"picture".into(), &mut blobs);
    let body =
        CaptureBody { alias: alias.clone(), overrides: Overrides::default(), scenes: [(name.clone(), capture)].into() };
    let stamp = stamp(1);
    let mut decider = Decider::new(log.state(), &blobs, &context, &stamp);
    let id = decider.capture(body.clone(), false).unwrap();
    assert_eq!(decider.capture(body, false), Err(Refusal::AliasExists(alias.clone())));
    let request = ApprovalRequest {
        config: &config,
        lock: &Lock::new(context.project.clone()),
        alias: &alias,
        scenes: &[],
        message: None,
        seen: None,
    };
    decider.approve(&request).unwrap();
    let [(captured, _), (approval, _)] = decider.finish().acts.try_into().unwrap();
    evolve(&mut log, id, &captured, None);
    (log, approval)
}

#[test]
fn an_act_reads_back_from_its_canonical_bytes() {
    let (_, approval) = given_a_capture();
    assert!(approval.bytes().starts_with(br#"{"actor":"Tester","body":{"alias":"baseline","#));
    assert_eq!(Act::parse(&approval.bytes()), Ok(approval));
}

#[test]
fn a_forged_approval_is_not_admitted() {
    let (log, approval) = given_a_capture();
    let other = Value::from("0".repeat(64));
    let forgeries = [
        ("/body/scenes/home@desktop/capture/screenshot", other.clone(), "has no such capture"),
        ("/body/scenes/home@desktop/capture/config/path", json!("/admin"), "has no such capture"),
        ("/body/scenes/home@desktop/contract/path", json!(".git/hooks"), "outside the evidence folder"),
        ("/body/scenes/home@desktop/contract/path", json!("../up"), "not an act that this version"),
        ("/body/alias", json!("current"), "reserved"),
        ("/uses/0", other, "`uses` is not the list"),
        ("/project", json!("f".repeat(32)), "belongs to project"),
        ("/stream", json!("activation/main"), "a stream of its own"),
        ("/kind", json!("capture"), "not an act that this version"),
        ("/version", json!(2), "needs a newer frontend-observer"),
    ];
    for (pointer, value, reason) in forgeries {
        let mut forged: Value = serde_json::from_slice(&approval.bytes()).unwrap();
        *forged.pointer_mut(pointer).unwrap() = value;
        let refusal = Act::parse(forged.to_string().as_bytes())
            .and_then(|act| admit(log.state(), &act, None).map_err(|refusal| refusal.to_string()))
            .unwrap_err();
        assert!(refusal.contains(reason), "{pointer}: {refusal}");
    }
    assert!(matches!(admit(Memory::default().state(), &approval, None), Err(Refusal::UnknownCapture { .. })));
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
