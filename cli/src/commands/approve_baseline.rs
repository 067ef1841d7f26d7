//! `approve-baseline`: storing a hand-written baseline contract.

use std::path::PathBuf;

use super::common::{SUCCESS, UNLOGGED, here};
use crate::app::{Result, formats, read_json};

/// Approve a hand-written baseline contract for one observation
#[derive(clap::Args)]
pub struct Args {
    /// The observation that it was written for
    #[arg(long, value_name = "DIR")]
    observation: PathBuf,
    /// The baseline contract
    #[arg(long, value_name = "FILE")]
    contract_file: PathBuf,
    /// The folder to put it in
    #[arg(long, value_name = "DIR")]
    output: String,
}

pub fn run(args: Args) -> Result<u8> {
    let persisted =
        formats::approve_baseline(here(), &args.observation, &read_json(&args.contract_file)?, &args.output)?;
    for warning in &persisted.warnings {
        note!("warning: {warning}");
    }
    if persisted.act.is_none() {
        note!("{UNLOGGED}");
    }
    let contract = &persisted.manifest;
    say!("Baseline: {}", contract.baseline_id);
    say!("State: approved");
    say!("Artifact: {}", persisted.folder.display());
    say!("Clauses: {}", contract.clauses.len());
    say!("Supersedes: {}", contract.supersedes_baseline_id.as_ref().map_or("none", |id| id.as_str()));
    Ok(SUCCESS)
}
