//! A bundle's `index.html`, for a reader who is not a programmer. It has no script and loads nothing.

use askama::Template;
use observer_engine::blob::Blobs;
use observer_engine::change::{Change, Deed, SceneScope, Stage, Verdict};
use observer_engine::check::{Report, Status};
use observer_engine::contract::Purpose;
use observer_engine::history::{Body, State, evolve};
use observer_engine::id::ActId;
use observer_engine::trust::PublicKey;
use observer_store::Head;

use super::About;
use crate::app::Recorded;
use crate::app::ledger::Projections;
use crate::render::html::{Gallery, SceneCard, Tone, verdict};

#[derive(Template)]
#[template(path = "bundle.html")]
struct Page<'a> {
    title: String,
    about: &'a About,
    head: Head,
    changes: Vec<Story>,
    /// Approvals and trust acts that are part of no change shown.
    others: Vec<Row>,
    gallery: Gallery<'a>,
}

struct Story {
    id: String,
    title: String,
    outcome: (Tone, &'static str),
    notes: Vec<String>,
    after_edit: bool,
    /// Scenes that share their terms, and those terms.
    terms: Vec<(String, Vec<(&'static str, String)>)>,
    unchanged: String,
    rows: Vec<Row>,
    attempts: Vec<AttemptCard>,
}

struct Row {
    time: String,
    actor: String,
    what: String,
    comment: Option<String>,
    signature: Option<String>,
}

struct AttemptCard {
    number: usize,
    verdict: (Tone, &'static str),
    by: String,
    scenes: Vec<SceneCard>,
    quiet: String,
}

pub(super) fn page(about: &About, head: Head, acts: &[Recorded], blobs: &dyn Blobs) -> Result<String, String> {
    let mut projections = Projections::default();
    acts.iter().for_each(|it| evolve(&mut projections, it.id, &it.act, it.signer.as_ref()));
    let (state, mut gallery) = (projections.state(), Gallery::new(blobs));
    let shown = state.changes().into_iter().rev().filter(|change| about.change.is_none_or(|id| id == change.id()));
    let changes = shown.map(|change| story(state, &change, &mut gallery)).collect::<Result<Vec<_>, _>>()?;
    let other = |Recorded { act, signer, .. }: &Recorded| {
        let (what, comment) = match &act.body {
            Body::Trust(body) => (format!("Changed who is trusted: {}", body.summary()), None),
            Body::Approve(body) if body.change.is_none() || body.change != about.change.or(body.change) => (
                format!("Approved how {} should look", names(body.scenes.keys())),
                body.message.as_ref().map(ToString::to_string),
            ),
            Body::Reference(body) if body.approves.is_some() => (format!("Approved design {}", body.id.short()), None),
            _ => return None,
        };
        let what = if act.imported { format!("{what} (imported, not witnessed)") } else { what };
        Some(Row {
            time: when(act.time),
            actor: act.actor.to_string(),
            what,
            comment,
            signature: signer.as_ref().map(PublicKey::fingerprint),
        })
    };
    let title = changes
        .first()
        .filter(|_| about.change.is_some())
        .map_or("Evidence of a project".into(), |story| story.title.clone());
    Page { title, about, head, changes, others: acts.iter().filter_map(other).collect(), gallery }
        .render()
        .map_err(|error| error.to_string())
}

fn when(time: observer_engine::artifact::Time) -> String {
    format!("{:.16} UTC", time.to_string().replace('T', " "))
}

fn names(scenes: impl Iterator<Item = impl ToString>) -> String {
    scenes.map(|scene| scene.to_string()).collect::<Vec<_>>().join(", ")
}

fn story(state: State, change: &Change, gallery: &mut Gallery) -> Result<Story, String> {
    let request = state.request(change);
    let mut terms: Vec<(String, Vec<_>)> = Vec::new();
    for (scene, lines) in request.scopes().map(|(scene, scope)| (scene, scope_lines(scope))) {
        match terms.iter_mut().find(|(_, known)| *known == lines) {
            Some((scenes, _)) => *scenes += &format!(", {scene}"),
            None => terms.push((scene.to_string(), lines)),
        }
    }
    let mut attempts = Vec::new();
    // The newest first: it is the one that was decided on, and its pictures must not be the ones left out.
    for (index, attempt) in change.attempts.iter().enumerate().rev() {
        let report = Report::read(&attempt.report, gallery.blobs)?;
        let asks = |scene| {
            request
                .scenes
                .get(scene)
                .and_then(|frozen| frozen.scope.as_ref())
                .is_some_and(SceneScope::changes_something)
        };
        let (shown, quiet): (Vec<_>, Vec<_>) =
            report.scenes().iter().partition(|it| it.result.status != Status::Pass || asks(&it.scene));
        let capture = |act: Option<ActId>, scene| state.kept(act?, scene).map(|captured| captured.capture);
        let scenes = shown.into_iter().map(|it| {
            let baseline = request.scenes.get(&it.scene).map(|frozen| frozen.baseline);
            gallery.card(it, [capture(baseline, &it.scene), capture(Some(attempt.by.act), &it.scene)])
        });
        attempts.push(AttemptCard {
            number: index + 1,
            verdict: verdict(attempt.status),
            by: format!("{}, {}", attempt.by.actor, when(attempt.by.time)),
            scenes: scenes.collect(),
            quiet: names(quiet.iter().map(|it| &it.scene)),
        });
    }
    Ok(Story {
        id: change.id().short(),
        title: change.title.to_string(),
        outcome: match change.stage() {
            Stage::Landed => (Tone::Good, "Accepted and landed"),
            Stage::Accepted => (Tone::Good, "Accepted"),
            Stage::Abandoned => (Tone::Bad, "Abandoned"),
            Stage::ReviewRequired => (Tone::Unsure, "Waiting for a review"),
            Stage::Initial | Stage::CorrectionRequested => (Tone::Unsure, "Waiting for an attempt"),
        },
        notes: request.notes.iter().map(ToString::to_string).collect(),
        after_edit: request.after_edit,
        unchanged: names(request.scenes.iter().filter(|(_, frozen)| frozen.scope.is_none()).map(|(scene, _)| scene)),
        terms,
        rows: rows(change),
        attempts,
    })
}

fn scope_lines(scope: &SceneScope) -> Vec<(&'static str, String)> {
    let label = |purpose| match purpose {
        Purpose::Request | Purpose::Expect => "Must happen",
        Purpose::Allow => "May happen",
        Purpose::Protect | Purpose::Preserve => "Must hold",
    };
    let design = scope.design.iter().map(|design| ("Must match", format!("design {}", design.id.short())));
    let superseded = scope.supersedes.iter().map(|clause| ("No longer holds", clause.clone()));
    design
        .chain(scope.clauses.iter().map(|clause| (label(clause.purpose), clause.text.clone())))
        .chain(superseded)
        .collect()
}

fn rows(change: &Change) -> Vec<Row> {
    let row = |deed: &Deed, what: String, comment: Option<String>| Row {
        time: when(deed.time),
        actor: deed.actor.to_string(),
        what,
        comment,
        signature: deed.signer.as_ref().map(PublicKey::fingerprint),
    };
    // The log's order, and not anyone's clock, puts each review after its attempt.
    let reviews = |attempt: Option<ActId>| {
        change.reviews.iter().filter(move |review| review.attempt == attempt).map(|review| {
            let what = match review.decision {
                Verdict::Accepted => "Accepted it",
                Verdict::CorrectionRequested => "Asked for a correction",
                Verdict::Abandoned => "Abandoned the change",
            };
            row(&review.by, what.into(), review.message.as_ref().map(ToString::to_string))
        })
    };
    let mut rows = vec![row(&change.started, "Asked for the change".into(), None)];
    rows.extend(reviews(None));
    for (attempt, number) in change.attempts.iter().zip(1..) {
        let commit = attempt.by.git.as_ref().map(|git| format!(", at commit {git}")).unwrap_or_default();
        rows.push(row(
            &attempt.by,
            format!("Recorded attempt {number}: {}{commit}", verdict(attempt.status).1.to_lowercase()),
            None,
        ));
        rows.extend(reviews(Some(attempt.by.act)));
    }
    rows.extend(change.landing.iter().map(|landing| row(&landing.by, "Made it the approved look".into(), None)));
    rows
}
