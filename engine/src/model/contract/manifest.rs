//! The two classes of contract file.

use std::collections::{BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::clause::clause_content;
use super::{BaselineClause, ChangeClause, ClauseId};
use crate::model::artifact::{SchemaVersion, Stamp};
use crate::model::bounded::{NonEmpty, quoted};
use crate::model::clause::{Primitive, Tolerance};
use crate::model::id::ArtifactId;
use crate::model::json::{self, JsonError};
use crate::model::observation::{Observation, SourceObservation};

/// Conflicts are looked for between every two clauses.
const MAX_CLAUSES: usize = 2000;

constant!(Kind = "my-frontend-observer/frontend-contract");
constant!(BaselineClass = "baseline");
constant!(ChangeClass = "change");

/// What holds on an approved page, and must go on holding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BaselineContract {
    pub artifact_kind: Kind,
    pub schema_version: SchemaVersion,
    pub contract_class: BaselineClass,
    pub baseline_id: ArtifactId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supersedes_baseline_id: Option<NonEmpty>,
    pub source_observation: SourceObservation,
    pub clauses: Vec<BaselineClause>,
    pub provenance: Provenance,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Provenance {
    pub approved_at: NonEmpty,
}

/// The scope of one change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ChangeContract {
    pub artifact_kind: Kind,
    pub schema_version: SchemaVersion,
    pub contract_class: ChangeClass,
    pub contract_id: ArtifactId,
    pub contract_request_id: NonEmpty,
    pub active_baseline_ids: Vec<NonEmpty>,
    pub clauses: Vec<ChangeClause>,
}

impl BaselineContract {
    /// Also tests that the clauses' ids differ, and that its schema version has all their kinds.
    pub fn read(document: &Value) -> Result<Self, JsonError> {
        let contract: Self = read_class(document, "baseline")?;
        distinct(contract.clauses.iter().map(|clause| &clause.clause_id))?;
        within_schema(contract.schema_version, contract.clauses.iter().map(|clause| &clause.primitive))?;
        Ok(contract)
    }

    /// A new contract for `observation`, named by its content. It takes the place of `earlier`.
    pub(crate) fn new(
        observation: &Observation,
        clauses: Vec<BaselineClause>,
        earlier: Option<&Self>,
        stamp: &Stamp,
    ) -> Self {
        Self {
            artifact_kind: Kind::Only,
            schema_version: earlier.map_or(SchemaVersion::Original, |contract| contract.schema_version),
            contract_class: BaselineClass::Only,
            baseline_id: ArtifactId::of_request(&(&observation.observation_id, &clauses)).instance(&stamp.nonce),
            supersedes_baseline_id: earlier.map(|contract| NonEmpty::composed(contract.baseline_id.as_str())),
            source_observation: observation.source(),
            clauses,
            provenance: Provenance { approved_at: NonEmpty::composed(stamp.time.to_string()) },
        }
    }
}

impl ChangeContract {
    /// Also tests that the clauses' ids differ, and that its schema version has all their kinds.
    pub fn read(document: &Value) -> Result<Self, JsonError> {
        let contract: Self = read_class(document, "change")?;
        distinct(contract.clauses.iter().map(|clause| &clause.clause_id))?;
        within_schema(contract.schema_version, contract.clauses.iter().map(|clause| &clause.primitive))?;
        Ok(contract)
    }

    /// A contract of `clauses` against `baseline`, named by its content.
    pub fn new(baseline: &BaselineContract, clauses: Vec<ChangeClause>) -> Self {
        let name = |request_id: &ArtifactId, clauses: &[ChangeClause]| {
            ArtifactId::of_request(&(request_id, &baseline.baseline_id, clauses))
        };
        Self::named(&baseline.source_observation.observation_id, Some(baseline), clauses, name)
    }

    /// A contract from an annotation of `source`. Each promotion has an id of its own.
    pub(crate) fn promoted(
        source: &ArtifactId,
        baseline: Option<&BaselineContract>,
        clauses: Vec<ChangeClause>,
        stamp: &Stamp,
    ) -> Self {
        Self::named(source, baseline, clauses, |request_id, _| request_id.instance(&stamp.nonce))
    }

