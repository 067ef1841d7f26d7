//! What kind of artifact a manifest is, whether it can be read, and what a list says of it.

use observer_engine::history::annotation::Annotation;
use observer_engine::history::change::Workflow;
use observer_engine::judge::comparison::Comparison;
use observer_engine::judge::contracts::Evaluation;
use observer_engine::judge::design::Reference;
use observer_engine::model::contract::{BaselineContract, ChangeContract};
use observer_engine::model::json::{self, JsonError};
use observer_engine::model::observation::Observation;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::app::project::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Observation,
    Comparison,
    BaselineContract,
    ChangeContract,
    Evaluation,
    Imported,
    Approved,
    Annotation,
    Workflow,
    Unrecognized,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Support {
    Supported,
    UnsupportedVersion,
    InvalidStructure,
    UnrecognizedKind,
    MalformedJson,
    Unreadable,
}

impl Family {
    pub const REFERENCES: [Self; 2] = [Self::Imported, Self::Approved];

    pub fn name(self) -> &'static str {
        match self {
            Self::Observation => "observation",
            Self::Comparison => "comparison",
            Self::BaselineContract => "baseline-contract",
            Self::ChangeContract => "change-contract",
            Self::Evaluation => "contract-evaluation",
            Self::Imported => "external-reference-imported",
            Self::Approved => "external-reference-approved",
            Self::Annotation => "visual-annotation",
            Self::Workflow => "visual-change-workflow",
            Self::Unrecognized => "unrecognized",
        }
    }

    /// If not, a project keeps no family whose name starts with `name` in that folder. It saves reading the manifest.
    pub fn may_be_in(name: &str, folder: &str) -> bool {
        let usual: &[Self] = match folder.split('/').next() {
            Some("observations") => &[Self::Observation],
            Some("comparisons") => &[Self::Comparison],
            Some("evaluations") => &[Self::Evaluation],
            Some("contracts") => &[Self::BaselineContract, Self::ChangeContract],
            Some("annotations") => &[Self::Annotation],
            Some("visual-changes") => &[Self::Workflow],
            _ => return true,
        };
        usual.iter().any(|family| family.name().starts_with(name))
    }

    pub fn media_role(self) -> Option<&'static str> {
        match self {
            Self::Observation => Some("screenshot"),
            Self::Imported => Some("image"),
            Self::Approved => Some("source-image"),
            Self::Annotation => Some("annotation-overlay"),
            Self::Comparison
            | Self::BaselineContract
            | Self::ChangeContract
            | Self::Evaluation
            | Self::Workflow
            | Self::Unrecognized => None,
        }
    }

    fn of(document: &Value) -> Self {
        match document["artifactKind"].as_str().and_then(|kind| kind.strip_prefix("my-frontend-observer/")) {
            Some("observation") => Self::Observation,
            Some("comparison") => Self::Comparison,
            Some("frontend-contract") if document["contractClass"] == "baseline" => Self::BaselineContract,
            Some("frontend-contract") => Self::ChangeContract,
            Some("frontend-contract-evaluation") => Self::Evaluation,
            Some("external-reference") if document["lifecycle"]["state"] == "approved" => Self::Approved,
            Some("external-reference") => Self::Imported,
            Some("visual-annotation") => Self::Annotation,
            Some("visual-change-workflow") => Self::Workflow,
            _ => Self::Unrecognized,
        }
    }

    fn validate(self, document: &Value) -> Result<(), JsonError> {
        fn is<T: DeserializeOwned>(document: &Value) -> Result<(), JsonError> {
            json::typed::<T>(document, "$").map(drop)
        }
        match self {
            Self::Observation => is::<Observation>(document),
            Self::Comparison => is::<Comparison>(document),
            Self::BaselineContract => BaselineContract::read(document).map(drop),
            Self::ChangeContract => ChangeContract::read(document).map(drop),
            Self::Evaluation => is::<Evaluation>(document),
            Self::Imported | Self::Approved => is::<Reference>(document),
            Self::Annotation => is::<Annotation>(document),
            Self::Workflow => is::<Workflow>(document),
            Self::Unrecognized => Err(JsonError::shape("$.artifactKind", "this is no kind of artifact that is known")),
        }
    }

    /// `files` is for the listing alone. A null is left out afterwards.
    fn facts(self, manifest: &Value) -> Value {
        let before = &manifest["before"]["observationId"];
        let after = &manifest["after"]["observationId"];
        let completion = &manifest["completion"]["state"];
        let list = |key: &str| manifest[key].as_array().map_or(&[][..], Vec::as_slice);
        let is_confirmed = |item: &&Value| item["interpretation"]["state"] == "confirmed";
        match self {
            Self::Observation => json!({
                "logicalId": manifest["observationId"],
                "completion": completion,
                "label": manifest["requestConfig"]["targetUrl"],
                "viewport": manifest["requestConfig"]["viewport"],
                "files": { "screenshot": manifest["screenshot"]["value"]["path"] },
            }),
            Self::Comparison => json!({
                "logicalId": manifest["comparisonId"], "comparability": manifest["comparability"]["state"],
                "relatedIds": { "beforeObservationId": before, "afterObservationId": after },
            }),
            Self::BaselineContract => json!({
                "logicalId": manifest["baselineId"], "contractClass": "baseline",
                "relatedIds": { "sourceObservationId": manifest["sourceObservation"]["observationId"] },
            }),
            Self::ChangeContract => json!({ "logicalId": manifest["contractId"], "contractClass": "change" }),
            Self::Evaluation => json!({
                "logicalId": manifest["evaluationId"],
                "overallVerdict": manifest["overallVerdict"],
                "relatedIds": {
                    "comparisonId": manifest["comparisonId"],
                    "baselineId": manifest["contracts"]["baselineId"],
                    "contractId": manifest["contracts"]["contractId"],
                    "beforeObservationId": before,
                    "afterObservationId": after,
                },
            }),
            Self::Imported | Self::Approved => {
                let owner = &manifest["sourceReference"];
                let image = manifest.get("image").unwrap_or(&manifest["sourceReference"]["image"]);
                json!({
                    "logicalId": manifest["referenceId"],
                    "lifecycleState": manifest["lifecycle"]["state"],
                    "completion": completion,
                    "label": manifest["provenance"]["label"],
                    "relatedIds": {
                        "sourceReferenceId": owner["referenceId"],
                        "supersedesReferenceId": manifest["supersedesReferenceId"],
                    },
                    "files": {
                        "image": manifest["image"]["path"],
                        "owner": owner["referenceId"],
                        "sha256": image["sha256"],
                    },
                })
            }
            Self::Annotation => json!({
                "logicalId": manifest["annotationId"],
                "annotationSourceKind": manifest["source"]["kind"],
                "annotationItemCount": list("items").len(),
                "annotationConfirmedItemCount": list("items").iter().filter(is_confirmed).count(),
                "relatedIds": {
                    "sourceObservationId": manifest["source"]["observationId"],
                    "sourceReferenceId": manifest["source"]["referenceId"],
                    "supersedesAnnotationId": manifest["supersedesAnnotationId"],
                },
                "files": {
                    "annotation-overlay": manifest["overlay"]["path"],
                    "sha256": manifest["overlay"]["sha256"],
                },
            }),
            Self::Workflow => {
                let scope = &manifest["scope"];
                let last = list("attempts").last().unwrap_or(&Value::Null);
                json!({
                    "logicalId": manifest["visualChangeWorkflowId"],
                    "visualChangeRequestId": manifest["visualChangeRequestId"],
                    "visualChangeEntryMode": scope["entryMode"],
                    "visualChangeAttemptCount": list("attempts").len(),
                    "latestVisualChangeCheckStatus": last["check"]["status"],
                    "latestVisualChangeReviewState": last["review"]["state"],
                    "relatedIds": {
                        "baselineObservationId": scope["baselineObservation"]["observationId"],
                        "annotationId": scope["annotationId"],
                        "referenceId": scope["approvedReference"]["referenceId"],
                        "supersedesVisualChangeWorkflowId": manifest["supersedesVisualChangeWorkflowId"],
                    },
                })
            }
            Self::Unrecognized => json!({}),
        }
    }
}

