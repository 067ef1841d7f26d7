//! What judges each scene while a change is active.

use crate::history::act::{SceneScope, StartBody};
use crate::history::baseline::{Baseline, Configured};
use crate::history::correction::Correction;
use crate::judge::design::Design;
use crate::judge::{Contracts, Terms};
use crate::model::blob::Blobs;
use crate::model::contract::Accounting;
use crate::model::id::ArtifactId;
use crate::model::name::SceneName;
use crate::model::observation::Observation;

impl StartBody {
    /// The change's own contracts and design, on top of the `acceptance` block that it froze.
    pub fn terms(
        &self,
        configured: &Configured,
        scene: &SceneName,
        baseline: Option<&Baseline>,
        blobs: &dyn Blobs,
    ) -> Result<Terms, String> {
        if let Some(new) = self.new_scenes.get(scene) {
            return Ok(Terms { configured: true, new_page: Some(new.terms.clone()), ..Terms::default() });
        }
        let mut terms = configured.written(scene, baseline);
        // Clauses in any scene replace the hand-written contracts in all.
        if self.scopes().any(|(_, scope)| scope.change_contract.is_some()) {
            terms.contracts = None;
        }
        let Some(scope) = self.scope_of(scene) else { return Ok(terms) };
        terms.configured = true;
        if let (Some(baseline), Some(change)) = (&scope.baseline_contract, &scope.change_contract) {
            terms.contracts = Some(Contracts {
                baseline: baseline.read(blobs)?,
                change: change.read(blobs)?,
                accounting: scope.accounting,
                approved: scope.accounting == Accounting::ChangeClauses,
            });
        }
        if let Some(frozen) = &scope.design {
            let design = Design::new(frozen.artifact.read(blobs)?, frozen.bindings.clone())?;
            terms.design = Some(Ok(design));
        }
        Ok(terms)
    }
}

impl SceneScope {
    /// Whether it asks for or permits anything, and does not only protect.
    pub fn changes_something(&self) -> bool {
        self.design.is_some() || self.clauses.iter().any(|clause| !clause.purpose.guards())
    }
}

/// The id of the correction that these terms amount to, if they have both a design and contracts for this baseline.
pub(crate) fn review_request_id(terms: &Terms, baseline: &Observation) -> Option<ArtifactId> {
    let design = terms.design.as_ref()?.as_ref().ok()?;
    let contracts = terms.contracts.as_ref()?;
    let correction =
        Correction { design, baseline, baseline_contract: &contracts.baseline, change_contract: &contracts.change };
    correction.review_request_id().ok()
}
