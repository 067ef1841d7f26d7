//! What the page scripts report of each element, and which node of Chromium's dump that is.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use observer_engine::model::snapshot::Drawing;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::dump::{Document, Dump};
use crate::Result;
use crate::tab::Tab;

/// One document's elements, in the order in which they are rendered.
#[derive(Default, Deserialize)]
pub(super) struct Details {
    pub elements: Vec<Detail>,
    pub styles: Vec<ReportedStyle>,
    /// By `#id`.
    pub references: BTreeMap<String, Reference>,
    /// The isolated world that has reported them.
    #[serde(skip)]
    pub world: u64,
}

/// What an id in an SVG points to.
#[derive(Deserialize)]
pub(super) struct Reference {
    pub digest: String,
    /// Those of a gradient's stops.
    pub colours: String,
}

/// Its boxes are in the viewport of its frame.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ReportedScroller {
    pub window: [f64; 4],
    pub content: [f64; 4],
    pub offset: [f64; 2],
    pub is_viewport: bool,
}

#[derive(Deserialize)]
pub(super) struct Detail {
    tag: String,
    /// -1 for the root.
    parent: isize,
    /// -1 for an element that is not displayed.
    pub style: isize,
    pub named: Option<bool>,
    #[serde(default)]
    pub broken: bool,
    pub drawing: Option<Drawing>,
    pub scroller: Option<ReportedScroller>,
}

#[derive(Deserialize)]
pub(super) struct ReportedStyle {
    pub values: BTreeMap<String, String>,
    pub inline: Vec<String>,
    #[serde(rename = "byFont")]
    pub by_font: BTreeMap<String, String>,
    #[serde(rename = "byVariable")]
    pub by_variable: Vec<String>,
    pub pseudos: BTreeMap<String, BTreeMap<String, String>>,
}

/// The details of each frame that has our scripts, by the frame's id.
pub(super) async fn read_details(tab: &Tab, foreign_sheets: &[String]) -> Result<BTreeMap<String, Details>> {
    let main_world = tab.main_world()?;
    let worlds = tab.activity.borrow().worlds.clone();
    let read =
        async |(frame, world): (String, u64)| match tab.run_in(world, "readDetails", json!([foreign_sheets])).await {
            Ok(details) => Ok((frame, Details { world, ..details })),
            Err(problem) if world == main_world => Err(problem.into()),
            // The judge says so if it needs the styles of a frame that was just going away.
            Err(_) => Ok((frame, Details::default())),
        };
    join_all(worlds.into_iter().map(read)).await.into_iter().collect()
}

/// Lets the page scripts into each closed shadow root of the dump, and says whether there is any.
pub(super) async fn open_closed_roots(tab: &Tab, dump: &Dump) -> Result<bool> {
    let mut any = false;
    for document in &dump.documents {
        let Some(world) = tab.activity.borrow().worlds.get(dump.string(document.frame_id)).copied() else { continue };
        let nodes = &document.nodes;
        let is_closed =
            |index: usize| nodes.shadow_root_type.get(index).is_some_and(|kind| dump.string(kind) == "closed");
        let tops = nodes.shadow_root_type.index.iter().filter(|index| {
            let parent = nodes.parent(**index);
            // A custom element's name has a hyphen, and it may be a host within another closed root.
            is_closed(**index)
                && parent.is_some_and(|parent| !is_closed(parent) || dump.string(nodes.node_name[parent]).contains('-'))
        });
        for &index in tops {
            let node = json!({ "backendNodeId": nodes.backend_node_id[index], "executionContextId": world });
            let resolved: Value = tab.call("DOM.resolveNode", node).await?;
            let function = "function () { addClosedRoot(this); }";
            let call = json!({ "objectId": resolved["object"]["objectId"], "functionDeclaration": function });
            tab.call::<IgnoredAny>("Runtime.callFunctionOn", call).await?;
            any = true;
        }
    }
    Ok(any)
}

impl Details {
    /// For each node of the document, the place of its element among these.
    ///
    /// Both list an element's children in the same order, and the dump may leave some out.
    pub fn places(&self, dump: &Dump, document: &Document) -> Vec<Option<usize>> {
        let mut children = vec![Vec::new(); self.elements.len()];
        for (place, element) in self.elements.iter().enumerate() {
            if let Ok(parent) = usize::try_from(element.parent) {
                children[parent].push(place);
            }
        }
        let mut unmatched: Vec<_> = children.into_iter().map(Vec::into_iter).collect();
        let mut roots = Vec::from_iter(0..self.elements.len().min(1)).into_iter();

        let nodes = &document.nodes;
        let mut places: Vec<Option<usize>> = Vec::with_capacity(nodes.node_name.len());
        for index in 0..nodes.node_name.len() {
            let tag = dump.string(nodes.node_name[index]);
            let siblings = match nodes.parent(index) {
                _ if !nodes.is_element(index) || tag.starts_with("::") => None,
                Some(Document::ROOT) => Some(&mut roots),
                parent => parent.and_then(|parent| places[parent]).map(|parent| &mut unmatched[parent]),
            };
            let has_tag = |place: &usize| self.elements[*place].tag.eq_ignore_ascii_case(tag);
            places.push(siblings.and_then(|siblings| siblings.find(has_tag)));
        }
        places
    }
}
