//! All that differs between two captures of a scene, and how it stands to the targets.

use std::fmt;

use super::{ChangeKind, Element, NodeChange, OnePage, PageDiff, ShiftCause};
use crate::judge::comparison::{Comparison, Difference, DifferenceKind, Subject};
use crate::model::clause::Presence;
use crate::model::observation::{Observation, Status};
use crate::model::sides::Sides;
use crate::model::target::TargetName;

/// Two observations and their differences: all that a contract is judged on.
#[derive(Clone, Copy)]
pub struct SceneDiff<'a> {
    pub(crate) before: &'a Observation,
    pub(crate) after: &'a Observation,
    /// The differences of the targets' boxes.
    pub(crate) comparison: &'a Comparison,
    /// The differences of the whole page, where there are element snapshots.
    pub(crate) page: Option<&'a PageDiff<'a>>,
}

/// Whether a page has a target, and shows it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Standing {
    Absent,
    Hidden,
    Visible,
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Absent => "absent",
            Self::Hidden => "hidden",
            Self::Visible => "visible",
        })
    }
}

impl<'a> SceneDiff<'a> {
    /// Without element snapshots.
    pub fn new(before: &'a Observation, after: &'a Observation, comparison: &'a Comparison) -> Self {
        Self { before, after, comparison, page: None }
    }

    pub(crate) fn observations(self) -> Sides<&'a Observation> {
        Sides::new(self.before, self.after)
    }

    /// Boxes that differ by no more than this are the same.
    pub(crate) fn tolerance(self) -> f64 {
        self.comparison.config.tolerance()
    }

    pub(crate) fn pages(self) -> Sides<OnePage<'a>> {
        Sides::from_fn(|side| OnePage {
            observation: self.observations()[side],
            tree: self.page.map(|page| &page.aligned.trees[side]),
            side,
        })
    }

    pub(crate) fn shift_cause(self) -> ShiftCause {
        self.page.map_or(ShiftCause::Edits, |page| page.shift_cause)
    }

    /// The pages as far as their boxes go. One that only the platform has moved counts as being where it was.
    pub(crate) fn layouts(self) -> Sides<OnePage<'a>> {
        let pages = self.pages();
        if self.shift_cause() == ShiftCause::Platform { Sides::new(pages.before, pages.before) } else { pages }
    }

    /// The differences of the targets, without those that are the platform's doing.
    pub(crate) fn differences(self) -> impl Iterator<Item = &'a Difference> {
        let counts = move |it: &&Difference| self.shift_cause() != ShiftCause::Platform || !is_of_boxes(it);
        self.comparison.differences.iter().filter(counts)
    }

    /// Whether a difference may be the platform's doing as well as an edit's.
    pub(crate) fn may_follow_platform(self, difference: &Difference) -> bool {
        self.shift_cause() == ShiftCause::Either && is_of_boxes(difference)
    }

    pub(crate) fn target<'n>(self, name: &'n TargetName) -> Element<'n> {
        Element::of_target(name, self.page.map(|page| &page.aligned))
    }

    /// Whether `inner` is `outer` or lies inside it, on either side.
    pub(crate) fn is_within(self, inner: Element, outer: Element) -> bool {
        let nests_on = |page: &OnePage| {
            let by_name = inner.target().zip(outer.target());
            let by_node = page.node(inner).zip(outer.places[page.side]);
            by_name.is_some_and(|(inner, outer)| page.observation.is_inside(inner, outer))
                || by_node.is_some_and(|((tree, inner), outer)| tree.holds(outer, inner))
        };
        outer.is_page() || self.pages().any(nests_on)
    }

    /// An element before and after, or why that is not known. With element snapshots, one at `opacity: 0` is hidden too.
    pub(crate) fn standing(self, element: Element) -> Result<Sides<Standing>, String> {
        self.pages().try_map(|page| {
            let node = page.node(element);
            let status = match element.target() {
                Some(name) => page.observation.status(name),
                None if page.tree.is_none() => Status::Unavailable,
                None if node.is_some() => Status::Matched,
                None => Status::NotFound,
            };
            let is_faded = node.is_some_and(|(tree, index)| !tree.facts[index].shown);
            match status {
                _ if element.is_page() => Ok(Standing::Visible),
                Status::NotFound => Ok(Standing::Absent),
                Status::Matched if is_faded || page.is_hidden(element) => Ok(Standing::Hidden),
                Status::Matched => Ok(Standing::Visible),
                Status::Ambiguous | Status::Unavailable => Err(page.why_missing(element)),
            }
        })
    }

    /// What happened to an element's presence, if anything that a clause can name.
    pub(crate) fn presence(self, element: Element) -> Option<Presence> {
        let Sides { before, after } = self.standing(element).ok()?;
        match (before, after) {
            (Standing::Absent, Standing::Visible) => Some(Presence::Added),
            (Standing::Hidden, Standing::Visible) => Some(Presence::Shown),
            (Standing::Visible, Standing::Hidden) => Some(Presence::Hidden),
            (Standing::Visible | Standing::Hidden, Standing::Absent) => Some(Presence::Removed),
            _ => None,
        }
    }

    /// The later node of a target that its locator no longer finds, although the element is still on the page.
    pub(crate) fn slipped_from_its_locator(self, element: Element) -> Option<usize> {
        let aligned = &self.page?.aligned;
        let old = element.places.before.filter(|_| self.presence(element) == Some(Presence::Removed))?;
        let new = aligned.partners.before[old].filter(|new| aligned.trees.after.holds_paint(*new))?;
        let is_same = !aligned.each(Sides::new(old, new), |tree, index| tree.facts[index].content).differ();
        (is_same || self.changes_in(element).all(|change| change.kind != ChangeKind::Removed)).then_some(new)
    }

    /// The targets that matched before, and of which nothing is known afterwards.
    pub(crate) fn lost_targets(self) -> impl Iterator<Item = &'a TargetName> {
        self.before.request_config.targets.names().filter(move |name| {
            self.before.status(name) == Status::Matched
                && matches!(self.after.status(name), Status::Ambiguous | Status::Unavailable)
        })
    }

    /// The differences of the targets that are the element or lie inside it. For `page`, all differences.
    pub(crate) fn differences_in(self, outer: Element) -> impl Iterator<Item = &'a Difference> {
        self.differences().filter(move |difference| match &difference.subject {
            Subject::Target { target } => self.is_within(self.target(target), outer),
            Subject::Page | Subject::Relationship { .. } => outer.is_page(),
        })
    }

    /// The changes of an element and of all inside it.
    pub(crate) fn changes_in(self, element: Element) -> impl Iterator<Item = &'a NodeChange> {
        self.page.into_iter().flat_map(move |page| {
            page.changes.iter().filter(move |change| page.aligned.is_within(change.nodes, element.places))
        })
    }
}

/// Whether it is about where boxes are and how large, and not about which there are.
fn is_of_boxes(difference: &Difference) -> bool {
    use DifferenceKind::{Appeared, ContainmentChanged, Disappeared, VisibilityChanged};
    !matches!(difference.kind, Appeared | Disappeared | VisibilityChanged | ContainmentChanged)
}
