//! The files that only bundle format 1 has in this way: every pinned blob, a copy of each view, and the page.

use std::collections::{BTreeMap, BTreeSet};

use observer_engine::history::{Projections, evolve};
use observer_engine::model::blob::Blobs;
use observer_engine::model::id::Digest;
use observer_engine::model::path::STATE_DIR;

use super::page::{Bundle, page};
use crate::Content;

/// Each by its name. It fails if the result of an attempt cannot be read.
pub fn files(bundle: &Bundle) -> Result<BTreeMap<String, Content>, String> {
    let mut projections = Projections::<BTreeMap<String, Vec<u8>>>::default();
    for signed in bundle.acts {
        evolve(&mut projections, signed.id, signed.act, signed.signer);
    }
    let withdrawn = projections.state().withdrawn();

    let mut files = BTreeMap::new();
    for body in bundle.acts.iter().map(|signed| &signed.act.body).filter(|body| body.pins()) {
        for digest in body.blobs().into_iter().filter(|digest| !withdrawn.contains(digest)) {
            files.insert(format!("blobs/{digest}"), Content::Blob(digest));
        }
        for view in body.views() {
            let folder = view.path.below(STATE_DIR).map_or_else(|| format!("outputs/{}", view.path), String::from);
            for (name, digest) in view.without(&withdrawn).files {
                files.insert(format!("views/{folder}/{name}"), Content::Blob(digest));
            }
        }
    }
    let blobs = &Without { blobs: bundle.blobs, withdrawn: &withdrawn };
    let page = page(&Bundle { blobs, ..*bundle }, projections.state())?;
    files.insert("index.html".into(), Content::Made(page.into()));
    Ok(files)
}

/// A later check may have stored a withdrawn blob again.
struct Without<'a> {
    blobs: &'a dyn Blobs,
    withdrawn: &'a BTreeSet<Digest>,
}

impl Blobs for Without<'_> {
    fn get(&self, digest: &Digest) -> Result<Vec<u8>, String> {
        if self.withdrawn.contains(digest) {
            Err(format!("blob {digest} was withdrawn"))
        } else {
            self.blobs.get(digest)
        }
    }
}
