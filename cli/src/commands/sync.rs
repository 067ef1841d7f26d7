//! `sync`: sharing the log through git.

use observer_engine::model::bounded::counted;
use observer_engine::model::observation::without_credentials;
use observer_engine::model::path::STATE_DIR;

use super::common::{FAILURE, SUCCESS, project};
use super::flags::JsonFlag;
use super::output::say_json;
use crate::app::{self, Adopted, Result};

/// Share the log through a git remote. Exits with 1 if an act of this clone had to be set aside
#[derive(clap::Args)]
pub struct Args {
    /// A remote's name or address
    #[arg(default_value = "origin")]
    remote: String,
    /// Only take in what the remote has
    #[arg(long)]
    pull: bool,
    #[command(flatten)]
    format: JsonFlag,
}

pub fn run(args: Args) -> Result<u8> {
    tracing::debug!("syncing with {}", without_credentials(&args.remote));
    let synced = app::sync(&project()?, &args.remote, args.pull)?;
    tracing::debug!("the remote is at entry {}", synced.seq);
    if args.format.json {
        say_json(&synced);
    } else {
        say_adopted("Received", &synced.adopted);
        say!("Sent: {}", counted(synced.sent, "act"));
        say!("Remote head: {} {}", synced.seq, synced.hash);
    }
    Ok(outcome(&synced.adopted))
}

pub fn say_adopted(label: &str, adopted: &Adopted) {
    say!("{label}: {}", counted(adopted.received, "act"));
    for act in &adopted.set_aside {
        say!(
            "Set aside: {} {} ({}), because {}. It is kept in {STATE_DIR}/{}",
            act.kind,
            act.id.short(),
            act.summary,
            act.reason,
            act.file
        );
    }
    if !adopted.set_aside.is_empty() {
        say!("Next: see `status`, and do again what still applies");
    }
}

pub fn outcome(adopted: &Adopted) -> u8 {
    if adopted.set_aside.is_empty() { SUCCESS } else { FAILURE }
}
