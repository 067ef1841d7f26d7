//! The hand-written `acceptance` block.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::artifact::MANIFEST;
use crate::model::name::Glob;
use crate::model::path::RelativePath;

/// Hand-written contracts and a design, by which checks are judged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Acceptance {
    /// A file with the settings of the comparison.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comparison_config_file: Option<RelativePath>,
    /// The contracts that each check evaluates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contract: Option<ContractPaths>,
    /// The design that each check measures the page against.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<ReferencePaths>,
    /// In a 2.0.0 project, the scenes that it is for. All by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenes: Option<Glob>,
}

/// The folders of the two contracts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ContractPaths {
    /// The folder that `approve-baseline` wrote.
    pub baseline_artifact: RelativePath,
    /// The folder that `save-change-contract` wrote.
    pub change_artifact: RelativePath,
}

/// An approved design, and its bindings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ReferencePaths {
    /// The folder that `approve-reference` wrote.
    pub approved_artifact: RelativePath,
    /// A file that binds its regions to targets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bindings_file: Option<RelativePath>,
}

impl Acceptance {
    /// The files that it names, in the order in which a check loads them.
    pub fn files(&self) -> Vec<RelativePath> {
        let contracts = self.contract.iter().flat_map(|paths| [&paths.baseline_artifact, &paths.change_artifact]);
        let artifacts = contracts.chain(self.reference.iter().map(|paths| &paths.approved_artifact));
        let bindings = self.reference.iter().filter_map(|paths| paths.bindings_file.clone());
        self.comparison_config_file
            .iter()
            .cloned()
            .chain(artifacts.map(|folder| folder.child(MANIFEST)))
            .chain(bindings)
            .collect()
    }
}
