//! Checking pages and approving them.
//!
//! A check has three parts, which `run` joins. The `plan` says what to capture and what to judge it by, a scene source
//! yields the captures, and `judge` takes both and records the result.

mod approve;
mod baselines;
mod judge;
mod last_check;
mod options;
mod plan;
mod run;
mod shards;
mod sources;
mod stop;
mod unreviewed;

pub use self::approve::{Approved, Proposal, approve, propose_approval};
pub(crate) use self::approve::{append_approving, approve_check};
pub use self::judge::Checked;
pub(crate) use self::last_check::context_of;
pub use self::last_check::{Crop, context, crops, html_report};
pub use self::options::{AttemptOptions, CheckOptions};
pub use self::run::{ShardOutcome, capture_shard, check};
