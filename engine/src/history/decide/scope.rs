//! One scene's share of a request: its annotation, its contract, and its first workflow manifest.

use super::decider::Decider;
use super::design::Designed;
use super::drawn::Drawn;
use super::site::Site;
use crate::history::act::{CanvasBlobs, FrozenDesign, SceneScope};
use crate::history::annotation::{Canvas, Item, Origin, Supersede};
use crate::history::change::Situation;
use crate::history::refusal::Refusal;
use crate::history::state::KnownAnnotation;
use crate::history::workflow::{ScopeManifests, Workflow, WorkflowScope};
use crate::model::clause::Term;
use crate::model::contract::{Accounting, BaselineContract, ChangeContract};
use crate::model::status::Rule;
use crate::model::target::TargetName;
use crate::model::view::Artifact;

/// What is asked of one scene.
pub(super) struct Asked<'a> {
    pub terms: Vec<Term>,
    /// An annotation of its baseline, whose items are promoted as they are.
    pub drawn: Option<&'a Drawn<'a>>,
    pub design: Option<&'a Designed<'a>>,
}

impl Asked<'_> {
    pub fn names(&self, target: &TargetName) -> bool {
        let mut bindings = self.design.iter().flat_map(|asked| asked.design.bindings());
        self.terms.iter().any(|(_, primitive)| primitive.targets().contains(&target))
            || bindings.any(|binding| binding.runtime_target == *target)
    }

    /// The typed terms and what the design permits, with each primitive once.
    fn all_terms(&self, site: &Site, whole_page: bool, has_written_contracts: bool) -> Vec<Term> {
        // Hand-written contracts stay in force beside a design, unless clauses replace them.
        let may_imply = whole_page && (!has_written_contracts || !self.terms.is_empty());
        let mut given = self.terms.clone();
        if may_imply && let Some(asked) = self.design {
            given.extend(asked.design.permissions(&site.page));
        }
        let mut terms: Vec<Term> = Vec::new();
        for (purpose, primitive) in given {
            if terms.iter().all(|(_, earlier)| *earlier != primitive) {
                terms.push((purpose, primitive));
            }
        }
        terms
    }
}

/// A scene's scope, and the first revision of its workflow manifest.
pub(super) struct Scoped {
    pub scope: SceneScope,
    pub manifest: Artifact,
}

/// The items of an annotation that become a scene's clauses.
struct ClauseItems {
    annotation: KnownAnnotation,
    ids: Vec<String>,
}

impl Decider<'_> {
    /// Gives nothing if nothing is asked of the scene.
    pub(super) fn scope(&mut self, site: &Site, asked: &Asked, now: Situation) -> Result<Option<Scoped>, Refusal> {
        let written = now.configured.baseline_contract(site.name, &site.baseline);
        let terms = asked.all_terms(site, now.config.sees_whole_page(), written.is_some());
        let items = if terms.is_empty() {
            asked.drawn.map(|drawn| ClauseItems { annotation: drawn.known.clone(), ids: drawn.items.into() })
        } else {
            Some(self.confirm(site, &terms)?)
        };
        let annotation = match (asked.design, &items) {
            (Some(designed), _) => &designed.annotation,
            (None, Some(items)) => &items.annotation,
            (None, None) => return Ok(None),
        };

        let mut scope = SceneScope {
            sources: vec![annotation.act],
            clauses: Vec::new(),
            supersedes: Vec::new(),
            accounting: if written.is_some() { Accounting::AllClauses } else { Accounting::ChangeClauses },
            baseline_contract: written,
            change_contract: None,
            design: asked.design.map(frozen_design),
        };
        if items.is_some() && scope.baseline_contract.is_none() {
            let Some(approval) = &site.baseline.approval else {
                let fact = "the baseline is not approved, and no baseline contract is configured";
                return Err(Rule::ContractNotConfigured.because(fact));
            };
            scope.baseline_contract = Some(approval.contract.clone());
        }
        let baseline_contract: Option<BaselineContract> = match &scope.baseline_contract {
            Some(artifact) => Some(artifact.read(self).map_err(Refusal::Evidence)?),
            None => None,
        };
        let mut change_contract = None;
        if let (Some(items), Some(baseline)) = (&items, &baseline_contract) {
            let promoted = self.promote(&items.annotation, &items.ids, Some(baseline), Supersede::Contradicted)?;
            scope.sources.push(promoted.act);
            scope.clauses = promoted.contract.clauses.iter().map(Into::into).collect();
            scope.supersedes = superseded_clauses(baseline, &promoted.contract);
            scope.change_contract = Some(promoted.artifact);
            change_contract = Some(promoted.contract);
        }

        let manifests = ScopeManifests {
            baseline_contract: baseline_contract.as_ref(),
            change_contract: change_contract.as_ref(),
            reference: asked.design.map(|asked| asked.design.reference()),
        };
        let capture = &site.baseline.captured.capture;
        let shown = WorkflowScope::new(&annotation.body, &now.config.default_baseline, capture, &scope, manifests);
        let manifest = Workflow::new(shown, &self.stamp(site.name.as_str())).store(&mut self.blobs);
        Ok(Some(Scoped { scope, manifest }))
    }

    /// Saves typed clauses as an annotation of the baseline.
    fn confirm(&mut self, site: &Site, terms: &[Term]) -> Result<ClauseItems, Refusal> {
        let items: Vec<_> =
            terms.iter().zip(1..).map(|(term, number)| Item::of_term(number, term, self.time())).collect();
        let ids = items.iter().map(|item| item.annotation_item_id.to_string()).collect();
        let picture = CanvasBlobs::from(&site.baseline.captured.capture);
        let canvas = Canvas::Capture(site.page.clone().into());
        Ok(ClauseItems { annotation: self.annotate(picture, &canvas, items, None, Origin::Cli)?, ids })
    }
}

fn frozen_design(Designed { known, design, .. }: &Designed) -> FrozenDesign {
    FrozenDesign {
        id: known.body.id.clone(),
        approval: known.act,
        artifact: known.body.artifact.clone(),
        bindings: design.bindings().into(),
    }
}

/// The baseline's clauses that the change sets aside, in words.
fn superseded_clauses(baseline: &BaselineContract, change: &ChangeContract) -> Vec<String> {
    let ids: Vec<&str> = change.clauses.iter().flat_map(|clause| clause.supersedes()).collect();
    let superseded = baseline.clauses.iter().filter(|clause| ids.contains(&clause.clause_id.as_str()));
    superseded.map(|clause| clause.primitive.to_string()).collect()
}
