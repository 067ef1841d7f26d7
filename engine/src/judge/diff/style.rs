//! A node's computed styles, and which of them show.

use super::Span;
use super::css::{Edge, Edges, cut, edges, flood, is_clear, pixels, same_value, spread, without_offset, words};
use crate::model::geometry::{Axis, PerAxis};
use crate::model::sides::Sides;
use crate::model::snapshot::{PROPERTIES, Role, Snapshot};

/// Any radius from here up makes a pill.
const PILL: f64 = 500.0;

/// One of a snapshot's styles, with whatever cannot be seen taken out.
pub(crate) struct Style {
    /// In the order of [`PROPERTIES`]. Empty where the snapshot has no such property.
    values: Vec<String>,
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
    pub overflow: PerAxis<Overflow>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Position {
    Static,
    /// In the flow, and the frame of the absolute boxes inside it.
    Anchor,
    Absolute,
    Fixed,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Overflow {
    Visible,
    Cut,
    Scrolls,
}

/// The place of a property in [`PROPERTIES`].
pub(crate) fn slot(name: &str) -> Option<usize> {
    PROPERTIES.iter().position(|property| property.name == name)
}

impl Style {
    pub fn all(snapshot: &Snapshot) -> Vec<Self> {
        let places = PROPERTIES.map(|property| snapshot.properties.iter().position(|name| name == property.name));
        let in_our_order = |values: &Vec<String>| {
            places.iter().map(|place| place.map(|at| values[at].clone()).unwrap_or_default()).collect()
        };
        snapshot.styles.iter().map(in_our_order).map(Self::new).collect()
    }

    fn new(mut values: Vec<String>) -> Self {
        let at = |name: &str| slot(name).expect("a known property");
        let transformed = values[at("transform")] != "none";
        values[at("transform")] = without_offset(&values[at("transform")]);
        if words(&values[at("outline")]).iter().any(|word| matches!(*word, "none" | "0px")) {
            values[at("outline")] = "none".into();
        }
        if words(&values[at("text-decoration")]).contains(&"none") {
            values[at("text-decoration")] = "none".into();
        }
        if is_clear(&values[at("background-color")]) {
            values[at("background-color")] = "transparent".into();
        }
        values[at("box-shadow")] = visible_shadows(&values[at("box-shadow")]);

        let get = |name: &str| values[at(name)].as_str();
        let has_any = |names: &[&str]| names.iter().any(|name| !matches!(get(name), "none" | "transparent" | ""));
        let border_widths = edges(get("border-width"));
        let border_colours = edges(get("border-color"));
        let bordered =
            Edge::ALL.into_iter().any(|edge| border_widths.at(edge) != "0px" && !is_clear(border_colours.at(edge)));
        let filled = has_any(&["background-color", "background-image", "backdrop-filter"]);
        Self {
            filled,
            inked: filled || bordered || has_any(&["box-shadow", "outline"]),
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
            overflow: overflow(get("overflow"), get("contain")),
            values,
        }
    }

    pub fn at(&self, slot: usize) -> &str {
        &self.values[slot]
    }

    pub fn get(&self, name: &str) -> &str {
        slot(name).map_or("", |slot| self.at(slot))
    }

    /// The values of the properties with this role.
    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &str> {
        let all = PROPERTIES.iter().zip(&self.values);
        all.filter(move |(property, _)| property.role == role).map(|(_, value)| value.as_str())
    }

    /// Whether it fades, filters, clips or transforms all that is inside it.
    pub fn has_effect(&self) -> bool {
        self.with_role(Role::Effect).any(|value| !matches!(value, "1" | "none" | "normal" | "auto" | "visible" | ""))
    }

    /// Whether it cuts off or scrolls what does not fit, on either axis.
    pub fn clips(&self) -> bool {
        self.overflow != PerAxis::both(Overflow::Visible)
    }

    /// The part of the element's `outer` extent in which its content shows.
    pub fn inside_clip(&self, outer: Span, axis: Axis) -> Span {
        let widths = |name| edges(self.get(name)).map(|value| pixels(value).unwrap_or_default());
        let border = widths("border-width");
        // An ellipsis stands where the padding begins.
        let padding = if self.get("text-overflow") == "ellipsis" { widths("padding") } else { Edges::default() };
        let (at_start, at_end) = match axis {
            Axis::Horizontal => (border.left + padding.left, border.right + padding.right),
            Axis::Vertical => (border.top, border.bottom),
        };
        Span { start: outer.start + at_start, end: outer.end - at_end }
    }

    /// The slots of the properties whose difference from `later` could show. `same_images` compares two values
    /// that may hold addresses.
    pub fn differences(&self, later: &Self, same_images: impl Fn(&str, &str) -> bool) -> Vec<usize> {
        let styles = Sides::new(self, later);
        let differs = |slot: &usize| {
            let values = styles.map(|style| style.at(*slot));
            values.differ()
                && values.all(|value| !value.is_empty())
                && could_show(PROPERTIES[*slot].name, values, styles, &same_images)
        };
        (0..PROPERTIES.len()).filter(differs).collect()
    }

    /// The property that `follower` only follows: `currentcolor` follows `color`, and `em` follows `font-size`.
    pub fn leader(&self, later: &Self, follower: usize) -> Option<usize> {
        let old = self.at(follower);
        let new = later.at(follower);
        let ratio = |old: &str, new: &str| Some(pixels(words(new).first()?)? / pixels(words(old).first()?)?);
        let scaled = ratio(old, new)
            .zip(ratio(self.get("font-size"), later.get("font-size")))
            .is_some_and(|(own, font)| font != 1.0 && (own - font).abs() < 0.002);
        let with_new_colour = |word| if word == self.get("color") { later.get("color") } else { word };
        let leader = if scaled {
            "font-size"
        } else if words(old).into_iter().map(with_new_colour).eq(words(new)) {
            "color"
        } else {
            return None;
        };
        slot(leader).filter(|leader| *leader != follower)
    }
}

/// Frameworks pad the list with shadows that are clear until a class fills them in.
fn visible_shadows(value: &str) -> String {
    let is_visible = |shadow: &&str| !words(shadow).first().is_some_and(|colour| is_clear(colour));
    let shadows = cut(value, &[',']).into_iter().map(str::trim).filter(is_visible).collect::<Vec<_>>().join(", ");
    if shadows.is_empty() { "none".into() } else { shadows }
}

fn overflow(value: &str, contain: &str) -> PerAxis<Overflow> {
    let contains_paint = words(contain).iter().any(|word| matches!(*word, "paint" | "content" | "strict"));
    let (x, y) = value.split_once(' ').unwrap_or((value, value));
    PerAxis { x, y }.map(|value| match value {
        "hidden" | "clip" => Overflow::Cut,
        "auto" | "scroll" => Overflow::Scrolls,
        _ if contains_paint => Overflow::Cut,
        _ => Overflow::Visible,
    })
}

/// Whether two unequal values of a property could look different, given the rest of their styles.
fn could_show(
    name: &str,
    values: Sides<&str>,
    styles: Sides<&Style>,
    same_images: impl Fn(&str, &str) -> bool,
) -> bool {
    match name {
        "background-position" | "background-size" | "background-repeat" => {
            styles.all(|style| style.get("background-image") != "none")
        }
        "border-color" | "border-style" => {
            let widths = styles.map(|style| edges(style.get("border-width")));
            let Sides { before, after } = values.map(edges);
            Edge::ALL
                .into_iter()
                .any(|edge| before.at(edge) != after.at(edge) && widths.all(|width| width.at(edge) != "0px"))
        }
        "border-radius" => {
            let stays_a_pill = values.all(|value| pixels(value).is_some_and(|radius| radius >= PILL));
            !stays_a_pill && styles.any(|style| style.inked || style.clips())
        }
        // Fonts added at the end are only fallbacks. If one is used after all, the pixels say so.
        "font-family" => {
            let Sides { before, after } = values.map(|value| cut(value, &[',']));
            before.iter().zip(after).any(|(old, new)| *old != new)
        }
        "background-image" | "mask-image" => !same_images(values.before, values.after),
        _ if name.ends_with("color") || name.ends_with("shadow") => !same_value(values.before, values.after),
        _ => true,
    }
}
