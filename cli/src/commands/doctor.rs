//! `doctor`: what a check needs, and how to mend it.

use super::common::{FAILURE, SUCCESS, here};
use super::flags::BrowserFlags;
use super::output::{Tone, say_json, say_marked};
use crate::app::{self, Examination, Result};

/// Test the browser, the driver, the config, the server and the log, and say how to mend each
#[derive(clap::Args)]
pub struct Args {
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    browser: BrowserFlags,
}

pub fn run(args: Args) -> Result<u8> {
    let examinations = app::doctor(here(), &args.browser.browsers())?;
    if args.json {
        say_json(&examinations);
    } else {
        for Examination { subject, ok, detail } in &examinations {
            let (tone, mark) = if *ok { (Tone::Good, "ok  ") } else { (Tone::Bad, "FAIL") };
            say_marked(tone, mark, format_args!("  {subject:8}  {detail}"));
        }
    }
    Ok(if examinations.iter().all(|examination| examination.ok) { SUCCESS } else { FAILURE })
}
