//! `save-change-contract`: storing a hand-written change contract.

use std::path::PathBuf;

use super::common::{SUCCESS, here};
use crate::app::{Result, formats, read_json};

/// Store a hand-written change contract
#[derive(clap::Args)]
pub struct Args {
    /// The change contract
    #[arg(long, value_name = "FILE")]
    contract_file: PathBuf,
    /// The folder to put it in
    #[arg(long, value_name = "DIR")]
    output: String,
}

pub fn run(args: Args) -> Result<u8> {
    let persisted = formats::save_change_contract(here(), &read_json(&args.contract_file)?, &args.output)?;
    let contract = &persisted.manifest;
    say!("Change contract: {}", contract.contract_id);
    say!("Artifact: {}", persisted.folder.display());
    say!("Clauses: {}", contract.clauses.len());
    say!("Supersedes baseline clauses: {}", contract.clauses.iter().flat_map(|clause| clause.supersedes()).count());
    Ok(SUCCESS)
}
