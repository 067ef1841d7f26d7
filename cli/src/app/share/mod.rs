//! Sharing a log and keeping it in order: `sync`, `import`, `redact`, `gc`, `replay` and `export`.

mod adopt;
mod gc;
mod import;
mod mend;
mod publish;
mod redact;
mod remote_log;
mod replay;
mod shown;
mod sync;

pub use self::gc::{Collected, gc};
pub use self::import::{Imported, import};
pub use self::redact::{Redacted, Unwanted, redact};
pub use self::replay::{Written, export, replay};
pub use self::sync::{Keep, Synced, mend, sync};
