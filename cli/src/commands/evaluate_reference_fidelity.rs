//! `evaluate-reference-fidelity`: measuring an observation against a design.

use std::path::PathBuf;

use observer_engine::judge::design::{FidelityState, RequirementStatus};

use super::common::{FAILURE, SUCCESS, here};
use crate::app::{self, Result, references};

/// Measure an observation against a design's requirements. It writes nothing
#[derive(clap::Args)]
pub struct Args {
    /// The design: a folder or an id
    #[arg(long, value_name = "REFERENCE")]
    reference: PathBuf,
    /// The observation
    #[arg(long, value_name = "DIR")]
    candidate: PathBuf,
    /// A JSON file {"bindings": [{"referenceRegion": ..., "runtimeTarget": ...}]}
    #[arg(long, value_name = "FILE")]
    bindings_file: Option<PathBuf>,
    /// Exit with 1 if the state is `fail`
    #[arg(long)]
    enforce: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let bindings = args.bindings_file.as_deref().map(|file| app::read_wrapped(file, "bindings")).transpose()?;
    let fidelity = references::fidelity(here(), &args.reference, &args.candidate, bindings.as_ref())?;
    say!("Reference: {}", fidelity.sides.reference_id);
    say!("Candidate: {}", fidelity.sides.candidate_observation_id);
    say!("Adequacy: {}", fidelity.adequacy.status);
    if let Some(compatibility) = &fidelity.compatibility {
        say!("Compatibility: {}", compatibility.state);
    }
    say!("State: {}", fidelity.state);
    if let Some(reason) = &fidelity.blocked_by {
        say!("Blocked by: {reason}");
    }
    let [pass, fail, unavailable] = [RequirementStatus::Pass, RequirementStatus::Fail, RequirementStatus::Unavailable]
        .map(|status| fidelity.with_status(status).count());
    say!(
        "Requirements: {} (pass: {pass}, fail: {fail}, unavailable: {unavailable})",
        fidelity.requirement_results.len()
    );
    say!("Enforced: {}", if args.enforce { "yes" } else { "no" });
    // The lines on stdout are fixed, so the details go beside them.
    let unmet = fidelity.requirement_results.iter().filter(|result| result.status != RequirementStatus::Pass);
    for result in unmet {
        note!("{}: {result}", result.status);
    }
    if let Some(obstacle) = fidelity.obstacle() {
        note!("{}: {obstacle}", if args.enforce { "warning: nothing was enforced" } else { "note" });
    }
    Ok(if args.enforce && fidelity.state == FidelityState::Fail { FAILURE } else { SUCCESS })
}
