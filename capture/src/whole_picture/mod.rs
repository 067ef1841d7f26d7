//! The picture of all that a person can scroll to: the document, and below it the content of each box that scrolls.

mod borrowed;
mod document;
mod panes;

pub(crate) use self::borrowed::whole_picture_of_borrowed;
pub(crate) use self::document::{Document, first_strip, whole_picture};
