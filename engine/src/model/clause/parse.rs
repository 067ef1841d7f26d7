//! Reading the text form of a clause.

use super::scanner::{ARROWS, Scanner, ends_with_quote, nearest};
use super::{ClauseError, Primitive, Selection, Tolerance};
use crate::model::bounded::{UpTo, quoted};
use crate::model::css::{Colour, PropertyName, property_names};
use crate::model::geometry::{DEFAULT_TOLERANCE_PX, Measure};
use crate::model::name::Glob;
use crate::model::target::TargetName;

const ELEMENT_VERBS: [&str; 15] = [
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
    "color",
    "text",
];
const PAGE_VERBS: [&str; 4] = ["fits-viewport", "scrolls", "color", "text"];
const COMMON_VERBS: [&str; 7] = ["unchanged", "reflow", "restyle", "content", "gains", "loses", "stays"];
const MEASURES: [&str; 4] = ["width", "height", "x", "y"];
const AMOUNT: &str = "an amount like `-30`, `+8` or `= 194`, or `smaller`, `larger` or `unchanged`";
pub(crate) const HOW_TO_NAME_AN_ELEMENT: &str = "any element can be named by a selector in braces, such as `{.card}`";

/// Reads a clause about selectors or some of `targets`, and the scenes that it names with `in`.
pub fn parse_clause(text: &str, targets: &[&TargetName]) -> Result<(Primitive, Option<Glob>), ClauseError> {
    let mut words = text.trim_end().rsplitn(3, ' ');
    let (body, glob) = match (words.next(), words.next(), words.next()) {
        (Some(glob), Some("in"), Some(body)) if !ends_with_quote(glob) => (body, Some(glob)),
        _ => (text, None),
    };
    let mut parser = Parser { input: Scanner::new(body), targets };
    let primitive = parser.clause()?;
    if !parser.input.is_done() {
        let extra = quoted(parser.input.word());
        return Err(parser.input.error(format!("{extra} is one word too many; a clause may end in `in SCENES`")));
    }
    primitive.check().map_err(|problem| ClauseError {
        column: 1,
        problem: problem.replace("`minPx` to be at most `maxPx`", "the smaller bound first"),
    })?;
    let scenes = glob.map(|glob| {
        glob.parse().map_err(|invalid| ClauseError { column: body.chars().count() + 5, problem: format!("{invalid}") })
    });
    Ok((primitive, scenes.transpose()?))
}

struct Parser<'a> {
    input: Scanner<'a>,
    targets: &'a [&'a TargetName],
}

