//! Reading the text form of a clause.

use std::fmt::Display;

use serde::de::DeserializeOwned;

use super::{Primitive, Tolerance};
use crate::model::bounded::{UpTo, listed, quoted};
use crate::model::geometry::{DEFAULT_TOLERANCE_PX, Measure};
use crate::model::name::Glob;
use crate::model::snapshot::PROPERTIES;
use crate::model::target::TargetName;

const TARGET_VERBS: [&str; 18] = [
    "unchanged",
    "reflow",
    "restyle",
    "content",
    "overlay",
    "added",
    "removed",
    "hidden",
    "shown",
    "visible",
    "not-clipped",
    "does-not-overlap",
    "wider-than",
    "follows",
    "fits-inside",
    "does-not-scroll",
    "below-fold",
    "stays",
];
const PAGE_VERBS: [&str; 7] = ["unchanged", "reflow", "restyle", "content", "fits-viewport", "scrolls", "stays"];
const MEASURES: [&str; 4] = ["width", "height", "x", "y"];
const AMOUNT: &str = "an amount like `-30`, `+8` or `= 194`, or `smaller`, `larger` or `unchanged`";
pub(crate) const HOW_TO_NAME_A_TARGET: &str =
    "to name one that is on the page, add it to the config's `targets`, and run `check` and `approve` before the edit";

/// What is wrong with a typed clause. The column counts characters, from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at column {column}, {problem}")]
pub struct ClauseError {
    pub column: usize,
    pub problem: String,
}

/// Reads a clause about some of `targets`, and the scenes that it names with `in`.
pub fn parse_clause(text: &str, targets: &[&TargetName]) -> Result<(Primitive, Option<Glob>), ClauseError> {
    let mut words = text.trim_end().rsplitn(3, ' ');
    let (body, glob) = match (words.next(), words.next(), words.next()) {
        (Some(glob), Some("in"), Some(body)) => (body, Some(glob)),
        _ => (text, None),
    };
    let mut parser = Parser { text: body, at: 0, word_start: 0, targets };
    let primitive = parser.clause()?;
    if !parser.is_done() {
        let extra = parser.word();
        return Err(parser.error(format!("{} is one word too many; a clause may end in `in SCENES`", quoted(extra))));
    }
    parser.word_start = 0;
    primitive
        .check()
        .map_err(|problem| parser.error(problem.replace("`minPx` to be at most `maxPx`", "the smaller bound first")))?;
    let scenes = glob.map(|glob| {
        glob.parse().map_err(|invalid| ClauseError { column: body.chars().count() + 5, problem: format!("{invalid}") })
    });
    Ok((primitive, scenes.transpose()?))
}

/// The known word that `found` may be a slip for.
fn nearest<'a>(found: &str, known: &[&'a str]) -> Option<&'a str> {
    let distance = |word: &&&str| {
        strsim::damerau_levenshtein(&found.to_lowercase().chars().take(80).collect::<String>(), &word.to_lowercase())
    };
    let near = |word: &&&str| {
        distance(word) <= found.chars().count().div_ceil(3) || (found.len() > 3 && word.starts_with(found))
    };
    known.iter().filter(near).min_by_key(distance).copied()
}

struct Parser<'a> {
    text: &'a str,
    /// The offset of what is still to be read.
    at: usize,
    /// Where the last word began, which is where an error points.
    word_start: usize,
    targets: &'a [&'a TargetName],
}

impl<'a> Parser<'a> {
    fn error(&self, problem: impl Display) -> ClauseError {
        ClauseError { column: self.text[..self.word_start].chars().count() + 1, problem: problem.to_string() }
    }

    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn is_done(&mut self) -> bool {
        self.rest().is_empty()
    }

