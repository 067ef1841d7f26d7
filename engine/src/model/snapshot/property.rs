//! The computed styles that a snapshot holds, and when each one matters.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Inherited, and decides how text looks.
    Text,
    /// Inherited, and decides where text goes. It is a change only where text has moved.
    Flow,
    /// Decides what the element's own box shows.
    Paint,
    /// Applies to the element and everything in it.
    Effect,
    /// No change in itself: it can only explain why boxes moved, or what covers them.
    Layout,
}

/// A CSS property that snapshots hold.
#[derive(Clone, Copy, Debug)]
pub struct StyleProperty {
    pub name: &'static str,
    pub(crate) role: Role,
}

impl StyleProperty {
    /// Whether browsers may paint an element in different ways by giving it different values of this.
    pub fn may_have_a_default(self) -> bool {
        (matches!(self.role, Role::Text | Role::Paint) && !self.is_for_shapes()) || self.name == "text-decoration"
    }

    pub(crate) fn is_for_shapes(self) -> bool {
        self.name.starts_with("fill") || self.name.starts_with("stroke")
    }
}

macro_rules! properties {
    ($($role:ident: $($name:literal)+;)+) => {
        /// In the order in which a snapshot stores their values.
        pub const PROPERTIES: [StyleProperty; [$($($name),+),+].len()] = [$($(StyleProperty { name: $name, role: Role::$role }),+),+];
    };
}

properties! {
    Text: "color" "font-family" "font-size" "font-weight" "font-style" "font-variant-caps" "letter-spacing"
        "word-spacing" "text-transform" "text-shadow" "-webkit-text-fill-color";
    Flow: "line-height" "text-align" "text-indent" "white-space" "direction";
    Paint: "background-color" "background-image" "background-position" "background-size" "background-repeat"
        "border-width" "border-style" "border-color" "border-radius" "box-shadow" "outline" "object-fit" "accent-color"
        "fill" "fill-opacity" "stroke" "stroke-width" "stroke-opacity" "stroke-dasharray";
    Effect: "opacity" "visibility" "filter" "backdrop-filter" "mix-blend-mode" "clip" "clip-path" "mask-image" "transform" "rotate" "scale"
        "text-decoration";
    Layout: "display" "position" "z-index" "overflow" "text-overflow" "-webkit-line-clamp" "contain" "margin" "padding" "gap" "flex-direction" "justify-content"
        "align-items" "min-width" "max-width" "min-height" "max-height";
}
