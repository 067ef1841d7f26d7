//! The value of any CSS property on an element, and whether a typed value means it.

use crate::judge::diff::{
    Edge, Tree, canonical, cut, edges, is_inherited, pixels, readable, resolved_slot, same_value, slot, words,
};
use crate::model::css::{Rgba, initial_value, longhands, physical};
use crate::model::snapshot::PROPERTIES;

/// A property's value as people write it.
pub(crate) fn value_of(tree: &Tree, element: usize, property: &str) -> String {
    if let Some(slot) = slot(property) {
        return readable(tree.style(element).at(slot));
    }
    let mut values: Vec<&str> = longhands(property).iter().map(|name| spellings(tree, element, name)[0]).collect();
    if values.iter().all(|value| *value == values[0]) {
        values.truncate(1);
    } else if !is_by_sides(property) {
        let names = longhands(property).into_iter();
        values = values
            .into_iter()
            .zip(names)
            .filter(|(value, name)| initial_value(name) != Some(value))
            .map(|it| it.0)
            .collect();
        values.truncate(if property == "border" { 3 } else { values.len() });
    }
    readable(&values.join(" "))
}

/// Whether a property has the value that someone typed, in whichever notation and with `rem` and `em` worked out.
pub fn has_value(tree: &Tree, element: usize, property: &str, typed: &str) -> bool {
    let mut typed = in_pixels(tree, element, property, typed);
    if property.ends_with("-shadow") {
        typed = as_computed_shadows(&typed, if property == "box-shadow" { 4 } else { 3 });
    }
    if slot(property).is_some_and(|slot| same_value(&typed, tree.style(element).at(slot))) {
        return true;
    }
    let fits = |name: &str, typed: &str| spellings(tree, element, name).iter().any(|value| same_value(typed, value));
    match (&longhands(property)[..], &words(&typed)[..]) {
        ([only], _) => fits(only, &typed),
        _ if property == "border" => ["border-top", "border-right", "border-bottom", "border-left"]
            .iter()
            .all(|side| has_value(tree, element, side, &typed)),
        ([start, end], [first, rest @ ..]) if is_by_sides(property) => {
            rest.len() <= 1 && fits(start, first) && fits(end, rest.first().unwrap_or(first))
        }
        (sides, _) if is_by_sides(property) => {
            sides.iter().zip(Edge::ALL).all(|(name, edge)| fits(name, edges(&typed).at(edge)))
        }
        (parts, _) => is_made_of(tree, element, parts, &typed),
    }
}

/// Whether a shorthand takes one value for each side, corner or axis, and repeats those that are left out.
fn is_by_sides(property: &str) -> bool {
    let parts = longhands(property);
    matches!(parts.len(), 2 | 4)
        && !property.starts_with("grid")
        && parts.iter().all(|part| initial_value(part) == initial_value(parts[0]))
}

/// For a shorthand such as `flex` or `font`: each typed word is in some part, and each other part is left as it starts.
fn is_made_of(tree: &Tree, element: usize, parts: &[&str], typed: &str) -> bool {
    let typed = canonical(typed);
    let mut found = Vec::new();
    for part in parts {
        let spellings = spellings(tree, element, part);
        let is_default = |value: &&str| {
            initial_value(part) == Some(value)
                || (part.ends_with("color") && *value == tree.style(element).get("color"))
                || matches!((*part, *value), ("flex-basis", "0%") | (_, "0px"))
        };
        match spellings.iter().map(|value| canonical(value)).find(|words| words.iter().all(|it| typed.contains(it))) {
            Some(words) => found.extend(words),
            None if spellings.iter().any(is_default) => {}
            None => return false,
        }
    }
    // Only their order tells which number is which.
    let mut later = found.iter();
    let mut numbers = typed.iter().filter(|word| word.parse::<f64>().is_ok());
    typed.iter().all(|word| found.contains(word)) && numbers.all(|number| later.any(|word| word == number))
}

/// A longhand's value as the page sets it, and as layout resolved it. Without either, it is inherited or initial.
fn spellings<'t>(tree: &'t Tree, element: usize, longhand: &str) -> Vec<&'t str> {
    let name = physical(longhand);
    let own_of = |element: usize| {
        let mut values = tree.own_style(element)?.values.iter();
        values.find(|(other, _)| physical(other) == name).map(|(_, value)| value.as_str())
    };
    let mut found = Vec::from_iter(own_of(element));
    found.extend(resolved(tree, element, &name));
    if found.is_empty() {
        let inherited = if is_inherited(&name) { tree.ancestors(element).find_map(own_of) } else { None };
        found.push(inherited.or(initial_value(&name)).unwrap_or_default());
    }
    found
}

fn resolved<'t>(tree: &'t Tree, element: usize, longhand: &str) -> Option<&'t str> {
    let slot = resolved_slot(longhand)?;
    let whole = tree.style(element).at(slot);
    let shorthand = PROPERTIES[slot].name;
    let place = longhands(shorthand).iter().position(|part| *part == longhand)?;
    if shorthand == longhand { Some(whole) } else { is_by_sides(shorthand).then(|| edges(whole).at(Edge::ALL[place])) }
}

fn in_pixels(tree: &Tree, element: usize, property: &str, typed: &str) -> String {
    let font_size = |element| pixels(tree.style(element).get("font-size")).unwrap_or(16.0);
    let parent = tree.node(element).parent.unwrap_or(element);
    let em = font_size(if matches!(property, "font-size" | "font") { parent } else { element });
    let convert = |piece: &str| {
        let word = piece.trim_end_matches([' ', ',', '/', '(', ')']);
        let length = [("rem", font_size(Tree::ROOT)), ("em", em)]
            .into_iter()
            .find_map(|(unit, size)| Some(word.strip_suffix(unit)?.parse::<f64>().ok()? * size));
        length.map_or(piece.to_owned(), |length| format!("{}px{}", (length * 1e4).round() / 1e4, &piece[word.len()..]))
    };
    typed.split_inclusive([' ', ',', '/', '(', ')']).map(convert).collect()
}

/// A browser writes each shadow with its colour first and with all of its lengths.
fn as_computed_shadows(typed: &str, length_count: usize) -> String {
    let shadow = |typed: &str| {
        let (mut lengths, others): (Vec<_>, Vec<_>) =
            words(typed).into_iter().partition(|word| *word == "0" || pixels(word).is_some());
        let (colours, keywords): (Vec<_>, Vec<_>) = others.into_iter().partition(|word| Rgba::parse(word).is_some());
        if !lengths.is_empty() {
            lengths.resize(length_count.max(lengths.len()), "0");
        }
        [colours, lengths, keywords].concat().join(" ")
    };
    cut(typed, &[',']).into_iter().map(shadow).collect::<Vec<_>>().join(", ")
}
