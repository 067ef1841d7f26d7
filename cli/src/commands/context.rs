//! `context`: the last check's facts for a coding agent.

use std::path::PathBuf;

use observer_engine::model::name::Glob;

use super::common::{SUCCESS, project};
use super::output::say_json;
use crate::app::{self, Result};

/// Print the facts of the last check that a coding agent needs, as one bounded line of JSON
#[derive(clap::Args)]
pub struct Args {
    /// One scene of that check [default: the worst]
    #[arg(long, value_name = "SCENE")]
    scene: Option<Glob>,
    /// A JSON file of the source files that a static analysis proposes for each target
    #[arg(long, value_name = "FILE")]
    static_candidates: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<u8> {
    let candidates = args.static_candidates.as_deref().map(app::read_json).transpose()?;
    say_json(&app::context(&project()?, args.scene.as_ref(), candidates.as_ref())?);
    Ok(SUCCESS)
}
