//! Cutting the text of a clause into its words, and saying where it goes wrong.

use std::fmt::Display;

use serde::de::DeserializeOwned;

use super::Phrase;
use crate::model::bounded::{listed, quoted};
use crate::model::css::CssSelector;

/// Editors and ticket systems turn straight quotes into curly ones.
const QUOTES: [(char, char); 4] = [('\'', '\''), ('"', '"'), ('‘', '’'), ('“', '”')];
pub(super) const ARROWS: [&str; 2] = ["->", "→"];

/// What is wrong with a typed clause. The column counts characters, from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at column {column}, {problem}")]
pub struct ClauseError {
    pub column: usize,
    pub problem: String,
}

pub(super) fn ends_with_quote(text: &str) -> bool {
    QUOTES.iter().any(|(_, closer)| text.ends_with(*closer))
}

/// The known word that `found` may be a slip for.
pub(super) fn nearest<'a>(found: &str, known: &[&'a str]) -> Option<&'a str> {
    let lower = found.to_lowercase();
    let most_slips = found.chars().count().div_ceil(3);
    let distance = |word: &&str| strsim::damerau_levenshtein(&lower, &word.to_lowercase());
    let is_near = |word: &&str| {
        let has_a_like_length = word.chars().count().abs_diff(lower.chars().count()) <= most_slips;
        (has_a_like_length && distance(word) <= most_slips) || (found.len() > 3 && word.starts_with(found))
    };
    known.iter().copied().filter(is_near).min_by_key(distance)
}

#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    /// The offset of what is still to be read.
    at: usize,
    /// Where the last word began, which is where an error points.
    word_start: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, word_start: 0 }
    }

    pub fn error(&self, problem: impl Display) -> ClauseError {
        ClauseError { column: self.text[..self.word_start].chars().count() + 1, problem: problem.to_string() }
    }

    /// Says what `found` should have been, and which of the `known` words is nearest.
    pub fn unknown(&self, found: &str, what: &str, known: &[&str]) -> ClauseError {
        self.error(match nearest(found, known) {
            _ if found.is_empty() => format!("expected {what}: {}", listed(known)),
            Some(nearest) => format!("{} is not {what}; did you mean `{nearest}`?", quoted(found)),
            // All the targets, or all the verbs. The properties are too many.
            None if known.len() <= 25 => {
                format!("{} is not {what}; expected one of {}", quoted(found), known.join(", "))
            }
            None => format!("{} is not {what}; expected one of {}", quoted(found), listed(known)),
        })
    }

    pub fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    pub fn is_done(&mut self) -> bool {
        self.rest().is_empty()
    }

    /// Takes as many bytes as `length` says, or else all the rest.
    pub fn take(&mut self, length: impl Fn(&str) -> Option<usize>) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..length(rest).unwrap_or(rest.len())];
        self.word_start = self.at;
        self.at += taken.len();
        taken
    }

    pub fn word(&mut self) -> &'a str {
        self.take(|rest| rest.find(char::is_whitespace))
    }

    pub fn name(&mut self) -> &'a str {
        self.take(|rest| rest.find(|c: char| !c.is_alphanumeric() && !"-_".contains(c)))
    }

    pub fn eat(&mut self, sign: &str) -> bool {
        let found = self.rest().starts_with(sign);
        if found {
            self.at += sign.len();
        }
        found
    }

    pub fn arrow(&mut self, example: &str) -> Result<(), ClauseError> {
        if ARROWS.iter().any(|arrow| self.eat(arrow)) {
            return Ok(());
        }
        self.word();
        Err(self.error(format!("expected `->`, as in `{example}`")))
    }

    /// A word that is the JSON spelling of a value.
    pub fn spelt<T: DeserializeOwned>(&self, word: &str) -> Result<T, ClauseError> {
        serde_json::from_value(word.into())
            .map_err(|error| self.error(error.to_string().replace("unknown variant", "unknown word")))
    }

    /// A number of pixels, with or without `px`.
    pub fn number(&mut self) -> Result<f64, ClauseError> {
        let ends = |rest: &str| {
            rest.char_indices()
                .skip(1)
                .find(|&(at, c)| !c.is_ascii_digit() && (c != '.' || rest[at..].starts_with("..")))
                .map(|(at, _)| at)
        };
        let digits = self.take(ends);
        let number = digits.replace('−', "-").parse().ok().filter(|number: &f64| number.abs() < 1e7);
        self.eat("px");
        number.ok_or_else(|| self.error("expected a number of pixels"))
    }

    /// A selector in braces.
    pub fn selector(&mut self) -> Result<CssSelector, ClauseError> {
        let Some(length) = length_of_braces(self.rest()) else {
            self.word();
            return Err(self.error("this selector has no closing `}`"));
        };
        let braces = self.take(|_| Some(length));
        CssSelector::parse(&braces[1..length - 1]).map_err(|(offset, problem)| {
            self.word_start += 1 + offset;
            self.error(problem)
        })
    }

    /// A text in quotes. It ends at the quote that the clause's end or an arrow follows, so it may hold others.
    pub fn phrase(&mut self) -> Result<Phrase, ClauseError> {
        let rest = self.rest();
        let Some((opener, closer)) = QUOTES.into_iter().find(|(opener, _)| rest.starts_with(*opener)) else {
            self.word();
            return Err(self.error("expected a text in quotes, such as 'Sign in'"));
        };
        let inside = &rest[opener.len_utf8()..];
        let is_last = |at: &usize| {
            let following = inside[at + closer.len_utf8()..].trim_start();
            following.is_empty() || ARROWS.iter().any(|arrow| following.starts_with(arrow))
        };
        let end = inside.match_indices(closer).map(|(at, _)| at).find(is_last);
        self.take(|_| Some(opener.len_utf8() + end? + closer.len_utf8()));
        let end =
            end.ok_or_else(|| self.error(format!("expected this text to end in {closer}, before `->` or the end")))?;
        inside[..end].split_whitespace().collect::<Vec<_>>().join(" ").parse().map_err(|invalid| self.error(invalid))
    }
}

/// Up to and including the first `}` that is neither escaped nor in quotes.
fn length_of_braces(text: &str) -> Option<usize> {
    let mut quote = None;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match (character, quote) {
            ('\\', _) => drop(characters.next()),
            ('}', None) => return Some(at + 1),
            ('"' | '\'', None) => quote = Some(character),
            _ if quote == Some(character) => quote = None,
            _ => {}
        }
    }
    None
}
