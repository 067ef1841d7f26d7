//! The reply to `DOMSnapshot.captureSnapshot`.

use observer_engine::model::snapshot::Bounds;
use serde::Deserialize;

/// Columns of numbers, most of them positions in `strings`, where -1 means none.
#[derive(Deserialize)]
pub(super) struct Dump {
    pub documents: Vec<Document>,
    strings: Vec<String>,
}

impl Dump {
    pub fn string(&self, index: isize) -> &str {
        usize::try_from(index).ok().and_then(|index| self.strings.get(index)).map_or("", String::as_str)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Document {
    pub frame_id: isize,
    pub nodes: Nodes,
    pub layout: Layout,
    pub text_boxes: TextBoxes,
    pub scroll_offset_x: f64,
    pub scroll_offset_y: f64,
}

impl Document {
    /// The node of the document itself.
    pub const ROOT: usize = 0;

    /// For each node, its rows of the layout.
    pub fn boxes(&self) -> Vec<Vec<usize>> {
        let mut boxes = vec![Vec::new(); self.nodes.parent_index.len()];
        let styled = self.layout.node_index.iter().enumerate().filter(|(at, _)| !self.layout.styles[*at].is_empty());
        styled.for_each(|(at, node)| boxes[*node].push(at));
        boxes
    }

    /// For each row of the layout, its lines of text.
    pub fn lines(&self, place: impl Fn([f64; 4]) -> Bounds) -> Vec<Vec<Bounds>> {
        let mut lines = vec![Vec::new(); self.layout.node_index.len()];
        for (at, bounds) in self.text_boxes.layout_index.iter().zip(&self.text_boxes.bounds) {
            lines[*at].push(place(*bounds));
        }
        lines
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Nodes {
    pub parent_index: Vec<isize>,
    node_type: Vec<u8>,
    pub shadow_root_type: Sparse,
    pub node_name: Vec<isize>,
    pub node_value: Vec<isize>,
    pub backend_node_id: Vec<u64>,
    pub attributes: Vec<Vec<isize>>,
    pub text_value: Sparse,
    pub input_value: Sparse,
    pub input_checked: Sparse,
    pub option_selected: Sparse,
    pub content_document_index: Sparse,
    #[serde(rename = "currentSourceURL")]
    pub current_source_url: Sparse,
}

impl Nodes {
    pub fn parent(&self, index: usize) -> Option<usize> {
        usize::try_from(self.parent_index[index]).ok()
    }

    pub fn is_element(&self, index: usize) -> bool {
        self.node_type[index] == 1
    }
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub index: Vec<usize>,
    #[serde(default)]
    pub value: Vec<isize>,
}

impl Sparse {
    pub fn get(&self, node: usize) -> Option<isize> {
        self.index.binary_search(&node).ok().map(|at| self.value.get(at).copied().unwrap_or(-1))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layout {
    pub node_index: Vec<usize>,
    pub styles: Vec<Vec<isize>>,
    pub bounds: Vec<[f64; 4]>,
    pub text: Vec<isize>,
    pub paint_orders: Vec<u32>,
    pub stacking_contexts: Sparse,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TextBoxes {
    pub layout_index: Vec<usize>,
    pub bounds: Vec<[f64; 4]>,
}
