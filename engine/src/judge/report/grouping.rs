//! From the lines of each scene to findings, grouped by their cause across scenes.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::{ClauseLine, Finding, Mark, SceneReport};
use crate::judge::design::RequirementStatus;
use crate::judge::diff::{ChangeKind, only_swap};
use crate::judge::explain::{ChangeLine, ElementBoxes, MAX_BOXES, Place};
use crate::model::bounded::counted;
use crate::model::sides::{Side, Sides};
use crate::model::status::ClauseStatus;

/// The worst come first, and among those, causes come before what follows from them.
pub fn findings<'a>(scenes: impl IntoIterator<Item = &'a SceneReport>) -> Vec<Finding> {
    let mut groups: IndexMap<(Mark, String), Group> = IndexMap::new();
    for scene in scenes {
        for entry in entries(scene) {
            let group = groups.entry((entry.mark, entry.cause.clone())).or_insert_with(|| Group::starting_with(&entry));
            group.add(entry, scene);
        }
    }
    // Such a clause says just what the edit that it covers says.
    let edits: Vec<String> =
        groups.keys().filter(|(mark, _)| *mark == Mark::Edit).map(|(_, cause)| cause.clone()).collect();
    groups.retain(|(mark, cause), _| *mark != Mark::Ok || !edits.contains(cause));

    let mut findings: Vec<Finding> = groups.into_values().map(Group::finish).collect();
    findings.sort_by_key(|finding| (finding.mark, finding.kind != "clause" && finding.kind != "unmatched"));
    findings
}

/// One line of one scene.
struct Entry {
    mark: Mark,
    kind: String,
    /// Lines with the same mark and cause are one finding.
    cause: String,
    text: String,
    /// What the finding says if its lines differ in their text, unless that of the first will do.
    common_text: Option<String>,
    place: Place,
    /// The first element, and how many there are.
    elements: Option<(String, usize)>,
}

struct Group {
    finding: Finding,
    counts: HashMap<String, usize>,
}

impl Group {
    fn starting_with(entry: &Entry) -> Self {
        let finding = Finding {
            mark: entry.mark,
            kind: entry.kind.clone(),
            text: entry.text.clone(),
            count: 0,
            scenes: Vec::new(),
            place: entry.place.clone(),
            boxes_by_scene: Vec::new(),
        };
        Self { finding, counts: HashMap::new() }
    }

    fn add(&mut self, entry: Entry, scene: &SceneReport) {
        let finding = &mut self.finding;
        if finding.scenes.last() != Some(&scene.scene) {
            finding.scenes.push(scene.scene.clone());
            finding.boxes_by_scene.push(Vec::new());
        }
        if let Some(boxes) = finding.boxes_by_scene.last_mut() {
            let new: Vec<_> = entry.boxes().into_iter().filter(|new| !boxes.contains(new)).collect();
            boxes.extend(new);
        }
        if let Some(common) = entry.common_text.filter(|_| entry.text != finding.text) {
            finding.text = common;
        }
        if finding.place.source.is_none() {
            finding.place.source = entry.place.source;
        }
        if let Some((first, count)) = entry.elements {
            let known = self.counts.entry(first).or_default();
            finding.count += count.saturating_sub(*known);
            *known = count.max(*known);
        }
    }

    fn finish(mut self) -> Finding {
        self.finding.place.boxes = self.finding.boxes_by_scene[0].iter().take(MAX_BOXES).copied().collect();
        self.finding
    }
}

