//! `change`: one subcommand for each step of a change.

mod start;
mod text;

use std::path::PathBuf;

use observer_engine::history::change::{Coordination, Message, Verdict};
use observer_engine::model::name::Glob;
use observer_engine::model::project::{CONFIG_FILE, LOCK_FILE};

use super::common::{SUCCESS, project};
use super::flags::{JsonFlag, MessageFlag, OriginFlags};
use super::output::{say_document, say_json};
use crate::app::changes::{self, Governed, HandoffOptions};
use crate::app::{self, AttemptOptions, CheckOptions, Error, Result};

pub use text::{decision, say_standing};

/// Take a request from its scope, through attempts and reviews, to a new baseline
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    format: JsonFlag,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Freeze a request: its clauses or its design, the scenes, their baselines and the origin
    Start(Box<start::Start>),
    /// Start a linked change with added or dropped clauses, in place of the active one
    Amend {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        amend: Box<start::AmendFlags>,
    },
    /// Make this branch's checks use a change's scope
    Activate {
        #[command(flatten)]
        which: Which,
        /// Displace the change that is active
        #[arg(long)]
        replace: bool,
    },
    /// Print the task for a person or a coding agent, as JSON
    Handoff(Handoff),
    /// Check every scene, and record the result as an attempt. Exits as `check` does
    Check(Box<Check>),
    /// Ask for another attempt
    Correct(Decision),
    /// Accept the latest attempt, which must be a PASS. This approves nothing
    Accept(Decision),
    /// Give a change up
    Abandon(Decision),
    /// End a change's activation on this branch, and bring back the one that it displaced, unless that has ended
    Restore(Which),
    /// Make an accepted change's captures the baseline
    Land(Decision),
    /// Record on an accepted change an approval that was made separately
    Govern(Govern),
    /// Start a linked change with the same request, on the current baseline
    Rebase {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        launch: start::Launch,
    },
    /// List the changes of all branches, oldest first
    List,
    /// Show a change's scope and its story so far
    Show(Which),
}

#[derive(clap::Args)]
struct Which {
    /// The first digits of a change's id. With `@ACT` after them, only if that is still its latest act [default: this branch's change]
    change: Option<String>,
}

#[derive(clap::Args)]
struct Decision {
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    why: MessageFlag,
}

#[derive(clap::Args)]
struct CoordinationFlags {
    /// The my-dev-kit-orchestrator run that coordinates the edit. It is only recorded
    #[arg(long, value_name = "ID")]
    run_id: Option<String>,
    /// That tool's version
    #[arg(long, value_name = "VERSION", requires = "run_id")]
    orchestrator_version: Option<String>,
}

impl CoordinationFlags {
    fn read(&self) -> Result<Option<Coordination>> {
        let given = self.run_id.as_ref().map(|id| Coordination::new(id, self.orchestrator_version.as_deref()));
        given.transpose().map_err(|invalid| Error::Usage(format!("--run-id or --orchestrator-version: {invalid}")))
    }
}

#[derive(clap::Args)]
struct Handoff {
    #[command(flatten)]
    which: Which,
    /// Print it as a Markdown prompt instead
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// The scene that the bounded context is of [default: the first that asks for a change]
    #[arg(long, value_name = "SCENE")]
    scene: Option<Glob>,
    /// A bounded context of that scene's baseline to pass along, such as one with correlations
    #[arg(long, value_name = "FILE")]
    context_file: Option<PathBuf>,
    #[command(flatten)]
    coordination: CoordinationFlags,
}

#[derive(clap::Args)]
struct Check {
    #[command(flatten)]
    which: Which,
    #[command(flatten)]
    origin: OriginFlags,
    /// Accept a development certificate that the browser does not trust
    #[arg(long)]
    accept_insecure_certs: bool,
    #[command(flatten)]
    reports: super::check::ReportFlags,
    #[command(flatten)]
    shards: super::shards::ShardFlags,
    #[command(flatten)]
    coordination: CoordinationFlags,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("approval").required(true))]
struct Govern {
    #[command(flatten)]
    which: Which,
    /// The accepted captures were approved with `approve`
    #[arg(long, group = "approval")]
    baseline: bool,
    /// They were approved with `approve-baseline`, which wrote this folder
    #[arg(long, value_name = "DIR", group = "approval")]
    baseline_contract: Option<PathBuf>,
    /// This approved design supersedes the change's
    #[arg(long, value_name = "ID", group = "approval")]
    reference: Option<String>,
}

impl Decision {
    fn which(&self) -> Option<&str> {
        self.which.change.as_deref()
    }

