//! The fixed vocabulary of things that go wrong in a format command.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::target::TargetName;

/// The fixed code of a diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    InvalidRequest,
    UnsupportedConfiguration,
    UnsafeUrl,
    ProhibitedNavigation,
    ProhibitedRedirect,
    ProhibitedSubresourceRequest,
    NavigationFailure,
    ArtifactWriteFailure,
    BrowserRuntimeFailure,
    ReadinessTimeout,
    TargetMissing,
    TargetAmbiguous,
    TargetHidden,
    BrowserEvidenceUnavailable,
    PartialEvidence,
    BoundedTruncatedEvidence,
    UnsupportedImageFormat,
    ImageTooLarge,
    InvalidImageDimensions,
    InvalidReferenceRegion,
    InvalidReferenceRequirement,
    InvalidReferenceApplicability,
    ReferenceNotFound,
    ViewerRootInvalid,
    ViewerPortUnavailable,
}

display_as_json!(Code);

/// An error ends a command, and a warning makes its evidence partial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
}

impl Code {
    fn severity(self) -> Severity {
        match self {
            Self::ReadinessTimeout
            | Self::TargetMissing
            | Self::TargetAmbiguous
            | Self::TargetHidden
            | Self::BrowserEvidenceUnavailable
            | Self::PartialEvidence
            | Self::BoundedTruncatedEvidence => Severity::Warning,
            _ => Severity::Error,
        }
    }
}

/// Something that went wrong in a capture or a format command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_name: Option<TargetName>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub details: BTreeMap<String, serde_json::Value>,
}

impl Diagnostic {
    /// The code decides the severity.
    pub fn new(code: Code, message: impl fmt::Display) -> Self {
        Self {
            code,
            severity: code.severity(),
            message: message.to_string(),
            target_name: None,
            details: BTreeMap::new(),
        }
    }

    /// An `invalid-request`.
    pub fn invalid(message: impl fmt::Display) -> Self {
        Self::new(Code::InvalidRequest, message)
    }

    pub(crate) fn about(mut self, target: &TargetName) -> Self {
        self.target_name = Some(target.clone());
        self
    }

    /// Adds a value for programs to read.
    pub fn detail(mut self, key: &str, value: &str) -> Self {
        self.details.insert(key.into(), value.into());
        self
    }

    /// Errors first, then by code, then by target.
    pub(crate) fn sorted(mut diagnostics: Vec<Self>) -> Vec<Self> {
        diagnostics
            .sort_by_cached_key(|d| (d.severity, d.code.to_string(), d.target_name.as_ref().map(ToString::to_string)));
        diagnostics
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}] {}", self.code, self.message)?;
        if let Some(name) = &self.target_name {
            write!(f, " (target: {name})")?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}
