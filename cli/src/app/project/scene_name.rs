//! Finding the scene that someone means.

use observer_engine::model::bounded::listed;
use observer_engine::model::name::{Glob, SceneName};

use super::error::{Error, Result};

/// The one scene that `glob` names among `scenes`.
pub(crate) fn one_scene<'a>(scenes: impl Iterator<Item = &'a SceneName> + Clone, glob: &Glob) -> Result<&'a SceneName> {
    let matching: Vec<_> = scenes.clone().filter(|scene| glob.matches(scene)).collect();
    let problem = match matching.as_slice() {
        [only] => return Ok(only),
        [] => format!("no scene matches `{glob}`; the scenes are {}", listed(scenes)),
        several => format!("`{glob}` matches {}; name one", listed(several)),
    };
    Err(Error::project("scene-not-found", problem))
}
