//! Finding the differences between two comparable observations.

use serde::Serialize;
use serde_json::{Value, json};

use super::relationship::{page_evidence, pair_evidence, pairs};
use super::{Delta, Difference, DifferenceKind, Family, Relationship, RelationshipChange, Subject};
use crate::artifact::EvidenceRef;
use crate::diagnostic::{Code, Diagnostic};
use crate::json::to_value;
use crate::observation::{Axis, Observation, Status, TargetName, TargetRecord};

#[derive(Default)]
pub(super) struct Found {
    pub differences: Vec<Difference>,
    pub relationship_changes: Vec<RelationshipChange>,
    pub diagnostics: Vec<Diagnostic>,
}

pub(super) fn find(before: &Observation, after: &Observation, tolerance: f64) -> Found {
    let mut finder = Finder { before, after, tolerance, found: Found::default() };
    let mut matched = Vec::new();
    for old in before.request_config.targets.names() {
        let Some(new) = after.request_config.targets.get(old) else { continue };
        matched.extend(finder.presence([old, &new.name]));
        if let Some(pair) = matched.last().filter(|pair| pair.names[0] == old) {
            finder.target(pair);
        }
    }
    finder.containment(&matched);
    finder.page();
    finder.relationships(&matched);
    finder.found
}

/// A target that matched on both sides, under each side's spelling.
struct Matched<'a> {
    names: [&'a TargetName; 2],
    records: [&'a TargetRecord; 2],
}

impl Matched<'_> {
    fn about(&self, field: &str) -> About {
        About {
            subject: Subject::Target { target: self.names[0].clone() },
            evidence: self.names.map(|name| EvidenceRef::target(name, field)).into(),
        }
    }
}

struct About {
    subject: Subject,
    evidence: Vec<EvidenceRef>,
}

struct Finder<'a> {
    before: &'a Observation,
    after: &'a Observation,
    tolerance: f64,
    found: Found,
}

