//! Noting in a snapshot what its canvases and SVGs showed when the page was loaded again.

use std::collections::HashMap;

use super::{Drawing, Snapshot};

impl Snapshot {
    /// Whether it has a canvas or an SVG.
    pub fn has_drawings(&self) -> bool {
        self.nodes.iter().any(|node| node.drawing.is_some())
    }

    /// Whether it has a canvas whose pixels could be read.
    pub fn has_readable_canvas(&self) -> bool {
        self.nodes
            .iter()
            .any(|node| node.tag == "canvas" && node.drawing.as_ref().is_some_and(|it| it.digest.is_some()))
    }

    /// `held` is the same page with some boxes held at another size.
    pub fn note_held_drawings(&mut self, held: &Self) {
        self.beside_drawings_of(held, |own, held| own.held = held.digest.clone());
    }

    /// `fontless` is the same page with a code in place of each text on a canvas.
    pub fn note_fontless_drawings(&mut self, fontless: &Self) {
        self.beside_drawings_of(fontless, |own, fontless| own.fontless = fontless.digest.clone());
    }

    /// Takes over what is known of the drawings that show just what they did. It says whether all canvases do.
    pub fn take_fontless_drawings_from(&mut self, earlier: &Self) -> bool {
        self.beside_drawings_of(earlier, |own, earlier| {
            if own.digest == earlier.digest {
                own.fontless = earlier.fontless.clone();
            }
        });
        let canvases = self.nodes.iter().filter(|node| node.tag == "canvas").filter_map(|node| node.drawing.as_ref());
        canvases.filter(|it| it.digest.is_some() && !it.path.is_empty()).all(|it| it.fontless.is_some())
    }

    fn beside_drawings_of(&mut self, other: &Self, note: impl Fn(&mut Drawing, &Drawing)) {
        let others = other.nodes.iter().filter_map(|node| node.drawing.as_deref());
        let by_path: HashMap<_, _> = others.filter(|it| !it.path.is_empty()).map(|it| (&it.path, it)).collect();
        for drawing in self.nodes.iter_mut().filter_map(|node| node.drawing.as_deref_mut()) {
            if let Some(other) = by_path.get(&drawing.path) {
                note(drawing, other);
            }
        }
    }
}
