//! The one way from evidence to a status.

use super::contracts::{judge_by_contracts, judge_without_contracts};
use super::design::measure_design;
use super::new_page::judge_new_page;
use super::places::place_by_targets;
use super::progress::Progress;
use super::targets::{compare_targets, lost_target};
use super::whole_page::judge_whole_page;
use super::{BaselineCapture, CheckedScene, SceneCheck, unreadable_baseline};
use crate::judge::blame::changes_between;
use crate::judge::diff::SceneDiff;
use crate::judge::report::{SceneReport, SectionState, Side};
use crate::model::artifact::Stamp;
use crate::model::blob::{self, Blobs, NewBlobs};
use crate::model::bounded::listed;
use crate::model::capture::Capture;
use crate::model::clause::Term;
use crate::model::id::ActId;
use crate::model::name::Alias;
use crate::model::observation::Observation;
use crate::model::sides::Sides;
use crate::model::status::{Blocker, BlockerCode, Status};

/// A judged scene: what to show, what to record, and the blobs to store first.
pub struct SceneOutcome {
    pub report: SceneReport,
    pub record: CheckedScene,
    pub blobs: NewBlobs,
    /// The fewest clauses under which no change is unexpected, if any will do.
    pub draft: Option<Vec<Term>>,
}

impl SceneOutcome {
    /// If it passed with the baseline's very capture, drops what was derived from that, and gives the approval that
    /// stands for it. Nothing must have been asked of the scene.
    pub fn reduce_to_reference(&mut self, baseline: &Capture) -> Option<ActId> {
        if self.record.status != Status::Pass || self.record.capture.as_ref() != Some(baseline) {
            return None;
        }
        let approval = self.record.approval?;
        self.report.result.point_only_at_baseline();
        self.blobs = NewBlobs::default();
        Some(approval)
    }
}

/// Compares, evaluates and measures. Whatever cannot be read makes the scene `BLOCKED`.
pub fn judge_scene(check: &SceneCheck, blobs: &dyn Blobs, stamp: &Stamp) -> SceneOutcome {
    let mut progress = Progress::new(check, blobs, stamp);
    if let Err(blocker) = run_steps(&mut progress) {
        progress.report.result.blockers.push(blocker);
    }
    let Progress { mut report, artifacts, parts, new_blobs, draft, other_platform, .. } = progress;
    let status = status(&report);
    report.result.status = status;
    if let Some(warning) = other_platform {
        report.warnings.push(warning);
    } else if let (Ok(baseline), Ok(candidate)) = (check.baseline, check.candidate)
        && status != Status::Pass
    {
        report.warnings.extend(other_machine(Sides::new(baseline.capture, candidate)));
    }
    let record = CheckedScene {
        status,
        baseline: check.baseline.ok().map(|baseline| baseline.act),
        approval: report.approval,
        capture: check.candidate.ok().cloned(),
        artifacts,
        parts,
    };
    // No clause excuses a requirement.
    let is_excusable = status != Status::Blocked && report.result.reference.state != SectionState::Fail;
    SceneOutcome { report, record, blobs: new_blobs, draft: if is_excusable { draft } else { None } }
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

fn run_steps(progress: &mut Progress) -> Result<(), Blocker> {
    let check = progress.check;
    if let Ok(baseline) = check.baseline {
        progress.report.result.baseline = Some(Side::new(check.alias, baseline.capture));
        progress.report.approval = baseline.approval.map(|approval| approval.act);
    }
    let candidate = check.candidate.map_err(Blocker::clone)?;
    progress.report.result.candidate = Some(Side::new(&Alias::current(), candidate));
    let after: Observation = blob::manifest(progress.blobs, &candidate.manifest)
        .map_err(|problem| BlockerCode::CandidateCaptureFailed.because(problem))?;
    progress.report.note_warnings_of(&after);
    // What was not seen is never a pass.
    progress.report.review.extend(candidate.unseen.iter().cloned());
    if let Some(clauses) = &check.terms.new_page {
        return judge_new_page(progress, candidate, &after, clauses);
    }

    let baseline = check.baseline.map_err(Blocker::clone)?;
    let before: Observation =
        blob::manifest(progress.blobs, &baseline.capture.manifest).map_err(unreadable_baseline)?;
    let before = before.with_absent(&candidate.config.added).map_err(unreadable_baseline)?;
    let drift = candidate.config.drift(&baseline.capture.config);
    if check.whole_page && !drift.is_empty() {
        // Whoever approves the new config accepts the page with it, and so has to see what else differs.
        match changes_between(Sides::new(baseline.capture, candidate), None, progress.blobs, progress.stamp) {
            Ok(changes) => progress.report.set_changes(changes),
            Err(obstacle) => progress.report.warnings.push(format!("the pages were not compared: {obstacle}")),
        }
        return Err(BlockerCode::BaselineConfigDrifted.because(format!(
            "the scene's config is not the baseline's ({} changed); restore it, or look at this capture and `approve` it",
            listed(drift)
        )));
    }

    // A design is measured even if the baseline gives no verdict.
    if let Err(blocker) = judge_against_baseline(progress, baseline, candidate, Sides::new(&before, &after)) {
        progress.report.result.blockers.push(blocker);
    }
    let measured = measure_design(progress, &after);
    place_by_targets(&mut progress.report, Sides::new(&before, &after), check.whole_page);
    measured
}

fn judge_against_baseline(
    progress: &mut Progress,
    baseline: BaselineCapture,
    candidate: &Capture,
    pages: Sides<&Observation>,
) -> Result<(), Blocker> {
    let SceneCheck { alias, terms, whole_page, .. } = *progress.check;
    let comparison = compare_targets(progress, pages, candidate)?;
    let diff = SceneDiff::new(pages.before, pages.after, &comparison);
    let report = &mut progress.report;
    if whole_page || terms.configured {
        report.result.blockers.extend(diff.lost_targets().map(|name| lost_target(name, pages.after)));
    }

    let mut is_approved = baseline.approval.is_some();
    if let Some(contracts) = &terms.contracts {
        let source = &contracts.baseline.source_observation.observation_id;
        if *source == pages.before.observation_id {
            is_approved |= contracts.approved;
        } else {
            let warning =
                format!("the baseline contract was approved for observation {source}, which is not `{alias}`");
            report.warnings.push(warning);
        }
    }
    if whole_page && !is_approved {
        report.review.push(format!("`{alias}` is not approved; look at it, then run `approve {alias}`"));
    }

    if whole_page {
        judge_whole_page(progress, baseline, candidate, diff)
    } else if let Some(contracts) = &terms.contracts {
        judge_by_contracts(progress, contracts, diff)
    } else {
        judge_without_contracts(progress, baseline, diff)
    }
}

/// For captures that do not say how their platforms draw.
fn other_machine(captures: Sides<&Capture>) -> Option<String> {
    let machines = captures.map(|capture| format!("Chromium {} on {}", capture.browser, capture.platform));
    if !machines.differ() {
        return None;
    }
    let Sides { before, after } = machines;
    Some(format!(
        "the baseline was captured with {before}, and this check with {after}; that alone can change fonts and layout"
    ))
}
