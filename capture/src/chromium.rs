//! A running Chromium, however it was started.

use std::sync::Mutex;

use observer_engine::model::observation::{NetworkPolicy, Viewport};
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::task::JoinHandle;

use crate::cdp::Connection;
use crate::identity::Identity;
use crate::job::{Goal, Reached};
use crate::reuse::{UsedTabs, VisitedTab};
use crate::tab::{Tab, auto_attach, bypass_list};
use crate::visit::{Visited, visit};
use crate::{Job, Result};

pub(crate) struct Chromium {
    pub connection: Connection,
    pub identity: Identity,
    /// A tab that was opened ahead of time, and the hosts that it may reach.
    spare: Mutex<Option<(String, JoinHandle<Result<Tab>>)>>,
    used: UsedTabs,
}

impl Chromium {
    pub async fn new(connection: Connection, platform: String) -> Result<Self> {
        let mut options = auto_attach();
        options["filter"] = json!([{ "type": "page" }, { "type": "shared_worker" }]);
        let attached = connection.call::<IgnoredAny>(None, "Target.setAutoAttach", options);
        let (identity, _) = tokio::try_join!(Identity::of(&connection, platform), attached)?;
        Ok(Self { connection, identity, spare: Mutex::default(), used: UsedTabs::default() })
    }

    /// The page stays open for as long as its tab is kept.
    pub async fn visit(&self, mut job: Job, goal: Goal) -> Result<(Reached, VisitedTab)> {
        loop {
            let tab = match self.used.take(&job).await {
                Some(tab) => tab,
                None => self.new_tab(&job.policy).await?,
            };
            match visit(&tab, job.clone(), goal, &self.identity).await? {
                Visited::Done(reached) => return Ok((reached, self.used.lend(tab, &job))),
                Visited::Again(retake) => job.retake = retake,
            }
            tracing::debug!("loading the page again");
        }
    }

    async fn new_tab(&self, policy: &NetworkPolicy) -> Result<Tab> {
        let bypass = bypass_list(policy);
        let spare = self.spare.lock().ok().and_then(|mut spare| spare.take_if(|(hosts, _)| *hosts == bypass));
        let ready = match spare {
            Some((_, opening)) => {
                opening.await.ok().and_then(Result::ok).filter(|tab| tab.activity.borrow().fatal.is_none())
            }
            None => None,
        };
        match ready {
            Some(tab) => Ok(tab),
            None => Tab::open(self.connection.clone(), bypass).await,
        }
    }

    /// Opens the tab for a next job like the last, which saves that job a third of its time. The last run is over.
    pub fn prepare_for(&self, policy: &NetworkPolicy, viewport: Viewport) {
        self.used.close_all();
        let (bypass, connection) = (bypass_list(policy), self.connection.clone());
        if let Ok(mut spare) = self.spare.lock()
            && spare.as_ref().is_none_or(|(hosts, _)| *hosts != bypass)
        {
            *spare = Some((
                bypass.clone(),
                tokio::spawn(async move { warm_up(Tab::open(connection, bypass).await?, viewport).await }),
            ));
        }
    }
}

/// A process loads its fonts and much of its code on first use. None of this outlives the next navigation.
async fn warm_up(tab: Tab, viewport: Viewport) -> Result<Tab> {
    const SAMPLE: &str = "<!doctype html><body style='display:flex'><table><td style='font:bold 1em system-ui'>a€\
        <td style='display:grid;font:1em sans-serif;border-radius:4px;background:linear-gradient(red,blue)'>b<button>c";
    let frame = tab.activity.borrow().main_frame.clone();
    let size = json!({ "width": viewport.width, "height": viewport.height, "deviceScaleFactor": 1, "mobile": false });
    tab.call_all([
        ("Emulation.setDeviceMetricsOverride", size),
        ("Page.setDocumentContent", json!({ "frameId": frame, "html": SAMPLE })),
        ("DOMSnapshot.captureSnapshot", json!({ "computedStyles": ["color"] })),
    ])
    .await?;
    tab.screenshot(None).await.map(|_| tab)
}
