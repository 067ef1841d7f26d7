//! From confirmed items on a capture to a change contract.

use super::item::{Association, Intent, Item, Operation};
use super::manifest::Annotation;
use crate::model::artifact::{EvidenceRef, Stamp};
use crate::model::bounded::{NonEmpty, quoted};
use crate::model::clause::{Primitive, Purpose, TypedClause};
use crate::model::contract::{BaselineContract, ChangeClause, ChangeContract, Clause, ClauseId};
use crate::model::geometry::Measure;
use crate::model::id::ActId;
use crate::model::observation::Observation;
use crate::model::view::Artifact;

/// Which baseline clauses a promotion may set aside.
#[derive(Clone, Copy, Debug)]
pub enum Supersede<'a> {
    /// Those that a person listed by id.
    Listed(&'a [String]),
    /// All that it contradicts. The caller shows them to a person before it records anything.
    Contradicted,
}

/// The contract that a promotion made, with its act and its folder.
#[derive(Clone, Debug)]
pub struct Promoted {
    pub act: ActId,
    pub contract: ChangeContract,
    pub artifact: Artifact,
}

impl Annotation {
    /// One clause for each item, in the order of `ids`. `page` is the annotation's source.
    pub fn promote(
        &self,
        ids: &[String],
        page: &Observation,
        baseline: Option<&BaselineContract>,
        supersede: Supersede,
        stamp: &Stamp,
    ) -> Result<ChangeContract, String> {
        let mut clauses = self.select(ids, |item| self.clause(item))?;
        refuse_clashes(&clauses)?;
        if let Some(baseline) = baseline {
            for clause in &mut clauses {
                let ids = superseded_ids(clause, baseline, page, supersede)?;
                if !ids.is_empty() {
                    clause.supersedes_baseline_clause_ids = Some(ids);
                }
            }
        }
        if let Supersede::Listed(listed) = supersede {
            let used: Vec<&str> = clauses.iter().flat_map(ChangeClause::supersedes).collect();
            if let Some(idle) = listed.iter().find(|id| !used.contains(&id.as_str())) {
                return Err(format!("no selected item contradicts a baseline clause {}", quoted(idle)));
            }
        }
        Ok(ChangeContract::promoted(&page.observation_id, baseline, clauses, stamp))
    }

    pub(crate) fn typed_clauses(&self, ids: &[String]) -> Result<Vec<TypedClause>, String> {
        self.select(ids, |item| Ok((&self.clause(item)?).into()))
    }

    fn clause(&self, item: &Item) -> Result<ChangeClause, String> {
        let Some(Intent::Change { operation, category, expected_dependent_mode, contract_primitive }) = item.intent()
        else {
            return Err("it asks for no change".into());
        };
        let (Some(primitive), Some(association)) = (contract_primitive, &item.association) else {
            return Err("only a change with an association and a primitive can become a clause".into());
        };
        if *operation != Operation::Clause && operation_of(primitive) != Some(*operation) {
            return Err(format!("`{primitive}` does not express the operation `{operation}`"));
        }
        if !is_about(primitive, association, *operation) {
            return Err(format!("`{primitive}` is not about what the item is associated with"));
        }
        let cite = |part: &str| EvidenceRef::at(format!("visualAnnotation.{}.{part}", self.annotation_id));
        Ok(ChangeClause {
            clause_id: ClauseId::hashing(primitive),
            category: *category,
            expected_dependent_mode: *expected_dependent_mode,
            primitive: primitive.clone(),
            supporting_evidence: vec![cite("source"), cite(&format!("items.{}", item.annotation_item_id))],
            supersedes_baseline_clause_ids: None,
        })
    }
}

fn refuse_clashes(clauses: &[ChangeClause]) -> Result<(), String> {
    for (index, clause) in clauses.iter().enumerate() {
        for earlier in &clauses[..index] {
            if earlier.clause_id == clause.clause_id || earlier.primitive.opposes(&clause.primitive) {
                let (one, other) = (&earlier.primitive, &clause.primitive);
                return Err(format!("`{one}` and `{other}` cannot both be clauses; select one"));
            }
        }
    }
    Ok(())
}

