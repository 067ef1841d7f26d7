//! `compare`: comparing two observations.

use std::path::PathBuf;

use super::common::{SUCCESS, here};
use crate::app::{Result, formats, read_json};

/// Compare two observation folders
#[derive(clap::Args)]
pub struct Args {
    /// The earlier observation
    #[arg(long, value_name = "DIR")]
    before: PathBuf,
    /// The later observation
    #[arg(long, value_name = "DIR")]
    after: PathBuf,
    /// The folder to put the comparison in
    #[arg(long, value_name = "DIR")]
    output: String,
    /// A JSON file with the tolerance and the expected dependencies
    #[arg(long, value_name = "FILE")]
    config_file: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<u8> {
    let config = args.config_file.as_deref().map(read_json).transpose()?;
    let persisted = formats::compare(here(), &args.before, &args.after, config, &args.output)?;
    let comparison = &persisted.manifest;
    say!("Comparison: {}", comparison.comparison_id);
    say!("State: {}", comparison.comparability.state);
    say!("Artifact: {}", persisted.folder.display());
    say!("Differences: {}", comparison.differences.len());
    say!("Relationship changes: {}", comparison.relationship_changes.len());
    say!("Diagnostics: {}", comparison.diagnostics.len());
    Ok(SUCCESS)
}
