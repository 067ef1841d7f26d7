//! Getting captures. A [`SceneSource`] yields them, and [`Pages`] is the one for the config's pages.

mod browsers;
mod capture;
mod dev_server;
mod pages;
mod server_owner;
mod site;
mod source;
mod waiter;
mod watch;

pub use self::browsers::Browsers;
pub use self::capture::{CapturedScene, capture};
pub(crate) use self::pages::Pages;
pub(crate) use self::server_owner::{Listeners, Owner, answers};
pub(crate) use self::source::{AskPage, CaptureOrder, SceneSource, WantedScene};
pub use self::source::{Progress, RunOptions};
pub(crate) use self::waiter::Waiter;
pub(crate) use self::watch::Watcher;

#[cfg(test)]
pub(crate) use self::source::Deliver;
