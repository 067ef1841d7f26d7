//! The status of one scene, derived from stored evidence alone.

use std::collections::BTreeMap;

use serde::Serialize;

use super::explanation::{causes_first, difference_lines};
use super::result::{MAX_ITEMS, Side};
use super::{Baseline, Blocker, BlockerCode, ClauseLine, ComparisonState, SceneReport, SectionState, Status, Terms};
use crate::artifact::{MANIFEST, Stamp};
use crate::blob::{self, Blobs, NewBlobs};
use crate::bounded::listed;
use crate::comparison::{Comparison, DEFAULT_TOLERANCE_PX, Origins, compare};
use crate::contract::{Accounting, BaselineContract, ChangeContract, ClauseStatus, Pair, Term, evaluate};
use crate::history::{Artifact, Capture, CheckedScene, Part};
use crate::id::Digest;
use crate::json;
use crate::observation::{self, Observation, TargetName};
use crate::page::ChangeLine;
use crate::path::RelativePath;
use crate::project::{Alias, SceneName};
use crate::reference::Design;

/// All that decides a scene's status.
pub struct SceneCheck<'a> {
    pub scene: &'a SceneName,
    /// [`RULES`](super::RULES), or the version that an earlier check recorded.
    pub rules: u32,
    /// Whether the rules of a 2.0.0 project apply.
    pub whole_page: bool,
    pub alias: &'a Alias,
    pub baseline: Result<&'a Baseline, &'a Blocker>,
    pub candidate: Result<&'a Capture, &'a Blocker>,
    pub terms: &'a Terms,
    /// The typed clauses that apply to this scene.
    pub clauses: &'a [Term],
}

/// A judged scene: what to show, what to record, and the blobs to store first.
pub struct SceneOutcome {
    pub report: SceneReport,
    pub record: CheckedScene,
    pub blobs: NewBlobs,
    /// The fewest clauses under which no change is unexpected, if any will do.
    pub draft: Option<Vec<Term>>,
}

impl SceneCheck<'_> {
    /// Compares, evaluates and measures. Whatever cannot be read makes the scene `BLOCKED`.
    pub fn run(&self, blobs: &dyn Blobs, stamp: &Stamp) -> SceneOutcome {
        let report = SceneReport::new(self.scene, [self.terms.contracts.is_some(), self.terms.design.is_some()]);
        let mut run = Run {
            check: self,
            blobs,
            stamp,
            report,
            artifacts: Vec::new(),
            parts: BTreeMap::new(),
            new_blobs: NewBlobs::default(),
            draft: None,
        };
        let stopped = run.steps().err();
        let Run { mut report, artifacts, parts, new_blobs, draft, .. } = run;
        report.result.blockers.extend(stopped);
        report.result.status = status(&report);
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
            parts,
        };
        // No clause excuses a requirement.
        let excusable = record.status != Status::Blocked && report.result.reference.state != SectionState::Fail;
        SceneOutcome { draft: draft.filter(|_| excusable), report, record, blobs: new_blobs }
    }
}

