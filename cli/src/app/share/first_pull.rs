//! The gate's pull in a clone that has no log yet. It takes every entry, and only the blobs that are asked for.

use std::collections::BTreeSet;
use std::fs::File;

use observer_engine::model::id::{Digest, Nonce};
use observer_store::git::Remote;
use observer_store::{Head, NewEntry, Position, files};

use super::remote_log::{Frame, RemoteLog, blob_path, failed};
use super::sync::broken;
use crate::app::audit::Audit;
use crate::app::log::{Ledger, Recorded, RemoteTip, move_into_git, note_evidence_is_partial, published, views};
use crate::app::project::{Project, Result};

pub(crate) struct FirstPull<'a> {
    project: &'a Project,
    theirs: RemoteLog<'a>,
    /// What [`Self::read_into`] has read.
    frames: Vec<Vec<NewEntry>>,
    head: Head,
    _one_at_a_time: File,
}

/// The remote for a first pull, if this clone has neither a log nor a memory of one.
pub(crate) fn sparse_remote(project: &Project, name: &str) -> Result<Option<Remote>> {
    move_into_git(project)?;
    if project.log().read(Position::START)?.next().is_some() || published(project)?.is_some() {
        return Ok(None);
    }
    let remote = Remote::new(project.root(), name).map_err(failed)?;
    Ok(remote.sparse().inspect_err(|problem| tracing::debug!("{problem}")).ok())
}

impl<'a> FirstPull<'a> {
    /// Nothing, if the remote has no log or cannot hand out single files. A plain sync says what is wrong then.
    pub fn begin(project: &'a Project, remote: &'a Remote, id: &'a Nonce) -> Result<Option<Self>> {
        let _one_at_a_time = files::lock(&project.stored("sync.lock"))?;
        let theirs = RemoteLog::fetch(remote, id.as_str()).inspect_err(|problem| tracing::debug!("{problem}")).ok();
        let theirs = theirs.filter(|theirs| !theirs.files.is_empty());
        Ok(theirs.map(|theirs| Self { project, theirs, frames: Vec::new(), head: Head::EMPTY, _one_at_a_time }))
    }

    /// Has the audit judge each entry, and shows each act to `visit`.
    pub fn read_into(&mut self, audit: &mut Audit, mut visit: impl FnMut(&Recorded)) -> Result<()> {
        let chain = self.theirs.whole_chain().map_err(|problem| broken(&problem))?;
        self.head = chain.head;
        let frames: Vec<Frame> = chain.frames;
        audit.frames(frames, |acts| {
            acts.iter().for_each(&mut visit);
            self.frames.push(acts.iter().map(Recorded::entry).collect());
        });
        Ok(())
    }

    pub fn fetch_blobs(&self, wanted: BTreeSet<Digest>) -> Result<()> {
        self.theirs.fetch_blobs(wanted, &self.project.blobs())
    }

    /// Makes the entries this clone's log. The audit must have found nothing wrong with them.
    pub fn adopt(&mut self, audit: Audit) -> Result<()> {
        let project = self.project;
        let stored: BTreeSet<_> = project.blobs().list()?.into_iter().map(|digest| blob_path(Digest(digest))).collect();
        if self.theirs.files.keys().any(|path| path.starts_with("blobs/") && !stored.contains(path)) {
            note_evidence_is_partial(project)?;
        }
        let log = project.log();
        let mut writer = log.lock()?;
        if log.read(Position::START)?.next().is_some() {
            return Err(failed("another command has begun a log meanwhile; run this one again"));
        }
        views::withdraw_catalog(project, true)?;
        let end = writer.replace(Position::START, Position::START, std::mem::take(&mut self.frames))?;
        Ledger::save_index(project, audit.projections, end);
        if let Some(commit) = self.theirs.commit.clone() {
            RemoteTip::write(&RemoteTip::record(project, self.theirs.remote), commit, self.head)?;
        }
        Ok(())
    }
}
