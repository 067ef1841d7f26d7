//! Sharing a log and keeping it in order: `sync`, `import`, `gc`, `replay` and `export`.

mod adopt;
mod gc;
mod import;
mod replay;
mod set_aside;
mod sync;

pub use self::adopt::Adopted;
pub use self::gc::{Collected, gc};
pub use self::import::{Imported, import};
pub use self::replay::{Written, export, replay};
pub use self::set_aside::SetAside;
pub use self::sync::{Synced, sync};