/// `PASS` needs a section that passes, and nothing against it.
fn status(SceneReport { result, review, .. }: &SceneReport) -> Status {
    let any = |state| [result.contract.state, result.reference.state].contains(&state);
    if !result.blockers.is_empty() || any(SectionState::Blocked) || any(SectionState::NotRun) {
        Status::Blocked
    } else if any(SectionState::Fail) {
        Status::Fail
    } else if any(SectionState::Pass) && review.is_empty() {
        Status::Pass
    } else {
        Status::ReviewRequired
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

fn lost_target(name: &TargetName, after: &Observation) -> Blocker {
    match after.request_config.targets.get(name) {
        None => BlockerCode::BaselineTargetDropped.because(format!(
            "the baseline's target `{name}` is gone from the config; restore it, or capture a new baseline"
        )),
        Some(_) if after.status(name) == observation::Status::Ambiguous => BlockerCode::TargetNotCompared
            .because(format!("`{name}` now matches several elements; make its locator more specific")),
        Some(_) => BlockerCode::TargetNotCompared.because(format!("`{name}` could not be measured; check its locator")),
    }
}

pub(super) struct Run<'a> {
    pub check: &'a SceneCheck<'a>,
    pub blobs: &'a dyn Blobs,
    pub stamp: &'a Stamp,
    pub report: SceneReport,
    pub artifacts: Vec<Artifact>,
    pub parts: BTreeMap<Part, Digest>,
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
        let before =
            baseline.observation(self.blobs)?.with_absent(&candidate.config.added).map_err(Baseline::unreadable)?;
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
        let measured = terms.design.as_ref().map_or(Ok(()), |design| self.measure(design, &after));
        measured.inspect_err(|_| self.report.result.reference.state = SectionState::Blocked)
    }

    fn measure(&mut self, design: &Result<Design, String>, after: &Observation) -> Result<(), Blocker> {
        let fidelity =
            design.as_ref().map_err(|problem| BlockerCode::ReferenceEvaluationFailed.because(problem))?.fidelity(after);
        self.note(Part::Fidelity, &fidelity);
        self.report.result.measured(&fidelity);
        self.report.requirements = fidelity.requirement_results.iter().map(Into::into).collect();
        if let Some(obstacle) = fidelity.obstacle() {
            let advice = if self.check.whole_page { "; `acceptance.scenes` says which scenes it is for" } else { "" };
            return Err(
                BlockerCode::ReferenceNotEvaluated.because(format!("the design does not apply: {obstacle}{advice}"))
            );
        }
        match &self.report.result.reference.unavailable_requirements[..] {
            [] => Ok(()),
            open => Err(BlockerCode::ReferenceEvidenceUnavailable
                .because(format!("no verdict is possible on {}", listed(open.iter().map(|result| &result.subject))))),
        }
    }

    fn note(&mut self, part: Part, document: &impl Serialize) -> Digest {
        *self.parts.entry(part).insert_entry(self.new_blobs.add(json::pretty(document))).get()
    }

    /// Notes a manifest that also has a view.
    fn keep(&mut self, part: Part, folder: &str, id: &str, manifest: &impl Serialize) -> RelativePath {
        let path = RelativePath::in_evidence(&[folder, &format!("{}-vs-current", self.check.alias), id]);
        let digest = self.note(part, manifest);
        self.artifacts.push(Artifact::new(path.clone(), [(MANIFEST, digest)]));
        path
    }

    fn compare(
        &mut self,
        before: &Observation,
        after: &Observation,
        candidate: &Capture,
    ) -> Result<Comparison, Blocker> {
        let mut config = self.check.terms.comparison.clone().unwrap_or_default();
        config.geometry_tolerance_px = candidate.config.geometry_tolerance_px.unwrap_or(config.geometry_tolerance_px);
        if self.check.whole_page
            && candidate.config.geometry_tolerance_px.is_none()
            && config.tolerance() > DEFAULT_TOLERANCE_PX
        {
            return Err(BlockerCode::BaselineConfigDrifted.because(
                "`comparisonConfigFile` has a larger tolerance than was approved; set `geometryTolerancePx` in the config, and `approve` again",
            ));
        }
        let origins = if self.check.whole_page { Origins::MayDiffer } else { Origins::MustMatch };
        self.report.result.comparison.state = ComparisonState::Blocked;
        let comparison = compare(before, after, &config, origins, &self.stamp.derive("comparison"))
            .map_err(|problem| BlockerCode::ComparisonFailed.because(problem.message))?;
        let path = self.keep(Part::Comparison, "comparisons", comparison.comparison_id.as_str(), &comparison);
        self.report.result.compared(&comparison, path);
        self.report.warnings.extend(comparison.comparability.other_origin().map(|reason| reason.message.clone()));
        if comparison.comparability.is_incomparable() {
            return Err(BlockerCode::ComparisonIncomparable.because(comparison.comparability.obstacles()));
        }
        Ok(comparison)
    }

    fn judge(&mut self, baseline: &Baseline, candidate: &Capture, pair: Pair) -> Result<(), Blocker> {
        let SceneCheck { alias, terms, whole_page, .. } = *self.check;
        if whole_page || terms.configured {
            self.report.result.blockers.extend(pair.lost_targets().map(|name| lost_target(name, pair.after)));
        }
        let configured = terms.contracts.as_ref();
        let source = configured.map(|contracts| &contracts.baseline.source_observation.observation_id);
        if let Some(other) = source.filter(|source| **source != pair.before.observation_id) {
            self.report
                .warnings
                .push(format!("the baseline contract was approved for observation {other}, which is not `{alias}`"));
        }
        let by_contract =
            source == Some(&pair.before.observation_id) && configured.is_some_and(|contracts| contracts.approved);
        if whole_page && baseline.approval.is_none() && !by_contract {
            self.report.review.push(format!("`{alias}` is not approved; look at it, then run `approve {alias}`"));
        }
        match configured {
            _ if whole_page => self.judge_whole_page(baseline, candidate, pair),
            Some(contracts) => self.evaluate(&contracts.baseline, &contracts.change, pair, contracts.accounting),
            None => {
                self.explain(difference_lines(&pair.comparison.differences));
                if terms.design.is_none() {
                    self.report.review.push("no contract is configured, so a person must judge the differences".into());
                } else if let Some(approval) = &baseline.approval {
                    let approved: BaselineContract =
                        approval.contract.read(self.blobs).map_err(Baseline::unreadable)?;
                    self.report.review.extend(
                        approved.doubts(pair.after).into_iter().map(|doubt| format!("the approved baseline's {doubt}")),
                    );
                }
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
        self.note(Part::BaselineContract, contract);
        self.note(Part::ChangeContract, change);
        let path =
            self.keep(Part::Evaluation, "evaluations", evaluated.manifest.evaluation_id.as_str(), &evaluated.manifest);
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
