//! `schema`: the JSON Schemas.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use observer_engine::model::json;
use observer_engine::schema::{FORMATS, Format};

use super::common::SUCCESS;
use super::output::{say_document, widest};
use crate::app::Result;

/// Print the JSON Schema of the config, the check result or a manifest
#[derive(clap::Args)]
pub struct Args {
    /// Without it, the formats are listed
    #[arg(value_parser = PossibleValuesParser::new(FORMATS.map(|format| format.name)).map(named))]
    name: Option<Format>,
}

fn named(name: String) -> Format {
    FORMATS.into_iter().find(|format| format.name == name).expect("clap takes only these names")
}

pub fn run(args: Args) -> Result<u8> {
    let width = widest(FORMATS.map(|format| format.name));
    match args.name {
        Some(format) => say_document(&json::pretty(&format.schema())),
        None => {
            for Format { name, title, .. } in FORMATS {
                say!("{name:width$}  {title}");
            }
        }
    }
    Ok(SUCCESS)
}
