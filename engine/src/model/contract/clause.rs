//! Clauses: a primitive with an id and, in a change contract, a purpose.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::model::artifact::EvidenceRef;
use crate::model::bounded::NonEmpty;
use crate::model::clause::{Primitive, Purpose, Tolerance, TypedClause};
use crate::model::id::ArtifactId;

/// Starts the ids of the results that report a lost target.
pub(crate) const COVERAGE_PREFIX: &str = "coverage:";

text_type!(
    /// Names a clause within the two contracts that are evaluated together.
    #[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
    ClauseId,
    "a non-empty id that does not start with `coverage:`",
    |text| !text.is_empty() && !text.starts_with(COVERAGE_PREFIX)
);

impl ClauseId {
    /// An id made from the clause's text, which never has a colon in its first word.
    pub(crate) fn describing(primitive: &Primitive) -> Self {
        Self(primitive.to_string().replace(' ', "-"))
    }

    /// The id that a promotion gives.
    pub(crate) fn hashing(primitive: &Primitive) -> Self {
        Self(clause_id(primitive, None).to_string())
    }

    pub(crate) fn prefixed(self, word: impl std::fmt::Display) -> Self {
        Self(format!("{word}-{self}"))
    }
}

/// A clause's part in a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Category {
    Requested,
    ExpectedDependent,
    Protected,
    Preserved,
}

/// Whether a dependent change must happen, or only may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    Required,
    Permitted,
}

display_as_json!(Category);

impl Category {
    pub(crate) fn takes(self, mode: Option<Mode>) -> Result<(), &'static str> {
        if (self == Self::ExpectedDependent) != mode.is_some() {
            return Err("expected `expectedDependentMode` exactly when `category` is `expected-dependent`");
        }
        Ok(())
    }

    /// Whether it limits how a request may be met.
    pub(crate) fn binds(self, mode: Option<Mode>) -> bool {
        matches!(self, Self::Protected | Self::Preserved) || mode == Some(Mode::Required)
    }
}

/// Something that holds on an approved page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BaselineClause {
    pub clause_id: ClauseId,
    pub primitive: Primitive,
    pub supporting_evidence: Vec<EvidenceRef>,
}

/// Something that a change must do, may do or must leave alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "ChangeClause")]
pub struct ChangeClause {
    pub clause_id: ClauseId,
    pub category: Category,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_dependent_mode: Option<Mode>,
    pub primitive: Primitive,
    pub supporting_evidence: Vec<EvidenceRef>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub supersedes_baseline_clause_ids: Option<Vec<NonEmpty>>,
}

checked_serde!(ChangeClause);

impl ChangeClause {
    fn check(&self) -> Result<(), &'static str> {
        self.category.takes(self.expected_dependent_mode)?;
        if self.supersedes_baseline_clause_ids.as_ref().is_some_and(Vec::is_empty) {
            return Err("expected `supersedesBaselineClauseIds` to be left out or to have an id");
        }
        Ok(())
    }

    /// The ids of the baseline clauses that it sets aside.
    pub fn supersedes(&self) -> impl Iterator<Item = &str> {
        self.supersedes_baseline_clause_ids.iter().flatten().map(NonEmpty::as_str)
    }
}

/// A clause of either contract.
#[derive(Clone, Copy, Debug)]
pub enum Clause<'a> {
    Baseline(&'a BaselineClause),
    Change(&'a ChangeClause),
}

impl<'a> Clause<'a> {
    pub(crate) fn id(self) -> &'a str {
        match self {
            Self::Baseline(clause) => clause.clause_id.as_str(),
            Self::Change(clause) => clause.clause_id.as_str(),
        }
    }

    /// What it says.
    pub fn primitive(self) -> &'a Primitive {
        match self {
            Self::Baseline(clause) => &clause.primitive,
            Self::Change(clause) => &clause.primitive,
        }
    }

    pub(crate) fn supporting_evidence(self) -> &'a [EvidenceRef] {
        match self {
            Self::Baseline(clause) => &clause.supporting_evidence,
            Self::Change(clause) => &clause.supporting_evidence,
        }
    }

    pub(crate) fn is_baseline(self) -> bool {
        matches!(self, Self::Baseline(_))
    }

    /// Baseline clauses have none.
    pub(crate) fn category(self) -> Option<Category> {
        match self {
            Self::Baseline(_) => None,
            Self::Change(clause) => Some(clause.category),
        }
    }

    pub(crate) fn mode(self) -> Option<Mode> {
        match self {
            Self::Baseline(_) => None,
            Self::Change(clause) => clause.expected_dependent_mode,
        }
    }

    pub(crate) fn is_permission(self) -> bool {
        self.mode() == Some(Mode::Permitted)
    }
}

impl Purpose {
    /// A baseline clause preserves.
    pub(crate) fn of(clause: Clause) -> Self {
        match clause.category() {
            _ if clause.is_permission() => Self::Allow,
            Some(Category::Requested) => Self::Request,
            Some(Category::ExpectedDependent) => Self::Expect,
            Some(Category::Protected) => Self::Protect,
            Some(Category::Preserved) | None => Self::Preserve,
        }
    }

    pub(crate) fn category(self) -> (Category, Option<Mode>) {
        match self {
            Self::Request => (Category::Requested, None),
            Self::Expect => (Category::ExpectedDependent, Some(Mode::Required)),
            Self::Allow => (Category::ExpectedDependent, Some(Mode::Permitted)),
            Self::Protect => (Category::Protected, None),
            Self::Preserve => (Category::Preserved, None),
        }
    }
}

impl From<&ChangeClause> for TypedClause {
    fn from(clause: &ChangeClause) -> Self {
        Self { purpose: Purpose::of(Clause::Change(clause)), text: clause.primitive.to_string() }
    }
}

/// Which clauses can account for a difference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Accounting {
    #[default]
    AllClauses,
    /// For a baseline contract that `approve` drafted. Nobody chose its clauses, so they excuse nothing.
    ChangeClauses,
}

impl Accounting {
    pub(crate) fn is_original(&self) -> bool {
        *self == Self::AllClauses
    }
}

pub(super) fn clause_content(primitive: &Primitive, tolerance: Option<Tolerance>) -> Value {
    json!({ "primitive": primitive, "tolerance": tolerance })
}

/// A way for authors to mint a clause id. No command demands it.
pub fn clause_id(primitive: &Primitive, tolerance: Option<Tolerance>) -> ArtifactId {
    ArtifactId::of_request(&clause_content(primitive, tolerance))
}
