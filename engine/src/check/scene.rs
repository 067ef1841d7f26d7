//! The status of one scene, derived from stored evidence alone.

use super::explanation::{causes_first, difference_lines};
use super::result::{MAX_ITEMS, Side};
use super::{Baseline, Blocker, BlockerCode, ClauseLine, ComparisonState, SceneReport, SectionState, Status, Terms};
use crate::artifact::Stamp;
use crate::blob::{self, Blobs, NewBlobs};
use crate::bounded::listed;
use crate::comparison::{Comparison, Origins, compare};
use crate::contract::{Accounting, BaselineContract, ChangeContract, ClauseStatus, Pair, Term, evaluate};
use crate::history::{Artifact, Capture, CheckedScene};
use crate::observation::{self, Observation};
use crate::page::ChangeLine;
use crate::project::{Alias, SceneName};

/// All that decides a scene's status.
pub struct SceneCheck<'a> {
    pub scene: &'a SceneName,
    /// Whether the rules of a 2.0.0 project apply.
    pub whole_page: bool,
    pub alias: &'a Alias,
    pub baseline: Result<&'a Baseline, &'a Blocker>,
    pub candidate: Result<&'a Capture, &'a Blocker>,
    pub terms: Option<&'a Terms>,
    /// The typed clauses that apply to this scene.
    pub clauses: &'a [Term],
}

pub struct SceneOutcome {
    pub report: SceneReport,
    pub record: CheckedScene,
    pub blobs: NewBlobs,
    /// The fewest clauses under which no change is unexpected, if any will do.
    pub draft: Option<Vec<Term>>,
}

impl SceneCheck<'_> {
    pub fn run(&self, blobs: &dyn Blobs, stamp: &Stamp) -> SceneOutcome {
        let report = SceneReport::new(self.scene, self.terms.map(|terms| &terms.block));
        let mut run = Run {
            check: self,
            blobs,
            stamp,
            report,
            artifacts: Vec::new(),
            new_blobs: NewBlobs::default(),
            draft: None,
        };
        let stopped = run.steps().err();
        let Run { mut report, artifacts, new_blobs, draft, .. } = run;
        report.result.blockers.extend(stopped);
        report.result.status = match report.result.contract.state {
            _ if !report.result.blockers.is_empty() => Status::Blocked,
            SectionState::Blocked | SectionState::NotRun => Status::Blocked,
            SectionState::Fail => Status::Fail,
            SectionState::Pass if report.review.is_empty() => Status::Pass,
            SectionState::Pass | SectionState::NotConfigured => Status::ReviewRequired,
        };
        if let (Ok(baseline), Ok(now), true) = (self.baseline, self.candidate, report.result.status != Status::Pass) {
            report.warnings.extend(other_machine(&baseline.captured.capture, now));
        }
        let baseline = self.baseline.ok().map(|baseline| baseline.captured.act);
        let record = CheckedScene {
            status: report.result.status,
            baseline,
            approval: report.approval,
            capture: self.candidate.ok().cloned(),
            artifacts,
        };
        SceneOutcome { draft: draft.filter(|_| record.status != Status::Blocked), report, record, blobs: new_blobs }
    }
}

fn other_machine(then: &Capture, now: &Capture) -> Option<String> {
    let [then, now] = [then, now].map(|capture| format!("Chromium {} on {}", capture.browser, capture.platform));
    (then != now).then(|| {
        format!(
            "the baseline was captured with {then}, and this check with {now}; that alone can change fonts and layout"
        )
    })
}

pub(super) struct Run<'a> {
    pub check: &'a SceneCheck<'a>,
    pub blobs: &'a dyn Blobs,
    pub stamp: &'a Stamp,
    pub report: SceneReport,
    pub artifacts: Vec<Artifact>,
    pub new_blobs: NewBlobs,
    pub draft: Option<Vec<Term>>,
}

