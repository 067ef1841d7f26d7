//! A project's folder, its config and lock file, who is acting, and why a command fails. This holds no use case.

mod environment;
mod error;
mod folder;
mod input;
mod scene_name;
mod store_place;

pub(crate) use self::environment::{
    Environment, base_named_by_ci, branch, is_ci, key_of, nonce, random_bytes, stamp, state_of_sources,
};
pub use self::error::{Error, Result};
pub use self::folder::Project;
pub(crate) use self::input::{
    read_at_most, read_bounded, read_context, read_document, read_image, read_json, read_targets, read_wrapped,
};
pub(crate) use self::scene_name::one_scene;
