//! All that a check settles before anything is captured: what to capture, and what to judge it by.

use std::collections::BTreeMap;

use observer_engine::history::change::{Change, Situation, StartBody};
use observer_engine::history::{AcceptanceBody, Refusal, State, scope_of_flags};
use observer_engine::judge::Terms;
use observer_engine::model::clause::Scope;
use observer_engine::model::name::SceneName;
use observer_engine::model::project::Config;
use observer_engine::model::status::BlockerCode;

use super::baselines::Baselines;
use super::options::CheckOptions;
use super::stop::{Stop, or_block};
use super::unreviewed::Unreviewed;
use crate::app::log::{Ledger, LoadedAcceptance};
use crate::app::project::{Project, Result, branch, is_ci};
use crate::app::scenes::WantedScene;

pub(super) struct Plan<'a> {
    pub config: &'a Config,
    pub baselines: &'a Baselines,
    /// As they were given, but with the origin that the change froze.
    pub options: CheckOptions,
    pub acceptance: LoadedAcceptance,
    /// The change whose scope applies.
    pub in_force: Option<&'a InForce>,
    /// The scenes to capture, in the order of the config.
    pub scenes: Vec<WantedScene>,
    /// What the change or the config asks of each of those.
    pub terms: BTreeMap<SceneName, Terms>,
    /// What the clause flags ask of each scene.
    pub typed_clauses: Scope,
    pub unreviewed: Unreviewed,
}

impl<'a> Plan<'a> {
    pub fn new(
        config: &'a Config,
        baselines: &'a Baselines,
        in_force: Option<&'a InForce>,
        options: &CheckOptions,
        ledger: &mut Ledger,
    ) -> Result<Self, Stop> {
        let acceptance = LoadedAcceptance::read(config.acceptance.as_ref(), ledger)?;
        let now = Situation { config, lock: &baselines.lock, configured: &acceptance.configured };
        let request = in_force.map(|in_force| &in_force.request);
        if let Some(request) = request {
            let origin_of_flag = options.run.overrides.base_url.as_ref();
            let is_attempt = options.attempt.is_some();
            let current =
                ledger.read(|state| request.may_judge(state, now, &baselines.alias, origin_of_flag, is_attempt));
            or_block(current.and_then(|current| Ok(current?)), BlockerCode::BaselineArtifactInvalid)?;
        }
        let frozen = request.map(StartBody::configs).unwrap_or_default();

        let mut scenes = Vec::new();
        let mut terms = BTreeMap::new();
        let whole_page = config.sees_whole_page();
        for name in &baselines.selected {
            let baseline = baselines.of(name).ok();
            let scene_config = match (frozen.get(name), baseline) {
                (Some(&frozen), _) => frozen.with_texts_of(&config.scenes[name]),
                (None, Some(baseline)) => config.scenes[name].following(&baseline.captured.capture.config, whole_page),
                (None, None) => config.scenes[name].clone(),
            };
            let scene_terms = match request {
                Some(request) => request.terms(now.configured, name, baseline, &ledger.blobs),
                None => now.configured.terms(name, baseline, whole_page, &ledger.blobs),
            };
            let scene_terms = scene_terms
                .map_err(|problem| BlockerCode::BaselineArtifactInvalid.because(format!("{problem}; run `verify`")))?;
            let compared_with = baseline.map(|baseline| baseline.captured.capture.clone());
            scenes.push(WantedScene {
                name: name.clone(),
                config: scene_config,
                compared_with,
                may_be_untouched: false,
            });
            terms.insert(name.clone(), scene_terms);
        }

        let unreviewed = match &options.ruling {
            Some(ruling) => Unreviewed::of_gate(ruling.clone()),
            None if options.attempt.is_none() && is_ci() => {
                let branch = branch(ledger.project.root());
                or_block(
                    ledger.read(|state| Unreviewed::in_ci(state, now, &branch)),
                    BlockerCode::BaselineArtifactInvalid,
                )?
            }
            None => Unreviewed::default(),
        };
        let mut options = options.clone();
        if let Some(request) = request
            && request.own_origin
        {
            options.run.overrides.base_url.get_or_insert(request.origin.clone());
        }
        let flags = &options.run.overrides.clauses;
        let change = in_force.map(|in_force| &in_force.change);
        let pages = || baselines.pages(&ledger.blobs);
        let typed_clauses = scope_of_flags(flags, config, change, terms.values(), pages, &ledger.blobs)?;
        if whole_page && acceptance.configured.body == AcceptanceBody::default() {
            for scene in &mut scenes {
                scene.may_be_untouched = terms[&scene.name].ask_nothing()
                    && typed_clauses.get(&scene.name).is_none_or(Vec::is_empty)
                    && baselines.of(&scene.name).is_ok_and(|baseline| baseline.approval.is_some());
            }
        }
        Ok(Self { config, baselines, options, acceptance, in_force, scenes, terms, typed_clauses, unreviewed })
    }
}

/// The change whose scope applies, with what it froze.
pub(super) struct InForce {
    pub change: Change,
    pub request: StartBody,
}

impl InForce {
    pub fn find(state: State, project: &Project, options: &CheckOptions) -> Result<Option<Self>, Refusal> {
        let change = match &options.attempt {
            Some(attempt) => {
                let branch = branch(project.root());
                let change = state.find_change(attempt.change.as_deref(), &branch)?;
                change.may_attempt(state, &branch)?;
                Some(change)
            }
            None if state.has_changes() && options.ruling.is_none() => state.active(&branch(project.root())),
            // git is not asked for the branch when there is no change to find.
            None => None,
        };
        let request = |change: &Change| match project.lock() {
            Ok(Some(lock)) => change.request_in_force(state, &lock),
            // The plan says what is wrong with the lock file.
            Ok(None) | Err(_) => state.request(change),
        };
        Ok(change.map(|change| Self { request: request(&change), change }))
    }
}
