//! Getting a project ready: `init` and `doctor`.

mod doctor;
mod init;

pub use self::doctor::{Examination, doctor};
pub use self::init::{InitOptions, Initialized, SceneOrigin, init};
