//! Loading a hand-written `acceptance` block, with the files that it names.

use observer_engine::blob::{Blobs as _, NewBlobs};
use observer_engine::check::{Blocker, BlockerCode, Configured};
use observer_engine::history::{AcceptanceBody, Kind};
use observer_engine::id::Digest;
use observer_engine::json;
use observer_engine::path::RelativePath;
use observer_engine::project::Acceptance;

use super::Result;
use super::ledger::Ledger;

/// The block of the config, with the content of the files that it names.
pub(super) struct Loaded {
    pub configured: Configured,
    pub blobs: NewBlobs,
}

impl Loaded {
    pub fn read(block: Option<&Acceptance>, ledger: &mut Ledger) -> Result<Self, Blocker> {
        let (block, mut blobs) = (block.cloned().unwrap_or_default(), NewBlobs::default());
        let invalid = |problem: String| BlockerCode::AcceptanceConfigInvalid.because(problem);
        let mut body = AcceptanceBody { block, ..AcceptanceBody::default() };
        for file in body.block.files() {
            let logged = ledger.logged_file(&file).map_err(invalid)?;
            let content = logged.map_or_else(|| ledger.project.read_inside(&file), Ok).map_err(invalid)?;
            // A checkout with other line ends has the same file, and must not count as drift.
            let text = json::text(&content).map_err(|problem| invalid(format!("{file}: {problem}")))?;
            body.files.insert(file, blobs.add(text.replace("\r\n", "\n").into()));
        }
        let made_by = ledger.read(|state| state.output(&body.block.contract.as_ref()?.baseline_artifact));
        let approved = made_by.is_ok_and(|output| output.is_some_and(|output| output.kind == Kind::ApproveBaseline));
        Ok(Self { configured: Configured::read(body, approved, &blobs)?, blobs })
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
