//! What someone asks for, before it is given to scenes.

use super::drift::Situation;
use crate::history::act::Message;
use crate::history::baseline::Baseline;
use crate::history::refusal::Refusal;
use crate::history::state::{Change, KnownAnnotation, KnownReference, State};
use crate::judge::design::Binding;
use crate::model::bounded::{listed, quoted};
use crate::model::clause::TypedClause;
use crate::model::id::ActId;
use crate::model::name::{Glob, Name, SceneName, Title};
use crate::model::observation::Origin;
use crate::model::project::PageEdits;
use crate::model::status::Rule;
use crate::model::target::{TargetName, Targets};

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
    /// Whether an annotation or a design reaches every scene that shows its elements. It does not if `scenes` names any.
    pub everywhere: bool,
    pub after_edit: bool,
    pub rebases: Option<ActId>,
    pub amends: Option<ActId>,
    pub pages: PageEdits,
    /// Where attempts are captured from, if not from the config's origin.
    pub origin: Option<Origin>,
}

/// What to add to a change's request, and what to take out of it.
#[derive(Clone, Debug, Default)]
pub struct Amendment {
    pub clauses: Vec<TypedClause>,
    /// The texts of clauses, as they were typed.
    pub dropped_clauses: Vec<String>,
    pub pages: PageEdits,
    pub notes: Vec<Message>,
}

/// An approved design, and the target that each of its regions stands for.
#[derive(Clone, Debug)]
pub struct DesignRequest {
    pub reference: KnownReference,
    pub bindings: Vec<Binding>,
}

impl StartRequest {
    pub(crate) fn reaches_every_scene(&self) -> bool {
        self.everywhere && self.scenes.is_empty()
    }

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
            everywhere: false,
            after_edit: false,
            rebases: None,
            amends: None,
            pages: PageEdits::default(),
            origin: None,
        }
    }

    /// The same request as an earlier change's.
    pub fn rebasing(change: &Change, state: State, now: Situation) -> Self {
        let earlier = state.request(change);
        let design = earlier.designs().next().and_then(|frozen| {
            Some(DesignRequest { reference: state.reference(&frozen.id)?, bindings: frozen.bindings.clone() })
        });
        let designed = earlier.scopes().filter(|(_, scope)| scope.design.is_some());
        let scenes = designed.map(|(name, _)| Glob::only(name)).collect();

        let is_still_new = |target: &TargetName, scene: &SceneName| {
            let was_added = earlier.scenes[scene].config.added.get(target).is_some();
            was_added && !baseline_has_target(state, now, scene, target)
        };
        let targets = earlier.targets.filtered(|target| earlier.scopes().any(|(scene, _)| is_still_new(target, scene)));
        // Another change may have landed the same pages since.
        let has_baseline = |page: &Name| now.lock.baselines.keys().any(|scene| scene.is_of(page));
        let mut pages = earlier.pages.clone();
        pages.added.retain(|page, _| !has_baseline(page));
        pages.found.retain(|page, _| !has_baseline(page));
        pages.dropped.retain(has_baseline);
        Self {
            title: earlier.title,
            notes: earlier.notes,
            clauses: earlier.clauses,
            targets,
            annotation: None,
            design,
            scenes,
            everywhere: false,
            after_edit: earlier.after_edit,
            rebases: Some(change.id()),
            amends: None,
            pages,
            origin: if earlier.own_origin { Some(earlier.origin) } else { None },
        }
    }

    /// An earlier change's request with an amendment made to it.
    pub fn amending(change: &Change, amendment: &Amendment, state: State, now: Situation) -> Result<Self, Refusal> {
        let earlier = Self::rebasing(change, state, now);
        let mut request = Self { rebases: None, amends: Some(change.id()), ..earlier.clone() };
        let is_same = |clause: &TypedClause, text: &str| clause.text.split_whitespace().eq(text.split_whitespace());
        for text in &amendment.dropped_clauses {
            if !earlier.clauses.iter().any(|clause| is_same(clause, text)) {
                let known = listed(earlier.clauses.iter().map(|clause| format!("`{}`", clause.text)));
                return Err(
                    Rule::ClauseInvalid.because(format!("the change has no clause {}; it has {known}", quoted(text)))
                );
            }
            request.clauses.retain(|clause| !is_same(clause, text));
        }
        for clause in &amendment.clauses {
            if !request.clauses.contains(clause) {
                request.clauses.push(clause.clone());
            }
        }
        request.pages.added.extend(amendment.pages.added.clone());
        request.pages.found.extend(amendment.pages.found.clone());
        for page in &amendment.pages.dropped {
            // To drop a page that the change would add is to take that back.
            let was_new = request.pages.added.remove(page).is_some() || request.pages.found.remove(page).is_some();
            if !was_new && !request.pages.dropped.contains(page) {
                request.pages.dropped.push(page.clone());
            }
        }
        if request.clauses == earlier.clauses && request.pages == earlier.pages {
            return Err(Rule::ScopeInvalid.because("that would alter nothing; add a clause, or drop one with `--drop`"));
        }
        request.notes.extend(amendment.notes.iter().cloned());
        Ok(request)
    }
}

fn baseline_has_target(state: State, now: Situation, scene: &SceneName, target: &TargetName) -> bool {
    let Ok(baseline) = Baseline::resolve_default(state, now.config, now.lock, scene) else { return false };
    baseline.captured.capture.config.all_targets().get(target).is_some()
}
