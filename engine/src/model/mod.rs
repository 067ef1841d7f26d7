//! The values that the judge and the history are written in. Nothing here gives a verdict.
//!
//! Input is parsed into types that cannot hold an invalid value, so no validator mirrors a struct.

#[macro_use]
mod macros;

pub mod artifact;
pub mod blob;
pub mod bounded;
pub mod capture;
pub mod clause;
pub mod contract;
pub mod css;
pub mod diagnostic;
pub mod geometry;
pub mod id;
pub mod json;
pub mod markup;
pub mod name;
pub mod observation;
pub mod path;
pub mod picture;
pub mod project;
pub mod relationship;
pub mod sides;
pub mod snapshot;
pub mod source;
pub mod status;
pub mod target;
pub mod view;
