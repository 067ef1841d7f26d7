//! git, through the `git` program and so with the user's credentials.

mod checkout;
mod program;
mod remote;
mod sparse;

pub use self::checkout::Checkout;
pub use self::program::Git;
pub use self::remote::{Commit, Listing, Remote, SHARED_REF};
