//! What is known of CSS itself: its properties, its colours and its selectors.

mod colour;
mod properties;
mod selector;

pub use colour::Colour;
pub(crate) use colour::{Rgba, colours_in};
pub use properties::{PropertyName, share_a_longhand};
pub(crate) use properties::{initial_value, longhands, physical, property_names};
pub use selector::CssSelector;
pub(crate) use selector::{Dialect, Never, Word};
