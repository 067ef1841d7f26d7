//! Which imports and approvals of designs may enter the log.

use super::act::{Act, Kind, ReferenceBody};
use super::refusal::{Refusal, demand};
use super::state::State;

pub(crate) fn admit_reference(state: State, act: &Act, body: &ReferenceBody) -> Result<(), Refusal> {
    demand(body.artifact.manifest().is_some(), "it has no manifest")?;
    demand(state.reference(&body.id).is_none(), "its id is already taken")?;
    let is_approval = act.kind == Kind::ApproveReference;
    demand(body.approves.is_some() == is_approval, "importing and approving are separate acts")?;
    // An approval without a source is of an import that this log does not have.
    let (Some(approves), Some(source)) = (&body.approves, body.source) else { return Ok(()) };
    let is_its_import = state.reference(approves).is_some_and(|import| {
        import.act == source && import.body.image == body.image && import.body.approves.is_none()
    });
    demand(is_its_import, "it does not approve the import that it names")
}
