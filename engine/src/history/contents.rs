//! What can be asked of any act, whatever its kind: what it rests on, what it holds and what it is about.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::{ApproveBody, Artifact, Body, Capture, CaptureBody, CheckBody, Kind, OutputBody, ReferenceBody};
use crate::annotation::{AnnotateBody, PromoteBody};
use crate::bounded::{counted, listed, quoted};
use crate::change::{Move, StepBody, Verdict};
use crate::id::{ActId, Digest};
use crate::project::{Alias, SceneName};

impl Body {
    /// The acts that it rests on, in order of id.
    pub(super) fn uses(&self) -> Vec<ActId> {
        let used: BTreeSet<_> = match self {
            Self::Check(check) => check.uses().collect(),
            Self::Promote(body) => [body.annotation].into(),
            Self::Start(body) => body.uses().collect(),
            Self::Step(body) => body.uses().into_iter().collect(),
            Self::Approve(approval) => {
                approval.scenes.values().map(|scene| scene.source).chain(approval.change).collect()
            }
            Self::Reference(body) => body.source.into_iter().collect(),
            Self::Capture(_) | Self::Acceptance(_) | Self::Output(_) | Self::Annotate(_) | Self::Trust(_) => {
                BTreeSet::new()
            }
        };
        used.into_iter().collect()
    }

    /// Whether it approves, accepts or lands something.
    pub fn decides(&self, kind: Kind) -> bool {
        matches!(kind, Kind::Approve | Kind::ApproveBaseline | Kind::ApproveReference | Kind::Land)
            || matches!(self, Self::Step(StepBody { step: Move::Review { decision: Verdict::Accepted, .. }, .. }))
    }

    /// The change that it is part of, given its own id.
    pub fn change(&self, own: ActId) -> Option<ActId> {
        match self {
            Self::Start(_) => Some(own),
            Self::Step(body) => Some(body.change),
            Self::Approve(body) => body.change,
            Self::Check(body) => body.change,
            _ => None,
        }
    }

    /// The scenes that it is about.
    pub fn scenes(&self) -> Vec<&SceneName> {
        match self {
            Self::Capture(body) => body.scenes.keys().collect(),
            Self::Approve(body) => body.scenes.keys().chain(&body.retired).collect(),
            Self::Start(body) => body.manifests.keys().collect(),
            Self::Step(body) if body.check().is_none() => body.manifests.keys().collect(),
            _ => self.check().into_iter().flat_map(|check| check.scenes.keys()).collect(),
        }
    }

    /// The check in it, if it is a check or an attempt.
    pub fn check(&self) -> Option<&CheckBody> {
        match self {
            Self::Check(check) => Some(check),
            Self::Step(body) => body.check(),
            _ => None,
        }
    }

    /// Whether its blobs must be kept. A plain check only mentions its own.
    pub fn pins(&self) -> bool {
        !matches!(self, Self::Check(_))
    }

    /// Every blob that it names, each once and in order.
    pub fn blobs(&self) -> Vec<Digest> {
        let mut all: Vec<_> = match self {
            Self::Annotate(body) => vec![body.picture.manifest, body.picture.image],
            Self::Start(body) => body.blobs().collect(),
            Self::Acceptance(body) => body.files.values().copied().collect(),
            Self::Output(body) => body.inputs.values().copied().collect(),
            Self::Reference(body) => body.inputs.values().copied().chain([body.image]).collect(),
            _ => self.check().into_iter().flat_map(CheckBody::documents).collect(),
        };
        all.extend(self.captures().into_iter().flat_map(Capture::blobs));
        all.extend(self.artifacts().into_iter().flat_map(|artifact| artifact.files.values()));
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The folders that show it.
    pub fn views(&self) -> impl Iterator<Item = Cow<'_, Artifact>> {
        let alias = match self {
            Self::Capture(CaptureBody { alias, .. }) | Self::Approve(ApproveBody { alias, .. }) => alias.clone(),
            _ => Alias::current(),
        };
        let captures = self.captures().into_iter().map(move |capture| Cow::Owned(capture.view(&alias)));
        captures.chain(self.artifacts().into_iter().map(Cow::Borrowed))
    }

    fn captures(&self) -> Vec<&Capture> {
        match self {
            Self::Capture(body) => body.scenes.values().collect(),
            Self::Approve(body) => body.scenes.values().map(|scene| &scene.capture).collect(),
            _ => self.check().into_iter().flat_map(CheckBody::captures).map(|(_, capture)| capture).collect(),
        }
    }

    /// The views whose paths it states. That of a capture follows from its alias.
    pub(super) fn artifacts(&self) -> Vec<&Artifact> {
        match self {
            Self::Check(body) => body.artifacts().collect(),
            Self::Start(body) => body.manifests.values().collect(),
            Self::Step(body) => {
                body.check().into_iter().flat_map(CheckBody::artifacts).chain(body.manifests.values()).collect()
            }
            Self::Approve(body) => body.scenes.values().map(|scene| &scene.contract).collect(),
            Self::Capture(_) | Self::Acceptance(_) | Self::Trust(_) => Vec::new(),
            Self::Output(OutputBody { artifact, .. })
            | Self::Reference(ReferenceBody { artifact, .. })
            | Self::Annotate(AnnotateBody { artifact, .. })
            | Self::Promote(PromoteBody { artifact, .. }) => vec![artifact],
        }
    }

    /// One line for a list of acts.
    pub fn summary(&self) -> String {
        let scenes =
            |names: Vec<&SceneName>| if names.len() > 2 { counted(names.len(), "scene") } else { listed(names) };
        match self {
            Self::Capture(body) => format!("{}: {}", body.alias, scenes(body.scenes.keys().collect())),
            Self::Check(body) => {
                let worst = body.scenes.iter().filter(|(_, scene)| scene.status == body.status).map(|(name, _)| name);
                let flags = if body.overrides.is_empty() {
                    String::new()
                } else {
                    format!(", with {}", body.overrides.flags().join(" "))
                };
                format!("{}: {}{flags}", body.status, scenes(worst.collect()))
            }
            Self::Approve(body) => {
                let message =
                    body.message.as_ref().map(|message| format!(" {}", quoted(message.as_str()))).unwrap_or_default();
                format!("{}{message}", scenes(body.scenes.keys().collect()))
            }
            Self::Acceptance(body) if body.files.is_empty() => "none".into(),
            Self::Acceptance(body) => listed(body.files.keys()),
            Self::Output(body) => body.artifact.path.to_string(),
            Self::Annotate(body) => format!("annotation {}", body.id.short()),
            Self::Promote(body) => counted(body.items.len(), "clause"),
            Self::Start(body) => {
                format!("{}: {}", quoted(body.title.as_str()), scenes(body.manifests.keys().collect()))
            }
            Self::Step(body) => body.summary(),
            Self::Trust(body) => body.summary(),
            Self::Reference(body) => format!("reference {}", body.id.short()),
        }
    }
}
