//! Named rectangles on a reference image, in its pixels.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::artifact::EvidenceRef;
use crate::model::bounded::{Invalid, is_word, listed};
use crate::model::geometry::{DEFAULT_TOLERANCE_PX, Rect};
use crate::model::relationship::{Relationship, pairs};

const MAX_REGIONS: usize = 20;

text_type!(
    /// A region's name. It never stands for the target of the same name: only a binding does.
    RegionId,
    "1 to 64 letters, digits, `_` or `-`",
    |text| is_word(text, 64, "_-")
);

ignoring_case!(RegionId);

/// A box on an image, in its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rectangle {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rectangle {
    pub(crate) fn rect(self) -> Rect {
        Rect::new(self.x, self.y, self.width, self.height)
    }

    /// Tests that it has an area and lies in a frame of this size, edges included.
    pub(crate) fn within(self, [width, height]: [f64; 2]) -> Result<(), String> {
        if !(self.width > 0.0 && self.height > 0.0) {
            Err(format!("{self} needs a width and a height above 0"))
        } else if !self.rect().fits_inside(&Rect::new(0.0, 0.0, width, height), 0.0) {
            Err(format!("{self} reaches outside the image, which is {width}x{height}"))
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for Rectangle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{} at {},{}", self.width, self.height, self.x, self.y)
    }
}

/// A named part of a design.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Region {
    pub id: RegionId,
    pub rectangle: Rectangle,
}

impl FromStr for Region {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let malformed = || Invalid::text(text, "NAME=X,Y,W,H, like hero=0,80,424,300");
        let (id, numbers) = text.split_once('=').ok_or_else(malformed)?;
        let number = |part: &str| part.trim().parse().ok().filter(|number: &f64| number.is_finite());
        match numbers.split(',').map(number).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[x, y, width, height]) => {
                Ok(Self { id: id.trim().parse()?, rectangle: Rectangle { x, y, width, height } })
            }
            _ => Err(malformed()),
        }
    }
}

/// The rules of a list of regions on an image of this size.
pub(super) fn check(regions: &[Region], size: [f64; 2]) -> Result<(), String> {
    if regions.len() > MAX_REGIONS {
        return Err(format!("there are {} regions, and the limit is {MAX_REGIONS}", regions.len()));
    }
    regions.iter().enumerate().try_for_each(|(index, Region { id, rectangle })| {
        if regions[..index].iter().any(|earlier| earlier.id == *id) {
            return Err(format!("region `{id}` is given twice (ids ignore case)"));
        }
        rectangle.within(size).map_err(|problem| format!("region `{id}`: {problem}"))
    })
}

pub(crate) fn find<'a>(regions: &'a [Region], id: &RegionId) -> Result<&'a Region, String> {
    regions.iter().find(|region| region.id == *id).ok_or_else(|| match regions {
        [] => format!("there is no region `{id}`, as the reference has none"),
        _ => format!("there is no region `{id}`; the regions are {}", listed(regions.iter().map(|region| &region.id))),
    })
}

/// A fact about the image. It requires nothing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RegionRelationship {
    pub kind: Relationship,
    pub subject_region: RegionId,
    pub related_region: RegionId,
    pub evidence: [EvidenceRef; 2],
}

/// How each two regions stand to each other, by the rules that targets have.
pub fn relationships(regions: &[Region]) -> Vec<RegionRelationship> {
    let of_pair = |(a, b): (&Region, &Region)| {
        let found = Relationship::all_between(&a.rectangle.rect(), &b.rectangle.rect(), DEFAULT_TOLERANCE_PX);
        let record = |(kind, reversed)| {
            let [subject_region, related_region] =
                if reversed { [b, a] } else { [a, b] }.map(|region| region.id.clone());
            let evidence =
                [&subject_region, &related_region].map(|id| EvidenceRef::at(format!("regions.{id}.rectangle")));
            RegionRelationship { kind, subject_region, related_region, evidence }
        };
        found.into_iter().map(record).collect::<Vec<_>>()
    };
    pairs(regions).flat_map(of_pair).collect()
}
