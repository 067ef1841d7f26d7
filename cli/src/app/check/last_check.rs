//! What can be asked about the last check without capturing again.

use std::collections::BTreeMap;
use std::path::Path;

use observer_engine::history::context::{AgentContext, StaticEvidence};
use observer_engine::history::{CheckBody, Refusal, StoredScene};
use observer_engine::judge::explain::Place;
use observer_engine::judge::report::{Finding, Mark, Report};
use observer_engine::model::blob::NewBlobs;
use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::json;
use observer_engine::model::name::{Glob, SceneName};
use observer_engine::model::observation::Sourced;
use observer_engine::model::sides::{Side, Sides};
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
    let context = context_of(&mut ledger, &last.body, &report, scene)?;
    let Some(Sourced { source, value }) = static_candidates else { return Ok(context) };
    let evidence = json::typed::<StaticEvidence>(value, "$").map_err(|problem| problem.to_string());
    let attached = evidence.and_then(StaticEvidence::correlate).and_then(|correlations| context.attach(correlations));
    Ok(attached.map_err(|problem| Diagnostic::invalid(format!("{source}: {problem}")))?)
}

pub(crate) fn context_of(
    ledger: &mut Ledger,
    check: &CheckBody,
    report: &Report,
    scene: Option<&Glob>,
) -> Result<AgentContext> {
    let name = match scene {
        Some(glob) => one_scene(check.scenes.keys(), glob)?,
        None => &report.worst().scene,
    };
    let checked = &check.scenes[name];
    let baseline = ledger.read(|state| state.kept(checked.baseline?, name))?.map(|captured| captured.capture);
    let stored = StoredScene::read(checked, baseline.as_ref(), &ledger.blobs);
    let context = stored.and_then(|stored| stored.context(report.scene(name), &stamp()));
    context.map_err(|problem| Error::project("evidence-unavailable", format!("{name}: {problem}; run `check` again")))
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
            let measured = checked.report.scene(name).and_then(|report| report.result.reference.evaluated.as_ref());
            let design = measured.and_then(|it| state.reference(&it.reference_id)).map(|known| known.body.image);
            captures.insert(name.clone(), Captures { sides: Sides::new(before, scene.capture.clone()), design });
        }
        captures
    })
}

/// The place of a finding, before and after.
pub struct Crop {
    pub finding: Finding,
    /// PNG files. A side is missing if it has no capture, or if its page does not reach that far.
    pub pictures: Sides<Option<Vec<u8>>>,
}

/// Pictures of at most `most` findings of a check that has just run: what failed or, if nothing did, what was edited.
pub fn crops(start: &Path, checked: &Checked, most: usize) -> Result<Vec<Crop>> {
    if checked.act.is_none() {
        return Ok(Vec::new());
    }
    let mut ledger = Ledger::open(&Project::find(start)?)?;
    let captures = captures_of(&mut ledger, checked)?;
    let has_passed = checked.report.status() == Status::Pass;
    let mut crops: Vec<Crop> = Vec::new();
    for finding in checked.report.findings() {
        let (Some(frames), Some(captures)) = (finding.place.frames(), captures.get(&finding.scenes[0])) else {
            continue;
        };
        let is_shown = |crop: &Crop| crop.finding.place.r#box == finding.place.r#box;
        if crops.len() == most || (finding.mark == Mark::Edit && !has_passed) || crops.iter().any(is_shown) {
            continue;
        }
        let crop =
            |side| captures.sides[side].as_ref().map_or(Ok(None), |it| Place::crop(&frames[side], it, &ledger.blobs));
        let pictures = Sides::new(Side::Before, Side::After).try_map(crop).map_err(Refusal::Evidence)?;
        crops.push(Crop { finding, pictures });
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
