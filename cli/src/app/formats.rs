//! The format commands, which read and write artifact folders.
//!
//! Inside a project, each records what it writes, and its folder is a view. Outside one they are plain file tools.

use std::path::{Path, PathBuf};

use observer_capture::Job;
use observer_engine::artifact::{MANIFEST, SCREENSHOT};
use observer_engine::comparison::{self, Comparison, ComparisonConfig, Origins};
use observer_engine::contract::{Accounting, BaselineContract, ChangeContract, Evaluation, Pair, evaluate};
use observer_engine::diagnostic::Diagnostic;
use observer_engine::history::Kind;
use observer_engine::id::ActId;
use observer_engine::json;
use observer_engine::observation::{NetworkPolicy, Observation, RequestDraft, Sourced};
use observer_engine::project::HttpStatus;
use serde_json::Value;

use super::desk::{Desk, Reader, location, typed};
use super::environment::stamp;
use super::{Result, Rig};

/// A manifest, and where it was written.
pub struct Persisted<T> {
    pub manifest: T,
    pub folder: PathBuf,
    /// The act that records it. Outside a project there is none.
    pub act: Option<ActId>,
    pub warnings: Vec<String>,
}

/// The one page to capture, and what it may contact.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ObserveOptions {
    pub request: RequestDraft,
    pub policy: NetworkPolicy,
    /// An HTTP status of 400 or more to accept.
    pub expected_status: Option<HttpStatus>,
    pub accept_insecure_certs: bool,
}

/// Captures one page into an observation's folder.
pub fn observe(cwd: &Path, options: ObserveOptions, rig: &mut Rig) -> Result<Persisted<Observation>> {
    let ObserveOptions { request, policy, expected_status, accept_insecure_certs } = options;
    let request = request.normalize(&policy).map_err(super::Error::Diagnostics)?;
    let (output, desk) = (request.output_location.clone(), Desk::open(cwd)?);
    let mut job = Job { accept_insecure_certs, ..Job::bare(request.clone(), policy) };
    job.scene.expected_status = expected_status;
    rig.start()?;
    let evidence = rig.wait(rig.browser().capture(job, false))??;
    let manifest = Observation::new(request, &evidence.measurement, &stamp());
    let (folder, act) = desk.persist(
        Kind::Observe,
        &output,
        (&manifest.observation_id, vec![(MANIFEST, json::pretty(&manifest)), (SCREENSHOT, evidence.screenshot)]),
    )?;
    Ok(Persisted { manifest, folder, act, warnings: Vec::new() })
}

/// Compares two observations' folders. Incomparable ones give a manifest too.
pub fn compare(
    cwd: &Path,
    [before, after]: [&Path; 2],
    config: Option<Sourced<Value>>,
    output: &str,
) -> Result<Persisted<Comparison>> {
    let (output, mut desk) = (location(output)?, Desk::open(cwd)?);
    let config: ComparisonConfig = config.map(|file| authored(&file, typed)).transpose()?.unwrap_or_default();
    let (before, after) = (desk.read("before", before, typed)?, desk.read("after", after, typed)?);
    let manifest = comparison::compare(&before, &after, &config, Origins::MustMatch, &stamp())?;
    let (folder, act) =
        desk.persist(Kind::Compare, &output, (&manifest.comparison_id, vec![(MANIFEST, json::pretty(&manifest))]))?;
    Ok(Persisted { manifest, folder, act, warnings: Vec::new() })
}

/// Stores a hand-written baseline contract, with a warning for each clause that does not hold on its observation.
pub fn approve_baseline(
    cwd: &Path,
    observation: &Path,
    contract: &Sourced<Value>,
    output: &str,
) -> Result<Persisted<BaselineContract>> {
    let (output, mut desk) = (location(output)?, Desk::open(cwd)?);
    let manifest = authored(contract, BaselineContract::read)?;
    let warnings = manifest.review(&desk.read("observation", observation, typed)?)?;
    let (folder, act) = desk.persist(
        Kind::ApproveBaseline,
        &output,
        (&manifest.baseline_id, vec![(MANIFEST, json::pretty(&contract.value))]),
    )?;
    Ok(Persisted { manifest, folder, act, warnings })
}

/// Stores a hand-written change contract as it was written.
pub fn save_change_contract(cwd: &Path, contract: &Sourced<Value>, output: &str) -> Result<Persisted<ChangeContract>> {
    let (output, desk) = (location(output)?, Desk::open(cwd)?);
    let manifest = authored(contract, ChangeContract::read)?;
    let (folder, act) = desk.persist(
        Kind::SaveChangeContract,
        &output,
        (&manifest.contract_id, vec![(MANIFEST, json::pretty(&contract.value))]),
    )?;
    Ok(Persisted { manifest, folder, act, warnings: Vec::new() })
}

/// The artifact folders that an evaluation reads.
pub struct EvaluationInputs<'a> {
    pub before: &'a Path,
    pub after: &'a Path,
    pub comparison: &'a Path,
    pub baseline: &'a Path,
    pub change: &'a Path,
}

/// Judges a comparison by two contracts. `FAIL` is a verdict, and no error.
pub fn evaluate_contract(cwd: &Path, inputs: &EvaluationInputs, output: &str) -> Result<Persisted<Evaluation>> {
    let (output, mut desk) = (location(output)?, Desk::open(cwd)?);
    let (before, after) = (desk.read("before", inputs.before, typed)?, desk.read("after", inputs.after, typed)?);
    let comparison = desk.read("comparison", inputs.comparison, typed)?;
    let (baseline, change) = (
        desk.read("baseline", inputs.baseline, BaselineContract::read)?,
        desk.read("change", inputs.change, ChangeContract::read)?,
    );
    let manifest =
        evaluate(&baseline, &change, Pair::new(&before, &after, &comparison), Accounting::AllClauses, &stamp())?
            .manifest;
    let (folder, act) = desk.persist(
        Kind::EvaluateContract,
        &output,
        (&manifest.evaluation_id, vec![(MANIFEST, json::pretty(&manifest))]),
    )?;
    Ok(Persisted { manifest, folder, act, warnings: Vec::new() })
}

fn authored<T>(file: &Sourced<Value>, read: Reader<T>) -> Result<T, Diagnostic> {
    read(&file.value).map_err(|problem| Diagnostic::invalid(format!("{}: {problem}", file.source)))
}
