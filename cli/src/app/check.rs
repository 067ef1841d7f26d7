//! `check`: capturing the pages and judging them against their baselines.

use std::collections::BTreeMap;
use std::path::Path;

use observer_engine::check::{
    Baseline, Blocker, BlockerCode, RULES, Report, SceneCheck, SceneOutcome, SceneReport, Status,
};
use observer_engine::contract::{Scope, scope, shortest_wording};
use observer_engine::diagnostic::Diagnostic;
use observer_engine::history::{Body, CheckBody, CheckedScene, Kind};
use observer_engine::id::ActId;
use observer_engine::json;
use observer_engine::observation::Observation;
use observer_engine::project::{Alias, Config, LOCK_FILE, Lock, SceneName};

use super::acceptance::Loaded;
use super::environment::{Environment, nonce, stamp};
use super::ledger::Ledger;
use super::run::Run;
use super::{Error, Progress, Project, Result, Rig, RunOptions};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// What to check against, if not the default baseline.
    pub alias: Option<String>,
    pub run: RunOptions,
}

pub struct Checked {
    pub report: Report,
    /// None if the check was blocked before it captured anything.
    pub act: Option<ActId>,
}

/// Why a check ended early.
enum Stop {
    Blocked(Blocker),
    Interrupted,
}

impl From<Blocker> for Stop {
    fn from(blocker: Blocker) -> Self {
        Self::Blocked(blocker)
    }
}

/// Turns a failure into the blocker of the step that it happened in.
fn or_block<T>(result: Result<T>, code: BlockerCode) -> Result<T, Stop> {
    result.map_err(|error| match error {
        Error::Interrupted => Stop::Interrupted,
        Error::Diagnostics(diagnostics) => capture_failed(&diagnostics[0]).into(),
        other => code.because(other).into(),
    })
}

fn capture_failed(diagnostic: &Diagnostic) -> Blocker {
    BlockerCode::CandidateCaptureFailed.because(format!("{}: {}", diagnostic.code, diagnostic.message))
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
        Check::prepare(&project, config, options).and_then(|check| check.run(&mut resolved, rig, progress))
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

struct Check<'a> {
    run: Run<'a>,
    alias: Alias,
    ledger: Ledger,
    lock: Lock,
    baselines: BTreeMap<&'a SceneName, Result<Baseline, Blocker>>,
}

impl<'a> Check<'a> {
    fn prepare(project: &'a Project, config: &'a Config, options: &'a CheckOptions) -> Result<Self, Stop> {
        let alias = options.alias.as_ref().map_or(Ok(config.default_baseline.clone()), |typed| typed.parse());
        let alias = alias.map_err(|invalid| BlockerCode::BaselineAliasNotFound.because(invalid))?;
        if alias.is_current() {
            return Err(BlockerCode::BaselineAliasReserved
                .because(
                    "`current` is the last check itself, so a regression would pass the second time; name a baseline",
                )
                .into());
        }
        let scenes = config
            .select(&options.run.overrides.scenes)
            .map_err(|problem| BlockerCode::AcceptanceConfigInvalid.because(problem))?;
        let mut ledger = or_block(Ledger::open(project), BlockerCode::BaselineArtifactInvalid)?;
        let lock = or_block(project.lock(), BlockerCode::BaselineArtifactInvalid)?.unwrap_or_else(|| {
            if ledger.position().head.seq > 0 {
                tracing::warn!(
                    "{LOCK_FILE} is missing, so nothing counts as approved; restore it from git, or run `replay`"
                );
            }
            Lock::new(nonce())
        });
        let resolved = ledger.read(|state| {
            config.scenes.keys().map(|name| (name, Baseline::resolve(state, config, &lock, &alias, name))).collect()
        });
        let baselines = or_block(resolved, BlockerCode::BaselineArtifactInvalid)?;
        let scenes = scenes.into_iter().map(|(name, scene)| (name, scene.clone())).collect();
        Ok(Self {
            run: Run { project, config, options: &options.run, alias: Alias::current(), scenes },
            alias,
            ledger,
            lock,
            baselines,
        })
    }

    /// In a 1.x project, nothing is captured without a baseline, whose scenario and state the candidate then repeats.
    fn follow_only_baseline(&mut self) -> Result<Baseline, Blocker> {
        let (name, scene) = &mut self.run.scenes[0];
        let baseline = self.baselines[*name].clone()?;
        let request = baseline.observation(&self.ledger.blobs)?.request_config;
        (scene.scroll_scenario, scene.explicit_state) = (request.scroll_scenario, request.explicit_state);
        Ok(baseline)
    }

