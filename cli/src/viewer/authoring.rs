//! Writes other than those on a change: annotations, designs, checks and approvals.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use observer_engine::annotation::{Annotation, Item, Origin};
use observer_engine::bounded::Text;
use observer_engine::history::Rule;
use observer_engine::json;
use observer_engine::observation::Sourced;
use observer_engine::project::Glob;
use observer_engine::reference::{ImportDraft, Reference};
use serde_json::{Value, json};

use super::call::{Call, ItemIds, body};
use super::reply::{Failure, Reply, created, ok};
use crate::app::annotations::{self, Subject};
use crate::app::formats::Persisted;
use crate::app::shelf::{Family, handle};
use crate::app::{self, CheckOptions, Rig, references};

impl Call {
    pub fn id_of(&self, handle: &str, families: &[Family]) -> Result<String, Failure> {
        Ok(self.exhibit(handle, families)?.card.id().into())
    }

    fn handle_of(&self, family: Family, folder: &Path) -> String {
        handle(family, &folder.strip_prefix(self.viewer.source.root()).unwrap_or(Path::new("")).to_string_lossy())
    }

    fn design_made(&self, made: &Persisted<Reference>) -> Value {
        let it = &made.manifest;
        json!({
            "referenceId": it.reference_id, "referenceRequestId": it.reference_request_id, "lifecycle": it.state(),
            "handle": self.handle_of(if it.is_approved() { Family::Approved } else { Family::Imported }, &made.folder),
            "supersedesReferenceId": it.supersedes_reference_id, "regionCount": it.regions().len(), "requirementCount": it.requirements().len(),
            "approvalRequired": !it.is_approved(), "adequacy": it.adequacy(), "warnings": made.warnings,
        })
    }
}

pub fn session(call: &Call) -> Reply {
    ok(json!({ "enabled": call.viewer.gate.is_writable() }))
}

pub fn sign_in(call: &Call, _: &mut Rig) -> Reply {
    ok(json!({ "enabled": true, "token": call.viewer.gate.redeem(&body!(call, { code: String }).code)? }))
}

pub fn annotate(call: &Call, _: &mut Rig) -> Reply {
    let body = body!(call, { source_handle: String, parent_annotation_handle: Option<String>, items: Vec<Value> });
    let source = call.exhibit(&body.source_handle, &[Family::Observation, Family::Imported, Family::Approved])?.card;
    let subject = match &body.parent_annotation_handle {
        Some(parent) => {
            let parent: Annotation = call.typed(parent, &[Family::Annotation])?;
            if parent.source.id().as_str() != source.id() {
                return Err(Failure::conflict(Rule::SourceMismatch, "the parent was drawn on another picture"));
            }
            Subject::Parent(parent.annotation_id.to_string())
        }
        None if source.family == Family::Observation => Subject::Observation(source.id().into()),
        None => Subject::Reference(source.id().into()),
    };
    let items: Vec<Item> = json::typed(&body.items.into(), "$.items")
        .map_err(|problem| Failure::invalid(Rule::InvalidAnnotation, problem))?;
    let project = call.project()?;
    let saved = annotations::save(project, &subject, &items, &[], Origin::Viewer)?;
    let handle = call.handle_of(Family::Annotation, &project.path(&saved.known.body.artifact.path));
    created(
        json!({ "annotationId": saved.manifest.annotation_id, "annotationRequestId": saved.manifest.annotation_request_id, "handle": handle }),
    )
}

pub fn promote(call: &Call, _: &mut Rig) -> Reply {
    let (body, project) = (body!(call, { item_ids: ItemIds, activate_for_check: bool }), call.project()?);
    let made = annotations::promote(
        project,
        &call.id_of(&call.parts[0], &[Family::Annotation])?,
        body.item_ids.0,
        &[],
        body.activate_for_check,
    )?;
    created(json!({
        "contractId": made.contract.contract_id, "contractRequestId": made.contract.contract_request_id, "clauseCount": made.contract.clauses.len(),
        "handle": call.handle_of(Family::ChangeContract, &project.path(&made.artifact_path)), "activation": made.activation,
    }))
}

pub fn materialize(call: &Call, _: &mut Rig) -> Reply {
    let items = body!(call, { item_ids: ItemIds }).item_ids.0;
    created(call.design_made(&annotations::materialize(
        call.project()?,
        &call.id_of(&call.parts[0], &[Family::Annotation])?,
        items,
    )?))
}

pub fn import(call: &Call, _: &mut Rig) -> Reply {
    let body = body!(call, { name: String, image: String, label: Option<String>, applicability: Option<Value> });
    let draft = ImportDraft {
        image: Sourced { value: BASE64_STANDARD.decode(body.image).map_err(Failure::malformed)?, source: body.name },
        label: body.label,
        applicability: body.applicability.map(|value| Sourced { source: "applicability".into(), value }),
        ..ImportDraft::default()
    };
    created(call.design_made(&references::import(call.project()?.root(), &draft, None, None)?))
}

pub fn approve_reference(call: &Call, _: &mut Rig) -> Reply {
    body!(call, {});
    let imported: Reference = call.typed(&call.parts[0], &[Family::Imported])?;
    let predecessor = imported.supersedes_reference_id.as_ref().map(|id| Path::new(id.as_str()));
    created(call.design_made(&references::approve(
        call.project()?.root(),
        imported.reference_id.as_str().as_ref(),
        predecessor,
        None,
    )?))
}

pub fn check(call: &Call, rig: &mut Rig) -> Reply {
    body!(call, {});
    let (act, _) = call.run_check(&CheckOptions::default(), rig)?;
    created(json!({ "act": act }))
}

impl Call {
    /// A check that was recorded, and its result.
    pub fn run_check(
        &self,
        options: &CheckOptions,
        rig: &mut Rig,
    ) -> Result<(observer_engine::id::ActId, Value), Failure> {
        let checked = app::check(self.project()?.root(), options, rig, &|_| {})?;
        let result = checked.report.to_json(checked.act);
        let Some(act) = checked.act else {
            let mut blocker = result["blockers"][0].clone();
            blocker["message"] = self.placeless(blocker["message"].as_str().unwrap_or_default()).into();
            let [code, message] = ["code", "message"].map(|key| blocker[key].as_str().unwrap_or_default());
            return Err(Failure::conflict(code, message)
                .with("check", json!({ "status": result["status"], "blockers": [blocker] })));
        };
        Ok((act, result))
    }
}

pub fn approve(call: &Call, _: &mut Rig) -> Reply {
    let body = body!(call, { scenes: Vec<Glob>, message: Option<Text<1, 10_000>> });
    let approved = app::approve_check(call.project()?, call.part()?, &body.scenes, body.message.as_ref())?;
    created(json!({ "act": approved.act, "notes": approved.notes }))
}
