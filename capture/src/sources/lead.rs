//! What a page tells of the source of a style or an element.

use serde::{Deserialize, Serialize};

/// A place where an edit may have been made. The page knows no project, so its file is still to be found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lead {
    /// A file's path or its address, as the page or a source map has it.
    pub address: String,
    /// From 1.
    pub line: Option<usize>,
    /// The rule or the component.
    pub name: Option<String>,
    pub sought: Sought,
}

/// What stands at a lead.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Sought {
    /// A declaration of a style rule, as the browser got it.
    Declaration { selector: String, property: String, value: String },
    /// A tag in a component.
    Component,
    /// The HTML that the server sent.
    Document,
}
