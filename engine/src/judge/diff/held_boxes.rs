//! How to load a page again so that its resized charts can be compared exactly.

use super::{Alignment, Pair};
use crate::model::geometry::DEFAULT_TOLERANCE_PX;
use crate::model::sides::Sides;
use crate::model::snapshot::{Bounds, Snapshot};

/// Style rules that give the container of each chart which was drawn anew the size that it had before. A script that
/// fits the chart to its container then draws it just as it did, unless its data has changed.
pub fn boxes_to_hold(snapshots: Sides<&Snapshot>) -> Option<String> {
    let aligned = Alignment::new(snapshots, DEFAULT_TOLERANCE_PX);
    let charts = aligned.pairs().filter(|pair| aligned.is_redrawn(*pair));
    let rules: String = charts.filter_map(|chart| holding_rule(&aligned, chart)).collect();
    (!rules.is_empty()).then_some(rules)
}

fn holding_rule(aligned: &Alignment, chart: Pair) -> Option<String> {
    let tree = &aligned.trees.after;
    let drawings = aligned.each(chart, |tree, index| tree.node(index).drawing.as_deref()).both()?;
    drawings.map(|drawing| drawing.digest.as_ref()).both()?;

    // A wrapper with a width in its markup is sized by the script too.
    let mut selector = drawings.after.path.as_str();
    let mut container = chart.after;
    loop {
        (selector, _) = selector.rsplit_once('>')?;
        container = tree.node(container).parent?;
        if !tree.has_inline_length(container, "width") {
            break;
        }
    }
    let Bounds { width, height, .. } = aligned.trees.before.node(aligned.pair_of_later(container)?.before).rect;
    let sizes = ["", "min-", "max-"]
        .map(|limit| format!("{limit}width:{width}px!important;{limit}height:{height}px!important;"));
    Some(format!("{selector}{{box-sizing:border-box!important;{}}}", sizes.concat()))
}
