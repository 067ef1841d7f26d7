//! The config's keys for finding scenes in a Storybook and in tests.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::SceneConfig;
use super::size::Size;
use crate::model::bounded::NonEmpty;
use crate::model::name::Name;
use crate::model::path::RelativePath;

/// Which Storybook, and which of its stories.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "an object, which may be empty")]
pub struct Storybook {
    /// A built Storybook, such as `storybook-static`. It is served in place of the one at `baseUrl`.
    pub folder: Option<RelativePath>,
    /// A shell command that builds `folder`. It runs before each capture.
    pub build: Option<NonEmpty>,
    /// If there are any, only the stories that have one of these tags.
    #[serde(default)]
    pub include_tags: Vec<NonEmpty>,
    /// Stories that have one of these tags are left out.
    #[serde(default)]
    pub exclude_tags: Vec<NonEmpty>,
}

/// Which tests.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "an object with `command`")]
pub struct Playwright {
    /// A shell command that runs the tests, such as `npx playwright test`.
    pub command: NonEmpty,
}

/// What the scenes that are found have in common.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Shared {
    /// The keys at the top of the config. Its path is the Storybook's, and ends in `/`.
    pub scene: SceneConfig,
    pub viewports: IndexMap<Name, Size>,
}
