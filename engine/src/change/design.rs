//! The design that a request asks for, and the scenes that can be measured against it.

use super::scope::Site;
use super::{DesignRequest, StartRequest};
use crate::annotation::{Annotation, Canvas, Intent, Item, KnownAnnotation, Origin, Picture};
use crate::history::{Decider, KnownReference, Refusal, Rule};
use crate::observation::Targets;
use crate::project::{Glob, SceneName};
use crate::reference::{BindingStatus, Design};

pub(super) struct Designed<'a> {
    pub known: &'a KnownReference,
    pub design: Design,
    /// The request's own, or one that confirms each of the design's requirements.
    pub annotation: KnownAnnotation,
    pub scenes: Vec<SceneName>,
}

impl Decider<'_> {
    /// `drawn` is the manifest of the request's annotation.
    pub(super) fn designed<'a>(
        &mut self,
        asked: &'a DesignRequest,
        request: &StartRequest,
        drawn: Option<&Annotation>,
        sites: &[Site],
    ) -> Result<Designed<'a>, Refusal> {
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
        let scenes = scenes_for(&design, request, sites)?;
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
                self.annotate((picture, &canvas), items.collect(), None, Origin::Cli)?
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
    let (mut scenes, mut refusals) = (Vec::new(), Vec::new());
    for site in sites.iter().filter(|site| Glob::select(&request.scenes, site.name)) {
        match suits(design, site, &request.targets) {
            Ok(()) => scenes.push(site.name.clone()),
            Err(refusal) => refusals.push(refusal),
        }
    }
    // Another viewport is the least telling of the reasons.
    let reason = refusals.into_iter().min_by_key(|refusal| matches!(refusal, Refusal::Rule(Rule::Incomparable, _)));
    if let Some(refusal) = reason.filter(|_| scenes.is_empty() || !request.scenes.is_empty()) {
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
