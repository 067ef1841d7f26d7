//! One part of a run's scenes, for one machine of several.

use std::fmt;
use std::str::FromStr;

use observer_engine::model::id::Digest;
use observer_engine::model::name::SceneName;
use serde::{Deserialize, Serialize};

const MOST_SHARDS: u32 = 256;

/// The `number`-th of `count` parts, from 1 on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub struct Shard {
    pub number: u32,
    pub count: u32,
}

impl Shard {
    /// It goes by the name alone, so that machines agree on a story that none of them has seen before.
    pub(super) fn has(self, scene: &SceneName) -> bool {
        let [a, b, c, d, ..] = Digest::of(scene.as_str().as_bytes()).0;
        u32::from_le_bytes([a, b, c, d]) % self.count + 1 == self.number
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        match parse() {
            Some((number, count)) if (1..=count).contains(&number) && count <= MOST_SHARDS => {
                Ok(Self { number, count })
            }
            _ => Err(format!("expected I/N, like 2/4, with I from 1 to N and N up to {MOST_SHARDS}")),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
