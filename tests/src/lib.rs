//! What the end-to-end tests and the benchmarks share: a site on loopback, and a folder to run the real binary in.

pub mod bench;
mod disk;
mod doctor;
mod forgery;
mod long_log;
mod site;
mod tab;
mod trace;
mod viewer;
mod workspace;

pub use disk::{Disk, Image, Loss};
pub use doctor::Programs;
pub use forgery::{Forged, zipped};
pub use long_log::Recording;
pub use site::{Reply, Request, Site};
pub use tab::Tab;
pub use viewer::{Answer, Viewer};
pub use workspace::{Outcome, Workspace, binary, eventually, is_thorough, repository};
