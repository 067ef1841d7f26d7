//! `sync`: sharing the log through git.

use observer_engine::model::bounded::counted;
use observer_engine::model::observation::without_credentials;

use super::common::{FAILURE, SUCCESS, project};
use super::flags::JsonFlag;
use super::output::say_json;
use crate::app::{self, Adopted, Keep, Result};

/// Share the log through a git remote. Exits with 1 if an act had to be set aside or held back
#[derive(clap::Args)]
pub struct Args {
    /// A remote's name or address
    #[arg(default_value = "origin")]
    remote: String,
    /// Only take in what the remote has
    #[arg(long, group = "mode")]
    pull: bool,
    /// Mend a remote that is broken or was rewritten: this clone's history goes back there, and the remote's other acts follow it
    #[arg(long, group = "mode")]
    restore: bool,
    /// After a teammate has run `--restore`: take the remote's history, and put this clone's other acts after it
    #[arg(long, group = "mode")]
    follow: bool,
    #[command(flatten)]
    format: JsonFlag,
}

pub fn run(args: Args) -> Result<u8> {
    tracing::debug!("syncing with {}", without_credentials(&args.remote));
    let project = project()?;
    let synced = if args.restore || args.follow {
        app::mend(&project, &args.remote, if args.restore { Keep::Ours } else { Keep::Theirs })?
    } else {
        app::sync(&project, &args.remote, args.pull)?
    };
    tracing::debug!("the remote is at entry {}", synced.seq);
    if args.format.json {
        say_json(&synced);
    } else {
        say_adopted("Received", &synced.adopted);
        if synced.restored > 0 {
            say!("Restored: {}, which the remote had lost", counted(synced.restored, "act"));
        }
        say!("Sent: {}", counted(synced.sent, "act"));
        say!("Remote head: {} {}", synced.seq, synced.hash);
        if synced.held_back > 0 {
            say!("Held back: {}", counted(synced.held_back, "act"));
            say!("Next: let teammates who may have seen more run `sync`, and then run it again here");
        }
    }
    Ok(if synced.held_back > 0 { FAILURE } else { outcome(&synced.adopted) })
}

pub fn say_adopted(label: &str, adopted: &Adopted) {
    say!("{label}: {}", counted(adopted.received, "act"));
    for act in &adopted.set_aside {
        say!(
            "Set aside: {} {} ({}), because {}. It is kept in {}",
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
