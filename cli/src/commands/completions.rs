//! `completions`: the completion script for a shell.

use clap_complete::Shell;

use super::common::SUCCESS;
use super::output::say_document;
use crate::app::Result;

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

const NAME: &str = env!("CARGO_PKG_NAME");

pub fn run(args: Args, cli: clap::Command) -> Result<u8> {
    let script = match args.shell {
        // clap_complete spells a hyphen in the program's name in two ways, and then completes only the first word.
        Shell::Bash => {
            let plain = NAME.replace('-', "_");
            script(Shell::Bash, cli, &plain).replace(&format!("default {plain}\n"), &format!("default {NAME}\n"))
        }
        shell => script(shell, cli, NAME),
    };
    say_document(script.as_bytes());
    Ok(SUCCESS)
}

/// In memory, since `generate` panics if its writer fails, as a closed pipe would.
fn script(shell: Shell, mut cli: clap::Command, program: &str) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli, program, &mut script);
    String::from_utf8_lossy(&script).into()
}
