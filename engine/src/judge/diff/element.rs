//! One element that a clause is about: a target, or one match of a selector.

use std::fmt;

use super::{Alignment, Nodes, Places, Tree};
use crate::model::clause::Selection;
use crate::model::geometry::Rect;
use crate::model::observation::Observation;
use crate::model::sides::{Side, Sides};
use crate::model::target::TargetName;

#[derive(Clone, Copy)]
pub(crate) struct Element<'a> {
    name: Name<'a>,
    pub places: Places,
}

#[derive(Clone, Copy)]
enum Name<'a> {
    Target(&'a TargetName),
    MatchOf(&'a Selection),
    Inner,
}

impl<'a> Element<'a> {
    pub fn of_target(name: &'a TargetName, aligned: Option<&Alignment>) -> Self {
        Self { name: Name::Target(name), places: aligned.map(|aligned| aligned.target(name)).unwrap_or_default() }
    }

    /// Never none: a selector without a match gives one element that neither page has.
    ///
    /// The baseline decides which of its elements match, so giving another one the class does not make it a match.
    /// An element that is new matches by what it is now.
    pub fn all_of(selection: &'a Selection, aligned: Option<&Alignment>) -> Vec<Self> {
        if let Some(name) = selection.target() {
            return vec![Self::of_target(name, aligned)];
        }
        let mut places = Vec::new();
        if let Some(Alignment { trees, partners, .. }) = aligned {
            let old = trees.before.select(selection).into_iter();
            places.extend(old.map(|index| Sides::new(Some(index), partners.before[index])));
            let new = trees.after.select(selection).into_iter().filter(|index| partners.after[*index].is_none());
            places.extend(new.map(|index| Sides::new(None, Some(index))));
        }
        if places.is_empty() {
            places.push(Places::default());
        }
        places.into_iter().map(|places| Self { name: Name::MatchOf(selection), places }).collect()
    }

    /// One that a rule has found inside its subject.
    pub fn inner(nodes: Nodes) -> Self {
        Self { name: Name::Inner, places: Sides::from_fn(|side| nodes.on(side)) }
    }

    pub fn target(self) -> Option<&'a TargetName> {
        match self.name {
            Name::Target(name) => Some(name),
            Name::MatchOf(_) | Name::Inner => None,
        }
    }

    pub fn is_page(self) -> bool {
        self.target().is_some_and(TargetName::is_page)
    }

    pub fn nodes(self) -> Option<Nodes> {
        match (self.places.before, self.places.after) {
            (Some(before), Some(after)) => Some(Nodes::Both(Sides::new(before, after))),
            (Some(before), None) => Some(Nodes::Only(Side::Before, before)),
            (None, Some(after)) => Some(Nodes::Only(Side::After, after)),
            (None, None) => None,
        }
    }
}

/// Two targets are equal by their names, and a match is equal to whatever has its nodes.
impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self.name, other.name) {
            (Name::Target(own), Name::Target(other)) => own == other,
            _ => Side::BOTH
                .into_iter()
                .any(|side| self.places[side].is_some() && self.places[side] == other.places[side]),
        }
    }
}

impl fmt::Display for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name {
            Name::Target(name) => name.fmt(f),
            Name::MatchOf(selection) => selection.fmt(f),
            Name::Inner => f.write_str("an element"),
        }
    }
}

/// The evidence of one side. The observation knows the targets, and the snapshot knows all other elements.
#[derive(Clone, Copy)]
pub(crate) struct OnePage<'a> {
    pub observation: &'a Observation,
    pub tree: Option<&'a Tree<'a>>,
    pub side: Side,
}

impl<'a> OnePage<'a> {
    /// An element's node, with its tree.
    pub fn node(self, element: Element) -> Option<(&'a Tree<'a>, usize)> {
        self.tree.zip(element.places[self.side])
    }

    /// An element's box in the viewport, even if it is hidden.
    pub fn geometry(self, element: Element) -> Option<Rect> {
        if let Some(name) = element.target() {
            return self.observation.geometry(name).copied();
        }
        let (tree, index) = self.node(element)?;
        let area = tree.node(index).rect;
        Some(Rect::new(area.x - tree.snapshot.viewport.x, area.y - tree.snapshot.viewport.y, area.width, area.height))
    }

    pub fn is_hidden(self, element: Element) -> bool {
        match element.target() {
            Some(name) => self.observation.is_hidden(name),
            None => self.node(element).is_some_and(|(tree, index)| !tree.facts[index].shown),
        }
    }

    /// The box of an element that is not hidden.
    pub fn placed(self, element: Element) -> Option<Rect> {
        if self.is_hidden(element) { None } else { self.geometry(element) }
    }

    /// Why there is no usable evidence about an element.
    pub fn why_missing(self, element: Element) -> String {
        match element.target() {
            Some(name) => self.observation.why_missing(name),
            None if self.tree.is_none() => "a selector needs element snapshots, which only a 2.0.0 project has".into(),
            None if self.is_hidden(element) => format!("{element} is hidden"),
            None => format!("{element} was not found"),
        }
    }
}
