//! Reading the log: the overview, checks, acts and bundles.

use observer_engine::blob::Blobs;
use observer_engine::history::Refusal;
use observer_engine::json;
use serde_json::{Value, json};

use super::call::Call;
use super::reply::{Failure, Reply, file, ok};
use crate::app::shelf::picture_type;
use crate::app::{self, Filter, Recorded};

const TILES: usize = 12;
const ROWS: usize = 50;

/// It changes whenever a screen would, and is cheap enough to ask for each second.
pub fn pulse(call: &Call) -> Reply {
    ok(json!({ "pulse": call.project()?.pulse() }))
}

pub fn overview(call: &Call) -> Reply {
    let (text, page) = (call.query::<String>("find")?.unwrap_or_default(), call.query::<u16>("page")?.unwrap_or(0));
    let mut overview = json::to_value(&call.records()?.overview(
        call.query("at")?.as_ref(),
        &text,
        usize::from(page) * TILES,
        TILES,
    )?);
    overview["pageSize"] = TILES.into();
    ok(overview)
}

pub fn filmstrip(call: &Call) -> Reply {
    ok(json!({ "frames": call.records()?.filmstrip(&call.part()?)? }))
}

fn row(recorded @ Recorded { seq, id, act, signer, .. }: &Recorded) -> Value {
    json!({
        "seq": seq, "id": id, "hash": recorded.hash.to_hex().as_str(), "kind": act.kind, "time": act.time, "actor": act.actor, "branch": act.branch,
        "summary": act.body.summary(), "signer": signer.as_ref().map(|key| key.fingerprint()), "imported": act.imported,
        "change": act.body.change(*id), "status": act.body.check().map(|check| check.status),
    })
}

pub fn check(call: &Call) -> Reply {
    let (records, scene) = (call.records()?, call.query::<String>("scene")?);
    let recorded = records.act(call.part()?)?;
    let mut inspection = records.inspect(&recorded, scene.as_deref())?;
    inspection.findings.iter_mut().for_each(|finding| finding.text = call.placeless(&finding.text));
    ok(json!({ "act": row(&recorded), "check": inspection }))
}

pub fn acts(call: &Call) -> Reply {
    let moment = |name, end| {
        call.query::<String>(name)?.map(|text| Filter::moment(&text, end).map_err(Failure::malformed)).transpose()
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
        since: moment("since", false)?,
        until: moment("until", true)?,
    };
    let acts = call.records()?.page(&filter, call.query("before")?.unwrap_or(u64::MAX), ROWS + 1)?;
    ok(json!({ "acts": acts.iter().take(ROWS).map(row).collect::<Vec<_>>(), "more": acts.len() > ROWS }))
}

pub fn act(call: &Call) -> Reply {
    let recorded = call.records()?.act(call.part()?)?;
    ok(json!({ "act": row(&recorded), "whole": recorded.to_json() }))
}

pub fn picture(call: &Call) -> Reply {
    let bytes = call.records()?.get(&call.part()?).ok().and_then(|bytes| Some((picture_type(&bytes)?, bytes)));
    bytes.map_or(Err(Failure::missing("this picture is not here")), |(kind, bytes)| file(bytes, &kind))
}

pub fn verification(call: &Call) -> Reply {
    let mut verification = call.records()?.verify(&call.viewer.given.anchors);
    verification.findings.iter_mut().for_each(|finding| finding.message = call.placeless(&finding.message));
    ok(verification)
}

pub fn bundle(call: &Call) -> Reply {
    let unwritable = |error: std::io::Error| Refusal::Evidence(error.kind().to_string());
    let folder = tempfile::tempdir().map_err(unwritable)?;
    let output = folder.path().join("evidence.zip");
    app::bundle(call.project()?, call.query::<String>("change")?.as_deref(), &output)?;
    file(std::fs::read(output).map_err(unwritable)?, "application/zip")
}
