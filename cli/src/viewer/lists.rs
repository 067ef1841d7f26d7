//! Lists of manifests. A project's come from its log, so that their cost does not grow with its folders.

use std::collections::BTreeSet;

use observer_engine::history::Kind;
use observer_engine::model::path::EVIDENCE_DIR;
use serde_json::{Value, json};

use super::call::Call;
use super::reply::{Failure, Reply, ok};
use crate::app::Filter;
use crate::app::listing::{Family, handle};

const ROWS: usize = 50;
/// Most checks leave no folder, so one page looks at no more acts than this.
const ACTS_AT_ONCE: usize = 100;

/// The kinds of act that write a family, where those are few.
fn kinds_that_write(family: &str) -> Vec<Kind> {
    match family {
        "external-reference" => vec![Kind::ImportReference, Kind::ApproveReference, Kind::Materialize],
        "visual-annotation" => vec![Kind::Annotate],
        "baseline-contract" => vec![Kind::Approve, Kind::ApproveBaseline],
        "change-contract" => vec![Kind::Promote, Kind::SaveChangeContract],
        _ => Vec::new(),
    }
}

/// The views of the acts before entry `before`, without the first `skip`. `older` has those two for the next page.
pub fn views(call: &Call) -> Reply {
    let family = call.query::<String>("family")?.unwrap_or_default();
    let filter = Filter { kinds: kinds_that_write(&family), ..Filter::default() };
    let acts = call.records()?.page(&filter, call.query("before")?.unwrap_or(u64::MAX), ACTS_AT_ONCE)?;
    let (scan, mut skip) = (call.scan(), call.query("skip")?.unwrap_or(0));
    let (mut records, mut seen) = (Vec::new(), BTreeSet::new());
    for recorded in &acts {
        for (number, view) in recorded.act.body.views().enumerate().skip(std::mem::take(&mut skip)) {
            let Some(folder) = view.path.below(EVIDENCE_DIR) else { continue };
            if !Family::may_be_in(&family, folder) || !seen.insert(folder.to_owned()) {
                continue;
            }
            if records.len() == ROWS {
                return ok(json!({ "records": records, "older": { "before": recorded.seq + 1, "skip": number } }));
            }
            let found = call.viewer.source.listing.read(folder).map(|opened| opened.summary);
            if let Some(summary) = found.filter(|summary| summary.family.name().starts_with(&family)) {
                let mut record = scan.record(&summary);
                record["isAltered"] = json!(view.manifest() != Some(summary.content));
                records.push(record);
            }
        }
    }
    let older = acts.get(ACTS_AT_ONCE - 1).map(|last| json!({ "before": last.seq }));
    ok(json!({ "records": records, "older": older }))
}

/// The annotations of a capture or a design.
pub fn annotations(call: &Call) -> Reply {
    let picture = call.open(call.subject(), &[Family::Observation, Family::Imported, Family::Approved])?.summary;
    let scan = call.scan();
    if call.project().is_err() {
        let is_of_it = |facts: &Value| {
            facts["relatedIds"].as_object().is_some_and(|ids| ids.values().any(|id| id == picture.id()))
        };
        let (records, _) = scan.index(|summary| summary.family == Family::Annotation && is_of_it(&summary.facts));
        return ok(json!({ "records": records }));
    }
    let known = call.records()?.read(|state| state.annotations_of(picture.content))?;
    let folders = known.iter().rev().filter_map(|known| known.body.artifact.path.below(EVIDENCE_DIR));
    let opened = folders.filter_map(|folder| call.viewer.source.listing.read(folder));
    let sound = opened.filter(|opened| opened.summary.family == Family::Annotation);
    ok(json!({ "records": sound.map(|opened| scan.record(&opened.summary)).collect::<Vec<_>>() }))
}

/// The captures that a design can be laid beside. In a project, only those that an alias names.
pub fn captures(call: &Call) -> Reply {
    if call.project().is_err() {
        let (records, _) = call.scan().index(|summary| summary.family == Family::Observation);
        return ok(json!({ "captures": records }));
    }
    let (mut captures, baseline) = (Vec::new(), call.project()?.config()?.default_baseline);
    for (alias, batch) in call.records()?.read(|state| state.aliases())? {
        for (scene, captured) in batch {
            // An untouched scene has no folder of its own.
            let folders = [&alias, &baseline].map(|alias| captured.capture.view(alias).path);
            let path = &folders[usize::from(alias.is_current() && !call.project()?.path(&folders[0]).exists())];
            let folder = path.below(EVIDENCE_DIR).ok_or_else(|| Failure::missing("an alias has no folder"))?;
            captures.push(json!({ "handle": handle(Family::Observation, folder), "alias": alias, "scene": scene }));
        }
    }
    ok(json!({ "captures": captures }))
}
