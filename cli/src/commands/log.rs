//! `log`: the acts as text, JSON or CSV.

use observer_engine::history::Kind;
use observer_engine::history::trust::PublicKey;
use observer_engine::model::name::Glob;

use super::common::{SUCCESS, project};
use super::output::{plain, say_document, say_json};
use crate::app::{self, Filter, Recorded, Result};

const COLUMNS: [&str; 11] =
    ["seq", "id", "time", "actor", "kind", "summary", "change", "branch", "commit", "signer", "imported"];

/// List the acts, oldest first
#[derive(clap::Args)]
pub struct Args {
    /// Only those whose actor has this text, in any case
    #[arg(long, value_name = "TEXT")]
    actor: Option<String>,
    /// Only these kinds, such as approve or review
    #[arg(long, value_delimiter = ',', value_parser = |text: &str| serde_json::from_value::<Kind>(text.into()))]
    kind: Vec<Kind>,
    /// Only those about these scenes
    #[arg(long, value_name = "GLOB")]
    scene: Option<Glob>,
    /// Only those of the change whose id starts with this
    #[arg(long, value_name = "ID")]
    change: Option<String>,
    /// Only from this time, or from the start of this day in UTC
    #[arg(long, value_name = "DATE", value_parser = app::earliest_moment)]
    since: Option<jiff::Timestamp>,
    /// Only up to this time, or to the end of this day in UTC
    #[arg(long, value_name = "DATE", value_parser = app::latest_moment)]
    until: Option<jiff::Timestamp>,
    /// Only the newest of those, and this many
    #[arg(long, short = 'n', value_name = "COUNT")]
    last: Option<usize>,
    /// Print each act whole, as one line of JSON
    #[arg(long)]
    json: bool,
    /// Print a table for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

pub fn run(args: Args) -> Result<u8> {
    let Args { actor, kind: kinds, scene, change, since, until, last, json, csv } = args;
    let filter = Filter { actor, kinds, scene, change, since, until };
    let acts: Box<dyn Iterator<Item = Result<Recorded>>> = match last {
        Some(most) => Box::new(app::last_acts(&project()?, &filter, most)?.into_iter().rev().map(Ok)),
        None => Box::new(app::log_where(&project()?, filter)?),
    };
    if csv {
        say_record(COLUMNS.map(String::from));
    }
    for recorded in acts {
        let recorded @ Recorded { seq, id, act, signer, .. } = &recorded?;
        if json {
            say_json(&recorded.to_json());
        } else if csv {
            say_record([
                seq.to_string(),
                id.to_string(),
                act.time.to_string(),
                act.actor.to_string(),
                act.kind.to_string(),
                act.body.summary(),
                act.body.change(*id).map(|change| change.to_string()).unwrap_or_default(),
                act.branch.to_string(),
                act.git.as_ref().map(|git| git.commit.to_string()).unwrap_or_default(),
                signer.as_ref().map(PublicKey::fingerprint).unwrap_or_default(),
                act.imported.to_string(),
            ]);
        } else {
            let signed = if signer.is_some() { " [signed]" } else { "" };
            let imported = if act.imported { " [imported]" } else { "" };
            say!(
                "{seq:>4}  {}  {}  {}  {:<8} {}{signed}{imported}",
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

/// A spreadsheet would run a cell that starts like a formula, even in quotes. An apostrophe makes it text.
fn say_record(cells: [String; COLUMNS.len()]) {
    let inert = cells
        .map(plain)
        .map(|cell| if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell });
    let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    writer.write_record(inert).expect("writing to memory cannot fail");
    say_document(&writer.into_inner().expect("writing to memory cannot fail"));
}