    fn named(
        source: &ArtifactId,
        baseline: Option<&BaselineContract>,
        clauses: Vec<ChangeClause>,
        name: impl Fn(&ArtifactId, &[ChangeClause]) -> ArtifactId,
    ) -> Self {
        let supersedes: BTreeSet<_> = clauses.iter().flat_map(ChangeClause::supersedes).collect();
        let primitives: Vec<_> = clauses.iter().map(|clause| (&clause.primitive, None)).collect();
        let request_id = contract_request_id(source.as_str(), &primitives, &Vec::from_iter(supersedes));
        Self {
            artifact_kind: Kind::Only,
            schema_version: SchemaVersion::extended_if(clauses.iter().any(|clause| clause.primitive.is_addition())),
            contract_class: ChangeClass::Only,
            contract_id: name(&request_id, &clauses),
            contract_request_id: NonEmpty::composed(request_id.as_str()),
            active_baseline_ids: baseline.map(|it| NonEmpty::composed(it.baseline_id.as_str())).into_iter().collect(),
            clauses,
        }
    }

    /// Tests that the two contracts can be evaluated together.
    pub(crate) fn suits(&self, baseline: &BaselineContract) -> Result<(), String> {
        let id = baseline.baseline_id.as_str();
        if !self.active_baseline_ids.is_empty() && !self.active_baseline_ids.iter().any(|active| active.as_str() == id)
        {
            return Err(format!(
                "`activeBaselineIds` of change contract {} lacks the baseline contract {id}",
                self.contract_id
            ));
        }
        let taken: HashSet<_> = baseline.clauses.iter().map(|clause| &clause.clause_id).collect();
        match self.clauses.iter().find(|clause| taken.contains(&clause.clause_id)) {
            Some(clause) => {
                Err(format!("both contracts have the `clauseId` {}; rename one", quoted(clause.clause_id.as_str())))
            }
            None => Ok(()),
        }
    }
}

/// Types a contract. A problem inside a clause also names that clause.
fn read_class<T: DeserializeOwned>(document: &Value, class: &str) -> Result<T, JsonError> {
    if let Some(found) = document["contractClass"].as_str().filter(|found| *found != class) {
        return Err(JsonError::shape(
            "$.contractClass",
            format!("expected a `{class}` contract, found {}", quoted(found)),
        ));
    }
    if document["clauses"].as_array().is_some_and(|clauses| clauses.len() > MAX_CLAUSES) {
        return Err(JsonError::shape("$.clauses", format!("expected at most {MAX_CLAUSES} clauses")));
    }
    json::typed(document, "$").map_err(|error| {
        let JsonError::Shape { path, problem } = &error else { return error };
        let index = path.strip_prefix("$.clauses[").and_then(|rest| rest.split(']').next()?.parse::<usize>().ok());
        match index.and_then(|index| document["clauses"][index]["clauseId"].as_str()) {
            Some(id) => JsonError::shape(path, format!("{problem} (clause {})", quoted(id))),
            None => error,
        }
    })
}

fn distinct<'a>(ids: impl Iterator<Item = &'a ClauseId>) -> Result<(), JsonError> {
    let mut seen = HashSet::new();
    match ids.enumerate().find(|(_, id)| !seen.insert(*id)) {
        Some((index, id)) => Err(JsonError::shape(
            format!("$.clauses[{index}].clauseId"),
            format!("the id {} is already used", quoted(id.as_str())),
        )),
        None => Ok(()),
    }
}

fn within_schema<'a>(
    version: SchemaVersion,
    mut primitives: impl Iterator<Item = &'a Primitive>,
) -> Result<(), JsonError> {
    match primitives.position(Primitive::is_addition) {
        Some(index) if version == SchemaVersion::Original => {
            Err(JsonError::shape(format!("$.clauses[{index}].primitive.kind"), "this kind needs `schemaVersion` 1.1.0"))
        }
        _ => Ok(()),
    }
}

/// A way for authors to mint a `contractRequestId`. No command demands it.
pub fn contract_request_id(
    source_observation_id: &str,
    clauses: &[(&Primitive, Option<Tolerance>)],
    supersedes: &[&str],
) -> ArtifactId {
    let mut supersedes = supersedes.to_vec();
    supersedes.sort_by(|a, b| a.encode_utf16().cmp(b.encode_utf16()));
    let clauses: Vec<_> = clauses.iter().map(|&(primitive, tolerance)| clause_content(primitive, tolerance)).collect();
    ArtifactId::of_request(
        &json!({ "sourceObservationId": source_observation_id, "clauses": clauses, "supersedes": supersedes }),
    )
}
