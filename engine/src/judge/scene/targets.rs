//! The first step: comparing the targets' boxes.

use super::Part;
use super::progress::Progress;
use crate::judge::comparison::{Comparison, Origins, compare};
use crate::judge::report::ComparisonState;
use crate::model::capture::Capture;
use crate::model::geometry::DEFAULT_TOLERANCE_PX;
use crate::model::observation::{Observation, Status};
use crate::model::sides::Sides;
use crate::model::status::{Blocker, BlockerCode};
use crate::model::target::TargetName;

/// Two pages that cannot be compared block the scene.
pub(super) fn compare_targets(
    progress: &mut Progress,
    pages: Sides<&Observation>,
    candidate: &Capture,
) -> Result<Comparison, Blocker> {
    let check = progress.check;
    let mut config = check.terms.comparison.clone().unwrap_or_default();
    if let Some(tolerance) = candidate.config.geometry_tolerance_px {
        config.geometry_tolerance_px = tolerance;
    } else if check.whole_page && config.tolerance() > DEFAULT_TOLERANCE_PX {
        return Err(BlockerCode::BaselineConfigDrifted.because(
            "`comparisonConfigFile` has a larger tolerance than was approved; set `geometryTolerancePx` in the config, \
             and `approve` again",
        ));
    }
    let origins = if check.whole_page { Origins::MayDiffer } else { Origins::MustMatch };
    progress.report.result.comparison.state = ComparisonState::Blocked;
    let comparison = compare(pages.before, pages.after, &config, origins, &progress.stamp.derive("comparison"))
        .map_err(|problem| BlockerCode::ComparisonFailed.because(problem.message))?;

    let path =
        progress.store_with_view(Part::Comparison, "comparisons", comparison.comparison_id.as_str(), &comparison);
    progress.report.result.compared(&comparison, path);
    progress.report.warnings.extend(comparison.comparability.other_origin().map(|reason| reason.message.clone()));
    if comparison.comparability.is_incomparable() {
        return Err(BlockerCode::ComparisonIncomparable.because(comparison.comparability.obstacles()));
    }
    Ok(comparison)
}

/// Why a target of the baseline could not be compared.
pub(super) fn lost_target(name: &TargetName, after: &Observation) -> Blocker {
    if after.request_config.targets.get(name).is_none() {
        BlockerCode::BaselineTargetDropped.because(format!(
            "the baseline's target `{name}` is gone from the config; restore it, or capture a new baseline"
        ))
    } else if after.status(name) == Status::Ambiguous {
        BlockerCode::TargetNotCompared
            .because(format!("`{name}` now matches several elements; make its locator more specific"))
    } else {
        BlockerCode::TargetNotCompared.because(format!("`{name}` could not be measured; check its locator"))
    }
}
