//! `replay`: making the views again from the log.

use observer_engine::model::bounded::counted;

use super::common::{SUCCESS, project};
use crate::app::{self, Result, Written};

/// Rebuild the index, the views and a missing lock file from the log
#[derive(clap::Args)]
pub struct Args {}

pub fn run() -> Result<u8> {
    say_written("Replayed", &app::replay(&project()?)?);
    Ok(SUCCESS)
}

pub fn say_written(label: &str, written: &Written) {
    say!("{label}: {}, {} written", counted(written.acts as usize, "act"), counted(written.views, "view"));
    for text in &written.notes {
        say!("Note: {text}");
    }
}
