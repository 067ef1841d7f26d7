//! Starting a change: finding the scenes that a request is about, and freezing all that will judge it.

use std::collections::BTreeMap;

use super::scope::{Asked, Site};
use super::{Change, FrozenScene, Message, SceneScope, Situation, StartBody, StartRequest};
use crate::annotation::{Annotation, Mark};
use crate::bounded::listed;
use crate::check::Baseline;
use crate::contract::{Scope, TypedClause, scope_beside};
use crate::history::{Body, Decider, Kind, Refusal, Rule};
use crate::observation::{Observation, Target, Targets};
use crate::project::{Config, Glob, SceneName};

impl Decider<'_> {
    /// Typed clauses and a design's requirements first become confirmed annotations, as if they had been drawn.
    pub fn start(&mut self, request: &StartRequest, now: Situation) -> Result<Change, Refusal> {
        let (config, sites) = (now.config, self.sites(request, now)?);
        self.preparing = true;
        let drawn = request.annotation.as_ref().map(|(known, _)| known.read(self)).transpose()?;
        let designed =
            request.design.as_ref().map(|asked| self.designed(asked, request, drawn.as_ref(), &sites)).transpose()?;
        let design_scenes = designed.as_ref().map_or(&[][..], |designed| &designed.scenes);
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
                design: designed.as_ref().filter(|designed| designed.scenes.contains(site.name)),
            };
            let known = site.baseline.captured.capture.config.all_targets();
            let added = request.targets.filtered(|name| asked.names(name) && known.get(name).is_none());
            used.extend(added.names().cloned());
            let (scope, manifest) = self.scope(site, &asked, now)?.unzip();
            body.manifests.extend(manifest.map(|manifest| (site.name.clone(), manifest)));
            body.scenes.insert(site.name.clone(), site.frozen(config, &added, scope)?);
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
    fn sites<'a>(&self, request: &StartRequest, now: Situation<'a>) -> Result<Vec<Site<'a>>, Refusal> {
        if let Some(name) = now.lock.baselines.keys().find(|name| !now.config.scenes.contains_key(*name)) {
            return Err(unready(format!("{name} has a baseline, but has left the config")));
        }
        now.config.scenes.keys().map(|name| self.site(name, &request.targets, now)).collect()
    }

    fn site<'a>(&self, name: &'a SceneName, added: &Targets, now: Situation) -> Result<Site<'a>, Refusal> {
        let Situation { config, lock, .. } = now;
        let baseline = Baseline::resolve(self.state(), config, lock, &config.default_baseline, name);
        let baseline = baseline.map_err(|blocker| unready(format!("{name}: {}", blocker.message)))?;
        if config.sees_whole_page() {
            if baseline.approval.is_none() {
                return Err(unready(format!("the baseline of {name} is not approved")));
            }
            let keys = config.scenes[name].drift(&baseline.captured.capture.config);
            if !keys.is_empty() {
                return Err(unready(format!(
                    "the config of {name} has changed since it was approved ({})",
                    listed(keys)
                )));
            }
        }
        let observation = baseline.observation(self).map_err(|blocker| Refusal::Evidence(blocker.message))?;
        let known = &observation.request_config.targets;
        let is_taken = |new: &&Target| new.name.is_page() || known.get(&new.name).is_some_and(|old| old != *new);
        if let Some(Target { name: taken, .. }) = added.iter().find(is_taken) {
            let problem = format!("in {name}, `{taken}` stands for something else already; choose another name");
            return Err(Rule::ScopeInvalid.because(problem));
        }
        let page = observation
            .with_absent(added)
            .map_err(|problem| Rule::ScopeInvalid.because(format!("{name}: {problem}")))?;
        Ok(Site { name, page, baseline })
    }
}

impl Site<'_> {
    fn frozen(&self, config: &Config, added: &Targets, scope: Option<SceneScope>) -> Result<FrozenScene, Refusal> {
        let Self { name, baseline, .. } = self;
        let scene = config.scenes[*name].following(&baseline.captured.capture.config, config.sees_whole_page());
        Ok(FrozenScene {
            config: scene.adding(added).map_err(|problem| Rule::ScopeInvalid.because(format!("{name}: {problem}")))?,
            baseline: baseline.captured.act,
            approval: baseline.approval.as_ref().map(|approval| approval.act),
            scope,
        })
    }
}

fn unready(problem: String) -> Refusal {
    Rule::BaselineAliasMissing.because(problem)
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
