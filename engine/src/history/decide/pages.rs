//! The pages that a request adds and drops.

use crate::history::act::{NewScene, StartBody};
use crate::history::change::Situation;
use crate::history::refusal::Refusal;
use crate::model::bounded::listed;
use crate::model::name::{Name, SceneName};
use crate::model::status::Rule;

/// Notes their scenes in `body`. The config of `now` has those pages added and dropped already.
pub(super) fn freeze_pages(body: &mut StartBody, now: Situation) -> Result<(), Refusal> {
    let baselines_of = |page: &Name| Vec::from_iter(now.lock.baselines.iter().filter(|(scene, _)| scene.is_of(page)));
    for page in body.pages.clone().new_names() {
        if !baselines_of(page).is_empty() {
            return Err(Rule::ScopeInvalid.because(format!("the page `{page}` is not new; choose another name")));
        }
        for (name, config) in now.config.scenes.iter().filter(|(scene, _)| scene.is_of(page)) {
            body.new_scenes.insert(name.clone(), NewScene { config: config.recorded(), terms: Vec::new() });
        }
    }
    for page in &body.pages.dropped {
        let baselines = baselines_of(page);
        if baselines.is_empty() {
            let known = listed(now.lock.baselines.keys().map(SceneName::as_str));
            return Err(
                Rule::ScopeInvalid.because(format!("there is no page `{page}` to drop; the scenes are {known}"))
            );
        }
        body.dropped_scenes.extend(baselines.into_iter().map(|(scene, approval)| (scene.clone(), *approval)));
    }
    Ok(())
}
