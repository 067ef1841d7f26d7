//! Scenes that the config does not list, since each run finds them anew: stories, and what tests observe.

use serde::Deserialize;

use super::size::Size;
use super::{Config, PagePath, SceneConfig, Source, Storybook};
use crate::model::bounded::{NonEmpty, listed};
use crate::model::name::{Name, SceneName};
use crate::model::observation::Viewport;

/// A story with a tag such as `viewport:phone` is captured only at the viewports that its tags name.
const VIEWPORT_TAG: &str = "viewport:";

/// One entry of a Storybook's `index.json`.
#[derive(Deserialize)]
pub struct Story {
    pub id: String,
    #[serde(default)]
    pub tags: Vec<String>,
}

impl Config {
    /// How to ask for one of the Storybook's files, such as its index.
    pub fn storybook_file(&self, file: &str) -> SceneConfig {
        SceneConfig { path: self.shared.scene.path.joined(file), ..self.shared.scene.clone() }
    }

    /// A story at each of its viewports. One that the tags leave out has no scene.
    pub fn scenes_of_story(&self, story: &Story) -> Result<Vec<(SceneName, SceneConfig)>, String> {
        let has_any = |tags: &[NonEmpty]| tags.iter().any(|tag| story.tags.iter().any(|own| own == tag.as_str()));
        let Some(Storybook { include_tags, exclude_tags, .. }) = &self.storybook else { return Ok(Vec::new()) };
        if has_any(exclude_tags) || !(include_tags.is_empty() || has_any(include_tags)) {
            return Ok(Vec::new());
        }
        let name = Name::resembling(&story.id);
        let id: String = url::form_urlencoded::byte_serialize(story.id.as_bytes()).collect();
        let path = self.shared.scene.path.joined(&format!("iframe.html?id={id}&viewMode=story"));
        let mut viewports: Vec<&str> = story.tags.iter().filter_map(|tag| tag.strip_prefix(VIEWPORT_TAG)).collect();
        if viewports.is_empty() {
            viewports.extend(self.shared.viewports.keys().map(Name::as_str));
        }
        let at = |viewport: &str| {
            let (viewport, size) = self.viewport(viewport).map_err(|problem| format!("{}: {problem}", story.id))?;
            Ok((SceneName::new(&name, &viewport), self.story_at(path.clone(), size)))
        };
        viewports.into_iter().map(at).collect()
    }

    /// What a test observes on a page of this size. The viewport is named as in the config, or else by its size.
    pub fn scene_of_test(&self, name: &Name, viewport: Viewport) -> (SceneName, SceneConfig) {
        let named = self.shared.viewports.iter().find(|(_, size)| size.viewport == viewport);
        let viewport_name = named.map_or_else(|| Name::resembling(&viewport.to_string()), |(name, _)| name.clone());
        (SceneName::new(name, &viewport_name), self.test_at(viewport))
    }

    /// Also those of these scenes that a run has found before, each as the config would have it captured today.
    pub fn with_found<'a>(&self, earlier: impl IntoIterator<Item = (&'a SceneName, &'a SceneConfig)>) -> Self {
        let mut config = self.clone();
        for (name, earlier) in earlier {
            let scene = match (earlier.source, self.viewport(name.viewport())) {
                (Source::Story, Ok((_, size))) if self.storybook.is_some() => self.story_at(earlier.path.clone(), size),
                (Source::Test, _) if self.playwright.is_some() => self.test_at(earlier.viewport),
                _ => continue,
            };
            if self.scenes.get(name).is_none_or(|listed| listed.source != Source::Page) {
                config.scenes.insert(name.clone(), scene);
            }
        }
        config
    }

    /// The scenes of a story or of a test that a change announces. The id of a story has `--` in it.
    pub(super) fn announced(&self, name: &Name, viewports: &[Name]) -> Result<Vec<(SceneName, SceneConfig)>, String> {
        if let Some(storybook) = &self.storybook
            && (self.playwright.is_none() || name.as_str().contains("--"))
        {
            let included = storybook.include_tags.iter().map(ToString::to_string);
            let tags = viewports.iter().map(|viewport| format!("{VIEWPORT_TAG}{viewport}")).chain(included).collect();
            return self.scenes_of_story(&Story { id: name.to_string(), tags });
        }
        if self.playwright.is_none() {
            return Err(format!(
                "the config has no `storybook` or `playwright`, so give a path, as in `{name}=/{name}`"
            ));
        }
        let first = self.shared.viewports.keys().take(1).filter(|_| viewports.is_empty());
        let at = |viewport: &Name| {
            let named = self.viewport(viewport.as_str()).map(|(_, size)| size.viewport);
            Ok(self.scene_of_test(name, named.or_else(|unknown| viewport.as_str().parse().or(Err(unknown)))?))
        };
        viewports.iter().chain(first).map(at).collect()
    }

    fn viewport(&self, name: &str) -> Result<(Name, Size), String> {
        let known = &self.shared.viewports;
        match known.iter().find(|(own, _)| own.as_str() == name) {
            Some((name, size)) => Ok((name.clone(), *size)),
            None => Err(format!("`{name}` is not among the config's viewports: {}", listed(known.keys()))),
        }
    }

    fn story_at(&self, path: PagePath, Size { viewport, mobile }: Size) -> SceneConfig {
        SceneConfig { source: Source::Story, path, viewport, mobile, ..self.shared.scene.clone() }
    }

    /// A test sets its page up by itself, so only the keys about what is compared apply.
    fn test_at(&self, viewport: Viewport) -> SceneConfig {
        let shared = &self.shared.scene;
        SceneConfig {
            source: Source::Test,
            viewport,
            targets: shared.targets.clone(),
            mask: shared.mask.clone(),
            explicit_state: shared.explicit_state.clone(),
            geometry_tolerance_px: shared.geometry_tolerance_px,
            ..SceneConfig::default()
        }
    }
}
