//! Starting a change: finding the scenes that a request is about, and freezing all that will judge it.

use std::collections::BTreeMap;

use super::scope::{Asked, Site};
use super::{Change, FrozenScene, Message, Situation, StartBody, Title};
use crate::annotation::{Annotation, Canvas, Intent, Item, KnownAnnotation, Mark, Origin as Tool, Picture};
use crate::bounded::listed;
use crate::check::Baseline;
use crate::contract::{Scope, TypedClause, scope_beside};
use crate::history::{Body, Decider, Kind, KnownReference, Refusal, Rule, State};
use crate::id::ActId;
use crate::observation::{Observation, Origin, TargetName, Targets};
use crate::project::{Glob, SceneName};
use crate::reference::{Binding, BindingStatus, Design};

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

#[derive(Clone, Debug)]
pub struct DesignRequest {
    pub reference: KnownReference,
    pub bindings: Vec<Binding>,
}

impl StartRequest {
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

impl Decider<'_> {
    /// Typed clauses and a design's requirements first become confirmed annotations, as if they had been drawn.
    pub fn start(&mut self, request: &StartRequest, now: Situation) -> Result<Change, Refusal> {
        let (config, sites) = (now.config, self.sites(request, now)?);
        self.preparing = true;
        let drawn = request.annotation.as_ref().map(|(known, _)| known.read(self)).transpose()?;
        let designed =
            request.design.as_ref().map(|asked| self.designed(asked, request, drawn.as_ref(), &sites)).transpose()?;
        let design_scenes = designed.as_ref().map_or(&[][..], |(.., scenes)| scenes);
        let on_capture = request.annotation.as_ref().zip(drawn.as_ref()).filter(|_| designed.is_none());
        let mut promoted = on_capture
            .map(|(chosen, annotation)| drawn_scene(annotation, &sites).map(|scene| (scene, chosen, annotation)))
            .transpose()?;
        // An annotation is of one scene. With more clauses or scenes, its own become typed clauses among the others.
        let (mut clauses, widened) =
            (request.clauses.clone(), !request.clauses.is_empty() || !request.scenes.is_empty());
        if let Some((scene, (_, items), annotation)) = promoted {
            let own = annotation.typed_clauses(items).map_err(|problem| Rule::InvalidSelection.because(problem))?;
            let places = [Glob::only(scene)].into_iter().chain(request.scenes.iter().cloned());
            clauses.extend(places.flat_map(|place| own.iter().map(move |clause| clause.only_in(&place))));
        }
        promoted = promoted.filter(|_| !widened);
        let mut typed = typed_scope(
            if promoted.is_some() { &[] } else { &clauses },
            &sites,
            design_scenes,
            config.sees_whole_page(),
        )?;

        let mut body = StartBody {
            title: request.title.clone(),
            notes: request.notes.iter().cloned().chain(drawn.iter().flat_map(notes)).collect(),
            clauses,
            targets: request.targets.clone(),
            after_edit: request.after_edit,
            rebases: request.rebases,
            origin: request.origin.clone().unwrap_or_else(|| config.origin.clone()),
            own_origin: request.origin.is_some(),
            alias: config.default_baseline.clone(),
            whole_page: config.sees_whole_page(),
            acceptance: now.configured.body.clone(),
            scenes: BTreeMap::new(),
            manifests: BTreeMap::new(),
        };
        let mut used = Vec::new();
        for site in &sites {
            let asked = Asked {
                terms: typed.remove(site.name).unwrap_or_default(),
                items: promoted.filter(|(scene, ..)| *scene == site.name).map(|(_, chosen, _)| chosen),
                design: designed
                    .as_ref()
                    .filter(|_| design_scenes.contains(site.name))
                    .map(|(known, design, annotation, _)| (*known, design, annotation)),
            };
            let known = site.baseline.captured.capture.config.all_targets();
            let added = request.targets.filtered(|name| asked.names(name) && known.get(name).is_none());
            used.extend(added.names().cloned());
            let scene_config =
                config.scenes[site.name].following(&site.baseline.captured.capture.config, body.whole_page);
            let (scope, manifest) = self.scope(site, &asked, now)?.unzip();
            body.manifests.extend(manifest.map(|manifest| (site.name.clone(), manifest)));
            let frozen = FrozenScene {
                config: scene_config
                    .adding(&added)
                    .map_err(|problem| Rule::ScopeInvalid.because(format!("{}: {problem}", site.name)))?,
                baseline: site.baseline.captured.act,
                approval: site.baseline.approval.as_ref().map(|approval| approval.act),
                scope,
            };
            body.scenes.insert(site.name.clone(), frozen);
        }
        if let Some(idle) = request.targets.names().find(|name| !used.contains(name)) {
            return Err(Rule::ScopeInvalid.because(format!(
                "`{idle}` is new to no scene that a clause is about; request \"{idle} added\", or leave out `--target`"
            )));
        }
        if body.manifests.is_empty() {
            return Err(Rule::ScopeInvalid.because("a change needs clauses, a design or an annotation"));
        }
        self.require(body.blobs())?;
        self.preparing = false;
        let id = self.act(Kind::Start, Body::Start(body.into()))?;
        self.changed(id)
    }

