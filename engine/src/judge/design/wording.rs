//! The short text form of a requirement, and of its result.

use std::fmt;

use serde::de::DeserializeOwned;

use super::{Requirement, RequirementResult, Subject, Tolerance};
use crate::model::bounded::{UpTo, px, quoted};
use crate::model::contract::Category;

const FORMS: &str = "expected a form like `hero.width ±2`, `nav vertical-gap hero ±5%` or `nav left-of hero`";

/// Reads `hero.width ±2`, `nav vertical-gap hero +-5%`, `logo.x exact` or `nav left-of hero`.
pub fn parse_requirement(text: &str, category: Category) -> Result<Requirement, String> {
    let (body, tolerance) = match text.split_once('±').or_else(|| text.split_once("+-")) {
        Some((body, amount)) => (body, Some(tolerance(amount.trim())?)),
        None => text.trim_end().strip_suffix(" exact").map_or((text, None), |body| (body, Some(Tolerance::Exact {}))),
    };
    let id = |word: &str| word.parse().map_err(|invalid| format!("{invalid}"));
    let subject = match body.split_whitespace().collect::<Vec<_>>()[..] {
        [word] => {
            let (region, property) = word.split_once('.').ok_or(FORMS)?;
            Subject::Property { region: id(region)?, property: one_of(property)? }
        }
        [a, verb, b] if verb.ends_with("-gap") || verb.ends_with("-delta") => {
            Subject::Measurement { subject_region: id(a)?, related_region: id(b)?, measurement: one_of(verb)? }
        }
        [a, verb, b] => {
            Subject::Relationship { subject_region: id(a)?, related_region: id(b)?, relationship: one_of(verb)? }
        }
        _ => return Err(FORMS.into()),
    };
    let requirement = Requirement { category, expected_dependent_mode: None, subject, tolerance };
    requirement.check().map_err(|problem| format!("{problem}; {FORMS}"))?;
    Ok(requirement)
}

fn tolerance(text: &str) -> Result<Tolerance, String> {
    let (number, percent) =
        text.strip_suffix('%').map_or((text.trim_end_matches("px"), false), |number| (number, true));
    let amount = number.trim().parse::<f64>().ok().and_then(|amount| UpTo::try_from(amount).ok());
    let amount = amount.ok_or_else(|| format!("expected a tolerance from 0 to 100, found {}", quoted(text)))?;
    Ok(if percent { Tolerance::Percent { amount } } else { Tolerance::AbsoluteReferencePx { amount } })
}

/// The error lists the words that would do.
fn one_of<T: DeserializeOwned>(word: &str) -> Result<T, String> {
    T::deserialize(serde_json::Value::from(word)).map_err(|error| error.to_string().replace("variant", "word"))
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Property { region, property } => write!(f, "{region}.{property}"),
            Self::Relationship { subject_region: a, related_region: b, relationship } => {
                write!(f, "{a} {relationship} {b}")
            }
            Self::Measurement { subject_region: a, related_region: b, measurement } => {
                write!(f, "{a} {measurement} {b}")
            }
        }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = &self.subject;
        match self.tolerance {
            None => write!(f, "{subject}"),
            Some(Tolerance::Exact {}) => write!(f, "{subject} exact"),
            Some(Tolerance::AbsoluteReferencePx { amount }) => write!(f, "{subject} ±{}", amount.get()),
            Some(Tolerance::Percent { amount }) => write!(f, "{subject} ±{}%", amount.get()),
        }
    }
}

/// `hero.width: design 424, page 410, off by -14, allowed 2`.
impl fmt::Display for RequirementResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.subject)?;
        if let (Some(design), Some(raw), Some(page), Some(delta), Some(tolerance)) =
            (self.reference_value, self.candidate_raw_value, self.candidate_value, self.delta, self.tolerance)
        {
            let allowed = tolerance.allowance(design);
            // Rounding must not make a miss look like a hit.
            let hidden = delta.abs() > allowed && px(delta).abs() <= px(allowed);
            let [design, page, delta, allowed] = [design, page, delta, allowed].map(|n| if hidden { n } else { px(n) });
            let sign = if delta > 0.0 { "+" } else { "" };
            write!(f, "design {design}, page {page}, off by {sign}{delta}, allowed {allowed}")?;
            if px(raw) != px(page) {
                write!(f, " (image pixels; the page has {} CSS px)", px(raw))?;
            }
            return Ok(());
        }
        match self.expected_relationship.zip(self.actual_relationship) {
            Some((design, page)) => write!(f, "design {design}, page {page}"),
            None => f.write_str(self.detail.as_deref().unwrap_or_default()),
        }
    }
}
