//! Changes as my-frontend-observer's routes know them: by the handle of one scene's workflow manifest.

use observer_engine::history::change::{Coordination, Governance, Verdict, WorkflowScope};
use observer_engine::judge::design::Binding;
use observer_engine::model::json;
use observer_engine::model::name::{Glob, SceneName, Title};
use observer_engine::model::path::EVIDENCE_DIR;
use observer_engine::model::status::Rule;
use serde_json::{Value, json};

use super::call::{Call, ItemIds, body};
use super::changes::{attempt, confirming};
use super::evidence::availability;
use super::reply::{Failure, Reply, created, ok};
use crate::app::changes::{self, Governed, HandoffOptions, StartOptions};
use crate::app::listing::{Family, Link, handle};
use crate::app::{Browsers, ChangeView, Paging};

pub fn view(call: &Call) -> Reply {
    let workflow = call.open(call.subject(), &[Family::Workflow])?.document;
    let scan = call.scan();
    let linked = |places: &[(&str, &Value, Family)]| {
        let named = places.iter().filter(|(_, id, _)| !id.is_null());
        Value::Object(named.map(|(key, id, family)| (key.to_string(), availability(&scan, &[*family], id))).collect())
    };
    let scope = &workflow["scope"];
    let id = "artifactId";
    let mut view = linked(&[
        ("baselineObservation", &scope["baselineObservation"][id], Family::Observation),
        ("annotation", &scope["annotationId"], Family::Annotation),
        ("changeContract", &scope["changeContract"][id], Family::ChangeContract),
        ("baselineContract", &scope["baselineContract"][id], Family::BaselineContract),
        ("approvedReference", &scope["approvedReference"][id], Family::Approved),
    ]);
    let links_of_attempt = |attempt: &Value| {
        linked(&[
            ("candidateObservation", &attempt["candidateObservation"][id], Family::Observation),
            ("comparison", &attempt["check"]["comparison"][id], Family::Comparison),
            ("contractEvaluation", &attempt["check"]["contractEvaluation"][id], Family::Evaluation),
        ])
    };
    view["attempts"] = workflow["attempts"].as_array().into_iter().flatten().map(links_of_attempt).collect();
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

/// One workflow manifest of a change.
struct Revision {
    /// Its ids and its handle, which each answer starts with.
    ids: Value,
    workflow: Value,
}

impl Call {
    fn named(&self) -> Result<Named, Failure> {
        let folder = self.open(self.subject(), &[Family::Workflow])?.summary.folder;
        let found = self.records()?.read(|state| {
            state.changes().into_iter().find_map(|change| {
                let (scene, _) = state
                    .manifests(&change)
                    .into_iter()
                    .find(|(_, manifest)| manifest.path.below(EVIDENCE_DIR) == Some(&folder))?;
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

    /// A change's newest manifest for a scene, or else for its first scene.
    fn revision(&self, change: &ChangeView, scene: Option<&SceneName>) -> Result<Revision, Failure> {
        let view = change.scenes.iter().find(|view| scene.is_none_or(|scene| view.scene == *scene));
        let handle =
            handle(Family::Workflow, view.and_then(|view| view.artifact_path.below(EVIDENCE_DIR)).unwrap_or_default());
        let workflow = self.open(&handle, &[])?.document;
        let ids = json!({
            "visualChangeRequestId": workflow["visualChangeRequestId"],
            "visualChangeWorkflowId": workflow["visualChangeWorkflowId"],
            "handle": handle,
        });
        Ok(Revision { ids, workflow })
    }

    fn start(&self, options: StartOptions) -> Reply {
        let project = self.project()?;
        let title = Title::try_from(String::from("A visual change")).expect("a short title");
        let change = confirming(None, |confirm| changes::start(project, title, options, confirm))?;
        let Revision { mut ids, workflow } = self.revision(&change, None)?;
        let scope = &workflow["scope"];
        if let Some(design) = scope.get("approvedReference") {
            ids["referenceId"] = design["referenceId"].clone();
            ids["referenceRequestId"] = design["referenceRequestId"].clone();
            ids["bindingCount"] = workflow["bindings"]["declarationCount"].clone();
        } else {
            let contract = &scope["changeContract"];
            ids["contractId"] = contract["contractId"].clone();
            ids["contractRequestId"] = contract["contractRequestId"].clone();
            ids["clauseCount"] = self.clauses_of(&contract["contractId"])?.len().into();
        }
        created(ids)
    }

    fn clauses_of(&self, contract: &Value) -> Result<Vec<Value>, Failure> {
        let Link::Resolved(summary) = self.scan().link(&[Family::ChangeContract], contract) else {
            return Err(Failure::invalid(
                "workflow-reference-invalid",
                "the change contract is not found exactly once",
            ));
        };
        Ok(self.open(&summary.handle(), &[])?.document["clauses"].as_array().cloned().unwrap_or_default())
    }

    /// The scene of which this observation is the baseline.
    fn scene_of(&self, observation: &str) -> Result<Glob, Failure> {
        let overview = self.records()?.overview("", Paging::EVERYTHING)?;
        let tile = overview
            .tiles
            .items
            .iter()
            .find(|tile| tile.handle.as_ref().is_some_and(|handle| handle.ends_with(&format!("%2F{observation}"))));
        tile.map(|tile| Glob::only(&tile.scene))
            .ok_or_else(|| Failure::conflict(Rule::BaselineAliasMissing, "that observation is no scene's baseline"))
    }
}

pub fn start_from_annotation(call: &Call, _: &mut Browsers) -> Reply {
    let items = body!(call, { item_ids: ItemIds }).item_ids.0;
    call.start(StartOptions {
        annotation: Some((call.id_of(call.subject(), &[Family::Annotation])?, items)),
        ..StartOptions::default()
    })
}

pub fn start_from_reference(call: &Call, _: &mut Browsers) -> Reply {
    let body = body!(call, { annotation_handle: String, item_ids: ItemIds, baseline_observation_handle: String, bindings: Vec<Binding> });
    let baseline = call.id_of(&body.baseline_observation_handle, &[Family::Observation]);
    let baseline = baseline
        .map_err(|failure| Failure::new(axum::http::StatusCode::NOT_FOUND, "baseline-invalid", failure.message))?;
    call.start(StartOptions {
        reference: Some((call.id_of(call.subject(), &Family::REFERENCES)?, body.bindings)),
        annotation: Some((call.id_of(&body.annotation_handle, &[Family::Annotation])?, body.item_ids.0)),
        scenes: vec![call.scene_of(&baseline)?],
        ..StartOptions::default()
    })
}

/// A change owns its contract, so the items that the scope's contract came from are promoted again.
pub fn start_from_scope(call: &Call, _: &mut Browsers) -> Reply {
    let scope = body!(call, { scope: WorkflowScope }).scope;
    let scene = call.scene_of(scope.baseline_observation.observation_id.as_str())?;
    let prefix = format!("visualAnnotation.{}.items.", scope.annotation_id);
    let clauses = scope
        .change_contract
        .map(|contract| call.clauses_of(&json::to_value(&contract.contract_id)))
        .transpose()?
        .unwrap_or_default();
    let item = |clause: &Value| {
        clause["supportingEvidence"]
            .as_array()?
            .iter()
            .find_map(|evidence| Some(evidence["path"].as_str()?.strip_prefix(&prefix)?.to_owned()))
    };
    let items = clauses.iter().map(item).collect::<Option<_>>();
    let items = items.ok_or_else(|| {
        Failure::invalid("workflow-reference-invalid", "the contract was not promoted from that annotation")
    })?;
    call.start(StartOptions {
        reference: scope
            .approved_reference
            .map(|design| (design.reference_id.to_string(), scope.bindings.unwrap_or_default())),
        annotation: Some((scope.annotation_id.to_string(), items)),
        scenes: vec![scene],
        ..StartOptions::default()
    })
}

pub fn activate(call: &Call, _: &mut Browsers) -> Reply {
    body!(call, {});
    let named = call.named()?;
    let change = changes::activate(call.project()?, Some(&named.which), false)?;
    ok(call.revision(&change, Some(&named.scene))?.ids)
}

pub fn restore(call: &Call, _: &mut Browsers) -> Reply {
    body!(call, {});
    let named = call.named()?;
    let change = changes::restore(call.project()?, Some(&named.which))?;
    ok(call.revision(&change, Some(&named.scene))?.ids)
}

fn last_attempt(workflow: &Value) -> Value {
    workflow["attempts"].as_array().and_then(|attempts| attempts.last().cloned()).unwrap_or_default()
}

pub fn check(call: &Call, browsers: &mut Browsers) -> Reply {
    body!(call, {});
    let named = call.named()?;
    let (_, result) = call.run_check(&attempt(&named.which), browsers)?;
    let (change, _rival) = call.records()?.change(&named.id)?;
    let Revision { mut ids, workflow } = call.revision(&change, Some(&named.scene))?;
    ids["attempt"] = last_attempt(&workflow);
    ids["check"] = result;
    ok(ids)
}

pub fn handoff(call: &Call, _: &mut Browsers) -> Reply {
    let body = body!(call, { coordination: Option<Coordination> });
    let named = call.named()?;
    let options = HandoffOptions {
        scene: Some(Glob::only(&named.scene)),
        coordination: body.coordination,
        supplemental_context: None,
    };
    let handoff = changes::handoff(call.project()?, Some(&named.which), &options)?.to_json();
    ok(json!({ "handoff": json::value(&handoff).map_err(Failure::malformed)? }))
}

pub fn review(call: &Call, _: &mut Browsers) -> Reply {
    let body = body!(call, { decision: Verdict });
    let named = call.named()?;
    let change = changes::review(call.project()?, Some(&named.which), body.decision, None)?;
    let Revision { mut ids, workflow } = call.revision(&change, Some(&named.scene))?;
    let attempt = last_attempt(&workflow);
    ids["visualChangeAttemptId"] = attempt["visualChangeAttemptId"].clone();
    ids["review"] = attempt["review"].clone();
    ok(ids)
}

pub fn govern(call: &Call, _: &mut Browsers) -> Reply {
    let body = body!(call, { kind: Governance, approval_handle: String });
    let named = call.named()?;
    let is_baseline = body.kind == Governance::BaselineApproval;
    let summary = call
        .open(&body.approval_handle, &[if is_baseline { Family::BaselineContract } else { Family::Approved }])?
        .summary;
    let project = call.project()?;
    let folder = call.viewer.source.root().join(&summary.folder);
    let lock = project.lock()?.and_then(|lock| lock.baselines.get(&named.scene).copied());
    let locked = call
        .records()?
        .read(|state| state.approval(lock?, &named.scene))?
        .map(|approval| project.path(&approval.contract.path));
    let approval = if !is_baseline {
        Governed::Reference(summary.id())
    } else if locked.as_ref() == Some(&folder) {
        Governed::Approved
    } else {
        Governed::Contract(&folder)
    };
    let change = changes::govern(project, Some(&named.which), approval)?;
    let mut ids = call.revision(&change, Some(&named.scene))?.ids;
    ids["kind"] = json!(body.kind);
    ids["artifactId"] = summary.id().into();
    ok(ids)
}
