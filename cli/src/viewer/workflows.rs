//! Changes as my-frontend-observer's routes know them: by the handle of one scene's workflow manifest.

use observer_engine::change::{Coordination, Governance, Title, Verdict, WorkflowScope};
use observer_engine::history::Rule;
use observer_engine::json;
use observer_engine::path::EVIDENCE_DIR;
use observer_engine::project::{Glob, SceneName};
use observer_engine::reference::Binding;
use serde_json::{Value, json};

use super::call::{Call, ItemIds, body};
use super::changes::{attempt, confirming};
use super::evidence::availability;
use super::reply::{Failure, Reply, created, ok};
use crate::app::changes::{self, Governed, HandoffOptions, StartOptions};
use crate::app::shelf::{Family, Link, handle};
use crate::app::{ChangeView, Rig};

pub fn view(call: &Call) -> Reply {
    let (workflow, scan) = (call.exhibit(&call.parts[0], &[Family::Workflow])?.document, call.scan());
    let linked = |places: &[(&str, &Value, Family)]| {
        let named = places.iter().filter(|(_, id, _)| !id.is_null());
        Value::Object(named.map(|(key, id, family)| (key.to_string(), availability(&scan, &[*family], id))).collect())
    };
    let (scope, id) = (&workflow["scope"], "artifactId");
    let mut view = linked(&[
        ("baselineObservation", &scope["baselineObservation"][id], Family::Observation),
        ("annotation", &scope["annotationId"], Family::Annotation),
        ("changeContract", &scope["changeContract"][id], Family::ChangeContract),
        ("baselineContract", &scope["baselineContract"][id], Family::BaselineContract),
        ("approvedReference", &scope["approvedReference"][id], Family::Approved),
    ]);
    let attempt = |it: &Value| {
        linked(&[
            ("candidateObservation", &it["candidateObservation"][id], Family::Observation),
            ("comparison", &it["check"]["comparison"][id], Family::Comparison),
            ("contractEvaluation", &it["check"]["contractEvaluation"][id], Family::Evaluation),
        ])
    };
    view["attempts"] = workflow["attempts"].as_array().into_iter().flatten().map(attempt).collect();
    view["workflow"] = workflow;
    ok(json!({ "view": view }))
}

/// The change whose newest manifest a handle names.
struct Named {
    id: String,
    /// With its revision.
    which: String,
    scene: SceneName,
}

impl Call {
    fn named(&self) -> Result<Named, Failure> {
        let folder = self.exhibit(&self.parts[0], &[Family::Workflow])?.card.folder;
        let found = self.records()?.read(|state| {
            state.changes().into_iter().find_map(|change| {
                let (scene, _) = state
                    .manifests(&change)
                    .into_iter()
                    .find(|(_, it)| it.path.below(EVIDENCE_DIR) == Some(&folder))?;
                Some(Named {
                    id: change.id().to_string(),
                    which: format!("{}@{}", change.id(), change.revision),
                    scene,
                })
            })
        })?;
        found.ok_or_else(|| {
            Failure::conflict(Rule::WorkflowSuperseded, "this is not the newest revision of a change in the log")
        })
    }

    /// The ids of a change's newest manifest, and that manifest.
    fn revision(&self, change: &ChangeView, scene: Option<&SceneName>) -> Result<(Value, Value), Failure> {
        let view = change.scenes.iter().find(|view| scene.is_none_or(|scene| view.scene == *scene));
        let handle =
            handle(Family::Workflow, view.and_then(|view| view.artifact_path.below(EVIDENCE_DIR)).unwrap_or_default());
        let it = self.exhibit(&handle, &[])?.document;
        let ids = json!({ "visualChangeRequestId": it["visualChangeRequestId"], "visualChangeWorkflowId": it["visualChangeWorkflowId"], "handle": handle });
        Ok((ids, it))
    }

    fn start(&self, options: StartOptions) -> Reply {
        let (project, title) =
            (self.project()?, Title::try_from(String::from("A visual change")).expect("a short title"));
        let (mut ids, it) =
            self.revision(&confirming(None, |confirm| changes::start(project, title, options, confirm))?, None)?;
        let scope = &it["scope"];
        if let Some(design) = scope.get("approvedReference") {
            (ids["referenceId"], ids["referenceRequestId"]) =
                (design["referenceId"].clone(), design["referenceRequestId"].clone());
            ids["bindingCount"] = it["bindings"]["declarationCount"].clone();
        } else {
            let contract = &scope["changeContract"];
            (ids["contractId"], ids["contractRequestId"]) =
                (contract["contractId"].clone(), contract["contractRequestId"].clone());
            ids["clauseCount"] = self.clauses_of(&contract["contractId"])?.len().into();
        }
        created(ids)
    }

    fn clauses_of(&self, contract: &Value) -> Result<Vec<Value>, Failure> {
        let Link::Resolved(card) = self.scan().link(&[Family::ChangeContract], contract) else {
            return Err(Failure::invalid(
                "workflow-reference-invalid",
                "the change contract is not found exactly once",
            ));
        };
        Ok(self.exhibit(&card.handle(), &[])?.document["clauses"].as_array().cloned().unwrap_or_default())
    }

    /// The scene of which this observation is the baseline.
    fn scene_of(&self, observation: &str) -> Result<Glob, Failure> {
        let overview = self.records()?.overview(None, "", 0, usize::MAX)?;
        let tile = overview
            .tiles
            .iter()
            .find(|tile| tile.handle.as_ref().is_some_and(|handle| handle.ends_with(&format!("%2F{observation}"))));
        tile.map(|tile| Glob::only(&tile.status.scene))
            .ok_or_else(|| Failure::conflict(Rule::BaselineAliasMissing, "that observation is no scene's baseline"))
    }
}

