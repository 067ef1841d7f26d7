//! The check itself. It is handed captures, judges each by the plan, and records the result.
//!
//! It does not know where a capture comes from.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, UNIX_EPOCH};

use observer_engine::history::change::Change;
use observer_engine::history::{Baseline, Body, ByApproval, CheckBody, Decider, Kind, Refusal};
use observer_engine::judge::contracts::shortest_wording;
use observer_engine::judge::report::{ActiveChange, Report, SceneReport};
use observer_engine::judge::{CheckedScene, RULES, SceneCheck, SceneOutcome, Terms, judge_scene};
use observer_engine::model::bounded::listed;
use observer_engine::model::capture::Capture;
use observer_engine::model::clause::{Scope, TypedClause};
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::id::ActId;
use observer_engine::model::json;
use observer_engine::model::name::SceneName;
use observer_engine::model::status::{Rule, Status};

use super::plan::{InForce, Plan};
use super::sources::SourceFinder;
use super::stop::capture_failed;
use crate::app::log::{Ledger, StoredBlobs};
use crate::app::project::{Environment, Result, stamp};
use crate::app::scenes::{AskPage, some_were_found};

/// The result of a check, and the act that records it.
pub struct Checked {
    pub report: Report,
    /// None if nothing was recorded.
    pub act: Option<ActId>,
}

pub(super) struct Check<'a> {
    plan: &'a Plan<'a>,
    blobs: StoredBlobs,
    sources: SourceFinder,
    /// The baseline's capture of each scene that may turn out to be untouched.
    references: BTreeMap<&'a SceneName, &'a Capture>,
    judged: Mutex<BTreeMap<SceneName, Judged>>,
}

struct Judged {
    outcome: SceneOutcome,
    /// If the scene is untouched, the approval that stands for it in the act.
    reference: Option<ActId>,
}

/// The scenes as the act holds them.
#[derive(Default)]
struct Records {
    scenes: BTreeMap<SceneName, CheckedScene>,
    untouched: ByApproval,
    gone: Vec<SceneName>,
}

impl<'a> Check<'a> {
    pub fn new(plan: &'a Plan<'a>, ledger: &Ledger) -> Self {
        let plain = plan.scenes.iter().filter(|scene| scene.may_be_untouched);
        Self {
            plan,
            references: plain.filter_map(|scene| Some((&scene.name, scene.compared_with.as_ref()?))).collect(),
            blobs: ledger.blobs.clone(),
            sources: SourceFinder::new(&ledger.project),
            judged: Mutex::default(),
        }
    }

    /// Judges one scene of the plan. Scenes may come in any order, and from several threads at once.
    pub fn judge(&self, scene: &SceneName, candidate: Result<Capture, Diagnostic>, ask: AskPage) -> Result<Status> {
        let mut judged = self.outcome_of(scene, candidate)?;
        let since_1970 = |baseline: &Baseline| Duration::from_millis(baseline.captured.time.unix_ms().unsigned_abs());
        let baseline_time = self.plan.baselines.of(scene).ok().map(|baseline| UNIX_EPOCH + since_1970(baseline));
        self.sources.locate(&mut judged.outcome.report, ask, baseline_time);
        let status = judged.outcome.record.status;
        self.judged.lock().unwrap_or_else(PoisonError::into_inner).insert(scene.clone(), judged);
        Ok(status)
    }

    fn outcome_of(&self, scene: &SceneName, candidate: Result<Capture, Diagnostic>) -> Result<Judged> {
        let plan = self.plan;
        let candidate = candidate.map_err(|problem| capture_failed(&problem));
        let no_terms = Terms::default();
        let check = SceneCheck {
            scene,
            whole_page: plan.config.sees_whole_page(),
            alias: &plan.baselines.alias,
            baseline: plan.baselines.of(scene).map(Baseline::to_judge),
            candidate: candidate.as_ref(),
            terms: plan.terms.get(scene).unwrap_or(&no_terms),
            clauses: plan.typed_clauses.get(scene).map_or(&[], Vec::as_slice),
        };
        let mut outcome = judge_scene(&check, &self.blobs, &stamp());
        plan.unreviewed.hold_back(&mut outcome, plan.baselines.of(scene).ok());
        let reference = self.references.get(scene).and_then(|baseline| outcome.reduce_to_reference(baseline));
        self.blobs.store(&std::mem::take(&mut outcome.blobs))?;
        Ok(Judged { outcome, reference })
    }

