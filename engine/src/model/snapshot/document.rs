//! The stored form of a snapshot.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::{Bounds, Drawing, Faults, OwnStyle, PROPERTIES, Pane, Platform};
use crate::model::target::TargetName;

/// The most elements with a box that a page may have.
pub const MAX_ELEMENTS: usize = 50_000;
/// The tag of a run of text.
pub const TEXT: &str = "#text";
/// Stands wherever a page has a secret.
pub const SECRET: &str = "[secret]";

/// In device pixels. The picture that goes with a snapshot of version 1.0.0 ends there.
const OLD_PICTURE_HEIGHT: f64 = 16_384.0;
/// The elements that show something other than their styles.
const CONTENT: [&str; 10] = [TEXT, "img", "canvas", "video", "iframe", "svg", "input", "select", "textarea", "object"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Version {
    #[serde(rename = "1.0.0")]
    WithoutDetails,
    #[serde(rename = "1.1.0")]
    WithDetails,
}

/// A whole document at one moment. It is stored as a blob beside its observation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Snapshot {
    schema_version: Version,
    /// Device pixels for each CSS pixel.
    pub scale: f64,
    /// Where the viewport lies in the picture of the whole page.
    pub viewport: Bounds,
    /// The part of that picture which shows the document itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pictured: Option<Bounds>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub panes: Vec<Pane>,
    /// The names of the values in each style.
    pub properties: Vec<String>,
    /// The values of those properties, as layout resolved them.
    pub styles: Vec<Vec<String>>,
    #[serde(default)]
    pub own_styles: Vec<OwnStyle>,
    /// A short digest of each image's file by its address, and of what each `#id` in an SVG points to.
    pub images: BTreeMap<String, String>,
    /// A short digest of each font file that the page loaded.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub fonts: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Faults::is_empty")]
    pub faults: Faults,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub platform: Option<Platform>,
    /// A digest of what moves boxes and is in no node, such as white space, font faces and the doctype.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub layout_inputs: String,
    /// In document order, through shadow roots and frames. The first is the root element.
    pub nodes: Vec<Node>,
}

/// An element, a pseudo-element or a run of text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Node {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<usize>,
    pub tag: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub classes: String,
    /// Those that people write selectors for. A value that might be a secret or a generated id is left empty.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub attributes: BTreeMap<String, String>,
    pub rect: Bounds,
    /// The box of each line, for text that has several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<Bounds>,
    pub style: usize,
    /// An index into the own styles. Text has none, nor has an element whose own style is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own: Option<usize>,
    /// Its layer. A higher one is painted later.
    pub order: u32,
    /// Whether it is a stacking context.
    #[serde(skip_serializing_if = "Not::not")]
    pub stacks: bool,
    /// The text, an image's address, a field's value or a shape.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub content: String,
    /// Whether its text began with white space, which `content` leaves out.
    #[serde(rename = "followsSpace", skip_serializing_if = "Not::not")]
    pub follows_space: bool,
    /// The coordinates that an `<svg>` is drawn in, if it scales its drawing.
    #[serde(rename = "viewBox", skip_serializing_if = "String::is_empty")]
    pub view_box: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<TargetName>,
    /// Its content is left out.
    #[serde(skip_serializing_if = "Not::not")]
    pub masked: bool,
    /// The box around the text that was left out.
    #[serde(rename = "maskedText", skip_serializing_if = "Option::is_none")]
    pub masked_text: Option<Bounds>,
    /// For a control, whether it has a name for people who cannot see it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub named: Option<bool>,
    /// For a control that can take the keyboard's focus, whether anything shows when it has it.
    #[serde(rename = "showsFocus", skip_serializing_if = "Option::is_none")]
    pub shows_focus: Option<bool>,
    /// Whether it is an image that could not be loaded.
    #[serde(skip_serializing_if = "Not::not")]
    pub broken: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drawing: Option<Box<Drawing>>,
}

impl Node {
    /// Whether the pictures leave it out: it is masked, or it is a text or a field that shows a secret.
    pub(crate) fn is_hidden(&self) -> bool {
        let shows_its_content = self.is_text() || matches!(self.tag.as_str(), "input" | "textarea" | "select");
        self.masked || (shows_its_content && self.content.contains(SECRET))
    }

    /// What the browser's own styles go by: its tag and, for an input, its type.
    pub fn kind(&self) -> String {
        match self.attributes.get("type") {
            Some(kind) if self.tag == "input" => format!("input:{}", kind.to_lowercase()),
            _ => self.tag.clone(),
        }
    }

    pub(crate) fn is_text(&self) -> bool {
        self.tag == TEXT
    }

    /// Whether it is neither text nor a pseudo-element.
    pub(crate) fn is_element(&self) -> bool {
        !self.is_text() && !self.tag.starts_with("::")
    }

    /// The boxes that it really takes.
    pub(crate) fn boxes(&self) -> &[Bounds] {
        if self.lines.is_empty() { std::slice::from_ref(&self.rect) } else { &self.lines }
    }

    /// The height of its first line.
    pub(crate) fn line_height(&self) -> f64 {
        self.lines.first().unwrap_or(&self.rect).height
    }

    /// Each run of white space becomes one space.
    fn append_words(&mut self, text: &str) {
        for character in text.chars() {
            if !character.is_whitespace() {
                self.content.push(character);
            } else if !self.content.is_empty() && !self.content.ends_with(' ') {
                self.content.push(' ');
            }
        }
    }

