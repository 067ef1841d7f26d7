//! Which annotations and promotions may enter the log.

use crate::history::act::{AnnotateBody, PromoteBody};
use crate::history::refusal::{Refusal, demand};
use crate::history::state::State;
use crate::model::status::Rule;

pub(crate) fn admit_annotation(state: State, body: &AnnotateBody) -> Result<(), Refusal> {
    demand(state.annotation(&body.id).is_none(), "its id is already taken")?;
    let Some(id) = &body.parent else { return Ok(()) };
    let parent = state.annotation(id).ok_or(Refusal::Malformed("its parent is not in the log"))?;
    if parent.body.picture != body.picture {
        return Err(Rule::SourceMismatch.because("its parent was drawn on another picture"));
    }
    if !state.is_newest(&parent) {
        return Err(Rule::StaleParent.because(format!("annotation {} has been revised since", id.short())));
    }
    Ok(())
}

pub(crate) fn admit_promotion(body: &PromoteBody) -> Result<(), Refusal> {
    demand(!body.items.is_empty() && body.artifact.manifest().is_some(), "it promotes nothing")
}
