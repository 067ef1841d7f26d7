//! What every command needs: its exit codes, and the folder that it runs in.

use std::path::Path;

use crate::app::{Project, Result};

pub const SUCCESS: u8 = 0;
pub const FAILURE: u8 = 1;
pub const INTERRUPTED: u8 = 130;

/// What an approval says when it is made outside a project.
pub const UNLOGGED: &str = "note: this is not a project, so no log holds this approval; `init` makes one";

pub fn here() -> &'static Path {
    Path::new(".")
}

/// The project in this folder or above it.
pub fn project() -> Result<Project> {
    Project::find(here())
}
