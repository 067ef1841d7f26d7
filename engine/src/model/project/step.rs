//! What a capture does to a page before it looks.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::bounded::{Int, is_word, quoted};
use crate::model::id::Digest;
use crate::model::target::Selector;

/// One thing to do to a page before it is captured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Step {
    /// Scrolls to the element, waits until nothing covers it, and clicks it.
    Click(Selector),
    /// Scrolls to the element, waits until nothing covers it, and moves the mouse onto it.
    Hover(Selector),
    /// Gives the element the focus, as the keyboard would.
    Focus(Selector),
    /// Replaces the field's content.
    Type { selector: Selector, text: Input },
    /// Presses a key. It may also be `Space`, `Backspace`, `Delete`, `Home`, `End`, `PageUp`, `PageDown` or any arrow.
    Press(Key),
    /// Chooses an option by its value or its label.
    Select { selector: Selector, value: Input },
    /// Scrolls an element into view, or the page to a position.
    Scroll(Scroll),
    /// Waits until a matching element is visible.
    WaitFor(Selector),
}

/// Where a step scrolls to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a selector, or a position like {\"y\": 800}")]
pub enum Scroll {
    /// The selector of the element.
    IntoView(Selector),
    /// A position of the page, in pixels.
    To {
        #[serde(skip_serializing_if = "Option::is_none")]
        x: Option<Int<-1_000_000, 1_000_000>>,
        y: Int<0, 1_000_000>,
    },
}

text_type!(
    /// The name of an environment variable.
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    Variable,
    "the name of an environment variable",
    |text| is_word(text, 200, "_")
);

/// Text for the page. A secret is given as the variable that holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a string, or {\"env\": \"NAME\"} for a secret")]
pub enum Input {
    /// The text itself. The log records only its digest.
    Literal(String),
    /// The environment variable that holds a secret. The log records only its name.
    Secret { env: Variable },
}

impl Input {
    /// Enough to tell whether it has changed.
    pub(super) fn recorded(&self) -> Self {
        const PREFIX: &str = "blake3:";
        match self {
            Self::Literal(text) if text.strip_prefix(PREFIX).is_none_or(|rest| rest.parse::<Digest>().is_err()) => {
                Self::Literal(format!("{PREFIX}{}", Digest::of(text.as_bytes())))
            }
            Self::Literal(_) | Self::Secret { .. } => self.clone(),
        }
    }

    /// The variable that holds it, if it is a secret.
    pub(crate) fn variable(&self) -> Option<&Variable> {
        match self {
            Self::Literal(_) => None,
            Self::Secret { env } => Some(env),
        }
    }
}

const MODIFIERS: [&str; 4] = ["Alt", "Control", "Meta", "Shift"];
/// Each with its Windows virtual-key code, on which Chromium bases a key's default action.
const NAMED_KEYS: [(&str, u32); 14] = [
    ("Backspace", 8),
    ("Tab", 9),
    ("Enter", 13),
    ("Escape", 27),
    ("Space", 32),
    ("PageUp", 33),
    ("PageDown", 34),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
    ("Delete", 46),
];

text_type!(
    /// A key to press, with the modifiers to hold.
    #[derive(PartialEq, Eq)]
    Key,
    "one character or a key such as `Enter`, `Tab`, `Escape` or `ArrowDown`, after any of `Control+`, `Shift+`, `Alt+` and `Meta+`",
    |text| {
        let (_, key) = Key::split(text);
        key.chars().count() == 1 || NAMED_KEYS.iter().any(|(name, _)| *name == key)
    }
);

impl Key {
    fn split(mut text: &str) -> (u32, &str) {
        let mut held = 0;
        while let Some((bit, rest)) = MODIFIERS
            .iter()
            .enumerate()
            .find_map(|(bit, name)| Some((bit, text.strip_prefix(name)?.strip_prefix('+')?)))
        {
            (held, text) = (held | 1 << bit, rest);
        }
        (held, text)
    }

    /// The modifiers as bits (Alt 1, Control 2, Meta 4, Shift 8), the key's name, and its virtual-key code.
    pub fn parts(&self) -> (u32, &str, u32) {
        let (held, key) = Self::split(&self.0);
        let named = NAMED_KEYS.iter().find(|(name, _)| *name == key).map(|(_, code)| *code);
        let plain = key.chars().find(char::is_ascii_alphanumeric).map(|c| c.to_ascii_uppercase().into());
        (held, key, named.or(plain).unwrap_or(0))
    }
}

impl Step {
    /// The text that it types or selects.
    pub fn input(&self) -> Option<&Input> {
        match self {
            Self::Type { text: input, .. } | Self::Select { value: input, .. } => Some(input),
            _ => None,
        }
    }

    pub(super) fn input_mut(&mut self) -> Option<&mut Input> {
        match self {
            Self::Type { text: input, .. } | Self::Select { value: input, .. } => Some(input),
            _ => None,
        }
    }
}

/// Never shows what is typed.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verb, subject) = match self {
            Self::Click(selector) => ("click", selector.as_str()),
            Self::Hover(selector) => ("hover", selector.as_str()),
            Self::Focus(selector) => ("focus", selector.as_str()),
            Self::Type { selector, .. } => ("type", selector.as_str()),
            Self::Press(key) => ("press", key.as_str()),
            Self::Select { selector, .. } => ("select", selector.as_str()),
            Self::Scroll(Scroll::IntoView(selector)) => ("scroll", selector.as_str()),
            Self::Scroll(Scroll::To { y, .. }) => return write!(f, "scroll to {y}"),
            Self::WaitFor(selector) => ("waitFor", selector.as_str()),
        };
        write!(f, "{verb} {}", quoted(subject))
    }
}
