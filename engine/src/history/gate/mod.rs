//! What the gate asks of a working copy's files: that all which decides a check was approved as the policy demands.
//!
//! | File | Asks |
//! |---|---|
//! | `anchors` | Does the log still have all that the lock files name? |
//! | `moves` | Has each line of the lock file stayed, or moved forward along approvals? |
//! | `brought` | Which changes has the branch landed since the base? |
//! | `signoff` | Does one approval meet today's policy? |
//! | `remarks` | Who asked and who accepted, and what is still awaited? |

mod anchors;
mod brought;
mod moves;
mod remarks;
mod signoff;

pub use brought::brought_changes;
pub use moves::{BaseLocks, Gate, Ruling};
pub use remarks::awaited;