/// The baseline clauses that `clause` contradicts, in the order of their ids. `supersede` must allow each.
fn superseded_ids(
    clause: &ChangeClause,
    baseline: &BaselineContract,
    page: &Observation,
    supersede: Supersede,
) -> Result<Vec<NonEmpty>, String> {
    let new = &clause.primitive;
    let is_demand = Purpose::of(Clause::Change(clause)).demands();
    let mut ids = Vec::new();
    for old in &baseline.clauses {
        let takes_away = is_demand && new.takes_away(&old.primitive, |inner, outer| page.is_inside(inner, outer));
        if !takes_away && !new.contradicts(&old.primitive) {
            continue;
        }
        let id = old.clause_id.as_str();
        if let Supersede::Listed(listed) = supersede
            && !listed.iter().any(|listed| listed == id)
        {
            let old = format!("{} ({})", quoted(id), old.primitive);
            return Err(format!("`{new}` contradicts the baseline clause {old}; list that for supersession"));
        }
        ids.push(NonEmpty::composed(id));
    }
    ids.sort();
    Ok(ids)
}

/// The operation that a primitive expresses, apart from `clause`, which any primitive does.
fn operation_of(primitive: &Primitive) -> Option<Operation> {
    match primitive {
        Primitive::PropertyIncreases { property, minimum_delta_px: None, .. }
        | Primitive::PropertyDecreases { property, minimum_delta_px: None, .. }
        | Primitive::PropertyChangesBy { property, .. }
        | Primitive::PropertyBecomes { property, .. } => {
            let is_position = matches!(property, Measure::X | Measure::Y);
            Some(if is_position { Operation::Move } else { Operation::Resize })
        }
        Primitive::PropertyUnchangedWithinTolerance { .. }
        | Primitive::RelationshipUnchanged { .. }
        | Primitive::TargetUnchanged { .. } => Some(Operation::Preserve),
        Primitive::PropertyIncreases { minimum_delta_px: Some(_), .. }
        | Primitive::PropertyDecreases { minimum_delta_px: Some(_), .. }
        | Primitive::PropertyChanges { .. }
        | Primitive::TargetVisible { .. }
        | Primitive::TargetNotClipped { .. }
        | Primitive::TargetWidthWithinBound { .. }
        | Primitive::TargetsDoNotOverlap { .. }
        | Primitive::TargetWiderThan { .. }
        | Primitive::TargetFollowsVertically { .. }
        | Primitive::TargetFitsInside { .. }
        | Primitive::DocumentWidthFitsViewport {}
        | Primitive::ScrollOwnerIsDocument {}
        | Primitive::TargetDoesNotOwnScroll { .. }
        | Primitive::TargetBeginsBelowInitialViewport { .. }
        | Primitive::StyleBecomes { .. }
        | Primitive::TextBecomes { .. }
        | Primitive::ColorReplaced { .. }
        | Primitive::TextReplaced { .. }
        | Primitive::TargetGains { .. }
        | Primitive::TargetLoses { .. }
        | Primitive::TargetPresence { .. }
        | Primitive::TargetChanges { .. } => None,
    }
}

fn is_about(primitive: &Primitive, association: &Association, operation: Operation) -> bool {
    let targets = primitive.targets();
    match association {
        // A mark on a target may ask for something that a selector names, in it or elsewhere.
        Association::RuntimeTarget { .. } if operation == Operation::Clause && targets.is_empty() => {
            primitive.selections().iter().any(|selection| selection.target().is_none())
        }
        Association::RuntimeTarget { target } if operation == Operation::Clause => targets.contains(&target),
        Association::RuntimeTarget { target } => targets == [target],
        Association::RuntimeRelationship { relationship_kind: associated, .. } => {
            let Primitive::RelationshipUnchanged { relationship_kind, .. } = primitive else { return false };
            relationship_kind == associated && targets == association.targets()
        }
        Association::Page {} => targets.is_empty(),
        Association::ReferenceRegion { .. } | Association::ReferenceRelationship { .. } => false,
    }
}
