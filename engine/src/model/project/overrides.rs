//! What the command line changed about one run.

use std::ops::Not;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::bounded::shell_word;
use crate::model::clause::TypedClause;
use crate::model::name::Glob;
use crate::model::observation::Origin;

/// Acts and check results repeat these, so that a narrowed or loosened run cannot pass for a full one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Overrides {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scenes: Vec<Glob>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_url: Option<Origin>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub allow_origins: Vec<Origin>,
    #[serde(skip_serializing_if = "Not::not")]
    pub block_external: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub accept_insecure_certs: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clauses: Vec<TypedClause>,
}

impl Overrides {
    /// The flags that give these overrides.
    pub fn flags(&self) -> Vec<String> {
        let scenes = self.scenes.iter().map(|glob| format!("--scene {}", shell_word(glob.as_str())));
        let base = self.base_url.iter().map(|origin| format!("--base-url {origin}"));
        let allowed = self.allow_origins.iter().map(|origin| format!("--allow-origin {origin}"));
        let switches =
            [(self.block_external, "--block-external"), (self.accept_insecure_certs, "--accept-insecure-certs")];
        scenes
            .chain(base)
            .chain(allowed)
            .chain(switches.into_iter().filter(|(on, _)| *on).map(|(_, flag)| flag.into()))
            .chain(self.clauses.iter().map(ToString::to_string))
            .collect()
    }

    /// Whether the run was just as the config says.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
