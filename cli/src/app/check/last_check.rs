//! What can be asked about the last check without capturing again.

use std::collections::BTreeMap;
use std::path::Path;

use observer_engine::history::context::{AgentContext, StaticEvidence};
use observer_engine::history::{Refusal, StoredScene};
use observer_engine::judge::report::{self, Crop, Report};
use observer_engine::model::blob::NewBlobs;
use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::json;
use observer_engine::model::name::{Glob, SceneName};
use observer_engine::model::observation::Sourced;
use observer_engine::model::sides::Sides;
use observer_engine::model::status::Status;
use serde_json::Value;

use super::judge::Checked;
use crate::app::log::Ledger;
use crate::app::project::{Error, Project, Result, one_scene, stamp};
use crate::render::html::{Captures, html};

/// The bounded context of one scene of the last check: the worst, unless `scene` names another.
pub fn context(
    project: &Project,
    scene: Option<&Glob>,
    static_candidates: Option<&Sourced<Value>>,
) -> Result<AgentContext> {
    let mut ledger = Ledger::open(project)?;
    let last = ledger.last_check()?;
    let report = Report::read(&last.body.report, &ledger.blobs).map_err(Refusal::Evidence)?;
    let name = match scene {
        Some(glob) => one_scene(last.body.scenes.keys(), glob)?,
        None => &report.worst().scene,
    };
    let checked = &last.body.scenes[name];
    let baseline = ledger.read(|state| state.kept(checked.baseline?, name))?.map(|captured| captured.capture);
    let stored = StoredScene::read(checked, baseline.as_ref(), &ledger.blobs);
    let context = stored.and_then(|stored| stored.context(report.scene(name), &stamp()));
    let context = context
        .map_err(|problem| Error::project("evidence-unavailable", format!("{name}: {problem}; run `check` again")))?;
    let Some(Sourced { source, value }) = static_candidates else { return Ok(context) };
    let evidence = json::typed::<StaticEvidence>(value, "$").map_err(|problem| problem.to_string());
    let attached = evidence.and_then(StaticEvidence::correlate).and_then(|correlations| context.attach(correlations));
    Ok(attached.map_err(|problem| Diagnostic::invalid(format!("{source}: {problem}")))?)
}

/// The baseline and the candidate of each scene of a check that has just run. There are none if another has followed.
fn captures_of(ledger: &mut Ledger, checked: &Checked) -> Result<BTreeMap<SceneName, Captures>> {
    let last = ledger.last_check()?;
    if Some(last.act) != checked.act {
        return Ok(BTreeMap::new());
    }
    ledger.read(|state| {
        let mut captures = BTreeMap::new();
        for (name, scene) in &last.body.scenes {
            let before = scene.baseline.and_then(|act| state.kept(act, name)).map(|captured| captured.capture);
            captures.insert(name.clone(), Captures { before, after: scene.capture.clone() });
        }
        captures
    })
}

/// Pictures of at most `most` places where a check that has just run did not pass.
pub fn failure_crops(start: &Path, checked: &Checked, most: usize) -> Result<Vec<(SceneName, Crop)>> {
    if checked.act.is_none() || checked.report.status() == Status::Pass {
        return Ok(Vec::new());
    }
    let mut ledger = Ledger::open(&Project::find(start)?)?;
    let captures = captures_of(&mut ledger, checked)?;
    let mut crops = Vec::new();
    for report in checked.report.scenes().iter().filter(|report| report.result.status != Status::Pass) {
        let room = most - crops.len();
        if room == 0 {
            break;
        }
        let Some(Captures { before: Some(before), after: Some(after) }) = captures.get(&report.scene) else { continue };
        let found =
            report::failure_crops(report, Sides::new(before, after), room, &ledger.blobs).map_err(Refusal::Evidence)?;
        crops.extend(found.into_iter().map(|crop| (report.scene.clone(), crop)));
    }
    Ok(crops)
}

/// A check that has just run, as one HTML file.
pub fn html_report(start: &Path, checked: &Checked) -> Result<String> {
    if checked.act.is_none() {
        return Ok(html(&checked.report, None, &BTreeMap::new(), &NewBlobs::default()));
    }
    let mut ledger = Ledger::open(&Project::find(start)?)?;
    let captures = captures_of(&mut ledger, checked)?;
    Ok(html(&checked.report, checked.act, &captures, &ledger.blobs))
}
