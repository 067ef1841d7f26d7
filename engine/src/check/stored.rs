//! Reading back all that one scene's status was derived from.

use serde::de::DeserializeOwned;

use super::SceneReport;
use crate::artifact::Stamp;
use crate::blob::{self, Blobs};
use crate::comparison::Comparison;
use crate::context::{AgentContext, Inputs};
use crate::contract::{BaselineContract, ChangeContract, Evaluation};
use crate::history::{Capture, CheckedScene, Part};
use crate::observation::Observation;
use crate::reference::Fidelity;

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

impl CheckedScene {
    /// Reads one of the documents behind its status, if the check made it.
    pub fn part<T: DeserializeOwned>(&self, part: Part, blobs: &dyn Blobs) -> Result<Option<T>, String> {
        self.parts.get(&part).map(|digest| blob::manifest(blobs, digest)).transpose()
    }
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
        let bound = self.fidelity.iter().flat_map(|fidelity| &fidelity.requirement_results);
        let all =
            self.after.request_config.targets.names().filter(|_| self.evaluation.is_none() && self.fidelity.is_none());
        let focus = bound.flat_map(|result| &result.bound_runtime_targets).chain(all);
        let inputs = Inputs {
            focus: &focus.filter_map(|name| name.as_str().parse().ok()).collect::<Vec<_>>(),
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
