//! The two files that a project commits: its config and its lock file.

mod acceptance;
mod config;
mod lock;
mod name;
mod original;
mod overrides;
mod pages;
mod scene;
mod step;

pub use acceptance::{Acceptance, ContractPaths, ReferencePaths};
pub use config::{CONFIG_FILE, Config, DevServer, Generation, Login};
pub use lock::{LOCK_FILE, Lock, LockError};
pub use name::{Alias, Glob, Name, SceneName};
pub use overrides::Overrides;
pub use scene::{ColorScheme, Cookie, HeaderName, HttpStatus, PagePath, SceneConfig};
pub use step::{Input, Key, Scroll, Step, Variable};
