//! What a scene is judged by, and what a hand-written `acceptance` block makes of that.

use serde_json::Value;

use super::{Baseline, Blocker, BlockerCode};
use crate::artifact::MANIFEST;
use crate::blob::{Blobs, NewBlobs};
use crate::comparison::ComparisonConfig;
use crate::contract::{Accounting, BaselineContract, ChangeContract};
use crate::history::{AcceptanceBody, Artifact, Body, Decider, Kind, Refusal};
use crate::id::ActId;
use crate::json::{self, JsonError};
use crate::path::RelativePath;
use crate::project::{Acceptance, SceneName};
use crate::reference::{Binding, Design, Reference};

/// What one scene is judged by, apart from clause flags.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// Whether anyone has said what acceptance means.
    pub(crate) configured: bool,
    pub(crate) comparison: Option<ComparisonConfig>,
    pub(crate) contracts: Option<Contracts>,
    /// The design, or why its bindings do not fit it.
    pub(crate) design: Option<Result<Design, String>>,
}

/// The two contracts that a scene is evaluated with.
#[derive(Clone, Debug)]
pub struct Contracts {
    pub(crate) baseline: BaselineContract,
    pub(crate) change: ChangeContract,
    pub(crate) accounting: Accounting,
    /// Whether the log holds the `approve-baseline` that wrote the baseline contract.
    pub(crate) approved: bool,
}

/// An `acceptance` block with its files read. The default is a config without one.
#[derive(Clone, Debug, Default)]
pub struct Configured {
    pub body: AcceptanceBody,
    terms: Terms,
}

impl Configured {
    /// `blobs` has the block's files. `approved` says whether the log holds its baseline contract's approval.
    pub fn read(body: AcceptanceBody, approved: bool, blobs: &dyn Blobs) -> Result<Self, Blocker> {
        let (block, files) = (&body.block, Files { body: &body, blobs });
        let comparison =
            block.comparison_config_file.as_ref().map(|path| files.read(path, comparison_config)).transpose()?;
        let contracts = block.contract.as_ref().map(|paths| {
            let baseline = files.read(&paths.baseline_artifact.child(MANIFEST), BaselineContract::read)?;
            let change = files.read(&paths.change_artifact.child(MANIFEST), ChangeContract::read)?;
            change.suits(&baseline).map_err(|problem| BlockerCode::AcceptanceConfigInvalid.because(problem))?;
            Ok(Contracts { baseline, change, accounting: Accounting::AllClauses, approved })
        });
        let contracts = contracts.transpose()?;
        let design = block.reference.as_ref().map(|paths| {
            let folder = &paths.approved_artifact;
            let reference: Reference = files.read(&folder.child(MANIFEST), |document| json::typed(document, "$"))?;
            if !reference.is_approved() {
                let message =
                    format!("{folder} is only imported; run `approve-reference`, and name the folder that it writes");
                return Err(BlockerCode::ReferenceNotApproved.because(message));
            }
            let bindings = paths.bindings_file.as_ref().map(|path| files.read(path, Binding::read_list)).transpose()?;
            Ok(Design::new(reference, bindings.unwrap_or_default()))
        });
        let terms =
            Terms { configured: *block != Acceptance::default(), comparison, contracts, design: design.transpose()? };
        Ok(Self { body, terms })
    }

    /// The baseline contract that the block names, whatever the scene.
    pub fn written_baseline(&self) -> Option<&BaselineContract> {
        self.terms.contracts.as_ref().map(|contracts| &contracts.baseline)
    }

    fn is_retired(&self, baseline: Option<&Baseline>) -> bool {
        baseline
            .and_then(|baseline| baseline.approval.as_ref()?.retires)
            .is_some_and(|digest| digest == self.body.digest())
    }

    /// What the block itself says of a scene. A landing retires its contracts until it is edited.
    pub(crate) fn written(&self, scene: &SceneName, baseline: Option<&Baseline>) -> Terms {
        let covered = self.body.block.scenes.as_ref().is_none_or(|glob| glob.matches(scene));
        let terms = if covered { self.terms.clone() } else { Terms::default() };
        Terms { contracts: terms.contracts.filter(|_| !self.is_retired(baseline)), ..terms }
    }

    pub(crate) fn baseline_contract(&self, scene: &SceneName, baseline: &Baseline) -> Option<Artifact> {
        self.written(scene, Some(baseline)).contracts?;
        let folder = &self.body.block.contract.as_ref()?.baseline_artifact;
        Some(Artifact::new(folder.clone(), [(MANIFEST, *self.body.files.get(&folder.child(MANIFEST))?)]))
    }

    /// What judges a scene while no change is active. Once one has landed, a 1.x project too must stay as approved.
    pub fn terms(
        &self,
        scene: &SceneName,
        baseline: Option<&Baseline>,
        whole_page: bool,
        blobs: &dyn Blobs,
    ) -> Result<Terms, String> {
        let terms = self.written(scene, baseline);
        let Some(approval) =
            baseline.and_then(|it| it.approval.as_ref()).filter(|_| !whole_page && self.is_retired(baseline))
        else {
            return Ok(terms);
        };
        let baseline = approval.contract.read(blobs)?;
        let change = ChangeContract::new(&baseline, Vec::new());
        let contracts = Contracts { baseline, change, accounting: Accounting::ChangeClauses, approved: true };
        Ok(Terms { configured: true, contracts: Some(contracts), ..terms })
    }
}

impl Decider<'_> {
    /// The act that holds a block, which is recorded now if the last on this branch differs. `files` has its files.
    pub fn acceptance(
        &mut self,
        Configured { body, .. }: &Configured,
        files: &NewBlobs,
    ) -> Result<Option<ActId>, Refusal> {
        let last = self.state().acceptance(&self.context.branch);
        let is_empty = *body == AcceptanceBody::default();
        let act = if last.as_ref().map_or(is_empty, |last| last.body == *body) {
            last.map(|last| last.act)
        } else {
            self.blobs.0.extend(files.0.clone());
            Some(self.act(Kind::Acceptance, Body::Acceptance(body.clone()))?)
        };
        Ok(act.filter(|_| !is_empty))
    }
}

struct Files<'a> {
    body: &'a AcceptanceBody,
    blobs: &'a dyn Blobs,
}

impl Files<'_> {
    fn read<T>(&self, path: &RelativePath, read: fn(&Value) -> Result<T, JsonError>) -> Result<T, Blocker> {
        let digest = self.body.files.get(path).ok_or_else(|| "it was not recorded".to_owned());
        let document =
            digest.and_then(|digest| json::value(&self.blobs.get(digest)?).map_err(|error| error.to_string()));
        let typed = document.and_then(|document| read(&document).map_err(|error| error.to_string()));
        typed.map_err(|problem| BlockerCode::AcceptanceConfigInvalid.because(format!("{path}: {problem}")))
    }
}

/// Here the tolerance has no default.
fn comparison_config(document: &Value) -> Result<ComparisonConfig, JsonError> {
    let config = json::typed(document, "$")?;
    document
        .get("geometryTolerancePx")
        .map(|_| config)
        .ok_or_else(|| JsonError::shape("$", "missing field `geometryTolerancePx`"))
}
