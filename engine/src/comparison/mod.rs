//! Comparison: what differs between two observations. It states facts and gives no verdict.

mod comparability;
mod config;
mod dependency;
mod difference;
mod finder;
mod manifest;
mod relationship;

pub use comparability::{
    Comparability, ComparabilityState, ConfigurationChange, ConfigurationChangeKind, Origins, Reason,
};
pub use config::{ComparisonConfig, DEFAULT_TOLERANCE_PX};
pub use dependency::{Dependency, DependencyEvidence, DependencyOutcome};
pub use difference::{Delta, Difference, DifferenceKind, RelationshipChange, Subject};
pub use manifest::{Comparison, compare};
pub(crate) use relationship::Family;
pub(crate) use relationship::pairs;
pub use relationship::{Graph, Relationship};
