//! The CSS properties, and the longhands of each shorthand.
//!
//! `scripts/list-css-properties` writes `properties.txt` from Chromium. A line is `longhand = initial value`, or
//! `shorthand : longhands`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

enum Property {
    Longhand { initial: &'static str },
    Shorthand { longhands: &'static str },
}

static TABLE: LazyLock<BTreeMap<&str, Property>> = LazyLock::new(|| {
    let entry = |line: &'static str| {
        let (name, rest) = line.split_once(' ')?;
        Some(match rest.split_at_checked(2)? {
            ("= ", initial) => (name, Property::Longhand { initial }),
            (_, longhands) => (name, Property::Shorthand { longhands }),
        })
    };
    include_str!("properties.txt").lines().filter_map(entry).collect()
});

text_type!(
    /// A CSS property that a clause can be about.
    #[derive(PartialEq, Eq)]
    PropertyName,
    "a CSS property, such as `color`",
    |text| TABLE.contains_key(text)
);

pub(crate) fn property_names() -> impl Iterator<Item = &'static str> {
    TABLE.keys().copied()
}

/// The longhands that a property sets. A longhand sets itself.
pub(crate) fn longhands(name: &str) -> Vec<&str> {
    match TABLE.get(name) {
        Some(Property::Shorthand { longhands }) => longhands.split(' ').collect(),
        Some(Property::Longhand { .. }) | None => vec![name],
    }
}

pub(crate) fn initial_value(longhand: &str) -> Option<&'static str> {
    match TABLE.get(longhand)? {
        Property::Longhand { initial } => Some(initial),
        Property::Shorthand { .. } => None,
    }
}

/// `padding-left` for `padding-inline-start`, as on a page that is written from left to right.
pub(crate) fn physical(longhand: &str) -> String {
    const SIDES: [(&str, &str); 11] = [
        ("inset-", ""),
        ("inline-start", "left"),
        ("inline-end", "right"),
        ("block-start", "top"),
        ("block-end", "bottom"),
        ("inline-size", "width"),
        ("block-size", "height"),
        ("start-start", "top-left"),
        ("start-end", "top-right"),
        ("end-start", "bottom-left"),
        ("end-end", "bottom-right"),
    ];
    SIDES.iter().fold(longhand.to_owned(), |name, (logical, side)| name.replace(logical, side))
}

/// Whether setting one of two properties can change the other.
pub fn share_a_longhand(first: &str, second: &str) -> bool {
    let others: Vec<_> = longhands(second).into_iter().map(physical).collect();
    longhands(first).into_iter().any(|longhand| others.contains(&physical(longhand)))
}
