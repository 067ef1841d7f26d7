//! `approve-reference`: approving an imported design.

use std::path::PathBuf;

use super::common::{SUCCESS, UNLOGGED, here};
use super::import_reference::say_applicability;
use crate::app::{Result, references};

/// Approve an imported design. The approval is a new reference, with an id of its own
#[derive(clap::Args)]
pub struct Args {
    /// The import: a folder or an id
    #[arg(long, value_name = "REFERENCE")]
    reference: PathBuf,
    /// The folder to put it in [default in a project: its evidence folder]
    #[arg(long, value_name = "DIR")]
    output: Option<String>,
    /// The reference that it replaces [default: the one that the import names]
    #[arg(long, value_name = "REFERENCE")]
    supersedes: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<u8> {
    let persisted = references::approve(here(), &args.reference, args.supersedes.as_deref(), args.output.as_deref())?;
    if persisted.act.is_none() {
        note!("{UNLOGGED}");
    }
    let reference = &persisted.manifest;
    say!("Reference: {}", reference.reference_id);
    say!("State: approved");
    say!("Artifact: {}", persisted.folder.display());
    say!("Regions: {}", reference.regions().len());
    say!("Requirements: {}", reference.requirements().len());
    say!("Adequacy: {}", reference.adequacy().status);
    say_applicability(reference);
    Ok(SUCCESS)
}
