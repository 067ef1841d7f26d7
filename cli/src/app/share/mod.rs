//! Sharing a log and keeping it in order: `sync`, `import`, `redact`, `gc`, `replay` and `export`.

mod adopt;
mod first_pull;
mod gc;
mod import;
mod mend;
mod publish;
mod redact;
mod remote_log;
mod replay;
mod settled;
mod shown;
mod sync;

pub(crate) use self::first_pull::{FirstPull, sparse_remote};
pub use self::gc::{Collected, gc};
pub use self::import::{Imported, import};
pub use self::redact::{Redacted, Unwanted, redact};
pub use self::replay::{Written, export, replay};
pub use self::sync::{Keep, Synced, mend, sync};