impl Entry {
    /// A result that was stored before lines had `boxes` has only the first element's box.
    fn boxes(&self) -> Vec<ElementBoxes> {
        let side = if self.kind == "removed" { Side::Before } else { Side::After };
        match self.place.r#box {
            Some(area) if self.place.boxes.is_empty() => vec![ElementBoxes::only(side, area)],
            Some(_) | None => self.place.boxes.clone(),
        }
    }

    fn plain(mark: Mark, kind: &str, text: &str) -> Self {
        let place = Place::default();
        Self {
            mark,
            kind: kind.into(),
            cause: text.into(),
            text: text.into(),
            common_text: None,
            place,
            elements: None,
        }
    }

    fn of_clause(line: &ClauseLine) -> Self {
        let mark = match line.status {
            ClauseStatus::Pass => Mark::Ok,
            ClauseStatus::Fail => Mark::Fail,
            ClauseStatus::Unavailable | ClauseStatus::Conflict => Mark::Look,
        };
        let clause = match line.role.as_str() {
            "permitted" => format!("{} (allowed)", line.expected),
            "baseline" => format!("{} (as approved)", line.expected),
            _ => line.expected.clone(),
        };
        Self {
            text: format!("{clause}: {}", line.actual),
            common_text: (mark == Mark::Ok).then(|| clause.clone()),
            place: line.place.clone(),
            ..Self::plain(mark, "clause", &clause)
        }
    }

    fn of_change(mark: Mark, line: &ChangeLine) -> Self {
        let text = line.cause.clone().unwrap_or_else(|| format!("{}: {}", line.target, line.description));
        let is_damage = serde_json::from_value(line.kind.as_str().into()).is_ok_and(ChangeKind::is_damage);
        let mut entry = Self::plain(if is_damage { Mark::Fail } else { mark }, &line.kind, &text);
        entry.place = line.place.clone();
        entry.elements = line.selector.clone().map(|selector| (selector, line.count));
        let values = Sides::new(line.before.as_deref(), line.after.as_deref()).both();
        if let Some(swap) = values.filter(|_| line.kind == "restyled").and_then(only_swap) {
            entry.cause = format!("color {} -> {}", swap.before, swap.after);
            entry.common_text = Some(entry.cause.clone());
        } else if matches!(line.kind.as_str(), "unreadable" | "cut-off") {
            // Each element has a measure of its own.
            entry.cause = line.kind.clone();
        }
        entry
    }
}

fn entries(scene: &SceneReport) -> Vec<Entry> {
    let mut all = Vec::new();
    for blocker in &scene.result.blockers {
        all.push(Entry::plain(Mark::Stop, &blocker.code.to_string(), &blocker.message));
    }
    all.extend(scene.clauses.iter().map(Entry::of_clause));
    for line in &scene.requirements {
        let mark = match line.status {
            RequirementStatus::Pass => Mark::Ok,
            RequirementStatus::Fail => Mark::Fail,
            RequirementStatus::Unavailable => Mark::Look,
        };
        all.push(Entry { place: line.place.clone(), ..Entry::plain(mark, "requirement", &line.description) });
    }

    let mark = if scene.was_judged() { Mark::Fail } else { Mark::Look };
    // The boxes of the targets only follow from the changes of elements.
    let has_causes = scene.changes.iter().any(|line| line.cause.is_some());
    let changes = scene.changes.iter().filter(|line| line.cause.is_some() || !has_causes);
    all.extend(changes.map(|line| Entry::of_change(mark, line)));
    if scene.change_count > scene.changes.len() && scene.changes.iter().all(|line| line.cause.is_some() == has_causes) {
        let more = counted(scene.change_count - scene.changes.len(), "more change");
        all.push(Entry::plain(mark, "more", &format!("and {more}")));
    }

    let regions = scene.pixels.iter().filter(|pixels| pixels.unexplained).flat_map(|pixels| &pixels.regions);
    for reason in &scene.review {
        let mut entry = Entry::plain(Mark::Look, "review", reason);
        if let Some(first) = regions.clone().next().filter(|region| reason.contains(&region.selector)) {
            entry.place.r#box = Some(first.r#box);
            entry.place.boxes = regions.clone().map(|region| ElementBoxes::only(Side::After, region.r#box)).collect();
        }
        all.push(entry);
    }
    all.extend(scene.excused.iter().map(|line| Entry::of_change(Mark::Edit, line)));
    all.extend(scene.warnings.iter().map(|warning| Entry::plain(Mark::Note, "warning", warning)));
    all
}
