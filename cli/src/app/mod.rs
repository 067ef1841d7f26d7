//! The use cases. Each joins the engine, the store and the browser, and prints nothing.
//!
//! Most take a [`Project`], or a folder at or below one. Those that capture pages also take a [`Rig`], which keeps the
//! browser between calls. All of them block.
//!
//! | To | Call |
//! |---|---|
//! | Get a baseline | [`init()`], [`capture()`], [`approve()`] |
//! | Judge the pages | [`check()`], then [`html_report`] or [`context`] |
//! | Take a request to a new baseline | [`changes`], [`annotations`], [`references`] |
//! | Read the history | [`status()`], [`log`], [`show`], [`blame()`] |
//! | Prove it | [`verify()`], [`bundle()`], [`verify_bundle`], [`trust`] |
//! | Share and maintain the log | [`sync()`], [`import()`], [`export`], [`replay()`], [`gc()`] |
//! | Work on artifact folders | [`formats`] |

mod acceptance;
mod adopt;
pub mod annotations;
mod approve;
mod audit;
mod blame;
mod brief;
mod bundle;
mod capture;
mod change_view;
pub mod changes;
mod check;
mod desk;
mod dev_server;
mod doctor;
mod environment;
mod error;
pub mod formats;
mod gc;
mod history;
mod import;
mod init;
mod input;
mod inspection;
mod inventory;
mod last_check;
mod ledger;
mod overview;
mod project;
mod reading;
mod records;
pub mod references;
mod replay;
mod rig;
mod run;
pub(crate) mod shelf;
mod side_by_side;
mod status;
mod survey;
mod sync;
pub mod trust;
mod verify;
mod views;
mod watch;
mod workbench;

pub use adopt::{Adopted, SetAside};
pub(crate) use approve::approve_check;
pub use approve::{Approved, approve};
pub use audit::{Anchors, Finding, Level, Standing};
pub use blame::{Blamed, BlamedChange, blame};
pub use bundle::{About, Bundled, bundle, verify_bundle};
pub use capture::{CapturedScene, capture};
pub use change_view::{ChangeSummary, ChangeView, SceneView};
pub use check::{AttemptOptions, CheckOptions, Checked, check};
pub use doctor::{Examination, doctor};
pub(crate) use environment::nonce;
pub use error::{Error, Result};
pub use gc::{Collected, gc};
pub use history::{Filter, Point, Recorded, Shown, log, log_where, show};
pub use import::{Imported, import};
pub use init::{InitOptions, Initialized, init};
pub(crate) use input::{read_context, read_image, read_json, read_targets, read_wrapped};
pub use last_check::{context, failure_crops, html_report};
pub use observer_store::{Checkpoint, Hash, Head};
pub use project::Project;
pub(crate) use records::Records;
pub use replay::{Written, export, replay};
pub use rig::Rig;
pub use run::{Progress, RunOptions};
pub use side_by_side::{Candidate, draw_fidelity};
pub use status::{ApprovalSummary, BaselineState, CheckSummary, ProjectStatus, SceneStatus, status};
pub use sync::{Synced, sync};
pub use verify::{Verification, verify, verify_quickly};
pub(crate) use watch::Watcher;
