//! The CSS selectors that clauses can hold. They are matched against snapshots, so a verdict needs no browser.

use std::fmt;

use cssparser::ToCss;
use precomputed_hash::PrecomputedHash;
use selectors::parser::{NonTSPseudoClass, ParseRelative, PseudoElement, SelectorParseErrorKind};
use selectors::{SelectorImpl, SelectorList};

const MAX_LENGTH: usize = 500;

/// A valid selector, as it was typed.
#[derive(Clone, Debug)]
pub struct CssSelector {
    text: String,
    pub(crate) parsed: SelectorList<Dialect>,
}

impl CssSelector {
    /// The error says what is wrong, and about how many bytes into `text`.
    pub(crate) fn parse(text: &str) -> Result<Self, (usize, String)> {
        if text.len() > MAX_LENGTH {
            return Err((0, format!("a selector may have at most {MAX_LENGTH} characters")));
        }
        let mut input = cssparser::Parser::new(text);
        match SelectorList::parse(&Dialect, &mut input, ParseRelative::No) {
            Ok(parsed) => Ok(Self { text: text.trim().into(), parsed }),
            Err(error) => Err(match error.kind {
                cssparser::ParseErrorKind::Custom(Problem::Pseudo(name)) => (
                    text.find(&format!(":{name}")).unwrap_or(0),
                    format!("`:{name}` cannot be told from a capture; use tags, classes, attributes and places"),
                ),
                _ => (0, "this is not a valid CSS selector".into()),
            }),
        }
    }
}

impl PartialEq for CssSelector {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Display for CssSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Selectors without namespaces, pseudo-elements, or pseudo-classes about a state such as `:hover`.
#[derive(Clone, Debug)]
pub(crate) struct Dialect;

impl SelectorImpl for Dialect {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Word;
    type Identifier = Word;
    type LocalName = Word;
    type NamespaceUrl = Word;
    type NamespacePrefix = Word;
    type BorrowedNamespaceUrl = Word;
    type BorrowedLocalName = Word;
    type NonTSPseudoClass = Never;
    type PseudoElement = Never;
}

pub(crate) enum Problem {
    Syntax,
    Pseudo(String),
}

impl From<SelectorParseErrorKind> for Problem {
    fn from(_: SelectorParseErrorKind) -> Self {
        Self::Syntax
    }
}

impl selectors::Parser<'_> for Dialect {
    type Impl = Self;
    type Error = Problem;

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    /// A slip inside `:is()` must be an error too.
    fn allow_forgiving_selectors(&self) -> bool {
        false
    }

    fn parse_non_ts_pseudo_class(&self, name: &str) -> Result<Never, cssparser::ParseError<Problem>> {
        Err(cssparser::ParseError::custom(Problem::Pseudo(name.into())))
    }

    fn parse_pseudo_element(&self, name: &str) -> Result<Never, cssparser::ParseError<Problem>> {
        self.parse_non_ts_pseudo_class(name)
    }
}

/// A name or a value in a selector.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Word(pub String);

impl From<&str> for Word {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl ToCss for Word {
    fn to_css<W: fmt::Write>(&self, output: &mut W) -> fmt::Result {
        cssparser::serialize_identifier(&self.0, output)
    }
}

/// Only a Bloom filter would ask for the hash, and none is used.
impl PrecomputedHash for Word {
    fn precomputed_hash(&self) -> u32 {
        0
    }
}

/// A part of the grammar that this dialect lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Never {}

impl ToCss for Never {
    fn to_css<W: fmt::Write>(&self, _: &mut W) -> fmt::Result {
        match *self {}
    }
}

impl PseudoElement for Never {}

impl NonTSPseudoClass for Never {
    fn is_active_or_hover(&self) -> bool {
        match *self {}
    }

    fn is_user_action_state(&self) -> bool {
        match *self {}
    }
}
