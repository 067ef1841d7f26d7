//! Questions about the log, for the command line and the viewer. Nothing here records an act.

mod blame;
mod history;
mod inspection;
mod overview;
mod records;
mod status;

pub use self::blame::{Blamed, BlamedChange, blame};
pub use self::history::{Filter, Shown, last_acts, log_where, show};
pub(crate) use self::records::Records;
pub use self::status::{ApprovalSummary, BaselineState, CheckSummary, ProjectStatus, SceneStatus, status};
