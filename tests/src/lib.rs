//! What the end-to-end tests and the benchmarks share: a site on loopback, and a folder to run the real binary in.

pub mod bench;
mod disk;
mod forgery;
mod long_log;
mod outcome;
mod platforms;
mod shared_browser;
mod site;
mod tab;
mod trace;
mod transcript;
mod viewer;
mod workspace;

pub use disk::{Disk, Image, Loss};
pub use forgery::{Forged, zipped};
pub use long_log::Recording;
pub use outcome::Outcome;
pub use site::{Reply, Request, Site};
pub use tab::Tab;
pub use trace::Trace;
pub use transcript::{normalised, table};
pub use viewer::{Answer, Viewer};
pub use workspace::{Workspace, binary, eventually, is_thorough, repository};
