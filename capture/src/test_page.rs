//! The page of a Playwright test, which its `observe` call lends to us.
//!
//! The call connects to a Unix socket, sends a [`Greeting`], and then relays DevTools messages to and from its page.
//! Each message ends in a zero byte. `npm/frontend-observer/playwright.js` is the other end.

use observer_engine::model::source::SourceQuery;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::io::AsyncReadExt;
use tokio::net::UnixStream;

use crate::cdp::Connection;
use crate::identity::Identity;
use crate::job::{Goal, Reached};
use crate::programs::this_platform;
use crate::sources::{find_leads, questions, without_secrets};
use crate::tab::Tab;
use crate::visit::{Visited, visit};
use crate::{Evidence, Job, Lead, Result, Retake, runtime_failure};

/// Those that `activity.rs` needs of a page which is already loaded. Dialogs and popups stay the test's own business.
const EVENTS: [&str; 17] = [
    "CSS.styleSheetAdded",
    "Inspector.targetCrashed",
    "Network.dataReceived",
    "Network.loadingFailed",
    "Network.loadingFinished",
    "Network.requestWillBeSent",
    "Network.responseReceived",
    "Page.frameDetached",
    "Page.frameNavigated",
    "Page.frameStartedLoading",
    "Page.frameStoppedLoading",
    "Page.loadEventFired",
    "Runtime.exceptionRevoked",
    "Runtime.exceptionThrown",
    "Runtime.executionContextCreated",
    "Runtime.executionContextDestroyed",
    "Runtime.executionContextsCleared",
];

/// What one call of `observe` says of itself.
#[derive(Deserialize)]
pub struct Greeting {
    pub name: String,
    pub url: String,
    /// Such as `1280x720`.
    pub viewport: String,
    /// The test's title, with its file and its project. It is empty outside Playwright's test runner.
    pub test: String,
    /// Tells one try of that test from the next.
    pub attempt: String,
}

/// The test waits until this is [given back](Self::give_back).
pub struct TestPage {
    connection: Connection,
    /// Once it has been captured: with the browser's id of each element, and the job.
    captured: Option<(Tab, Vec<u64>, Job)>,
}

impl TestPage {
    pub async fn accept(stream: std::os::unix::net::UnixStream) -> Result<(Greeting, Self)> {
        let mut stream =
            stream.set_nonblocking(true).and_then(|()| UnixStream::from_std(stream)).map_err(runtime_failure)?;
        let mut greeting = Vec::new();
        while let byte @ 1.. = stream.read_u8().await.map_err(runtime_failure)? {
            greeting.push(byte);
        }
        let greeting = serde_json::from_slice(&greeting).map_err(|_| {
            runtime_failure("`observe` is from another version of frontend-observer; install one version of both")
        })?;
        Ok((greeting, Self { connection: Connection::over_pipe(stream), captured: None }))
    }

    /// Captures the page as it stands.
    pub async fn capture(&mut self, mut job: Job) -> Result<Evidence> {
        let begin = json!({ "events": EVENTS, "timeoutMs": job.request.timeout_ms });
        self.connection.call::<IgnoredAny>(None, "Observer.begin", begin).await?;
        let browser = Identity::of(&self.connection, this_platform().into()).await?;
        let tokens: Vec<String> = self.connection.call(None, "Observer.tokens", json!({})).await?;
        tokens.iter().for_each(|token| job.secrets.hide_tokens_in(token));
        // It cannot be loaded again.
        job.retake = Retake { stopped_timers: Some(Vec::new()), tours_first: false };
        let tab = Tab::borrow(self.connection.clone()).await?;
        let visited = visit(&tab, job.clone(), Goal::WholePage, &browser).await;
        tab.run_everywhere::<()>("thaw", json!([])).await;
        let Visited::Done(Reached::Evidence(evidence)) = visited? else {
            return Err(runtime_failure("the page never came to rest; mask what keeps changing"));
        };
        let node_ids = evidence.whole_page.as_ref().map(|page| page.node_ids.clone()).unwrap_or_default();
        self.captured = Some((tab, node_ids, job));
        Ok(*evidence)
    }

    /// For each query, the places where its edit may have been made, from the likeliest on.
    pub async fn leads(&self, queries: &[SourceQuery]) -> Vec<Vec<Lead>> {
        let Some((tab, node_ids, job)) = &self.captured else { return Vec::new() };
        let leads = find_leads(tab, &questions(queries, node_ids)).await;
        without_secrets(leads, &job.secrets)
    }

    /// Lets the test go on. With a `mistake`, `observe` throws it.
    pub async fn give_back(self, mistake: Option<String>) {
        // The test may have been stopped meanwhile.
        let _ = self.connection.call::<IgnoredAny>(None, "Observer.end", json!({ "mistake": mistake })).await;
    }
}