fn drop_nulls(value: &mut Value) {
    if let Value::Object(fields) = value {
        fields.retain(|_, field| !field.is_null());
        fields.values_mut().for_each(drop_nulls);
    }
}

/// A manifest, with what it turned out to be.
pub(super) struct Classified {
    pub family: Family,
    pub support: Support,
    /// What a list says of it.
    pub facts: Value,
    pub document: Value,
}

pub(super) fn classify(bytes: Result<Vec<u8>, String>) -> Classified {
    let unusable = |support, message: String| Classified {
        family: Family::Unrecognized,
        support,
        facts: json!({ "message": message }),
        document: Value::Null,
    };
    let document = match bytes.map(|bytes| json::value(&bytes)) {
        Ok(Ok(document)) => document,
        Ok(Err(problem)) => return unusable(Support::MalformedJson, problem.to_string()),
        Err(problem) => return unusable(Support::Unreadable, problem),
    };
    let family = Family::of(&document);
    let version = &document["schemaVersion"];
    let (support, mut facts) = match family.validate(&document).map_err(|problem| problem.to_string()) {
        Ok(()) => {
            let mut facts = family.facts(&document);
            facts["schemaVersion"] = version.clone();
            facts["producerVersion"] = document["producer"]["version"].clone();
            let made = document["provenance"].as_object().into_iter().flatten().find(|(key, _)| key.ends_with("At"));
            facts["time"] = made.map(|(_, time)| time.clone()).unwrap_or_default();
            (Support::Supported, facts)
        }
        Err(message) if family == Family::Unrecognized => (Support::UnrecognizedKind, json!({ "message": message })),
        Err(message) if version.is_string() && message.contains("$.schemaVersion") => {
            (Support::UnsupportedVersion, json!({ "message": message, "foundSchemaVersion": version }))
        }
        Err(message) => (Support::InvalidStructure, json!({ "message": message })),
    };
    drop_nulls(&mut facts);
    Classified { family, support, facts, document }
}
