//! `check` and `change check`: capturing the pages and judging them against their baselines.

use std::collections::BTreeMap;
use std::path::Path;

use observer_engine::change::Coordination;
use observer_engine::check::{
    ActiveChange, Baseline, BlockerCode, RULES, Report, SceneCheck, SceneOutcome, SceneReport, Status,
};
use observer_engine::contract::{Scope, shortest_wording};
use observer_engine::history::{Body, CheckBody, CheckedScene, Kind};
use observer_engine::id::ActId;
use observer_engine::json;
use observer_engine::project::{Alias, Config};

use super::brief::{Brief, Stop, capture_failed, or_block};
use super::environment::{Environment, stamp};
use super::run::Run;
use super::{Error, Progress, Project, Result, Rig, RunOptions};

/// By default, every scene is checked against the default baseline.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// What to check against, if not the default baseline.
    pub alias: Option<String>,
    pub run: RunOptions,
    /// Makes it an attempt at a change.
    pub attempt: Option<AttemptOptions>,
}

/// Which change a check is an attempt at.
#[derive(Clone, Debug, Default)]
pub struct AttemptOptions {
    /// The start of the change's id, if it is not this branch's.
    pub change: Option<String>,
    pub coordination: Option<Coordination>,
}

/// The result of a check, and the act that records it.
pub struct Checked {
    pub report: Report,
    /// None if nothing was recorded.
    pub act: Option<ActId>,
}

/// Checks the project at or above `start`. Whatever goes wrong gives `BLOCKED`; the only error is an interruption.
pub fn check(
    start: &Path,
    options: &CheckOptions,
    rig: &mut Rig,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Checked> {
    let (mut config, mut resolved) = (None, None);
    let outcome = or_block(Project::find(start), BlockerCode::ProjectNotInitialized).and_then(|project| {
        let config = config.insert(or_block(project.config(), BlockerCode::AcceptanceConfigInvalid)?);
        run(&project, config, options, &mut resolved, rig, progress)
    });
    match outcome {
        Ok(checked) => Ok(checked),
        Err(Stop::Interrupted) => Err(Error::Interrupted),
        Err(Stop::Blocked(blocker)) => {
            let baseline = resolved.as_ref().map(|(alias, baseline)| (alias, baseline));
            Ok(Checked { report: Report::blocked(config.as_ref(), baseline, blocker), act: None })
        }
    }
}

fn run(
    project: &Project,
    config: &Config,
    options: &CheckOptions,
    resolved: &mut Option<(Alias, Baseline)>,
    rig: &mut Rig,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Checked, Stop> {
    let environment = Environment::read_meanwhile(project.root());
    let mut brief = Brief::prepare(project, config, options, resolved)?;
    let options = brief.options.run.clone();
    let run = Run { project, config, options: &options, alias: Alias::current(), scenes: brief.scenes.clone() };
    let (blobs, clauses) = (brief.ledger.blobs.clone(), brief.typed_scope()?);
    let (alias, baselines, terms) = (&brief.alias, &brief.baselines, &brief.terms);
    let outcomes = run.each(rig, |scene, taken| {
        let candidate = taken.map(|(capture, _)| capture).map_err(|problem| capture_failed(&problem));
        let check = SceneCheck {
            scene,
            rules: RULES,
            whole_page: config.sees_whole_page(),
            alias,
            baseline: baselines[scene].as_ref(),
            candidate: candidate.as_ref(),
            terms: &terms[scene],
            clauses: clauses.get(scene).map_or(&[], Vec::as_slice),
        };
        let mut outcome = check.run(&blobs, &stamp());
        blobs.store(&std::mem::take(&mut outcome.blobs))?;
        progress(Progress { scene, outcome: &outcome.record.status.to_string(), total: run.scenes.len() });
        Ok(outcome)
    });
    or_block(
        outcomes.and_then(|outcomes| record(&mut brief, outcomes, environment())),
        BlockerCode::ProjectStateWriteFailure,
    )
}

fn record(brief: &mut Brief, outcomes: Vec<SceneOutcome>, environment: Environment) -> Result<Checked> {
    let (config, overrides) = (brief.config, &brief.options.run.overrides);
    let failed = brief.change.is_none() && outcomes.iter().any(|outcome| outcome.record.status == Status::Fail);
    let draft =
        |outcome: &SceneOutcome| Some((outcome.report.scene.clone(), outcome.draft.clone().filter(|_| failed)?));
    let drafts: Option<Scope> = outcomes.iter().map(draft).collect();

    let dropped = SceneReport::of_dropped_scenes(config, &brief.lock, &overrides.scenes);
    let dropped = dropped
        .into_iter()
        .filter(|_| brief.alias == config.default_baseline)
        .map(|report| (report, CheckedScene::blocked()));
    let outcomes = outcomes.into_iter().map(|outcome| (outcome.report, outcome.record)).chain(dropped);
    let (scenes, reports): (BTreeMap<_, _>, _) =
        outcomes.map(|(report, record)| ((report.scene.clone(), record), report)).unzip();
    let mut report = Report::new(config, overrides, reports);
    report.draft = drafts.map(|drafts| shortest_wording(&drafts, &brief.observed())).unwrap_or_default();
    report.change = brief.change.as_ref().map(|change| ActiveChange { id: change.id(), title: change.title.clone() });

    let context = brief.ledger.context(environment)?;
    let (act, _) = brief.ledger.append(&context, |decider| {
        let body = CheckBody {
            alias: brief.alias.clone(),
            rules: RULES,
            overrides: overrides.clone(),
            // A change has frozen the block in its own start.
            acceptance: if brief.change.is_some() {
                None
            } else {
                decider.acceptance(&brief.acceptance.configured, &brief.acceptance.blobs)?
            },
            change: brief.change.as_ref().map(|change| change.id()),
            status: report.status(),
            scenes: scenes.clone(),
            report: decider.blobs.add(json::compact(&report).into()),
        };
        let Some((change, attempt)) = brief.change.as_ref().zip(brief.options.attempt.as_ref()) else {
            return decider.act(Kind::Check, Body::Check(body.into()));
        };
        let judged = brief
            .terms
            .iter()
            .filter_map(|(scene, terms)| Some((*scene, (brief.baselines[scene].as_ref().ok()?, terms))));
        Ok(decider.attempt(change, (body, &report), &judged.collect(), attempt.coordination.as_ref())?.revision)
    })?;
    Ok(Checked { report, act: Some(act) })
}
