//! What a page has been doing, folded from the browser's events.

use std::collections::{BTreeMap, BTreeSet};

use observer_engine::model::bounded::listed;
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::observation::{NetworkPolicy, Origin, without_credentials};
use serde_json::Value;

use crate::cdp::Event;
use crate::channels::Channels;
use crate::faults::Faults;
use crate::inputs::Exchanges;
use crate::interception::Interception;
use crate::mocks::Mocked;
use crate::runtime_failure;
use crate::traces::Traces;
use crate::traffic::{Answer, Traffic};

/// How the name of the isolated world that our scripts run in begins.
pub(crate) const WORLD: &str = "frontend-observer";

#[derive(Default)]
pub(crate) struct Activity {
    /// None on a test's page, which may contact whatever its test lets it.
    pub policy: Option<NetworkPolicy>,
    pub interception: Option<Interception>,
    pub main_session: String,
    pub main_frame: String,
    /// The isolated world of each frame.
    pub worlds: BTreeMap<String, u64>,
    /// Counts the main frame's documents.
    pub documents: u64,
    pub loaded: bool,
    pub navigating: bool,
    /// The HTTP status and the address of the main document.
    pub status: Option<(u64, String)>,
    pub traffic: Traffic,
    pub channels: Channels,
    pub faults: Faults,
    /// Only if the job wants the page's inputs.
    pub exchanges: Option<Exchanges>,
    /// The header of each style sheet, by its id, once the browser has been asked for those.
    pub sheets: BTreeMap<String, Value>,
    /// What ends the capture at once.
    pub fatal: Option<Diagnostic>,
    /// The ids of the scripts that were added for this scene.
    pub scripts: Vec<String>,
    traces: Traces,
    address: String,
    main_request: String,
    blocked: BTreeSet<String>,
    oddities: BTreeSet<&'static str>,
}

impl Activity {
    pub fn note(&mut self, Event { session, method, params }: &Event) {
        let text = |value: &'_ Value| value.as_str().unwrap_or_default().to_owned();
        let (id, of_page) = (text(&params["requestId"]), *session == self.main_session);
        let in_main_frame = of_page && params["frameId"] == *self.main_frame;
        if !(in_main_frame && params["type"] == "Document") {
            self.faults.note(method, params);
        }
        self.traces.note(method, params);
        if let Some(exchanges) = &mut self.exchanges {
            exchanges.note(method, params);
        }
        match method.as_str() {
            "Network.requestWillBeSent" => {
                let url = text(&params["request"]["url"]);
                let mock = self.interception.as_ref().and_then(|it| it.mock_for(&params["request"], &params["type"]));
                let (is_mocked, is_pending) = (mock.is_some(), matches!(mock, Some(Mocked::Pending)));
                if let Some(exchanges) = self.exchanges.as_mut().filter(|_| is_mocked) {
                    exchanges.leave_out(&id);
                }
                if params["type"] == "EventSource" && !is_pending {
                    self.channels.opened(&id, &url, false);
                }
                if in_main_frame && params["type"] == "Document" {
                    self.main_request = id;
                    self.navigates_to(&url);
                } else if !is_mocked {
                    self.requests(&url);
                }
                if !is_pending {
                    self.traffic.started(params);
                }
            }
            "Network.webSocketCreated" | "Network.webTransportCreated" => {
                self.requests(&text(&params["url"]));
                self.channels.opened(&id, &text(&params["url"]), false);
            }
            "Network.webSocketWillSendHandshakeRequest" => {
                self.channels.speaks(&id, &text(&params["request"]["headers"]["Sec-WebSocket-Protocol"]));
            }
            "Network.webSocketHandshakeResponseReceived" | "Network.webSocketFrameSent" => self.channels.was_asked(&id),
            "Network.webSocketFrameReceived" => self.channels.heard(&id, &text(&params["response"]["payloadData"])),
            "Network.webSocketClosed" | "Network.webTransportClosed" => self.channels.closed(&id),
            "Network.responseReceived" => {
                let response = &params["response"];
                if id == self.main_request {
                    self.status = response["status"].as_u64().map(|status| (status, text(&response["url"])));
                }
                if self.traffic.answered(&id, response) == Answer::Stream {
                    self.channels.opened(&id, &text(&response["url"]), false);
                }
            }
            "Network.dataReceived" => self.traffic.received(&id, params["dataLength"].as_u64().unwrap_or(0)),
            "Network.loadingFinished" | "Network.loadingFailed" => {
                self.traffic.ended(&id);
                self.channels.closed(&id);
                // A worker starts on its task when it has loaded what it needs.
                self.channels.was_asked(session);
            }
            "Target.attachedToTarget" => {
                let target = &params["targetInfo"];
                // A worker's script is requested by the page, under the worker's id, and ends in the worker.
                self.traffic.ended(&text(&target["targetId"]));
                if text(&target["type"]).ends_with("worker") {
                    self.channels.opened(&text(&params["sessionId"]), &text(&target["url"]), true);
                }
            }
            "Target.detachedFromTarget" => self.channels.closed(&text(&params["sessionId"])),
            "Page.windowOpen" => {
                self.oddities.insert("the page asked for a popup, which is not captured");
                self.requests(&text(&params["url"]));
            }
            "Page.downloadWillBegin" => drop(self.oddities.insert("the page started a download, which was refused")),
            _ if !of_page => {}
            "Page.frameRequestedNavigation" if in_main_frame && params["disposition"] == "currentTab" => {
                self.navigates_to(&text(&params["url"]))
            }
            "Page.frameStartedLoading" | "Page.frameStoppedLoading" if in_main_frame => {
                self.navigating = method == "Page.frameStartedLoading"
            }
            "Page.frameNavigated" => self.navigated(&params["frame"]),
            "Page.frameDetached" => self.traffic.left(Some(&text(&params["frameId"])), ""),
            "CSS.styleSheetAdded" => {
                self.sheets.insert(text(&params["header"]["styleSheetId"]), params["header"].clone());
            }
            "Page.loadEventFired" => self.loaded = self.documents > 0,
            "Runtime.executionContextCreated" if text(&params["context"]["name"]).starts_with(WORLD) => {
                self.worlds.extend(
                    params["context"]["id"]
                        .as_u64()
                        .map(|world| (text(&params["context"]["auxData"]["frameId"]), world)),
                );
            }
            "Runtime.executionContextDestroyed" => {
                self.worlds.retain(|_, world| params["executionContextId"] != *world)
            }
            "Runtime.executionContextsCleared" => self.worlds.clear(),
            "Inspector.targetCrashed" => self
                .fail(runtime_failure("the page crashed, perhaps for lack of memory; try again with fewer `--jobs`")),
            _ => {}
        }
    }

