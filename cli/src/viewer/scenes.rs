//! Reading scenes: the overview, a check's review, and baselines.

use serde_json::json;

use super::call::Call;
use super::reply::{Failure, Reply, ok};

const TILES: usize = 12;
const STILLS: usize = 6;

pub fn overview(call: &Call) -> Reply {
    let text = call.query::<String>("find")?.unwrap_or_default();
    ok(call.records()?.overview(&text, call.paging(TILES)?)?)
}

pub fn review(call: &Call) -> Reply {
    let records = call.records()?;
    let recorded = records.act(call.subject())?;
    let mut review = records.review(&recorded)?;
    for row in &mut review.rows {
        row.text = call.without_local_paths(&row.text);
    }
    ok(json!({ "act": call.rows(&[recorded])?[0], "review": review }))
}

pub fn reviewed_scene(call: &Call) -> Reply {
    let records = call.records()?;
    let scene = call.second_subject().parse().map_err(Failure::missing)?;
    ok(records.reviewed_scene(&records.act(call.subject())?, &scene)?)
}

pub fn filmstrip(call: &Call) -> Reply {
    ok(call.records()?.filmstrip(&call.parsed_subject()?, call.paging(STILLS)?)?)
}

pub fn succession(call: &Call) -> Reply {
    let approval = call.second_subject().parse().map_err(Failure::missing)?;
    ok(call.records()?.succession(&call.parsed_subject()?, approval)?)
}

pub fn baselines_after(call: &Call) -> Reply {
    let records = call.records()?;
    ok(records.baselines_after(&records.act(call.subject())?, call.paging(TILES)?)?)
}
