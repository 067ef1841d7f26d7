//! Painting out of a capture's pictures what must not be stored: masked elements, and text that shows a secret.
//!
//! These are just the areas that no comparison looks at, so painting them changes no verdict.

use super::stain::hidden_areas;
use super::{Area, Tree};
use crate::model::picture::{Picture, Rgb};
use crate::model::snapshot::{Bounds, Snapshot};

const GREY: Rgb = [0xc8, 0xc8, 0xcc];

/// Paints the PNG files of the viewport and of the whole page. One that shows nothing hidden keeps its bytes.
pub fn paint_out(snapshot: &Snapshot, viewport: &mut Vec<u8>, whole_page: &mut Vec<u8>) -> Result<(), String> {
    let on_page = hidden_areas(&Tree::new(snapshot));
    let in_view =
        on_page.iter().map(|area| area.common(Area::of(snapshot.viewport))).filter(|area| area.surface() > 0.0);
    let in_view = in_view.map(|area| {
        let Bounds { x, y, .. } = snapshot.viewport;
        Area::of(Bounds { x: area.x.start - x, y: area.y.start - y, width: area.width(), height: area.height() })
    });
    paint(viewport, &Vec::from_iter(in_view), snapshot.scale)?;
    paint(whole_page, &[on_page, hidden_areas(&Tree::unfolded(snapshot))].concat(), snapshot.scale)
}

fn paint(png: &mut Vec<u8>, areas: &[Area], scale: f64) -> Result<(), String> {
    if areas.is_empty() {
        return Ok(());
    }
    let mut picture = Picture::decode(png)?;
    for area in areas {
        picture.fill(&picture.block(&area.rect(), scale), GREY);
    }
    *png = picture.to_png();
    Ok(())
}
