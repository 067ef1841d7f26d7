use super::output::say_document;
use super::{SUCCESS, project};
use crate::app::{Result, trust};

/// Print a signed statement of how far the log has come. Keep it where the log's keeper cannot write
#[derive(clap::Args)]
pub struct Args {}

pub fn run() -> Result<u8> {
    let (text, notes) = trust::checkpoint(&project()?)?;
    say_document(text.as_bytes());
    notes.iter().for_each(|text| note!("note: {text}"));
    Ok(SUCCESS)
}
