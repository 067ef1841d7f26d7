//! What can be asked about the last check without capturing again.

use std::collections::BTreeMap;
use std::path::Path;

use observer_engine::blob::NewBlobs;
use observer_engine::bounded::listed;
use observer_engine::check::{self, Crop, Report, Status, StoredScene};
use observer_engine::context::{AgentContext, StaticEvidence};
use observer_engine::diagnostic::Diagnostic;
use observer_engine::history::{Capture, LastCheck, Refusal};
use observer_engine::id::ActId;
use observer_engine::json;
use observer_engine::observation::Sourced;
use observer_engine::project::{Glob, SceneName};
use serde_json::Value;

use super::environment::{branch, stamp};
use super::ledger::Ledger;
use super::{Checked, Error, Project, Result};
use crate::render;

impl Ledger {
    /// This clone's, on this branch.
    pub(super) fn last_check(&mut self) -> Result<LastCheck> {
        let (branch, clone) = (branch(self.project.root()), self.project.clone_id()?);
        let last = self.read(|state| state.last_check(clone.as_ref()?, &branch))?;
        last.ok_or_else(|| {
            Error::project("check-not-found", format!("{}; run `check` first", Refusal::NoCheck(branch)))
        })
    }
}

/// The one scene that `glob` names among `scenes`.
pub(super) fn one_scene<'a>(scenes: impl Iterator<Item = &'a SceneName> + Clone, glob: &Glob) -> Result<&'a SceneName> {
    let problem = match scenes.clone().filter(|scene| glob.matches(scene)).collect::<Vec<_>>()[..] {
        [only] => return Ok(only),
        [] => format!("no scene matches `{glob}`; the scenes are {}", listed(scenes)),
        ref several => format!("`{glob}` matches {}; name one", listed(several)),
    };
    Err(Error::project("scene-not-found", problem))
}

/// The bounded context of one scene of the last check: the worst, unless `scene` names another.
pub fn context(
    project: &Project,
    scene: Option<&Glob>,
    static_candidates: Option<&Sourced<Value>>,
) -> Result<AgentContext> {
    let mut ledger = Ledger::open(project)?;
    let last = ledger.last_check()?;
    let report = Report::read(&last.body.report, &ledger.blobs).map_err(Refusal::Evidence)?;
    let name = scene.map_or(Ok(&report.worst().scene), |glob| one_scene(last.body.scenes.keys(), glob))?;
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

/// The baseline and the candidate of each scene of a check that has just run.
fn captures_of(ledger: &mut Ledger, checked: &Checked) -> Result<BTreeMap<SceneName, [Option<Capture>; 2]>> {
    let last = checked.act.map(|_| ledger.last_check()).transpose()?.filter(|last| Some(last.act) == checked.act);
    let scenes = last.map(|last| last.body.scenes.clone()).unwrap_or_default();
    ledger.read(|state| {
        let before = |name, act: Option<ActId>| Some(state.kept(act?, name)?.capture);
        scenes
            .iter()
            .map(|(name, scene)| (name.clone(), [before(name, scene.baseline), scene.capture.clone()]))
            .collect()
    })
}

/// Pictures of at most `most` places where a check that has just run did not pass.
pub fn failure_crops(start: &Path, checked: &Checked, most: usize) -> Result<Vec<(SceneName, Crop)>> {
    if checked.act.is_none() || checked.report.status() == Status::Pass {
        return Ok(Vec::new());
    }
    let mut ledger = Ledger::open(&Project::find(start)?)?;
    let (captures, mut crops) = (captures_of(&mut ledger, checked)?, Vec::new());
    for report in checked.report.scenes().iter().filter(|report| report.result.status != Status::Pass) {
        let (Some([Some(before), Some(after)]), room @ 1..) = (captures.get(&report.scene), most - crops.len()) else {
            continue;
        };
        let found = check::failure_crops(report, [before, after], room, &ledger.blobs).map_err(Refusal::Evidence)?;
        crops.extend(found.into_iter().map(|crop| (report.scene.clone(), crop)));
    }
    Ok(crops)
}

/// A check that has just run, as one HTML file.
pub fn html_report(start: &Path, checked: &Checked) -> Result<String> {
    if checked.act.is_none() {
        return Ok(render::html(&checked.report, None, &|_| [None, None], &NewBlobs::default()));
    }
    let mut ledger = Ledger::open(&Project::find(start)?)?;
    let captures = captures_of(&mut ledger, checked)?;
    Ok(render::html(
        &checked.report,
        checked.act,
        &|scene| captures.get(scene).cloned().unwrap_or_default(),
        &ledger.blobs,
    ))
}
