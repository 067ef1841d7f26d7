//! frontend-observer as a library.
//!
//! [`app`] has one function for each thing that a user can do. The command line is a thin front on it.
//! Their arguments and results are types of the [`engine`], and [`render`] makes documents of a check's result.
//!
//! ```no_run
//! use frontend_observer::app::{self, CheckOptions, Browsers};
//!
//! let checked = app::check(".".as_ref(), &CheckOptions::default(), &mut Browsers::new(None), &|_| {})?;
//! println!("{}", checked.report.status());
//! # Ok::<(), app::Error>(())
//! ```

pub mod app;
#[doc(hidden)]
pub mod commands;
mod mcp;
pub mod render;
mod viewer;

pub use observer_engine as engine;
