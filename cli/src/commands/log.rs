use super::output::say_json;
use super::{SUCCESS, project};
use crate::app::{self, Recorded, Result};

/// List every act, oldest first
#[derive(clap::Args)]
pub struct Args {
    /// Print each act whole, as one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<u8> {
    for recorded in app::log(&project()?)? {
        let recorded = recorded?;
        if args.json {
            say_json(&recorded.to_json());
        } else {
            let Recorded { seq, id, act, .. } = &recorded;
            say!(
                "{seq:>4}  {}  {}  {}  {:<8} {}",
                id.short(),
                act.time.to_second(),
                act.actor,
                act.kind,
                act.body.summary()
            );
        }
    }
    Ok(SUCCESS)
}
