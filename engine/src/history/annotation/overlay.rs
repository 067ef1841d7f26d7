//! The marks as an SVG file. Its bytes are part of the format.

use super::item::{Item, Mark, Point};
use crate::model::json;
use crate::model::markup::xml;

const STROKE: &str = r##"fill="none" stroke="#ff2d55" stroke-width="2""##;
const FILL: &str = r##"fill="#ff2d55" stroke="none""##;

/// A number as canonical JSON spells it.
fn spelled(number: f64) -> String {
    String::from_utf8_lossy(&json::canonical(&number)).into()
}

pub(super) fn overlay([width, height]: [f64; 2], items: &[Item]) -> Vec<u8> {
    let shapes = items.iter().filter_map(|item| item.mark.as_ref()).flat_map(shapes);
    let body: String = shapes.map(|shape| format!("  {shape}\n")).collect();
    let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {size}>\n{body}</svg>\n").into()
}

fn shapes(mark: &Mark) -> Vec<String> {
    let circle = |at: &Point, radius, paint| {
        format!(r#"<circle cx="{}" cy="{}" r="{radius}" {paint}/>"#, spelled(at.x), spelled(at.y))
    };
    let line = |a: &Point, b: &Point| {
        format!(
            r#"<line x1="{}" y1="{}" x2="{}" y2="{}" {STROKE}/>"#,
            spelled(a.x),
            spelled(a.y),
            spelled(b.x),
            spelled(b.y)
        )
    };
    match mark {
        Mark::Point(at) => vec![circle(at, 6, STROKE)],
        Mark::Rectangle(area) => {
            let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(spelled);
            vec![format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {STROKE}/>"#)]
        }
        Mark::Line { start, end } => vec![line(start, end)],
        Mark::Arrow { start, end } => [line(start, end)].into_iter().chain(arrowhead(*start, *end)).collect(),
        Mark::Note { anchor, text } => {
            let x = spelled(anchor.x + 8.0);
            let y = spelled(anchor.y - 8.0);
            let text = xml(text.as_str());
            vec![
                circle(anchor, 4, FILL),
                format!(r#"<text x="{x}" y="{y}" font-family="sans-serif" font-size="14" {FILL}>{text}</text>"#),
            ]
        }
    }
}

/// A triangle, 12 long and 12 wide, with its tip at `end`. An arrow of no length has none.
fn arrowhead(start: Point, end: Point) -> Option<String> {
    let length = (end.x - start.x).hypot(end.y - start.y);
    if length == 0.0 {
        return None;
    }
    let along = Point { x: (end.x - start.x) / length, y: (end.y - start.y) / length };
    let base = Point { x: end.x - 12.0 * along.x, y: end.y - 12.0 * along.y };
    let left = Point { x: base.x - 6.0 * along.y, y: base.y + 6.0 * along.x };
    let right = Point { x: base.x + 6.0 * along.y, y: base.y - 6.0 * along.x };
    let points = [end, left, right].map(|point| format!("{},{}", spelled(point.x), spelled(point.y)));
    Some(format!(r#"<polygon points="{}" {FILL}/>"#, points.join(" ")))
}
