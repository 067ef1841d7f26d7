//! All that differs between two captures of a scene, and how it stands to the targets.

use std::fmt;

use super::{EditsInTarget, NodeChange, PageDiff};
use crate::judge::comparison::{Comparison, Difference, Subject};
use crate::model::clause::Presence;
use crate::model::observation::{Observation, Status};
use crate::model::sides::{Side, Sides};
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

    /// Whether `inner` is `outer` or lies inside it, on either side.
    pub(crate) fn is_within(self, inner: &TargetName, outer: &TargetName) -> bool {
        let nests_in_snapshot = |page: &PageDiff| {
            page.aligned.trees.any(|tree| {
                tree.target(inner).zip(tree.target(outer)).is_some_and(|(inner, outer)| tree.holds(outer, inner))
            })
        };
        outer.is_page()
            || self.observations().any(|side| side.is_inside(inner, outer))
            || self.page.is_some_and(nests_in_snapshot)
    }

    /// A target before and after, or why that is not known. With element snapshots, one at `opacity: 0` is hidden too.
    pub(crate) fn standing(self, target: &TargetName) -> Result<Sides<Standing>, String> {
        Sides::new(Side::Before, Side::After).try_map(|side| {
            let observation = self.observations()[side];
            let is_faded = self.page.is_some_and(|page| {
                let tree = &page.aligned.trees[side];
                tree.target(target).is_some_and(|index| !tree.facts[index].shown)
            });
            match observation.status(target) {
                _ if target.is_page() => Ok(Standing::Visible),
                Status::NotFound => Ok(Standing::Absent),
                Status::Matched if is_faded || observation.is_hidden(target) => Ok(Standing::Hidden),
                Status::Matched => Ok(Standing::Visible),
                Status::Ambiguous | Status::Unavailable => Err(observation.why_missing(target)),
            }
        })
    }

    /// What happened to a target's presence, if anything that a clause can name.
    pub(crate) fn presence(self, target: &TargetName) -> Option<Presence> {
        let Sides { before, after } = self.standing(target).ok()?;
        match (before, after) {
            (Standing::Absent, Standing::Visible) => Some(Presence::Added),
            (Standing::Hidden, Standing::Visible) => Some(Presence::Shown),
            (Standing::Visible, Standing::Hidden) => Some(Presence::Hidden),
            (Standing::Visible | Standing::Hidden, Standing::Absent) => Some(Presence::Removed),
            _ => None,
        }
    }

    /// The targets that matched before, and of which nothing is known afterwards.
    pub(crate) fn lost_targets(self) -> impl Iterator<Item = &'a TargetName> {
        self.before.request_config.targets.names().filter(move |name| {
            self.before.status(name) == Status::Matched
                && matches!(self.after.status(name), Status::Ambiguous | Status::Unavailable)
        })
    }

    /// Without element snapshots, none is known.
    pub(crate) fn edits_in(self, target: &TargetName) -> EditsInTarget {
        self.page.map(|page| page.edits_in(target)).unwrap_or_default()
    }

    /// The differences of a target's box and of the targets inside it. For `page`, all differences.
    pub(crate) fn differences_in(self, outer: &TargetName) -> impl Iterator<Item = &'a Difference> {
        self.comparison.differences.iter().filter(move |difference| match &difference.subject {
            Subject::Target { target } => self.is_within(target, outer),
            Subject::Page | Subject::Relationship { .. } => outer.is_page(),
        })
    }

    /// The changes of a target's element and of all inside it.
    pub(crate) fn changes_in(self, target: &TargetName) -> impl Iterator<Item = &'a NodeChange> {
        self.page.into_iter().flat_map(move |page| {
            page.changes.iter().filter(move |change| page.aligned.is_within(change.nodes, target))
        })
    }
}
