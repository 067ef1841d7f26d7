//! What can be asked of any act, whatever its kind: what it rests on, what it holds and what it is about.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::annotation::{AnnotateBody, PromoteBody};
use super::baseline::{ApproveBody, CaptureBody, CheckBody};
use super::body::Body;
use super::kind::Kind;
use super::output::{OutputBody, ReferenceBody};
use crate::model::capture::Capture;
use crate::model::id::{ActId, Digest};
use crate::model::name::{Alias, SceneName};
use crate::model::view::Artifact;

impl Body {
    /// The acts that it rests on, in order of id.
    pub(crate) fn uses(&self) -> Vec<ActId> {
        let used: BTreeSet<_> = match self {
            Self::Check(check) => check.uses().collect(),
            Self::Promote(body) => [body.annotation].into(),
            Self::Start(body) => body.uses().into_iter().collect(),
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
        match kind {
            Kind::Approve | Kind::ApproveBaseline | Kind::ApproveReference | Kind::Land => true,
            // The body counts here too, so that an acceptance cannot pass for an act of another kind.
            Kind::Capture
            | Kind::Check
            | Kind::Acceptance
            | Kind::Observe
            | Kind::Compare
            | Kind::SaveChangeContract
            | Kind::EvaluateContract
            | Kind::ImportReference
            | Kind::Annotate
            | Kind::Promote
            | Kind::Materialize
            | Kind::Start
            | Kind::Activate
            | Kind::Restore
            | Kind::Attempt
            | Kind::Review
            | Kind::Govern
            | Kind::Trust
            | Kind::Redact
            | Kind::Import => matches!(self, Self::Step(step) if step.accepts()),
        }
    }

    /// The change that it is part of, given its own id.
    pub fn change(&self, own: ActId) -> Option<ActId> {
        match self {
            Self::Start(_) => Some(own),
            Self::Step(body) => Some(body.change),
            Self::Approve(body) => body.change,
            Self::Check(body) => body.change,
            Self::Capture(_)
            | Self::Acceptance(_)
            | Self::Output(_)
            | Self::Reference(_)
            | Self::Annotate(_)
            | Self::Promote(_)
            | Self::Trust(_) => None,
        }
    }

    /// The scenes that it is about.
    pub fn scenes(&self) -> Vec<&SceneName> {
        match self {
            Self::Capture(body) => body.scenes.keys().collect(),
            Self::Check(body) => body.statuses().into_keys().collect(),
            Self::Approve(body) => body.scenes.keys().chain(&body.retired).collect(),
            Self::Start(body) => {
                body.manifests.keys().chain(body.new_scenes.keys()).chain(body.dropped_scenes.keys()).collect()
            }
            Self::Step(body) => match body.check() {
                Some(check) => check.statuses().into_keys().collect(),
                None => body.manifests.keys().collect(),
            },
            Self::Acceptance(_)
            | Self::Output(_)
            | Self::Reference(_)
            | Self::Annotate(_)
            | Self::Promote(_)
            | Self::Trust(_) => Vec::new(),
        }
    }

    /// The check in it, if it is a check or an attempt.
    pub fn check(&self) -> Option<&CheckBody> {
        match self {
            Self::Check(check) => Some(check),
            Self::Step(body) => body.check(),
            Self::Capture(_)
            | Self::Approve(_)
            | Self::Acceptance(_)
            | Self::Output(_)
            | Self::Reference(_)
            | Self::Annotate(_)
            | Self::Promote(_)
            | Self::Start(_)
            | Self::Trust(_) => None,
        }
    }

    /// Whether its blobs must be kept. A plain check only mentions its own.
    pub fn pins(&self) -> bool {
        !matches!(self, Self::Check(_))
    }

    /// The blobs that must be kept for it.
    pub fn pinned(&self) -> Vec<Digest> {
        if self.pins() { self.blobs() } else { Vec::new() }
    }

    /// Its blobs, without the manifests that the next step of a change is made from.
    pub fn evidence(&self) -> Vec<Digest> {
        let mut blobs = self.blobs();
        if let Self::Step(step) = self {
            blobs.retain(|digest| !step.manifests.values().any(|view| view.files.values().any(|it| it == digest)));
        }
        if matches!(self, Self::Start(_)) { Vec::new() } else { blobs }
    }

    /// Every blob that it names, each once and in order.
    pub fn blobs(&self) -> Vec<Digest> {
        let mut all: Vec<_> = match self {
            Self::Annotate(body) => vec![body.picture.manifest, body.picture.image],
            Self::Start(body) => body.blobs(),
            Self::Acceptance(body) => body.files.values().copied().collect(),
            Self::Output(body) => body.inputs.values().copied().collect(),
            Self::Reference(body) => body.inputs.values().copied().chain([body.image]).collect(),
            Self::Check(_) | Self::Step(_) => self.check().into_iter().flat_map(CheckBody::documents).collect(),
            Self::Capture(_) | Self::Approve(_) | Self::Promote(_) | Self::Trust(_) => Vec::new(),
        };
        all.extend(self.captures().into_iter().flat_map(|(_, capture)| capture.blobs()));
        all.extend(self.artifacts().into_iter().flat_map(|artifact| artifact.files.values()));
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The folders that show it.
    pub fn views(&self) -> impl Iterator<Item = Cow<'_, Artifact>> {
        let alias = match self {
            Self::Capture(CaptureBody { alias, .. }) | Self::Approve(ApproveBody { alias, .. }) => alias.clone(),
            Self::Check(_)
            | Self::Acceptance(_)
            | Self::Output(_)
            | Self::Reference(_)
            | Self::Annotate(_)
            | Self::Promote(_)
            | Self::Start(_)
            | Self::Step(_)
            | Self::Trust(_) => Alias::current(),
        };
        let captures = self.captures().into_iter().map(move |(_, capture)| Cow::Owned(capture.view(&alias)));
        captures.chain(self.artifacts().into_iter().map(Cow::Borrowed))
    }

    /// The captures that it makes or approves.
    pub fn captures(&self) -> Vec<(&SceneName, &Capture)> {
        match self {
            Self::Capture(body) => body.scenes.iter().collect(),
            Self::Approve(body) => body.scenes.iter().map(|(name, scene)| (name, &scene.capture)).collect(),
            Self::Check(_) | Self::Step(_) => self.check().into_iter().flat_map(CheckBody::captures).collect(),
            Self::Acceptance(_)
            | Self::Output(_)
            | Self::Reference(_)
            | Self::Annotate(_)
            | Self::Promote(_)
            | Self::Start(_)
            | Self::Trust(_) => Vec::new(),
        }
    }

    /// The views whose paths it states. That of a capture follows from its alias.
    pub(crate) fn artifacts(&self) -> Vec<&Artifact> {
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
}
