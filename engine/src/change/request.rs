//! What someone asks for, before it is given to scenes.

use super::{Change, Message, Situation, Title};
use crate::annotation::KnownAnnotation;
use crate::check::Baseline;
use crate::contract::TypedClause;
use crate::history::{KnownReference, State};
use crate::id::ActId;
use crate::observation::{Origin, TargetName, Targets};
use crate::project::{Glob, SceneName};
use crate::reference::Binding;

/// What a change is to do: clauses, an annotation, a design, or several of them.
#[derive(Clone, Debug)]
pub struct StartRequest {
    pub title: Title,
    pub notes: Vec<Message>,
    pub clauses: Vec<TypedClause>,
    /// Targets that the config lacks. They count as absent from the baseline.
    pub targets: Targets,
    /// A saved annotation and some of its items: on a baseline, or on the design.
    pub annotation: Option<(KnownAnnotation, Vec<String>)>,
    pub design: Option<DesignRequest>,
    /// Those that the design is for, if not all that it suits; or more that an annotation's clauses are for.
    pub scenes: Vec<Glob>,
    pub after_edit: bool,
    pub rebases: Option<ActId>,
    /// Where attempts are captured from, if not from the config's origin.
    pub origin: Option<Origin>,
}

/// An approved design, and the target that each of its regions stands for.
#[derive(Clone, Debug)]
pub struct DesignRequest {
    pub reference: KnownReference,
    pub bindings: Vec<Binding>,
}

impl StartRequest {
    /// A request that so far asks for nothing.
    pub fn titled(title: Title) -> Self {
        Self {
            title,
            notes: Vec::new(),
            clauses: Vec::new(),
            targets: Targets::default(),
            annotation: None,
            design: None,
            scenes: Vec::new(),
            after_edit: false,
            rebases: None,
            origin: None,
        }
    }

    /// The same request as an earlier change's.
    pub fn rebasing(change: &Change, state: State, now: Situation) -> Self {
        let earlier = state.request(change);
        let designs: Vec<_> =
            earlier.scopes().filter_map(|(name, scope)| Some((name, scope.design.as_ref()?))).collect();
        let design = designs.first().and_then(|(_, frozen)| {
            Some(DesignRequest { reference: state.reference(&frozen.id)?, bindings: frozen.bindings.clone() })
        });
        let is_known = |name: &SceneName, target: &TargetName| {
            let baseline = Baseline::resolve(state, now.config, now.lock, &now.config.default_baseline, name);
            baseline.is_ok_and(|baseline| baseline.captured.capture.config.all_targets().get(target).is_some())
        };
        Self {
            targets: earlier.targets.filtered(|target| {
                earlier
                    .scopes()
                    .any(|(name, _)| earlier.scenes[name].config.added.get(target).is_some() && !is_known(name, target))
            }),
            design,
            scenes: designs.iter().map(|(name, _)| Glob::only(name)).collect(),
            origin: earlier.own_origin.then_some(earlier.origin),
            notes: earlier.notes,
            clauses: earlier.clauses,
            after_edit: earlier.after_edit,
            rebases: Some(change.id()),
            ..Self::titled(earlier.title)
        }
    }
}
