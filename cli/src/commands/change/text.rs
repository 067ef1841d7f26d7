//! A change as text.

use observer_engine::bounded::{counted, listed, quoted};
use observer_engine::change::{Deed, Review};

use crate::app::{ChangeSummary, ChangeView, SceneView};

fn standing(change: &ChangeSummary) -> String {
    let attempts =
        change.last_status.map(|status| format!(", {}, the last {status}", counted(change.attempt_count, "attempt")));
    let rebased = change.rebased_as.map(|id| format!(", rebased as {}", id.short())).unwrap_or_default();
    format!("{}{}{}{rebased}", change.state, if change.active { ", active" } else { "" }, attempts.unwrap_or_default())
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

fn terms(scene: &SceneView) -> Vec<String> {
    let design = scene
        .reference_id
        .iter()
        .map(|id| format!("  match     design {}, with {}", id.short(), listed(&scene.bindings)));
    let clauses = scene.clauses.iter().map(|clause| format!("  {:8}  {}", clause.purpose, clause.text));
    design
        .chain(clauses)
        .chain(scene.supersedes.iter().map(|clause| format!("  supersede {clause} (a baseline clause)")))
        .collect()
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
    lines.extend(view.rebases.map(|id| format!("Rebases: {}", id.short())));
    lines.extend(view.after_edit.then(|| "Drafted: after the edit".into()));
    lines.extend(view.notes.iter().map(|note| format!("Note: {}", quoted(note.as_str()))));
    lines.extend(
        (!view.added_targets.is_empty()).then(|| format!("New targets: {}", listed(view.added_targets.names()))),
    );
    lines.extend(
        groups
            .into_iter()
            .flat_map(|(scenes, terms)| [format!("Scenes: {}", scenes.join(", "))].into_iter().chain(terms)),
    );
    lines.extend(
        (!view.unchanged_scenes.is_empty()).then(|| format!("Must not change: {}", listed(&view.unchanged_scenes))),
    );
    lines
}

pub fn story(view: &ChangeView) -> Vec<String> {
    let by = |what: &str, deed: &Deed| format!("{what} by {} on {}", deed.actor, deed.branch);
    let mut events = vec![(&view.summary.started, by("started", &view.summary.started))];
    events.extend(view.activations.iter().map(|deed| (deed, by("activated", deed))));
    for (attempt, number) in view.attempts.iter().zip(1..) {
        let run = attempt.coordination.as_ref().map(|it| format!(", in run {}", it.run_id)).unwrap_or_default();
        events.push((&attempt.by, by(&format!("attempt {number}, {},", attempt.status), &attempt.by) + &run));
    }
    events.extend(view.reviews.iter().map(|review| (&review.by, decision(review))));
    events.extend(view.restorations.iter().map(|deed| (deed, by("restored", deed))));
    events.extend(view.landing.iter().map(|landing| (&landing.by, by("landed", &landing.by))));
    events.sort_by_key(|(deed, _)| deed.time);
    let lines =
        events.into_iter().map(|(deed, what)| format!("  {}  {}  {what}", deed.act.short(), deed.time.to_second()));
    ["History:".into()]
        .into_iter()
        .chain(lines)
        .chain(view.governance.iter().map(|kind| format!("Governance: {kind}")))
        .collect()
}