    /// Why the page may still get something from outside.
    pub fn awaited(&self, page_looks_busy: bool) -> Option<String> {
        let request = self.traffic.awaited(page_looks_busy).map(|url| format!("{} did not finish", plain_address(url)));
        request.or_else(|| {
            let channel = plain_address(self.channels.awaited(page_looks_busy)?);
            Some(format!("it was still waiting for a message from {channel}"))
        })
    }

    /// Whether nothing of the page is left once it is gone and what `origin` has stored is cleared.
    pub fn can_be_wiped(&self, origin: &Origin) -> bool {
        let has_lasting_work = self.channels.were_any() || self.traffic.has_open() || !self.oddities.is_empty();
        self.fatal.is_none() && !has_lasting_work && self.traces.are_all_in(origin)
    }

    /// Whether the cache may hold an answer that another scene would not get.
    pub fn may_have_cached_its_own(&self) -> bool {
        self.traces.has_own_answers || self.interception.as_ref().is_some_and(|it| it.patterns().is_some())
    }

    /// Forgets the page, and keeps what is known of the tab.
    pub fn start_again(&mut self) {
        let Self { main_session, main_frame, worlds, fatal, .. } = std::mem::take(self);
        *self = Self { main_session, main_frame, worlds, fatal, ..Self::default() };
    }

    pub fn fail(&mut self, diagnostic: Diagnostic) {
        self.fatal.get_or_insert(diagnostic);
    }

    fn navigated(&mut self, frame: &Value) {
        let main = frame["id"] == *self.main_frame;
        self.traffic.left(frame["id"].as_str().filter(|_| !main), frame["loaderId"].as_str().unwrap_or_default());
        if !main || (self.documents == 0 && frame["url"] == "about:blank") {
            return;
        }
        // The first navigation's own reply says why it failed.
        if let Some(url) = frame["unreachableUrl"].as_str().filter(|_| self.documents > 0) {
            self.fail(Diagnostic::new(
                Code::NavigationFailure,
                format!("the page went on to {}, which did not load", without_credentials(url)),
            ));
        }
        self.documents += 1;
        self.channels.page_was_left();
        self.loaded = false;
    }

    fn navigates_to(&mut self, url: &str) {
        let (from, to) = (std::mem::replace(&mut self.address, without_credentials(url)), without_credentials(url));
        if self.policy.as_ref().is_some_and(|policy| !policy.permits(url)) && !url.starts_with("javascript:") {
            let remedy = origin_of(url)
                .map(|origin| format!("; if that is intended, pass `--allow-origin {origin}`"))
                .unwrap_or_default();
            let message = format!("{from} leads to {to}, which is not on loopback{remedy}");
            self.fail(Diagnostic::new(Code::ProhibitedRedirect, message).detail("from", &from).detail("to", &to));
        }
    }

    /// The proxy has already kept such a request from its host. This only reports it.
    fn requests(&mut self, url: &str) {
        let Some(policy) = &self.policy else { return };
        let Some(origin) = origin_of(url).filter(|_| !policy.permits(url)) else { return };
        if policy.block_external {
            self.blocked.insert(origin.to_string());
        } else {
            let url = without_credentials(url);
            let message = format!(
                "the page requested {url}, which is not on loopback; pass `--allow-origin {origin}`, or `--block-external` to capture without it"
            );
            self.fail(Diagnostic::new(Code::ProhibitedSubresourceRequest, message).detail("url", &url));
        }
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let blocked = (!self.blocked.is_empty()).then(|| {
            format!(
                "requests to {} were blocked; `allowOrigins` or `--allow-origin` lets them through",
                listed(&self.blocked)
            )
        });
        let messages = blocked.into_iter().chain(self.oddities.iter().map(ToString::to_string));
        messages.map(|message| Diagnostic::new(Code::PartialEvidence, message)).collect()
    }
}

fn origin_of(url: &str) -> Option<Origin> {
    Origin::of(&url.parse().ok()?)
}

/// Without the password, query and fragment, which may be secret.
pub(crate) fn plain_address(address: &str) -> String {
    let url = url::Url::parse(address).ok().filter(|url| url.has_host());
    url.map_or_else(|| "a worker".into(), |url| url.origin().ascii_serialization() + url.path())
}
