//! `gc`: dropping the evidence of old checks.

use std::time::Duration;

use observer_engine::model::bounded::counted;

use super::common::{SUCCESS, project};
use super::flags::JsonFlag;
use super::output::say_json;
use crate::app::{self, Result};

/// Drop the evidence of old plain checks. No act is removed, nor anything that another act rests on
#[derive(clap::Args)]
pub struct Args {
    /// Keep the checks of this many days. The last of each branch is always kept
    #[arg(long, value_name = "DAYS", default_value_t = 14)]
    keep_days: u32,
    /// Only say what would go
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    format: JsonFlag,
}

pub fn run(args: Args) -> Result<u8> {
    let dropped = app::gc(&project()?, Duration::from_secs(u64::from(args.keep_days) * 24 * 3600), args.dry_run)?;
    if args.format.json {
        say_json(&dropped);
    } else {
        let label = if args.dry_run { "Would drop" } else { "Dropped" };
        let megabytes = dropped.bytes as f64 / 1e6;
        say!("{label}: {} ({megabytes:.1} MB) and {}", counted(dropped.blobs, "blob"), counted(dropped.views, "view"));
    }
    Ok(SUCCESS)
}
