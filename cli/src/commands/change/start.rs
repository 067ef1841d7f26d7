//! `change start` and `change amend`: their flags, and asking for confirmation.

use std::io::{IsTerminal, stdin};

use observer_engine::history::change::{Amendment, Message};
use observer_engine::model::bounded::Invalid;
use observer_engine::model::name::{Glob, Name, Title};
use observer_engine::model::observation::Origin;
use observer_engine::model::project::{PageEdits, PagePath};
use observer_engine::model::target::Targets;

use crate::app::changes::{self, Activation, StartOptions};
use crate::app::{ChangeView, Error, Result};
use crate::commands::common::project;
use crate::commands::flags::{BindingFlags, ClauseFlags, TargetFlags};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("picture").args(["reference", "annotation"]).multiple(true))]
#[command(mut_arg("target", |arg| arg.help("An element that the change adds, to name in clauses. Repeat it for more")))]
pub struct Start {
    /// What is asked for, in a few words
    title: Title,
    /// More for whoever makes the edit. Repeat it for more
    #[arg(long, short = 'm', value_name = "TEXT", allow_hyphen_values = true)]
    note: Vec<Message>,
    /// Take the fewest clauses that explain the last check, and record that they came after the edit
    #[arg(long, conflicts_with_all = ["reference", "annotation"])]
    from_diff: bool,
    /// Ask for this approved design
    #[arg(long, value_name = "ID")]
    reference: Option<String>,
    #[command(flatten)]
    bindings: BindingFlags,
    /// The scenes that the design is for [default: all that it suits], or more that the annotation is for. Repeat it for more
    #[arg(long, value_name = "GLOB", requires = "picture")]
    scene: Vec<Glob>,
    /// Ask for the items of this annotation, which is drawn on a baseline or on the design
    #[arg(long, value_name = "ID")]
    annotation: Option<String>,
    /// One of those items. Repeat it for more [default: all that are confirmed and ask for something]
    #[arg(long, value_name = "ITEM", requires = "annotation")]
    item: Vec<String>,
    #[command(flatten)]
    targets: TargetFlags,
    #[command(flatten)]
    pages: PageFlags,
    /// Freeze this origin instead of the config's
    #[arg(long, value_name = "ORIGIN")]
    base_url: Option<Origin>,
    #[command(flatten)]
    launch: Launch,
    #[command(flatten)]
    clauses: ClauseFlags,
}

#[derive(clap::Args)]
pub struct PageFlags {
    /// A page that the change adds, such as reports=/reports. A story or a test's scene has no path, and may have
    /// @VIEWPORT. Repeat it for more
    #[arg(long, value_name = "NAME[=PATH]", value_parser = new_page)]
    page: Vec<NewPage>,
    /// A page, a story or a test's scene that the change removes. Repeat it for more
    #[arg(long, value_name = "NAME")]
    drop_page: Vec<Name>,
}

#[derive(Clone)]
struct NewPage {
    name: Name,
    path: Option<PagePath>,
    viewport: Option<Name>,
}

fn new_page(text: &str) -> Result<NewPage, Invalid> {
    if let Some((name, path)) = text.split_once('=') {
        return Ok(NewPage { name: name.parse()?, path: Some(path.parse()?), viewport: None });
    }
    match text.split_once('@') {
        Some((name, viewport)) => Ok(NewPage { name: name.parse()?, path: None, viewport: Some(viewport.parse()?) }),
        None => Ok(NewPage { name: text.parse()?, path: None, viewport: None }),
    }
}

impl PageFlags {
    fn edits(self) -> Result<PageEdits> {
        let mut edits = PageEdits::default();
        for NewPage { name, path, viewport } in self.page {
            let is_taken = edits.added.contains_key(&name) || (path.is_some() && edits.found.contains_key(&name));
            if is_taken || self.drop_page.contains(&name) {
                return Err(Error::Usage(format!("the page `{name}` is named twice; give it once")));
            }
            match path {
                Some(path) => drop(edits.added.insert(name, path)),
                None => edits.found.entry(name).or_default().extend(viewport),
            }
        }
        Ok(PageEdits { dropped: self.drop_page, ..edits })
    }
}

#[derive(clap::Args)]
pub struct AmendFlags {
    /// Take this clause out of the scope. Repeat it for more
    #[arg(long, value_name = "CLAUSE")]
    drop: Vec<String>,
    #[command(flatten)]
    pages: PageFlags,
    /// Why the scope moves
    #[arg(long, short = 'm', value_name = "TEXT", allow_hyphen_values = true)]
    note: Vec<Message>,
    /// Confirm the setting aside of baseline clauses that the request contradicts
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    clauses: ClauseFlags,
}

impl AmendFlags {
    pub fn run(self, which: Option<&str>) -> Result<ChangeView> {
        let amendment = Amendment {
            clauses: self.clauses.typed(),
            dropped_clauses: self.drop,
            pages: self.pages.edits()?,
            notes: self.note,
        };
        changes::amend(&project()?, which, &amendment, &|proposed| self.yes || is_confirmed(proposed))
    }
}

#[derive(clap::Args)]
pub struct Launch {
    /// Also activate it on this branch
    #[arg(long)]
    activate: bool,
    /// Displace the change that is active
    #[arg(long, requires = "activate")]
    replace: bool,
    /// Confirm drafted clauses, and the setting aside of baseline clauses that the request contradicts
    #[arg(long, short)]
    yes: bool,
}

impl Launch {
    pub fn activation(&self) -> Activation {
        match (self.activate, self.replace) {
            (false, _) => Activation::No,
            (true, false) => Activation::Yes,
            (true, true) => Activation::Replacing,
        }
    }

    pub fn confirm(&self, proposed: &ChangeView) -> bool {
        self.yes || is_confirmed(proposed)
    }
}

/// Shows a scope, and asks about it if there is someone to ask.
fn is_confirmed(proposed: &ChangeView) -> bool {
    for line in super::text::scope(proposed) {
        note!("{line}");
    }
    if !stdin().is_terminal() {
        return false;
    }
    note!("Start a change with this scope? [y/N]");
    let mut answer = String::new();
    stdin().read_line(&mut answer).is_ok() && matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}

impl Start {
    pub fn run(self) -> Result<ChangeView> {
        let authored = self.targets.read()?.unwrap_or_default();
        let bindings = self.bindings.read()?;
        let targets = Targets::read(Targets::places("$.targets", &authored.value));
        if bindings.is_some() && self.reference.is_none() {
            return Err(Error::Usage("bindings need `--reference <ID>`".into()));
        }
        let options = StartOptions {
            everywhere: false,
            confirms_all: false,
            notes: self.note,
            clauses: self.clauses.typed(),
            from_diff: self.from_diff,
            pages: self.pages.edits()?,
            targets: targets.map_err(|problems| Error::Usage(format!("{}: {}", authored.source, problems[0])))?,
            reference: self.reference.map(|id| (id, bindings.unwrap_or_default())),
            scenes: self.scene,
            annotation: self.annotation.map(|id| (id, self.item)),
            origin: self.base_url,
            activation: self.launch.activation(),
        };
        changes::start(&project()?, self.title, options, &|proposed| self.launch.confirm(proposed))
    }
}
