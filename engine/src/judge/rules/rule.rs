//! What the file of each clause form has to say.

use std::fmt;

use crate::judge::comparison::Difference;
use crate::judge::diff::{
    ChangeKind, Edit, Element, NodeChange, Nodes, OnePage, PageDiff, PixelScope, SceneDiff, Tree,
};
use crate::model::clause::Purpose;
use crate::model::geometry::{Measure, Rect};
use crate::model::sides::Sides;
use crate::model::target::TargetName;

/// What every clause form says. It is also either a [`PageRule`] or a [`ChangeRule`].
pub(crate) trait Rule {
    /// Whether the clause speaks for a variation, which is then not unexpected.
    ///
    /// It does so even if it fails, so that one fault is reported once.
    fn excuses(&self, variation: Variation, diff: SceneDiff) -> bool;

    /// Whether a clause that names no scene applies in one whose baseline shows what it is about, or does not.
    fn applies(&self, _purpose: Purpose, is_in_baseline: bool) -> bool {
        is_in_baseline
    }

    /// Whether an element of the baseline has what the clause would change, such as the colour to replace.
    fn has_work_in(&self, _tree: &Tree, _element: usize) -> bool {
        true
    }

    /// Whether it can be given with `--protect` or `--preserve`. One that only describes a change cannot.
    fn can_guard(&self) -> bool {
        true
    }

    /// Adds what it says about pixels that no element explains.
    fn scope_pixels(&self, _scope: &mut PixelScope) {}
}

/// A form that describes one page, such as `nav visible`.
pub(crate) trait PageRule: Rule {
    /// Boxes may miss each other by `slack`.
    fn judge(&self, page: OnePage, slack: f64) -> Judgement;
}

/// A form that describes what happens between two pages, such as `nav.width -30`.
pub(crate) trait ChangeRule: Rule {
    /// A permission holds whether or not it is used. Any other clause about a change needs that change.
    fn judge(&self, diff: SceneDiff, is_permission: bool) -> Judgement;
}

/// What was found, or else why the evidence is missing.
pub(crate) type Judgement = Result<Finding, String>;

pub(crate) struct Finding {
    pub holds: bool,
    /// Whether another platform keeps it from being known. It is then taken to hold, and a person has to look.
    pub is_undecided: bool,
    pub actual: Actual,
    pub spot: Option<Spot>,
}

/// Where a finding can be seen, and the style that it is about, if any.
#[derive(Clone)]
pub(crate) struct Spot {
    pub nodes: Nodes,
    pub property: String,
}

impl Finding {
    pub fn new(holds: bool, actual: impl Into<String>) -> Self {
        Self { holds, is_undecided: false, actual: Actual::Words(actual.into()), spot: None }
    }

    pub fn undecided(actual: &str) -> Self {
        Self { is_undecided: true, ..Self::new(true, format!("{actual}, on another platform")) }
    }

    /// A failure whose words are about one node, which `explain` will name.
    pub fn against(nodes: Nodes, property: &str, words: String) -> Self {
        Self::new(false, words).at(Some(nodes), property)
    }

    pub fn at(self, nodes: Option<Nodes>, property: &str) -> Self {
        Self { spot: nodes.map(|nodes| Spot { nodes, property: property.into() }), ..self }
    }
}

/// What a clause found.
pub(crate) enum Actual {
    Words(String),
    /// What differs inside an element, for `explain` to put into words.
    Changes {
        inside: Option<TargetName>,
        differences: Vec<Difference>,
        changes: Vec<NodeChange>,
    },
}

impl fmt::Display for Actual {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Words(words) => f.write_str(words),
            Self::Changes { .. } => f.write_str("something in it changed"),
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
    pub fn is_within(self, target: Element) -> bool {
        self.page.aligned.is_within(self.change.nodes, target.places)
    }

    /// Whether the target is the node or lies inside it.
    pub fn is_around(self, target: Element) -> bool {
        self.page.aligned.is_around(self.change.nodes, target.places)
    }

    /// Its box, if both sides have the node.
    pub fn boxes(self) -> Option<Sides<Rect>> {
        let pair = Sides::from_fn(|side| self.change.nodes.on(side)).both()?;
        Some(self.page.aligned.each(pair, |tree, index| tree.area(index).rect()))
    }

    /// Whether it is the box of something inside the target, and not that of the target itself.
    pub fn is_consequence_inside(self, target: Element) -> bool {
        self.kind().is_consequence() && self.is_within(target) && !self.is_around(target)
    }

    /// Whether it is the box of the target itself.
    pub fn is_box_of(self, target: Element) -> bool {
        self.kind().is_consequence() && self.is_within(target) && self.is_around(target)
    }

    /// The edit that it is or that it inherits from, if that is on the target or inside it.
    pub fn edit_within(self, target: Element) -> Option<&'a Edit> {
        self.edit().filter(|edit| self.page.aligned.is_within(edit.nodes, target.places))
    }
}