    fn message(&self) -> Option<&Message> {
        self.why.message.as_ref()
    }

    fn review(&self, verdict: Verdict) -> Result<app::ChangeView> {
        changes::review(&project()?, self.which(), verdict, self.message())
    }
}

pub fn run(Args { action, format }: Args) -> Result<u8> {
    let with_scope =
        matches!(action, Action::Start(_) | Action::Amend { .. } | Action::Rebase { .. } | Action::Show(_));
    let with_story = matches!(action, Action::Show(_));
    let view = match action {
        Action::Check(args) => return attempt(&args, format.json),
        Action::Handoff(args) => return handoff(args),
        Action::List => {
            let all = changes::list(&project()?)?;
            for change in &all {
                if format.json { say_json(change) } else { text::say_row(change) }
            }
            return Ok(SUCCESS);
        }
        Action::Start(args) => args.run()?,
        Action::Amend { which, amend } => amend.run(which.change.as_deref())?,
        Action::Rebase { which, launch } => {
            changes::rebase(&project()?, which.change.as_deref(), launch.activation(), &|proposed| {
                launch.confirm(proposed)
            })?
        }
        Action::Activate { which, replace } => changes::activate(&project()?, which.change.as_deref(), replace)?,
        Action::Correct(args) => args.review(Verdict::CorrectionRequested)?,
        Action::Accept(args) => args.review(Verdict::Accepted)?,
        Action::Abandon(args) => args.review(Verdict::Abandoned)?,
        Action::Restore(which) => {
            let restored = changes::restore(&project()?, which.change.as_deref())?;
            let current = changes::show(&project()?, None)?.summary;
            if current.active {
                note!("note: change {} is active again: {}", current.id.short(), current.title);
            }
            restored
        }
        Action::Land(args) => {
            let (mut view, notes) = changes::land(&project()?, args.which(), args.message())?;
            for text in &notes {
                note!("note: {text}");
            }
            let has_pages = !view.new_scenes.is_empty() || !view.dropped_scenes.is_empty();
            let config = if has_pages { format!("{CONFIG_FILE} and ") } else { String::new() };
            view.summary.next = Some(format!("commit {config}{LOCK_FILE} with the code"));
            view
        }
        Action::Govern(args) => {
            let approval = match (&args.reference, &args.baseline_contract) {
                (Some(reference), _) => Governed::Reference(reference),
                (None, Some(folder)) => Governed::Contract(folder),
                (None, None) => Governed::Approved,
            };
            changes::govern(&project()?, args.which.change.as_deref(), approval)?
        }
        Action::Show(which) => changes::show(&project()?, which.change.as_deref())?,
    };
    if format.json {
        say_json(&view);
        return Ok(SUCCESS);
    }
    say_standing(&view.summary);
    if with_scope {
        for line in text::scope(&view) {
            say!("{line}");
        }
    }
    if with_story {
        for line in text::story(&view) {
            say!("{line}");
        }
    }
    if let Some(next) = &view.summary.next {
        say!("Next: {next}");
    }
    Ok(SUCCESS)
}

fn attempt(args: &Check, as_json: bool) -> Result<u8> {
    let attempt = AttemptOptions { change: args.which.change.clone(), coordination: args.coordination.read()? };
    let mut options = CheckOptions { run: args.origin.options(), attempt: Some(attempt), ..CheckOptions::default() };
    options.run.overrides.accept_insecure_certs = args.accept_insecure_certs;
    options.join = args.shards.join.clone();
    if let Some(shard) = args.shards.wanted() {
        return super::check::only_shard(&options, shard, &mut args.origin.browser.browsers());
    }
    let checked = super::check::once(&options, &mut args.origin.browser.browsers(), as_json, &args.reports)?;
    if checked.act.is_none() {
        note!("note: no attempt was recorded");
    } else if !as_json {
        let summary = changes::show(&project()?, args.which.change.as_deref())?.summary;
        say!("Attempt: {} of at most {}", summary.attempt_count, observer_engine::history::change::MAX_ATTEMPTS);
        if let Some(next) = &summary.next {
            say!("Next: {next}");
        }
    }
    Ok(checked.report.status().exit_code())
}

fn handoff(args: Handoff) -> Result<u8> {
    let supplemental_context = args.context_file.as_deref().map(app::read_context).transpose()?;
    let options = HandoffOptions { scene: args.scene, supplemental_context, coordination: args.coordination.read()? };
    let handoff = changes::handoff(&project()?, args.which.change.as_deref(), &options)?;
    say_document(&if args.markdown { handoff.to_markdown().into() } else { handoff.to_json() });
    Ok(SUCCESS)
}
