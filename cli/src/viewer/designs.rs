//! Reading a design, and measuring a capture against it.

use observer_engine::history::Rule;
use observer_engine::observation::Observation;
use observer_engine::reference::{Binding, Design, Reference, relationships};
use serde_json::json;

use super::call::Call;
use super::reply::{Failure, Reply, ok};
use crate::app::shelf::{Card, Family};

impl Call {
    fn pair(&self) -> Result<(Reference, Observation), Failure> {
        Ok((self.typed(&self.parts[0], &Family::REFERENCES)?, self.typed(&self.parts[1], &[Family::Observation])?))
    }

    /// With the bindings of the query, or else those of the command line.
    fn design(&self) -> Result<(Design, Observation), Failure> {
        let ((reference, candidate), typed) = (self.pair()?, self.query::<String>("bind")?);
        let typed = typed
            .map(|list| {
                list.split(',').filter(|it| !it.is_empty()).map(str::parse).collect::<Result<Vec<Binding>, _>>()
            })
            .transpose()
            .map_err(Failure::malformed)?;
        let design = Design::new(reference, typed.unwrap_or_else(|| self.viewer.given.bindings.clone()));
        Ok((design.map_err(|problem| Failure::invalid(Rule::BindingsInvalid, problem))?, candidate))
    }
}

pub fn reference(call: &Call) -> Reply {
    let reference: Reference = call.typed(&call.parts[0], &Family::REFERENCES)?;
    let relationships = (!reference.regions().is_empty()).then(|| relationships(reference.regions()));
    let adequacy = (!reference.requirements().is_empty()).then(|| reference.adequacy());
    ok(json!({ "regionRelationships": relationships, "requirementAdequacy": adequacy }))
}

pub fn candidate(call: &Call) -> Reply {
    let ((reference, candidate), scan) = (call.pair()?, call.scan());
    let is_about_it = |card: &Card| {
        card.family == Family::Evaluation
            && card.facts["relatedIds"]["afterObservationId"] == candidate.observation_id.as_str()
    };
    let mapping = match reference.scale() {
        Ok([across, down]) => json!({ "ok": true, "scale": { "scaleX": across, "scaleY": down } }),
        Err(reason) => json!({ "ok": false, "reason": reason }),
    };
    let evaluations: Vec<_> = scan.cards.iter().filter(|card| is_about_it(card)).map(|card| card.handle()).collect();
    ok(
        json!({ "compatibility": reference.compatibility(&candidate), "evaluationHandles": evaluations, "coordinateMapping": mapping }),
    )
}

pub fn bindings(call: &Call) -> Reply {
    call.design().and_then(|(design, candidate)| ok(json!({ "evaluation": design.bind(&candidate) })))
}

pub fn fidelity(call: &Call) -> Reply {
    let fidelity = call.design().map(|(design, candidate)| design.fidelity(&candidate))?;
    let descriptions: Vec<_> = fidelity.requirement_results.iter().map(ToString::to_string).collect();
    ok(json!({ "evaluation": fidelity, "descriptions": descriptions, "obstacle": fidelity.obstacle() }))
}
