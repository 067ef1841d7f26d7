//! Giving a box to the lines that are about a target and about no one element.

use crate::judge::explain::{ElementBoxes, Place};
use crate::judge::report::{SceneReport, target_box};
use crate::model::clause::Primitive;
use crate::model::geometry::Rect;
use crate::model::observation::Observation;
use crate::model::sides::Sides;
use crate::model::target::TargetName;

pub(super) fn place_by_targets(report: &mut SceneReport, pages: Sides<&Observation>, whole_page: bool) {
    let fill = |place: &mut Place, name: Option<&TargetName>| {
        let Some(name) = name.filter(|_| place.r#box.is_none()) else { return };
        let boxes = pages.map(|page| target_box(page, name, whole_page));
        place.r#box = boxes.after.or(boxes.before);
        place.boxes.extend(place.r#box.map(|_| ElementBoxes::new(boxes)));
    };
    let result = &report.result;
    for line in &mut report.clauses {
        let failed = result.contract.failed_clauses.iter().find(|problem| problem.clause_id == line.clause_id);
        fill(&mut line.place, failed.and_then(|problem| problem.primitive.targets().first().copied()));
        if failed.is_some_and(|problem| problem.primitive == Primitive::DocumentWidthFitsViewport {})
            && let Some(strip) = beyond_the_window(pages.after).filter(|_| whole_page)
        {
            line.place = Place::of_area(strip);
        }
    }
    for line in &mut report.requirements {
        let mut failed = result.reference.failed_requirements.iter();
        let failed = failed.find(|failed| failed.requirement_id == line.requirement_id);
        fill(&mut line.place, failed.and_then(|failed| failed.bound_runtime_targets.first()));
    }
    for line in &mut report.changes {
        fill(&mut line.place, line.target.parse().ok().as_ref());
    }
}

/// The part of a page that a person has to scroll sideways for.
fn beyond_the_window(page: &Observation) -> Option<Rect> {
    let (width, height) = page.document_size()?;
    let window = *page.page_evidence.viewport_width.value()?;
    (width > window).then(|| Rect::new(window, 0.0, width - window, height))
}
