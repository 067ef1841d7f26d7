//! Asking for a page's inputs again, without a browser.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use http::Request;
use http_body_util::BodyExt;
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use observer_engine::model::id::Digest;
use observer_engine::model::observation::{NetworkPolicy, Origin};
use tokio::time::timeout;

use crate::inputs::{Input, answer_digest};

/// As many as a browser sends to one server.
const AT_ONCE: usize = 6;
const LIMIT: Duration = Duration::from_secs(5);

/// The digest of each answer that arrives. Only loopback is asked.
pub async fn answers_now<'a>(inputs: HashSet<&'a Input>, origin: &Origin) -> HashMap<&'a Input, Digest> {
    let client = Client::builder(TokioExecutor::new()).build_http();
    let fetch = async |input: &Input| {
        let url =
            if input.address.starts_with('/') { format!("{origin}{}", input.address) } else { input.address.clone() };
        if !NetworkPolicy::default().permits(&url) {
            return None;
        }
        let request =
            input.headers.iter().fold(Request::get(url), |request, (name, value)| request.header(name, value));
        let (head, body) = client.request(request.body(String::new()).ok()?).await.ok()?.into_parts();
        let status = u64::from(head.status.as_u16());
        let body = if status < 400 { body.collect().await.ok()?.to_bytes() } else { Default::default() };
        let headers = head.headers.iter().map(|(name, value)| (name.as_str(), value.to_str().unwrap_or_default()));
        Some(answer_digest(status, headers, &body))
    };
    let answers = stream::iter(inputs).map(async |input| Some((input, timeout(LIMIT, fetch(input)).await.ok()??)));
    answers.buffer_unordered(AT_ONCE).collect::<Vec<_>>().await.into_iter().flatten().collect()
}
