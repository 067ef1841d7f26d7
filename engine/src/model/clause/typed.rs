//! Clauses as people type them: a flag and a text.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Primitive;
use crate::model::bounded::shell_word;
use crate::model::name::{Glob, SceneName};

/// The flag that a clause was given with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    Request,
    Expect,
    Allow,
    Protect,
    Preserve,
}

display_as_json!(Purpose);

impl Purpose {
    /// Whether it asks for a change.
    pub(crate) fn demands(self) -> bool {
        matches!(self, Self::Request | Self::Expect)
    }

    /// Whether it asks that something stays as it is.
    pub(crate) fn guards(self) -> bool {
        matches!(self, Self::Protect | Self::Preserve)
    }
}

/// A clause in its text form, with the flag that it was given with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TypedClause {
    pub purpose: Purpose,
    pub text: String,
}

impl TypedClause {
    pub(crate) fn only_in(&self, scene: &Glob) -> Self {
        Self { purpose: self.purpose, text: format!("{} in {scene}", self.text) }
    }
}

impl From<&Term> for TypedClause {
    fn from((purpose, primitive): &Term) -> Self {
        Self { purpose: *purpose, text: primitive.to_string() }
    }
}

/// As its flag.
impl fmt::Display for TypedClause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--{} {}", self.purpose, shell_word(&self.text))
    }
}

/// A clause as it applies to one scene.
pub type Term = (Purpose, Primitive);
/// The clauses of each scene.
pub type Scope = BTreeMap<SceneName, Vec<Term>>;
