//! What a hand-written `acceptance` block asks of a check.

use serde_json::Value;

use super::{Blocker, BlockerCode};
use crate::artifact::MANIFEST;
use crate::blob::Blobs;
use crate::comparison::ComparisonConfig;
use crate::contract::{BaselineContract, ChangeContract};
use crate::history::AcceptanceBody;
use crate::json::{self, JsonError};
use crate::path::RelativePath;
use crate::project::{Acceptance, SceneName};

#[derive(Clone, Debug)]
pub struct Terms {
    pub block: Acceptance,
    pub comparison: Option<ComparisonConfig>,
    pub contracts: Option<(BaselineContract, ChangeContract)>,
    /// Whether the log holds the `approve-baseline` that wrote the baseline contract.
    pub contract_approved: bool,
}

impl Terms {
    pub fn read(body: &AcceptanceBody, contract_approved: bool, blobs: &dyn Blobs) -> Result<Self, Blocker> {
        let block = body.block.clone();
        let comparison =
            block.comparison_config_file.as_ref().map(|path| file(body, blobs, path, comparison_config)).transpose()?;
        let contracts = block.contract.as_ref().map(|paths| {
            let baseline = file(body, blobs, &paths.baseline_artifact.child(MANIFEST), BaselineContract::read)?;
            let change = file(body, blobs, &paths.change_artifact.child(MANIFEST), ChangeContract::read)?;
            change.suits(&baseline).map_err(|problem| BlockerCode::AcceptanceConfigInvalid.because(problem))?;
            Ok((baseline, change))
        });
        Ok(Self { comparison, contracts: contracts.transpose()?, contract_approved, block })
    }

    pub fn covers(&self, scene: &SceneName) -> bool {
        self.block.scenes.as_ref().is_none_or(|glob| glob.matches(scene))
    }
}

fn file<T>(
    body: &AcceptanceBody,
    blobs: &dyn Blobs,
    path: &RelativePath,
    read: fn(&Value) -> Result<T, JsonError>,
) -> Result<T, Blocker> {
    let bytes = body.files.get(path).ok_or_else(|| "it was not recorded".into()).and_then(|digest| blobs.get(digest));
    let typed = bytes
        .and_then(|bytes| json::value(&bytes).and_then(|document| read(&document)).map_err(|error| error.to_string()));
    typed.map_err(|problem| BlockerCode::AcceptanceConfigInvalid.because(format!("{path}: {problem}")))
}

/// Here the tolerance has no default.
fn comparison_config(document: &Value) -> Result<ComparisonConfig, JsonError> {
    let config = json::typed(document, "$")?;
    document
        .get("geometryTolerancePx")
        .map(|_| config)
        .ok_or_else(|| JsonError::shape("$", "missing field `geometryTolerancePx`"))
}