    /// Records the check, or the attempt, as one act. `gone` are the scenes of the plan that no longer exist.
    pub fn record(
        mut self,
        gone: &[SceneName],
        skipped: Vec<SceneName>,
        ledger: &mut Ledger,
        environment: Environment,
    ) -> Result<Checked> {
        let plan = self.plan;
        let overrides = &plan.options.run.overrides;
        let outcomes = self.take_outcomes(gone)?;
        let draft = self.draft(&outcomes);

        let mut records = Records::default();
        let mut reports = Vec::new();
        for Judged { outcome, reference } in outcomes {
            let name = outcome.report.scene.clone();
            match reference {
                Some(approval) => records.untouched.insert(name, approval),
                None => _ = records.scenes.insert(name, outcome.record),
            }
            reports.push(outcome.report);
        }
        // A change starts only if each baseline has its scene, or is one that it drops.
        let mut dropped = Vec::new();
        if plan.baselines.alias == plan.config.default_baseline && plan.in_force.is_none() {
            dropped = SceneReport::of_dropped_scenes(plan.config, &plan.baselines.lock, &overrides.scenes);
        }
        // Of a scene that was captured once and never approved, nobody needs to hear that it is gone.
        let is_missed = |scene: &&SceneName| {
            plan.in_force.is_some()
                || plan.baselines.lock.baselines.contains_key(*scene)
                || plan.baselines.alias != plan.config.default_baseline
        };
        records.gone = gone.iter().filter(is_missed).cloned().collect();
        dropped.extend(records.gone.iter().map(|scene| SceneReport::gone(scene, plan.config.scenes[scene].source)));
        let ruling = &plan.unreviewed.ruling;
        let objected = ruling.objections.iter().filter(|(scene, _)| !plan.config.scenes.contains_key(*scene));
        for dropped in dropped.into_iter().chain(objected.map(|(scene, why)| SceneReport::dropped(scene, why))) {
            if records.scenes.insert(dropped.scene.clone(), CheckedScene::blocked()).is_none() {
                reports.push(dropped);
            }
        }
        let names = Vec::from_iter(reports.iter().map(|report| &report.scene));
        some_were_found(&overrides.scenes, &names).map_err(Refusal::Selection)?;
        let mut report = Report::new(plan.config, overrides, reports);
        report.remarks = ruling.remarks.clone();
        report.draft = draft;
        report.skipped = skipped;
        report.change = plan.in_force.map(|InForce { change, request }| ActiveChange {
            id: change.id(),
            title: change.title.clone(),
            amends: request.amends,
            drops: request.dropped_scenes.keys().cloned().collect(),
        });

        let context = ledger.context(environment)?;
        let (act, _) = ledger.append(&context, |decider| decide(decider, plan, &report, &records))?;
        Ok(Checked { report, act: Some(act) })
    }

    /// One outcome for each scene of the plan, in its order, and then for each that the run has found. A scene that was
    /// never handed in is blocked.
    fn take_outcomes(&mut self, gone: &[SceneName]) -> Result<Vec<Judged>> {
        let mut judged = std::mem::take(self.judged.get_mut().unwrap_or_else(PoisonError::into_inner));
        let mut outcomes = Vec::new();
        for scene in self.plan.scenes.iter().filter(|scene| !gone.contains(&scene.name)) {
            outcomes.push(match judged.remove(&scene.name) {
                Some(outcome) => outcome,
                None => {
                    let missing = Diagnostic::new(Code::BrowserRuntimeFailure, "this scene was not captured");
                    self.outcome_of(&scene.name, Err(missing))?
                }
            });
        }
        if self.plan.in_force.is_some() && !judged.is_empty() {
            let fact = format!("the run has found {}, which the change neither adds nor keeps", listed(judged.keys()));
            return Err(Rule::AcceptanceDrift.because(format!("{fact} (`change amend --page NAME` adds one)")).into());
        }
        outcomes.extend(judged.into_values());
        Ok(outcomes)
    }

    /// After a failure outside a change: the clauses under which every scene would pass, if there are any.
    fn draft(&self, judged: &[Judged]) -> Vec<TypedClause> {
        let outcomes = judged.iter().map(|judged| &judged.outcome);
        let has_failed = outcomes.clone().any(|outcome| outcome.record.status == Status::Fail);
        if !has_failed || self.plan.in_force.is_some() {
            return Vec::new();
        }
        let mut drafts = Scope::new();
        for outcome in outcomes {
            let Some(draft) = &outcome.draft else { return Vec::new() };
            drafts.insert(outcome.report.scene.clone(), draft.clone());
        }
        shortest_wording(&drafts, &self.plan.baselines.pages(&self.blobs), &self.blobs)
    }
}

fn decide(decider: &mut Decider, plan: &Plan, report: &Report, records: &Records) -> Result<ActId, Refusal> {
    let change = plan.in_force.map(|in_force| &in_force.change);
    let acceptance = match change {
        // A change has frozen the block in its own start.
        Some(_) => None,
        None => decider.acceptance(&plan.acceptance.configured, &plan.acceptance.blobs)?,
    };
    let body = CheckBody {
        alias: plan.baselines.alias.clone(),
        rules: RULES,
        overrides: plan.options.run.overrides.clone(),
        acceptance,
        change: change.map(Change::id),
        status: report.status(),
        scenes: records.scenes.clone(),
        untouched: records.untouched.clone(),
        gone: records.gone.clone(),
        report: decider.blobs.add(json::compact(report).into()),
    };
    let (Some(change), Some(attempt)) = (change, &plan.options.attempt) else {
        return decider.act(Kind::Check, Body::Check(body.into()));
    };
    let mut judged = BTreeMap::new();
    for (scene, terms) in &plan.terms {
        if let Ok(baseline) = plan.baselines.of(scene) {
            judged.insert(scene, (baseline, terms));
        }
    }
    Ok(decider.attempt(change, body, report, &judged, attempt.coordination.as_ref())?.revision)
}
