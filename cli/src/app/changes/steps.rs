//! The steps of a change, from its start to its landing.

use std::path::Path;

use observer_engine::history::change::{
    Amendment, Change, Coordination, DesignRequest, Handoff, HandoffRequest, Message, Situation, StartRequest, Verdict,
};
use observer_engine::history::{Decider, Refusal};
use observer_engine::judge::design::Binding;
use observer_engine::judge::report::Report;
use observer_engine::model::bounded::counted;
use observer_engine::model::clause::TypedClause;
use observer_engine::model::id::ActId;
use observer_engine::model::name::{Glob, Title};
use observer_engine::model::observation::Origin;
use observer_engine::model::project::PageEdits;
use observer_engine::model::status::Status;
use observer_engine::model::target::Targets;
use serde_json::Value;

use super::view::{ChangeSummary, ChangeView};
use super::working_copy::{WorkingCopy, annotation_items};
use crate::app::check::append_approving;
use crate::app::log::{Ledger, unshared};
use crate::app::project::{Environment, Error, Project, Result, branch, one_scene, stamp};

/// What a new change asks for. It needs clauses, a draft, a design or an annotation.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StartOptions {
    pub notes: Vec<Message>,
    pub clauses: Vec<TypedClause>,
    /// Takes the clauses that explain the last check.
    pub from_diff: bool,
    /// Elements that the change adds, and that the config lacks.
    pub targets: Targets,
    /// Pages to add and to drop. The config gets those edits when the change lands.
    pub pages: PageEdits,
    /// The start of an approved reference's id, with its bindings.
    pub reference: Option<(String, Vec<Binding>)>,
    /// Those that the design is for, or more that the annotation is for.
    pub scenes: Vec<Glob>,
    /// Without `scenes`, an annotation or a design reaches every scene that shows its elements.
    pub everywhere: bool,
    /// Has every scope confirmed, and not only one that needs it.
    pub confirms_all: bool,
    /// The start of an annotation's id, and its items. With none, all that are confirmed and ask for something.
    pub annotation: Option<(String, Vec<String>)>,
    /// Where attempts are captured from, if not from the config's origin.
    pub origin: Option<Origin>,
    pub activation: Activation,
}

/// Whether a new change is also activated on this branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Activation {
    #[default]
    No,
    /// Unless another change is active.
    Yes,
    /// It displaces the change that is active.
    Replacing,
}

/// Is shown a change that [needs it](ChangeView::needs_confirmation), before anything is recorded.
pub type Confirm<'a> = &'a dyn Fn(&ChangeView) -> bool;

/// Freezes a request, with the scenes, their baselines and the origin.
pub fn start(project: &Project, title: Title, options: StartOptions, confirm: Confirm) -> Result<ChangeView> {
    let mut working_copy = WorkingCopy::open(project)?;
    let mut request = StartRequest {
        notes: options.notes,
        scenes: options.scenes,
        everywhere: options.everywhere,
        targets: options.targets,
        pages: options.pages,
        after_edit: options.from_diff,
        origin: options.origin,
        ..StartRequest::titled(title)
    };
    if let Some((typed, bindings)) = options.reference {
        let reference = working_copy.ledger.read(|state| state.find_reference(&typed))??;
        request.design = Some(DesignRequest { reference, bindings });
    }
    if let Some((typed, items)) = options.annotation {
        request.annotation = Some(annotation_items(&mut working_copy.ledger, &typed, items)?);
    }
    if options.from_diff {
        request.clauses = drafted(&mut working_copy)?;
    }
    request.clauses.extend(options.clauses);
    if options.confirms_all {
        let proposed =
            working_copy.rehearse(|decider, now| decider.start(&request, now).map(|it| view(decider, &it)))?;
        if !confirm(&proposed) {
            return Err(unconfirmed());
        }
    }
    start_request(&mut working_copy, &request, options.activation, confirm)
}

/// Starts a linked change with the same request, on the baseline as it is now.
pub fn rebase(project: &Project, which: Option<&str>, activation: Activation, confirm: Confirm) -> Result<ChangeView> {
    let mut working_copy = WorkingCopy::open(project)?;
    let earlier = working_copy.find(which)?;
    let request =
        working_copy.ledger.read(|state| StartRequest::rebasing(&earlier, state, working_copy.files.now()))?;
    let takes_over = activation == Activation::Yes
        && working_copy.ledger.read(|state| earlier.is_active(state, &working_copy.context.branch))?.is_ok();
    let activation = if takes_over { Activation::Replacing } else { activation };
    start_request(&mut working_copy, &request, activation, confirm)
}

