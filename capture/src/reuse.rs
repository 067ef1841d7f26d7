//! Giving a scene the tab of an earlier one. A renderer that has run the same code before takes half the time.
//!
//! Each scene still loads its page anew, so no script's state survives. What a tab or its context could keep is wiped.
//! If a page has done something whose traces cannot be wiped for certain, its tab is closed. See `traces.rs`.

use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use observer_engine::model::observation::Origin;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::activity::Activity;
use crate::tab::Tab;
use crate::{Job, Result};

/// Each keeps a process.
const MOST_TABS: usize = 12;
const TIME_TO_WIPE: Duration = Duration::from_secs(2);

/// The tabs that scenes have finished with, oldest first, each with the setup that it has.
#[derive(Clone, Default)]
pub(crate) struct UsedTabs(Arc<Mutex<Vec<(Setup, Wiping)>>>);

/// Ends with the tab, unless it could not be wiped.
type Wiping = JoinHandle<Option<Tab>>;

/// What must be the same for two scenes to share a tab.
#[derive(Clone, PartialEq)]
struct Setup {
    run: u64,
    origin: Origin,
    emulation: Value,
}

impl Setup {
    /// A step leaves the mouse somewhere, so a scene with steps has a tab of its own.
    fn of(job: &Job) -> Option<Self> {
        let scene = &job.scene;
        let origin = Origin::of(&job.request.target_url.as_str().parse().ok()?)?;
        let emulation = json!([scene.mobile, scene.scale(), scene.color_scheme, scene.locale, scene.time_zone]);
        Some(Self { run: job.run.filter(|_| scene.steps.is_empty())?, origin, emulation })
    }
}

impl UsedTabs {
    /// A wiped tab that suits the job, if there is one.
    pub async fn take(&self, job: &Job) -> Option<Tab> {
        let wanted = Setup::of(job)?;
        let (_, wiping) = {
            let mut tabs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let place = tabs.iter().position(|(setup, _)| *setup == wanted)?;
            tabs.remove(place)
        };
        wiping.await.ok()?.filter(|tab| tab.activity.borrow().fatal.is_none())
    }

    /// The tab of a job that has succeeded. It comes back here when it is dropped.
    pub fn lend(&self, tab: Tab, job: &Job) -> VisitedTab {
        VisitedTab { tab: Some(tab), setup: Setup::of(job), home: self.clone(), runtime: Handle::current() }
    }

    pub fn close_all(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

/// A tab that still shows its page.
pub(crate) struct VisitedTab {
    /// Gone only while this is dropped.
    tab: Option<Tab>,
    /// None, if no other scene may have it.
    setup: Option<Setup>,
    home: UsedTabs,
    runtime: Handle,
}

impl VisitedTab {
    /// For work that changes how the browser treats the tab.
    pub fn for_the_last_time(&mut self) -> &Tab {
        self.setup = None;
        self
    }
}

impl Deref for VisitedTab {
    type Target = Tab;

    fn deref(&self) -> &Tab {
        self.tab.as_ref().expect("it is there until it is dropped")
    }
}

impl Drop for VisitedTab {
    fn drop(&mut self) {
        let (Some(tab), Some(setup)) = (self.tab.take(), self.setup.take()) else { return };
        let origin = setup.origin.clone();
        let wiping = self.runtime.spawn(async move { timeout(TIME_TO_WIPE, wiped(tab, origin)).await.ok()?.ok()? });
        let mut tabs = self.home.0.lock().unwrap_or_else(PoisonError::into_inner);
        if tabs.len() == MOST_TABS {
            tabs.remove(0);
        }
        tabs.push((setup, wiping));
    }
}

/// Nothing, if it cannot be made like a new one.
async fn wiped(tab: Tab, origin: Origin) -> Result<Option<Tab>> {
    // From here on the page can write nothing, not even as it is left.
    tab.call::<IgnoredAny>("Emulation.setScriptExecutionDisabled", json!({ "value": true })).await?;
    tab.run::<()>("wipeTab", json!([])).await?;
    let (documents, scripts) = {
        let activity = tab.activity.borrow();
        if !activity.can_be_wiped(&origin) {
            return Ok(None);
        }
        (activity.documents, activity.scripts.clone())
    };
    let removals = scripts.iter().map(|id| ("Page.removeScriptToEvaluateOnNewDocument", json!({ "identifier": id })));
    tab.call_all(removals.chain([("Page.navigate", json!({ "url": "about:blank" }))])).await?;
    let has_left = |activity: &Activity| activity.documents > documents && activity.loaded;
    let _ = tab.activity.subscribe().wait_for(has_left).await; // The tab keeps the sender.

    let jar: Value = tab.call_context("Storage.getCookies", json!({})).await?;
    let had_cookies = jar["cookies"].as_array().is_none_or(|cookies| !cookies.is_empty());
    let mut commands = vec![
        ("Storage.clearDataForOrigin", json!({ "origin": origin.to_string(), "storageTypes": "all" })),
        ("Page.resetNavigationHistory", json!({})),
        ("Fetch.disable", json!({})),
        // This empties the renderer's own cache, from which a file comes without a request that we could see.
        ("Network.setCacheDisabled", json!({ "cacheDisabled": true })),
        ("Network.setCacheDisabled", json!({ "cacheDisabled": false })),
        ("Emulation.setScriptExecutionDisabled", json!({ "value": false })),
    ];
    if had_cookies || tab.activity.borrow().may_have_cached_its_own() {
        commands.extend([("Network.clearBrowserCookies", json!({})), ("Network.clearBrowserCache", json!({}))]);
    }
    tab.call_all(commands).await?;
    tab.activity.send_modify(Activity::start_again);
    Ok(Some(tab))
}
