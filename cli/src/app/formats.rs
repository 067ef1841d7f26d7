//! The format commands, which read and write artifact folders.
//!
//! Inside a project, each records what it writes, and its folder is a view. Outside one they are plain file tools.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use observer_capture::{Job, Secrets};
use observer_engine::artifact::{MANIFEST, SCREENSHOT};
use observer_engine::blob::NewBlobs;
use observer_engine::comparison::{self, Comparison, ComparisonConfig, Origins};
use observer_engine::contract::{Accounting, BaselineContract, ChangeContract, Evaluation, Pair, evaluate};
use observer_engine::diagnostic::{Code, Diagnostic};
use observer_engine::history::{Artifact, Body, Decision, Kind, OutputBody, decide};
use observer_engine::id::{ActId, ArtifactId, Digest};
use observer_engine::json::{self, JsonError};
use observer_engine::observation::{NetworkPolicy, Observation, RequestDraft, Sourced};
use observer_engine::path::OutputLocation;
use observer_engine::project::{HttpStatus, SceneConfig};
use observer_store::files;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::environment::{Environment, stamp};
use super::input::read_bounded;
use super::ledger::Ledger;
use super::{Project, Result, Rig, views};

/// A manifest, and where it was written.
pub struct Persisted<T> {
    pub manifest: T,
    pub folder: PathBuf,
    /// The act that records it. Outside a project there is none.
    pub act: Option<ActId>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ObserveOptions {
    pub request: RequestDraft,
    pub policy: NetworkPolicy,
    pub expected_status: Option<HttpStatus>,
    pub accept_insecure_certs: bool,
}

pub fn observe(cwd: &Path, options: ObserveOptions, rig: &mut Rig) -> Result<Persisted<Observation>> {
    let ObserveOptions { request, policy, expected_status, accept_insecure_certs } = options;
    let request = request.normalize(&policy).map_err(super::Error::Diagnostics)?;
    let desk = Desk::open(cwd, request.output_location.as_str())?;
    let scene = SceneConfig { expected_status, ..SceneConfig::of_request(&request) };
    let job = Job {
        request: request.clone(),
        scene,
        policy,
        accept_insecure_certs,
        secrets: Secrets::default(),
        session: None,
    };
    rig.start()?;
    let evidence = rig.wait(rig.browser().capture(job, false))??;
    let manifest = Observation::new(request, &evidence.measurement, &stamp());
    let (folder, act) = desk.persist(
        Kind::Observe,
        &manifest.observation_id,
        vec![(MANIFEST, json::pretty(&manifest)), (SCREENSHOT, evidence.screenshot)],
    )?;
    Ok(Persisted { manifest, folder, act, warnings: Vec::new() })
}

pub fn compare(
    cwd: &Path,
    [before, after]: [&Path; 2],
    config: Option<Sourced<Value>>,
    output: &str,
) -> Result<Persisted<Comparison>> {
    let mut desk = Desk::open(cwd, output)?;
    let config: ComparisonConfig = config.map(|file| authored(&file, typed)).transpose()?.unwrap_or_default();
    let (before, after) = (desk.read("before", before, typed)?, desk.read("after", after, typed)?);
    let manifest = comparison::compare(&before, &after, &config, Origins::MustMatch, &stamp())?;
    let (folder, act) =
        desk.persist(Kind::Compare, &manifest.comparison_id, vec![(MANIFEST, json::pretty(&manifest))])?;
    Ok(Persisted { manifest, folder, act, warnings: Vec::new() })
}

pub fn approve_baseline(
    cwd: &Path,
    observation: &Path,
    contract: &Sourced<Value>,
    output: &str,
) -> Result<Persisted<BaselineContract>> {
    let mut desk = Desk::open(cwd, output)?;
    let manifest = authored(contract, BaselineContract::read)?;
    let warnings = manifest.review(&desk.read("observation", observation, typed)?)?;
    let (folder, act) =
        desk.persist(Kind::ApproveBaseline, &manifest.baseline_id, vec![(MANIFEST, json::pretty(&contract.value))])?;
    Ok(Persisted { manifest, folder, act, warnings })
}

pub fn save_change_contract(cwd: &Path, contract: &Sourced<Value>, output: &str) -> Result<Persisted<ChangeContract>> {
    let desk = Desk::open(cwd, output)?;
    let manifest = authored(contract, ChangeContract::read)?;
    let (folder, act) =
        desk.persist(Kind::SaveChangeContract, &manifest.contract_id, vec![(MANIFEST, json::pretty(&contract.value))])?;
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

pub fn evaluate_contract(cwd: &Path, inputs: &EvaluationInputs, output: &str) -> Result<Persisted<Evaluation>> {
    let mut desk = Desk::open(cwd, output)?;
    let (before, after) = (desk.read("before", inputs.before, typed)?, desk.read("after", inputs.after, typed)?);
    let comparison = desk.read("comparison", inputs.comparison, typed)?;
    let (baseline, change) = (
        desk.read("baseline", inputs.baseline, BaselineContract::read)?,
        desk.read("change", inputs.change, ChangeContract::read)?,
    );
    let manifest =
        evaluate(&baseline, &change, Pair::new(&before, &after, &comparison), Accounting::AllClauses, &stamp())?
            .manifest;
    let (folder, act) =
        desk.persist(Kind::EvaluateContract, &manifest.evaluation_id, vec![(MANIFEST, json::pretty(&manifest))])?;
    Ok(Persisted { manifest, folder, act, warnings: Vec::new() })
}

type Reader<T> = fn(&Value) -> Result<T, JsonError>;

fn typed<T: DeserializeOwned>(document: &Value) -> Result<T, JsonError> {
    json::typed(document, "$")
}

fn authored<T>(file: &Sourced<Value>, read: Reader<T>) -> Result<T, Diagnostic> {
    read(&file.value).map_err(|problem| Diagnostic::invalid(format!("{}: {problem}", file.source)))
}

/// One run of a format command: what it has read, and where it will write.
struct Desk {
    cwd: PathBuf,
    output: OutputLocation,
    ledger: Option<Ledger>,
    inputs: BTreeMap<String, Digest>,
    blobs: NewBlobs,
}

impl Desk {
    fn open(cwd: &Path, output: &str) -> Result<Self> {
        let output = OutputLocation::try_from(output.to_owned())
            .map_err(|invalid| Diagnostic::invalid(format!("output: {invalid}")))?;
        let ledger = Project::around(cwd).map(|project| Ledger::open(&project)).transpose()?;
        Ok(Self {
            cwd: cwd.canonicalize().unwrap_or_else(|_| cwd.into()),
            output,
            ledger,
            inputs: BTreeMap::new(),
            blobs: NewBlobs::default(),
        })
    }

    fn read<T>(&mut self, flag: &str, folder: &Path, read: Reader<T>) -> Result<T, Diagnostic> {
        let path = self.cwd.join(folder).join(MANIFEST);
        let logged = self
            .ledger
            .as_mut()
            .and_then(|ledger| ledger.logged_file(&ledger.project.relative(&path.canonicalize().ok()?)?).transpose());
        let parsed = logged.unwrap_or_else(|| read_bounded(&path)).and_then(|bytes| {
            let manifest =
                json::value(&bytes).and_then(|document| read(&document)).map_err(|problem| problem.to_string())?;
            self.inputs.insert(flag.into(), self.blobs.add(bytes));
            Ok(manifest)
        });
        parsed
            .map_err(|problem| Diagnostic::invalid(format!("--{flag}: {}: {problem}", folder.join(MANIFEST).display())))
    }

    fn persist(
        mut self,
        kind: Kind,
        id: &ArtifactId,
        contents: Vec<(&'static str, Vec<u8>)>,
    ) -> Result<(PathBuf, Option<ActId>)> {
        let parent: PathBuf = self.cwd.join(self.output.as_str()).components().collect();
        let folder = parent.join(id.as_str());
        let failed = |problem: &dyn std::fmt::Display| Diagnostic::new(Code::ArtifactWriteFailure, problem);
        if folder.exists() {
            return Err(failed(&format!(
                "{} already exists, and artifacts are never replaced; use another id or `--output`",
                folder.display()
            ))
            .into());
        }
        let Some(mut ledger) = self.ledger else {
            files::create_folder(
                &folder,
                &contents.iter().map(|(name, bytes)| (*name, bytes.as_slice())).collect::<Vec<_>>(),
            )
            .map_err(|error| failed(&error))?;
            return Ok((folder, None));
        };
        let unnamed = || {
            Diagnostic::invalid(format!(
                "output: the log cannot name {}; use a folder without `:` or `\\` in its path",
                folder.display()
            ))
        };
        let path = ledger.project.relative(&folder).ok_or_else(unnamed)?;
        std::fs::create_dir_all(&parent).map_err(|error| failed(&format!("{}: {error}", parent.display())))?;
        let artifact = Artifact::new(path, contents.into_iter().map(|(name, bytes)| (name, self.blobs.add(bytes))));
        let (context, stamp) = (ledger.context(Environment::read(ledger.project.root()))?, stamp());
        let body = Body::Output(OutputBody { artifact: artifact.clone(), inputs: self.inputs });
        let (act, _) = ledger.append(|state| {
            Ok(Decision { blobs: self.blobs.clone(), ..decide(state, &context, kind, body.clone(), &stamp)? })
        })?;
        views::show(&folder, &artifact, &ledger.blobs).map_err(|error| failed(&error))?;
        Ok((folder, Some(act)))
    }
}
