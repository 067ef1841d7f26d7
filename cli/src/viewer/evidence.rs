//! Reading manifests: the index, one artifact, its pictures and its links.

use std::collections::BTreeMap;

use observer_engine::judge::comparison::Graph;
use observer_engine::model::artifact::Producer;
use observer_engine::model::blob::Blobs;
use observer_engine::model::clause::Primitive;
use observer_engine::model::geometry::DEFAULT_TOLERANCE_PX;
use observer_engine::model::id::Digest;
use observer_engine::model::json;
use observer_engine::model::path::EVIDENCE_DIR;
use observer_engine::model::picture::Picture;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::call::Call;
use super::reply::{Failure, Reply, file, ok};
use crate::app::listing::{Family, Link, Opened, Scan, Summary, Support, WHOLE_PAGE, picture_type};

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

    /// What the page must say of a manifest that a project's log does not have.
    fn doubt(&self, summary: &Summary) -> Option<String> {
        let is_logged = self.project().is_err() || self.records().is_ok_and(|log| log.get(&summary.content).is_ok());
        let advice = "It was edited or put there by hand, so do not rely on it. `replay` writes it again from the log.";
        (!is_logged).then(|| format!("The manifest in {} does not match the log. {advice}", summary.folder))
    }

    /// One of an artifact's pictures. Where the log knows which that is, it comes from there.
    fn media(&self, summary: &Summary, role: &str) -> Option<(Vec<u8>, String)> {
        let from_folder = || self.viewer.source.listing.media(summary, role);
        let Ok(records) = self.records() else { return from_folder() };
        let logged = records.read(|state| match role {
            "screenshot" => state.capture_with(summary.content).map(|capture| capture.screenshot),
            WHOLE_PAGE => state.capture_with(summary.content)?.full_page,
            "image" | "source-image" => state.reference(&summary.id().parse().ok()?).map(|known| known.body.image),
            _ => None,
        });
        if let Some(digest) = logged.ok()? {
            let bytes = records.get(&digest).ok()?;
            return picture_type(&bytes).map(|kind| (bytes, kind));
        }
        from_folder().filter(|(bytes, _)| self.doubt(summary).is_some() || records.get(&Digest::of(bytes)).is_ok())
    }

    pub fn scan(&self) -> Scan<'_> {
        self.viewer.source.listing.scan()
    }
}

fn link(scan: &Scan, families: &[Family], id: &Value) -> Value {
    stated(scan.link(families, id))
}

pub fn stated(link: Link) -> Value {
    match link {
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
    let (mut records, truncated) = call.scan().index(|summary| summary.family.name().starts_with(&family));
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
    let whole_page = if summary.family == Family::Observation { call.media(&summary, WHOLE_PAGE) } else { None };
    ok(json!({
        "handle": summary.handle(),
        "family": summary.family.name(),
        "artifact": document,
        "wholePage": whole_page.and_then(|(bytes, _)| Picture::size(&bytes)),
        "doubt": call.doubt(&summary),
    }))
}

pub fn media(call: &Call) -> Reply {
    let role = call.second_subject();
    let has_role =
        |family: Family| family.media_role() == Some(role) || (family, role) == (Family::Observation, WHOLE_PAGE);
    let found = call.viewer.source.listing.open(call.subject()).filter(|found| has_role(found.summary.family));
    let (bytes, kind) = found
        .and_then(|found| call.media(&found.summary, role))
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
    let Opened { summary, document } =
        call.open(call.subject(), &[Family::BaselineContract, Family::ChangeContract])?;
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
        "doubt": call.doubt(&summary),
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
