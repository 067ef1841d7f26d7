//! One tab in a browser context of its own: no cache, cookie or storage is shared with another tab.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::future::try_join_all;
use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::geometry::Rect;
use observer_engine::model::observation::NetworkPolicy;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::{mpsc, watch};
use tokio::task::AbortHandle;

use crate::activity::{Activity, WORLD};
use crate::cdp::{Connection, Event, GONE};
use crate::interception::Interception;
use crate::job::base64_text;
use crate::programs::DEAD_PROXY;
use crate::{Result, runtime_failure};

const LIBRARY: &str = concat!(
    include_str!("../scripts/dom.js"),
    include_str!("../scripts/roles.js"),
    include_str!("../scripts/measure.js"),
    include_str!("../scripts/style-rules.js"),
    include_str!("../scripts/font-units.js"),
    include_str!("../scripts/inline-variables.js"),
    include_str!("../scripts/own-styles.js"),
    include_str!("../scripts/platform.js"),
    include_str!("../scripts/phone.js"),
    include_str!("../scripts/details.js"),
    include_str!("../scripts/references.js"),
    include_str!("../scripts/scrollers.js"),
    include_str!("../scripts/animations.js"),
    include_str!("../scripts/time.js"),
    include_str!("../scripts/settle.js"),
    include_str!("../scripts/tour.js"),
    include_str!("../scripts/steps.js"),
    include_str!("../scripts/propose.js"),
);

static BORROWED: AtomicU64 = AtomicU64::new(0);

pub(crate) struct Tab {
    connection: Connection,
    /// A test's page is in the test's context, and its connection is to that page alone.
    own: Option<Own>,
    pub activity: Arc<watch::Sender<Activity>>,
    pump: AbortHandle,
}

struct Own {
    context: Context,
    session: String,
}

/// Disposing of a context also kills a page that never stops running.
struct Context {
    connection: Connection,
    id: String,
}

