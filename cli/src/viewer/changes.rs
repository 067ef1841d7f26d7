//! Whole changes, with all their scenes.

use std::cell::RefCell;

use observer_engine::history::change::{Amendment, Message, Stage, Verdict};
use observer_engine::judge::design::Binding;
use observer_engine::model::clause::TypedClause;
use observer_engine::model::id::{ActId, Digest};
use observer_engine::model::json;
use observer_engine::model::name::{Glob, Title};
use observer_engine::model::project::PageEdits;
use serde::Deserialize;
use serde_json::json;

use super::call::{Call, ItemIds, body};
use super::reply::{Failure, Reply, created, ok};
use crate::app::changes::{self, Activation, Confirm, HandoffOptions, StartOptions};
use crate::app::listing::Family;
use crate::app::{self, AttemptOptions, Browsers, ChangeSummary, ChangeView, CheckOptions};

const ROWS: usize = 30;

pub fn list(call: &Call) -> Reply {
    ok(call.records()?.changes(call.paging(ROWS)?)?)
}

pub fn show(call: &Call) -> Reply {
    let records = call.records()?;
    let (change, rival) = records.change(call.subject())?;
    let design = change.scenes.iter().find_map(|scene| scene.reference_id.as_ref());
    let design = design.map(|id| records.design(id)).transpose()?.flatten();
    let ChangeSummary { id, state, active, .. } = change.summary;
    let waits_for_work = matches!(state, Stage::Initial | Stage::CorrectionRequested) && !active;
    let project = call.project().ok().filter(|_| waits_for_work);
    let activation = project.map(|project| changes::may_activate(project, &id.to_string()));
    ok(json!({
        "change": change,
        "rival": rival,
        "design": design,
        "mayActivate": matches!(activation, Some(Ok(()))),
        "obstacle": activation.and_then(Result::err).map(|problem| call.without_local_paths(&problem.to_string())),
    }))
}

pub fn handoff(call: &Call) -> Reply {
    let handoff = changes::handoff(call.project()?, Some(call.subject()), &HandoffOptions::default())?;
    ok(json!({ "markdown": handoff.to_markdown(), "json": String::from_utf8_lossy(&handoff.to_json()) }))
}

/// It stands for a scope as it was shown.
fn digest_of(view: &ChangeView) -> Digest {
    let terms = view.scenes.iter().map(|it| (&it.scene, &it.clauses, &it.supersedes, &it.reference_id, &it.bindings));
    Digest::of(&json::canonical(&(Vec::from_iter(terms), &view.unchanged_scenes, &view.new_scenes)))
}

/// Runs a start. If its scope needs confirming and `confirmed` is not its digest, the failure carries both.
pub fn confirming(
    confirmed: Option<Digest>,
    start: impl FnOnce(Confirm) -> app::Result<ChangeView>,
) -> Result<ChangeView, Failure> {
    let unconfirmed = RefCell::new(None);
    let started = start(&|view| {
        let digest = digest_of(view);
        let is_confirmed = confirmed == Some(digest);
        if !is_confirmed {
            unconfirmed.replace(Some((view.clone(), digest)));
        }
        is_confirmed
    });
    started.map_err(|error| match unconfirmed.take() {
        Some((view, digest)) => Failure::from(error).with("proposed", view).with("digest", digest),
        None => error.into(),
    })
}

/// What the start dialog sends.
struct Asked {
    title: Title,
    options: StartOptions,
    confirmed: Option<Digest>,
}

