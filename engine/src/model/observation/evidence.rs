//! A fact together with where it came from, or the reason that it is missing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::bounded::NonEmpty;

/// Whether a fact was read from the browser, computed by it, or derived from other facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Browser,
    ComputedBrowser,
    Derived,
}

/// A fact with where it came from, or the reason that it is missing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    remote = "Self",
    tag = "state",
    rename_all = "kebab-case",
    rename_all_fields = "camelCase",
    deny_unknown_fields
)]
#[schemars(rename = "Evidence_{T}")]
pub enum Evidence<T> {
    Available {
        source: Source,
        value: T,
        #[serde(skip_serializing_if = "Option::is_none")]
        derived_from: Option<Vec<String>>,
    },
    Partial {
        source: Source,
        value: T,
        #[serde(skip_serializing_if = "Option::is_none")]
        derived_from: Option<Vec<String>>,
        reason: NonEmpty,
    },
    Unavailable {
        reason: NonEmpty,
    },
    NotApplicable {
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
}

checked_serde!(Evidence<T>);

impl<T> Evidence<T> {
    fn check(&self) -> Result<(), &'static str> {
        let (Self::Available { source, derived_from, .. } | Self::Partial { source, derived_from, .. }) = self else {
            return Ok(());
        };
        match (source, derived_from) {
            (Source::Derived, Some(from)) if !from.is_empty() => Ok(()),
            (Source::Browser | Source::ComputedBrowser, None) => Ok(()),
            _ => Err("expected a non-empty `derivedFrom` exactly when `source` is `derived`"),
        }
    }

    pub(crate) fn browser(value: T) -> Self {
        Self::Available { source: Source::Browser, value, derived_from: None }
    }

    pub(crate) fn computed(value: T) -> Self {
        Self::Available { source: Source::ComputedBrowser, value, derived_from: None }
    }

    pub(crate) fn derived(value: T, from: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let derived_from = Some(from.into_iter().map(Into::into).collect());
        Self::Available { source: Source::Derived, value, derived_from }
    }

    pub(crate) fn unavailable(reason: &str) -> Self {
        Self::Unavailable { reason: NonEmpty::composed(reason) }
    }

    pub(crate) fn not_applicable(reason: &str) -> Self {
        Self::NotApplicable { reason: Some(reason.into()) }
    }

    /// The value, only if it is complete.
    pub(crate) fn available(&self) -> Option<&T> {
        match self {
            Self::Available { value, .. } => Some(value),
            _ => None,
        }
    }

    /// The value, complete or partial.
    pub(crate) fn value(&self) -> Option<&T> {
        match self {
            Self::Available { value, .. } | Self::Partial { value, .. } => Some(value),
            _ => None,
        }
    }
}

impl<T> Default for Evidence<T> {
    fn default() -> Self {
        Self::unavailable("not recorded")
    }
}
