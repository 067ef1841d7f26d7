//! The format commands, which read and write artifact folders.
//!
//! Inside a project, each records what it writes, and its folder is a view. Outside one they are plain file tools.

use std::path::Path;

use observer_capture::Job;
use observer_engine::history::Kind;
use observer_engine::judge::comparison::{self, Comparison, ComparisonConfig, Origins};
use observer_engine::judge::contracts::{Evaluation, evaluate, review_baseline};
use observer_engine::judge::diff::SceneDiff;
use observer_engine::model::artifact::SCREENSHOT;
use observer_engine::model::contract::{Accounting, BaselineContract, ChangeContract};
use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::observation::{NetworkPolicy, Observation, RequestDraft, Sourced};
use observer_engine::model::project::HttpStatus;
use serde_json::Value;

pub use super::invocation::Persisted;
use super::invocation::{Invocation, ManifestReader, NewArtifact, output_location, typed};
use crate::app::project::{Error, Result, stamp};
use crate::app::scenes::Browsers;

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
pub fn observe(cwd: &Path, options: ObserveOptions, browsers: &mut Browsers) -> Result<Persisted<Observation>> {
    let ObserveOptions { request, policy, expected_status, accept_insecure_certs } = options;
    let request = request.normalize(&policy).map_err(Error::Diagnostics)?;
    let output = request.output_location.clone();
    let invocation = Invocation::open(cwd)?;
    let mut job = Job { accept_insecure_certs, ..Job::bare(request.clone(), policy) };
    job.scene.expected_status = expected_status;
    browsers.start()?;
    let (evidence, _) = browsers.wait(browsers.browser().capture(job, false))??;
    let manifest = Observation::new(request, &evidence.measurement, &stamp());
    let new = NewArtifact::of(&manifest.observation_id, &manifest).with_file(SCREENSHOT, evidence.screenshot);
    let (folder, act) = invocation.persist(Kind::Observe, &output, new)?;
    Ok(Persisted { manifest, folder, act, warnings: Vec::new() })
}

/// Compares two observations' folders. Incomparable ones give a manifest too.
pub fn compare(
    cwd: &Path,
    before: &Path,
    after: &Path,
    config: Option<Sourced<Value>>,
    output: &str,
) -> Result<Persisted<Comparison>> {
    let output = output_location(output)?;
    let mut invocation = Invocation::open(cwd)?;
    let config: ComparisonConfig = config.map(|file| authored(&file, typed)).transpose()?.unwrap_or_default();
    let before = invocation.read("before", before, typed)?;
    let after = invocation.read("after", after, typed)?;
    let manifest = comparison::compare(&before, &after, &config, Origins::MustMatch, &stamp())?;
    let (folder, act) =
        invocation.persist(Kind::Compare, &output, NewArtifact::of(&manifest.comparison_id, &manifest))?;
    Ok(Persisted { manifest, folder, act, warnings: Vec::new() })
}

/// Stores a hand-written baseline contract, with a warning for each clause that does not hold on its observation.
pub fn approve_baseline(
    cwd: &Path,
    observation: &Path,
    contract: &Sourced<Value>,
    output: &str,
) -> Result<Persisted<BaselineContract>> {
    let output = output_location(output)?;
    let mut invocation = Invocation::open(cwd)?;
    let manifest = authored(contract, BaselineContract::read)?;
    let warnings = review_baseline(&manifest, &invocation.read("observation", observation, typed)?)?;
    let (folder, act) =
        invocation.persist(Kind::ApproveBaseline, &output, NewArtifact::of(&manifest.baseline_id, &contract.value))?;
    Ok(Persisted { manifest, folder, act, warnings })
}

/// Stores a hand-written change contract as it was written.
pub fn save_change_contract(cwd: &Path, contract: &Sourced<Value>, output: &str) -> Result<Persisted<ChangeContract>> {
    let output = output_location(output)?;
    let invocation = Invocation::open(cwd)?;
    let manifest = authored(contract, ChangeContract::read)?;
    let (folder, act) = invocation.persist(
        Kind::SaveChangeContract,
        &output,
        NewArtifact::of(&manifest.contract_id, &contract.value),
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
    let output = output_location(output)?;
    let mut invocation = Invocation::open(cwd)?;
    let before = invocation.read("before", inputs.before, typed)?;
    let after = invocation.read("after", inputs.after, typed)?;
    let comparison = invocation.read("comparison", inputs.comparison, typed)?;
    let baseline = invocation.read("baseline", inputs.baseline, BaselineContract::read)?;
    let change = invocation.read("change", inputs.change, ChangeContract::read)?;
    let manifest =
        evaluate(&baseline, &change, SceneDiff::new(&before, &after, &comparison), Accounting::AllClauses, &stamp())?
            .manifest;
    let (folder, act) =
        invocation.persist(Kind::EvaluateContract, &output, NewArtifact::of(&manifest.evaluation_id, &manifest))?;
    Ok(Persisted { manifest, folder, act, warnings: Vec::new() })
}

fn authored<T>(file: &Sourced<Value>, read: ManifestReader<T>) -> Result<T, Diagnostic> {
    read(&file.value).map_err(|problem| Diagnostic::invalid(format!("{}: {problem}", file.source)))
}
