//! Text whose contrast falls, and ends below 2:1.
//!
//! Contrast is measured in the picture, so gradients, images, opacity and filters all count. What was already poor is no
//! new damage, and neither is more of such text, nor text that lies under a backdrop.

use std::sync::LazyLock;

use super::stacking::lies_under_something;
use crate::judge::diff::{Alignment, Area, ChangeKind, NodeChange, Sight, Span, Tree};
use crate::model::picture::{Picture, Rgb};
use crate::model::sides::Sides;

const LEAST_CONTRAST: f64 = 2.0;
/// Letters are smoothed in another way at another place, so text must lose more than this share of its contrast.
const NOISE: f64 = 0.25;
/// Text that was already poor must lose more than this share of what it had left.
const FURTHER_LOSS: f64 = 0.5;

pub fn find(aligned: &Alignment, pictures: Sides<&Picture>, sight: &Sight) -> Vec<NodeChange> {
    let Sides { before: old, after: new } = &aligned.trees;
    let mut changes = Vec::new();
    for index in new.indexes().filter(|index| is_writing(new, *index) && !sight.is_painted_out(new.area(*index))) {
        let earlier = aligned.partners.after[index].filter(|earlier| old.paints(*earlier));
        if earlier.is_some_and(|earlier| old.area(earlier) == new.area(index) && sight.is_same_in(new.area(index))) {
            continue;
        }
        let Some(now) = contrast(new, pictures.after, index).filter(|now| *now < LEAST_CONTRAST) else { continue };
        let was_no_better = |earlier: usize| {
            contrast(old, pictures.before, earlier).is_some_and(|then| {
                let may_lose = if then < LEAST_CONTRAST { FURTHER_LOSS } else { NOISE };
                now - 1.0 >= (1.0 - may_lose) * (then - 1.0)
            })
        };
        let has_its_colour =
            |other: &usize| is_writing(old, *other) && old.style(*other).get("color") == new.style(index).get("color");
        let was_already_poor = match earlier {
            // An old picture ends where a new one goes on.
            Some(earlier) if old.area(earlier).common(old.pictured_area(earlier)).surface() == 0.0 => {
                !old.snapshot.has_details() && has_its_colour(&earlier)
            }
            Some(earlier) => was_no_better(earlier),
            None => old.indexes().filter(has_its_colour).any(|it| was_no_better(it) && !lies_under_something(old, it)),
        };
        if !was_already_poor && !lies_under_something(new, index) {
            let change = NodeChange::new(ChangeKind::Unreadable, aligned.nodes_of_later(index));
            changes.push(NodeChange { found: Some(format!("{now:.1}:1")), ..change });
        }
    }
    changes
}

/// Whether it shows letters, digits or the glyph of an icon font, as text or in a field.
fn is_writing(tree: &Tree, index: usize) -> bool {
    let node = tree.node(index);
    let is_glyph = |c: char| c.is_alphanumeric() || ('\u{e000}'..='\u{f8ff}').contains(&c);
    let is_field = matches!(tree.tag(index), "input" | "textarea" | "select");
    (node.is_text() || (is_field && node.rect.width > 2.0 * node.rect.height))
        && node.content.contains(is_glyph)
        && tree.paints(index)
}

/// That of the typical letter: each line is cut into squares, and each square's lightest pixel is held against its
/// darkest. Nothing, if the picture does not show most of it.
fn contrast(tree: &Tree, picture: &Picture, index: usize) -> Option<f64> {
    let node = tree.node(index);
    let shown = tree.pictured_area(index);
    let mut ratios = Vec::new();
    for line in node.boxes() {
        // Neither a field's border nor a neighbouring line's letters may count.
        let inset = if node.is_text() { line.height / 6.0 } else { (line.height / 5.0).clamp(3.0, 8.0) };
        let whole = tree.placed(index, *line);
        let band = Area { x: whole.x.grown(if node.is_text() { 0.0 } else { -inset }), y: whole.y.grown(-inset) };
        let squares = (band.width() / line.height.max(4.0)).round().max(1.0);
        for step in 0..squares as usize {
            let edge = |step: usize| band.x.start + band.width() * step as f64 / squares;
            let square = Area { x: Span { start: edge(step), end: edge(step + 1) }, ..band };
            if square.common(shown).surface() > 0.9 * square.surface() {
                ratios.extend(contrast_in(picture, square, tree.snapshot.scale));
            }
        }
    }
    ratios.sort_by(f64::total_cmp);
    // Most of a field is empty.
    if node.is_text() { ratios.get(ratios.len() / 2).copied() } else { ratios.last().copied() }
}

fn contrast_in(picture: &Picture, area: Area, scale: f64) -> Option<f64> {
    let block = picture.block(&area.rect(), scale);
    let mut range: Option<(f64, f64)> = None;
    for colour in block.rows.flat_map(|y| &picture.row(y)[block.columns.clone()]) {
        let level = luminance(*colour);
        let (darkest, lightest) = range.unwrap_or((level, level));
        range = Some((darkest.min(level), lightest.max(level)));
    }
    range.map(|(darkest, lightest)| (lightest + 0.05) / (darkest + 0.05))
}

/// Relative luminance, as WCAG 2 defines it.
fn luminance([red, green, blue]: Rgb) -> f64 {
    static LINEAR: LazyLock<[f64; 256]> = LazyLock::new(|| {
        std::array::from_fn(|level| match level as f64 / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        })
    });
    let linear = &*LINEAR;
    0.2126 * linear[usize::from(red)] + 0.7152 * linear[usize::from(green)] + 0.0722 * linear[usize::from(blue)]
}