impl Drop for Context {
    fn drop(&mut self) {
        self.connection.tell(None, "Target.disposeBrowserContext", json!({ "browserContextId": self.id }));
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        self.pump.abort();
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Body {
    #[serde(alias = "content")]
    pub body: String,
    base64_encoded: bool,
}

/// Why one of our functions gave no value.
pub(crate) enum ScriptError {
    /// Its document is gone, or not there yet.
    Navigated,
    Threw(String),
}

impl From<ScriptError> for Diagnostic {
    fn from(error: ScriptError) -> Self {
        match error {
            ScriptError::Navigated => {
                runtime_failure("the page navigated while it was measured; add a `waitFor` step for its final state")
            }
            ScriptError::Threw(problem) if problem.contains("is not a valid selector") => {
                Diagnostic::invalid(problem.rsplit("': ").next().unwrap_or_default())
            }
            ScriptError::Threw(problem) => runtime_failure(format!("the page could not be measured: {problem}")),
        }
    }
}

/// The hosts that a context reaches directly. Everything else goes to a proxy that does not exist.
pub(crate) fn bypass_list(policy: &NetworkPolicy) -> String {
    let allowed = policy.allow_origins.iter().flat_map(|origin| {
        let schemes = if origin.secure { ["https", "wss"] } else { ["http", "ws"] };
        schemes.map(|scheme| format!(";{scheme}://{}:{}", origin.host, origin.port))
    });
    // `<-loopback>` withdraws Chromium's own exceptions, which include link-local addresses.
    format!("<-loopback>;localhost;127.0.0.0/8;[::1]{}", allowed.collect::<String>())
}

impl Tab {
    pub async fn open(connection: Connection, bypass: String) -> Result<Self> {
        let options = json!({ "disposeOnDetach": true, "proxyServer": DEAD_PROXY, "proxyBypassList": bypass });
        let created: Value = connection.call(None, "Target.createBrowserContext", options).await?;
        let context = Context {
            id: created["browserContextId"].as_str().unwrap_or_default().into(),
            connection: connection.clone(),
        };
        let activity = Arc::new(watch::Sender::new(Activity::default()));
        let noted = activity.clone();
        let mut events =
            connection.listen(&context.id, move |event| noted.send_modify(|activity| activity.note(event)));
        connection.tell(
            None,
            "Browser.setDownloadBehavior",
            json!({ "behavior": "deny", "browserContextId": context.id }),
        );
        // The headless shell has a mouse in the screen's top left corner, which would hover over a window there.
        let window =
            json!({ "url": "about:blank", "browserContextId": context.id, "newWindow": true, "left": 50, "top": 50 });
        let target: Value = connection.call(None, "Target.createTarget", window).await?;
        let session = loop {
            let event = events.recv().await.ok_or_else(|| runtime_failure(GONE))?;
            if event.params["targetInfo"]["targetId"] == target["targetId"] {
                break event.params["sessionId"].as_str().unwrap_or_default().to_owned();
            }
        };
        activity.send_modify(|activity| {
            activity.main_session = session.clone();
            activity.main_frame = target["targetId"].as_str().unwrap_or_default().into();
        });
        let pump = tokio::spawn(pump(connection.clone(), events, activity.clone())).abort_handle();
        let tab = Self { connection, own: Some(Own { context, session }), activity, pump };
        tab.call_all([
            ("Page.enable", json!({})),
            ("Inspector.enable", json!({})),
            ("Runtime.enable", json!({})),
            ("Network.enable", json!({})),
            ("Target.setAutoAttach", auto_attach()),
            ("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
            ("Page.addScriptToEvaluateOnNewDocument", json!({ "source": LIBRARY, "worldName": WORLD })),
            ("Runtime.runIfWaitingForDebugger", json!({})),
        ])
        .await?;
        Ok(tab)
    }

    /// A page that a test has loaded, and goes on to use.
    pub async fn borrow(connection: Connection) -> Result<Self> {
        let frames: Value = connection.call(None, "Page.getFrameTree", json!({})).await?;
        let mut activity = Activity::default();
        activity.main_frame = frames["frameTree"]["frame"]["id"].as_str().unwrap_or_default().into();
        activity.documents = 1;
        activity.loaded = true;
        let activity = Arc::new(watch::Sender::new(activity));
        let noted = activity.clone();
        let events = connection.listen("", move |event| noted.send_modify(|activity| activity.note(event)));
        let pump = tokio::spawn(pump(connection.clone(), events, activity.clone())).abort_handle();
        let tab = Self { connection, own: None, activity, pump };
        // The page may still have the world of an earlier `observe`.
        let world = format!("{WORLD} {}", BORROWED.fetch_add(1, Ordering::Relaxed));
        let library = json!({ "source": LIBRARY, "worldName": world, "runImmediately": true });
        let domains = ["Page.enable", "Inspector.enable", "Runtime.enable", "Network.enable"].map(|it| (it, json!({})));
        tab.call_all(domains.into_iter().chain([("Page.addScriptToEvaluateOnNewDocument", library)])).await?;
        Ok(tab)
    }

    pub fn is_borrowed(&self) -> bool {
        self.own.is_none()
    }

    pub fn call<T: DeserializeOwned>(
        &self,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<T>> + use<T> {
        self.connection.call(self.own.as_ref().map(|own| own.session.as_str()), method, params)
    }

    /// Sends commands in order, without waiting between them, and gives their replies.
    pub async fn call_all(&self, commands: impl IntoIterator<Item = (&'static str, Value)>) -> Result<Vec<Value>> {
        try_join_all(Vec::from_iter(commands.into_iter().map(|(method, params)| self.call(method, params)))).await
    }

    /// Sends a command about this tab's browser context.
    pub async fn call_context<T: DeserializeOwned>(&self, method: &'static str, mut params: Value) -> Result<T> {
        params["browserContextId"] = self.own.as_ref().map(|own| own.context.id.as_str()).into();
        self.connection.call(None, method, params).await
    }

    pub fn main_world(&self) -> std::result::Result<u64, ScriptError> {
        let activity = self.activity.borrow();
        activity.worlds.get(&activity.main_frame).copied().ok_or(ScriptError::Navigated)
    }

    /// The isolated world of each frame, with the main one first.
    pub fn worlds(&self) -> Vec<u64> {
        let mut worlds = Vec::from_iter(self.activity.borrow().worlds.values().copied());
        worlds.sort_by_key(|world| (self.main_world().ok() != Some(*world), *world));
        worlds
    }

    /// Calls a function in each frame, and gives the values of those that are still there.
    pub async fn run_everywhere<T: DeserializeOwned>(&self, function: &str, arguments: Value) -> Vec<T> {
        let mut values = Vec::new();
        for world in self.worlds() {
            match self.run_in(world, function, arguments.clone()).await {
                Ok(value) => values.push(value),
                Err(ScriptError::Threw(problem)) => tracing::debug!("{function} failed: {problem}"),
                Err(ScriptError::Navigated) => {}
            }
        }
        values
    }

    /// The body of a response as the browser gives it, unless the request failed. See also `loaded_files.rs`.
    pub async fn response(&self, request: &str) -> Option<Body> {
        match request.split_once(' ') {
            Some((frame, url)) => {
                self.call("Page.getResourceContent", json!({ "frameId": frame, "url": url })).await.ok()
            }
            None => self.call("Network.getResponseBody", json!({ "requestId": request })).await.ok(),
        }
    }

    pub async fn response_text(&self, request: &str) -> Option<String> {
        let bytes = self.response_bytes(request).await.filter(|bytes| !bytes.is_empty())?;
        Some(String::from_utf8_lossy(&bytes).into())
    }

    pub async fn response_bytes(&self, request: &str) -> Option<Vec<u8>> {
        let Body { body, base64_encoded } = self.response(request).await?;
        if base64_encoded { BASE64_STANDARD.decode(body).ok() } else { Some(body.into()) }
    }

    /// Calls a function of the page scripts in the main frame.
    pub async fn run<T: DeserializeOwned>(
        &self,
        function: &str,
        arguments: Value,
    ) -> std::result::Result<T, ScriptError> {
        self.run_in(self.main_world()?, function, arguments).await
    }

    pub async fn run_in<T: DeserializeOwned>(
        &self,
        world: u64,
        function: &str,
        arguments: Value,
    ) -> std::result::Result<T, ScriptError> {
        let mut result =
            self.evaluate(world, function, arguments, json!({ "returnByValue": true, "awaitPromise": true })).await?;
        serde_json::from_value(result["value"].take()).map_err(|error| ScriptError::Threw(error.to_string()))
    }

    pub async fn evaluate(
        &self,
        world: u64,
        function: &str,
        arguments: Value,
        mut options: Value,
    ) -> std::result::Result<Value, ScriptError> {
        options["expression"] = format!("{function}(...{arguments})").into();
        options["contextId"] = world.into();
        let mut reply: Value = self.call("Runtime.evaluate", options).await.map_err(|_| ScriptError::Navigated)?;
        match reply["exceptionDetails"]["exception"]["description"].as_str() {
            Some(description) => Err(ScriptError::Threw(description.lines().next().unwrap_or_default().into())),
            None => Ok(reply["result"].take()),
        }
    }

    /// A PNG of the viewport, or of `area` of the document.
    pub async fn screenshot(&self, area: Option<Rect>) -> Result<Vec<u8>> {
        #[derive(Deserialize)]
        struct Shot {
            #[serde(with = "base64_text")]
            data: Vec<u8>,
        }
        let mut options = json!({ "optimizeForSpeed": true });
        if let Some(Rect { x, y, width, height, .. }) = area {
            // Not `captureBeyondViewport`: that shrinks the page to one pixel for a moment, which flips media queries.
            options["clip"] = json!({ "x": x, "y": y, "width": width, "height": height, "scale": 1 });
        }
        // A navigation can swallow the reply.
        let (mut activity, shot) = (self.activity.subscribe(), self.call::<Shot>("Page.captureScreenshot", options));
        let document = activity.borrow().documents;
        tokio::select! {
            shot = shot => Ok(shot?.data),
            _ = activity.wait_for(|activity| activity.documents != document) => Err(ScriptError::Navigated.into()),
        }
    }
}

pub(crate) fn auto_attach() -> Value {
    json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true })
}

/// Answers the events that would otherwise hold the page up.
async fn pump(
    connection: Connection,
    mut events: mpsc::UnboundedReceiver<Event>,
    activity: Arc<watch::Sender<Activity>>,
) {
    while let Some(event) = events.recv().await {
        let (session, params) = (Some(event.session.as_str()), &event.params);
        match event.method.as_str() {
            // A worker or a popup: it waits until its requests are watched.
            "Target.attachedToTarget" => {
                let session = params["sessionId"].as_str();
                connection.tell(session, "Network.enable", json!({}));
                connection.tell(session, "Page.enable", json!({}));
                // A service worker sends requests of its own for the page.
                if let Some(patterns) = activity.borrow().interception.as_ref().and_then(Interception::patterns) {
                    connection.tell(session, "Fetch.enable", patterns);
                }
                connection.tell(session, "Target.setAutoAttach", auto_attach());
                connection.tell(session, "Runtime.runIfWaitingForDebugger", json!({}));
            }
            "Page.javascriptDialogOpening" => connection.tell(
                session,
                "Page.handleJavaScriptDialog",
                json!({ "accept": params["type"] == "beforeunload" }),
            ),
            "Fetch.requestPaused" => {
                let reply = activity.borrow().interception.as_ref().and_then(|it| it.reply(params));
                if let Some((method, params)) = reply {
                    connection.tell(session, method, params);
                }
            }
            _ => {}
        }
    }
    activity.send_modify(|activity| activity.fail(runtime_failure(GONE)));
}
