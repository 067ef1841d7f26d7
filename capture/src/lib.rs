//! Captures pages in Chromium.
//!
//! WebDriver owns the browser if there is a chromedriver for it, and each page is driven over that browser's DevTools socket, in a
//! context of its own. This crate knows nothing of the log. Every failure is a [`Diagnostic`].
//!
//! [`Diagnostic`]: observer_engine::model::diagnostic::Diagnostic

mod activity;
mod browser;
mod cdp;
mod channels;
mod chromedriver;
mod chromium;
mod driver;
mod failure;
mod faults;
mod identity;
mod inputs;
mod installed;
mod interception;
mod job;
mod loaded_files;
mod metrics;
mod mocks;
mod moment;
#[cfg(unix)]
mod pipe;
mod port;
mod prepare;
mod probe;
mod process;
mod programs;
mod refetch;
mod reuse;
mod secrets;
mod session;
mod settle;
mod snapshot;
mod sources;
mod steps;
mod story;
mod svg_images;
mod tab;
#[cfg(unix)]
mod test_page;
mod tour;
mod traces;
mod traffic;
mod visit;
#[cfg(unix)]
pub mod warm;
mod webdriver;
mod whole_picture;

pub use browser::{Browser, OpenPage};
pub use chromedriver::ChromeDriver;
pub use inputs::{Input, Inputs};
pub use job::{Evidence, Job, ProposedTarget, Retake, Survey, WholePage};
pub use mocks::Mocks;
pub use port::ReservedPort;
pub use process::Supervised;
pub use programs::{Programs, find_driver};
pub use refetch::answers_now;
pub use secrets::Secrets;
pub use session::Session;
pub use sources::{Lead, Sought};
#[cfg(unix)]
pub use test_page::{Greeting, TestPage};

use failure::{Result, runtime_failure};
