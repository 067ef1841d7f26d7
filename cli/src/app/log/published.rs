//! How much of the log each remote has. Published entries never move.

use std::path::{Path, PathBuf};

use observer_store::git::Remote;
use observer_store::{At, Head, files};

use crate::app::project::{Project, Result};

/// What a remote held when this clone last agreed with it.
pub(crate) struct RemoteTip {
    /// There is none before the first exchange.
    pub commit: Option<String>,
    pub head: Head,
}

impl RemoteTip {
    /// The file that holds it.
    pub fn record(project: &Project, remote: &Remote) -> PathBuf {
        project.stored(&format!("sync/{}", remote.key))
    }

    /// A record that is missing or unreadable says that nothing was exchanged.
    pub fn read(record: &Path) -> Result<Self> {
        let tip = files::read_if_present(record)?.and_then(|bytes| Self::parse(&bytes));
        Ok(tip.unwrap_or(Self { commit: None, head: Head::EMPTY }))
    }

    pub fn write(record: &Path, commit: String, head: Head) -> Result<Self> {
        files::replace_durably(record, format!("{commit} {head}\n").as_bytes())?;
        Ok(Self { commit: Some(commit), head })
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let (commit, head) = str::from_utf8(bytes).ok()?.trim().split_once(' ')?;
        Some(Self { commit: Some(commit.into()), head: Head::parse(head)? })
    }
}

/// How many of the log's entries some remote has. Nothing, if it was never shared.
pub(crate) fn published(project: &Project) -> Result<Option<u64>> {
    let mut most = None;
    for record in files::list(&project.stored("sync"))? {
        let tip = RemoteTip::parse(&std::fs::read(&record).at(&record)?);
        most = most.max(tip.map(|tip| tip.head.seq));
    }
    Ok(most)
}

/// How many entries of a log that ends at `head` no remote has. Outside a git repository there is no sharing.
pub(crate) fn unshared(project: &Project, head: Head) -> Result<u64> {
    if project.store_in_git().is_none() {
        return Ok(0);
    }
    Ok(head.seq.saturating_sub(published(project)?.unwrap_or(0)))
}
