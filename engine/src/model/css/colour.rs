//! Colours, in whichever notation a person or a browser writes them.

use std::fmt;
use std::ops::Range;

const FUNCTIONS: [&str; 10] = ["rgb", "rgba", "hsl", "hsla", "hwb", "lab", "lch", "oklab", "oklch", "color"];

text_type!(
    /// An opaque colour, as it was typed.
    #[derive(PartialEq, Eq)]
    Colour,
    "an opaque colour such as `#2563eb` or `rgb(37 99 235)`",
    |text| text.len() <= 100 && Rgba::parse(text).is_some_and(|colour| colour.alpha == u8::MAX)
);

impl Colour {
    pub(crate) fn rgba(&self) -> Rgba {
        Rgba::parse(&self.0).expect("a colour was parsed when it was made")
    }
}

/// A colour in sRGB. It displays in hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rgba {
    channels: [u8; 3],
    pub alpha: u8,
}

impl Rgba {
    pub fn parse(word: &str) -> Option<Self> {
        // What `color-mix()` computes to, and the one notation that the parser lacks.
        let colour = if let Some(inside) = word.strip_prefix("color(srgb ").and_then(|rest| rest.strip_suffix(')')) {
            let channel = |at: usize| {
                inside.split([' ', '/']).filter(|part| !part.is_empty()).nth(at).map_or(Ok(1.0), str::parse).ok()
            };
            csscolorparser::Color::new(channel(0)?, channel(1)?, channel(2)?, channel(3)?)
        } else if word.bytes().all(|c| c.is_ascii_hexdigit()) {
            // The parser would read `700` and `fade` as hex digits.
            return None;
        } else {
            csscolorparser::parse(word).ok()?
        };
        let [red, green, blue, alpha] = colour.to_rgba8();
        Some(Self { channels: [red, green, blue], alpha })
    }

    pub fn opaque(self) -> Self {
        Self { alpha: u8::MAX, ..self }
    }

    /// Whether it is the other colour at some alpha. A colour that was mixed in another space may be rounded.
    pub fn is_tint_of(self, other: Self) -> bool {
        let rounding = u8::from(self.alpha != u8::MAX);
        self.alpha > 0 && self.channels.iter().zip(other.channels).all(|(own, other)| own.abs_diff(other) <= rounding)
    }
}

impl fmt::Display for Rgba {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", const_hex::encode(self.channels))?;
        if self.alpha == u8::MAX { Ok(()) } else { write!(f, "{:02x}", self.alpha) }
    }
}

/// Each colour in a value, at any depth, with the place where it is written. Quoted text has none.
pub(crate) fn colours_in(value: &str) -> Vec<(Range<usize>, Rgba)> {
    let is_in_word = |c: char| c.is_alphanumeric() || "#-_".contains(c);
    let mut colours = Vec::new();
    let mut at = 0;
    while let Some(start) = value[at..].find(|c| is_in_word(c) || c == '"').map(|offset| at + offset) {
        let after = |sign: char| value[start + 1..].find(sign).map_or(value.len(), |offset| start + offset + 2);
        if value[start..].starts_with('"') {
            at = after('"');
            continue;
        }
        at = value[start..].find(|c| !is_in_word(c)).map_or(value.len(), |offset| start + offset);
        if value[at..].starts_with('(') {
            if !FUNCTIONS.contains(&&value[start..at]) {
                continue;
            }
            at = after(')');
        }
        colours.extend(Rgba::parse(&value[start..at]).map(|colour| (start..at, colour)));
    }
    colours
}
