//! The files that a page has loaded, as far as its snapshot needs them.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::future::join_all;
use observer_engine::model::id::Digest;
use observer_engine::model::snapshot::Snapshot;
use serde::Deserialize;
use serde_json::json;

use super::address::portable;
use crate::Job;
use crate::tab::Tab;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Body {
    body: String,
    base64_encoded: bool,
}

/// Nothing, if the request failed.
async fn body_of(tab: &Tab, request: String) -> Option<Body> {
    let body: Body = tab.call("Network.getResponseBody", json!({ "requestId": request })).await.ok()?;
    (!body.body.is_empty()).then_some(body)
}

async fn digest_of(tab: &Tab, request: String) -> Option<String> {
    Some(Digest::of(body_of(tab, request).await?.body.as_bytes()).short())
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
    let bodies = join_all(requests.into_iter().map(|(_, request)| body_of(tab, request))).await;
    let text = |Body { body, base64_encoded }| match BASE64_STANDARD.decode(&body) {
        Ok(bytes) if base64_encoded => String::from_utf8_lossy(&bytes).into_owned(),
        _ => body,
    };
    bodies.into_iter().flatten().map(text).collect()
}
