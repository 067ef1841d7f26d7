//! Finding the differences between two comparable observations.

use serde::Serialize;
use serde_json::{Value, json};

use super::graph::{page_evidence, pair_evidence};
use super::{Delta, Difference, DifferenceKind, RelationshipChange, Subject};
use crate::model::artifact::EvidenceRef;
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::geometry::Axis;
use crate::model::json::to_value;
use crate::model::observation::{Observation, Status, TargetRecord};
use crate::model::relationship::{Family, Relationship, pairs};
use crate::model::sides::Sides;
use crate::model::target::TargetName;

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
        if let Some(target) = finder.presence(Sides::new(old, &new.name)) {
            finder.target(&target);
            matched.push(target);
        }
    }
    finder.containment(&matched);
    finder.page();
    finder.relationships(&matched);
    finder.found
}

/// A target that matched on both sides, under each side's spelling.
struct Matched<'a> {
    names: Sides<&'a TargetName>,
    records: Sides<&'a TargetRecord>,
}

impl Matched<'_> {
    fn about(&self, field: &str) -> About {
        About {
            subject: Subject::Target { target: self.names.before.clone() },
            evidence: self.names.map(|name| EvidenceRef::target(name, field)).into_iter().collect(),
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
    fn presence(&mut self, names: Sides<&'a TargetName>) -> Option<Matched<'a>> {
        let Sides { before: old, after: new } = names;
        let statuses = Sides::new(self.before.status(old), self.after.status(new));
        let (kind, present) = match (statuses.before, statuses.after) {
            (Status::Matched, Status::Matched) => {
                return Some(Matched { names, records: Sides::new(self.before.record(old)?, self.after.record(new)?) });
            }
            (Status::NotFound, Status::NotFound) => return None,
            (Status::NotFound, Status::Matched) => (DifferenceKind::Appeared, new),
            (Status::Matched, Status::NotFound) => (DifferenceKind::Disappeared, old),
            _ => {
                let code = if statuses.any(|status| *status == Status::Ambiguous) {
                    Code::TargetAmbiguous
                } else {
                    Code::BrowserEvidenceUnavailable
                };
                let message =
                    format!("the target was {} and is {}, so it was not compared", statuses.before, statuses.after);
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
        if let Some(boxes) = records.map(|record| record.geometry.available()).both() {
            let moved = Delta::Position { x: boxes.after.x - boxes.before.x, y: boxes.after.y - boxes.before.y };
            self.shifted(
                DifferenceKind::Moved,
                "position",
                boxes.map(|rect| json!({ "x": rect.x, "y": rect.y })),
                moved,
                target.about("geometry"),
            );
            self.resized(
                DifferenceKind::Resized,
                "size",
                boxes.map(|rect| (rect.width, rect.height)),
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
            for outer in matched.iter().map(|other| other.names.before).filter(|name| *name != inner.names.before) {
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
            self.resized(DifferenceKind::PageSizeChanged, "document-size", Sides::new(old, new), about);
        } else {
            let message = "the document's size is missing on one side, so it was not compared";
            self.found.diagnostics.push(Diagnostic::new(Code::BrowserEvidenceUnavailable, message));
        }
        let owners = Sides::new(self.before.scroll_owner(), self.after.scroll_owner());
        self.changed(
            DifferenceKind::ScrollOwnerChanged,
            "scroll-owner",
            owners,
            about(&["scrollScenarioEvidence.scrollOwner"]),
        );
    }

    fn relationships(&mut self, matched: &[Matched]) {
        let sides = Sides::new(self.before, self.after);
        let tolerance = self.tolerance;
        for (a, b) in pairs(matched).map(|(a, b)| (a.names.before, b.names.before)) {
            for family in Family::PAIRWISE {
                self.relationship(Some((a, b)), sides.map(|side| family.observed(side, a, b, tolerance)));
            }
        }
        self.relationship(None, sides.map(|side| Relationship::of_page(side, tolerance)));
    }

    fn relationship(&mut self, pair: Option<(&TargetName, &TargetName)>, values: Sides<Option<Relationship>>) {
        if !values.differ() {
            return;
        }
        let Some(kind) = values.before.or(values.after) else { return };
        let Sides { before, after } = values.map(|value| value.map_or("unavailable".into(), |kind| kind.to_string()));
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
        self.push(difference_kind, scope, Sides::new(&before, &after), None, about);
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
        values: Sides<Option<T>>,
        about: About,
    ) {
        if let Some(values) = values.both()
            && values.differ()
        {
            self.push(kind, class, values, None, about);
        }
    }

    fn resized(&mut self, kind: DifferenceKind, class: &str, sizes: Sides<(f64, f64)>, about: About) {
        let delta = Delta::Size {
            width: sizes.map(|(width, _)| width).delta(),
            height: sizes.map(|(_, height)| height).delta(),
        };
        self.shifted(
            kind,
            class,
            sizes.map(|(width, height)| json!({ "width": width, "height": height })),
            delta,
            about,
        );
    }

    /// A difference if either component exceeds the tolerance.
    fn shifted(&mut self, kind: DifferenceKind, class: &str, values: Sides<Value>, delta: Delta, about: About) {
        if delta.components().iter().any(|(_, by)| by.abs() > self.tolerance) {
            self.push(kind, class, values, Some(delta), about);
        }
    }

    fn push(
        &mut self,
        kind: DifferenceKind,
        class: &str,
        values: Sides<impl Serialize>,
        delta: Option<Delta>,
        about: About,
    ) {
        let Sides { before, after } = values.map(|value| to_value(&value));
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
