//! Reading the snapshots and the pictures of two captures.

use super::diff::Pictures;
use crate::model::blob::Blobs;
use crate::model::capture::Capture;
use crate::model::id::Digest;
use crate::model::picture::Picture;
use crate::model::sides::{Side, Sides};
use crate::model::snapshot::Snapshot;

const NOT_WHOLE: &str = "the capture does not hold the whole page";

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
            let digest = digest.ok_or((side, NOT_WHOLE.to_owned()))?;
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

    /// A capture on the later side, and the same page with nothing on it on the earlier.
    pub fn of_new_page(capture: &Capture, blobs: &dyn Blobs) -> Result<Self, String> {
        let read = |digest: Option<Digest>| blobs.get(&digest.ok_or(NOT_WHOLE)?);
        let snapshot = Snapshot::parse(&read(capture.snapshot)?)?;
        let picture = read(capture.full_page)?;
        let pictures = Some(Picture::decode_pair(&picture, &picture)?);
        Ok(Self { snapshots: Sides::new(snapshot.emptied(), snapshot), pictures })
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
