//! Naming a node so that a person can find it.

use crate::judge::diff::{Area, Tree};
use crate::model::bounded::{quoted, shortened};
use crate::model::geometry::Rect;
use crate::model::target::TargetName;

const MAX_STEPS: usize = 4;
const LONGEST_WORDS: usize = 32;
const PARTS: [&str; 12] =
    ["nav", "table", "form", "header", "footer", "main", "aside", "dialog", "ul", "ol", "section", "article"];

/// An element as a person would name it: by its target, or by its words and then its kind.
pub(super) fn name(tree: &Tree, index: usize) -> String {
    let element = tree.lineage(index).find(|outer| tree.node(*outer).is_element()).unwrap_or(index);
    if let Some(target) = tree.node(element).targets.first() {
        return target.to_string();
    }
    match words(tree, element) {
        Some(words) if !tree.is_page_box(element) => format!("{} ({})", quoted(&words), kind(tree, element)),
        _ => selector(tree, index),
    }
}

/// What an element reads, in quotes, or else what kind of element it is.
pub(super) fn words_or_kind(tree: &Tree, index: usize) -> String {
    words(tree, index).map_or_else(|| kind(tree, index), |words| quoted(&words))
}

/// What kind of element it is, and the part of the page that it is in, such as `a in nav`.
pub(super) fn kind_and_part(tree: &Tree, index: usize) -> String {
    let target_or_kind =
        |index: usize| tree.node(index).targets.first().map_or_else(|| kind(tree, index), ToString::to_string);
    let is_part = |outer: &usize| !tree.node(*outer).targets.is_empty() || PARTS.contains(&tree.tag(*outer));
    let element = tree.element(index);
    match tree.ancestors(element).find(is_part) {
        Some(part) if tree.node(element).targets.is_empty() => {
            format!("{} in {}", kind(tree, element), target_or_kind(part))
        }
        _ => target_or_kind(element),
    }
}

/// Where a picture is, such as `in the Alerts button`. Outside a control, its parent says so, or else its own name.
pub(super) fn place_of_picture(tree: &Tree, picture: usize) -> String {
    let control = |element: usize| {
        let noun = match (tree.tag(element), tree.node(element).attributes.get("role").map(String::as_str)) {
            ("button" | "summary", _) | (_, Some("button")) => "button",
            ("a", _) => "link",
            _ => return None,
        };
        Some(format!("in the {} {noun}", words(tree, element)?))
    };
    let has_a_name = !tree.node(picture).targets.is_empty() || is_plain(&tree.node(picture).id);
    let parent = tree.node(picture).parent.filter(|parent| !has_a_name && !tree.is_page_box(*parent));
    tree.lineage(picture).find_map(control).unwrap_or_else(|| match parent {
        Some(parent) => format!("in {}", name(tree, parent)),
        None => name(tree, picture),
    })
}

/// Its label, or the start of what it reads.
fn words(tree: &Tree, index: usize) -> Option<String> {
    let words = tree.label(index).map_or_else(|| tree.words(index), String::from);
    words.contains(char::is_alphanumeric).then(|| shortened(&words, LONGEST_WORDS))
}

/// Its tag, with its id or its class. Of many classes none is a name: they are utilities.
fn kind(tree: &Tree, index: usize) -> String {
    let node = tree.node(index);
    let classes: Vec<_> = node.classes.split(' ').filter(|class| !is_hashed(class)).collect();
    match classes[..] {
        _ if is_plain(&node.id) => format!("{}#{}", node.tag, node.id),
        [first, ref others @ ..] if is_plain(first) && others.len() < 3 => format!("{}.{first}", node.tag),
        _ => node.tag.clone(),
    }
}

/// A selector for people: a few steps, from the nearest ancestor that has a name.
pub(crate) fn selector(tree: &Tree, index: usize) -> String {
    let mut steps = Vec::new();
    for element in tree.lineage(tree.element(index)).take(MAX_STEPS) {
        let step = Step::of(tree, element);
        steps.push(step.text);
        if step.is_telling {
            break;
        }
    }
    steps.reverse();
    steps.join(" > ").replace(" > ::", "::")
}

/// Its selector, and the first words inside it.
pub(super) fn selector_and_words(tree: &Tree, index: usize) -> String {
    let mut inside = tree.subtree(index).map(|inner| tree.node(inner));
    match inside.find(|node| node.is_text() && node.content.contains(char::is_alphanumeric)) {
        Some(text) => format!("{} {}", selector(tree, index), quoted(text.content.trim_end())),
        None => selector(tree, index),
    }
}

/// The target and the selector of the innermost element that holds all of a region.
pub(crate) fn locate(tree: &Tree, region: &Rect) -> (TargetName, String) {
    let region = Area::of_rect(region);
    let holds_it = |index: &usize| {
        !tree.node(*index).is_text()
            && tree.facts[*index].shown
            && tree.area(*index).grown(2.0).common(region) == region
    };
    let surface = |index: &usize| tree.area(*index).surface();
    match tree.indexes().rev().filter(holds_it).min_by(|a, b| surface(a).total_cmp(&surface(b))) {
        Some(index) => (tree.nearest_target(index), selector(tree, index)),
        None => (TargetName::page(), "html".into()),
    }
}

/// One element's part of a selector.
struct Step {
    text: String,
    /// Whether a selector can start with it.
    is_telling: bool,
}

impl Step {
    fn of(tree: &Tree, index: usize) -> Self {
        let node = tree.node(index);
        if is_plain(&node.id) {
            return Self { text: format!("{}#{}", node.tag, node.id), is_telling: true };
        }
        let classes: Vec<_> =
            node.classes.split(' ').filter(|class| is_plain(class) && !is_hashed(class)).take(2).collect();
        let text = classes.iter().fold(node.tag.clone(), |text, class| format!("{text}.{class}"));
        let siblings = node.parent.map_or(&[][..], |parent| tree.children(parent));
        let of_its_type = || siblings.iter().copied().filter(|sibling| tree.tag(*sibling) == node.tag);
        let has_its_classes =
            |other: usize| classes.iter().all(|class| tree.node(other).classes.split(' ').any(|own| own == *class));
        if of_its_type().any(|sibling| sibling != index && has_its_classes(sibling)) {
            let place = of_its_type().take_while(|sibling| *sibling <= index).count();
            return Self { text: format!("{text}:nth-of-type({place})"), is_telling: false };
        }
        Self { text, is_telling: !node.targets.is_empty() || node.tag == "body" }
    }
}

/// Whether an id or a class can stand in a selector as it is.
pub(super) fn is_plain(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
        && word.len() <= 40
        && word.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
}

/// Whether a build tool has made a class up, as `m_b23fa0ef` or `css-1x9z3k`.
pub(super) fn is_hashed(class: &str) -> bool {
    let is_hash = |part: &str| part.len() >= 5 && part.trim_end_matches(char::is_numeric).contains(char::is_numeric);
    class.split(['-', '_']).any(is_hash)
}
