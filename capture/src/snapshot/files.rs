//! The files that a page has loaded, as far as its snapshot needs them.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::join_all;
use observer_engine::model::id::Digest;
use observer_engine::model::snapshot::Snapshot;

use super::address::portable;
use crate::Job;
use crate::tab::Tab;

async fn digest_of(tab: &Tab, request: String) -> Option<String> {
    Some(Digest::of(tab.response(&request).await.filter(|it| !it.body.is_empty())?.body.as_bytes()).short())
}

/// The digest of each image in use, so that a file that was only renamed is no change, and a replaced one is.
pub(super) async fn image_digests(tab: &Tab, job: &Job, origin: &str, snapshot: &Snapshot) -> BTreeMap<String, String> {
    let used = snapshot.image_addresses();
    let requests = tab.activity.borrow().traffic.images.clone();
    let addressed = requests.into_iter().map(|(url, request)| (portable(&url, origin, job), request));
    let in_use = addressed.filter(|(address, _)| used.contains(address.as_str()));
    let digests = in_use.map(async |(address, request)| Some((address, digest_of(tab, request).await?)));
    join_all(digests).await.into_iter().flatten().collect()
}

/// The browser loads only the fonts that it draws with.
pub(super) async fn font_digests(tab: &Tab) -> BTreeSet<String> {
    let requests = tab.activity.borrow().traffic.fonts.clone();
    join_all(requests.into_values().map(|request| digest_of(tab, request))).await.into_iter().flatten().collect()
}

/// The text of each style sheet from another origin than the page's.
pub(super) async fn foreign_sheets(tab: &Tab, origin: &str) -> Vec<String> {
    let mut requests = Vec::from_iter(tab.activity.borrow().traffic.style_sheets.clone());
    requests.retain(|(url, _)| !url.starts_with(&format!("{origin}/")));
    requests.sort();
    join_all(requests.iter().map(|(_, request)| tab.response_text(request))).await.into_iter().flatten().collect()
}
