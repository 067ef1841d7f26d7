//! Listing a folder of manifests, whoever wrote it. What is read here is only shown: no decision rests on it.

mod family;
mod folder;

pub use self::family::{Family, Support};
pub use self::folder::{Link, Listing, Opened, Scan, Summary, WHOLE_PAGE, handle, picture_type};