impl<'a> Finder<'a> {
    fn presence(&mut self, names: [&'a TargetName; 2]) -> Option<Matched<'a>> {
        let [old, new] = names;
        let statuses = [self.before.status(old), self.after.status(new)];
        let (kind, present) = match statuses {
            [Status::Matched, Status::Matched] => {
                return Some(Matched { names, records: [self.before.record(old)?, self.after.record(new)?] });
            }
            [Status::NotFound, Status::NotFound] => return None,
            [Status::NotFound, Status::Matched] => (DifferenceKind::Appeared, new),
            [Status::Matched, Status::NotFound] => (DifferenceKind::Disappeared, old),
            _ => {
                let code = if statuses.contains(&Status::Ambiguous) {
                    Code::TargetAmbiguous
                } else {
                    Code::BrowserEvidenceUnavailable
                };
                let message = format!("the target was {} and is {}, so it was not compared", statuses[0], statuses[1]);
                self.found.diagnostics.push(Diagnostic::new(code, message).about(old));
                return None;
            }
        };
        let about = About {
            subject: Subject::Target { target: old.clone() },
            evidence: vec![EvidenceRef::target(present, "geometry")],
        };
        self.changed(kind, "presence", statuses.map(Some), about);
        None
    }

    fn target(&mut self, target: &Matched) {
        let records = target.records;
        if let [Some(a), Some(b)] = records.map(|record| record.geometry.available()) {
            let moved = Delta::Position { x: b.x - a.x, y: b.y - a.y };
            self.shifted(
                DifferenceKind::Moved,
                "position",
                [a, b].map(|r| json!({ "x": r.x, "y": r.y })),
                moved,
                target.about("geometry"),
            );
            self.resized(
                DifferenceKind::Resized,
                "size",
                [a, b].map(|r| (r.width, r.height)),
                target.about("geometry"),
            );
        }
        self.changed(
            DifferenceKind::VisibilityChanged,
            "visibility",
            records.map(TargetRecord::visible),
            target.about("visibility"),
        );
        for axis in Axis::BOTH {
            let clipping = records
                .map(|record| record.clipped(axis).map(|clipped| if clipped { "clipped" } else { "not-clipped" }));
            self.changed(DifferenceKind::ClippingChanged, &axis.to_string(), clipping, target.about("layout"));
        }
        for (axis, kind) in Axis::BOTH
            .into_iter()
            .zip([DifferenceKind::HorizontalOverflowChanged, DifferenceKind::VerticalOverflowChanged])
        {
            // Like clipping, overflow is known only when both the layout and the style are.
            let overflow = records.map(|record| {
                record.style.available().and(record.layout.available()).map(|layout| layout.overflows(axis))
            });
            self.changed(kind, &axis.to_string(), overflow, target.about("layout"));
        }
    }

    fn containment(&mut self, matched: &[Matched]) {
        for inner in matched {
            for outer in matched.iter().map(|other| other.names[0]).filter(|name| *name != inner.names[0]) {
                let contained = inner.records.map(|record| {
                    let known =
                        record.containment.value().filter(|value| value.evaluated_target_ids.contains(outer))?;
                    Some(known.contained_by_target_ids.contains(outer))
                });
                self.changed(
                    DifferenceKind::ContainmentChanged,
                    &format!("contained-by:{outer}"),
                    contained,
                    inner.about("containment"),
                );
            }
        }
    }

    fn page(&mut self) {
        let about = |paths: &[&str]| About {
            subject: Subject::Page,
            evidence: paths.iter().copied().map(EvidenceRef::at).collect(),
        };
        if let (Some(old), Some(new)) = (self.before.document_size(), self.after.document_size()) {
            let about = about(&["pageEvidence.documentWidth", "pageEvidence.documentHeight"]);
            self.resized(DifferenceKind::PageSizeChanged, "document-size", [old, new], about);
        } else {
            let message = "the document's size is missing on one side, so it was not compared";
            self.found.diagnostics.push(Diagnostic::new(Code::BrowserEvidenceUnavailable, message));
        }
        let owners = [self.before.scroll_owner(), self.after.scroll_owner()];
        self.changed(
            DifferenceKind::ScrollOwnerChanged,
            "scroll-owner",
            owners,
            about(&["scrollScenarioEvidence.scrollOwner"]),
        );
    }

    fn relationships(&mut self, matched: &[Matched]) {
        let (sides, tolerance) = ([self.before, self.after], self.tolerance);
        for (a, b) in pairs(matched).map(|(a, b)| (a.names[0], b.names[0])) {
            for family in Family::PAIRWISE {
                self.relationship(Some((a, b)), sides.map(|side| family.observed(side, a, b, tolerance)));
            }
        }
        self.relationship(None, sides.map(|side| Relationship::of_page(side, tolerance)));
    }

    fn relationship(&mut self, pair: Option<(&TargetName, &TargetName)>, values: [Option<Relationship>; 2]) {
        let Some(kind) = values[0].or(values[1]).filter(|_| values[0] != values[1]) else { return };
        let [before, after] = values.map(|value| value.map_or("unavailable".into(), |kind| kind.to_string()));
        let (subject_target, related_target) = pair.map(|(a, b)| (a.clone(), b.clone())).unzip();
        let scope = if pair.is_some() { "pairwise" } else { "page" };
        let difference_kind = match kind.family() {
            Family::Horizontal | Family::Vertical | Family::Area => DifferenceKind::RelativePositionChanged,
            _ => DifferenceKind::RelationshipChanged,
        };
        let about = About {
            subject: Subject::Relationship {
                kind,
                subject_target: subject_target.clone(),
                related_target: related_target.clone(),
            },
            evidence: pair.map_or_else(page_evidence, |(a, b)| pair_evidence(a, b)),
        };
        self.push(difference_kind, scope, [&before, &after], None, about);
        self.found.relationship_changes.push(RelationshipChange {
            scope: scope.into(),
            kind,
            subject_target,
            related_target,
            before,
            after,
            before_observation_id: self.before.observation_id.clone(),
            after_observation_id: self.after.observation_id.clone(),
        });
    }

    /// A difference if the value is known on both sides and unequal.
    fn changed<T: PartialEq + Serialize>(
        &mut self,
        kind: DifferenceKind,
        class: &str,
        values: [Option<T>; 2],
        about: About,
    ) {
        if let [Some(before), Some(after)] = values
            && before != after
        {
            self.push(kind, class, [before, after], None, about);
        }
    }

    fn resized(&mut self, kind: DifferenceKind, class: &str, sizes: [(f64, f64); 2], about: About) {
        let delta = Delta::Size { width: sizes[1].0 - sizes[0].0, height: sizes[1].1 - sizes[0].1 };
        self.shifted(
            kind,
            class,
            sizes.map(|(width, height)| json!({ "width": width, "height": height })),
            delta,
            about,
        );
    }

    /// A difference if either component exceeds the tolerance.
    fn shifted(&mut self, kind: DifferenceKind, class: &str, values: [Value; 2], delta: Delta, about: About) {
        if delta.components().iter().any(|(_, by)| by.abs() > self.tolerance) {
            self.push(kind, class, values, Some(delta), about);
        }
    }

    fn push(
        &mut self,
        kind: DifferenceKind,
        class: &str,
        values: [impl Serialize; 2],
        delta: Option<Delta>,
        about: About,
    ) {
        let [before, after] = values.map(|value| to_value(&value));
        self.found.differences.push(Difference {
            kind,
            subject: about.subject,
            before,
            after,
            delta,
            classification: class.into(),
            before_observation_id: self.before.observation_id.clone(),
            after_observation_id: self.after.observation_id.clone(),
            evidence: about.evidence,
        });
    }
}
