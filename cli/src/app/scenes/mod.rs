//! Getting captures. A [`SceneSource`] yields them, and [`AllSources`] is the one for pages, stories and tests.

mod all_sources;
mod browsers;
mod capture;
mod charts;
mod dev_server;
mod memory;
#[cfg(unix)]
mod playwright;
mod server_owner;
mod shard;
mod shell;
mod site;
mod source;
mod storybook;
mod visits;
mod waiter;
mod watch;

pub(crate) use self::all_sources::AllSources;
pub use self::browsers::Browsers;
pub use self::capture::{CapturedScene, capture};
pub(crate) use self::dev_server::Serving;
pub(crate) use self::memory::Memory;
pub(crate) use self::server_owner::{Listeners, Owner, answers};
pub use self::shard::Shard;
pub(crate) use self::source::{AskPage, CaptureOrder, Deliver, SceneSource, WantedScene, some_were_found};
pub use self::source::{Progress, RunOptions};
pub(crate) use self::waiter::Waiter;
pub(crate) use self::watch::Watcher;
