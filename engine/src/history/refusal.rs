//! Why something may not be done. The engine states the fact, and its caller adds the way forward.

use crate::model::bounded::{NonEmpty, listed, quoted};
use crate::model::id::{ActId, Nonce};
use crate::model::name::{Alias, SceneName};
use crate::model::status::Rule;
use crate::model::target::TargetName;

/// Why a command cannot be decided, or an act cannot be admitted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    #[error("the log belongs to project {log}, not to {other}")]
    OtherProject { log: Nonce, other: Nonce },
    #[error("`current` is reserved for the last check")]
    AliasReserved,
    #[error("the alias `{0}` already exists")]
    AliasExists(Alias),
    #[error("there is no capture named `{0}`")]
    UnknownAlias(Alias),
    #[error("this clone has no check on branch {0}")]
    NoCheck(NonEmpty),
    #[error("`{alias}` has no capture of {}", listed(scenes))]
    NotCaptured { alias: Alias, scenes: Vec<SceneName> },
    #[error("the config of {scene} has changed since it was captured ({})", listed(keys))]
    Outdated { scene: SceneName, keys: Vec<String> },
    #[error("in {scene}, no single element is known for {}", listed(targets))]
    Ambiguous { scene: SceneName, targets: Vec<TargetName> },
    #[error("act {} has no such capture of {scene}", act.short())]
    UnknownCapture { act: ActId, scene: SceneName },
    #[error("the evidence cannot be read: {0}")]
    Evidence(String),
    #[error("{0}")]
    Selection(String),
    /// Something was named by the start of its id.
    #[error("{}", not_one(what, typed, *found))]
    Unknown { what: &'static str, typed: String, found: usize },
    #[error("{1}")]
    Rule(Rule, String),
    /// No command writes such an act.
    #[error("{0}")]
    Malformed(&'static str),
}

impl Rule {
    /// A refusal under this rule. `fact` says what is so, and not what to do.
    pub fn because(self, fact: impl std::fmt::Display) -> Refusal {
        Refusal::Rule(self, fact.to_string())
    }
}

fn not_one(what: &str, typed: &str, found: usize) -> String {
    if found == 0 {
        format!("no {what} has an id like {typed}")
    } else {
        format!("{found} {what}s have an id like {typed}, so give more digits")
    }
}

/// Refuses an act as malformed, unless something holds that is true of every act that a command writes.
pub(crate) fn demand(holds: bool, otherwise: &'static str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::Malformed(otherwise)) }
}

/// The one thing that the start of an id stands for.
pub(crate) fn exactly_one<T>(what: &'static str, typed: &str, mut found: Vec<T>) -> Result<T, Refusal> {
    if found.len() != 1 {
        return Err(Refusal::Unknown { what, typed: quoted(typed), found: found.len() });
    }
    Ok(found.remove(0))
}