    fn take(&mut self, length: impl Fn(&str) -> Option<usize>) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..length(rest).unwrap_or(rest.len())];
        self.word_start = self.at;
        self.at += taken.len();
        taken
    }

    fn word(&mut self) -> &'a str {
        self.take(|rest| rest.find(char::is_whitespace))
    }

    fn name(&mut self) -> &'a str {
        self.take(|rest| rest.find(|c: char| !c.is_alphanumeric() && !"-_".contains(c)))
    }

    fn eat(&mut self, sign: &str) -> bool {
        let found = self.rest().starts_with(sign);
        if found {
            self.at += sign.len();
        }
        found
    }

    /// Says what `found` should have been, and which of the `known` words is nearest.
    fn unknown(&self, found: &str, what: &str, known: &[&str]) -> ClauseError {
        self.error(match nearest(found, known) {
            _ if found.is_empty() => format!("expected {what}: {}", listed(known)),
            Some(nearest) => format!("{} is not {what}; did you mean `{nearest}`?", quoted(found)),
            // Up to 20 targets and `page`, or all the verbs. The styles are too many.
            None if known.len() <= 21 => {
                format!("{} is not {what}; expected one of {}", quoted(found), known.join(", "))
            }
            None => format!("{} is not {what}; expected one of {}", quoted(found), listed(known)),
        })
    }

    fn target(&mut self, or_page: bool) -> Result<TargetName, ClauseError> {
        let name = self.name();
        let page = TargetName::page();
        let known: Vec<_> = self.targets.iter().copied().chain(or_page.then_some(&page)).collect();
        let found =
            known.iter().find(|target| target.as_str().eq_ignore_ascii_case(name)).map(|target| (*target).clone());
        found.ok_or_else(|| {
            let names: Vec<_> = known.iter().map(|target| target.as_str()).collect();
            let mut error = self.unknown(name, "a target", &names);
            if !name.is_empty() && nearest(name, &names).is_none() {
                error.problem += &format!("; {HOW_TO_NAME_A_TARGET}");
            }
            error
        })
    }

    /// A word that is the JSON spelling of a value.
    fn spelt<T: DeserializeOwned>(&self, word: &str) -> Result<T, ClauseError> {
        serde_json::from_value(word.into())
            .map_err(|error| self.error(error.to_string().replace("unknown variant", "unknown word")))
    }

    fn clause(&mut self) -> Result<Primitive, ClauseError> {
        let target = self.target(true)?;
        if self.eat(".") {
            return self.property(target);
        }
        let verb = self.word();
        let verbs = if target.is_page() { &PAGE_VERBS[..] } else { &TARGET_VERBS };
        Ok(match verb {
            _ if MEASURES.contains(&verb) || PROPERTIES.iter().any(|property| property.name == verb) => {
                return Err(self.error(format!("a property follows a dot; did you mean `{target}.{verb}`?")));
            }
            _ if !verbs.contains(&verb) => return Err(self.unknown(verb, &format!("a word for `{target}`"), verbs)),
            "unchanged" => Primitive::TargetUnchanged { target },
            "added" | "removed" | "hidden" | "shown" => Primitive::TargetPresence { target, change: self.spelt(verb)? },
            "visible" => Primitive::TargetVisible { target },
            "not-clipped" => {
                let axis = Some(self.word()).filter(|axis| !axis.is_empty());
                Primitive::TargetNotClipped { target, axis: axis.map(|axis| self.spelt(axis)).transpose()? }
            }
            "does-not-overlap" => Primitive::TargetsDoNotOverlap { target_a: target, target_b: self.target(false)? },
            "wider-than" => Primitive::TargetWiderThan { target_a: target, target_b: self.target(false)? },
            "follows" => Primitive::TargetFollowsVertically { target_a: target, target_b: self.target(false)? },
            "fits-inside" => Primitive::TargetFitsInside { target, container: self.target(false)? },
            "does-not-scroll" => Primitive::TargetDoesNotOwnScroll { target },
            "below-fold" => Primitive::TargetBeginsBelowInitialViewport { target },
            "fits-viewport" => Primitive::DocumentWidthFitsViewport {},
            "scrolls" => Primitive::ScrollOwnerIsDocument {},
            "stays" => {
                let relationship = self.word();
                let relationship_kind = self.spelt(relationship)?;
                let related_target = (!target.is_page()).then(|| self.target(false)).transpose()?;
                Primitive::RelationshipUnchanged {
                    relationship_kind,
                    subject_target: related_target.is_some().then_some(target),
                    related_target,
                }
            }
            aspect => Primitive::TargetChanges { target, aspect: self.spelt(aspect)? },
        })
    }

    fn property(&mut self, target: TargetName) -> Result<Primitive, ClauseError> {
        let name = self.name();
        let measures = if target.is_page() { &[][..] } else { &MEASURES };
        if measures.contains(&name) {
            return self.measure(target, self.spelt(name)?);
        }
        let known = || [measures, &PROPERTIES.map(|property| property.name)].concat();
        let property = name.parse().map_err(|_| self.unknown(name, &format!("a property of `{target}`"), &known()))?;
        let assigned = self.eat("=");
        let value = self.take(|_| None).trim_end();
        match value.parse() {
            Ok(parsed) if assigned && !value.starts_with("in ") => {
                Ok(Primitive::StyleBecomes { target, property, value: parsed })
            }
            _ => Err(self.error(format!("expected `= VALUE`; for any change of style, say `{target} restyle`"))),
        }
    }

    fn measure(&mut self, target: TargetName, property: Measure) -> Result<Primitive, ClauseError> {
        if self.eat("=") {
            return Ok(Primitive::PropertyBecomes {
                target,
                property,
                value_px: self.number()?,
                tolerance_px: self.margin()?,
            });
        }
        if self.rest().starts_with(['+', '-', '−']) {
            return Ok(Primitive::PropertyChangesBy {
                target,
                property,
                delta_px: self.number()?,
                tolerance_px: self.margin()?,
            });
        }
        if property == Measure::Width
            && let Some([min_px, max_px]) = self.bounds()?
        {
            return Ok(Primitive::TargetWidthWithinBound { target, min_px, max_px });
        }
        let minimum = |parser: &mut Self| parser.eat("by").then(|| parser.number()).transpose();
        match self.word() {
            "larger" => Ok(Primitive::PropertyIncreases { target, property, minimum_delta_px: minimum(self)? }),
            "smaller" => Ok(Primitive::PropertyDecreases { target, property, minimum_delta_px: minimum(self)? }),
            "changes" => Ok(Primitive::PropertyChanges { target, property }),
            "unchanged" => {
                let tolerance = match self.margin()? {
                    amount if self.eat("%") => Tolerance::Percent { amount },
                    amount if amount.get() == 0.0 => Tolerance::Exact {},
                    amount => Tolerance::AbsolutePx { amount },
                };
                Ok(Primitive::PropertyUnchangedWithinTolerance { target, property, tolerance })
            }
            other if other.starts_with(char::is_alphabetic) => {
                Err(self.unknown(other, "a change", &["smaller", "larger", "changes", "unchanged"]))
            }
            _ => Err(self.error(format!("expected {AMOUNT}"))),
        }
    }

    fn bounds(&mut self) -> Result<Option<[Option<f64>; 2]>, ClauseError> {
        Ok(if self.eat(">=") {
            Some([Some(self.number()?), None])
        } else if self.eat("<=") {
            Some([None, Some(self.number()?)])
        } else if self.rest().contains("..") {
            let min = self.number()?;
            self.eat("..");
            Some([Some(min), Some(self.number()?)])
        } else {
            None
        })
    }

    fn margin(&mut self) -> Result<UpTo<100>, ClauseError> {
        if !(self.eat("±") || self.eat("+-") || self.eat("+/-")) {
            return Ok(UpTo::clamped(DEFAULT_TOLERANCE_PX));
        }
        self.number()?.try_into().map_err(|invalid| self.error(invalid))
    }

    /// A number of pixels, with or without `px`.
    fn number(&mut self) -> Result<f64, ClauseError> {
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
}