/// Starts a linked change with an altered request, in place of the one that is active.
pub fn amend(project: &Project, which: Option<&str>, amendment: &Amendment, confirm: Confirm) -> Result<ChangeView> {
    let mut working_copy = WorkingCopy::open(project)?;
    let earlier = working_copy.find(which)?;
    let request = working_copy.ledger.read(|state| {
        earlier.is_active(state, &working_copy.context.branch)?;
        StartRequest::amending(&earlier, amendment, state, working_copy.files.now())
    })??;
    start_request(&mut working_copy, &request, Activation::Replacing, confirm)
}

/// The clauses under which the last check passed, or would have.
fn drafted(WorkingCopy { ledger, files, .. }: &mut WorkingCopy) -> Result<Vec<TypedClause>> {
    let last = ledger.last_check()?.body;
    if let Some((moved, _)) =
        last.scenes.iter().find(|(name, scene)| scene.approval != files.lock.baselines.get(*name).copied())
    {
        return Err(Error::project(
            "nothing-to-draft",
            format!("the baseline of {moved} has moved since the last check; run `check`"),
        ));
    }
    let report = Report::read(&last.report, &ledger.blobs).map_err(Refusal::Evidence)?;
    let clauses = if report.status() == Status::Pass { &report.overrides.clauses } else { &report.draft };
    if clauses.is_empty() {
        let problem = format!(
            "the last check was {}, and has no draft of clauses; run `check`, and see what it says",
            report.status()
        );
        return Err(Error::project("nothing-to-draft", problem));
    }
    Ok(clauses.clone())
}

/// Starts a change, once a person has confirmed it if it needs that.
pub(super) fn start_request(
    working_copy: &mut WorkingCopy,
    request: &StartRequest,
    activation: Activation,
    confirm: Confirm,
) -> Result<ChangeView> {
    let command = |decider: &mut Decider, now: Situation| {
        let mut change = decider.start(request, now)?;
        if activation != Activation::No {
            change = decider.activate(&change, activation == Activation::Replacing, now)?;
        }
        Ok(view(decider, &change))
    };
    let proposed = working_copy.rehearse(command)?;
    if proposed.needs_confirmation() && !confirm(&proposed) {
        return Err(unconfirmed());
    }
    working_copy.append(command)
}

fn unconfirmed() -> Error {
    Error::project("confirmation-required", "nothing was started; pass `--yes` to confirm this scope")
}

fn view(decider: &Decider, change: &Change) -> ChangeView {
    ChangeView::new(decider.state(), change, &decider.context.branch)
}

/// Makes this branch's checks use a change's scope. It displaces another only with `replace`.
pub fn activate(project: &Project, which: Option<&str>, replace: bool) -> Result<ChangeView> {
    let mut working_copy = WorkingCopy::open(project)?;
    // The change to activate is rarely the one that is active.
    let latest = working_copy.ledger.read(|state| state.latest(&working_copy.context.branch))?;
    let change = match (which, latest) {
        (None, Some(latest)) => latest,
        _ => working_copy.find(which)?,
    };
    working_copy.append(|decider, now| decider.activate(&change, replace, now).map(|change| view(decider, &change)))
}

/// Displaces `rival`, and no other change.
pub(crate) fn activate_over(project: &Project, which: &str, rival: Option<ActId>) -> Result<ChangeView> {
    let mut working_copy = WorkingCopy::open(project)?;
    let change = working_copy.find(Some(which))?;
    working_copy.append(|decider, now| {
        let is_expected = decider.state().active(&decider.context.branch).map(|active| active.id()) == rival;
        decider.activate(&change, is_expected, now).map(|change| view(decider, &change))
    })
}

/// Tests that a change could be activated now, in place of any other. Nothing is recorded.
pub(crate) fn may_activate(project: &Project, which: &str) -> Result<()> {
    let mut working_copy = WorkingCopy::open(project)?;
    let change = working_copy.find(Some(which))?;
    working_copy.rehearse(|decider, now| decider.activate(&change, true, now).map(drop))
}

/// Takes a step that needs no config, so that it works however far the working copy has drifted.
fn step(
    project: &Project,
    which: Option<&str>,
    command: impl Fn(&mut Decider, &Change) -> Result<Change, Refusal>,
) -> Result<ChangeView> {
    let mut ledger = Ledger::open(project)?;
    let change = ledger.find_change(which, &branch(project.root()))?;
    ledger.decide(|decider| command(decider, &change).map(|change| view(decider, &change)))
}

/// Ends a change's activation on this branch, and brings back the one that it displaced, unless that has ended.
pub fn restore(project: &Project, which: Option<&str>) -> Result<ChangeView> {
    step(project, which, |decider, change| decider.restore(change))
}

