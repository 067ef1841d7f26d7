//! The command line: one file for each command, which parses its flags, calls [`crate::app`] and prints.

#[macro_use]
mod output;

mod annotation;
mod approve;
mod approve_baseline;
mod approve_reference;
mod blame;
#[cfg(unix)]
mod browser;
mod bundle;
mod capture;
mod change;
mod check;
mod checkpoint;
mod common;
mod compare;
mod completions;
mod context;
mod demo;
mod doctor;
mod evaluate_contract;
mod evaluate_reference_fidelity;
mod export;
mod flags;
mod gate;
mod gc;
mod help;
mod import;
mod import_reference;
mod init;
mod log;
mod man;
mod mcp;
mod observe;
mod progress;
mod redact;
mod reference;
mod replay;
mod report;
mod report_1x;
mod save_change_contract;
mod schema;
mod shards;
mod show;
mod status;
mod sync;
mod trust;
mod verify;
mod view;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{ArgAction, CommandFactory, FromArgMatches, Parser, Subcommand};
use observer_engine::model::status::Status;

use self::common::{FAILURE, INTERRUPTED, SUCCESS};
use crate::app::Error;

/// Decides whether a change to a web frontend did what was asked and nothing else, and keeps the proof.
#[derive(Parser)]
#[command(name = "frontend-observer", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Say on stderr what is being done. Twice, also each call to the browser
    #[arg(short, long, global = true, action = ArgAction::Count, display_order = 900)]
    verbose: u8,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Capture(capture::Args),
    Approve(approve::Args),
    Check(check::Args),
    Gate(gate::Args),
    View(view::Args),
    Change(change::Args),
    Annotation(annotation::Args),
    Mcp(mcp::Args),
    Context(context::Args),
    Reference(reference::Args),
    Status(status::Args),
    Log(log::Args),
    Show(show::Args),
    Blame(blame::Args),
    Verify(verify::Args),
    Trust(trust::Args),
    Checkpoint(checkpoint::Args),
    Bundle(bundle::Args),
    Import(import::Args),
    Sync(sync::Args),
    Redact(redact::Args),
    Gc(gc::Args),
    Replay(replay::Args),
    Export(export::Args),
    #[cfg(unix)]
    Browser(browser::Args),
    Doctor(doctor::Args),
    Demo(demo::Args),
    Schema(schema::Args),
    Completions(completions::Args),
    Man(man::Args),
    Observe(observe::Args),
    Compare(compare::Args),
    ApproveBaseline(approve_baseline::Args),
    SaveChangeContract(save_change_contract::Args),
    EvaluateContract(evaluate_contract::Args),
    ImportReference(import_reference::Args),
    ApproveReference(approve_reference::Args),
    EvaluateReferenceFidelity(evaluate_reference_fidelity::Args),
}

pub fn main() -> ExitCode {
    // From a check, 1 would read as FAIL.
    let words: Vec<_> = words().take(2).collect();
    let is_check =
        words.first().is_some_and(|first| first == "check" || first == "gate") || words == ["change", "check"];
    let failure = if is_check { Status::Blocked.exit_code() } else { FAILURE };
    let Cli { command, verbose } = match cli().try_get_matches().and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print(); // Nothing more can be said on a closed stream.
            return ExitCode::from(if usage.use_stderr() { failure } else { SUCCESS });
        }
    };
    output::report_events(verbose);
    let outcome = match command {
        Command::Init(args) => init::run(args),
        Command::Capture(args) => capture::run(args),
        Command::Approve(args) => approve::run(args),
        Command::Check(args) => check::run(args),
        Command::Status(args) => status::run(args),
        Command::Log(args) => log::run(args),
        Command::Show(args) => show::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Trust(args) => trust::run(args),
        Command::Checkpoint(_) => checkpoint::run(),
        Command::Bundle(args) => bundle::run(args),
        Command::Import(args) => import::run(args),
        Command::Sync(args) => sync::run(args),
        Command::Redact(args) => redact::run(args),
        Command::Gate(args) => gate::run(args),
        Command::Gc(args) => gc::run(args),
        Command::Replay(_) => replay::run(),
        Command::Export(args) => export::run(args),
        #[cfg(unix)]
        Command::Browser(args) => browser::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Demo(args) => demo::run(args),
        Command::Schema(args) => schema::run(args),
        Command::Completions(args) => completions::run(args, cli()),
        Command::Man(args) => man::run(args, cli()),
        Command::Observe(args) => observe::run(args),
        Command::Compare(args) => compare::run(args),
        Command::ApproveBaseline(args) => approve_baseline::run(args),
        Command::SaveChangeContract(args) => save_change_contract::run(args),
        Command::EvaluateContract(args) => evaluate_contract::run(args),
        Command::ImportReference(args) => import_reference::run(args),
        Command::ApproveReference(args) => approve_reference::run(args),
        Command::EvaluateReferenceFidelity(args) => evaluate_reference_fidelity::run(args),
        Command::Change(args) => change::run(args),
        Command::Annotation(args) => annotation::run(args),
        Command::View(args) => view::run(args),
        Command::Mcp(args) => mcp::run(args),
        Command::Blame(args) => blame::run(args),
        Command::Context(args) => context::run(args),
        Command::Reference(args) => reference::run(args),
    };
    let code = outcome.unwrap_or_else(|error| {
        complain(&error);
        if matches!(error, Error::Interrupted) { INTERRUPTED } else { failure }
    });
    let Some(problem) = output::lost() else { return code.into() };
    note!("error: the output could not be written: {problem}");
    ExitCode::from(if code == SUCCESS { failure } else { code })
}

fn cli() -> clap::Command {
    help::complete(Cli::command())
}

/// The arguments that are not flags. They start with the command's name, even if they do not parse.
fn words() -> impl Iterator<Item = OsString> {
    std::env::args_os().skip(1).filter(|word| !word.as_encoded_bytes().starts_with(b"-"))
}

fn complain(error: &Error) {
    match error {
        Error::Diagnostics(diagnostics) => {
            for diagnostic in diagnostics {
                note!("{diagnostic}");
            }
        }
        Error::Project { code, message } => note!("error [{code}]: {message}"),
        Error::Refused { rule, message } => note!("error [{rule}]: {message}"),
        Error::Interrupted => note!("error: interrupted; nothing more was recorded"),
        Error::Usage(message) => {
            note!("error: {message}");
            let mut cli = Cli::command();
            cli.build();
            if let Some(command) = words().next().and_then(|name| cli.find_subcommand_mut(name)) {
                note!("");
                note!("{}", command.render_usage());
            }
        }
    }
}
