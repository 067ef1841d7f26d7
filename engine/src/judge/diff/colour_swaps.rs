//! Values that differ in nothing but their colours.

use crate::model::css::{Rgba, colours_in};
use crate::model::sides::Sides;

/// The pairs of colours that differ, if the values are the same apart from those and each colour keeps its alpha.
pub(crate) fn colour_swaps(values: Sides<&str>) -> Option<Vec<Sides<Rgba>>> {
    let colours = values.map(colours_in);
    let without_colours = Sides::from_fn(|side| {
        let mut rest = values[side].to_owned();
        for (place, _) in colours[side].iter().rev() {
            rest.replace_range(place.clone(), "#");
        }
        rest
    });
    if without_colours.differ() {
        return None;
    }
    let pairs = colours.before.iter().zip(&colours.after).map(|((_, old), (_, new))| Sides::new(*old, *new));
    let swaps: Vec<_> = pairs.filter(Sides::differ).collect();
    let keep_their_alpha = swaps.iter().all(|swap| swap.before.alpha == swap.after.alpha);
    (keep_their_alpha && !swaps.is_empty()).then_some(swaps)
}

/// The one opaque colour that has taken the place of another, if that is all that differs.
pub(crate) fn only_swap(values: Sides<&str>) -> Option<Sides<Rgba>> {
    let swaps = colour_swaps(values)?;
    let clearest = swaps.iter().max_by_key(|swap| swap.before.alpha)?.map(Rgba::opaque);
    let is_alike =
        |swap: &Sides<Rgba>| swap.before.is_tint_of(clearest.before) && swap.after.is_tint_of(clearest.after);
    swaps.iter().all(is_alike).then_some(clearest)
}
