//! Questions about the log, for the command line and the viewer. Nothing here records an act.

mod baselines;
mod blame;
mod designs;
mod history;
mod overview;
mod paging;
mod pictured;
mod records;
mod review;
mod status;

pub use self::blame::{Blamed, BlamedChange, blame};
pub use self::history::{Filter, Shown, last_acts, log_where, show};
pub(crate) use self::paging::Paging;
pub(crate) use self::records::Records;
pub use self::status::{ApprovalSummary, BaselineState, CheckSummary, ProjectStatus, SceneStatus, status};
