//! Reading a design, and measuring a capture against it.

use observer_engine::judge::design::{Binding, Design, Reference, relationships};
use observer_engine::model::observation::Observation;
use observer_engine::model::status::Rule;
use serde_json::json;

use super::call::Call;
use super::reply::{Failure, Reply, ok};
use crate::app::Records;
use crate::app::listing::{Family, Summary};

const TILES: usize = 12;

impl Call {
    fn pair(&self) -> Result<(Reference, Observation), Failure> {
        Ok((
            self.typed(self.subject(), &Family::REFERENCES)?,
            self.typed(self.second_subject(), &[Family::Observation])?,
        ))
    }

    /// With the bindings of the query, or else those of the command line.
    fn design(&self) -> Result<(Design, Observation), Failure> {
        let (reference, candidate) = self.pair()?;
        let bindings = match self.query::<String>("bind")? {
            Some(list) => {
                let typed = list.split(',').filter(|binding| !binding.is_empty());
                typed.map(str::parse).collect::<Result<Vec<Binding>, _>>().map_err(Failure::malformed)?
            }
            None => self.viewer.given.bindings.clone(),
        };
        let design = Design::new(reference, bindings);
        Ok((design.map_err(|problem| Failure::invalid(Rule::BindingsInvalid, problem))?, candidate))
    }
}

pub fn reference(call: &Call) -> Reply {
    let reference: Reference = call.typed(call.subject(), &Family::REFERENCES)?;
    let relationships = (!reference.regions().is_empty()).then(|| relationships(reference.regions()));
    let adequacy = (!reference.requirements().is_empty()).then(|| reference.adequacy());
    let designs = call.records().map_or(Ok(Vec::new()), Records::designs)?;
    let revisions = designs.into_iter().find(|design| design.iter().any(|it| it.id == reference.reference_id));
    let newer = revisions.into_iter().flatten().take_while(|it| it.id != reference.reference_id);
    ok(json!({
        "regionRelationships": relationships,
        "requirementAdequacy": adequacy,
        "newerRevisions": Vec::from_iter(newer),
        "shapeProblem": reference.scale().err(),
    }))
}

/// Each with its revisions, newest first.
pub fn list(call: &Call) -> Reply {
    ok(call.paging(TILES)?.of(call.records()?.designs()?))
}

pub fn candidate(call: &Call) -> Reply {
    let (reference, candidate) = call.pair()?;
    let scan = call.scan();
    let is_about_it = |summary: &Summary| {
        summary.family == Family::Evaluation
            && summary.facts["relatedIds"]["afterObservationId"] == candidate.observation_id.as_str()
    };
    let mapping = match reference.scale() {
        Ok([across, down]) => json!({ "ok": true, "scale": { "scaleX": across, "scaleY": down } }),
        Err(reason) => json!({ "ok": false, "reason": reason }),
    };
    // Finding the evaluations means reading every manifest, and the pages do not show them.
    let all = if call.query("brief")?.unwrap_or(false) { &[] } else { scan.summaries() };
    let evaluations: Vec<_> = all.iter().filter(|summary| is_about_it(summary)).map(|it| it.handle()).collect();
    ok(json!({
        "compatibility": reference.compatibility(&candidate),
        "evaluationHandles": evaluations,
        "coordinateMapping": mapping,
    }))
}

pub fn bindings(call: &Call) -> Reply {
    let (design, candidate) = call.design()?;
    ok(json!({ "evaluation": design.bind(&candidate) }))
}

pub fn fidelity(call: &Call) -> Reply {
    let (design, candidate) = call.design()?;
    let fidelity = design.fidelity(&candidate);
    let descriptions: Vec<_> = fidelity.requirement_results.iter().map(ToString::to_string).collect();
    ok(json!({ "evaluation": fidelity, "descriptions": descriptions, "obstacle": fidelity.obstacle() }))
}
