//! One finding of a check: a cause, with all the scenes that show it.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::judge::explain::{ElementBoxes, Place};
use crate::model::bounded::counted;
use crate::model::name::SceneName;

/// What a finding means for the verdict. Findings are told in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Mark {
    /// It kept a scene from being judged.
    Stop,
    /// A clause that does not hold, or a change that none covers.
    Fail,
    /// A person has to look at it.
    Look,
    /// A clause that holds.
    Ok,
    /// An edit that a clause covers.
    Edit,
    /// A warning.
    Note,
}

impl Mark {
    /// Whether it stands in the way of a `PASS`.
    pub fn is_problem(self) -> bool {
        self <= Self::Look
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Stop => "stop",
            Self::Fail => "FAIL",
            Self::Look => "look",
            Self::Ok => "ok",
            Self::Edit => "edit",
            Self::Note => "note",
        })
    }
}

/// One cause, however many elements and scenes show it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finding {
    pub mark: Mark,
    /// That of a change, the code of a blocker, or `clause`, `requirement`, `review` or `warning`.
    pub kind: String,
    pub text: String,
    /// How many elements have it. One that several scenes show counts once.
    pub count: usize,
    /// The place is in the first of these.
    pub scenes: Vec<SceneName>,
    #[serde(flatten)]
    pub place: Place,
    /// Its elements in each of its scenes.
    #[serde(skip)]
    pub boxes_by_scene: Vec<Vec<ElementBoxes>>,
}

impl Finding {
    /// Its elements, such as `"Orders" (h1) and 2 more`.
    pub fn elements(&self) -> Option<String> {
        self.place.element.as_ref().map(|first| match self.count {
            0 | 1 => first.clone(),
            count => format!("{first} and {} more", count - 1),
        })
    }

    /// Its scenes, such as `in all scenes`, in a check of several.
    pub fn scenes_among(&self, scene_count: usize) -> Option<String> {
        match &self.scenes[..] {
            _ if scene_count == 1 => None,
            all if all.len() == scene_count => Some("in all scenes".into()),
            [only] => Some(format!("in {only}")),
            [first, second] => Some(format!("in {first} and {second}")),
            [first, others @ ..] => Some(format!("in {first} and {}", counted(others.len(), "other scene"))),
            [] => None,
        }
    }

    /// Its elements and its scenes, in a check of `scene_count` scenes.
    pub fn whereabouts(&self, scene_count: usize) -> String {
        self.elements().into_iter().chain(self.scenes_among(scene_count)).collect::<Vec<_>>().join(", ")
    }

    /// All of it but the mark, on one line.
    pub fn sentence(&self, scene_count: usize) -> String {
        let source = self.place.source.as_ref().map(ToString::to_string).unwrap_or_default();
        let parts = [self.text.clone(), self.whereabouts(scene_count), source];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" | ")
    }
}