impl Run<'_> {
    fn steps(&mut self) -> Result<(), Blocker> {
        let SceneCheck { alias, baseline, candidate, terms, whole_page, .. } = *self.check;
        self.report.result.baseline = baseline.ok().map(|baseline| Side::new(alias, &baseline.captured.capture));
        self.report.approval =
            baseline.ok().and_then(|baseline| baseline.approval.as_ref()).map(|approval| approval.act);
        let candidate = candidate.map_err(Clone::clone)?;
        self.report.result.candidate = Some(Side::new(&Alias::current(), candidate));
        let after: Observation = blob::manifest(self.blobs, &candidate.manifest)
            .map_err(|problem| BlockerCode::CandidateCaptureFailed.because(problem))?;
        let about_the_page = after.diagnostics.iter().filter(|diagnostic| diagnostic.target_name.is_none());
        self.report.warnings.extend(about_the_page.map(|diagnostic| diagnostic.message.clone()));

        let baseline = baseline.map_err(Clone::clone)?;
        let before = baseline.observation(self.blobs)?;
        let drift = candidate.config.drift(&baseline.captured.capture.config);
        if whole_page && !drift.is_empty() {
            let message = format!(
                "the scene's config is not the baseline's ({} changed); restore it, or look at this capture and `approve` it",
                listed(drift)
            );
            return Err(BlockerCode::BaselineConfigDrifted.because(message));
        }
        let judged = self
            .compare(&before, &after, candidate)
            .and_then(|comparison| self.judge(baseline, candidate, Pair::new(&before, &after, &comparison)));
        self.report.result.blockers.extend(judged.err());
        if terms.is_some_and(|terms| terms.block.reference.is_some()) {
            self.report.result.reference.state = SectionState::Blocked;
            return Err(BlockerCode::ReferenceEvaluationFailed
                .because("this version cannot evaluate design references; remove `acceptance.reference`"));
        }
        Ok(())
    }

    fn keep(&mut self, folder: &str, id: &str, manifest: &impl serde::Serialize) -> crate::path::RelativePath {
        let artifact = Artifact::in_evidence(
            &[folder, &format!("{}-vs-current", self.check.alias), id],
            manifest,
            &mut self.new_blobs,
        );
        self.artifacts.push(artifact.clone());
        artifact.path
    }

    fn compare(
        &mut self,
        before: &Observation,
        after: &Observation,
        candidate: &Capture,
    ) -> Result<Comparison, Blocker> {
        let mut config = self.check.terms.and_then(|terms| terms.comparison.clone()).unwrap_or_default();
        config.geometry_tolerance_px = candidate.config.geometry_tolerance_px.unwrap_or(config.geometry_tolerance_px);
        let origins = if self.check.whole_page { Origins::MayDiffer } else { Origins::MustMatch };
        self.report.result.comparison.state = ComparisonState::Blocked;
        let comparison = compare(before, after, &config, origins, &self.stamp.derive("comparison"))
            .map_err(|problem| BlockerCode::ComparisonFailed.because(problem.message))?;
        let path = self.keep("comparisons", comparison.comparison_id.as_str(), &comparison);
        self.report.result.compared(&comparison, path);
        self.report.warnings.extend(comparison.comparability.other_origin().map(|reason| reason.message.clone()));
        if comparison.comparability.is_incomparable() {
            return Err(BlockerCode::ComparisonIncomparable.because(comparison.comparability.obstacles()));
        }
        Ok(comparison)
    }

    fn judge(&mut self, baseline: &Baseline, candidate: &Capture, pair: Pair) -> Result<(), Blocker> {
        let SceneCheck { alias, terms, whole_page, .. } = *self.check;
        if whole_page || terms.is_some() {
            self.report.result.blockers.extend(pair.lost_targets().map(|name| {
                match pair.after.request_config.targets.get(name) {
                    None => BlockerCode::BaselineTargetDropped.because(format!(
                        "the baseline's target `{name}` is gone from the config; restore it, or capture a new baseline"
                    )),
                    Some(_) if pair.after.status(name) == observation::Status::Ambiguous => {
                        BlockerCode::TargetNotCompared
                            .because(format!("`{name}` now matches several elements; make its locator more specific"))
                    }
                    Some(_) => BlockerCode::TargetNotCompared
                        .because(format!("`{name}` could not be measured; check its locator")),
                }
            }));
        }
        let configured = terms.and_then(|terms| terms.contracts.as_ref());
        let source = configured.map(|(contract, _)| &contract.source_observation.observation_id);
        if let Some(other) = source.filter(|source| **source != pair.before.observation_id) {
            self.report
                .warnings
                .push(format!("the baseline contract was approved for observation {other}, which is not `{alias}`"));
        }
        let by_contract =
            source == Some(&pair.before.observation_id) && terms.is_some_and(|terms| terms.contract_approved);
        if whole_page && baseline.approval.is_none() && !by_contract {
            self.report.review.push(format!("`{alias}` is not approved; look at it, then run `approve {alias}`"));
        }
        match configured {
            _ if whole_page => self.judge_whole_page(baseline, candidate, pair),
            Some((contract, change)) => self.evaluate(contract, change, pair, Accounting::AllClauses),
            None => {
                self.explain(difference_lines(&pair.comparison.differences));
                self.report.review.push("no contract is configured, so a person must judge the differences".into());
                Ok(())
            }
        }
    }

    pub fn evaluate(
        &mut self,
        contract: &BaselineContract,
        change: &ChangeContract,
        pair: Pair,
        accounting: Accounting,
    ) -> Result<(), Blocker> {
        self.report.result.contract.state = SectionState::Blocked;
        let evaluated = evaluate(contract, change, pair, accounting, &self.stamp.derive("evaluation"))
            .map_err(|problem| BlockerCode::ContractEvaluationFailed.because(problem.message))?;
        let path = self.keep("evaluations", evaluated.manifest.evaluation_id.as_str(), &evaluated.manifest);
        self.report.result.evaluated(&evaluated, path);
        self.report.clauses = evaluated.clauses.iter().filter_map(ClauseLine::of).collect();
        self.explain(causes_first(
            &evaluated.elements,
            difference_lines(evaluated.unexpected.differences.iter().copied()),
        ));

        let results = &evaluated.manifest.clause_results;
        let open: Vec<_> = results
            .iter()
            .filter(|result| matches!(result.status, ClauseStatus::Unavailable | ClauseStatus::Conflict))
            .collect();
        // A removed target leaves its clauses without evidence. In a 2.0.0 project that is a plain failure.
        let failed = !evaluated.manifest.unexpected_changes.is_empty()
            || results.iter().any(|result| result.status == ClauseStatus::Fail);
        if open.is_empty() || (self.check.whole_page && failed) {
            return Ok(());
        }
        self.report.result.contract.state = SectionState::Blocked;
        Err(BlockerCode::ContractEvidenceUnavailable
            .because(format!("no verdict is possible on {}", listed(open.iter().map(|result| &result.clause_id)))))
    }

    fn explain(&mut self, mut changes: Vec<ChangeLine>) {
        self.report.change_count = changes.len();
        changes.truncate(MAX_ITEMS);
        self.report.changes = changes;
    }
}
