//! The element snapshot and the picture of the whole page, from Chromium's `DOMSnapshot`.

use std::collections::{HashMap, HashSet};

use futures_util::future::join_all;
use observer_engine::diagnostic::{Code, Diagnostic};
use observer_engine::id::Digest;
use observer_engine::observation::{Reading, Rect, TargetName, without_credentials};
use observer_engine::page::{MAX_ELEMENTS, Node, PROPERTIES, Snapshot, TEXT};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::tab::Tab;
use crate::{Job, Result};

/// In device pixels. The element snapshot has no such limit.
pub(crate) const MAX_PICTURE_HEIGHT: f64 = 16_384.0;
/// The attributes that say what an element without text shows.
const SHAPE_ATTRIBUTES: [&str; 7] = ["d", "points", "href", "xlink:href", "stop-color", "value", "max"];

/// Chromium's reply: columns of numbers, most of them positions in `strings`, where -1 means none.
#[derive(Deserialize)]
struct Dump {
    documents: Vec<Document>,
    strings: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    nodes: Nodes,
    layout: Layout,
    text_boxes: TextBoxes,
    scroll_offset_x: f64,
    scroll_offset_y: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Nodes {
    parent_index: Vec<isize>,
    node_name: Vec<isize>,
    node_value: Vec<isize>,
    backend_node_id: Vec<u64>,
    attributes: Vec<Vec<isize>>,
    text_value: Sparse,
    input_value: Sparse,
    input_checked: Sparse,
    option_selected: Sparse,
    content_document_index: Sparse,
    #[serde(rename = "currentSourceURL")]
    current_source_url: Sparse,
}

#[derive(Deserialize)]
struct Sparse {
    index: Vec<usize>,
    #[serde(default)]
    value: Vec<isize>,
}

impl Sparse {
    fn get(&self, node: usize) -> Option<isize> {
        self.index.binary_search(&node).ok().map(|at| self.value.get(at).copied().unwrap_or(-1))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layout {
    node_index: Vec<usize>,
    styles: Vec<Vec<isize>>,
    bounds: Vec<[f64; 4]>,
    text: Vec<isize>,
    paint_orders: Vec<u32>,
    stacking_contexts: Sparse,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TextBoxes {
    layout_index: Vec<usize>,
    bounds: Vec<[f64; 4]>,
}

/// The part of the document to picture, unless the viewport shows it all.
pub(crate) async fn pictured_area(tab: &Tab, job: &Job) -> Result<Option<Rect>> {
    let metrics: Value = tab.call("Page.getLayoutMetrics", json!({})).await?;
    let number = |object: &str, key: &str| metrics[object][key].as_f64().unwrap_or_default();
    let (viewport, height) = (job.scene.viewport, number("cssContentSize", "height").min(picture_limit(job)));
    let area = Rect::new(number("cssLayoutViewport", "pageX"), 0.0, viewport.width.get().into(), height);
    Ok((height > viewport.height.get().into()).then_some(area))
}

fn picture_limit(job: &Job) -> f64 {
    (MAX_PICTURE_HEIGHT / job.scene.scale()).floor()
}

pub(crate) fn cut_warning(reading: &Reading, job: &Job) -> Option<Diagnostic> {
    let message = format!(
        "the picture of the page ends at {} px; below that, elements are compared and pixels are not",
        picture_limit(job)
    );
    (reading.page.document_element.scroll_height > picture_limit(job))
        .then(|| Diagnostic::new(Code::BoundedTruncatedEvidence, message))
}

pub(crate) async fn take(tab: &Tab, job: &Job) -> Result<Snapshot> {
    let too_many = |count: usize| {
        Diagnostic::invalid(format!(
            "the page has {count} visible elements, and at most {MAX_ELEMENTS} can be compared; capture it with less data"
        ))
    };
    let count: usize = tab.run("countRendered", json!([])).await?;
    if count > MAX_ELEMENTS {
        return Err(too_many(count));
    }
    let options = json!({ "serializationOptions": { "serialization": "deep", "maxDepth": 2, "additionalParameters": { "maxNodeDepth": 0 } } });
    let marked = tab.evaluate(tab.main_world()?, "markedElements", json!([job.scene.mask]), options).await?;
    let styles = PROPERTIES.map(|property| property.name);
    let dump: Dump = tab
        .call("DOMSnapshot.captureSnapshot", json!({ "computedStyles": styles.as_slice(), "includePaintOrder": true }))
        .await?;

    let mut lists = node_lists(&marked["deepSerializedValue"]).into_iter();
    let masked = lists.next().unwrap_or_default().into_iter().collect();
    let targets =
        lists.zip(job.scene.targets.names()).filter_map(|(list, name)| Some((*list.first()?, name))).collect();
    let origin = job
        .request
        .target_url
        .as_str()
        .parse::<url::Url>()
        .map(|url| url.origin().ascii_serialization())
        .unwrap_or_default();
    let (size, top) = (job.scene.viewport, dump.documents.first().map_or(0.0, |main| main.scroll_offset_y));
    let viewport = [0.0, top, size.width.get().into(), size.height.get().into()];
    let mut builder = Builder {
        dump: &dump,
        job,
        origin,
        masked,
        targets,
        styles: HashMap::new(),
        snapshot: Snapshot::new(job.scene.scale(), viewport),
    };
    if let Some(main) = dump.documents.first() {
        // Boxes are placed as in the picture, which starts at the top of the document and the left of the viewport.
        builder.document(main, None, [-main.scroll_offset_x, 0.0]);
    }
    let Builder { mut snapshot, origin, .. } = builder;
    if snapshot.element_count() > MAX_ELEMENTS {
        return Err(too_many(snapshot.element_count()));
    }
    snapshot.images = image_digests(tab, job, &origin, &snapshot).await;
    Ok(snapshot)
}

/// The ids in a list of lists of nodes. A node that occurs twice is spelt out only once.
fn node_lists(serialized: &Value) -> Vec<Vec<u64>> {
    let items = |list: &'_ Value| list["value"].as_array().cloned().unwrap_or_default();
    let lists: Vec<_> = items(serialized).iter().map(items).collect();
    let own = |node: &Value| node["value"]["backendNodeId"].as_u64();
    let shared: HashMap<_, _> = lists
        .iter()
        .flatten()
        .filter_map(|node| Some((node["weakLocalObjectReference"].as_u64()?, own(node)?)))
        .collect();
    let id = |node: &Value| own(node).or_else(|| shared.get(&node["weakLocalObjectReference"].as_u64()?).copied());
    lists.iter().map(|list| list.iter().filter_map(id).collect()).collect()
}

/// The digest of each image in use, so that a file that was only renamed is no change.
async fn image_digests(
    tab: &Tab,
    job: &Job,
    origin: &str,
    snapshot: &Snapshot,
) -> std::collections::BTreeMap<String, String> {
    let used = snapshot.image_addresses();
    let requests: Vec<_> =
        tab.activity.borrow().traffic.images.iter().map(|(url, id)| (portable(url, origin, job), id.clone())).collect();
    let bodies =
        requests.into_iter().filter(|(address, _)| used.contains(address.as_str())).map(async |(address, id)| {
            let body: Value = tab.call("Network.getResponseBody", json!({ "requestId": id })).await.ok()?;
            Some((address, Digest::of(body["body"].as_str().filter(|body| !body.is_empty())?.as_bytes()).short()))
        });
    join_all(bodies).await.into_iter().flatten().collect()
}

/// An address as it is on any origin and in any run.
fn portable(url: &str, origin: &str, job: &Job) -> String {
    let mut address = match url.split_once(':') {
        Some(("data", _)) => format!("data:{}", Digest::of(url.as_bytes()).short()),
        Some(("blob", _)) => "blob:".into(),
        _ => url
            .strip_prefix(origin)
            .filter(|path| path.starts_with('/'))
            .map_or_else(|| without_credentials(url), String::from),
    };
    job.secrets.redact(&mut address);
    address
}

struct Builder<'a> {
    dump: &'a Dump,
    job: &'a Job,
    origin: String,
    masked: HashSet<u64>,
    targets: Vec<(u64, &'a TargetName)>,
    styles: HashMap<&'a [isize], usize>,
    snapshot: Snapshot,
}

impl<'a> Builder<'a> {
    fn string(&self, index: isize) -> &'a str {
        usize::try_from(index).ok().and_then(|index| self.dump.strings.get(index)).map_or("", String::as_str)
    }

    fn redacted(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.job.secrets.redact(&mut text);
        text
    }

    /// Adds the nodes that have a box. One without, such as a slot, hands its children to its parent.
    fn document(&mut self, document: &'a Document, frame: Option<usize>, shift: [f64; 2]) {
        let Document { nodes, layout, text_boxes, .. } = document;
        let mut boxes = vec![Vec::new(); nodes.parent_index.len()];
        layout
            .node_index
            .iter()
            .enumerate()
            .filter(|(at, _)| !layout.styles[*at].is_empty())
            .for_each(|(at, node)| boxes[*node].push(at));
        let place = |[x, y, width, height]: [f64; 4]| {
            [x + shift[0], y + shift[1], width, height].map(observer_engine::bounded::px)
        };
        let mut lines = vec![Vec::new(); layout.node_index.len()];
        text_boxes.layout_index.iter().zip(&text_boxes.bounds).for_each(|(at, bounds)| lines[*at].push(place(*bounds)));

        // For each node: the snapshot's node that its children go into, and whether a mask without a box is above it.
        let mut homes: Vec<(Option<usize>, bool)> = Vec::with_capacity(boxes.len());
        for (index, own) in boxes.iter().enumerate() {
            let (parent, in_mask) =
                usize::try_from(nodes.parent_index[index]).map_or((frame, false), |parent| homes[parent]);
            let (tag, backend_id) = (self.string(nodes.node_name[index]).to_lowercase(), nodes.backend_node_id[index]);
            let masked = in_mask || self.masked.contains(&backend_id);
            let Some(&first) = own.first().filter(|_| !parent.is_some_and(|parent| self.snapshot.nodes[parent].masked))
            else {
                if let Some(mask) = parent.filter(|parent| self.snapshot.nodes[*parent].masked) {
                    own.iter().for_each(|at| self.snapshot.push_masked_text(mask, &lines[*at]));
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
            if tag == TEXT {
                let text = self.redacted(self.string(nodes.node_value[index]));
                self.snapshot.push_text(node, &text, &lines[first]);
                homes.push((parent, false));
                continue;
            }
            let targets =
                self.targets.iter().filter(|(id, _)| *id == backend_id).map(|(_, name)| (*name).clone()).collect();
            let mut node = self.described(
                Node { tag, targets, stacks: layout.stacking_contexts.get(first).is_some(), ..node },
                nodes,
                index,
            );
            let inner = nodes
                .content_document_index
                .get(index)
                .and_then(|inner| self.dump.documents.get(usize::try_from(inner).ok()?));
            let ([x, y, width, height], here) = (node.rect, self.snapshot.nodes.len());
            node.content.retain(|_| !masked);
            self.snapshot.nodes.push(node.clone());
            homes.push((Some(here), false));
            // The text of a pseudo-element has no node of its own.
            for &at in own[1..].iter().filter(|_| !masked) {
                let text = self.redacted(self.string(layout.text[at]));
                self.snapshot.push_text(
                    Node { parent: Some(here), style: node.style, order: node.order, ..Node::default() },
                    &text,
                    &lines[at],
                );
            }
            if let Some((inner, view)) =
                inner.filter(|_| !masked).and_then(|inner| Some((inner, inner.layout.bounds.first()?)))
            {
                let inset = [(width - view[2]) / 2.0, (height - view[3]) / 2.0];
                self.document(
                    inner,
                    Some(here),
                    [x + inset[0] - inner.scroll_offset_x, y + inset[1] - inner.scroll_offset_y],
                );
            }
        }
    }

    /// Adds the names of an element, and what it shows other than text.
    fn described(&self, node: Node, nodes: &Nodes, index: usize) -> Node {
        let attribute = |name: &str| {
            nodes.attributes[index]
                .chunks_exact(2)
                .find(|pair| self.string(pair[0]) == name)
                .map(|pair| self.string(pair[1]))
        };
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
                if shape.len() > 40 {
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
        let label = |option: &usize| {
            (option + 1..nodes.parent_index.len())
                .take_while(|node| parent(*node) >= Some(*option))
                .map(|node| self.string(nodes.node_value[node]).trim())
                .collect::<String>()
        };
        chosen.map(label).collect::<Vec<_>>().join(", ")
    }

    fn style(&mut self, values: &'a [isize]) -> usize {
        if let Some(known) = self.styles.get(values) {
            return *known;
        }
        let value = |index: &isize| {
            let mut parts = self.string(*index).split("url(\"");
            let start = parts.next().unwrap_or_default().to_owned();
            parts.fold(start, |text, part| {
                let (url, rest) = part.rsplit_once("\")").unwrap_or((part, ""));
                format!("{text}url(\"{}\"){rest}", portable(url, &self.origin, self.job))
            })
        };
        self.snapshot.styles.push(values.iter().map(value).collect());
        self.styles.insert(values, self.snapshot.styles.len() - 1);
        self.snapshot.styles.len() - 1
    }
}
