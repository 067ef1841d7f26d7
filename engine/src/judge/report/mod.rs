//! The result of a check, as it is shown and stored.

mod check;
mod crops;
mod lines;
mod result;
mod scene;

pub(crate) use check::PrintedReport;
pub use check::{ActiveChange, Report};
pub use crops::{Crop, failure_crops, failure_places, target_box};
pub use lines::{ClauseLine, Pixels, Region, RequirementLine};
pub use result::{CheckResult, ComparisonState, SectionState};
pub(crate) use result::{Sections, Side};
pub use scene::SceneReport;
