//! An act in one line.

use super::baseline::CheckBody;
use super::body::Body;
use crate::model::bounded::{counted, listed, quoted};
use crate::model::name::SceneName;

impl Body {
    /// One line for a list of acts.
    pub fn summary(&self) -> String {
        match self {
            Self::Capture(body) => format!("{}: {}", body.alias, scene_list(body.scenes.keys())),
            Self::Check(body) => check_summary(body),
            Self::Approve(body) => match &body.message {
                Some(message) => format!("{} {}", scene_list(body.scenes.keys()), quoted(message.as_str())),
                None => scene_list(body.scenes.keys()),
            },
            Self::Acceptance(body) if body.files.is_empty() => "none".into(),
            Self::Acceptance(body) => listed(body.files.keys()),
            Self::Output(body) => body.artifact.path.to_string(),
            Self::Reference(body) => format!("reference {}", body.id.short()),
            Self::Annotate(body) => format!("annotation {}", body.id.short()),
            Self::Promote(body) => counted(body.items.len(), "clause"),
            Self::Start(body) => {
                let amends = body.amends.map(|earlier| format!(", amending {}", earlier.short())).unwrap_or_default();
                format!("{}: {}{amends}", quoted(body.title.as_str()), scene_list(self.scenes().into_iter()))
            }
            Self::Step(body) => body.summary(),
            Self::Trust(body) => body.summary(),
        }
    }
}

fn check_summary(check: &CheckBody) -> String {
    let worst = check.statuses().into_iter().filter(|(_, status)| *status == check.status).map(|(name, _)| name);
    let summary = format!("{}: {}", check.status, scene_list(worst));
    if check.overrides.is_empty() { summary } else { format!("{summary}, with {}", check.overrides.flags().join(" ")) }
}

/// The names of up to two scenes, or else their number.
fn scene_list<'a>(names: impl Iterator<Item = &'a SceneName>) -> String {
    let names: Vec<_> = names.collect();
    if names.len() > 2 { counted(names.len(), "scene") } else { listed(names) }
}
