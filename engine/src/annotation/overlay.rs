//! The marks as an SVG file. Its bytes are part of the format.

use super::{Item, Mark, Point};
use crate::json;
use crate::markup::xml;

const STROKE: &str = r##"fill="none" stroke="#ff2d55" stroke-width="2""##;
const FILL: &str = r##"fill="#ff2d55" stroke="none""##;

fn n(number: f64) -> String {
    String::from_utf8_lossy(&json::canonical(&number)).into()
}

pub(super) fn overlay([width, height]: [f64; 2], items: &[Item]) -> Vec<u8> {
    let shapes = items.iter().filter_map(|item| item.mark.as_ref()).flat_map(shapes);
    let body: String = shapes.map(|shape| format!("  {shape}\n")).collect();
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n{body}</svg>\n").into()
}

fn shapes(mark: &Mark) -> Vec<String> {
    let circle =
        |at: &Point, radius, paint| format!(r#"<circle cx="{}" cy="{}" r="{radius}" {paint}/>"#, n(at.x), n(at.y));
    let line = |a: &Point, b: &Point| {
        format!(r#"<line x1="{}" y1="{}" x2="{}" y2="{}" {STROKE}/>"#, n(a.x), n(a.y), n(b.x), n(b.y))
    };
    match mark {
        Mark::Point(at) => vec![circle(at, 6, STROKE)],
        Mark::Rectangle(area) => {
            let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(n);
            vec![format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {STROKE}/>"#)]
        }
        Mark::Line { start, end } => vec![line(start, end)],
        Mark::Arrow { start, end } => [line(start, end)].into_iter().chain(arrowhead(*start, *end)).collect(),
        Mark::Note { anchor, text } => {
            let (x, y, text) = (n(anchor.x + 8.0), n(anchor.y - 8.0), xml(text.as_str()));
            vec![
                circle(anchor, 4, FILL),
                format!(r#"<text x="{x}" y="{y}" font-family="sans-serif" font-size="14" {FILL}>{text}</text>"#),
            ]
        }
    }
}

fn arrowhead(start: Point, end: Point) -> Option<String> {
    let length = Some((end.x - start.x).hypot(end.y - start.y)).filter(|length| *length > 0.0)?;
    let (ux, uy) = ((end.x - start.x) / length, (end.y - start.y) / length);
    let (x, y) = (end.x - 12.0 * ux, end.y - 12.0 * uy);
    let points = [(end.x, end.y), (x - 6.0 * uy, y + 6.0 * ux), (x + 6.0 * uy, y - 6.0 * ux)]
        .map(|(x, y)| format!("{},{}", n(x), n(y)));
    Some(format!(r#"<polygon points="{}" {FILL}/>"#, points.join(" ")))
}
