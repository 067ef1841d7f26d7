//! All that a page has loaded, kept so that it can be asked for again without a browser.
//!
//! If each answer is still the same, so is the page. Whatever cannot be asked for again makes the inputs unknown.

use std::collections::{BTreeMap, HashMap};

use futures_util::future::join_all;
use observer_engine::model::id::Digest;
use observer_engine::model::observation::NetworkPolicy;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Secrets;

/// The request's headers that are sent again. One that is neither here nor below may be a secret, such as a cookie.
const REPEATED_HEADERS: [&str; 5] = ["accept", "accept-language", "user-agent", "upgrade-insecure-requests", "sec-"];
const DROPPED_HEADERS: [&str; 6] = ["accept-encoding", "connection", "host", "origin", "priority", "referer"];
/// These say how an answer has travelled, and nothing of what it is.
const TRANSPORT_HEADERS: [&str; 12] = [
    "age",
    "cache-control",
    "connection",
    "content-encoding",
    "content-length",
    "date",
    "etag",
    "expires",
    "keep-alive",
    "last-modified",
    "transfer-encoding",
    "vary",
];

/// One `GET` request.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Input {
    /// On the page's own origin it is only a path, since the server may get another port.
    pub(crate) address: String,
    pub(crate) headers: BTreeMap<String, String>,
}

/// Each request of a page, with a digest of its answer.
pub type Inputs = Vec<(Input, Digest)>;

/// Of its status, the headers that matter, and its body.
pub(crate) fn answer_digest<'a>(status: u64, headers: impl Iterator<Item = (&'a str, &'a str)>, body: &[u8]) -> Digest {
    let mut headers = Vec::from_iter(headers.map(|(name, value)| (name.to_lowercase(), value)));
    headers.retain(|(name, _)| !TRANSPORT_HEADERS.contains(&name.as_str()));
    headers.sort();
    Digest::of(format!("{status} {headers:?} {}", Digest::of(body)).as_bytes())
}

#[derive(Clone, Default)]
struct Exchange {
    url: String,
    /// As they were really sent. A request that the browser's cache has answered has none.
    sent_headers: Option<Value>,
    response: Value,
    is_complete: bool,
}

/// Folded from the browser's events, by each request's id.
#[derive(Clone, Default)]
pub(crate) struct Exchanges {
    all: HashMap<String, Exchange>,
    has_unknown: bool,
}

impl Exchanges {
    pub fn note(&mut self, method: &str, params: &Value) {
        let Some(id) = params["requestId"].as_str() else { return };
        match method {
            "Network.requestWillBeSent" => {
                self.has_unknown |= params["request"]["method"] != "GET" || !params["redirectResponse"].is_null();
                self.all.entry(id.into()).or_default().url =
                    params["request"]["url"].as_str().unwrap_or_default().into();
            }
            "Network.requestWillBeSentExtraInfo" => {
                self.all.entry(id.into()).or_default().sent_headers = Some(params["headers"].clone());
            }
            "Network.responseReceived" => self.all.entry(id.into()).or_default().response = params["response"].clone(),
            "Network.loadingFinished" => self.all.entry(id.into()).or_default().is_complete = true,
            "Network.requestServedFromCache" => self.leave_out(id),
            _ => {}
        }
    }

    /// For a request whose answer is known in another way: from a mock, or from an earlier request.
    pub fn leave_out(&mut self, id: &str) {
        self.all.entry(id.into()).or_default().url.clear();
    }

    /// Nothing, if they are not all known. `body_of` gives the body of a request's answer.
    pub async fn inputs(
        self,
        origin: &str,
        policy: &NetworkPolicy,
        secrets: &Secrets,
        body_of: impl AsyncFn(&str) -> Option<Vec<u8>>,
    ) -> Option<Inputs> {
        if self.has_unknown {
            return None;
        }
        // The browser asks for an icon by itself, and what the policy refuses reaches no one.
        let counts =
            |it: &Exchange| it.url.starts_with("http") && !it.url.ends_with("/favicon.ico") && policy.permits(&it.url);
        let read = async |(id, exchange): (&String, &Exchange)| {
            let input = exchange.as_input(origin, secrets)?;
            let status = exchange.response["status"].as_u64()?;
            let body = if status < 400 { body_of(id).await.filter(|_| exchange.is_complete)? } else { Vec::new() };
            let headers = exchange.response["headers"].as_object()?.iter();
            let headers = headers.map(|(name, value)| (name.as_str(), value.as_str().unwrap_or_default()));
            Some((input, answer_digest(status, headers, &body)))
        };
        join_all(self.all.iter().filter(|(_, it)| counts(it)).map(read)).await.into_iter().collect()
    }
}

impl Exchange {
    fn as_input(&self, origin: &str, secrets: &Secrets) -> Option<Input> {
        let mut address = self.url.clone();
        secrets.redact(&mut address);
        let is_plain_loopback = self.url.starts_with("http:") && NetworkPolicy::default().permits(&self.url);
        if address != self.url || !is_plain_loopback {
            return None;
        }
        let mut headers = BTreeMap::new();
        for (name, value) in self.sent_headers.as_ref()?.as_object()? {
            let name = name.to_lowercase();
            if DROPPED_HEADERS.contains(&name.as_str()) {
                continue;
            }
            REPEATED_HEADERS.iter().find(|known| name.starts_with(*known))?;
            headers.insert(name, value.as_str()?.to_owned());
        }
        let path = address.strip_prefix(origin).filter(|path| path.starts_with('/'));
        Some(Input { address: path.unwrap_or(&address).into(), headers })
    }
}
