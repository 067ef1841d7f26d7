//! From Chromium's columns to the snapshot's tree.

use std::collections::{BTreeMap, HashMap};

use observer_engine::model::bounded::px;
use observer_engine::model::geometry::PerAxis;
use observer_engine::model::id::Digest;
use observer_engine::model::snapshot::{Bounds, Node, PROPERTIES, Snapshot, TEXT};

use super::address::{portable, portable_value};
use super::attributes::kept_attributes;
use super::details::Details;
use super::dump::{Document, Dump, Nodes};
use super::marks::Marks;
use super::own_styles::OwnStyles;
use super::scrollers::Scroller;
use crate::Job;

/// The attributes that say what an element without text shows.
const SHAPE_ATTRIBUTES: [&str; 7] = ["d", "points", "href", "xlink:href", "stop-color", "value", "max"];

/// The elements that show something without having text.
const PICTURES: [&str; 8] = ["img", "svg", "canvas", "video", "iframe", "input", "textarea", "select"];

pub(super) struct Builder<'a> {
    pub dump: &'a Dump,
    /// By the id of each frame.
    pub details: &'a BTreeMap<String, Details>,
    pub job: &'a Job,
    pub origin: String,
    pub marks: Marks<'a>,
    pub scrollers: Vec<Scroller>,
    pub styles: HashMap<&'a [isize], usize>,
    pub own_styles: OwnStyles,
    /// The node of each control of the main document, by its place among that document's details.
    pub controls: HashMap<usize, usize>,
    /// The browser's own id of each element, by its index in the snapshot.
    pub node_ids: Vec<u64>,
    /// All text outside the masks, with the white space that the snapshot's nodes leave out.
    pub text: String,
    pub snapshot: Snapshot,
}

