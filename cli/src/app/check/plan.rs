//! All that a check settles before anything is captured: what to capture, and what to judge it by.

use std::collections::BTreeMap;

use observer_engine::history::change::{Change, Situation, StartBody};
use observer_engine::history::{Refusal, State, scope_of_flags};
use observer_engine::judge::Terms;
use observer_engine::model::clause::Scope;
use observer_engine::model::name::{Alias, SceneName};
use observer_engine::model::project::Config;
use observer_engine::model::status::BlockerCode;

use super::baselines::Baselines;
use super::options::CheckOptions;
use super::stop::{Stop, or_block};
use crate::app::log::{Ledger, LoadedAcceptance};
use crate::app::project::{Project, Result, branch};
use crate::app::scenes::WantedScene;

pub(super) struct Plan<'a> {
    pub config: &'a Config,
    pub baselines: &'a Baselines,
    /// As they were given, but with the origin that the change froze.
    pub options: CheckOptions,
    pub acceptance: LoadedAcceptance,
    /// The change whose scope applies.
    pub change: Option<Change>,
    /// The scenes to capture, in the order of the config.
    pub scenes: Vec<WantedScene>,
    /// What the change or the config asks of each of those.
    pub terms: BTreeMap<SceneName, Terms>,
    /// What the clause flags ask of each scene.
    pub typed_clauses: Scope,
}

impl<'a> Plan<'a> {
    pub fn new(
        config: &'a Config,
        baselines: &'a Baselines,
        options: &CheckOptions,
        ledger: &mut Ledger,
    ) -> Result<Self, Stop> {
        let acceptance = LoadedAcceptance::read(config.acceptance.as_ref(), ledger)?;
        let now = Situation { config, lock: &baselines.lock, configured: &acceptance.configured };
        let project = ledger.project.clone();
        let found = ledger.read(|state| change_in_force(state, &project, options, &baselines.alias, now));
        let in_force = or_block(found.and_then(|found| Ok(found?)), BlockerCode::BaselineArtifactInvalid)?;
        let (change, request) = in_force.unzip();

        let mut scenes = Vec::new();
        let mut terms = BTreeMap::new();
        let whole_page = config.sees_whole_page();
        for name in &baselines.selected {
            let baseline = baselines.of(name).ok();
            let scene_config = match (&request, baseline) {
                (Some(request), Some(_)) => request.scenes[name].config.clone(),
                (None, Some(baseline)) => config.scenes[name].following(&baseline.captured.capture.config, whole_page),
                (_, None) => config.scenes[name].clone(),
            };
            let scene_terms = match (&request, baseline) {
                (Some(request), Some(baseline)) => request.terms(now.configured, name, baseline, &ledger.blobs),
                _ => now.configured.terms(name, baseline, whole_page, &ledger.blobs),
            };
            let scene_terms = scene_terms
                .map_err(|problem| BlockerCode::BaselineArtifactInvalid.because(format!("{problem}; run `verify`")))?;
            let compared_with = baseline.and_then(|baseline| baseline.captured.capture.snapshot);
            scenes.push(WantedScene { name: name.clone(), config: scene_config, compared_with });
            terms.insert(name.clone(), scene_terms);
        }

        let mut options = options.clone();
        if let Some(request) = request
            && request.own_origin
        {
            options.run.overrides.base_url.get_or_insert(request.origin);
        }
        let flags = &options.run.overrides.clauses;
        let observations = || baselines.observations(&ledger.blobs);
        let typed_clauses = scope_of_flags(flags, config, change.as_ref(), terms.values(), observations)?;
        Ok(Self { config, baselines, options, acceptance, change, scenes, terms, typed_clauses })
    }
}

/// The change whose scope applies, with its request. It is refused unless the working copy still is what it froze.
fn change_in_force(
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
            change.may_attempt(state, &branch)?;
            Some(change)
        }
        None if state.has_changes() => state.active(&branch(project.root())),
        // git is not asked for the branch when there is no change to find.
        None => None,
    };
    let Some(change) = change else { return Ok(None) };
    let request = state.request(&change);
    let origin_of_flag = options.run.overrides.base_url.as_ref();
    request.may_judge(state, now, alias, origin_of_flag, options.attempt.is_some())?;
    Ok(Some((change, request)))
}
