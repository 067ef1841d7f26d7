use super::flags::BrowserFlags;
use super::output::{Tone, say_json, say_marked};
use super::{FAILURE, SUCCESS, here};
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
    let examinations = app::doctor(here(), &args.browser.rig())?;
    if args.json {
        say_json(&examinations);
    }
    for Examination { subject, ok, detail } in examinations.iter().filter(|_| !args.json) {
        let (tone, mark) = if *ok { (Tone::Good, "ok  ") } else { (Tone::Bad, "FAIL") };
        say_marked(tone, mark, format_args!("  {subject:8}  {detail}"));
    }
    Ok(if examinations.iter().all(|examination| examination.ok) { SUCCESS } else { FAILURE })
}
