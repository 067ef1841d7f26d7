//! Reading computed CSS values, and telling when two mean the same.

use crate::model::css::colours_in;
use crate::model::sides::Sides;

pub(crate) fn pixels(value: &str) -> Option<f64> {
    value.strip_suffix("px")?.parse().ok()
}

/// The lengths in two values, in pairs, if the values are the same apart from those.
pub(crate) fn pixel_pairs(values: Sides<&str>) -> Option<Vec<Sides<f64>>> {
    let Sides { before, after } = values.map(|value| value.split([' ', ',', '(', ')']).collect::<Vec<_>>());
    if before.len() != after.len() {
        return None;
    }
    let mut lengths = Vec::new();
    for (old, new) in before.into_iter().zip(after) {
        match Sides::new(old, new).map(pixels).both() {
            Some(length) => lengths.push(length),
            None if old == new => {}
            None => return None,
        }
    }
    Some(lengths)
}

pub(super) fn is_clear(colour: &str) -> bool {
    colour.starts_with("rgba(") && colour.ends_with(", 0)")
}

/// The part of a transform that scales, turns or skews. Its offset shows in the box.
pub(super) fn without_offset(value: &str) -> String {
    let matrix = value.strip_prefix("matrix(").and_then(|rest| rest.strip_suffix(')')).unwrap_or_default();
    match matrix.split(", ").collect::<Vec<_>>()[..] {
        ["1", "0", "0", "1", _, _] => "none".into(),
        [a, b, c, d, _, _] => format!("matrix({a}, {b}, {c}, {d})"),
        _ => value.into(),
    }
}

/// Cuts a value at the separators outside parentheses.
pub(crate) fn cut<'a>(value: &'a str, separators: &[char]) -> Vec<&'a str> {
    let mut depth = 0;
    let separates = |c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && separators.contains(&c)
    };
    value.split(separates).filter(|word| !word.is_empty()).collect()
}

pub(crate) fn words(value: &str) -> Vec<&str> {
    cut(value, &[' ', ','])
}

/// The furthest that any of a list of shadows, outlines or blurs can reach. A blur reaches three times its radius.
pub(super) fn spread(value: &str) -> f64 {
    let reach = |part: &str| {
        let lengths: f64 = part.split([' ', '(', ')']).filter_map(pixels).map(f64::abs).sum();
        let is_filter = part.contains("px)");
        lengths * if is_filter { 3.0 } else { 1.5 }
    };
    cut(value, &[',']).into_iter().map(reach).fold(0.0, f64::max)
}

/// The same without blur, which fades, and without what is drawn inwards.
pub(super) fn flood(value: &str) -> f64 {
    let reach = |part: &str| match part.split(' ').filter_map(pixels).collect::<Vec<_>>()[..] {
        _ if part.contains("inset") => 0.0,
        [x, y, _blur, spread] => x.abs().max(y.abs()) + spread,
        ref lengths => lengths.iter().sum(),
    };
    cut(value, &[',']).into_iter().map(reach).fold(0.0, f64::max)
}

#[derive(Clone, Copy)]
pub(crate) enum Edge {
    Top,
    Right,
    Bottom,
    Left,
}

impl Edge {
    pub const ALL: [Self; 4] = [Self::Top, Self::Right, Self::Bottom, Self::Left];
}

/// One value for each edge of a box.
#[derive(Clone, Copy, Default)]
pub(crate) struct Edges<T> {
    pub top: T,
    pub right: T,
    pub bottom: T,
    pub left: T,
}

impl<T: Copy> Edges<T> {
    pub fn at(self, edge: Edge) -> T {
        match edge {
            Edge::Top => self.top,
            Edge::Right => self.right,
            Edge::Bottom => self.bottom,
            Edge::Left => self.left,
        }
    }

    pub fn map<U>(self, convert: impl Fn(T) -> U) -> Edges<U> {
        let Self { top, right, bottom, left } = self;
        Edges { top: convert(top), right: convert(right), bottom: convert(bottom), left: convert(left) }
    }
}

/// Spells out a shorthand such as `margin`.
pub(crate) fn edges(value: &str) -> Edges<&str> {
    match words(value)[..] {
        [top, right] => Edges { top, right, bottom: top, left: right },
        [top, right, bottom] => Edges { top, right, bottom, left: right },
        [top, right, bottom, left] => Edges { top, right, bottom, left },
        _ => Edges { top: value, right: value, bottom: value, left: value },
    }
}

/// The value with each colour in hex, if `is_wanted` says so of the way in which it is written.
fn with_hex_colours(value: &str, is_wanted: impl Fn(&str) -> bool) -> String {
    let mut text = value.to_owned();
    for (place, colour) in colours_in(value).into_iter().rev().filter(|(place, _)| is_wanted(&value[place.clone()])) {
        text.replace_range(place, &colour.to_string());
    }
    text
}

/// A computed value as people write it, with colours in hex.
pub(crate) fn readable(value: &str) -> String {
    with_hex_colours(value, |written| written.ends_with(')'))
}

/// The words of a value, in one spelling whatever its case, quotes, colour notation or `px`.
pub(crate) fn canonical(value: &str) -> Vec<String> {
    let word = |word: &str| match word.trim_end_matches("px").parse::<f64>() {
        _ if word == "bold" => "700".into(),
        Ok(number) => number.to_string(),
        Err(_) => word.replace(' ', ""),
    };
    let plain = with_hex_colours(&value.to_lowercase(), |_| true).replace(['"', '\''], "");
    cut(&plain, &[' ', ',', '/']).into_iter().map(word).collect()
}

/// Whether a typed value means a computed one.
pub(crate) fn same_value(typed: &str, computed: &str) -> bool {
    canonical(typed) == canonical(computed)
}
