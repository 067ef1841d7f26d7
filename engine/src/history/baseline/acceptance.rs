//! What a hand-written `acceptance` block says that each scene is judged by.

use serde_json::Value;

use super::resolve::Baseline;
use crate::history::act::AcceptanceBody;
use crate::history::state::Approval;
use crate::judge::comparison::ComparisonConfig;
use crate::judge::design::{Binding, Design, Reference};
use crate::judge::{Contracts, Terms};
use crate::model::artifact::MANIFEST;
use crate::model::blob::Blobs;
use crate::model::contract::{Accounting, BaselineContract, ChangeContract};
use crate::model::json;
use crate::model::json::JsonError;
use crate::model::name::SceneName;
use crate::model::path::RelativePath;
use crate::model::project::Acceptance;
use crate::model::status::{Blocker, BlockerCode};
use crate::model::view::Artifact;

/// An `acceptance` block with its files read. The default is a config without one.
#[derive(Clone, Debug, Default)]
pub struct Configured {
    pub body: AcceptanceBody,
    terms: Terms,
}

impl Configured {
    /// `blobs` has the block's files. `approved` says whether the log holds its baseline contract's approval.
    pub fn read(body: AcceptanceBody, approved: bool, blobs: &dyn Blobs) -> Result<Self, Blocker> {
        let block = &body.block;
        let files = Files { body: &body, blobs };
        let mut terms = Terms { configured: *block != Acceptance::default(), ..Terms::default() };
        if let Some(path) = &block.comparison_config_file {
            terms.comparison = Some(files.read(path, comparison_config)?);
        }
        if let Some(paths) = &block.contract {
            let baseline = files.read(&paths.baseline_artifact.child(MANIFEST), BaselineContract::read)?;
            let change = files.read(&paths.change_artifact.child(MANIFEST), ChangeContract::read)?;
            change.suits(&baseline).map_err(|problem| BlockerCode::AcceptanceConfigInvalid.because(problem))?;
            terms.contracts = Some(Contracts { baseline, change, accounting: Accounting::AllClauses, approved });
        }
        if let Some(paths) = &block.reference {
            let reference = files.approved_reference(&paths.approved_artifact)?;
            let bindings = match &paths.bindings_file {
                Some(path) => files.read(path, Binding::read_list)?,
                None => Vec::new(),
            };
            terms.design = Some(Design::new(reference, bindings));
        }
        Ok(Self { body, terms })
    }

    /// The baseline contract that the block names, whatever the scene.
    pub fn written_baseline(&self) -> Option<&BaselineContract> {
        self.terms.contracts.as_ref().map(|contracts| &contracts.baseline)
    }

    /// Whether it is the block that this approval goes with.
    pub fn is_approved_with(&self, approval: &Approval) -> bool {
        approval.acceptance == self.body.as_approved()
    }

    /// Whether its contracts judge a scene that has this approval.
    pub(crate) fn has_contracts_for(&self, scene: &SceneName, approval: Option<&Approval>) -> bool {
        let baseline = approval.map(|it| Baseline { captured: it.captured.clone(), approval: Some(it.clone()) });
        self.written(scene, baseline.as_ref()).contracts.is_some()
    }

    /// The baseline's approval, if a landing made it and so used up this block's contracts.
    fn retired_by<'a>(&self, baseline: Option<&'a Baseline>) -> Option<&'a Approval> {
        let approval = baseline?.approval.as_ref()?;
        if approval.retires? == self.body.digest() { Some(approval) } else { None }
    }

    /// What the block itself says of a scene. A landing retires its contracts until it is edited.
    pub(crate) fn written(&self, scene: &SceneName, baseline: Option<&Baseline>) -> Terms {
        let is_covered = self.body.block.scenes.as_ref().is_none_or(|glob| glob.matches(scene));
        if !is_covered {
            return Terms::default();
        }
        let mut terms = self.terms.clone();
        if self.retired_by(baseline).is_some() {
            terms.contracts = None;
        }
        terms
    }

    /// The folder of the block's baseline contract, if that is in force in this scene.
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
        let mut terms = self.written(scene, baseline);
        if !whole_page && let Some(approval) = self.retired_by(baseline) {
            let baseline = approval.contract.read(blobs)?;
            let change = ChangeContract::new(&baseline, Vec::new());
            terms.contracts =
                Some(Contracts { baseline, change, accounting: Accounting::ChangeClauses, approved: true });
            terms.configured = true;
        }
        Ok(terms)
    }
}

/// The files that a block names.
struct Files<'a> {
    body: &'a AcceptanceBody,
    blobs: &'a dyn Blobs,
}

impl Files<'_> {
    fn read<T>(&self, path: &RelativePath, read: fn(&Value) -> Result<T, JsonError>) -> Result<T, Blocker> {
        let invalid = |problem: String| BlockerCode::AcceptanceConfigInvalid.because(format!("{path}: {problem}"));
        let digest = self.body.files.get(path).ok_or_else(|| invalid("it was not recorded".into()))?;
        let bytes = self.blobs.get(digest).map_err(invalid)?;
        let document = json::value(&bytes).map_err(|error| invalid(error.to_string()))?;
        read(&document).map_err(|error| invalid(error.to_string()))
    }

    fn approved_reference(&self, folder: &RelativePath) -> Result<Reference, Blocker> {
        let reference: Reference = self.read(&folder.child(MANIFEST), |document| json::typed(document, "$"))?;
        if !reference.is_approved() {
            let message =
                format!("{folder} is only imported; run `approve-reference`, and name the folder that it writes");
            return Err(BlockerCode::ReferenceNotApproved.because(message));
        }
        Ok(reference)
    }
}

/// Here the tolerance has no default.
fn comparison_config(document: &Value) -> Result<ComparisonConfig, JsonError> {
    let config = json::typed(document, "$")?;
    if document.get("geometryTolerancePx").is_none() {
        return Err(JsonError::shape("$", "missing field `geometryTolerancePx`"));
    }
    Ok(config)
}