fn asked(call: &Call) -> Result<Asked, Failure> {
    let body = body!(call, {
        title: Title, note: Option<Message>, clauses: Vec<TypedClause>,
        annotation_handle: Option<String>, item_ids: Option<ItemIds>, reference_handle: Option<String>,
        #[serde(default)] bindings: Vec<Binding>,
        #[serde(default)] scenes: Vec<Glob>,
        #[serde(default)] from_diff: bool,
        #[serde(default)] pages: PageEdits,
        confirmed: Option<Digest>,
    });
    let reference = body.reference_handle.map(|handle| call.id_of(&handle, &Family::REFERENCES)).transpose()?;
    let annotation = body.annotation_handle.map(|handle| call.id_of(&handle, &[Family::Annotation])).transpose()?;
    let options = StartOptions {
        notes: Vec::from_iter(body.note),
        clauses: body.clauses,
        from_diff: body.from_diff,
        pages: body.pages,
        reference: reference.map(|id| (id, body.bindings)),
        scenes: body.scenes,
        everywhere: true,
        confirms_all: true,
        annotation: annotation.map(|id| (id, body.item_ids.map(|ids| ids.0).unwrap_or_default())),
        ..StartOptions::default()
    };
    Ok(Asked { title: body.title, options, confirmed: body.confirmed })
}

/// The scope that a start would record.
pub fn propose(call: &Call, _: &mut Browsers) -> Reply {
    let Asked { title, options, .. } = asked(call)?;
    let proposed = RefCell::new(None);
    let look = |view: &ChangeView| {
        proposed.replace(Some(view.clone()));
        false
    };
    let declined = changes::start(call.project()?, title, options, &look);
    let view = proposed.take().map_or(declined, Ok)?;
    ok(json!({ "digest": digest_of(&view), "proposed": view }))
}

pub fn start(call: &Call, _: &mut Browsers) -> Reply {
    let (Asked { title, options, confirmed }, project) = (asked(call)?, call.project()?);
    created(json!({ "change": confirming(confirmed, |confirm| changes::start(project, title, options, confirm))? }))
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Step {
    Activate,
    Restore,
    Check,
    Correct,
    Accept,
    Abandon,
    Land,
    Rebase,
    Amend,
    Govern,
}

pub fn attempt(which: &str) -> CheckOptions {
    CheckOptions {
        attempt: Some(AttemptOptions { change: Some(which.into()), coordination: None }),
        ..CheckOptions::default()
    }
}

/// `revision` is the change's latest act as the page showed it, so that nobody decides on what they have not seen.
pub fn step(call: &Call, browsers: &mut Browsers) -> Reply {
    let body = body!(call, {
        step: Step, revision: String, replaces: Option<ActId>, message: Option<Message>, confirmed: Option<Digest>,
        #[serde(default)] clauses: Vec<TypedClause>,
        #[serde(default)] dropped_clauses: Vec<String>,
    });
    let project = call.project()?;
    let seen = format!("{}@{}", call.subject(), body.revision);
    let which = Some(seen.as_str());
    let message = body.message.as_ref();
    let change = match body.step {
        Step::Activate => changes::activate_over(project, &seen, body.replaces)?,
        Step::Restore => changes::restore(project, which)?,
        Step::Check => {
            call.run_check(&attempt(&seen), browsers)?;
            let (change, _rival) = call.records()?.change(call.subject())?;
            change
        }
        Step::Correct => changes::review(project, which, Verdict::CorrectionRequested, message)?,
        Step::Accept => changes::review(project, which, Verdict::Accepted, message)?,
        Step::Abandon => changes::review(project, which, Verdict::Abandoned, message)?,
        Step::Land => {
            let (change, _notes) = changes::land(project, which, message)?;
            change
        }
        Step::Rebase => confirming(body.confirmed, |confirm| changes::rebase(project, which, Activation::No, confirm))?,
        Step::Amend => {
            let notes = Vec::from_iter(message.cloned());
            let amendment = Amendment {
                clauses: body.clauses,
                dropped_clauses: body.dropped_clauses,
                notes,
                ..Amendment::default()
            };
            confirming(body.confirmed, |confirm| changes::amend(project, which, &amendment, confirm))?
        }
        Step::Govern => changes::govern(project, which, changes::Governed::Approved)?,
    };
    ok(json!({ "change": change }))
}
