//! The elements that a clause names.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::bounded::Invalid;
use crate::model::css::CssSelector;
use crate::model::target::TargetName;

/// A target, or all that a selector matches. It is written as the target's name, or as the selector in braces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Selection {
    Target(TargetName),
    Selector(CssSelector),
}

inline_schema!(Selection, |_| {
    "type": "string", "minLength": 1, "$comment": "a target's name, or a CSS selector in braces"
});

impl Selection {
    pub(crate) fn page() -> Self {
        Self::Target(TargetName::page())
    }

    pub(crate) fn is_page(&self) -> bool {
        self.target().is_some_and(TargetName::is_page)
    }

    pub(crate) fn target(&self) -> Option<&TargetName> {
        match self {
            Self::Target(name) => Some(name),
            Self::Selector(_) => None,
        }
    }
}

impl From<&TargetName> for Selection {
    fn from(name: &TargetName) -> Self {
        Self::Target(name.clone())
    }
}

impl TryFrom<String> for Selection {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        match text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            Some(selector) => CssSelector::parse(selector)
                .map(Self::Selector)
                .map_err(|(_, problem)| Invalid::text(&text, format!("a selector in braces, but {problem}"))),
            None => text.try_into().map(Self::Target),
        }
    }
}

impl From<Selection> for String {
    fn from(selection: Selection) -> Self {
        selection.to_string()
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Target(name) => name.fmt(f),
            Self::Selector(selector) => write!(f, "{{{selector}}}"),
        }
    }
}
