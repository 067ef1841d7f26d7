//! Waiting until a page has stopped changing.
//!
//! There is no fixed wait. A page is at rest when two looks in a row find no change, and it has no
//! request, timer, font or navigation left that could bring one.

use std::time::Duration;

use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::observation::without_credentials;
use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep, timeout};

use crate::tab::{ScriptError, Tab};
use crate::{Job, Result, runtime_failure};

/// How long settling may take, after which the page is captured as it is.
pub(crate) const CAP: Duration = Duration::from_secs(10);
pub(crate) const POLL: Duration = Duration::from_millis(20);

/// What `probe` in settle.js reports about one frame.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Probe {
    /// Whether anything in the DOM was written, visible or not.
    touched: bool,
    moving: Option<String>,
    waiting: Option<String>,
    /// The longest short interval at which a script runs, in milliseconds.
    period: f64,
    /// Whether a script asked for an animation frame.
    lively: bool,
    reveals_on_scroll: bool,
    looks_busy: bool,
}

pub(crate) enum Look {
    Still,
    /// Nothing more is expected, but this has changed since the last look.
    Changed(String),
    Waiting(String),
}

pub(crate) struct Settler<'a> {
    tab: &'a Tab,
    job: &'a Job,
    whole_page: bool,
    /// The document and traffic counts at the last look.
    seen: (u64, u64),
    last_change: Instant,
    pub touched: bool,
    pub lively: bool,
    pub reveals_on_scroll: bool,
}

impl<'a> Settler<'a> {
    pub fn new(tab: &'a Tab, job: &'a Job, whole_page: bool) -> Self {
        Self {
            tab,
            job,
            whole_page,
            seen: (0, 0),
            last_change: Instant::now(),
            touched: false,
            lively: false,
            reveals_on_scroll: false,
        }
    }

    /// Waits for the document to be at rest, without looking at its pixels.
    pub async fn rest(&mut self, limit: Instant) -> Result<()> {
        self.look().await?;
        loop {
            sleep(2 * POLL).await;
            if matches!(self.look().await?, Look::Still) || Instant::now() >= limit {
                return Ok(());
            }
        }
    }

    /// Brings the page to rest as far as that can be done, and compares it with the last look.
    pub async fn look(&mut self) -> Result<Look> {
        let Some(page) = self.probe_frames().await? else { return Ok(Look::Waiting("it kept navigating".into())) };
        (self.touched, self.lively) = (page.touched, page.lively);
        self.reveals_on_scroll = page.reveals_on_scroll;
        if page.moving.is_some() {
            self.last_change = Instant::now();
            self.tab.activity.send_modify(|activity| activity.traffic.page_changed());
        }
        let activity = self.tab.activity.borrow();
        let seen = std::mem::replace(&mut self.seen, (activity.documents, activity.traffic.changes));
        let moving = page.moving.map(|what| format!("{what} kept changing"));
        Ok(if activity.navigating || !activity.loaded {
            Look::Waiting("it was still loading".into())
        } else if let Some(url) = activity.traffic.awaited(page.looks_busy) {
            Look::Waiting(format!("{} did not finish", without_credentials(url)))
        } else if let Some(what) = page.waiting {
            Look::Waiting(moving.unwrap_or_else(|| format!("it was still waiting for {what}")))
        } else if page.period > 0.0
            && self.last_change.elapsed() < Duration::from_secs_f64(page.period / 1000.0) + 2 * POLL
        {
            Look::Waiting(moving.unwrap_or_else(|| "a repeating timer kept changing it".into()))
        } else if let Some(reason) = moving.or_else(|| (seen != self.seen).then(|| "it kept sending requests".into())) {
            Look::Changed(reason)
        } else {
            Look::Still
        })
    }

    /// All frames as one, or nothing if the main one has no document to ask.
    async fn probe_frames(&self) -> Result<Option<Probe>> {
        let Ok(main) = self.tab.main_world() else { return Ok(None) };
        let worlds: Vec<_> = self.tab.activity.borrow().worlds.values().copied().collect();
        let patience = CAP.max(Duration::from_millis(self.job.request.timeout_ms.get().unsigned_abs().into()) / 3);
        let mut page = Probe::default();
        for world in worlds {
            let probed = self.tab.run_in(
                world,
                "probe",
                json!([{ "masks": self.job.scene.mask, "wholePage": self.whole_page }]),
            );
            let hung = |_| {
                runtime_failure(format!(
                    "a script of the page has been running for {} s without a pause; look for an endless loop",
                    patience.as_secs()
                ))
            };
            let frame: Probe = match timeout(patience, probed).await.map_err(hung)? {
                Ok(frame) => frame,
                Err(ScriptError::Navigated) if world == main => return Ok(None),
                Err(ScriptError::Navigated) => continue,
                Err(threw) => return Err(Diagnostic::from(threw)),
            };
            page = Probe {
                touched: page.touched || frame.touched,
                moving: page.moving.or(frame.moving),
                waiting: page.waiting.or(frame.waiting),
                period: page.period.max(frame.period.min(1000.0)),
                lively: page.lively || frame.lively,
                reveals_on_scroll: page.reveals_on_scroll || frame.reveals_on_scroll,
                looks_busy: page.looks_busy || frame.looks_busy,
            };
        }
        Ok(Some(page))
    }
}
