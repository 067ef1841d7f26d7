//! Reading the snapshots and the pictures of two captures.

use super::diff::Pictures;
use crate::model::blob::Blobs;
use crate::model::capture::Capture;
use crate::model::id::Digest;
use crate::model::picture::Picture;
use crate::model::sides::{Side, Sides};
use crate::model::snapshot::Snapshot;

pub(super) struct PageEvidence {
    pub snapshots: Sides<Snapshot>,
    /// Equal files need no decoding.
    pictures: Option<Sides<Picture>>,
}

/// What cannot be read, and on which side.
pub(super) type Unreadable = (Side, String);

impl PageEvidence {
    pub fn read(captures: Sides<&Capture>, blobs: &dyn Blobs) -> Result<Self, Unreadable> {
        let read = |side: Side, digest: Option<Digest>| {
            let digest = digest.ok_or((side, "the capture does not hold the whole page".to_owned()))?;
            blobs.get(&digest).map_err(|problem| (side, problem))
        };
        let sides = Sides::new(Side::Before, Side::After);
        let mut pictures = None;
        if !is_same_blob(captures.map(|capture| capture.full_page)) {
            let files = sides.try_map(|side| read(side, captures[side].full_page))?;
            pictures = Some(Picture::decode_pair(&files.before, &files.after).map_err(|it| (Side::After, it))?);
        }
        let snapshots =
            sides.try_map(|side| Snapshot::parse(&read(side, captures[side].snapshot)?).map_err(|it| (side, it)))?;
        Ok(Self { snapshots, pictures })
    }

    pub fn pictures(&self) -> Pictures<'_> {
        self.pictures.as_ref().map(Sides::as_ref)
    }
}

/// Whether two captures hold the very same snapshot and picture.
pub(super) fn is_same_page(captures: Sides<&Capture>) -> bool {
    is_same_blob(captures.map(|capture| capture.full_page)) && is_same_blob(captures.map(|capture| capture.snapshot))
}

fn is_same_blob(digests: Sides<Option<Digest>>) -> bool {
    digests.before.is_some() && !digests.differ()
}
