//! The design beside the page, with regions, targets and deltas drawn on them, as SVG.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Design, Fidelity, Format, RegionId, RequirementStatus, Subject};
use crate::model::bounded::px;
use crate::model::geometry::Rect;
use crate::model::markup::xml;
use crate::model::observation::Observation;

const MARGIN: f64 = 24.0;
const TOP: f64 = 56.0;
const LINE: f64 = 24.0;
/// The most room for each of the two pictures.
const PANEL_WIDTH: f64 = 880.0;
const PANEL_HEIGHT: f64 = 1200.0;
const NEUTRAL: &str = "#2563eb";

/// An SVG document with both pictures inside it, and its size in pixels.
pub struct SideBySide {
    pub svg: String,
    pub size: [f64; 2],
}

fn colour(status: RequirementStatus) -> &'static str {
    match status {
        RequirementStatus::Pass => "#15803d",
        RequirementStatus::Fail => "#dc2626",
        RequirementStatus::Unavailable => "#b45309",
    }
}

/// `image` is the reference's file, and `screenshot` the picture of the candidate's viewport.
pub fn side_by_side(design: &Design, image: &[u8], candidate: &Observation, screenshot: &[u8]) -> SideBySide {
    let reference = design.reference();
    let fidelity = design.fidelity(candidate);
    let viewport = candidate.request_config.viewport;
    let [page_width, page_height] = [viewport.width, viewport.height].map(|side| f64::from(side.get()));
    let width = page_width.min(PANEL_WIDTH);
    let left = Panel::new(MARGIN, width, reference.image().size());
    let right = Panel::new(2.0 * MARGIN + width, width, [page_width, page_height]);
    let stored = reference.image();
    let mut parts = Vec::new();
    parts.push(left.picture(&format!("Design, {}x{} image pixels", stored.width, stored.height), stored.format, image));
    parts.push(right.picture(&format!("Page, {viewport} CSS pixels"), Format::Png, screenshot));
    for region in reference.regions() {
        let ink = region_colour(&fidelity, &region.id);
        let area = region.rectangle.rect();
        parts.push(left.outline(&area, ink, Some(region.id.as_str())));
        let Some((target, found)) = design.target_of(&region.id).and_then(|name| Some((name, candidate.placed(name)?)))
        else {
            continue;
        };
        if let Ok([across, down]) = reference.scale() {
            let wanted = Rect::new(area.x / across, area.y / down, area.width / across, area.height / down);
            parts.push(right.outline(&wanted, NEUTRAL, None));
        }
        parts.push(right.outline(found, ink, Some(&format!("{target}{}", deltas(&fidelity, &region.id)))));
    }

    let key = (NEUTRAL, "Dashed: where the design has each region.".to_owned());
    let blocked =
        fidelity.obstacle().map(|why| (colour(RequirementStatus::Unavailable), format!("Not evaluated: {why}")));
    let results = fidelity
        .requirement_results
        .iter()
        .map(|result| (colour(result.status), format!("{}  {result}", result.status)));
    let mut y = TOP + left.height().max(right.height()) + 8.0;
    let mut total_width = 3.0 * MARGIN + 2.0 * width;
    for (ink, line) in blocked.into_iter().chain(results).chain([key]) {
        y += LINE;
        total_width = total_width.max(2.0 * MARGIN + 7.5 * line.chars().count() as f64).min(3840.0);
        parts.push(format!(r#"<text x="{MARGIN}" y="{y}" fill="{ink}" font-size="15">{}</text>"#, xml(&line)));
    }
    let size @ [width, height] = [total_width.ceil(), (y + MARGIN).ceil()];
    let svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" font-family=\"Arial, sans-serif\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#f8fafc\"/>\n{}\n</svg>\n",
        parts.join("\n")
    );
    SideBySide { svg, size }
}

fn region_colour(fidelity: &Fidelity, id: &RegionId) -> &'static str {
    let has = |status| fidelity.with_status(status).any(|result| result.subject.regions().contains(&id));
    let worst_first = [RequirementStatus::Fail, RequirementStatus::Unavailable, RequirementStatus::Pass];
    worst_first.into_iter().find(|status| has(*status)).map_or(NEUTRAL, colour)
}

/// `: width -14, y +6`, for the measures of one region that are off.
fn deltas(fidelity: &Fidelity, id: &RegionId) -> String {
    let off = fidelity.with_status(RequirementStatus::Fail).filter_map(|result| match &result.subject {
        Subject::Property { region, property } if region == id => Some(format!("{property} {:+}", px(result.delta?))),
        _ => None,
    });
    off.enumerate().map(|(index, text)| format!("{} {text}", if index == 0 { ":" } else { "," })).collect()
}

struct Panel {
    left: f64,
    /// All of its picture, in that picture's own pixels.
    whole: Rect,
    zoom: f64,
}

impl Panel {
    fn new(left: f64, room: f64, [width, height]: [f64; 2]) -> Self {
        Self { left, whole: Rect::new(0.0, 0.0, width, height), zoom: (room / width).min(PANEL_HEIGHT / height) }
    }

    fn height(&self) -> f64 {
        self.whole.height * self.zoom
    }

    fn place(&self, area: &Rect) -> String {
        let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(|length| length * self.zoom);
        format!(r#"x="{:.2}" y="{:.2}" width="{width:.2}" height="{height:.2}""#, self.left + x, TOP + y)
    }

    fn picture(&self, title: &str, format: Format, bytes: &[u8]) -> String {
        let place = self.place(&self.whole);
        let data = BASE64_STANDARD.encode(bytes);
        format!(
            "<text x=\"{}\" y=\"{}\" fill=\"#0f172a\" font-size=\"17\" font-weight=\"bold\">{title}</text>\n\
             <image {place} preserveAspectRatio=\"none\" href=\"data:image/{format};base64,{data}\"/>\n\
             <rect {place} fill=\"none\" stroke=\"#cbd5e1\"/>",
            self.left,
            TOP - 14.0
        )
    }

    /// The part of `area` that the picture shows. Without a label it is dashed.
    fn outline(&self, area: &Rect, ink: &str, label: Option<&str>) -> String {
        let Some(seen) = area.intersection(&self.whole) else {
            return String::new();
        };
        let frame = format!(r#"<rect {} fill="none" stroke="{ink}" stroke-width="2""#, self.place(&seen));
        let Some(label) = label else { return format!(r#"{frame} stroke-dasharray="6 4"/>"#) };
        let x = self.left + seen.x * self.zoom;
        let y = TOP + seen.y * self.zoom;
        let width = 12.0 + 6.8 * label.chars().count() as f64;
        format!(
            "{frame}/>\n<rect x=\"{x:.2}\" y=\"{y:.2}\" width=\"{width:.2}\" height=\"20\" fill=\"{ink}\"/>\n\
             <text x=\"{:.2}\" y=\"{:.2}\" fill=\"#fff\" font-size=\"13\">{}</text>",
            x + 6.0,
            y + 14.0,
            xml(label)
        )
    }
}
