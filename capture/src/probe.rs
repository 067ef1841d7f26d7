//! One look at all the frames of a page.

use std::time::Duration;

use observer_engine::model::diagnostic::Diagnostic;
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use crate::tab::{ScriptError, Tab};
use crate::{Job, Result, runtime_failure};

/// A script that runs for longer without a pause is taken to hang.
const LEAST_PATIENCE: Duration = Duration::from_secs(10);

/// What `probe` in settle.js reports.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Probe {
    /// Whether anything in the DOM was written, visible or not.
    pub touched: bool,
    pub moving: Option<String>,
    /// What is about to happen, such as a timer.
    pub waiting: Option<String>,
    /// An image or a video that has not arrived.
    pub loading: Option<String>,
    /// Whether a timer or a frame callback keeps running.
    pub repeats: bool,
    /// Whether one of those may drive an animation that the DOM does not show yet.
    pub animates: bool,
    /// Whether one of those may draw on a canvas.
    pub may_draw: bool,
    pub has_long_timers: bool,
    pub endless_timers: Vec<String>,
    /// How many it has sent to its workers.
    pub messages: u64,
    pub reveals_on_scroll: bool,
    pub looks_busy: bool,
    pub has_canvas_text: bool,
}

impl Probe {
    fn and(self, other: Self) -> Self {
        Self {
            touched: self.touched || other.touched,
            moving: self.moving.or(other.moving),
            waiting: self.waiting.or(other.waiting),
            loading: self.loading.or(other.loading),
            repeats: self.repeats || other.repeats,
            animates: self.animates || other.animates,
            may_draw: self.may_draw || other.may_draw,
            has_long_timers: self.has_long_timers || other.has_long_timers,
            endless_timers: [self.endless_timers, other.endless_timers].concat(),
            messages: self.messages + other.messages,
            reveals_on_scroll: self.reveals_on_scroll || other.reveals_on_scroll,
            looks_busy: self.looks_busy || other.looks_busy,
            has_canvas_text: self.has_canvas_text || other.has_canvas_text,
        }
    }
}

/// All frames as one, or nothing if the main one has no document to ask.
pub(crate) async fn probe_frames(tab: &Tab, job: &Job, whole_page: bool) -> Result<Option<Probe>> {
    let Ok(main) = tab.main_world() else { return Ok(None) };
    let patience = LEAST_PATIENCE.max(Duration::from_millis(job.request.timeout_ms.get().unsigned_abs().into()) / 3);
    let hung = |_| {
        runtime_failure(format!(
            "a script of the page has been running for {} s without a pause; look for an endless loop",
            patience.as_secs()
        ))
    };
    let mut page = Probe::default();
    for world in tab.worlds() {
        let probed = tab.run_in(world, "probe", json!([{ "masks": job.scene.mask, "wholePage": whole_page }]));
        match timeout(patience, probed).await.map_err(hung)? {
            Ok(frame) => page = page.and(frame),
            Err(ScriptError::Navigated) if world == main => return Ok(None),
            Err(ScriptError::Navigated) => {}
            Err(threw) => return Err(Diagnostic::from(threw)),
        }
    }
    Ok(Some(page))
}
