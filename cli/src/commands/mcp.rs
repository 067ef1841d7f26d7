//! `mcp`: serving a coding agent.

use std::path::PathBuf;

use super::common::SUCCESS;
use super::flags::BrowserFlags;
use crate::app::Result;

/// Serve a coding agent over the Model Context Protocol, on stdin and stdout
#[derive(clap::Args)]
pub struct Args {
    /// A folder of the project
    #[arg(long, value_name = "DIR", default_value = ".")]
    project: PathBuf,
    #[command(flatten)]
    browser: BrowserFlags,
}

pub fn run(args: Args) -> Result<u8> {
    crate::mcp::serve(args.project, args.browser.browsers())?;
    Ok(SUCCESS)
}
