//! The design that a request asks for, and the scenes that can be measured against it.

use super::decider::Decider;
use super::drawn::Drawn;
use super::site::Site;
use crate::history::act::CanvasBlobs;
use crate::history::annotation::{Canvas, Intent, Item, Origin};
use crate::history::change::{DesignRequest, StartRequest};
use crate::history::refusal::Refusal;
use crate::history::state::{KnownAnnotation, KnownReference};
use crate::judge::design::{BindingStatus, Design};
use crate::model::clause::{Term, TypedClause};
use crate::model::name::{Glob, SceneName};
use crate::model::status::Rule;
use crate::model::target::Targets;

/// A design that has been found fit for a change.
pub(super) struct Designed<'a> {
    pub known: &'a KnownReference,
    pub design: Design,
    /// The request's own, or one that confirms each of the design's requirements.
    pub annotation: KnownAnnotation,
    pub scenes: Vec<SceneName>,
}

impl Designed<'_> {
    /// Another page may share an element with the design's, and cannot be measured. It gets what the design permits.
    pub fn permissions_elsewhere(&self, sites: &[Site]) -> Vec<TypedClause> {
        let (measured, others): (Vec<_>, Vec<_>) = sites.iter().partition(|site| self.scenes.contains(site.name));
        let permitted = measured.first().map(|site| self.design.permissions(&site.page)).unwrap_or_default();
        let (of_page, of_targets): (Vec<_>, Vec<_>) = permitted.iter().partition(|(_, it)| it.targets().is_empty());
        let mut clauses = Vec::new();
        for site in others {
            let is_shown = |(_, it): &&Term| it.targets().iter().all(|name| site.page.placed(name).is_some());
            let own: Vec<_> = of_targets.iter().copied().filter(is_shown).collect();
            if !own.is_empty() {
                let terms = own.into_iter().chain(of_page.iter().copied());
                clauses.extend(terms.map(|term| TypedClause::from(term).only_in(&Glob::only(site.name))));
            }
        }
        clauses
    }
}

impl Decider<'_> {
    pub(super) fn designed<'a>(
        &mut self,
        asked: &'a DesignRequest,
        request: &StartRequest,
        drawn: Option<&Drawn>,
        sites: &[Site],
    ) -> Result<Designed<'a>, Refusal> {
        let picture = CanvasBlobs::from(&asked.reference);
        let short = asked.reference.body.id.short();
        let canvas = picture.canvas(self)?;
        let Canvas::Design(reference) = &canvas else { return Err(Refusal::Malformed("the design is not one")) };
        if !reference.is_approved() {
            return Err(Rule::ReferenceNotApproved.because(format!("reference {short} is only imported")));
        }
        if let Some(Drawn { annotation, items, .. }) = drawn {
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
        let scenes = scenes_for(&design, request, sites)?;
        let annotation = match drawn {
            Some(drawn) => drawn.known.clone(),
            None => {
                let mut items = Vec::new();
                for (index, stored) in reference.requirements().iter().enumerate() {
                    let intent = Intent::ReferenceRequirement { requirement: stored.requirement.clone() };
                    items.push(Item::unmarked(format!("requirement-{}", index + 1), intent, self.time()));
                }
                self.annotate(picture, &canvas, items, None, Origin::Cli)?
            }
        };
        Ok(Designed { known: &asked.reference, design, annotation, scenes })
    }
}

/// The selected scenes that it suits. If the request names scenes, it must suit them all.
fn scenes_for(design: &Design, request: &StartRequest, sites: &[Site]) -> Result<Vec<SceneName>, Refusal> {
    if let Some(idle) = request.scenes.iter().find(|glob| sites.iter().all(|site| !glob.matches(site.name))) {
        return Err(Refusal::Selection(format!("no scene matches `{idle}`")));
    }
    let mut scenes = Vec::new();
    let mut refusals = Vec::new();
    for site in sites.iter().filter(|site| Glob::select(&request.scenes, site.name)) {
        match suits(design, site, &request.targets) {
            Ok(()) => scenes.push(site.name.clone()),
            Err(refusal) => refusals.push(refusal),
        }
    }
    // Another viewport is the least telling of the reasons.
    let reason = refusals.into_iter().min_by_key(|refusal| matches!(refusal, Refusal::Rule(Rule::Incomparable, _)));
    if let Some(refusal) = reason
        && (scenes.is_empty() || !request.scenes.is_empty())
    {
        return Err(refusal);
    }
    Ok(scenes)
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
