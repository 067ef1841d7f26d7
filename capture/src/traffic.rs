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
    is_head: bool,
    since: Instant,
    response: Response,
}

enum Response {
    NotBegun,
    /// It names no length, so it may be a stream.
    Unsized,
    /// So many bytes are still to come. If the page does not read a response, its end is never reported.
    Sized(u64),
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
        if kind != "Image" || params["redirectResponse"].is_null() {
            self.note_file(&kind, &url, &id);
        }
        let (loader, frame, scripted) =
            (text(&params["loaderId"]), text(&params["frameId"]), matches!(kind.as_str(), "XHR" | "Fetch" | "Other"));
        let mut parts = url.split(['/', '?', '&', '=']);
        let is_long_poll =
            parts.any(|part| POLL_WORDS.contains(&part.to_lowercase().as_str())) || self.answered.contains(&identity);
        self.changes += 1;
        self.open.insert(
            id,
            Open {
                url,
                identity,
                loader,
                frame,
                scripted,
                is_long_poll,
                is_head: params["request"]["method"] == "HEAD",
                since: Instant::now(),
                response: Response::NotBegun,
            },
        );
    }

    /// Notes the request that has an image, a font or a style sheet.
    pub fn note_file(&mut self, kind: &str, url: &str, id: &str) {
        let requests = match kind {
            "Image" => &mut self.images,
            "Font" => &mut self.fonts,
            "Stylesheet" => &mut self.style_sheets,
            _ => return,
        };
        requests.insert(url.into(), id.into());
    }

    pub fn note_media_type(&mut self, media_type: &str, url: &str, id: &str) {
        if media_type == "image/svg+xml" {
            self.svg_images.insert(id.into(), url.into());
        }
    }

    pub fn answered(&mut self, id: &str, response: &Value) -> Answer {
        let media_type = response["mimeType"].as_str().unwrap_or_default();
        self.note_media_type(media_type, response["url"].as_str().unwrap_or_default(), id);
        if STREAM_TYPES.iter().any(|stream| media_type.contains(stream)) {
            self.ended(id);
            return Answer::Stream;
        }
        let mut headers = response["headers"].as_object().into_iter().flatten();
        let length = headers.find(|(name, _)| name.eq_ignore_ascii_case("content-length"));
        let length = length.and_then(|(_, length)| length.as_str()?.parse().ok());
        if let Some(open) = self.open.get_mut(id) {
            open.since = Instant::now();
            open.response = match length {
                _ if open.is_head || matches!(response["status"].as_u64(), Some(204 | 304)) => Response::Sized(0),
                Some(length) => Response::Sized(length),
                None => Response::Unsized,
            };
        }
        Answer::Other
    }

    pub fn received(&mut self, id: &str, bytes: u64) {
        if let Some(Open { response: Response::Sized(left), since, .. }) = self.open.get_mut(id) {
            *left = left.saturating_sub(bytes);
            *since = Instant::now();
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

    pub fn has_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn page_changed(&mut self) {
        self.ended.clear();
    }

    /// The address of a request that the page is still waiting for.
    ///
    /// Only time tells a long poll from a slow answer. So while the page looks busy, every request counts.
    pub fn awaited(&self, page_looks_busy: bool) -> Option<&str> {
        let patience = |open: &Open| match open.response {
            _ if !open.scripted => Duration::MAX,
            // A compressed response has more bytes than it names.
            Response::Sized(0) => PATIENCE / 4,
            _ if page_looks_busy => Duration::MAX,
            Response::Unsized => PATIENCE,
            Response::NotBegun if open.is_long_poll => PATIENCE,
            Response::NotBegun | Response::Sized(_) => Duration::MAX,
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
