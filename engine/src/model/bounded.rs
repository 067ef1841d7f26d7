//! Strings and numbers that are known to lie within their limits.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A value outside its type's limits, worded as serde words its own.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("invalid value: {found}, expected {expected}")]
pub struct Invalid {
    found: String,
    expected: String,
}

impl Invalid {
    pub(crate) fn new(found: impl fmt::Display, expected: impl Into<String>) -> Self {
        Self { found: found.to_string(), expected: expected.into() }
    }

    pub(crate) fn text(found: &str, expected: impl Into<String>) -> Self {
        Self::new(quoted(found), expected)
    }
}

/// `text` in quotes, with control characters escaped and a long tail cut.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 60;
    match text.char_indices().nth(SHOWN) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// At most `most` characters of `text`, the last of them `…` if it was longer.
pub fn shortened(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_some() { text.chars().take(most - 1).chain(['…']).collect() } else { text.into() }
}

/// A length for people: at most two decimals, and none for a whole number.
pub fn px(value: f64) -> f64 {
    (value * 100.0).round() / 100.0 + 0.0 // Adding zero turns -0 into 0.
}

/// Whether `text` has 1 to `max` characters, each an ASCII letter, a digit or one of `extra`.
#[inline]
pub(crate) fn is_word(text: &str, max: usize, extra: &str) -> bool {
    // `|` and not `||`: ids are random, so a branch for each kind of character would be guessed wrong.
    let is_allowed = |c: u8| c.is_ascii_digit() | (c | 0x20).is_ascii_lowercase() | extra.as_bytes().contains(&c);
    (1..=max).contains(&text.len()) && text.bytes().fold(true, |all, c| all & is_allowed(c))
}

/// A string of `MIN` to `MAX` UTF-16 code units.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Text<const MIN: usize, const MAX: usize>(String);

inline_schema!(Text<const MIN: usize, const MAX: usize>, |_| { "type": "string", "minLength": MIN, "maxLength": MAX });

impl<const MIN: usize, const MAX: usize> Text<MIN, MAX> {
    /// The text as it was given.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl<const MIN: usize, const MAX: usize> TryFrom<String> for Text<MIN, MAX> {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        if (MIN..=MAX).contains(&text.encode_utf16().count()) {
            Ok(Self(text))
        } else {
            Err(Invalid::text(&text, format!("{MIN} to {MAX} characters")))
        }
    }
}

impl<const MIN: usize, const MAX: usize> std::str::FromStr for Text<MIN, MAX> {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        text.to_owned().try_into()
    }
}

impl<const MIN: usize, const MAX: usize> fmt::Display for Text<MIN, MAX> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

text_type!(
    /// Any string but the empty one.
    #[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
    NonEmpty,
    "a non-empty string",
    |text| !text.is_empty()
);

impl NonEmpty {
    /// Text that the engine composed around a fixed, non-empty part.
    pub(crate) fn composed(text: impl Into<String>) -> Self {
        let text = text.into();
        debug_assert!(!text.is_empty());
        Self(text)
    }
}

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Int<const MIN: i32, const MAX: i32>(i32);

inline_schema!(Int<const MIN: i32, const MAX: i32>, |_| { "type": "integer", "minimum": MIN, "maximum": MAX });

impl<const MIN: i32, const MAX: i32> Int<MIN, MAX> {
    /// The nearest value within the limits.
    pub fn clamped(value: i32) -> Self {
        Self(value.clamp(MIN, MAX))
    }

    /// The number, from `MIN` to `MAX`.
    pub fn get(self) -> i32 {
        self.0
    }
}

impl<const MIN: i32, const MAX: i32> TryFrom<serde_json::Value> for Int<MIN, MAX> {
    type Error = Invalid;

    fn try_from(value: serde_json::Value) -> Result<Self, Invalid> {
        match value.as_f64() {
            Some(n) if n.fract() == 0.0 && (f64::from(MIN)..=f64::from(MAX)).contains(&n) => Ok(Self(n as i32)),
            _ => Err(Invalid::new(value, format!("a whole number from {MIN} to {MAX}"))),
        }
    }
}

impl<const MIN: i32, const MAX: i32> fmt::Display for Int<MIN, MAX> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A number from zero to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct UpTo<const MAX: u32>(f64);

inline_schema!(UpTo<const MAX: u32>, |_| { "type": "number", "minimum": 0, "maximum": MAX });

impl<const MAX: u32> UpTo<MAX> {
    /// The nearest value within the limits.
    pub(crate) fn clamped(value: f64) -> Self {
        Self(value.clamp(0.0, MAX.into()))
    }

    pub(crate) fn get(self) -> f64 {
        self.0
    }
}

impl<const MAX: u32> TryFrom<f64> for UpTo<MAX> {
    type Error = Invalid;

    fn try_from(value: f64) -> Result<Self, Invalid> {
        if (0.0..=MAX.into()).contains(&value) {
            Ok(Self(value))
        } else {
            Err(Invalid::new(value, format!("a number from 0 to {MAX}")))
        }
    }
}

/// The first few items, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    const SHOWN: usize = 8;
    let mut items = items.into_iter();
    let shown = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// `1 scene`, `2 scenes`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `text` as one word of a shell command, safe to paste.
pub(crate) fn shell_word(text: &str) -> String {
    if text.contains(['"', '$', '`', '\\', '!']) {
        format!("'{}'", text.replace('\'', r"'\''"))
    } else {
        format!("\"{text}\"")
    }
}
