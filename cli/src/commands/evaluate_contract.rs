//! `evaluate-contract`: judging a comparison by two contracts.

use std::path::PathBuf;

use observer_engine::model::status::Verdict;

use super::common::{FAILURE, SUCCESS, here};
use crate::app::Result;
use crate::app::formats::{self, EvaluationInputs};

/// Judge a comparison by a baseline contract and a change contract
#[derive(clap::Args)]
pub struct Args {
    /// The earlier observation
    #[arg(long, value_name = "DIR")]
    before: PathBuf,
    /// The later observation
    #[arg(long, value_name = "DIR")]
    after: PathBuf,
    /// Their comparison
    #[arg(long, value_name = "DIR")]
    comparison: PathBuf,
    /// The approved baseline contract
    #[arg(long, value_name = "DIR")]
    baseline: PathBuf,
    /// The saved change contract
    #[arg(long, value_name = "DIR")]
    change: PathBuf,
    /// The folder to put the evaluation in
    #[arg(long, value_name = "DIR")]
    output: String,
    /// Exit with 1 if the verdict is FAIL
    #[arg(long)]
    enforce: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let Args { before, after, comparison, baseline, change, output, enforce } = &args;
    let persisted =
        formats::evaluate_contract(here(), &EvaluationInputs { before, after, comparison, baseline, change }, output)?;
    let evaluation = &persisted.manifest;
    say!("Evaluation: {}", evaluation.evaluation_id);
    say!("Verdict: {}", evaluation.overall_verdict);
    say!("Artifact: {}", persisted.folder.display());
    say!("Clauses: {}", evaluation.clause_results.len());
    say!("Unexpected: {}", evaluation.unexpected_changes.len());
    say!("Enforced: {}", if *enforce { "yes" } else { "no" });
    Ok(if *enforce && evaluation.overall_verdict == Verdict::Fail { FAILURE } else { SUCCESS })
}
