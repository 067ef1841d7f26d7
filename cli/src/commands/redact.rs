//! `redact`: withdrawing evidence that should never have been stored.

use observer_engine::history::change::Message;
use observer_engine::model::bounded::{counted, listed};
use observer_engine::model::name::Glob;

use super::common::{SUCCESS, project};
use super::flags::JsonFlag;
use super::output::say_json;
use crate::app::{self, Point, Result, Unwanted};

/// Withdraw evidence for good, such as a picture that shows a secret. An admin signs it
#[derive(clap::Args)]
pub struct Args {
    /// The acts whose evidence goes, each as its sequence number or id
    #[arg(value_name = "ACT", required_unless_present = "containing")]
    acts: Vec<Point>,
    /// Only their captures of these scenes. Repeat it for more
    #[arg(long, value_name = "GLOB", requires = "acts")]
    scene: Vec<Glob>,
    /// Each stored file that holds this text, with the pictures of its capture. The text is not recorded
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = long_enough)]
    containing: Option<String>,
    /// Why. The log keeps it, so do not quote the secret
    #[arg(long, short, allow_hyphen_values = true)]
    message: Message,
    /// Only say what would go
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    format: JsonFlag,
}

fn long_enough(text: &str) -> Result<String, &'static str> {
    if text.chars().count() < 6 { Err("a text of under 6 characters occurs by chance") } else { Ok(text.into()) }
}

pub fn run(args: Args) -> Result<u8> {
    if args.containing.as_ref().is_some_and(|text| args.message.as_str().contains(text)) {
        return Err(app::Error::Usage("the message holds the text to withdraw, and the log would keep it".into()));
    }
    let unwanted = Unwanted { acts: args.acts, scenes: args.scene, text: args.containing };
    let redacted = app::redact(&project()?, &unwanted, &args.message, args.dry_run)?;
    if args.format.json {
        say_json(&redacted);
        return Ok(SUCCESS);
    }
    let label = if args.dry_run { "Would withdraw" } else { "Withdrawn" };
    say!("{label}: {}, held by {}", counted(redacted.blobs.len(), "blob"), counted(redacted.held_by.len(), "act"));
    if !redacted.still_in.is_empty() {
        let acts = listed(redacted.still_in.iter().map(|act| act.short()));
        say!("Note: the text is also in the words of {acts}, and an act can never be changed");
    }
    if let Some(act) = redacted.act {
        say!("Recorded: {act}");
        say!(
            "Note: this cannot reach earlier bundles, exports, reports and `--output` folders, backups, or objects that git has not yet pruned. Replace a secret that was in it"
        );
        say!("Next: run `sync`, and ask your team to do the same");
    }
    Ok(SUCCESS)
}
