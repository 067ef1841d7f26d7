//! The settings of a comparison.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Dependency;
use crate::model::bounded::UpTo;
use crate::model::geometry::DEFAULT_TOLERANCE_PX;

/// The tolerance of a comparison, and the dependencies to test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct ComparisonConfig {
    pub geometry_tolerance_px: UpTo<10>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_dependencies: Option<Vec<Dependency>>,
}

impl ComparisonConfig {
    pub(crate) fn tolerance(&self) -> f64 {
        self.geometry_tolerance_px.get()
    }

    pub(super) fn dependencies(&self) -> &[Dependency] {
        self.expected_dependencies.as_deref().unwrap_or_default()
    }
}

impl Default for ComparisonConfig {
    fn default() -> Self {
        Self { geometry_tolerance_px: UpTo::clamped(DEFAULT_TOLERANCE_PX), expected_dependencies: None }
    }
}
