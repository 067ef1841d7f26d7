//! `man`: the man pages.

use std::fs;
use std::path::PathBuf;

use observer_store::At;

use super::common::SUCCESS;
use super::output::say_document;
use crate::app::Result;

/// Print the man page, or write one for every command
#[derive(clap::Args)]
pub struct Args {
    /// The folder to write all the pages to
    #[arg(long, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub fn run(args: Args, cli: clap::Command) -> Result<u8> {
    if let Some(folder) = args.output {
        fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(cli, &folder)).at(&folder)?;
        say!("Pages: {}", folder.display());
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(cli.disable_help_subcommand(true))
            .render(&mut page)
            .expect("writing to memory cannot fail");
        say_document(&page);
    }
    Ok(SUCCESS)
}
