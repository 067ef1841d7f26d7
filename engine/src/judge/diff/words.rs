//! What an element reads.

use super::Tree;
use super::tree::FIELDS;

impl<'a> Tree<'a> {
    /// The runs of text and the fields' values inside a node that can be seen, without icons and list markers.
    pub fn writings(&self, index: usize) -> impl Iterator<Item = usize> {
        self.subtree(index).filter(|&inner| {
            let node = self.node(inner);
            let is_text = node.is_text() && self.node(self.element(inner)).is_element();
            (is_text || FIELDS.contains(&self.tag(inner))) && !node.content.is_empty() && self.paints(inner)
        })
    }

    /// All that a node reads, on one line.
    pub fn words(&self, index: usize) -> String {
        let mut words = String::new();
        let mut last: Option<usize> = None;
        for run in self.writings(index) {
            if !words.ends_with(' ') && last.is_some_and(|last| self.stand_apart(last, run)) {
                words.push(' ');
            }
            words += &self.node(run).content;
            last = Some(run);
        }
        words.trim_end().into()
    }

    /// A snapshot keeps no space at the start of a run, so its box has to tell.
    fn stand_apart(&self, first: usize, second: usize) -> bool {
        let end = self.node(first).boxes().last().copied().unwrap_or_default();
        let start = self.node(second).boxes()[0];
        (start.x - end.x - end.width).abs() > 1.0 || self.node(second).follows_space
    }

    /// The name that an attribute gives an element for people who cannot see it.
    pub fn label(&self, index: usize) -> Option<&'a str> {
        let attributes = &self.node(index).attributes;
        let labels = ["aria-label", "alt", "title"].into_iter().filter_map(|name| attributes.get(name));
        labels.map(String::as_str).find(|label| !label.is_empty())
    }

    /// Whether a node reads exactly that. Where a style changes the case of its letters, either case will do.
    pub fn reads(&self, index: usize, wanted: &str) -> bool {
        let words = self.words(index);
        let is_transformed = || self.writings(index).any(|run| self.style(run).get("text-transform") != "none");
        words == wanted
            || (words.to_lowercase() == wanted.to_lowercase() && is_transformed())
            || (words.is_empty() && self.label(index) == Some(wanted))
    }

    /// The elements, among a node and those inside it, that read exactly that. The outer ones come first.
    pub fn reading(&self, index: usize, wanted: &str) -> impl Iterator<Item = usize> {
        self.subtree(index).filter(move |inner| self.node(*inner).is_element() && self.reads(*inner, wanted))
    }
}
