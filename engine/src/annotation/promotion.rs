//! From confirmed items on a capture to a change contract.

use super::{Annotation, Association, Intent, Item, Operation};
use crate::artifact::{EvidenceRef, Stamp};
use crate::bounded::{NonEmpty, quoted};
use crate::contract::{
    BaselineClause, BaselineContract, ChangeClause, ChangeContract, Clause, ClauseId, Primitive, Purpose, TypedClause,
};
use crate::observation::{Observation, Property};

/// Which baseline clauses a promotion may set aside.
#[derive(Clone, Copy, Debug)]
pub enum Supersede<'a> {
    /// Those that a person listed by id.
    Listed(&'a [String]),
    /// All that it contradicts. The caller shows them to a person before it records anything.
    Contradicted,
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
        for (index, clause) in clauses.iter().enumerate() {
            let clashes = |earlier: &&ChangeClause| {
                earlier.clause_id == clause.clause_id || earlier.primitive.opposes(&clause.primitive)
            };
            if let Some(earlier) = clauses[..index].iter().find(clashes) {
                return Err(format!(
                    "`{}` and `{}` cannot both be clauses; select one",
                    earlier.primitive, clause.primitive
                ));
            }
        }
        for clause in &mut clauses {
            let demands = Purpose::of(Clause::Change(clause)).demands();
            let contradicts = |old: &&BaselineClause| {
                clause.primitive.contradicts(&old.primitive)
                    || (demands
                        && clause.primitive.takes_away(&old.primitive, |inner, outer| page.is_inside(inner, outer)))
            };
            let contradicted: Vec<_> =
                baseline.iter().flat_map(|contract| &contract.clauses).filter(contradicts).collect();
            let unlisted = |old: &&&BaselineClause| matches!(supersede, Supersede::Listed(ids) if !ids.contains(&old.clause_id.to_string()));
            if let Some(old) = contradicted.iter().find(unlisted) {
                let (new, id) = (&clause.primitive, quoted(old.clause_id.as_str()));
                return Err(format!(
                    "`{new}` contradicts the baseline clause {id} ({}); list that for supersession",
                    old.primitive
                ));
            }
            let mut ids: Vec<_> = contradicted.iter().map(|old| NonEmpty::composed(old.clause_id.as_str())).collect();
            ids.sort();
            clause.supersedes_baseline_clause_ids = (!ids.is_empty()).then_some(ids);
        }
        let is_used = |id: &&String| clauses.iter().flat_map(ChangeClause::supersedes).any(|used| used == *id);
        if let Supersede::Listed(ids) = supersede
            && let Some(idle) = ids.iter().find(|id| !is_used(id))
        {
            return Err(format!("no selected item contradicts a baseline clause {}", quoted(idle)));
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
        let Some((primitive, association)) = contract_primitive.as_ref().zip(item.association.as_ref()) else {
            return Err("only a change with an association and a primitive can become a clause".into());
        };
        if !expresses(primitive, *operation) {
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

fn expresses(primitive: &Primitive, operation: Operation) -> bool {
    match primitive {
        _ if operation == Operation::Clause => true,
        Primitive::PropertyIncreases { property, minimum_delta_px: None, .. }
        | Primitive::PropertyDecreases { property, minimum_delta_px: None, .. }
        | Primitive::PropertyChangesBy { property, .. }
        | Primitive::PropertyBecomes { property, .. } => {
            operation == if matches!(property, Property::X | Property::Y) { Operation::Move } else { Operation::Resize }
        }
        Primitive::PropertyUnchangedWithinTolerance { .. }
        | Primitive::RelationshipUnchanged { .. }
        | Primitive::TargetUnchanged { .. } => operation == Operation::Preserve,
        _ => false,
    }
}

fn is_about(primitive: &Primitive, association: &Association, operation: Operation) -> bool {
    match (association, primitive) {
        (
            Association::RuntimeRelationship { relationship_kind: kind, .. },
            Primitive::RelationshipUnchanged { relationship_kind, .. },
        ) => kind == relationship_kind && association.targets() == primitive.targets(),
        (Association::RuntimeTarget { target }, _) if operation == Operation::Clause => {
            primitive.targets().contains(&target)
        }
        (Association::RuntimeTarget { target }, _) => primitive.targets() == [target],
        (Association::Page {}, _) => primitive.targets().is_empty(),
        _ => false,
    }
}
