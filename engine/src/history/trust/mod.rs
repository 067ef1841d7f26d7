//! Who may sign, and what must be signed. Both are acts, so each act is judged by what stood before it in the log.

mod rules;
mod signers;

pub use rules::admit_signer;
pub(super) use rules::{is_own_work, wants_signature};
pub(super) use signers::admit_trust;

pub use super::act::{Email, Policy, PublicKey, Role, STREAM, TrustBody};
pub use super::state::{Signer, Trust};