impl Parser<'_> {
    fn clause(&mut self) -> Result<Primitive, ClauseError> {
        let target = if self.has_no_subject() { Selection::page() } else { self.selection(true)? };
        if self.input.eat(".") {
            return self.property(target);
        }
        let verb = self.input.word();
        let verbs = [&COMMON_VERBS[..], if target.is_page() { &PAGE_VERBS } else { &ELEMENT_VERBS }].concat();
        let is_property = MEASURES.contains(&verb) || verb.parse::<PropertyName>().is_ok();
        let is_assigned = self.input.rest().starts_with('=');
        if (is_property && !verbs.contains(&verb)) || (is_assigned && matches!(verb, "text" | "color" | "content")) {
            return Err(self.input.error(format!("a property follows a dot; did you mean `{target}.{verb}`?")));
        }
        if !verbs.contains(&verb) {
            return Err(self.input.unknown(verb, &format!("a word for `{target}`"), &verbs));
        }
        self.after_verb(target, verb)
    }

    /// A replacement may leave out `page`. A target can still be named `color` or `text`.
    fn has_no_subject(&self) -> bool {
        let mut ahead = self.input;
        let first = ahead.word();
        let is_target = self.targets.iter().any(|target| target.as_str().eq_ignore_ascii_case(first));
        let has_arrow = ARROWS.iter().any(|arrow| ahead.rest().contains(arrow));
        let is_replacement = nearest(first, &["color", "text"]).is_some() && has_arrow;
        match ahead.word() {
            "color" | "text" => false,
            _ => is_replacement || (matches!(first, "color" | "text") && !is_target),
        }
    }

    fn selection(&mut self, or_page: bool) -> Result<Selection, ClauseError> {
        if self.input.rest().starts_with('{') {
            return self.input.selector().map(Selection::Selector);
        }
        let name = self.input.name();
        let page = TargetName::page();
        let known: Vec<_> = self.targets.iter().copied().chain(or_page.then_some(&page)).collect();
        if let Some(target) = known.iter().find(|target| target.as_str().eq_ignore_ascii_case(name)) {
            return Ok(Selection::from(*target));
        }
        let names: Vec<_> = known.iter().map(|target| target.as_str()).collect();
        let mut error = self.input.unknown(name, "a target", &names);
        if name.is_empty() || nearest(name, &names).is_none() {
            error.problem += &format!("; {HOW_TO_NAME_AN_ELEMENT}");
        }
        Err(error)
    }

    fn after_verb(&mut self, target: Selection, verb: &str) -> Result<Primitive, ClauseError> {
        Ok(match verb {
            "unchanged" => Primitive::TargetUnchanged { target },
            "added" | "removed" | "hidden" | "shown" => {
                Primitive::TargetPresence { target, change: self.input.spelt(verb)? }
            }
            "visible" => Primitive::TargetVisible { target },
            "not-clipped" => {
                let axis = Some(self.input.word()).filter(|axis| !axis.is_empty());
                Primitive::TargetNotClipped { target, axis: axis.map(|axis| self.input.spelt(axis)).transpose()? }
            }
            "does-not-overlap" => Primitive::TargetsDoNotOverlap { target_a: target, target_b: self.selection(false)? },
            "wider-than" => Primitive::TargetWiderThan { target_a: target, target_b: self.selection(false)? },
            "follows" => Primitive::TargetFollowsVertically { target_a: target, target_b: self.selection(false)? },
            "fits-inside" => Primitive::TargetFitsInside { target, container: self.selection(false)? },
            "does-not-scroll" => Primitive::TargetDoesNotOwnScroll { target },
            "below-fold" => Primitive::TargetBeginsBelowInitialViewport { target },
            "fits-viewport" => Primitive::DocumentWidthFitsViewport {},
            "scrolls" => Primitive::ScrollOwnerIsDocument {},
            "stays" => {
                let relationship = self.input.word();
                let relationship_kind = self.input.spelt(relationship)?;
                let related_target = (!target.is_page()).then(|| self.selection(false)).transpose()?;
                Primitive::RelationshipUnchanged {
                    relationship_kind,
                    subject_target: related_target.is_some().then_some(target),
                    related_target,
                }
            }
            "color" => {
                let from = self.colour()?;
                self.input.arrow("color #2563eb -> #7c3aed")?;
                Primitive::ColorReplaced { target, from, to: self.colour()? }
            }
            "text" => {
                let from = self.input.phrase()?;
                self.input.arrow("text 'Sign in' -> 'Log in'")?;
                Primitive::TextReplaced { target, from, to: self.input.phrase()? }
            }
            "gains" => Primitive::TargetGains { target, text: self.input.phrase()? },
            "loses" => Primitive::TargetLoses { target, text: self.input.phrase()? },
            aspect => Primitive::TargetChanges { target, aspect: self.input.spelt(aspect)? },
        })
    }

    fn colour(&mut self) -> Result<Colour, ClauseError> {
        let length = |rest: &str| {
            let end_of_word = rest.find(|c: char| c.is_whitespace() || "(-→".contains(c))?;
            if rest[end_of_word..].starts_with('(') { Some(rest.find(')')? + 1) } else { Some(end_of_word) }
        };
        self.input.take(length).parse().map_err(|invalid| self.input.error(invalid))
    }

    fn property(&mut self, target: Selection) -> Result<Primitive, ClauseError> {
        let name = self.input.name();
        let own: &[&str] = if target.is_page() { &[] } else { &["width", "height", "x", "y", "text"] };
        if name == "text" && own.contains(&name) {
            if !self.input.eat("=") {
                self.input.word();
                return Err(self.input.error(format!("expected `= 'TEXT'`; for any text, say `{target} content`")));
            }
            return Ok(Primitive::TextBecomes { target, text: self.input.phrase()? });
        }
        if own.contains(&name) && !(name.len() > 1 && self.assigns_other_than_pixels()) {
            return self.measure(target, self.input.spelt(name)?);
        }
        let known = || own.iter().copied().chain(["color", "padding"]).chain(property_names()).collect::<Vec<_>>();
        let unknown = |_| self.input.unknown(name, &format!("a property of `{target}`"), &known());
        let property = name.parse().map_err(unknown)?;
        let assigned = self.input.eat("=");
        let value = self.input.take(|_| None).trim_end().trim_end_matches(';');
        match value.parse() {
            Ok(_) if value.contains("var(") => {
                Err(self.input.error("a capture holds no variables; write the value that it stands for"))
            }
            Ok(parsed) if assigned && !value.starts_with("in ") => {
                Ok(Primitive::StyleBecomes { target, property, value: parsed })
            }
            _ => Err(self.input.error(format!("expected `= VALUE`; for any change of style, say `{target} restyle`"))),
        }
    }

    /// `width = 194` is about a box, and `width = 50%` is about a style.
    fn assigns_other_than_pixels(&self) -> bool {
        let mut ahead = self.input;
        if !ahead.eat("=") {
            return false;
        }
        if ["auto", "calc(", "min", "max", "fit-content", "clamp("].iter().any(|word| ahead.eat(word)) {
            return true;
        }
        ahead.number().is_ok() && matches!(ahead.rest().trim_end(), "%" | "rem" | "em" | "vw" | "vh" | "ch")
    }

    fn measure(&mut self, target: Selection, property: Measure) -> Result<Primitive, ClauseError> {
        if self.input.eat("=") {
            let value_px = self.input.number()?;
            return Ok(Primitive::PropertyBecomes { target, property, value_px, tolerance_px: self.margin()? });
        }
        if self.input.rest().starts_with(['+', '-', '−']) {
            let delta_px = self.input.number()?;
            return Ok(Primitive::PropertyChangesBy { target, property, delta_px, tolerance_px: self.margin()? });
        }
        if property == Measure::Width
            && let Some([min_px, max_px]) = self.bounds()?
        {
            return Ok(Primitive::TargetWidthWithinBound { target, min_px, max_px });
        }
        let minimum = |input: &mut Scanner| input.eat("by").then(|| input.number()).transpose();
        match self.input.word() {
            "larger" => {
                Ok(Primitive::PropertyIncreases { target, property, minimum_delta_px: minimum(&mut self.input)? })
            }
            "smaller" => {
                Ok(Primitive::PropertyDecreases { target, property, minimum_delta_px: minimum(&mut self.input)? })
            }
            "changes" => Ok(Primitive::PropertyChanges { target, property }),
            "unchanged" => {
                let tolerance = match self.margin()? {
                    amount if self.input.eat("%") => Tolerance::Percent { amount },
                    amount if amount.get() == 0.0 => Tolerance::Exact {},
                    amount => Tolerance::AbsolutePx { amount },
                };
                Ok(Primitive::PropertyUnchangedWithinTolerance { target, property, tolerance })
            }
            other if other.starts_with(char::is_alphabetic) => {
                Err(self.input.unknown(other, "a change", &["smaller", "larger", "changes", "unchanged"]))
            }
            _ => Err(self.input.error(format!("expected {AMOUNT}"))),
        }
    }

    fn bounds(&mut self) -> Result<Option<[Option<f64>; 2]>, ClauseError> {
        let input = &mut self.input;
        Ok(if input.eat(">=") {
            Some([Some(input.number()?), None])
        } else if input.eat("<=") {
            Some([None, Some(input.number()?)])
        } else if input.rest().contains("..") {
            let min = input.number()?;
            input.eat("..");
            Some([Some(min), Some(input.number()?)])
        } else {
            None
        })
    }

    fn margin(&mut self) -> Result<UpTo<100>, ClauseError> {
        if !["±", "+-", "+/-"].iter().any(|sign| self.input.eat(sign)) {
            return Ok(UpTo::clamped(DEFAULT_TOLERANCE_PX));
        }
        self.input.number()?.try_into().map_err(|invalid| self.input.error(invalid))
    }
}
