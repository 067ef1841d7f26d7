//! Finding a short selector for some elements of a baseline.

use std::cmp::Reverse;

use crate::judge::diff::Tree;
use crate::judge::explain::naming::{is_hashed, is_plain};
use crate::model::clause::Selection;

/// A longer list of selectors says less than a permission does.
const MOST_PARTS: usize = 3;
const MOST_CLASSES: usize = 12;
const MOST_STEPS: usize = 4;

/// What names one element, and no other.
pub(super) fn selection_of_one(tree: &Tree, element: usize) -> Option<Selection> {
    selection_of(tree, &[element], |other| other == element)
}

/// What names all the `wanted` elements, and beyond them only those that it `may_match`.
pub(super) fn selection_of(tree: &Tree, wanted: &[usize], may_match: impl Fn(usize) -> bool) -> Option<Selection> {
    if let [only] = *wanted {
        if let Some(name) = tree.node(only).targets.first() {
            return Some(name.into());
        } else if tree.is_page_box(only) {
            return Some(Selection::page());
        }
    }
    let mut open = wanted.to_vec();
    let mut parts = Vec::new();
    while let Some(&first) = open.first() {
        if parts.len() == MOST_PARTS || !tree.node(first).is_element() {
            return None;
        }
        let found = candidates(tree, first).into_iter().filter_map(|text| Some((matches(tree, &text)?, text)));
        let fitting = found.filter(|(matches, _)| matches.contains(&first) && matches.iter().all(|it| may_match(*it)));
        let covered = |matches: &[usize]| open.iter().filter(|element| matches.binary_search(element).is_ok()).count();
        let (matches, text) = fitting.min_by_key(|(matches, _)| (Reverse(covered(matches)), matches.len()))?;
        open.retain(|element| matches.binary_search(element).is_err());
        parts.push(text);
    }
    format!("{{{}}}", parts.join(", ")).try_into().ok()
}

fn matches(tree: &Tree, selector: &str) -> Option<Vec<usize>> {
    Some(tree.select(&format!("{{{selector}}}").try_into().ok()?))
}

/// Selectors that match an element, from the one that reads best.
fn candidates(tree: &Tree, element: usize) -> Vec<String> {
    let own = own_names(tree, element);
    let mut all = own.clone();
    let tag = tree.tag(element);
    if let Some(anchor) = tree.ancestors(element).find_map(|ancestor| unique_name(tree, ancestor)) {
        all.push(format!("{anchor} {tag}"));
        all.extend(own.iter().take(3).map(|name| format!("{anchor} {name}")));
    }
    all.extend(path(tree, element));
    all
}

fn own_names(tree: &Tree, element: usize) -> Vec<String> {
    let node = tree.node(element);
    let mut names = Vec::new();
    for attribute in ["data-testid", "data-slot"] {
        let value = node.attributes.get(attribute).filter(|value| is_plain(value));
        names.extend(value.map(|value| format!("[{attribute}={value}]")));
    }
    let mut classes: Vec<_> = node.classes.split(' ').filter(|class| is_plain(class)).take(MOST_CLASSES).collect();
    classes.sort_by_key(|class| is_hashed(class));
    let tag = (!matches!(node.tag.as_str(), "div" | "span")).then(|| node.tag.clone());
    let by_class = classes.iter().map(|class| format!(".{class}"));
    // Many classes are utilities, which name a style and not the element.
    if classes.len() > 2 {
        names.extend(tag.into_iter().chain(by_class));
    } else {
        names.extend(by_class.chain(tag));
    }
    names.extend(is_plain(&node.id).then(|| format!("#{}", node.id)));
    names
}

fn unique_name(tree: &Tree, element: usize) -> Option<String> {
    own_names(tree, element).into_iter().find(|name| matches(tree, name).is_some_and(|found| found == [element]))
}

/// A few steps by place, from an ancestor that has a name of its own.
fn path(tree: &Tree, element: usize) -> Option<String> {
    let mut steps = Vec::new();
    for inner in tree.lineage(element).take(MOST_STEPS) {
        let parent = tree.node(inner).parent?;
        let tag = tree.tag(inner);
        let alike: Vec<_> = tree.children(parent).iter().filter(|other| tree.tag(**other) == tag).collect();
        let place = alike.iter().position(|other| **other == inner)? + 1;
        steps.insert(0, if alike.len() == 1 { tag.to_owned() } else { format!("{tag}:nth-of-type({place})") });
        if let Some(anchor) = unique_name(tree, parent) {
            return Some(format!("{anchor} > {}", steps.join(" > ")));
        }
    }
    None
}