impl<'a> Builder<'a> {
    fn string(&self, index: isize) -> &'a str {
        self.dump.string(index)
    }

    fn value_of(&self, styles: &[isize], property: &str) -> &'a str {
        let at = PROPERTIES.iter().position(|known| known.name == property);
        at.and_then(|at| styles.get(at)).map_or("", |value| self.string(*value))
    }

    /// The box that an element's children are cut off at. `around` is that of its parent.
    fn clip_inside(&self, styles: &[isize], rect: Bounds, around: Option<Bounds>) -> Option<Bounds> {
        if self.value_of(styles, "overflow").contains("visible") || self.value_of(styles, "display") == "inline" {
            return around;
        }
        Some(around.map_or(rect, |around| around.common(rect).unwrap_or_default()))
    }

    fn redacted(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.job.secrets.redact(&mut text);
        text
    }

    /// Adds the nodes that have a box. One without, such as a slot, hands its children to its parent.
    pub fn document(&mut self, document: &'a Document, frame: Option<usize>, shift: PerAxis<f64>) {
        let Document { nodes, layout, .. } = document;
        let place = |[x, y, width, height]: [f64; 4]| Bounds::from([x + shift.x, y + shift.y, width, height].map(px));
        let place_from_viewport = |[x, y, width, height]: [f64; 4]| {
            place([x + document.scroll_offset_x, y + document.scroll_offset_y, width, height])
        };
        let (boxes, lines) = (document.boxes(), document.lines(place));
        let details = self.details.get(self.string(document.frame_id));
        let places = details.map(|details| details.places(self.dump, document)).unwrap_or_default();
        // Many elements have one reported style, and making it fit to be stored takes time.
        let mut stored_styles = HashMap::new();

        // For each node: the snapshot's node that its children go into, and whether a mask without a box is above it.
        let mut homes: Vec<(Option<usize>, bool)> = Vec::with_capacity(boxes.len());
        // For each node in a mask: the box that its children are cut off at, if there is one.
        let mut clips: Vec<Option<Bounds>> = vec![None; boxes.len()];
        for (index, own) in boxes.iter().enumerate() {
            let (parent, in_mask) =
                usize::try_from(nodes.parent_index[index]).map_or((frame, false), |parent| homes[parent]);
            let (tag, backend_id) = (self.string(nodes.node_name[index]).to_lowercase(), nodes.backend_node_id[index]);
            let masked = in_mask || self.marks.masked.contains(&backend_id);
            let Some(&first) = own.first().filter(|_| !parent.is_some_and(|parent| self.snapshot.nodes[parent].masked))
            else {
                if let Some(mask) = parent.filter(|parent| self.snapshot.nodes[*parent].masked) {
                    let around = nodes.parent(index).and_then(|parent| clips[parent]);
                    let is_picture = PICTURES.contains(&tag.as_str());
                    clips[index] = around;
                    for &at in own {
                        let (styles, rect) = (&layout.styles[at], place(layout.bounds[at]));
                        let around = around.filter(|_| tag == TEXT || self.value_of(styles, "position") != "fixed");
                        let shown = lines[at].iter().chain(is_picture.then_some(&rect));
                        let shown = shown.filter_map(|line| around.map_or(Some(*line), |clip| line.common(clip)));
                        self.snapshot.push_masked_text(mask, &Vec::from_iter(shown));
                        clips[index] = self.clip_inside(styles, rect, around);
                    }
                }
                homes.push((parent, masked));
                continue;
            };
            let node = Node {
                parent,
                style: self.style(&layout.styles[first]),
                rect: place(layout.bounds[first]),
                order: layout.paint_orders[first],
                masked,
                ..Node::default()
            };
            if masked {
                clips[index] = self.clip_inside(&layout.styles[first], node.rect, None);
            }
            if tag == TEXT {
                let text = self.redacted(self.string(nodes.node_value[index]));
                if !masked {
                    self.note_text(&text, &layout.styles[first]);
                }
                self.snapshot.push_text(node, &text, &lines[first]);
                homes.push((parent, false));
                continue;
            }
            if matches!(tag.as_str(), "br" | "wbr") {
                self.text.push('\n');
            }
            let targets = self
                .marks
                .targets
                .iter()
                .filter(|(id, _)| *id == backend_id)
                .map(|(_, name)| (*name).clone())
                .collect();
            let mut node = self.described(
                Node { tag, targets, stacks: layout.stacking_contexts.get(first).is_some(), ..node },
                nodes,
                index,
            );
            let here = self.snapshot.nodes.len();
            let rect = node.rect;
            let element = if node.tag.starts_with("::") { nodes.parent(index) } else { Some(index) };
            if let Some(details) = details
                && let Some(place) = element.and_then(|element| places[element])
            {
                self.add_details(&mut node, details, place, &mut stored_styles);
                if frame.is_none() && node.named.is_some() {
                    self.controls.insert(place, here);
                }
                if let Some(reported) =
                    details.elements[place].scroller.as_ref().filter(|_| !masked && element == Some(index))
                {
                    self.scrollers.push(Scroller {
                        world: details.world,
                        place,
                        node: frame.filter(|_| reported.is_viewport).unwrap_or(here),
                        window: place_from_viewport(reported.window),
                        content: place_from_viewport(reported.content),
                        offset: PerAxis { x: reported.offset[0], y: reported.offset[1] },
                        outer: None,
                    });
                }
            }
            let (inner_text, is_option) = (
                Node { parent: Some(here), style: node.style, order: node.order, ..Node::default() },
                node.tag == "option",
            );
            node.content.retain(|_| !masked);
            node.attributes.retain(|_, _| !masked);
            self.snapshot.nodes.push(node);
            self.node_ids.resize(here, 0);
            self.node_ids.push(backend_id);
            homes.push((Some(here), false));
            if masked {
                continue;
            }
            // The text of a pseudo-element has no node of its own.
            for &at in &own[1..] {
                self.snapshot.push_text(inner_text.clone(), &self.redacted(self.string(layout.text[at])), &lines[at]);
            }
            // Nor has that of an option in a list box, which is taken to fill its row.
            if is_option && boxes.get(index + 1).is_some_and(Vec::is_empty) {
                self.snapshot.push_text(inner_text, &self.redacted(&self.option_label(nodes, index)), &[rect]);
            }
            self.frame(nodes, index, here);
        }
    }

    fn note_text(&mut self, text: &str, styles: &[isize]) {
        let keeps_spaces = !matches!(self.value_of(styles, "white-space"), "normal" | "nowrap");
        for character in text.chars() {
            if keeps_spaces || !character.is_ascii_whitespace() {
                self.text.push(character);
            } else if !self.text.ends_with(' ') {
                self.text.push(' ');
            }
        }
    }

    /// `place` is that of the node's element among the details, or of the element whose pseudo-element it is.
    fn add_details(&mut self, node: &mut Node, details: &Details, place: usize, stored: &mut HashMap<isize, usize>) {
        let detail = &details.elements[place];
        let Some(reported) = usize::try_from(detail.style).ok().and_then(|style| details.styles.get(style)) else {
            return;
        };
        let clean = |value: &str| {
            let mut value = portable_value(value, &self.origin, self.job);
            self.job.secrets.redact(&mut value);
            value
        };
        if node.tag.starts_with("::") {
            node.own = Some(self.own_styles.of_pseudo(reported, &node.tag, clean));
        } else if node.masked {
            node.own = Some(self.own_styles.of_element(reported, true, clean));
        } else {
            node.own =
                Some(*stored.entry(detail.style).or_insert_with(|| self.own_styles.of_element(reported, false, clean)));
            node.named = detail.named;
            node.broken = detail.broken;
            node.drawing = detail.drawing.clone().map(Box::new);
        }
    }

    /// Adds the document that a node shows, if it is a frame. `here` is that node in the snapshot.
    fn frame(&mut self, nodes: &Nodes, index: usize, here: usize) -> Option<()> {
        let inner = self.dump.documents.get(usize::try_from(nodes.content_document_index.get(index)?).ok()?)?;
        let outer = self.snapshot.nodes[here].rect;
        let view = Bounds::from(*inner.layout.bounds.first()?);
        let shift = PerAxis {
            x: outer.x + (outer.width - view.width) / 2.0 - inner.scroll_offset_x,
            y: outer.y + (outer.height - view.height) / 2.0 - inner.scroll_offset_y,
        };
        self.document(inner, Some(here), shift);
        Some(())
    }

    /// Adds the names of an element, and what it shows other than text.
    fn described(&self, node: Node, nodes: &Nodes, index: usize) -> Node {
        let attributes =
            || nodes.attributes[index].chunks_exact(2).map(|pair| (self.string(pair[0]), self.string(pair[1])));
        let attribute = |wanted: &str| attributes().find(|(name, _)| *name == wanted).map(|(_, value)| value);
        let field = |value: Option<isize>| match value.map_or("", |value| self.string(value)) {
            "" => attribute("placeholder").unwrap_or_default(),
            value => value,
        };
        let content = match (node.tag.as_str(), attribute("type").unwrap_or_default().to_lowercase().as_str()) {
            ("input", "password") if !self.string(nodes.input_value.get(index).unwrap_or(-1)).is_empty() => {
                "••••".into()
            }
            ("input", kind @ ("checkbox" | "radio")) => {
                format!("{} {kind}", if nodes.input_checked.get(index).is_some() { "checked" } else { "unchecked" })
            }
            ("input", kind @ ("range" | "color" | "file" | "date" | "time")) => {
                format!("{kind} {}", self.redacted(field(nodes.input_value.get(index))))
            }
            ("input", "image") | ("video" | "embed", _) => {
                portable(attribute("poster").or(attribute("src")).unwrap_or_default(), &self.origin, self.job)
            }
            ("input", _) => self.redacted(field(nodes.input_value.get(index))),
            ("textarea", _) => self.redacted(field(nodes.text_value.get(index))),
            ("select", _) => self.redacted(&self.chosen_options(nodes, index)),
            ("img", _) => {
                portable(self.string(nodes.current_source_url.get(index).unwrap_or(-1)), &self.origin, self.job)
            }
            ("path" | "polygon" | "polyline" | "use" | "image" | "stop" | "progress" | "meter", _) => {
                let shape = SHAPE_ATTRIBUTES.iter().filter_map(|name| attribute(name)).collect::<Vec<_>>().join(" ");
                if shape.len() > 40 && !shape.starts_with('#') {
                    format!("shape {}", Digest::of(shape.as_bytes()).short())
                } else {
                    self.redacted(&shape)
                }
            }
            _ => String::new(),
        };
        let classes = attribute("class").unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        Node {
            id: self.redacted(attribute("id").unwrap_or_default()),
            classes: self.redacted(&classes),
            attributes: kept_attributes(attributes(), |value| self.redacted(value)),
            content,
            view_box: attribute("viewBox").unwrap_or_default().into(),
            ..node
        }
    }

    fn chosen_options(&self, nodes: &Nodes, select: usize) -> String {
        let parent = |node: usize| usize::try_from(nodes.parent_index[node]).ok();
        let inside =
            |option: &&usize| std::iter::successors(Some(**option), |node| parent(*node)).any(|node| node == select);
        let chosen = nodes.option_selected.index.iter().skip_while(|option| **option < select).take_while(inside);
        chosen.map(|option| self.option_label(nodes, *option)).collect::<Vec<_>>().join(", ")
    }

    fn option_label(&self, nodes: &Nodes, option: usize) -> String {
        (option + 1..nodes.parent_index.len())
            .take_while(|node| usize::try_from(nodes.parent_index[*node]).is_ok_and(|parent| parent >= option))
            .map(|node| self.string(nodes.node_value[node]).trim())
            .collect()
    }

    /// A reference to a gradient is followed by its colours.
    fn with_stops(&self, value: String) -> String {
        let Some(id) = value.strip_prefix("url(\"").and_then(|rest| rest.strip_suffix("\")")) else { return value };
        match self.details.values().find_map(|details| details.references.get(id)) {
            Some(reference) if !reference.colours.is_empty() => format!("{value} {}", reference.colours),
            _ => value,
        }
    }

    fn style(&mut self, values: &'a [isize]) -> usize {
        if let Some(known) = self.styles.get(values) {
            return *known;
        }
        let value = |index: &isize| self.with_stops(portable_value(self.dump.string(*index), &self.origin, self.job));
        self.snapshot.styles.push(values.iter().map(value).collect());
        self.styles.insert(values, self.snapshot.styles.len() - 1);
        self.snapshot.styles.len() - 1
    }
}
