//! A node's computed styles, and which of them show.

use super::value::{cut, flood, is_clear, pixels, same_value, sides, split_transform, spread, words};
use super::{PROPERTIES, Snapshot};

/// Any radius from here up makes a pill.
const PILL: f64 = 500.0;

/// One of a snapshot's styles, with whatever cannot be seen taken out.
pub(super) struct Style {
    /// In the order of [`PROPERTIES`]. Empty where the snapshot has no such property.
    values: Vec<String>,
    /// The offset of its transform, which is geometry.
    pub translation: String,
    /// Whether it has a background.
    pub filled: bool,
    /// Whether its box shows at all.
    pub inked: bool,
    /// How far it may paint outside its box.
    pub spread: f64,
    /// How far a shadow or an outline lies solidly outside its box.
    pub flood: f64,
    pub transparent: bool,
    pub invisible: bool,
    pub inline: bool,
    pub position: Position,
    pub overflow: [Overflow; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    Static,
    /// In the flow, and the frame of the absolute boxes inside it.
    Anchor,
    Absolute,
    Fixed,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Overflow {
    Visible,
    Cut,
    Scrolls,
}

pub(super) fn slot(name: &str) -> Option<usize> {
    PROPERTIES.iter().position(|property| property.name == name)
}

impl Style {
    pub fn all(snapshot: &Snapshot) -> Vec<Self> {
        let places = PROPERTIES.map(|property| snapshot.properties.iter().position(|name| name == property.name));
        snapshot
            .styles
            .iter()
            .map(|values| {
                Self::new(places.iter().map(|place| place.map(|at| values[at].clone()).unwrap_or_default()).collect())
            })
            .collect()
    }

    fn new(mut values: Vec<String>) -> Self {
        let at = |name: &str| slot(name).expect("a known property");
        let (linear, translation) = split_transform(&values[at("transform")]);
        let transformed = values[at("transform")] != "none";
        values[at("transform")] = linear;
        for (name, keyword) in [("outline", "none"), ("text-decoration", "none")] {
            if words(&values[at(name)]).iter().any(|word| *word == keyword || (name == "outline" && *word == "0px")) {
                values[at(name)] = keyword.into();
            }
        }
        if is_clear(&values[at("background-color")]) {
            values[at("background-color")] = "transparent".into();
        }
        // Frameworks pad the list with shadows that are clear until a class fills them in.
        let shadows = cut(&values[at("box-shadow")], &[','])
            .into_iter()
            .map(str::trim)
            .filter(|shadow| !words(shadow).first().is_some_and(|colour| is_clear(colour)))
            .collect::<Vec<_>>()
            .join(", ");
        values[at("box-shadow")] = if shadows.is_empty() { "none".into() } else { shadows };
        let get = |name: &str| values[at(name)].as_str();
        let any = |names: &[&str]| names.iter().any(|name| !matches!(get(name), "none" | "transparent" | ""));
        let bordered = sides(get("border-width"))
            .iter()
            .zip(sides(get("border-color")))
            .any(|(width, colour)| *width != "0px" && !is_clear(colour));
        let overflow = sides(get("overflow")).map(|value| match value {
            "hidden" | "clip" => Overflow::Cut,
            "auto" | "scroll" => Overflow::Scrolls,
            _ if words(get("contain")).iter().any(|word| matches!(*word, "paint" | "content" | "strict")) => {
                Overflow::Cut
            }
            _ => Overflow::Visible,
        });
        let filled = any(&["background-color", "background-image", "backdrop-filter"]);
        Self {
            translation,
            filled,
            inked: filled || bordered || any(&["box-shadow", "outline"]),
            spread: ["box-shadow", "outline", "filter", "text-shadow"].into_iter().map(|name| spread(get(name))).sum(),
            flood: flood(get("box-shadow")).max(flood(get("outline"))),
            transparent: get("opacity") == "0",
            invisible: matches!(get("visibility"), "hidden" | "collapse"),
            inline: get("display") == "inline",
            position: match get("position") {
                "absolute" => Position::Absolute,
                "fixed" => Position::Fixed,
                "static" if !transformed => Position::Static,
                _ => Position::Anchor,
            },
            overflow: [overflow[0], overflow[1]],
            values,
        }
    }

    pub fn at(&self, slot: usize) -> &str {
        &self.values[slot]
    }

    pub fn get(&self, name: &str) -> &str {
        slot(name).map_or("", |slot| self.at(slot))
    }

    /// The factor on each axis, unless its transform also turns or skews.
    pub fn scaling(&self) -> Option<[f64; 2]> {
        let transform = self.get("transform");
        if transform == "none" {
            return Some([1.0; 2]);
        }
        let (x, y) = transform.strip_prefix("matrix(")?.strip_suffix(')')?.split_once(", 0, 0, ")?;
        Some([x.parse().ok()?, y.parse().ok()?])
    }

    /// How far inside its box the element cuts its content off, at the start and the end of an axis.
    pub fn clip_insets(&self, axis: usize) -> [f64; 2] {
        let widths = |name| sides(self.get(name)).map(|side| pixels(side).unwrap_or_default());
        // An ellipsis stands where the padding begins.
        let padding = if axis == 0 && self.get("text-overflow") == "ellipsis" { widths("padding") } else { [0.0; 4] };
        [[3, 1], [0, 2]][axis].map(|side| widths("border-width")[side] + padding[side])
    }

    /// The properties whose difference from `later` could show. `same_image` compares two addresses.
    pub fn differences(&self, later: &Self, same_image: impl Fn(&str, &str) -> bool) -> Vec<usize> {
        let both = [self, later];
        let shows = |slot: &usize| match PROPERTIES[*slot].name {
            "background-position" | "background-size" | "background-repeat" => {
                both.iter().all(|style| style.get("background-image") != "none")
            }
            "border-color" | "border-style" => {
                let [widths, values] =
                    [both.map(|style| sides(style.get("border-width"))), both.map(|style| sides(style.at(*slot)))];
                (0..4)
                    .any(|side| values[0][side] != values[1][side] && widths.iter().all(|widths| widths[side] != "0px"))
            }
            "border-radius"
                if both.iter().all(|style| pixels(style.at(*slot)).is_some_and(|radius| radius >= PILL)) =>
            {
                false
            }
            "border-radius" => both.iter().any(|style| style.inked || style.overflow != [Overflow::Visible; 2]),
            // Fonts added at the end are only fallbacks. If one is used after all, the pixels say so.
            "font-family" => {
                cut(self.at(*slot), &[',']).iter().zip(cut(later.at(*slot), &[','])).any(|(old, new)| *old != new)
            }
            "background-image" | "mask-image" => {
                let [old, new] = both.map(|style| style.at(*slot).split('"').collect::<Vec<_>>());
                old.len() != new.len() || old.iter().zip(new).any(|(old, new)| !same_image(old, new))
            }
            name if name.ends_with("color") || name.ends_with("shadow") => !same_value(self.at(*slot), later.at(*slot)),
            _ => true,
        };
        let known = |slot: &usize| both.iter().all(|style| !style.at(*slot).is_empty());
        (0..PROPERTIES.len()).filter(|slot| self.at(*slot) != later.at(*slot)).filter(known).filter(shows).collect()
    }

    /// The property that `slot` only follows: `currentcolor` follows `color`, and `em` follows `font-size`.
    pub fn leader(&self, later: &Self, slot: usize) -> Option<usize> {
        let (old, new) = (self.at(slot), later.at(slot));
        let ratio = |old: &str, new: &str| Some(pixels(words(new).first()?)? / pixels(words(old).first()?)?);
        let scaled = ratio(old, new)
            .zip(ratio(self.get("font-size"), later.get("font-size")))
            .is_some_and(|(own, font)| font != 1.0 && (own - font).abs() < 0.002);
        let recoloured = || {
            words(old)
                .iter()
                .map(|word| if *word == self.get("color") { later.get("color") } else { word })
                .eq(words(new))
        };
        let leader = if scaled {
            "font-size"
        } else if recoloured() {
            "color"
        } else {
            return None;
        };
        self::slot(leader).filter(|leader| *leader != slot)
    }
}
