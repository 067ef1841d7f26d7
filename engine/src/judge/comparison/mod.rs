//! my-frontend-observer's comparison of the targets' boxes in two observations. It states facts and gives no verdict.

mod comparability;
mod config;
mod dependency;
mod difference;
mod finder;
mod graph;
mod manifest;

pub use comparability::{
    Comparability, ComparabilityState, ConfigurationChange, ConfigurationChangeKind, Origins, Reason,
};
pub use config::ComparisonConfig;
pub use dependency::{Dependency, DependencyEvidence, DependencyOutcome};
pub use difference::{Delta, Difference, DifferenceKind, RelationshipChange, Subject};
pub use graph::Graph;
pub use manifest::{Comparison, compare};
