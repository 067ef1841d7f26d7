use observer_engine::bounded::counted;
use observer_engine::json;

use super::output::{Tone, say_json, say_marked};
use super::{FAILURE, SUCCESS, project};
use crate::app::{self, Result};

/// Check the hash chain, every act, every blob and every view. Exits with 1 on any finding
#[derive(clap::Args)]
pub struct Args {
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let verified = app::verify(&project()?);
    let (tone, intact, code) =
        if verified.findings.is_empty() { (Tone::Good, "ok", SUCCESS) } else { (Tone::Bad, "failed", FAILURE) };
    if args.json {
        let mut value = json::to_value(&verified);
        value["levels"] = serde_json::json!({ "intact": intact });
        say_json(&value);
        return Ok(code);
    }
    say_marked(tone, format_args!("Intact: {intact}"), "");
    say!(
        "Checked: {}, {}, {}",
        counted(verified.seq as usize, "act"),
        counted(verified.blobs, "blob"),
        counted(verified.views, "view")
    );
    say!("Head: {} {}", verified.seq, verified.hash);
    verified.findings.iter().for_each(|finding| say!("Finding: {finding}"));
    verified.notes.iter().for_each(|text| say!("Note: {text}"));
    if verified.absent_blobs > 0 {
        say!("Note: checks mention {} that are gone, which nothing pins", counted(verified.absent_blobs, "blob"));
    }
    if code == FAILURE {
        say!("Next: `replay` restores a view. The log and the blobs must come from a backup");
    }
    Ok(code)
}
