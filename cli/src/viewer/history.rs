//! Reading the log: acts, pictures, its soundness, and bundles.

use observer_engine::history::Refusal;
use observer_engine::history::trust::Trust;
use observer_engine::model::blob::Blobs;
use observer_engine::model::json;
use serde_json::{Value, json};

use super::call::Call;
use super::reply::{Failure, Reply, file, ok};
use crate::app::listing::picture_type;
use crate::app::{self, Filter, Recorded};

const ROWS: usize = 50;

/// It changes whenever a screen would, and is cheap enough to ask for each second.
pub fn pulse(call: &Call) -> Reply {
    ok(json!({ "pulse": call.project()?.pulse() }))
}

pub fn damage(call: &Call) -> Reply {
    ok(json!({ "damage": call.records()?.damage().map(|problem| call.without_local_paths(&problem)) }))
}

impl Call {
    /// Acts as a list shows them.
    pub fn rows(&self, acts: &[Recorded]) -> Result<Vec<Value>, Failure> {
        let trust = self.records()?.read(|state| state.trust())?;
        Ok(acts.iter().map(|recorded| row(recorded, &trust)).collect())
    }
}

fn row(recorded @ Recorded { seq, id, act, signer, .. }: &Recorded, trust: &Trust) -> Value {
    let signature = match signer {
        None => "none",
        Some(key) if trust.signers.contains_key(key) => "trusted",
        Some(key) if trust.revoked.contains(key) => "revoked",
        Some(_) => "unknown",
    };
    json!({
        "seq": seq,
        "id": id,
        "hash": recorded.hash.to_hex().as_str(),
        "kind": act.kind,
        "time": act.time,
        "actor": act.actor,
        "branch": act.branch,
        "summary": act.body.summary(),
        "signer": signer.as_ref().map(|key| key.fingerprint()),
        "signature": signature,
        "imported": act.imported,
        "change": act.body.change(*id),
        "status": act.body.check().map(|check| check.status),
    })
}

pub fn acts(call: &Call) -> Reply {
    let records = call.records()?;
    let moment = |name, parse: fn(&str) -> Result<jiff::Timestamp, &'static str>| {
        call.query::<String>(name)?.map(|text| parse(&text).map_err(|it| Failure::in_field(name, it))).transpose()
    };
    let kind = call.query::<String>("kind")?.map(|kind| json::typed(&kind.into(), "$"));
    let change = call.query::<String>("change")?.map(|typed| records.find_change(&typed));
    let filter = Filter {
        actor: call.query("actor")?,
        kinds: Vec::from_iter(kind.transpose().map_err(|_| Failure::in_field("kind", "there is no such kind"))?),
        scene: call.query("scene")?,
        change: change.transpose().map_err(|it| Failure::in_field("change", it))?.map(|it| it.id().to_string()),
        since: moment("since", app::earliest_moment)?,
        until: moment("until", app::latest_moment)?,
    };
    let mut acts = records.page(&filter, call.query("before")?.unwrap_or(u64::MAX), ROWS + 1)?;
    let more = acts.len() > ROWS;
    acts.truncate(ROWS);
    ok(json!({ "acts": call.rows(&acts)?, "more": more }))
}

pub fn act(call: &Call) -> Reply {
    let recorded = call.records()?.act(call.subject())?;
    ok(json!({ "whole": recorded.to_json(), "act": call.rows(&[recorded])?[0] }))
}

pub fn picture(call: &Call) -> Reply {
    if let Ok(bytes) = call.records()?.get(&call.parsed_subject()?)
        && let Some(kind) = picture_type(&bytes)
    {
        return file(bytes, &kind);
    }
    Err(Failure::missing("this picture is not here"))
}

pub fn verification(call: &Call) -> Reply {
    let mut verification = call.records()?.verify(&call.viewer.given.anchors);
    for finding in &mut verification.findings {
        finding.message = call.without_local_paths(&finding.message);
    }
    ok(verification)
}

pub fn bundle(call: &Call) -> Reply {
    let unwritable = |error: std::io::Error| Refusal::Evidence(error.kind().to_string());
    let folder = tempfile::tempdir().map_err(unwritable)?;
    let output = folder.path().join("evidence.zip");
    app::bundle(call.project()?, call.query::<String>("change")?.as_deref(), &output)?;
    file(std::fs::read(output).map_err(unwritable)?, "application/zip")
}