/// Decides about the latest attempt. Only a `PASS` can be accepted, and accepting approves nothing.
pub fn review(
    project: &Project,
    which: Option<&str>,
    decision: Verdict,
    message: Option<&Message>,
) -> Result<ChangeView> {
    if decision == Verdict::Abandoned {
        return step(project, which, |decider, change| decider.review(change, decision, message, None));
    }
    let mut working_copy = WorkingCopy::open(project)?;
    let change = working_copy.find(which)?;
    working_copy.append(|decider, now| {
        decider.review(&change, decision, message, Some(now)).map(|change| view(decider, &change))
    })
}

/// Makes the accepted captures the baseline. If the change has landed but this lock file lacks that, it is added.
pub fn land(project: &Project, which: Option<&str>, message: Option<&Message>) -> Result<(ChangeView, Vec<String>)> {
    let config = project.config()?;
    let mut ledger = Ledger::open(project)?;
    let context = ledger.context(Environment::read(project.root()))?;
    let change = ledger.find_change(which, &context.branch)?;
    let pages = ledger.read(|state| state.request(&change).pages)?;
    let with_pages = config.with_pages(&pages).map_err(|problem| Error::project("project-config-invalid", problem))?;
    let (view, mut notes) = append_approving(
        &mut ledger,
        &context,
        Some(&with_pages).filter(|new| new.to_json() != config.to_json()),
        |decider, lock| {
            if lock.catch_up(decider.state(), &change, &config) {
                return Ok((
                    view(decider, &change),
                    vec!["it had landed already, and the lock file now says so".into()],
                ));
            }
            let (landed, notes) = decider.land(&change, message, &config, lock)?;
            Ok((view(decider, &landed), notes))
        },
    )?;
    let unshared = unshared(project, ledger.position().head)?;
    if unshared > 0 {
        notes.push(format!("{} not shared yet; run `sync` before you push", counted(unshared as usize, "act")));
    }
    Ok((view, notes))
}

/// An approval that was made separately.
#[derive(Clone, Copy, Debug)]
pub enum Governed<'a> {
    /// What `approve` wrote to the lock file.
    Approved,
    /// The folder that `approve-baseline` wrote.
    Contract(&'a Path),
    /// The start of a reference's id.
    Reference(&'a str),
}

/// Records on an accepted change that its captures, or its design's successor, were approved.
pub fn govern(project: &Project, which: Option<&str>, approval: Governed) -> Result<ChangeView> {
    let lock = project.lock()?;
    step(project, which, |decider, change| match approval {
        Governed::Approved => decider.govern_locked(change, lock.as_ref()),
        Governed::Contract(folder) => {
            let folder = folder.canonicalize().ok().and_then(|folder| project.relative(&folder));
            decider.govern_contract(change, folder.as_ref())
        }
        Governed::Reference(typed) => decider.govern_reference(change, &decider.state().find_reference(typed)?),
    })
}

/// What a handoff is about, and what it passes along.
#[derive(Clone, Debug, Default)]
pub struct HandoffOptions {
    /// The scene that the bounded context is of. By default, the first that asks for a change.
    pub scene: Option<Glob>,
    /// A bounded context of that scene's baseline to pass along.
    pub supplemental_context: Option<Value>,
    pub coordination: Option<Coordination>,
}

/// The task of a change that waits for an edit. Nothing is recorded.
pub fn handoff(project: &Project, which: Option<&str>, options: &HandoffOptions) -> Result<Handoff> {
    let mut working_copy = WorkingCopy::open(project)?;
    let change = working_copy.find(which)?;
    let blobs = working_copy.ledger.blobs.clone();
    let scoped = working_copy.ledger.read(|state| state.manifests(&change))?;
    let asked = HandoffRequest {
        scene: options.scene.as_ref().map(|glob| one_scene(scoped.keys(), glob)).transpose()?,
        supplemental_context: options.supplemental_context.as_ref(),
        coordination: options.coordination.as_ref(),
    };
    Ok(working_copy.ledger.read(|state| {
        Handoff::new(state, &change, &working_copy.context.branch, working_copy.files.now(), asked, &blobs, &stamp())
    })??)
}

/// Those of all branches, oldest first.
pub fn list(project: &Project) -> Result<Vec<ChangeSummary>> {
    let branch = branch(project.root());
    Ledger::open(project)?
        .read(|state| state.changes().iter().map(|change| ChangeSummary::new(state, change, &branch)).collect())
}

/// One change, with its standing on this branch.
pub fn show(project: &Project, which: Option<&str>) -> Result<ChangeView> {
    let mut ledger = Ledger::open(project)?;
    let branch = branch(project.root());
    let change = ledger.find_change(which, &branch)?;
    ledger.read(|state| ChangeView::new(state, &change, &branch))
}
