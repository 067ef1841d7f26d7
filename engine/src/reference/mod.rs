//! Correcting a page towards a design without a project, and the types that this takes.

pub use crate::history::correction;

pub use crate::judge::design::{Binding, Design, Fidelity, FidelityState, Reference};
pub use crate::model::artifact::Stamp;
pub use crate::model::contract::{BaselineContract, ChangeContract};
pub use crate::model::observation::Observation;
