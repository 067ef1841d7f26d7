//! One scene's share of a request: its annotation, its contract, and its first workflow manifest.

use super::design::Designed;
use super::workflow::{Ids, Workflow, WorkflowScope};
use super::{FrozenDesign, SceneScope, Situation};
use crate::annotation::{Canvas, Item, KnownAnnotation, Origin, Supersede};
use crate::check::Baseline;
use crate::contract::{Accounting, BaselineContract, Term};
use crate::history::{Artifact, Decider, Refusal, Rule};
use crate::observation::{Observation, TargetName};
use crate::project::SceneName;

/// A scene as a change finds it.
pub(super) struct Site<'a> {
    pub name: &'a SceneName,
    pub baseline: Baseline,
    /// The baseline's observation, in which the request's new targets are absent.
    pub page: Observation,
}

/// What is asked of one scene.
pub(super) struct Asked<'a> {
    pub terms: Vec<Term>,
    pub items: Option<&'a (KnownAnnotation, Vec<String>)>,
    pub design: Option<&'a Designed<'a>>,
}

impl Asked<'_> {
    pub fn names(&self, target: &TargetName) -> bool {
        self.terms.iter().any(|(_, primitive)| primitive.targets().contains(&target))
            || self
                .design
                .is_some_and(|asked| asked.design.bindings().iter().any(|binding| binding.runtime_target == *target))
    }
}

impl Decider<'_> {
    pub(super) fn scope(
        &mut self,
        site: &Site,
        asked: &Asked,
        now: Situation,
    ) -> Result<Option<(SceneScope, Artifact)>, Refusal> {
        let (written, whole_page) =
            (now.configured.baseline_contract(site.name, &site.baseline), now.config.sees_whole_page());
        // Hand-written contracts stay in force beside a design, unless clauses replace them.
        let may_imply = whole_page && (written.is_none() || !asked.terms.is_empty());
        let implied = asked.design.filter(|_| may_imply).and_then(|asked| asked.design.permission(&site.page));
        let mut terms: Vec<&Term> = Vec::new();
        for term in asked.terms.iter().chain(&implied) {
            terms.extend(terms.iter().all(|(_, primitive)| *primitive != term.1).then_some(term));
        }
        let chosen = if terms.is_empty() { asked.items.cloned() } else { Some(self.confirm(site, &terms)?) };
        let Some(annotation) = asked.design.map(|asked| &asked.annotation).or(chosen.as_ref().map(|(known, _)| known))
        else {
            return Ok(None);
        };

        let accounting = if written.is_some() { Accounting::AllClauses } else { Accounting::ChangeClauses };
        let approved =
            site.baseline.approval.as_ref().filter(|_| chosen.is_some()).map(|approval| approval.contract.clone());
        let artifact = written.or(approved);
        let contract: Option<BaselineContract> =
            artifact.as_ref().map(|artifact| artifact.read(self)).transpose().map_err(Refusal::Evidence)?;
        if chosen.is_some() && contract.is_none() {
            return Err(Rule::ContractNotConfigured
                .because("the baseline is not approved, and no baseline contract is configured"));
        }
        let promoted = chosen
            .as_ref()
            .map(|(known, items)| self.promote(known, items, contract.as_ref(), Supersede::Contradicted))
            .transpose()?;
        let clauses = promoted.as_ref().map_or(&[][..], |promoted| &promoted.contract.clauses);
        let superseded = |id: &str| clauses.iter().any(|clause| clause.supersedes().any(|other| other == id));
        let earlier = contract.iter().flat_map(|contract| &contract.clauses);
        let scope = SceneScope {
            sources: [annotation.act].into_iter().chain(promoted.as_ref().map(|promoted| promoted.act)).collect(),
            clauses: clauses.iter().map(Into::into).collect(),
            supersedes: earlier
                .filter(|clause| superseded(clause.clause_id.as_str()))
                .map(|clause| clause.primitive.to_string())
                .collect(),
            baseline_contract: artifact,
            change_contract: promoted.as_ref().map(|promoted| promoted.artifact.clone()),
            accounting,
            design: asked.design.map(|Designed { known, design, .. }| FrozenDesign {
                id: known.body.id.clone(),
                approval: known.act,
                artifact: known.body.artifact.clone(),
                bindings: design.bindings().into(),
            }),
        };
        let ids = Ids {
            baseline_contract: contract.as_ref(),
            change_contract: promoted.as_ref().map(|promoted| &promoted.contract),
            reference: asked.design.map(|asked| asked.design.reference()),
        };
        let frozen = WorkflowScope::new(
            &annotation.body,
            (&now.config.default_baseline, &site.baseline.captured.capture),
            &scope,
            ids,
        );
        let manifest = Workflow::new(frozen, &self.stamp(site.name.as_str())).store(&mut self.blobs);
        Ok(Some((scope, manifest)))
    }

    /// Saves typed clauses as an annotation of the baseline, and gives all its items.
    fn confirm(&mut self, site: &Site, terms: &[&Term]) -> Result<(KnownAnnotation, Vec<String>), Refusal> {
        let time = self.stamp("items").time;
        let items: Vec<_> = terms.iter().zip(1..).map(|(term, number)| Item::of_term(number, term, time)).collect();
        let ids = items.iter().map(|item| item.annotation_item_id.to_string()).collect();
        let canvas = Canvas::Capture(site.page.clone().into());
        Ok((self.annotate(((&site.baseline.captured.capture).into(), &canvas), items, None, Origin::Cli)?, ids))
    }
}
