//! Which of a page's requests are worth waiting for.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use serde_json::Value;

/// A request that is sent again and again while nothing changes is a poll.
const POLL_REPEATS: u32 = 3;
const POLL_WORDS: [&str; 9] =
    ["poll", "socket.io", "sockjs", "signalr", "comet", "subscribe", "stream", "events", "hmr"];
const STREAM_TYPES: [&str; 3] = ["event-stream", "ndjson", "x-mixed-replace"];

#[derive(Default)]
pub(crate) struct Traffic {
    open: HashMap<String, Open>,
    /// How often each request has ended since the page last changed.
    ended: HashMap<String, u32>,
    /// Counts the starts and ends of the requests that are waited for.
    pub changes: u64,
    /// The last request for each image.
    pub images: HashMap<String, String>,
    /// The same for fonts.
    pub fonts: HashMap<String, String>,
    /// The same for style sheets, by each address that a redirect led to.
    pub style_sheets: HashMap<String, String>,
}

struct Open {
    url: String,
    identity: String,
    loader: String,
    frame: String,
    /// Whether a script sent it. Only then can it be meant to stay open.
    scripted: bool,
    since: Instant,
    /// Once its response has begun: whether that names a length.
    sized: Option<bool>,
}

impl Traffic {
    pub fn started(&mut self, params: &Value) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (id, url, kind) = (text(&params["requestId"]), text(&params["request"]["url"]), text(&params["type"]));
        let identity = without_timestamps(&format!("{url} {}", text(&params["request"]["postData"])));
        let polled = self.ended.get(&identity).is_some_and(|count| *count >= POLL_REPEATS);
        if polled
            || !url.starts_with("http")
            || matches!(kind.as_str(), "EventSource" | "Media" | "Ping" | "Prefetch" | "CSPViolationReport")
        {
            self.open.remove(&id);
            return;
        }
        let requests = match kind.as_str() {
            "Image" if params["redirectResponse"].is_null() => Some(&mut self.images),
            "Font" => Some(&mut self.fonts),
            "Stylesheet" => Some(&mut self.style_sheets),
            _ => None,
        };
        if let Some(requests) = requests {
            requests.insert(url.clone(), id.clone());
        }
        let (loader, frame, scripted) =
            (text(&params["loaderId"]), text(&params["frameId"]), matches!(kind.as_str(), "XHR" | "Fetch" | "Other"));
        self.changes += 1;
        self.open.insert(id, Open { url, identity, loader, frame, scripted, since: Instant::now(), sized: None });
    }

    pub fn answered(&mut self, id: &str, response: &Value) {
        let media_type = response["mimeType"].as_str().unwrap_or_default();
        if STREAM_TYPES.iter().any(|stream| media_type.contains(stream)) {
            return self.ended(id);
        }
        let sized = response["headers"]
            .as_object()
            .is_some_and(|headers| headers.keys().any(|name| name.eq_ignore_ascii_case("content-length")));
        if let Some(open) = self.open.get_mut(id) {
            (open.since, open.sized) = (Instant::now(), Some(sized));
        }
    }

    /// A response of known length is awaited for as long as it keeps arriving.
    pub fn received(&mut self, id: &str) {
        if let Some(open) = self.open.get_mut(id).filter(|open| open.sized == Some(true)) {
            open.since = Instant::now();
        }
    }

    pub fn ended(&mut self, id: &str) {
        if let Some(open) = self.open.remove(id) {
            self.changes += 1;
            *self.ended.entry(open.identity).or_default() += 1;
        }
    }

    /// Chromium does not always report the end of a request whose document is gone.
    pub fn left(&mut self, frame: Option<&str>, new_loader: &str) {
        self.open.retain(|_, open| open.loader == new_loader || frame.is_some_and(|frame| open.frame != frame));
    }

    pub fn page_changed(&mut self) {
        self.ended.clear();
    }

    /// The address of a request that the page is still waiting for.
    ///
    /// Only time tells a long poll from a slow answer. So while the page looks busy, every request counts.
    pub fn awaited(&self, page_looks_busy: bool) -> Option<&str> {
        let patience = |open: &Open| match open {
            Open { scripted: false, .. } => Duration::MAX,
            _ if POLL_WORDS.iter().any(|word| open.url.to_lowercase().contains(word)) && !page_looks_busy => {
                Duration::from_secs(2)
            }
            // It is a stream, or the page does not read it, and then it never ends either.
            Open { sized: Some(sized), .. } => Duration::from_secs(if page_looks_busy && !sized { 3 } else { 2 }),
            _ if page_looks_busy => Duration::MAX,
            _ => Duration::from_secs(5),
        };
        self.open
            .values()
            .filter(|open| open.since.elapsed() < patience(open))
            .min_by_key(|open| open.since)
            .map(|open| open.url.as_str())
    }
}

/// Polls differ in a time or a random number, which keeps them out of caches.
fn without_timestamps(request: &str) -> String {
    request.split_inclusive(|c: char| !c.is_ascii_digit()).filter(|run| run.len() < 7).collect()
}
