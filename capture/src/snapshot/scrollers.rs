//! The boxes of a snapshot that scroll.

use observer_engine::model::geometry::PerAxis;
use observer_engine::model::snapshot::{Bounds, Snapshot};

/// Its boxes are in the coordinates of the snapshot.
pub(crate) struct Scroller {
    /// The isolated world of its frame.
    pub world: u64,
    /// What the page scripts know it by.
    pub place: usize,
    /// For a frame's viewport, that is the `<iframe>`.
    pub node: usize,
    pub window: Bounds,
    pub content: Bounds,
    /// How far it is scrolled from the top left corner of its content.
    pub offset: PerAxis<f64>,
    /// The scroller that carries it along.
    pub outer: Option<usize>,
}

pub(super) fn link_to_outer(scrollers: &mut [Scroller], snapshot: &Snapshot) {
    let position = snapshot.properties.iter().position(|name| name == "position");
    let is_fixed = |node: usize| position.is_some_and(|at| snapshot.styles[snapshot.nodes[node].style][at] == "fixed");
    let carrier = |node: &usize| snapshot.nodes[*node].parent.filter(|_| !is_fixed(*node));
    for index in 0..scrollers.len() {
        let mut ancestors = std::iter::successors(carrier(&scrollers[index].node), carrier);
        scrollers[index].outer = ancestors.find_map(|node| scrollers.iter().position(|other| other.node == node));
    }
}
