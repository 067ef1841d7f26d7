//! Reading the log: the overview, checks, acts and bundles.

use observer_engine::history::Refusal;
use observer_engine::model::blob::Blobs;
use observer_engine::model::json;
use serde_json::{Value, json};

use super::call::Call;
use super::reply::{Failure, Reply, file, ok};
use crate::app::listing::picture_type;
use crate::app::{self, Filter, Recorded};

const TILES: usize = 12;
const ROWS: usize = 50;

/// It changes whenever a screen would, and is cheap enough to ask for each second.
pub fn pulse(call: &Call) -> Reply {
    ok(json!({ "pulse": call.project()?.pulse() }))
}

pub fn overview(call: &Call) -> Reply {
    let text = call.query::<String>("find")?.unwrap_or_default();
    let page = call.query::<u16>("page")?.unwrap_or(0);
    let overview = call.records()?.overview(call.query("at")?.as_ref(), &text, usize::from(page) * TILES, TILES)?;
    let mut overview = json::to_value(&overview);
    overview["pageSize"] = TILES.into();
    ok(overview)
}

pub fn filmstrip(call: &Call) -> Reply {
    ok(json!({ "frames": call.records()?.filmstrip(&call.parsed_subject()?)? }))
}

fn row(recorded @ Recorded { seq, id, act, signer, .. }: &Recorded) -> Value {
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
        "imported": act.imported,
        "change": act.body.change(*id),
        "status": act.body.check().map(|check| check.status),
    })
}

pub fn check(call: &Call) -> Reply {
    let records = call.records()?;
    let scene = call.query::<String>("scene")?;
    let recorded = records.act(call.parsed_subject()?)?;
    let mut inspection = records.inspect(&recorded, scene.as_deref())?;
    for finding in &mut inspection.findings {
        finding.text = call.without_local_paths(&finding.text);
    }
    ok(json!({ "act": row(&recorded), "check": inspection }))
}

pub fn acts(call: &Call) -> Reply {
    let moment = |name, parse: fn(&str) -> Result<jiff::Timestamp, &'static str>| {
        call.query::<String>(name)?.map(|text| parse(&text).map_err(Failure::malformed)).transpose()
    };
    let kind = call
        .query::<String>("kind")?
        .map(|kind| json::typed(&kind.into(), "kind").map_err(Failure::malformed))
        .transpose()?;
    let filter = Filter {
        actor: call.query("actor")?,
        kinds: Vec::from_iter(kind),
        scene: call.query("scene")?,
        change: call.query("change")?,
        since: moment("since", app::earliest_moment)?,
        until: moment("until", app::latest_moment)?,
    };
    let acts = call.records()?.page(&filter, call.query("before")?.unwrap_or(u64::MAX), ROWS + 1)?;
    ok(json!({ "acts": acts.iter().take(ROWS).map(row).collect::<Vec<_>>(), "more": acts.len() > ROWS }))
}

pub fn act(call: &Call) -> Reply {
    let recorded = call.records()?.act(call.parsed_subject()?)?;
    ok(json!({ "act": row(&recorded), "whole": recorded.to_json() }))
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
