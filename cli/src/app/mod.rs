//! The use cases. Each joins the engine, the store and the browser, and prints nothing.
//!
//! Most take a [`Project`], or a folder at or below one. Those that capture pages also take [`Browsers`], which keeps
//! the browser between calls. All of them block.
//!
//! | To | Call |
//! |---|---|
//! | Get a baseline | [`init()`], [`capture()`], [`approve()`] |
//! | Judge the pages | [`check()`] or [`gate()`], then [`html_report`] or [`context`] |
//! | Take a request to a new baseline | [`changes`], [`annotations`], [`references`] |
//! | Read the history | [`status()`], [`log()`], [`show`], [`blame()`] |
//! | Prove it | [`verify()`], [`bundle()`], [`verify_bundle`], [`trust`] |
//! | Share and maintain the log | [`sync()`], [`import()`], [`redact()`], [`export`], [`replay()`], [`gc()`] |
//! | Work on artifact folders | [`formats`] |

// Each folder imports only from those that `tests/tests/layout/main.rs` lists before it.
mod artifacts;
mod audit;
pub mod changes;
mod check;
mod gate;
mod log;
mod project;
mod query;
mod scenes;
mod setup;
mod share;

pub use observer_store::{Checkpoint, Hash, Head};

pub use self::artifacts::formats;
pub(crate) use self::artifacts::listing;
pub use self::audit::trust;
pub use self::audit::{
    About, Anchors, Bundled, Finding, Level, Standing, Verification, bundle, verify, verify_bundle, verify_quickly,
};
pub use self::changes::{Candidate, ChangeSummary, ChangeView, NewSceneView, SceneView, draw_fidelity};
pub use self::changes::{annotations, references};
pub(crate) use self::check::approve_check;
pub use self::check::{
    Approved, AttemptOptions, CheckOptions, Checked, Crop, Proposal, ShardOutcome, approve, capture_shard, check,
    context, crops, html_report, propose_approval,
};
pub use self::gate::{GateOptions, gate, gate_shard};
pub use self::log::{Adopted, Point, Recorded, SetAside, log};
pub(crate) use self::log::{earliest_moment, latest_moment};
pub use self::project::{Error, Project, Result};
pub(crate) use self::project::{random_bytes, read_context, read_image, read_json, read_targets, read_wrapped};
pub use self::query::{
    ApprovalSummary, BaselineState, Blamed, BlamedChange, CheckSummary, Filter, ProjectStatus, SceneStatus, Shown,
    blame, last_acts, log_where, show, status,
};
pub(crate) use self::query::{Paging, Records};
pub use self::scenes::{Browsers, CapturedScene, Progress, RunOptions, Shard, capture};
pub(crate) use self::scenes::{Waiter, Watcher};
pub use self::setup::{Examination, InitOptions, Initialized, SceneOrigin, doctor, init};
pub use self::share::{
    Collected, Imported, Keep, Redacted, Synced, Unwanted, Written, export, gc, import, mend, redact, replay, sync,
};
