//! `checkpoint`: printing how far the log has come.

use super::common::{SUCCESS, project};
use super::output::say_document;
use crate::app::{Result, trust};

/// Print a signed statement of how far the log has come. Keep it where the log's keeper cannot write
#[derive(clap::Args)]
pub struct Args {}

pub fn run() -> Result<u8> {
    let (text, notes) = trust::checkpoint(&project()?)?;
    say_document(text.as_bytes());
    for text in &notes {
        note!("note: {text}");
    }
    Ok(SUCCESS)
}
