//! Which edit has pushed each box that moved. This only shapes the wording: every edit is judged by itself.
//!
//! An edit can push things around only inside its region, which is the nearest ancestor whose own box stayed as it was.

use std::collections::HashMap;

use crate::judge::diff::{Alignment, ChangeKind, Edit, Nodes, PageDiff, Pair, Tree};
use crate::model::bounded::px;
use crate::model::geometry::Measure;
use crate::model::sides::Side;

pub(super) struct Pushers<'a> {
    aligned: &'a Alignment<'a>,
    /// The page's edits, and then the shifts that none of those explains.
    pub edits: Vec<Edit>,
    /// The edits in each region, by its root. Each has its node in the later document, and then its index.
    by_region: HashMap<usize, Vec<(usize, usize)>>,
}

impl<'a> Pushers<'a> {
    pub fn new(page: &'a PageDiff) -> Self {
        let mut pushers = Self { aligned: &page.aligned, edits: page.edits.clone(), by_region: HashMap::new() };
        for (index, edit) in page.edits.iter().enumerate() {
            if edit.moves_boxes() && edit.kind != ChangeKind::Semantics {
                pushers.place(index, edit.nodes);
            }
        }
        pushers.by_region.values_mut().for_each(|edits| edits.sort_unstable());
        pushers
    }

    /// The index of the edit that has pushed a node. Things are pushed by what comes before them.
    pub fn pusher_of(&mut self, pair: Pair) -> usize {
        let mut regions = self.aligned.trees.after.lineage(pair.after);
        if let Some(edits) = regions.find_map(|ancestor| self.by_region.get(&ancestor)) {
            let (_, edit) = edits[edits.partition_point(|(node, _)| *node <= pair.after).saturating_sub(1)];
            return edit;
        }
        let shift = outermost_shift(self.aligned, pair);
        self.place(self.edits.len(), shift.nodes);
        self.edits.push(shift);
        self.edits.len() - 1
    }

    fn place(&mut self, edit: usize, nodes: Nodes) {
        let aligned = self.aligned;
        let (node, region) = match nodes.latest() {
            (Side::After, node) => (node, aligned.ancestors(node).find(|pair| aligned.stayed(*pair))),
            // A removal stands at the node that it was removed from, which may be the region itself.
            (Side::Before, removed) => {
                let mut lineage = aligned.trees.before.lineage(removed);
                let node = lineage.find_map(|ancestor| aligned.partners.before[ancestor]).unwrap_or(Tree::ROOT);
                (node, aligned.lineage(node).find(|pair| aligned.stayed(*pair)))
            }
        };
        self.by_region.entry(region.map_or(Tree::ROOT, |pair| pair.after)).or_default().push((node, edit));
    }
}

/// The first of width, height, x and y that differs, for the outermost ancestor that shifted just as this node did.
fn outermost_shift(aligned: &Alignment, pair: Pair) -> Edit {
    let measured = |pair, measure| aligned.each(pair, |tree, index| tree.node(index).rect.get(measure));
    let offset = |pair| Measure::ALL.map(|measure| px(measured(pair, measure).delta()));
    let alike = aligned.ancestors(pair.after).take_while(|ancestor| offset(*ancestor) == offset(pair));
    let outermost = alike.last().unwrap_or(pair);
    let measures = [Measure::Width, Measure::Height, Measure::X, Measure::Y];
    let measure = measures.into_iter().find(|measure| measured(outermost, *measure).delta().abs() > aligned.tolerance);
    Edit {
        kind: if matches!(measure, Some(Measure::X | Measure::Y)) { ChangeKind::Moved } else { ChangeKind::Resized },
        nodes: Nodes::Both(aligned.each(outermost, Tree::element)),
        property: measure.map_or("wrapping".into(), |measure| measure.to_string()),
        values: measured(outermost, measure.unwrap_or(Measure::Width)).map(|value| px(value).to_string()),
    }
}
