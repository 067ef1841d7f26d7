//! All that a check settles before it captures: the scenes, their baselines, and what will judge them.

use std::collections::BTreeMap;

use observer_engine::change::{Change, Situation, StartBody};
use observer_engine::check::{Baseline, Blocker, BlockerCode, Terms, scope_of_flags};
use observer_engine::contract::Scope;
use observer_engine::diagnostic::Diagnostic;
use observer_engine::history::{Refusal, State};
use observer_engine::observation::Observation;
use observer_engine::project::{Alias, Config, LOCK_FILE, Lock, SceneConfig, SceneName};

use super::acceptance::Loaded;
use super::environment::{branch, nonce};
use super::ledger::Ledger;
use super::{CheckOptions, Error, Project, Result};

/// Why a check ended early.
pub(super) enum Stop {
    Blocked(Blocker),
    Interrupted,
}

impl From<Blocker> for Stop {
    fn from(blocker: Blocker) -> Self {
        Self::Blocked(blocker)
    }
}

/// Turns a failure into the blocker of the step that it happened in.
pub(super) fn or_block<T>(result: Result<T>, code: BlockerCode) -> Result<T, Stop> {
    result.map_err(|error| match error {
        Error::Interrupted => Stop::Interrupted,
        Error::Diagnostics(diagnostics) => capture_failed(&diagnostics[0]).into(),
        Error::Refused { rule, message } => BlockerCode::Rule(rule).because(message).into(),
        other => code.because(other).into(),
    })
}

pub(super) fn capture_failed(diagnostic: &Diagnostic) -> Blocker {
    BlockerCode::CandidateCaptureFailed.because(format!("{}: {}", diagnostic.code, diagnostic.message))
}

pub(super) struct Brief<'a> {
    pub config: &'a Config,
    pub options: CheckOptions,
    pub alias: Alias,
    pub ledger: Ledger,
    pub lock: Lock,
    pub acceptance: Loaded,
    /// The active one.
    pub change: Option<Change>,
    /// Of every scene, whether or not this run checks it: `--scene` must not change what a clause means.
    pub baselines: BTreeMap<&'a SceneName, Result<Baseline, Blocker>>,
    /// Those to capture.
    pub scenes: Vec<(&'a SceneName, SceneConfig)>,
    pub terms: BTreeMap<&'a SceneName, Terms>,
}

impl<'a> Brief<'a> {
    /// In a 1.x project nothing is captured without the baseline, which is then left in `resolved`.
    pub fn prepare(
        project: &Project,
        config: &'a Config,
        options: &CheckOptions,
        resolved: &mut Option<(Alias, Baseline)>,
    ) -> Result<Self, Stop> {
        let (alias, whole_page) = (Baseline::alias(config, options.alias.as_deref())?, config.sees_whole_page());
        let selected = config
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
        let baselines = ledger.read(|state| {
            config.scenes.keys().map(|name| (name, Baseline::resolve(state, config, &lock, &alias, name))).collect()
        });
        let baselines: BTreeMap<_, _> = or_block(baselines, BlockerCode::BaselineArtifactInvalid)?;
        if !whole_page {
            let only = Result::clone(&baselines[selected[0].0])?;
            only.observation(&ledger.blobs)?;
            *resolved = Some((alias.clone(), only));
        }
        let acceptance = Loaded::read(config.acceptance.as_ref(), &mut ledger)?;
        let now = Situation { config, lock: &lock, configured: &acceptance.configured };
        let active = ledger.read(|state| in_force(state, project, options, &alias, now)).and_then(|found| Ok(found?));
        let (change, request) = or_block(active, BlockerCode::BaselineArtifactInvalid)?.unzip();

        let (mut scenes, mut terms) = (Vec::new(), BTreeMap::new());
        for (name, scene) in selected {
            let baseline = baselines[name].as_ref().ok();
            let (scene, read) = match request.as_ref().zip(baseline) {
                Some((request, baseline)) => {
                    (request.scenes[name].config.clone(), request.terms(now.configured, name, baseline, &ledger.blobs))
                }
                None => (
                    baseline.map_or_else(
                        || scene.clone(),
                        |baseline| scene.following(&baseline.captured.capture.config, whole_page),
                    ),
                    now.configured.terms(name, baseline, whole_page, &ledger.blobs),
                ),
            };
            terms.insert(
                name,
                read.map_err(|problem| {
                    BlockerCode::BaselineArtifactInvalid.because(format!("{problem}; run `verify`"))
                })?,
            );
            scenes.push((name, scene));
        }
        let mut options = options.clone();
        let own_origin = request.filter(|request| request.own_origin).map(|request| request.origin);
        options.run.overrides.base_url = options.run.overrides.base_url.or(own_origin);
        Ok(Self { config, options, alias, ledger, lock, acceptance, change, baselines, scenes, terms })
    }

    pub fn observed(&self) -> Vec<(SceneName, Observation)> {
        let readable = |(scene, baseline): (&&SceneName, &Result<Baseline, Blocker>)| {
            Some(((*scene).clone(), baseline.as_ref().ok()?.observation(&self.ledger.blobs).ok()?))
        };
        self.baselines.iter().filter_map(readable).collect()
    }

    /// The clause flags, by scene.
    pub fn typed_scope(&self) -> Result<Scope, Blocker> {
        let clauses = &self.options.run.overrides.clauses;
        scope_of_flags(clauses, self.config, self.change.as_ref(), self.terms.values(), || self.observed())
    }
}

/// The change whose scope applies, if the working copy still is what it froze.
fn in_force(
    state: State,
    project: &Project,
    options: &CheckOptions,
    alias: &Alias,
    now: Situation,
) -> Result<Option<(Change, StartBody)>, Refusal> {
    let change = match &options.attempt {
        Some(attempt) => {
            let branch = branch(project.root());
            let change = state.find_change(attempt.change.as_deref(), &branch)?;
            Some(change.may_attempt(state, &branch).map(|()| change)?)
        }
        None => state.has_changes().then(|| state.active(&branch(project.root()))).flatten(),
    };
    let Some(change) = change else { return Ok(None) };
    let (request, flagged) = (state.request(&change), options.run.overrides.base_url.as_ref());
    request.may_judge(state, now, (alias, flagged), options.attempt.is_some()).map(|()| Some((change, request)))
}
