//! Scrolling through a page, and waiting at each stop for what that sets off.

use std::time::Duration;

use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::settle::{ALL_ROUNDS, CAP, POLL, Settler};
use crate::tab::Tab;
use crate::{Job, Result};

const LONGEST_STOP: Duration = Duration::from_secs(5);

pub(crate) struct Tour {
    /// Whether it got to the end in time.
    pub is_complete: bool,
    /// Whether all that was in view before still is. Scrolling closes many a menu.
    pub has_kept_the_view: bool,
}

/// With `in_secret`, the page gets no scroll events, and only its observers learn of the tour.
pub(crate) async fn tour(
    tab: &Tab,
    job: &Job,
    settler: &mut Settler<'_>,
    in_secret: bool,
    limit: Instant,
) -> Result<Tour> {
    tab.run_everywhere::<()>("beginTour", json!([in_secret])).await;
    let mut is_complete = true;
    for world in tab.worlds() {
        while is_complete && tab.run_in(world, "nextStop", json!([])).await.unwrap_or(false) {
            linger(tab, job, limit.min(Instant::now() + LONGEST_STOP)).await;
            is_complete = Instant::now() < limit;
        }
    }
    tab.run_everywhere::<()>("endTour", json!([])).await;
    settler.rest(limit.min(Instant::now() + CAP), ALL_ROUNDS).await?;
    let kept: Vec<bool> = tab.run_everywhere("keepWhatWasRevealed", json!([])).await;
    Ok(Tour { is_complete, has_kept_the_view: !kept.contains(&false) })
}

/// Returns once no timer and no request has been seen since the last look.
async fn linger(tab: &Tab, job: &Job, limit: Instant) {
    let mut was_waiting = false;
    while Instant::now() < limit {
        let has_timers = tab.run_everywhere::<bool>("linger", json!([job.scene.mask])).await.contains(&true);
        let is_waiting = has_timers || tab.activity.borrow().traffic.awaited(false).is_some();
        if !is_waiting && !was_waiting {
            return;
        }
        was_waiting = is_waiting;
        sleep(POLL).await;
    }
}
