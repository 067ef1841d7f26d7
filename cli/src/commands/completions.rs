use clap_complete::Shell;

use super::output::say_document;
use super::{SUCCESS, cli};
use crate::app::Result;

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

const NAME: &str = env!("CARGO_PKG_NAME");

pub fn run(args: Args) -> Result<u8> {
    let script = match args.shell {
        // clap_complete spells a hyphen in the program's name in two ways, and then completes only the first word.
        Shell::Bash => {
            let plain = NAME.replace('-', "_");
            script(Shell::Bash, &plain).replace(&format!("default {plain}\n"), &format!("default {NAME}\n"))
        }
        shell => script(shell, NAME),
    };
    say_document(script.as_bytes());
    Ok(SUCCESS)
}

/// In memory, since `generate` panics if its writer fails, as a closed pipe would.
fn script(shell: Shell, program: &str) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli(), program, &mut script);
    String::from_utf8_lossy(&script).into()
}
