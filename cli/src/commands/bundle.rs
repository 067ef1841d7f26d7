//! `bundle`: writing the evidence as a ZIP file.

use std::path::PathBuf;

use observer_engine::model::bounded::counted;

use super::common::{SUCCESS, project};
use super::flags::JsonFlag;
use super::output::say_json;
use crate::app::{self, Result};

/// Write the evidence as a ZIP file that anyone can verify, with a page that anyone can read
#[derive(clap::Args)]
pub struct Args {
    /// The first digits of one change's id [default: the whole project]
    change: Option<String>,
    #[arg(long, value_name = "FILE.zip")]
    output: PathBuf,
    #[command(flatten)]
    format: JsonFlag,
}

pub fn run(args: Args) -> Result<u8> {
    let bundled = app::bundle(&project()?, args.change.as_deref(), &args.output)?;
    if args.format.json {
        say_json(&bundled);
    } else {
        say!("Bundle: {}", args.output.display());
        say!("Holds: {} in {}, with index.html to read", counted(bundled.acts, "act"), counted(bundled.files, "file"));
        say!("Head: {} {}", bundled.seq, bundled.hash);
    }
    Ok(SUCCESS)
}
