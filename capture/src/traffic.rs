//! Which of a page's requests are worth waiting for.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use serde_json::Value;

/// A request that is sent again and again while nothing changes is a poll.
const POLL_REPEATS: u32 = 3;
/// A part of a path that says that the server answers only when it has news.
const POLL_WORDS: [&str; 13] = [
    "poll",
    "polling",
    "longpoll",
    "long-poll",
    "socket.io",
    "sockjs",
    "sockjs-node",
    "signalr",
    "comet",
    "cometd",
    "subscribe",
    "stream",
    "hmr",
];
/// How long a request is awaited that is meant to stay open, if the page does not show that it is waiting.
const PATIENCE: Duration = Duration::from_secs(2);
const STREAM_TYPES: [&str; 3] = ["event-stream", "ndjson", "x-mixed-replace"];

#[derive(Default)]
pub(crate) struct Traffic {
    open: HashMap<String, Open>,
    /// How often each request has ended since the page last changed.
    ended: HashMap<String, u32>,
    /// The requests that have ended since the last step.
    answered: HashSet<String>,
    /// Counts the starts and ends of the requests that are waited for.
    pub changes: u64,
    /// The last request for each image.
    pub images: HashMap<String, String>,
    /// The same for fonts.
    pub fonts: HashMap<String, String>,
    /// The same for style sheets, by each address that a redirect led to.
    pub style_sheets: HashMap<String, String>,
    /// The address of each SVG image, by its request.
    pub svg_images: HashMap<String, String>,
}

#[derive(PartialEq)]
pub(crate) enum Answer {
    /// One that is not meant to end.
    Stream,
    Other,
}

struct Open {
    url: String,
    identity: String,
    loader: String,
    frame: String,
    /// Whether a script sent it. Only then can it be meant to stay open.
    scripted: bool,
    /// Whether its address says so, or it is the next of a series.
    is_long_poll: bool,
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
        let mut parts = url.split(['/', '?', '&', '=']);
        let is_long_poll =
            parts.any(|part| POLL_WORDS.contains(&part.to_lowercase().as_str())) || self.answered.contains(&identity);
        self.changes += 1;
        self.open.insert(
            id,
            Open { url, identity, loader, frame, scripted, is_long_poll, since: Instant::now(), sized: None },
        );
    }

    pub fn answered(&mut self, id: &str, response: &Value) -> Answer {
        let media_type = response["mimeType"].as_str().unwrap_or_default();
        if media_type == "image/svg+xml" {
            self.svg_images.insert(id.into(), response["url"].as_str().unwrap_or_default().into());
        }
        if STREAM_TYPES.iter().any(|stream| media_type.contains(stream)) {
            self.ended(id);
            return Answer::Stream;
        }
        let sized = response["headers"]
            .as_object()
            .is_some_and(|headers| headers.keys().any(|name| name.eq_ignore_ascii_case("content-length")));
        if let Some(open) = self.open.get_mut(id) {
            (open.since, open.sized) = (Instant::now(), Some(sized));
        }
        Answer::Other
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
            self.answered.insert(open.identity.clone());
            *self.ended.entry(open.identity).or_default() += 1;
        }
    }

    /// Chromium does not always report the end of a request whose document is gone.
    pub fn left(&mut self, frame: Option<&str>, new_loader: &str) {
        self.open.retain(|_, open| open.loader == new_loader || frame.is_some_and(|frame| open.frame != frame));
    }

    /// What a page asks for after a step, it needs, even if it has asked before.
    pub fn expect_requests(&mut self) {
        self.answered.clear();
    }

    pub fn page_changed(&mut self) {
        self.ended.clear();
    }

    /// The address of a request that the page is still waiting for.
    ///
    /// Only time tells a long poll from a slow answer. So while the page looks busy, every request counts.
    pub fn awaited(&self, page_looks_busy: bool) -> Option<&str> {
        // A response that has begun and stalls is a stream, or the page does not read it, and then it never ends either.
        let may_stay_open = |open: &Open| open.scripted && (open.is_long_poll || open.sized.is_some());
        self.open
            .values()
            .filter(|open| page_looks_busy || !may_stay_open(open) || open.since.elapsed() < PATIENCE)
            .min_by_key(|open| open.since)
            .map(|open| open.url.as_str())
    }
}

/// Polls differ in a time or a random number, which keeps them out of caches.
fn without_timestamps(request: &str) -> String {
    request.split_inclusive(|c: char| !c.is_ascii_digit()).filter(|run| run.len() < 7).collect()
}
