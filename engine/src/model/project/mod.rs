//! The two files that a project commits: its config and its lock file.

mod acceptance;
mod config;
mod finders;
mod found;
mod http;
mod lock;
mod mock;
mod overrides;
mod pages;
mod read;
mod scene;
mod size;
mod step;
mod version_1;
mod version_2;

pub use acceptance::{Acceptance, ContractPaths, ReferencePaths};
pub use config::{CONFIG_FILE, Config, DevServer, Generation, Login};
pub use finders::{Playwright, Storybook};
pub use found::Story;
pub use http::{HeaderName, HttpStatus};
pub use lock::{LOCK_FILE, Lock, LockError};
pub use mock::Mock;
pub use overrides::Overrides;
pub use pages::PageEdits;
pub use scene::{ColorScheme, Cookie, PagePath, SceneConfig, Source};
pub use step::{Input, Key, Scroll, Step, Variable};