pub fn start_from_annotation(call: &Call, _: &mut Rig) -> Reply {
    let items = body!(call, { item_ids: ItemIds }).item_ids.0;
    call.start(StartOptions {
        annotation: Some((call.id_of(&call.parts[0], &[Family::Annotation])?, items)),
        ..StartOptions::default()
    })
}

pub fn start_from_reference(call: &Call, _: &mut Rig) -> Reply {
    let body = body!(call, { annotation_handle: String, item_ids: ItemIds, baseline_observation_handle: String, bindings: Vec<Binding> });
    let baseline = call.id_of(&body.baseline_observation_handle, &[Family::Observation]);
    let baseline = baseline
        .map_err(|failure| Failure::new(axum::http::StatusCode::NOT_FOUND, "baseline-invalid", failure.message))?;
    call.start(StartOptions {
        reference: Some((call.id_of(&call.parts[0], &Family::REFERENCES)?, body.bindings)),
        annotation: Some((call.id_of(&body.annotation_handle, &[Family::Annotation])?, body.item_ids.0)),
        scenes: vec![call.scene_of(&baseline)?],
        ..StartOptions::default()
    })
}

/// A change owns its contract, so the items that the scope's contract came from are promoted again.
pub fn start_from_scope(call: &Call, _: &mut Rig) -> Reply {
    let scope = body!(call, { scope: WorkflowScope }).scope;
    let (scene, prefix) = (
        call.scene_of(scope.baseline_observation.observation_id.as_str())?,
        format!("visualAnnotation.{}.items.", scope.annotation_id),
    );
    let clauses = scope
        .change_contract
        .map(|it| call.clauses_of(&json::to_value(&it.contract_id)))
        .transpose()?
        .unwrap_or_default();
    let item = |clause: &Value| {
        clause["supportingEvidence"]
            .as_array()?
            .iter()
            .find_map(|it| Some(it["path"].as_str()?.strip_prefix(&prefix)?.to_owned()))
    };
    let items = clauses.iter().map(item).collect::<Option<_>>();
    let items = items.ok_or_else(|| {
        Failure::invalid("workflow-reference-invalid", "the contract was not promoted from that annotation")
    })?;
    call.start(StartOptions {
        reference: scope.approved_reference.map(|it| (it.reference_id.to_string(), scope.bindings.unwrap_or_default())),
        annotation: Some((scope.annotation_id.to_string(), items)),
        scenes: vec![scene],
        ..StartOptions::default()
    })
}

pub fn activate(call: &Call, _: &mut Rig) -> Reply {
    let (_, named) = (body!(call, {}), call.named()?);
    ok(call.revision(&changes::activate(call.project()?, Some(&named.which), false)?, Some(&named.scene))?.0)
}

pub fn restore(call: &Call, _: &mut Rig) -> Reply {
    let (_, named) = (body!(call, {}), call.named()?);
    ok(call.revision(&changes::restore(call.project()?, Some(&named.which))?, Some(&named.scene))?.0)
}

fn last_attempt(workflow: &Value) -> Value {
    workflow["attempts"].as_array().and_then(|attempts| attempts.last().cloned()).unwrap_or_default()
}

pub fn check(call: &Call, rig: &mut Rig) -> Reply {
    let (_, named) = (body!(call, {}), call.named()?);
    let (_, result) = call.run_check(&attempt(&named.which), rig)?;
    let (mut ids, workflow) = call.revision(&call.records()?.change(&named.id)?.0, Some(&named.scene))?;
    (ids["attempt"], ids["check"]) = (last_attempt(&workflow), result);
    ok(ids)
}

pub fn handoff(call: &Call, _: &mut Rig) -> Reply {
    let (body, named) = (body!(call, { coordination: Option<Coordination> }), call.named()?);
    let options = HandoffOptions {
        scene: Some(Glob::only(&named.scene)),
        coordination: body.coordination,
        supplemental_context: None,
    };
    let handoff = changes::handoff(call.project()?, Some(&named.which), &options)?.to_json();
    ok(json!({ "handoff": json::value(&handoff).map_err(Failure::malformed)? }))
}

pub fn review(call: &Call, _: &mut Rig) -> Reply {
    let (body, named) = (body!(call, { decision: Verdict }), call.named()?);
    let (mut ids, workflow) =
        call.revision(&changes::review(call.project()?, Some(&named.which), body.decision, None)?, Some(&named.scene))?;
    let attempt = last_attempt(&workflow);
    (ids["visualChangeAttemptId"], ids["review"]) =
        (attempt["visualChangeAttemptId"].clone(), attempt["review"].clone());
    ok(ids)
}

pub fn govern(call: &Call, _: &mut Rig) -> Reply {
    let (body, named) = (body!(call, { kind: Governance, approval_handle: String }), call.named()?);
    let is_baseline = body.kind == Governance::BaselineApproval;
    let card = call
        .exhibit(&body.approval_handle, &[if is_baseline { Family::BaselineContract } else { Family::Approved }])?
        .card;
    let (project, folder) = (call.project()?, call.viewer.source.root().join(&card.folder));
    let lock = project.lock()?.and_then(|lock| lock.baselines.get(&named.scene).copied());
    let locked = call
        .records()?
        .read(|state| state.approval(lock?, &named.scene))?
        .map(|approval| project.path(&approval.contract.path));
    let approval = match is_baseline {
        true if locked.as_ref() == Some(&folder) => Governed::Approved,
        true => Governed::Contract(&folder),
        false => Governed::Reference(card.id()),
    };
    let (mut ids, _) = call.revision(&changes::govern(project, Some(&named.which), approval)?, Some(&named.scene))?;
    (ids["kind"], ids["artifactId"]) = (json!(body.kind), card.id().into());
    ok(ids)
}
