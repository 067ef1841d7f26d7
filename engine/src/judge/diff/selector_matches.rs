//! The elements of a snapshot that a selector matches.
//!
//! A snapshot holds the page as it is rendered. So a selector sees into shadow roots and frames, and does not count
//! elements that are not displayed.

use std::fmt;

use selectors::OpaqueElement;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::context::{MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode, SelectorCaches};
use selectors::matching::{ElementSelectorFlags, MatchingContext, matches_selector_list};

use super::Tree;
use crate::model::clause::Selection;
use crate::model::css::{Dialect, Never, Word};
use crate::model::snapshot::Node;

impl Tree<'_> {
    /// The elements that a clause names, in document order.
    pub fn select(&self, selection: &Selection) -> Vec<usize> {
        let selector = match selection {
            Selection::Target(name) => return Vec::from_iter(self.target(name)),
            Selection::Selector(selector) => selector,
        };
        let mut caches = SelectorCaches::default();
        let mut context = MatchingContext::new(
            MatchingMode::Normal,
            None,
            &mut caches,
            QuirksMode::NoQuirks,
            NeedsSelectorFlags::No,
            MatchingForInvalidation::No,
        );
        let elements = self.indexes().filter(|index| self.node(*index).is_element());
        elements
            .filter(|&index| matches_selector_list(&selector.parsed, Candidate { tree: self, index }, &mut context))
            .collect()
    }
}

#[derive(Clone, Copy)]
struct Candidate<'a> {
    tree: &'a Tree<'a>,
    index: usize,
}

impl fmt::Debug for Candidate<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>", self.node().tag)
    }
}

impl<'a> Candidate<'a> {
    fn node(self) -> &'a Node {
        self.tree.node(self.index)
    }

    fn first_element_among(self, mut nodes: impl Iterator<Item = &'a usize>) -> Option<Self> {
        nodes.find(|index| self.tree.node(**index).is_element()).map(|&index| Self { index, ..self })
    }

    /// Those before it, and those after it.
    fn siblings(self) -> Option<(&'a [usize], &'a [usize])> {
        let all = self.tree.children(self.node().parent?);
        let place = all.binary_search(&self.index).ok()?;
        Some((&all[..place], &all[place + 1..]))
    }
}

impl selectors::Element for Candidate<'_> {
    type Impl = Dialect;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(self.node())
    }

    fn parent_element(&self) -> Option<Self> {
        Some(Self { index: self.node().parent?, ..*self })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        let (earlier, _) = self.siblings()?;
        self.first_element_among(earlier.iter().rev())
    }

    fn next_sibling_element(&self) -> Option<Self> {
        let (_, later) = self.siblings()?;
        self.first_element_among(later.iter())
    }

    fn first_element_child(&self) -> Option<Self> {
        self.first_element_among(self.tree.children(self.index).iter())
    }

    fn has_local_name(&self, name: &Word) -> bool {
        self.node().tag == name.0
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.node().tag == other.node().tag
    }

    fn has_id(&self, id: &Word, _: CaseSensitivity) -> bool {
        self.node().id == id.0
    }

    fn has_class(&self, name: &Word, _: CaseSensitivity) -> bool {
        self.node().classes.split(' ').any(|class| class == name.0)
    }

    fn attr_matches(&self, _: &NamespaceConstraint<&Word>, name: &Word, test: &AttrSelectorOperation<&Word>) -> bool {
        let node = self.node();
        let value = match name.as_ref() {
            "id" => Some(&node.id).filter(|id| !id.is_empty()),
            "class" => Some(&node.classes).filter(|classes| !classes.is_empty()),
            other => node.attributes.get(other),
        };
        value.is_some_and(|value| test.eval_str(value))
    }

    fn is_empty(&self) -> bool {
        self.tree.children(self.index).iter().all(|child| self.tree.tag(*child).starts_with("::"))
    }

    fn is_root(&self) -> bool {
        self.node().tag == "html"
    }

    fn is_html_element_in_html_document(&self) -> bool {
        true
    }

    fn has_namespace(&self, _: &Word) -> bool {
        true
    }

    // The dialect cannot ask any of the rest.

    fn match_non_ts_pseudo_class(&self, never: &Never, _: &mut MatchingContext<Dialect>) -> bool {
        match *never {}
    }

    fn match_pseudo_element(&self, never: &Never, _: &mut MatchingContext<Dialect>) -> bool {
        match *never {}
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        false
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        None
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn is_link(&self) -> bool {
        false
    }

    fn is_html_slot_element(&self) -> bool {
        false
    }

    fn has_custom_state(&self, _: &Word) -> bool {
        false
    }

    fn imported_part(&self, _: &Word) -> Option<Word> {
        None
    }

    fn is_part(&self, _: &Word) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }
}
