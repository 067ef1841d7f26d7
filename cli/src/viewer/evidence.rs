//! Reading manifests: the index, one artifact, its pictures and its links.

use std::collections::BTreeMap;

use observer_engine::judge::comparison::Graph;
use observer_engine::model::artifact::Producer;
use observer_engine::model::clause::Primitive;
use observer_engine::model::geometry::DEFAULT_TOLERANCE_PX;
use observer_engine::model::json;
use observer_engine::model::path::EVIDENCE_DIR;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::call::Call;
use super::reply::{Failure, Reply, file, ok};
use crate::app::listing::{Family, Link, Opened, Scan, Support};

impl Call {
    /// A readable artifact of one of these families, or of any if there are none.
    pub fn open(&self, handle: &str, families: &[Family]) -> Result<Opened, Failure> {
        let found = self
            .viewer
            .source
            .listing
            .open(handle)
            .ok_or_else(|| Failure::missing("there is no such artifact; `replay` writes missing views again"))?;
        if found.summary.support != Support::Supported {
            let problem =
                format!("its manifest cannot be read: {}", found.summary.facts["message"].as_str().unwrap_or_default());
            return Err(
                Failure::conflict("artifact-unloadable", problem).with("metadata", self.scan().record(&found.summary))
            );
        }
        if !families.is_empty() && !families.contains(&found.summary.family) {
            return Err(Failure::conflict(
                "family-mismatch",
                format!("this route does not take a {}", found.summary.family.name()),
            ));
        }
        Ok(found)
    }

    pub fn typed<T: DeserializeOwned>(&self, handle: &str, families: &[Family]) -> Result<T, Failure> {
        self.open(handle, families)?.typed().map_err(|problem| Failure::conflict("artifact-unloadable", problem))
    }

    pub fn scan(&self) -> Scan<'_> {
        self.viewer.source.listing.scan()
    }
}

pub fn link(scan: &Scan, families: &[Family], id: &Value) -> Value {
    match scan.link(families, id) {
        Link::Resolved(summary) => json!({ "status": "resolved", "handle": summary.handle() }),
        Link::Missing => json!({ "status": "missing" }),
        Link::Ambiguous(count) => json!({ "status": "ambiguous", "count": count }),
    }
}

/// A link as annotations and workflows state it.
pub fn availability(scan: &Scan, families: &[Family], id: &Value) -> Value {
    match scan.link(families, id) {
        Link::Resolved(summary) => {
            json!({ "status": "available", "handle": summary.handle(), "family": summary.family.name() })
        }
        Link::Missing => json!({ "status": "unavailable", "reason": "it is not in this folder" }),
        Link::Ambiguous(count) => {
            json!({ "status": "unavailable", "reason": format!("{count} artifacts have its id") })
        }
    }
}

pub fn status(call: &Call) -> Reply {
    let source = &call.viewer.source;
    let mode = match &source.records {
        Some(records) if records.project().is_some() => "project",
        Some(_) => "bundle",
        None => "folder",
    };
    ok(json!({
        "viewerProtocolVersion": "1.3.0",
        "producer": Producer::current(),
        "root": source.name,
        "mode": mode,
        "bindings": call.viewer.given.bindings,
    }))
}

pub fn index(call: &Call) -> Reply {
    let family = call.query::<String>("family")?.unwrap_or_default();
    let aliased = call.query("aliased")?.unwrap_or(false);
    // The alias and the scene of each folder that an alias names.
    let mut named = BTreeMap::new();
    if let Ok(records) = call.records() {
        for (alias, batch) in records.read(|state| state.aliases())? {
            for (scene, captured) in batch {
                if let Some(folder) = captured.capture.view(&alias).path.below(EVIDENCE_DIR) {
                    named.insert(folder.to_owned(), (alias.clone(), scene));
                }
            }
        }
    }
    let name_of = |folder: &str| named.get(folder.trim_start_matches("evidence/"));
    let (mut records, truncated) = call.scan().index(|summary| {
        summary.family.name().starts_with(&family) && (!aliased || name_of(&summary.folder).is_some())
    });
    for record in &mut records {
        if let Some((alias, scene)) = record["relativeDir"].as_str().and_then(name_of) {
            record["alias"] = json!(alias);
            record["scene"] = json!(scene);
        }
    }
    ok(json!({ "records": records, "truncated": truncated }))
}

pub fn artifact(call: &Call) -> Reply {
    let Opened { summary, document } = call.open(call.subject(), &[])?;
    ok(json!({ "handle": summary.handle(), "family": summary.family.name(), "artifact": document }))
}

pub fn media(call: &Call) -> Reply {
    let listing = &call.viewer.source.listing;
    let role = call.second_subject();
    let found = listing.open(call.subject()).filter(|found| found.summary.family.media_role() == Some(role));
    let (bytes, kind) = found
        .and_then(|found| listing.media(&found.summary, role))
        .ok_or_else(|| Failure::missing("this picture is missing or altered"))?;
    file(bytes, &kind)
}

pub fn relationships(call: &Call) -> Reply {
    ok(json!({ "graph": Graph::of(&call.typed(call.subject(), &[Family::Observation])?, DEFAULT_TOLERANCE_PX) }))
}

fn sides(scan: &Scan, document: &Value) -> Value {
    let [before, after] =
        ["before", "after"].map(|side| link(scan, &[Family::Observation], &document[side]["observationId"]));
    json!({ "before": before, "after": after })
}

pub fn comparison(call: &Call) -> Reply {
    ok(sides(&call.scan(), &call.open(call.subject(), &[Family::Comparison])?.document))
}

pub fn evaluation(call: &Call) -> Reply {
    let document = call.open(call.subject(), &[Family::Evaluation])?.document;
    let scan = call.scan();
    let mut links = sides(&scan, &document);
    links["comparison"] = link(&scan, &[Family::Comparison], &document["comparisonId"]);
    links["baseline"] = link(&scan, &[Family::BaselineContract], &document["contracts"]["baselineId"]);
    links["change"] = link(&scan, &[Family::ChangeContract], &document["contracts"]["contractId"]);
    ok(links)
}

/// Each clause in its text form.
pub fn contract(call: &Call) -> Reply {
    let document = call.open(call.subject(), &[Family::BaselineContract, Family::ChangeContract])?.document;
    let worded = |clause: &Value| {
        let primitive: Primitive = json::typed(&clause["primitive"], "$").ok()?;
        Some(json!({
            "clauseId": clause["clauseId"],
            "category": clause["category"],
            "text": primitive.to_string(),
            "targets": primitive.targets(),
        }))
    };
    ok(json!({
        "clauses": document["clauses"].as_array().into_iter().flatten().filter_map(worded).collect::<Vec<_>>(),
    }))
}

pub fn annotation(call: &Call) -> Reply {
    let document = call.open(call.subject(), &[Family::Annotation])?.document;
    let scan = call.scan();
    let (families, id) = match document["source"].get("observationId") {
        Some(id) => (&[Family::Observation][..], id),
        None => (&Family::REFERENCES[..], &document["source"]["referenceId"]),
    };
    let mut source = availability(&scan, families, id);
    if let Link::Resolved(summary) = scan.link(families, id) {
        source["mediaRole"] = summary.family.media_role().into();
    }
    ok(json!({ "annotation": document, "source": source }))
}
