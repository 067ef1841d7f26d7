//! What the end-to-end tests and the benchmarks share: a site on loopback, and a folder to run the real binary in.

pub mod bench;
mod doctor;
mod forgery;
mod site;
mod tab;
mod viewer;
mod workspace;

pub use doctor::Programs;
pub use forgery::{Forged, zipped};
pub use site::{Reply, Request, Site};
pub use tab::Tab;
pub use viewer::{Answer, Viewer};
pub use workspace::{Outcome, Workspace, binary, eventually, repository};
