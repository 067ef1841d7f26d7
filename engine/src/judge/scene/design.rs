//! The last step: measuring the page against the design, if there is one.

use super::Part;
use super::progress::Progress;
use crate::judge::design::Design;
use crate::judge::report::{RequirementLine, SectionState};
use crate::model::bounded::listed;
use crate::model::observation::Observation;
use crate::model::status::{Blocker, BlockerCode};

pub(super) fn measure_design(progress: &mut Progress, page: &Observation) -> Result<(), Blocker> {
    let measured = match &progress.check.terms.design {
        None => Ok(()),
        Some(Ok(design)) => measure(progress, design, page),
        Some(Err(problem)) => Err(BlockerCode::ReferenceEvaluationFailed.because(problem)),
    };
    if measured.is_err() {
        progress.report.result.reference.state = SectionState::Blocked;
    }
    measured
}

fn measure(progress: &mut Progress, design: &Design, page: &Observation) -> Result<(), Blocker> {
    let fidelity = design.fidelity(page);
    progress.store(Part::Fidelity, &fidelity);
    progress.report.result.measured(&fidelity);
    progress.report.requirements = fidelity.requirement_results.iter().map(RequirementLine::from).collect();
    if let Some(obstacle) = fidelity.obstacle() {
        let advice = if progress.check.whole_page { "; `acceptance.scenes` says which scenes it is for" } else { "" };
        return Err(
            BlockerCode::ReferenceNotEvaluated.because(format!("the design does not apply: {obstacle}{advice}"))
        );
    }
    let undecided = &progress.report.result.reference.unavailable_requirements;
    if !undecided.is_empty() {
        let subjects = listed(undecided.iter().map(|result| &result.subject));
        return Err(BlockerCode::ReferenceEvidenceUnavailable.because(format!("no verdict is possible on {subjects}")));
    }
    Ok(())
}
