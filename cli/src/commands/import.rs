//! `import`: taking in a bundle or a project of my-frontend-observer.

use std::path::PathBuf;

use super::common::here;
use super::flags::JsonFlag;
use super::output::say_json;
use super::sync::{outcome, say_adopted};
use crate::app::{self, Result};

/// Take in a whole project's bundle, or a project of my-frontend-observer
#[derive(clap::Args)]
pub struct Args {
    /// A ZIP file, or that project's folder, which may be this one
    source: PathBuf,
    #[command(flatten)]
    format: JsonFlag,
}

pub fn run(args: Args) -> Result<u8> {
    let imported = app::import(here(), &args.source)?;
    if args.format.json {
        say_json(&imported);
    } else {
        say_adopted("Imported", &imported.adopted);
        for text in &imported.notes {
            say!("Note: {text}");
        }
    }
    Ok(outcome(&imported.adopted))
}
