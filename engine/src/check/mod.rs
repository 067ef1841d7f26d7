//! The check: one scene's capture against its baseline, and the result of all scenes.

mod baseline;
mod blame;
mod crops;
mod explanation;
mod flags;
mod report;
mod result;
mod scene;
mod status;
mod stored;
mod terms;
mod whole_page;

pub use baseline::Baseline;
pub use blame::changes_between;
pub use crops::{Crop, failure_crops, failure_places, target_box};
pub use explanation::{ClauseLine, Pixels, Region, RequirementLine};
pub use flags::scope_of_flags;
pub(crate) use report::PrintedReport;
pub use report::{ActiveChange, Report, SceneReport};
pub use result::{CheckResult, ComparisonState, SectionState};
pub use scene::{SceneCheck, SceneOutcome};
pub use status::{Blocker, BlockerCode, Status};
pub use stored::StoredScene;
pub(crate) use terms::Contracts;
pub use terms::{Configured, Terms};

/// The version of the rules that turn evidence into a status. Raise it when the same evidence could get another.
///
/// Version 2 looks at pictures that moved or changed their size, takes no move for new content, counts the spaces
/// between words, allows for the browser's rounding in images and overlaps, and lets a drawing scale itself to
/// its new size.
pub const RULES: u32 = 2;
