//! Loading a hand-written `acceptance` block, and recording it before a check uses it.

use observer_engine::blob::{Blobs as _, NewBlobs};
use observer_engine::check::{Blocker, BlockerCode, Terms};
use observer_engine::history::{AcceptanceBody, Body, Context, Decision, Kind, decide};
use observer_engine::id::{ActId, Digest};
use observer_engine::path::RelativePath;
use observer_engine::project::Acceptance;

use super::Result;
use super::environment::stamp;
use super::ledger::Ledger;

/// The block of the config, with the content of the files that it names.
#[derive(Default)]
pub(super) struct Loaded {
    body: AcceptanceBody,
    blobs: NewBlobs,
    pub terms: Option<Terms>,
}

impl Loaded {
    pub fn read(block: Option<&Acceptance>, ledger: &mut Ledger) -> Result<Self, Blocker> {
        let Some(block) = block else { return Ok(Self::default()) };
        let invalid = |problem: String| BlockerCode::AcceptanceConfigInvalid.because(problem);
        let (mut body, mut blobs) =
            (AcceptanceBody { block: block.clone(), ..AcceptanceBody::default() }, NewBlobs::default());
        for file in block.files() {
            let content = ledger
                .logged_file(&file)
                .map_err(invalid)?
                .map_or_else(|| ledger.project.read_inside(&file), Ok)
                .map_err(invalid)?;
            body.files.insert(file, blobs.add(content));
        }
        let made_by =
            ledger.read(|state| block.contract.as_ref().and_then(|paths| state.output(&paths.baseline_artifact)));
        let approved = made_by.is_ok_and(|output| output.is_some_and(|output| output.kind == Kind::ApproveBaseline));
        Ok(Self { terms: Some(Terms::read(&body, approved, &blobs)?), body, blobs })
    }

    /// Gives the act that holds this block, and records one if the last on this branch differs.
    pub fn record(&self, ledger: &mut Ledger, context: &Context) -> Result<Option<ActId>> {
        let last = ledger.read(|state| state.acceptance(&context.branch))?;
        let act = if last.as_ref().map_or(self.terms.is_none(), |last| last.body == self.body) {
            last.map(|last| last.act)
        } else {
            let (body, stamp) = (Body::Acceptance(self.body.clone()), stamp());
            Some(
                ledger
                    .append(|state| {
                        Ok(Decision {
                            blobs: self.blobs.clone(),
                            ..decide(state, context, Kind::Acceptance, body.clone(), &stamp)?
                        })
                    })?
                    .0,
            )
        };
        Ok(act.filter(|_| self.terms.is_some()))
    }
}

impl Ledger {
    /// The content of a file in a view, as the log has it: no decision reads a view. Nothing for any other file.
    pub(super) fn logged_file(&mut self, file: &RelativePath) -> Result<Option<Vec<u8>>, String> {
        let Some((folder, name)) = file.split() else { return Ok(None) };
        let view = self.read(|state| state.output(&folder)).map_err(|problem| problem.to_string())?;
        let Some(digest) = view.and_then(|output| output.artifact.file(name)) else { return Ok(None) };
        if std::fs::read(self.project.path(file)).is_ok_and(|shown| Digest::of(&shown) != digest) {
            tracing::warn!(
                "{file} was edited, and is only a view: the content in the log is used. `replay` restores it"
            );
        }
        self.blobs.get(&digest).map(Some)
    }
}
