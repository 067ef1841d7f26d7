//! The projections as they were at an entry that is published, so that a sync need not fold what came before.
//!
//! The ledger's own index cannot serve: it also holds this clone's unpublished acts, which a sync may move.

use observer_engine::history::{LAYOUT, evolve};
use observer_store::{Index, Position};

use crate::app::audit::Audit;
use crate::app::log::{Outline, Projections, Recorded, StoredIndex, read_ahead};
use crate::app::project::{Error, Project, Result};

/// Makes a new audit take in the frames that end at entry `seq` or before, and gives the position after them.
pub(super) fn resume(audit: &mut Audit, project: &Project, seq: u64) -> Result<Position> {
    if seq == 0 {
        return Ok(Position::START);
    }
    let log = project.log();
    let (mut index, mut position) = Index::open(&project.stored("cache/index"), &log, LAYOUT);
    if position.head.seq > seq || !index.has_every_page() {
        index.clear();
        position = Position::START;
    }

    let mut projections = Projections::on(StoredIndex { index });
    let mut frame = Vec::new();
    read_ahead(&mut log.read(position)?, seq, Recorded::new, |recorded, after_frame| {
        frame.push(recorded.map_err(Error::damaged)?);
        if let Some(after) = after_frame {
            for Recorded { id, act, signer, .. } in frame.drain(..) {
                evolve(&mut projections, id, &act, signer.as_ref());
            }
            position = after;
        }
        Ok::<_, Error>(())
    })?;
    let index = &mut projections.flush().index;
    index.save(&log, LAYOUT, position);
    index.detach();
    audit.resume(projections, Outline::of(project)?.ids().take(position.head.seq as usize));
    Ok(position)
}
