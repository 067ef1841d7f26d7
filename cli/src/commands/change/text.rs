//! A change as text.

use observer_engine::history::change::{Deed, Review};
use observer_engine::model::bounded::{counted, listed, quoted};
use observer_engine::model::clause::TypedClause;

use crate::app::{ChangeSummary, ChangeView, SceneView};

fn standing(change: &ChangeSummary) -> String {
    let mut parts = vec![change.state.to_string()];
    if change.active {
        parts.push("active".into());
    }
    if let Some(status) = change.last_status {
        parts.push(format!("{}, the last {status}", counted(change.attempt_count, "attempt")));
    }
    if let Some(id) = change.rebased_as {
        parts.push(format!("rebased as {}", id.short()));
    }
    if let Some(id) = change.amended_as {
        parts.push(format!("amended as {}", id.short()));
    }
    parts.join(", ")
}

pub fn say_standing(change: &ChangeSummary) {
    say!("Change: {} {}", change.id.short(), change.title);
    say!("State: {}", standing(change));
}

pub fn say_row(change: &ChangeSummary) {
    let Deed { time, branch, .. } = &change.started;
    say!("{}  {}  {branch}  {}  ({})", change.id.short(), time.to_second(), change.title, standing(change));
}

pub fn decision(review: &Review) -> String {
    let comment = review.message.as_ref().map(|message| format!(": {message}")).unwrap_or_default();
    format!("{} by {}{comment}", review.decision, review.by.actor)
}

fn clause_line(clause: &TypedClause) -> String {
    format!("  {:8}  {}", clause.purpose, clause.text)
}

fn terms(scene: &SceneView) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(id) = &scene.reference_id {
        lines.push(format!("  match     design {}, with {}", id.short(), listed(&scene.bindings)));
    }
    lines.extend(scene.clauses.iter().map(clause_line));
    lines.extend(scene.supersedes.iter().map(|clause| format!("  supersede {clause} (a baseline clause)")));
    lines
}

/// Scenes with the same terms stand together.
pub fn scope(view: &ChangeView) -> Vec<String> {
    let mut groups: Vec<(Vec<String>, Vec<String>)> = Vec::new();
    for (scene, terms) in view.scenes.iter().map(|scene| (scene.scene.to_string(), terms(scene))) {
        match groups.iter_mut().find(|(_, known)| *known == terms) {
            Some((scenes, _)) => scenes.push(scene),
            None => groups.push((vec![scene], terms)),
        }
    }
    let mut lines = vec![format!("Origin: {}", view.origin)];
    if let Some(id) = view.rebases {
        lines.push(format!("Rebases: {}", id.short()));
    }
    if let Some(id) = view.amends {
        lines.push(format!("Amends: {}, after the work on that had begun", id.short()));
    }
    if view.after_edit {
        lines.push("Drafted: after the edit".into());
    }
    lines.extend(view.notes.iter().map(|note| format!("Note: {}", quoted(note.as_str()))));
    if !view.added_targets.is_empty() {
        lines.push(format!("New targets: {}", listed(view.added_targets.names())));
    }
    for (scenes, terms) in groups {
        lines.push(format!("Scenes: {}", scenes.join(", ")));
        lines.extend(terms);
    }
    for alike in view.new_scenes.chunk_by(|one, next| one.path == next.path && one.clauses == next.clauses) {
        lines.push(format!("New, at {}: {}", alike[0].path, listed(alike.iter().map(|new| &new.scene))));
        lines.extend(alike[0].clauses.iter().map(clause_line));
    }
    if !view.dropped_scenes.is_empty() {
        lines.push(format!("Dropped: {}", listed(&view.dropped_scenes)));
    }
    if !view.unchanged_scenes.is_empty() {
        lines.push(format!("Must not change: {}", listed(&view.unchanged_scenes)));
    }
    lines
}

pub fn story(view: &ChangeView) -> Vec<String> {
    let by = |what: &str, deed: &Deed| format!("{what} by {} on {}", deed.actor, deed.branch);
    let mut events = vec![(&view.summary.started, by("started", &view.summary.started))];
    events.extend(view.activations.iter().map(|deed| (deed, by("activated", deed))));
    for (attempt, number) in view.attempts.iter().zip(1..) {
        let run = attempt.coordination.as_ref().map(|run| format!(", in run {}", run.run_id)).unwrap_or_default();
        events.push((&attempt.by, by(&format!("attempt {number}, {},", attempt.status), &attempt.by) + &run));
    }
    events.extend(view.reviews.iter().map(|review| (&review.by, decision(review))));
    events.extend(view.restorations.iter().map(|deed| (deed, by("restored", deed))));
    events.extend(view.landing.iter().map(|landing| (&landing.by, by("landed", &landing.by))));
    events.sort_by_key(|(deed, _)| deed.time);
    let mut lines = vec!["History:".into()];
    for (deed, what) in events {
        lines.push(format!("  {}  {}  {what}", deed.act.short(), deed.time.to_second()));
    }
    lines.extend(view.governance.iter().map(|kind| format!("Governance: {kind}")));
    lines
}