    /// Each scene's baseline, whether or not this run checks it: `--scene` must not change what a clause means.
    fn observed(&self) -> Vec<(SceneName, Observation)> {
        let readable = |(scene, baseline): (&&SceneName, &Result<Baseline, Blocker>)| {
            Some(((*scene).clone(), baseline.as_ref().ok()?.observation(&self.ledger.blobs).ok()?))
        };
        self.baselines.iter().filter_map(readable).collect()
    }

    fn scope(&self, acceptance: &Loaded) -> Result<Scope, Blocker> {
        let scoped = match self.run.options.overrides.clauses.as_slice() {
            [] => Ok(Scope::new()),
            _ if !self.run.config.sees_whole_page() => {
                Err("clause flags need a config with `schemaVersion` 2.0.0".into())
            }
            _ if acceptance.configured.has_contracts() => {
                Err("`acceptance.contract` already says what may change; leave out the flags or that block".into())
            }
            clauses => match self.observed().as_slice() {
                [] => Ok(Scope::new()), // Each scene will say that it has no baseline.
                baselines => scope(clauses, baselines),
            },
        };
        scoped.map_err(|problem| BlockerCode::ClauseInvalid.because(problem))
    }

    fn run(
        mut self,
        resolved: &mut Option<(Alias, Baseline)>,
        rig: &mut Rig,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Checked, Stop> {
        let (config, environment) = (self.run.config, Environment::read_meanwhile(self.run.project.root()));
        let whole_page = config.sees_whole_page();
        if !whole_page {
            *resolved = Some((self.alias.clone(), self.follow_only_baseline()?));
        }
        let acceptance = Loaded::read(config.acceptance.as_ref(), &mut self.ledger)?;
        let (blobs, scope) = (self.ledger.blobs.clone(), self.scope(&acceptance)?);
        let outcomes = self.run.each(rig, |scene, taken| {
            let candidate = taken.map(|(capture, _)| capture).map_err(|problem| capture_failed(&problem));
            let terms = &acceptance.configured.terms(scene);
            let check = SceneCheck {
                scene,
                whole_page,
                alias: &self.alias,
                baseline: self.baselines[scene].as_ref(),
                candidate: candidate.as_ref(),
                terms,
                clauses: scope.get(scene).map_or(&[], Vec::as_slice),
            };
            let mut outcome = check.run(&blobs, &stamp());
            blobs.store(&std::mem::take(&mut outcome.blobs))?;
            progress(Progress { scene, outcome: &outcome.record.status.to_string(), total: self.run.scenes.len() });
            Ok(outcome)
        });
        let recorded = outcomes.and_then(|outcomes| self.record(outcomes, &acceptance, environment()));
        or_block(recorded, BlockerCode::ProjectStateWriteFailure)
    }

    fn record(
        &mut self,
        outcomes: Vec<SceneOutcome>,
        acceptance: &Loaded,
        environment: Environment,
    ) -> Result<Checked> {
        let (config, overrides) = (self.run.config, &self.run.options.overrides);
        let dropped = SceneReport::of_dropped_scenes(config, &self.lock, &overrides.scenes)
            .into_iter()
            .filter(|_| self.alias == config.default_baseline);
        let unchecked = CheckedScene {
            status: Status::Blocked,
            baseline: None,
            approval: None,
            capture: None,
            artifacts: Vec::new(),
            parts: BTreeMap::new(),
        };
        let failed = outcomes.iter().any(|outcome| outcome.record.status == Status::Fail);
        let drafts: Option<Scope> = outcomes
            .iter()
            .map(|outcome| Some((outcome.report.scene.clone(), outcome.draft.clone().filter(|_| failed)?)))
            .collect();
        let draft = drafts.map(|drafts| shortest_wording(&drafts, &self.observed())).unwrap_or_default();
        let outcomes = outcomes
            .into_iter()
            .map(|outcome| (outcome.report, outcome.record))
            .chain(dropped.map(|report| (report, unchecked.clone())));
        let (scenes, reports) = outcomes.map(|(report, record)| ((report.scene.clone(), record), report)).unzip();
        let mut report = Report::new(config, overrides, reports);
        report.draft = draft;

        let context = self.ledger.context(environment)?;
        let (act, _) = self.ledger.append(&context, |decider| {
            let body = CheckBody {
                alias: self.alias.clone(),
                rules: RULES,
                overrides: overrides.clone(),
                acceptance: acceptance.record(decider)?,
                status: report.status(),
                scenes: BTreeMap::clone(&scenes),
                report: decider.blobs.add(json::compact(&report).into()),
            };
            decider.act(Kind::Check, Body::Check(body))
        })?;
        Ok(Checked { report, act: Some(act) })
    }
}