    /// Every scene's baseline. A change cannot start while a check of any would be blocked.
    fn sites<'a>(
        &self,
        request: &StartRequest,
        Situation { config, lock, .. }: Situation<'a>,
    ) -> Result<Vec<Site<'a>>, Refusal> {
        let unready = |problem: String| Rule::BaselineAliasMissing.because(problem);
        if let Some(name) = lock.baselines.keys().find(|name| !config.scenes.contains_key(*name)) {
            return Err(unready(format!("{name} has a baseline, but has left the config")));
        }
        let site = |(name, scene): (&'a SceneName, &crate::project::SceneConfig)| {
            let baseline = Baseline::resolve(self.state(), config, lock, &config.default_baseline, name);
            let baseline = baseline.map_err(|blocker| unready(format!("{name}: {}", blocker.message)))?;
            let (captured, whole_page) = (&baseline.captured.capture.config, config.sees_whole_page());
            if whole_page && baseline.approval.is_none() {
                return Err(unready(format!("the baseline of {name} is not approved")));
            }
            if let keys @ [_, ..] = &scene.drift(captured)[..]
                && whole_page
            {
                return Err(unready(format!(
                    "the config of {name} has changed since it was approved ({})",
                    listed(keys)
                )));
            }
            let observation = baseline.observation(self).map_err(|blocker| Refusal::Evidence(blocker.message))?;
            let known = &observation.request_config.targets;
            if let Some(taken) = request
                .targets
                .iter()
                .find(|new| new.name.is_page() || known.get(&new.name).is_some_and(|old| old != *new))
            {
                return Err(Rule::ScopeInvalid.because(format!(
                    "in {name}, `{}` stands for something else already; choose another name",
                    taken.name
                )));
            }
            let page = observation
                .with_absent(&request.targets)
                .map_err(|problem| Rule::ScopeInvalid.because(format!("{name}: {problem}")))?;
            Ok(Site { name, page, baseline })
        };
        config.scenes.iter().map(site).collect()
    }

    /// A design, its annotation, and the scenes that it is for.
    fn designed<'a>(
        &mut self,
        asked: &'a DesignRequest,
        request: &StartRequest,
        drawn: Option<&Annotation>,
        sites: &[Site],
    ) -> Result<(&'a KnownReference, Design, KnownAnnotation, Vec<SceneName>), Refusal> {
        let (picture, short) = (Picture::from(&asked.reference), asked.reference.body.id.short());
        let canvas = picture.canvas(self)?;
        let Canvas::Design(reference) = &canvas else { return Err(Refusal::Malformed("the design is not one")) };
        if !reference.is_approved() {
            return Err(Rule::ReferenceNotApproved.because(format!("reference {short} is only imported")));
        }
        if let Some((annotation, (_, items))) = drawn.zip(request.annotation.as_ref()) {
            if *annotation.source.id() != reference.reference_id {
                return Err(Rule::AnnotationSourceMismatch
                    .because(format!("the annotation was not drawn on reference {short}")));
            }
            annotation.is_represented(items, reference)?;
        }
        if !reference.is_adequate() {
            return Err(Rule::ReferenceInadequate.because(reference.adequacy().gaps()));
        }
        let design = Design::new(*reference.clone(), asked.bindings.clone())
            .map_err(|problem| Rule::BindingsInvalid.because(problem))?;
        if let Some(idle) = request.scenes.iter().find(|glob| sites.iter().all(|site| !glob.matches(site.name))) {
            return Err(Refusal::Selection(format!("no scene matches `{idle}`")));
        }
        let (mut scenes, mut refusals) = (Vec::new(), Vec::new());
        for site in sites.iter().filter(|site| Glob::select(&request.scenes, site.name)) {
            match suits(&design, site, &request.targets) {
                Ok(()) => scenes.push(site.name.clone()),
                Err(refusal) => refusals.push(refusal),
            }
        }
        // Another viewport is the least telling of the reasons.
        let reason = refusals.into_iter().min_by_key(|refusal| matches!(refusal, Refusal::Rule(Rule::Incomparable, _)));
        if let Some(refusal) = reason.filter(|_| scenes.is_empty() || !request.scenes.is_empty()) {
            return Err(refusal);
        }
        let annotation = match &request.annotation {
            Some((known, _)) => known.clone(),
            None => {
                let time = self.stamp("items").time;
                let intents = reference
                    .requirements()
                    .iter()
                    .map(|stored| Intent::ReferenceRequirement { requirement: stored.requirement.clone() });
                let items = intents
                    .zip(1..)
                    .map(|(intent, number)| Item::unmarked(format!("requirement-{number}"), intent, time));
                self.annotate((picture, &canvas), items.collect(), None, Tool::Cli)?
            }
        };
        Ok((&asked.reference, design, annotation, scenes))
    }
}

