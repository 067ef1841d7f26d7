//! From confirmed items on a design to its next revision.

use super::item::{Intent, Item, RegionMode};
use super::manifest::Annotation;
use crate::history::refusal::Refusal;
use crate::judge::design::{Import, Reference, Region, Requirement};
use crate::model::artifact::Stamp;
use crate::model::sides::Sides;
use crate::model::status::Rule;

/// What an item can say of a design.
enum DesignEdit<'a> {
    Region(RegionMode, &'a Region),
    Requirement(&'a Requirement),
}

impl Annotation {
    /// A new import of the same image, which supersedes `source`. It can add and refine, but never delete.
    pub fn materialize(&self, ids: &[String], source: &Reference, stamp: &Stamp) -> Result<Reference, Refusal> {
        let mut regions = source.regions().to_vec();
        let mut requirements: Vec<_> = source.requirements().iter().map(|stored| stored.requirement.clone()).collect();
        let mut unrefined: Vec<_> = source.regions().iter().map(|region| &region.id).collect();
        for edit in self.design_edits(ids)? {
            match edit {
                DesignEdit::Requirement(requirement) => requirements.push(requirement.clone()),
                DesignEdit::Region(RegionMode::Create, region) => {
                    if regions.iter().any(|known| known.id == region.id) {
                        return Err(Rule::InvalidSelection.because(format!("region `{}` exists already", region.id)));
                    }
                    regions.push(region.clone());
                }
                DesignEdit::Region(RegionMode::Refine, region) => {
                    let known = regions.iter_mut().find(|known| known.id == region.id);
                    let Some(known) = known.filter(|known| unrefined.contains(&&known.id)) else {
                        let fact = format!("region `{}` must be in the design, and be refined only once", region.id);
                        return Err(Rule::InvalidSelection.because(fact));
                    };
                    known.rectangle = region.rectangle;
                    unrefined.retain(|id| **id != region.id);
                }
            }
        }
        let import = Import {
            image: source.image().clone(),
            label: source.provenance.label.clone(),
            supersedes: Some(source.reference_id.clone()),
            regions: if regions.is_empty() { None } else { Some(regions) },
            requirements: if requirements.is_empty() { None } else { Some(requirements) },
            applicability: source.applicability.clone(),
        };
        let revision =
            import.reference(stamp).map_err(|problem| Rule::InvalidMaterializedReference.because(problem.message))?;
        refuse_new_gaps(Sides::new(source, &revision))?;
        Ok(revision)
    }

    /// Tests that `reference` already has all that these items say.
    pub(crate) fn is_represented(&self, ids: &[String], reference: &Reference) -> Result<(), Refusal> {
        for (id, edit) in ids.iter().zip(self.design_edits(ids)?) {
            let is_there = match edit {
                DesignEdit::Region(_, region) => reference.regions().contains(region),
                DesignEdit::Requirement(requirement) => {
                    reference.requirements().iter().any(|stored| stored.requirement == *requirement)
                }
            };
            if !is_there {
                let fact = format!("the approved design does not have what item {id:?} says");
                return Err(Rule::IntentNotRepresented.because(fact));
            }
        }
        Ok(())
    }

    fn design_edits(&self, ids: &[String]) -> Result<Vec<DesignEdit<'_>>, Refusal> {
        self.select(ids, design_edit).map_err(|problem| Rule::InvalidSelection.because(problem))
    }
}

fn design_edit(item: &Item) -> Result<DesignEdit<'_>, String> {
    match item.intent() {
        Some(Intent::ReferenceRegion { mode, region }) => Ok(DesignEdit::Region(*mode, region)),
        Some(Intent::ReferenceRequirement { requirement }) => Ok(DesignEdit::Requirement(requirement)),
        Some(Intent::Inspect {} | Intent::Change { .. } | Intent::AssetSensitive { .. }) | None => {
            Err("it is neither a region nor a requirement".into())
        }
    }
}

/// Tests that a revision leaves no requirement wanting that was not wanting before.
fn refuse_new_gaps(designs: Sides<&Reference>) -> Result<(), Refusal> {
    let gaps = designs.map(|design| design.adequacy().reasons);
    for gap in gaps.after {
        let is_known = gaps.before.iter().any(|earlier| earlier.requirement_id == gap.requirement_id);
        if gap.requirement_id.is_some() && !is_known {
            return Err(Rule::InvalidMaterializedReference.because(gap.detail));
        }
    }
    Ok(())
}
