//! `export`: writing the views somewhere else.

use std::path::PathBuf;

use super::common::{SUCCESS, project};
use super::replay::say_written;
use crate::app::{self, Point, Result};

/// Write the catalog and every manifest folder somewhere else
#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder
    dir: PathBuf,
    /// As they were at a sequence number, an act's id, or a date or time
    #[arg(long, value_name = "POINT")]
    at: Option<Point>,
}

pub fn run(args: Args) -> Result<u8> {
    say_written("Exported", &app::export(&project()?, &args.dir, args.at.as_ref())?);
    Ok(SUCCESS)
}
