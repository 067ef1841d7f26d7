//! What the file of each clause form has to say.

use std::fmt;

use crate::judge::comparison::Difference;
use crate::judge::diff::{ChangeKind, Edit, NodeChange, PageDiff, PixelScope, SceneDiff};
use crate::model::clause::Purpose;
use crate::model::geometry::{Measure, Rect};
use crate::model::observation::Observation;
use crate::model::sides::Sides;
use crate::model::target::TargetName;

/// What every clause form says. It is also either a [`PageRule`] or a [`ChangeRule`].
pub(crate) trait Rule<'a> {
    /// Whether the clause speaks for a variation, which is then not unexpected.
    ///
    /// It does so even if it fails, so that one fault is reported once.
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool;

    /// Whether a clause that names no scene applies in one whose baseline shows all of its targets, or does not.
    fn applies(&self, _purpose: Purpose, targets_are_visible: bool) -> bool {
        targets_are_visible
    }

    /// Whether it can be given with `--protect` or `--preserve`. One that only describes a change cannot.
    fn can_guard(&self) -> bool {
        true
    }

    /// Adds what it says about pixels that no element explains.
    fn scope_pixels(&self, _scope: &mut PixelScope<'a>) {}
}

/// A form that describes one page, such as `nav visible`.
pub(crate) trait PageRule<'a>: Rule<'a> {
    /// Boxes may miss each other by `slack`.
    fn judge(&self, page: &Observation, slack: f64) -> Judgement;
}

/// A form that describes what happens between two pages, such as `nav.width -30`.
pub(crate) trait ChangeRule<'a>: Rule<'a> {
    /// A permission holds whether or not it is used. Any other clause about a change needs that change.
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement;
}

/// What was found, or else why the evidence is missing.
pub(crate) type Judgement = Result<Finding, String>;

pub(crate) struct Finding {
    pub holds: bool,
    pub actual: Actual,
}

impl Finding {
    pub fn new(holds: bool, actual: impl Into<String>) -> Self {
        Self { holds, actual: Actual::Words(actual.into()) }
    }
}

/// What a clause found.
pub(crate) enum Actual {
    Words(String),
    /// Changes inside this target, which `explain` can name.
    ChangesIn(TargetName),
}

impl fmt::Display for Actual {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Words(words) => f.write_str(words),
            Self::ChangesIn(target) => write!(f, "something in {target} changed"),
        }
    }
}

/// Something that differs between two captures, and that fails the check unless a clause excuses it.
///
/// A box that moved or changed its size is offered as a whole, and then one measure at a time. So a clause about
/// width never excuses a change of height, but two clauses can excuse one box together.
#[derive(Clone, Copy)]
pub(crate) enum Variation<'a> {
    /// A difference of a target, of the relationship of two targets, or of the page.
    Difference(&'a Difference),
    /// One measure of a target's box.
    TargetMeasure(&'a TargetName, Measure),
    /// A change of any element or run of text.
    Node(ChangedNode<'a>),
    /// One measure of such a node's box.
    NodeMeasure(ChangedNode<'a>, Measure),
}

/// A change of a node, on its page.
#[derive(Clone, Copy)]
pub(crate) struct ChangedNode<'a> {
    pub change: &'a NodeChange,
    pub page: &'a PageDiff<'a>,
}

impl<'a> ChangedNode<'a> {
    pub fn kind(self) -> ChangeKind {
        self.change.kind
    }

    /// The edit that it is, or that it inherits from.
    pub fn edit(self) -> Option<&'a Edit> {
        self.page.edit(self.change)
    }

    /// Whether the node is the target or lies inside it.
    pub fn is_within(self, target: &TargetName) -> bool {
        self.page.aligned.is_within(self.change.nodes, target)
    }

    /// Whether the target is the node or lies inside it.
    pub fn is_around(self, target: &TargetName) -> bool {
        self.page.aligned.is_around(self.change.nodes, target)
    }

    /// Its box, if both sides have the node.
    pub fn boxes(self) -> Option<Sides<Rect>> {
        let pair = Sides::from_fn(|side| self.change.nodes.on(side)).both()?;
        Some(self.page.aligned.each(pair, |tree, index| tree.area(index).rect()))
    }

    /// Whether it is the box of something inside the target, and not that of the target itself.
    pub fn is_consequence_inside(self, target: &TargetName) -> bool {
        self.kind().is_consequence() && self.is_within(target) && !self.is_around(target)
    }

    /// Whether it is the box of the target itself.
    pub fn is_box_of(self, target: &TargetName) -> bool {
        self.kind().is_consequence() && self.is_within(target) && self.is_around(target)
    }

    /// The edit that it is or that it inherits from, if that is on the target or inside it.
    pub fn edit_within(self, target: &TargetName) -> Option<&'a Edit> {
        self.edit().filter(|edit| self.page.aligned.is_within(edit.nodes, target))
    }
}
