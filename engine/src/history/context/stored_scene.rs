//! Reading back all that one scene's status was derived from, to make a context of it.

use super::inputs::Inputs;
use super::manifest::AgentContext;
use crate::judge::comparison::Comparison;
use crate::judge::contracts::Evaluation;
use crate::judge::design::Fidelity;
use crate::judge::report::SceneReport;
use crate::judge::{CheckedScene, Part};
use crate::model::artifact::Stamp;
use crate::model::blob;
use crate::model::blob::Blobs;
use crate::model::bounded::NonEmpty;
use crate::model::capture::Capture;
use crate::model::contract::{BaselineContract, ChangeContract};
use crate::model::observation::Observation;
use crate::model::target::TargetName;

/// The documents behind one scene's status, as far as the check came.
pub struct StoredScene {
    pub before: Option<Observation>,
    pub after: Observation,
    pub comparison: Option<Comparison>,
    pub baseline_contract: Option<BaselineContract>,
    pub change_contract: Option<ChangeContract>,
    pub evaluation: Option<Evaluation>,
    pub fidelity: Option<Fidelity>,
}

impl StoredScene {
    /// Fails if the scene was not captured, or if a blob is gone.
    pub fn read(scene: &CheckedScene, baseline: Option<&Capture>, blobs: &dyn Blobs) -> Result<Self, String> {
        Ok(Self {
            before: baseline.map(|capture| blob::manifest(blobs, &capture.manifest)).transpose()?,
            after: blob::manifest(blobs, &scene.capture.as_ref().ok_or("the scene was not captured")?.manifest)?,
            comparison: scene.part(Part::Comparison, blobs)?,
            baseline_contract: scene.part(Part::BaselineContract, blobs)?,
            change_contract: scene.part(Part::ChangeContract, blobs)?,
            evaluation: scene.part(Part::Evaluation, blobs)?,
            fidelity: scene.part(Part::Fidelity, blobs)?,
        })
    }

    /// Without a contract or a design to choose targets, it is about all of them.
    pub fn context(&self, report: Option<&SceneReport>, stamp: &Stamp) -> Result<AgentContext, String> {
        let mut names: Vec<&TargetName> = Vec::new();
        if let Some(fidelity) = &self.fidelity {
            names.extend(fidelity.requirement_results.iter().flat_map(|result| &result.bound_runtime_targets));
        } else if self.evaluation.is_none() {
            names.extend(self.after.request_config.targets.names());
        }
        let focus: Vec<_> = names.into_iter().map(|name| NonEmpty::composed(name.as_str())).collect();
        let inputs = Inputs {
            focus: &focus,
            before: self.before.as_ref(),
            comparison: self.comparison.as_ref(),
            baseline_contract: self.baseline_contract.as_ref(),
            change_contract: self.change_contract.as_ref(),
            evaluation: self.evaluation.as_ref(),
            fidelity: self.fidelity.as_ref(),
            report,
            ..Inputs::of(&self.after)
        };
        inputs.project(stamp)
    }
}
