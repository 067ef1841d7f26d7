//! The text that a snapshot holds: all that a check found, one finding a line.

use observer_engine::judge::report::{Pixels, Region, SceneReport};
use observer_engine::model::clause::TypedClause;

/// Each scene's status and findings, and then the drafted flags.
pub fn findings(scenes: &[SceneReport], draft: &[TypedClause]) -> String {
    let mut lines = Vec::new();
    for scene in scenes {
        let status = scene.result.status;
        lines.push(if scenes.len() == 1 { status.to_string() } else { format!("{status} {}", scene.scene) });
        for blocker in &scene.result.blockers {
            lines.push(format!("{}: {}", blocker.code, blocker.message));
        }
        for clause in &scene.clauses {
            let element = clause.place.element.as_ref().map(|element| format!(", at {element}")).unwrap_or_default();
            lines.push(format!("{} ({}) {}: {}{element}", clause.status, clause.role, clause.expected, clause.actual));
        }
        for change in &scene.changes {
            lines.push(format!("unexpected ({}) {}: {}", change.kind, change.target, change.description));
        }
        if scene.change_count > scene.changes.len() {
            lines.push(format!("and {} more unexpected", scene.change_count - scene.changes.len()));
        }
        lines.extend(scene.review.iter().map(|reason| format!("review: {reason}")));
        lines.extend(scene.pixels.iter().flat_map(pixel_lines));
        lines.extend(scene.warnings.iter().map(|warning| format!("warning: {warning}")));
    }
    if !draft.is_empty() {
        lines.push(format!("draft: {}", draft.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")));
    }
    lines.join("\n")
}

/// Each region of unexplained pixels. In a failure the pixels decide nothing, so only the largest region is placed.
fn pixel_lines(pixels: &Pixels) -> Vec<String> {
    let place = |region: &Region| format!("{}: {}", region.target, region.selector);
    if !pixels.unexplained {
        return pixels
            .regions
            .iter()
            .take(1)
            .map(|region| format!("pixels differ, most in {}", place(region)))
            .collect();
    }
    let line = |region: &Region| {
        let area = region.r#box;
        format!(
            "{} pixels in {}, {}x{} at {},{}",
            region.pixels,
            place(region),
            area.width,
            area.height,
            area.x,
            area.y
        )
    };
    pixels.regions.iter().map(line).collect()
}
