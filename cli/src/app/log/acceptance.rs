//! Loading a hand-written `acceptance` block, with the files that it names.

use observer_engine::history::{AcceptanceBody, Configured, Kind};
use observer_engine::model::blob::NewBlobs;
use observer_engine::model::json;
use observer_engine::model::project::Acceptance;
use observer_engine::model::status::{Blocker, BlockerCode};

use super::ledger::Ledger;
use crate::app::project::Result;

/// The block of the config, with the content of the files that it names.
pub(crate) struct LoadedAcceptance {
    pub configured: Configured,
    pub blobs: NewBlobs,
}

impl LoadedAcceptance {
    pub fn read(block: Option<&Acceptance>, ledger: &mut Ledger) -> Result<Self, Blocker> {
        let block = block.cloned().unwrap_or_default();
        let mut blobs = NewBlobs::default();
        let invalid = |problem: String| BlockerCode::AcceptanceConfigInvalid.because(problem);
        let mut body = AcceptanceBody { block, ..AcceptanceBody::default() };
        for file in body.block.files() {
            let content = match ledger.logged_file(&file).map_err(invalid)? {
                Some(logged) => logged,
                None => ledger.project.read_inside(&file).map_err(invalid)?,
            };
            // A checkout with other line ends has the same file, and must not count as drift.
            let text = json::text(&content).map_err(|problem| invalid(format!("{file}: {problem}")))?;
            body.files.insert(file, blobs.add(text.replace("\r\n", "\n").into()));
        }
        let made_by = ledger.read(|state| state.output(&body.block.contract.as_ref()?.baseline_artifact));
        let approved = made_by.is_ok_and(|output| output.is_some_and(|output| output.kind == Kind::ApproveBaseline));
        Ok(Self { configured: Configured::read(body, approved, &blobs)?, blobs })
    }
}
