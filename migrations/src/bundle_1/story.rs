//! The story of one change: what was asked, who decided what, and each attempt.

use observer_engine::history::State;
use observer_engine::history::change::{Attempt, Change, Deed, Review, SceneScope, Stage, StartBody, Verdict};
use observer_engine::history::trust::PublicKey;
use observer_engine::model::clause::Purpose;
use observer_engine::model::id::ActId;
use observer_engine::model::status::Status;

use super::scene::{Gallery, SceneCard};
use super::stored::Report;
use super::wording::{self, BAD, Badge, GOOD, UNSURE};

pub struct Story {
    pub id: String,
    pub title: String,
    pub outcome: Badge,
    pub notes: Vec<String>,
    pub after_edit: bool,
    pub terms: Vec<SharedTerms>,
    /// The names of the scenes that must not change at all.
    pub unchanged: String,
    pub rows: Vec<Row>,
    /// Newest first.
    pub attempts: Vec<AttemptCard>,
}

/// Scenes of which a change asks the same.
pub struct SharedTerms {
    pub scenes: String,
    pub lines: Vec<Term>,
}

#[derive(PartialEq)]
pub struct Term {
    pub label: &'static str,
    pub text: String,
}

/// One act, in a table of who did what.
pub struct Row {
    pub time: String,
    pub actor: String,
    pub what: String,
    pub comment: Option<String>,
    pub signature: Option<String>,
}

pub struct AttemptCard {
    pub number: usize,
    pub verdict: Badge,
    pub by: String,
    pub scenes: Vec<SceneCard>,
    /// The names of the scenes that passed, and of which nothing was asked.
    pub quiet: String,
}

impl Story {
    pub fn of(change: &Change, state: State, gallery: &mut Gallery) -> Result<Self, String> {
        let request = state.request(change);
        let mut attempts = Vec::new();
        // The newest is the one that was decided on, so its pictures must not be the ones left out.
        for (index, attempt) in change.attempts.iter().enumerate().rev() {
            attempts.push(attempt_card(index + 1, attempt, &request, state, gallery)?);
        }
        let unchanged = request.scenes.iter().filter(|(_, frozen)| frozen.scope.is_none()).map(|(scene, _)| scene);
        Ok(Self {
            id: format!("{:.12}", change.id().to_string()),
            title: change.title.as_str().into(),
            outcome: outcome(change.stage()),
            notes: request.notes.iter().map(|note| note.as_str().into()).collect(),
            after_edit: request.after_edit,
            terms: shared_terms(&request),
            unchanged: wording::scene_names(unchanged),
            rows: rows(change),
            attempts,
        })
    }
}

fn outcome(stage: Stage) -> Badge {
    match stage {
        Stage::Landed => Badge { tone: GOOD, words: "Accepted and landed" },
        Stage::Accepted => Badge { tone: GOOD, words: "Accepted" },
        Stage::Abandoned => Badge { tone: BAD, words: "Abandoned" },
        Stage::ReviewRequired => Badge { tone: UNSURE, words: "Waiting for a review" },
        Stage::Initial | Stage::CorrectionRequested => Badge { tone: UNSURE, words: "Waiting for an attempt" },
    }
}

fn attempt_card(
    number: usize,
    attempt: &Attempt,
    request: &StartBody,
    state: State,
    gallery: &mut Gallery,
) -> Result<AttemptCard, String> {
    let is_withdrawn = state.withdrawn().contains(&attempt.report);
    let results = if is_withdrawn { Vec::new() } else { Report::read(&attempt.report, gallery.blobs)?.scenes };
    let mut scenes = Vec::new();
    let mut quiet = Vec::new();
    for result in &results {
        let frozen = request.scenes.get(&result.scene);
        let is_asked_to_change = frozen.and_then(|frozen| frozen.scope.as_ref()).is_some_and(asks_for_something);
        if result.status == Status::Pass && !is_asked_to_change {
            quiet.push(&result.scene);
            continue;
        }
        let capture_in = |act: ActId| state.kept(act, &result.scene).map(|captured| captured.capture);
        let before = frozen.and_then(|frozen| capture_in(frozen.baseline));
        let after = capture_in(attempt.by.act);
        scenes.push(gallery.card(result, before.as_ref(), after.as_ref()));
    }
    Ok(AttemptCard {
        number,
        verdict: wording::verdict(attempt.status),
        by: format!("{}, {}", attempt.by.actor.as_str(), wording::time(attempt.by.time)),
        scenes,
        quiet: wording::scene_names(quiet),
    })
}

fn asks_for_something(scope: &SceneScope) -> bool {
    let only_guards = scope.clauses.iter().all(|clause| matches!(clause.purpose, Purpose::Protect | Purpose::Preserve));
    scope.design.is_some() || !only_guards
}

fn shared_terms(request: &StartBody) -> Vec<SharedTerms> {
    let mut groups: Vec<SharedTerms> = Vec::new();
    for (scene, scope) in request.scopes() {
        let lines = terms(scope);
        match groups.iter_mut().find(|group| group.lines == lines) {
            Some(group) => group.scenes += &format!(", {}", scene.as_str()),
            None => groups.push(SharedTerms { scenes: scene.as_str().into(), lines }),
        }
    }
    groups
}

fn terms(scope: &SceneScope) -> Vec<Term> {
    let mut terms = Vec::new();
    if let Some(design) = &scope.design {
        terms.push(Term { label: "Must match", text: format!("design {}", wording::design(&design.id)) });
    }
    for clause in &scope.clauses {
        let label = match clause.purpose {
            Purpose::Request | Purpose::Expect => "Must happen",
            Purpose::Allow => "May happen",
            Purpose::Protect | Purpose::Preserve => "Must hold",
        };
        terms.push(Term { label, text: clause.text.clone() });
    }
    for clause in &scope.supersedes {
        terms.push(Term { label: "No longer holds", text: clause.clone() });
    }
    terms
}

fn rows(change: &Change) -> Vec<Row> {
    // The log's order, and not anyone's clock, puts each review after its attempt.
    let reviews_of =
        |attempt: Option<ActId>| change.reviews.iter().filter(move |review| review.attempt == attempt).map(review_row);
    let mut rows = vec![row(&change.started, "Asked for the change")];
    rows.extend(reviews_of(None));
    for (attempt, number) in change.attempts.iter().zip(1..) {
        let mut what = format!("Recorded attempt {number}: {}", wording::verdict(attempt.status).words.to_lowercase());
        if let Some(git) = &attempt.by.git {
            what += &format!(", at commit {}", wording::commit(git));
        }
        rows.push(row(&attempt.by, &what));
        rows.extend(reviews_of(Some(attempt.by.act)));
    }
    if let Some(landing) = &change.landing {
        rows.push(row(&landing.by, "Made it the approved look"));
    }
    rows
}

fn review_row(review: &Review) -> Row {
    let what = match review.decision {
        Verdict::Accepted => "Accepted it",
        Verdict::CorrectionRequested => "Asked for a correction",
        Verdict::Abandoned => "Abandoned the change",
    };
    Row { comment: review.message.as_ref().map(|message| message.as_str().into()), ..row(&review.by, what) }
}

fn row(deed: &Deed, what: &str) -> Row {
    Row {
        time: wording::time(deed.time),
        actor: deed.actor.as_str().into(),
        what: what.into(),
        comment: None,
        signature: deed.signer.as_ref().map(PublicKey::fingerprint),
    }
}
