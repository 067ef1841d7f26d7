//! Writes other than those on a change: annotations, designs, checks and approvals.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use observer_engine::history::annotation::{Annotation, Item, Origin};
use observer_engine::judge::design::{ImportDraft, Reference};
use observer_engine::model::bounded::Text;
use observer_engine::model::id::ActId;
use observer_engine::model::json;
use observer_engine::model::name::Glob;
use observer_engine::model::observation::Sourced;
use observer_engine::model::status::Rule;
use serde_json::{Value, json};

use super::call::{Call, ItemIds, body};
use super::reply::{Failure, Reply, created, ok};
use crate::app::annotations::{self, Subject};
use crate::app::formats::Persisted;
use crate::app::listing::{Family, handle};
use crate::app::{self, Browsers, CheckOptions, references};

impl Call {
    pub fn id_of(&self, handle: &str, families: &[Family]) -> Result<String, Failure> {
        Ok(self.open(handle, families)?.summary.id().into())
    }

    fn handle_of(&self, family: Family, folder: &Path) -> String {
        handle(family, &folder.strip_prefix(self.viewer.source.root()).unwrap_or(Path::new("")).to_string_lossy())
    }

    fn design_made(&self, made: &Persisted<Reference>) -> Value {
        let design = &made.manifest;
        json!({
            "referenceId": design.reference_id,
            "referenceRequestId": design.reference_request_id,
            "lifecycle": design.state(),
            "handle": self.handle_of(if design.is_approved() { Family::Approved } else { Family::Imported }, &made.folder),
            "supersedesReferenceId": design.supersedes_reference_id,
            "regionCount": design.regions().len(),
            "requirementCount": design.requirements().len(),
            "approvalRequired": !design.is_approved(),
            "adequacy": design.adequacy(),
            "warnings": made.warnings,
        })
    }
}

pub fn session(call: &Call) -> Reply {
    ok(json!({ "enabled": call.viewer.access.is_writable() }))
}

pub fn sign_in(call: &Call, _: &mut Browsers) -> Reply {
    let mut answer = json::to_value(call.viewer.access.redeem(&body!(call, { code: String }).code)?);
    answer["enabled"] = call.viewer.access.is_writable().into();
    ok(answer)
}

pub fn annotate(call: &Call, _: &mut Browsers) -> Reply {
    let body = body!(call, { source_handle: String, parent_annotation_handle: Option<String>, items: Vec<Value> });
    let source = call.open(&body.source_handle, &[Family::Observation, Family::Imported, Family::Approved])?.summary;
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
        .map_err(|error| Failure::of_body(&error, |problem| Failure::invalid(Rule::InvalidAnnotation, problem)))?;
    let project = call.project()?;
    let saved = annotations::save(project, &subject, &items, &[], Origin::Viewer)?;
    let handle = call.handle_of(Family::Annotation, &project.path(&saved.known.body.artifact.path));
    created(json!({
        "annotationId": saved.manifest.annotation_id,
        "annotationRequestId": saved.manifest.annotation_request_id,
        "handle": handle,
    }))
}

pub fn promote(call: &Call, _: &mut Browsers) -> Reply {
    let body = body!(call, { item_ids: ItemIds, activate_for_check: bool });
    let project = call.project()?;
    let made = annotations::promote(
        project,
        &call.id_of(call.subject(), &[Family::Annotation])?,
        body.item_ids.0,
        &[],
        body.activate_for_check,
    )?;
    created(json!({
        "contractId": made.contract.contract_id,
        "contractRequestId": made.contract.contract_request_id,
        "clauseCount": made.contract.clauses.len(),
        "handle": call.handle_of(Family::ChangeContract, &project.path(&made.artifact_path)),
        "activation": made.activation,
    }))
}

pub fn materialize(call: &Call, _: &mut Browsers) -> Reply {
    let items = body!(call, { item_ids: ItemIds }).item_ids.0;
    let made = annotations::materialize(call.project()?, &call.id_of(call.subject(), &[Family::Annotation])?, items)?;
    created(call.design_made(&made))
}

pub fn import(call: &Call, _: &mut Browsers) -> Reply {
    let body = body!(call, {
        name: String, image: String, label: Option<String>, applicability: Option<Value>,
        #[serde(default)] any_shape: bool,
    });
    let draft = ImportDraft {
        image: Sourced { value: BASE64_STANDARD.decode(body.image).map_err(Failure::malformed)?, source: body.name },
        label: body.label,
        applicability: body.applicability.map(|value| Sourced { source: "applicability".into(), value }),
        ..ImportDraft::default()
    };
    if draft.applicability.is_some()
        && !body.any_shape
        && let Err(problem) = references::rehearse_import(&draft)?.scale()
    {
        return Err(Failure::in_field("viewport", problem));
    }
    created(call.design_made(&references::import(call.project()?.root(), &draft, None, None)?))
}

/// Imports a design again with other requirements, as its next revision.
pub fn revise_reference(call: &Call, _: &mut Browsers) -> Reply {
    let requirements = body!(call, { requirements: Vec<Value> }).requirements;
    let id = call.id_of(call.subject(), &Family::REFERENCES)?;
    created(call.design_made(&references::revise(call.project()?, &id, requirements)?))
}

pub fn approve_reference(call: &Call, _: &mut Browsers) -> Reply {
    body!(call, {});
    let imported: Reference = call.typed(call.subject(), &[Family::Imported])?;
    let predecessor = imported.supersedes_reference_id.as_ref().map(|id| Path::new(id.as_str()));
    let made = references::approve(call.project()?.root(), imported.reference_id.as_str().as_ref(), predecessor, None)?;
    created(call.design_made(&made))
}

pub fn check(call: &Call, browsers: &mut Browsers) -> Reply {
    body!(call, {});
    let (act, _) = call.run_check(&CheckOptions::default(), browsers)?;
    created(json!({ "act": act }))
}

impl Call {
    /// A check that was recorded, and its result.
    pub fn run_check(&self, options: &CheckOptions, browsers: &mut Browsers) -> Result<(ActId, Value), Failure> {
        let checked = app::check(self.project()?.root(), options, browsers, &|_| {})?;
        let result = checked.report.to_json(checked.act);
        let Some(act) = checked.act else {
            let mut blocker = result["blockers"][0].clone();
            blocker["message"] = self.without_local_paths(blocker["message"].as_str().unwrap_or_default()).into();
            let [code, message] = ["code", "message"].map(|key| blocker[key].as_str().unwrap_or_default());
            return Err(Failure::conflict(code, message)
                .with("check", json!({ "status": result["status"], "blockers": [blocker] })));
        };
        Ok((act, result))
    }
}

pub fn approve(call: &Call, _: &mut Browsers) -> Reply {
    let body = body!(call, { scenes: Vec<Glob>, message: Option<Text<1, 10_000>> });
    let approved = app::approve_check(call.project()?, call.parsed_subject()?, &body.scenes, body.message.as_ref())?;
    created(json!({ "act": approved.act, "notes": approved.notes }))
}
