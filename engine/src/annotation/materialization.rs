//! From confirmed items on a design to its next revision.

use super::{Annotation, Intent, Item, RegionMode};
use crate::artifact::Stamp;
use crate::history::{Refusal, Rule};
use crate::reference::{Import, Reference, Requirement};

fn design_intent(item: &Item) -> Result<&Intent, String> {
    let intent = item
        .intent()
        .filter(|intent| matches!(intent, Intent::ReferenceRegion { .. } | Intent::ReferenceRequirement { .. }));
    intent.ok_or_else(|| "it is neither a region nor a requirement".into())
}

impl Annotation {
    /// A new import of the same image, which supersedes `source`. It can add and refine, but never delete.
    pub fn materialize(&self, ids: &[String], source: &Reference, stamp: &Stamp) -> Result<Reference, Refusal> {
        let invalid = |problem: String| Rule::InvalidSelection.because(problem);
        let (mut regions, mut refined) = (source.regions().to_vec(), Vec::new());
        let mut requirements: Vec<Requirement> =
            source.requirements().iter().map(|stored| stored.requirement.clone()).collect();
        for intent in self.select(ids, design_intent).map_err(invalid)? {
            match intent {
                Intent::ReferenceRegion { mode, region } => {
                    match (mode, regions.iter().position(|known| known.id == region.id)) {
                        (RegionMode::Create, None) => regions.push(region.clone()),
                        (RegionMode::Create, Some(_)) => {
                            return Err(invalid(format!("region `{}` exists already", region.id)));
                        }
                        (RegionMode::Refine, Some(at)) if at < source.regions().len() && !refined.contains(&at) => {
                            regions[at].rectangle = region.rectangle;
                            refined.push(at);
                        }
                        _ => {
                            return Err(invalid(format!(
                                "region `{}` must be in the design, and be refined only once",
                                region.id
                            )));
                        }
                    }
                }
                Intent::ReferenceRequirement { requirement } => requirements.push(requirement.clone()),
                _ => {}
            }
        }
        let import = Import {
            image: source.image().clone(),
            label: source.provenance.label.clone(),
            supersedes: Some(source.reference_id.clone()),
            regions: Some(regions).filter(|list| !list.is_empty()),
            requirements: Some(requirements).filter(|list| !list.is_empty()),
            applicability: source.applicability.clone(),
        };
        let revision =
            import.reference(stamp).map_err(|problem| Rule::InvalidMaterializedReference.because(problem.message))?;
        let before = source.adequacy().reasons;
        let is_new = |id: &Option<_>| id.is_some() && before.iter().all(|reason| reason.requirement_id != *id);
        match revision.adequacy().reasons.into_iter().find(|reason| is_new(&reason.requirement_id)) {
            Some(reason) => Err(Rule::InvalidMaterializedReference.because(reason.detail)),
            None => Ok(revision),
        }
    }

    /// Tests that `reference` already has all that these items say.
    pub(crate) fn is_represented(&self, ids: &[String], reference: &Reference) -> Result<(), Refusal> {
        let intents = self.select(ids, design_intent).map_err(|problem| Rule::InvalidSelection.because(problem))?;
        let is_in = |intent: &Intent| match intent {
            Intent::ReferenceRegion { region, .. } => reference.regions().contains(region),
            Intent::ReferenceRequirement { requirement } => {
                reference.requirements().iter().any(|stored| stored.requirement == *requirement)
            }
            _ => false,
        };
        match ids.iter().zip(intents).find(|(_, intent)| !is_in(intent)) {
            Some((id, _)) => {
                Err(Rule::IntentNotRepresented
                    .because(format!("the approved design does not have what item {id:?} says")))
            }
            None => Ok(()),
        }
    }
}