/// Tests that every requirement could be measured in a scene.
fn suits(design: &Design, Site { name, page, .. }: &Site, added: &Targets) -> Result<(), Refusal> {
    let bound = design.bind(page);
    if bound.compatibility.is_incomparable() {
        return Err(
            Rule::Incomparable.because(format!("the design does not show {name}: {}", bound.compatibility.obstacles()))
        );
    }
    for region in design.reference().requirements().iter().flat_map(|stored| stored.requirement.subject.regions()) {
        match bound.bindings.iter().find(|binding| binding.reference_region == *region) {
            None => {
                return Err(Rule::BindingCoverageIncomplete
                    .because(format!("region `{region}` is required, but bound to no target")));
            }
            Some(found) if found.status != BindingStatus::Bound && added.get(&found.runtime_target).is_none() => {
                return Err(Rule::BindingNotBound.because(format!("in {name}, {}", found.detail)));
            }
            Some(_) => {}
        }
    }
    Ok(())
}

fn drawn_scene<'a>(annotation: &Annotation, sites: &[Site<'a>]) -> Result<&'a SceneName, Refusal> {
    let site = sites.iter().find(|site| site.page.observation_id == *annotation.source.id());
    site.map(|site| site.name)
        .ok_or_else(|| Rule::BaselineAliasMissing.because("the annotation was not drawn on a current baseline"))
}

fn typed_scope(
    clauses: &[TypedClause],
    sites: &[Site],
    design_scenes: &[SceneName],
    whole_page: bool,
) -> Result<Scope, Refusal> {
    let baselines: Vec<(SceneName, Observation)> =
        sites.iter().map(|site| (site.name.clone(), site.page.clone())).collect();
    let scope =
        scope_beside(clauses, &baselines, design_scenes).map_err(|problem| Rule::ClauseInvalid.because(problem))?;
    match scope.values().flatten().find(|(_, primitive)| !whole_page && primitive.needs_snapshots()) {
        Some((_, primitive)) => {
            Err(Rule::ClauseInvalid.because(format!("`{primitive}` needs a config with `schemaVersion` 2.0.0")))
        }
        None => Ok(scope),
    }
}

fn notes(annotation: &Annotation) -> impl Iterator<Item = Message> {
    annotation.items.iter().filter_map(|item| match item.mark.as_ref()? {
        Mark::Note { text, .. } => text.to_string().try_into().ok(),
        _ => None,
    })
}
