//! What a snapshot of version 1.1.0 holds beyond boxes and resolved styles.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Bounds;

/// All the content of a box that scrolls. The picture of the whole page shows it below the document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pane {
    pub node: usize,
    /// Where that content lies among the boxes of the nodes.
    pub content: Bounds,
    /// Where the picture shows it.
    pub shown: Bounds,
}

/// What the page itself sets on an element. Most elements share theirs with others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OwnStyle {
    /// Each longhand that a rule, the `style` attribute or an animation sets, with its computed value before layout
    /// resolves it: `70%`, `auto`, `1fr`. An attribute that styles the element is named like `[colspan]`, and a
    /// property of a pseudo-element without a box like `::placeholder color`.
    pub values: BTreeMap<String, String>,
    /// The sizes and places that the `style` attribute gives in pixels, which is how scripts write them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inline: Vec<String>,
    /// What the page declares for each longhand that it gives in a unit of the font, such as `60ch`.
    #[serde(rename = "byFont", skip_serializing_if = "BTreeMap::is_empty")]
    pub by_font: BTreeMap<String, String>,
    /// The longhands that use a custom property which some `style` attribute gives in pixels.
    #[serde(rename = "byVariable", skip_serializing_if = "Vec::is_empty")]
    pub by_variable: Vec<String>,
}

/// What a canvas or an SVG shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drawing {
    /// A selector that finds it when the page is loaded again. It is empty inside a shadow root or a frame.
    pub path: String,
    /// Of a canvas's pixels or an SVG's shapes, if those can be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// The digest when the page was loaded again, with the drawing's container held at its size in the baseline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held: Option<String>,
    /// The digest when the page was loaded again, with a code drawn in place of each text. Fonts play no part in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fontless: Option<String>,
}

/// The signs that a page is broken although it loaded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Faults {
    /// The first line of each error that no script caught, in the order in which they were thrown.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
    /// The paths on the page's own origin that could not be loaded.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub failed_requests: BTreeSet<String>,
    /// What the dev server's overlay says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compile_error: Option<String>,
}

impl Faults {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
