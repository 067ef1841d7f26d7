//! How the machine and the browser of a capture draw things. It is measured, and nothing in a page can alter it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Only what the page uses is measured, so a font or an element that it does not have is no difference.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Platform {
    /// Its build and its version, such as `HeadlessChrome/156.0.8078.73`.
    pub browser: String,
    /// A digest of a sample text as the machine's own fonts draw it, by the font and the sample.
    pub fonts: BTreeMap<String, String>,
    /// The browser's own styles for a kind of element, by names such as `button font-family`.
    pub defaults: BTreeMap<String, String>,
}

impl Platform {
    /// Whether the two are known to draw a page in different ways.
    pub fn differs_from(&self, other: &Self) -> bool {
        self.browser != other.browser || self.has_other_fonts_than(other) || disagree(&self.defaults, &other.defaults)
    }

    pub(crate) fn has_other_fonts_than(&self, other: &Self) -> bool {
        disagree(&self.fonts, &other.fonts)
    }
}

fn disagree(one: &BTreeMap<String, String>, other: &BTreeMap<String, String>) -> bool {
    one.iter().any(|(key, value)| other.get(key).is_some_and(|known| known != value))
}
