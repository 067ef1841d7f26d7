//! Starting a change: finding the scenes that a request is about, and freezing all that will judge it.

use std::collections::BTreeMap;

use super::decider::Decider;
use super::design::Designed;
use super::drawn::Drawn;
use super::pages::freeze_pages;
use super::scope::Asked;
use super::site::Site;
use crate::history::act::{Body, ByApproval, Kind, StartBody};
use crate::history::change::{Situation, StartRequest, known_change};
use crate::history::refusal::Refusal;
use crate::history::state::Change;
use crate::judge::contracts::{OtherRequests, can_be_met, scope_beside};
use crate::model::blob::Blobs;
use crate::model::clause::{Primitive, Purpose, Scope, Selection};
use crate::model::status::Rule;

impl Decider<'_> {
    /// Typed clauses and a design's requirements first become confirmed annotations, as if they had been drawn.
    pub fn start(&mut self, request: &StartRequest, now: Situation) -> Result<Change, Refusal> {
        self.preparing = true;
        let body = self.freeze(request, now);
        self.preparing = false;
        let body = self.state().start_by_reference(body?);
        let id = self.act(Kind::Start, Body::Start(body.into()))?;
        known_change(self.state(), id)
    }

    fn freeze(&mut self, request: &StartRequest, now: Situation) -> Result<StartBody, Refusal> {
        let config = now.config.with_pages(&request.pages).map_err(|problem| Rule::ScopeInvalid.because(problem))?;
        let now = Situation { config: &config, ..now };
        let mut body = without_scenes(request, now);
        freeze_pages(&mut body, now)?;
        let sites = self.sites(request, now)?;
        let drawn = Drawn::of(request, self)?;
        let designed = match &request.design {
            Some(asked) => Some(self.designed(asked, request, drawn.as_ref(), &sites)?),
            None => None,
        };
        if let Some(designed) = designed.as_ref().filter(|_| request.reaches_every_scene() && body.whole_page) {
            body.clauses.extend(designed.permissions_elsewhere(&sites));
        }
        body.notes.extend(drawn.iter().flat_map(Drawn::notes));

        // An annotation is of one scene. With more clauses or scenes, its own become typed clauses among the others.
        let mut only_drawn_scene = None;
        if let Some(drawn) = &drawn
            && designed.is_none()
        {
            let scene = drawn.scene(&sites)?;
            body.clauses.extend(drawn.clauses(scene, request)?);
            if request.clauses.is_empty() && request.scenes.is_empty() && !request.everywhere {
                only_drawn_scene = Some(scene);
            }
        }
        let mut typed = match only_drawn_scene {
            Some(_) => Scope::new(),
            None => typed_scope(&body, &sites, designed.as_ref(), self)?,
        };
        for (name, scene) in &mut body.new_scenes {
            scene.terms = typed.remove(name).unwrap_or_default();
        }
        // A change has at least one scene with a scope. If it is only about pages, that says what holds anyway.
        let asks_nothing_else = typed.values().all(Vec::is_empty) && designed.is_none() && drawn.is_none();
        if let Some(first) = sites.first().filter(|_| asks_nothing_else && !request.pages.is_empty()) {
            let stays = (Purpose::Protect, Primitive::TargetUnchanged { target: Selection::page() });
            typed.insert(first.name.clone(), vec![stays]);
        }

        let mut used_targets = Vec::new();
        for site in &sites {
            let asked = Asked {
                terms: typed.remove(site.name).unwrap_or_default(),
                drawn: if only_drawn_scene == Some(site.name) { drawn.as_ref() } else { None },
                design: designed.as_ref().filter(|designed| designed.scenes.contains(site.name)),
            };
            let known = site.baseline.captured.capture.config.all_targets();
            let added = request.targets.filtered(|name| asked.names(name) && known.get(name).is_none());
            used_targets.extend(added.names().cloned());
            let mut scope = None;
            if let Some(scoped) = self.scope(site, &asked, now)? {
                body.manifests.insert(site.name.clone(), scoped.manifest);
                scope = Some(scoped.scope);
            }
            body.scenes.insert(site.name.clone(), site.frozen(now.config, &added, scope)?);
        }
        if let Some(idle) = request.targets.names().find(|name| !used_targets.contains(name)) {
            return Err(Rule::ScopeInvalid.because(format!(
                "`{idle}` is new to no scene that a clause is about; request \"{idle} added\", or leave out `--target`"
            )));
        }
        if body.manifests.is_empty() {
            return Err(Rule::ScopeInvalid.because(
                "a change needs clauses, a design or an annotation, or a page to add or drop beside one that stays",
            ));
        }
        self.require(body.blobs())?;
        Ok(body)
    }
}

fn without_scenes(request: &StartRequest, now: Situation) -> StartBody {
    StartBody {
        title: request.title.clone(),
        notes: request.notes.clone(),
        clauses: request.clauses.clone(),
        targets: request.targets.clone(),
        after_edit: request.after_edit,
        rebases: request.rebases,
        amends: request.amends,
        pages: request.pages.clone(),
        new_scenes: BTreeMap::new(),
        dropped_scenes: BTreeMap::new(),
        origin: request.origin.as_ref().unwrap_or(&now.config.origin).clone(),
        own_origin: request.origin.is_some(),
        alias: now.config.default_baseline.clone(),
        whole_page: now.config.sees_whole_page(),
        acceptance: now.configured.body.clone(),
        scenes: BTreeMap::new(),
        as_approved: ByApproval::default(),
        manifests: BTreeMap::new(),
    }
}

/// Gives each scene the typed clauses that apply to it.
fn typed_scope(
    body: &StartBody,
    sites: &[Site],
    designed: Option<&Designed>,
    blobs: &dyn Blobs,
) -> Result<Scope, Refusal> {
    let baselines: Vec<_> = sites.iter().map(Site::baseline_page).collect();
    let others = OtherRequests {
        designed: designed.map(|designed| designed.scenes.as_slice()).unwrap_or_default(),
        new_scenes: &Vec::from_iter(body.new_scenes.keys().cloned()),
    };
    let scope = scope_beside(&body.clauses, &baselines, others, blobs)
        .map_err(|problem| Rule::ClauseInvalid.because(problem))?;
    if !body.whole_page
        && let Some((_, primitive)) = scope.values().flatten().find(|(_, primitive)| primitive.needs_snapshots())
    {
        return Err(Rule::ClauseInvalid.because(format!("`{primitive}` needs a config with `schemaVersion` 2.0.0")));
    }
    for baseline in &baselines {
        can_be_met(&scope[&baseline.scene], baseline, blobs).map_err(|problem| Rule::ScopeInvalid.because(problem))?;
    }
    Ok(scope)
}