    /// A box at the height of the last line goes on with that line.
    fn append_lines(&mut self, lines: &[Bounds]) {
        let mut all = self.boxes().to_vec();
        for line in lines {
            match all.last_mut() {
                Some(last) if last.y == line.y => *last = last.union(*line),
                _ => all.push(*line),
            }
        }
        self.rect = all.iter().copied().fold(all[0], Bounds::union);
        self.lines = if all.len() > 1 { all } else { Vec::new() };
    }
}

impl Snapshot {
    /// One without nodes, for the styles of [`PROPERTIES`].
    pub fn new(scale: f64, viewport: Bounds) -> Self {
        let properties = PROPERTIES.iter().map(|property| property.name.into()).collect();
        Self {
            schema_version: Version::WithDetails,
            scale,
            viewport,
            pictured: None,
            panes: Vec::new(),
            properties,
            styles: Vec::new(),
            own_styles: Vec::new(),
            images: BTreeMap::new(),
            fonts: BTreeSet::new(),
            faults: Faults::default(),
            platform: None,
            layout_inputs: String::new(),
            nodes: Vec::new(),
        }
    }

    /// Reads a stored snapshot, and tests that it is a tree.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let snapshot: Self =
            serde_json::from_slice(bytes).map_err(|error| format!("the element snapshot cannot be read: {error}"))?;
        if !snapshot.is_tree() {
            return Err("the element snapshot is not a tree".into());
        }
        Ok(snapshot)
    }

    /// Whether the nodes are in document order below one root, and each has a whole style.
    fn is_tree(&self) -> bool {
        let mut ancestors: Vec<usize> = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            while ancestors.pop_if(|last| Some(*last) != node.parent).is_some() {}
            let is_in_place = ancestors.last().copied() == node.parent && (index == 0) == node.parent.is_none();
            let has_styles = node.style < self.styles.len() && node.own.is_none_or(|own| own < self.own_styles.len());
            if !is_in_place || !has_styles {
                return false;
            }
            ancestors.push(index);
        }
        self.styles.iter().all(|style| style.len() == self.properties.len())
            && self.panes.iter().all(|pane| pane.node < self.nodes.len())
    }

    /// The part of the picture that shows the document itself, and no pane.
    pub(crate) fn document_area(&self) -> Bounds {
        let height = OLD_PICTURE_HEIGHT / self.scale;
        self.pictured.unwrap_or(Bounds { x: 0.0, y: 0.0, width: self.viewport.width, height })
    }

    /// The box around the text, the pictures and the fields inside a node.
    pub fn content_extent(&self, node: usize) -> Option<Bounds> {
        let inside = self.nodes.iter().skip(node + 1).take_while(|inner| inner.parent >= Some(node));
        inside.filter(|inner| CONTENT.contains(&inner.tag.as_str())).map(|inner| inner.rect).reduce(Bounds::union)
    }

    /// Whether it holds own styles, faults and the other details. One of version 1.0.0 does not.
    pub fn has_details(&self) -> bool {
        self.schema_version == Version::WithDetails
    }

    /// Whether the two are known to come from machines or browsers that draw in different ways.
    pub fn is_from_other_platform_than(&self, other: &Self) -> bool {
        self.platform.as_ref().zip(other.platform.as_ref()).is_some_and(|(own, other)| own.differs_from(other))
    }

    /// The same page with nothing on it, against which all that it shows is new.
    pub(crate) fn emptied(&self) -> Self {
        let nodes = self.nodes.iter().take(1).cloned().collect();
        Self { nodes, panes: Vec::new(), faults: Faults::default(), ..self.clone() }
    }

    /// Equal pages give equal bytes.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a snapshot has string keys")
    }

    /// Its nodes, apart from runs of text.
    pub fn element_count(&self) -> usize {
        self.nodes.iter().filter(|node| !node.is_text()).count()
    }

    /// Adds text, or joins it to the text right before it: how a framework splits text is no matter.
    pub fn push_text(&mut self, node: Node, text: &str, lines: &[Bounds]) {
        let (Some(&first_line), Some(_)) = (lines.first(), node.parent) else { return };
        let joins = |last: &Node| last.is_text() && last.parent == node.parent && last.style == node.style;
        if !self.nodes.last().is_some_and(joins) {
            if text.trim().is_empty() {
                return;
            }
            let follows_space = text.starts_with(char::is_whitespace);
            self.nodes.push(Node { tag: TEXT.into(), rect: first_line, follows_space, ..node });
        }
        let Some(run) = self.nodes.last_mut() else { return };
        if !run.masked {
            run.append_words(text);
        }
        run.append_lines(lines);
    }

    /// Notes where a mask has text, in place of that text.
    pub fn push_masked_text(&mut self, mask: usize, lines: &[Bounds]) {
        let known = &mut self.nodes[mask].masked_text;
        *known = known.iter().chain(lines).copied().reduce(Bounds::union);
    }

    /// The address of each image that an element or a style shows.
    pub fn image_addresses(&self) -> HashSet<&str> {
        let own = self.own_styles.iter().flat_map(|style| style.values.values());
        let in_styles = self.styles.iter().flatten().chain(own).flat_map(|value| addresses(value));
        self.nodes.iter().filter(|node| node.tag == "img").map(|node| node.content.as_str()).chain(in_styles).collect()
    }
}

/// What each `url()` of a computed value names.
pub(crate) fn addresses(value: &str) -> impl Iterator<Item = &str> {
    value.split("url(\"").skip(1).filter_map(|rest| rest.split("\")").next())
}
