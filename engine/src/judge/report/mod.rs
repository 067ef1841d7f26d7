//! The result of a check, as it is shown and stored.

mod check;
mod crops;
mod finding;
mod grouping;
mod lines;
mod result;
mod scene;

pub(crate) use check::PrintedReport;
pub use check::{ActiveChange, Report};
pub use crops::target_box;
pub use finding::{Finding, Mark};
pub use grouping::findings;
pub use lines::{ClauseLine, Pixels, Region, RequirementLine};
pub use result::{CheckResult, ComparisonState, SectionState};
pub(crate) use result::{Sections, Side};
pub use scene::SceneReport;
