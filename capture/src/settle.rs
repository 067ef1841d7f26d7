//! Waiting until a page has stopped changing.
//!
//! There is no fixed wait. A page is at rest when two looks in a row find no change, and it has no request, timer, font
//! or navigation left that could bring one. Whatever repeats is run ahead of its time, in rounds, until it ends or
//! changes nothing.

use std::time::Duration;

use serde_json::json;
use tokio::time::{Instant, sleep};

use crate::loaded_files::note_loaded_files;
use crate::probe::{Probe, probe_frames};
use crate::svg_images::SvgImages;
use crate::tab::Tab;
use crate::{Job, Result};

/// How long a page may keep moving, after which it is captured as it is.
pub(crate) const CAP: Duration = Duration::from_secs(10);
pub(crate) const POLL: Duration = Duration::from_millis(20);
/// In the page's milliseconds. Every timer that is not held back fires within one round.
pub(crate) const ROUND_MS: u32 = 2100;
/// What is still changing the page after this many rounds is taken to be endless.
pub(crate) const ALL_ROUNDS: u32 = 6;

pub(crate) enum Look {
    Still,
    /// Nothing more is expected, but this has changed since the last look.
    Changed(String),
    /// For something that the page does by itself.
    Waiting(String),
    /// For something from outside, without which the page may be incomplete.
    Awaiting(String),
    /// A script keeps changing the page.
    Restless,
}

pub(crate) struct Settler<'a> {
    tab: &'a Tab,
    job: &'a Job,
    whole_page: bool,
    /// The document and traffic counts at the last look.
    seen: (u64, u64),
    rounds_left: u32,
    /// Whether the page has stayed as it was since the last round began.
    is_quiet: bool,
    pub svg_images: SvgImages,
    /// What the last look found.
    pub page: Probe,
}

impl<'a> Settler<'a> {
    pub fn new(tab: &'a Tab, job: &'a Job, whole_page: bool) -> Self {
        Self {
            tab,
            job,
            whole_page,
            seen: (0, 0),
            rounds_left: 0,
            is_quiet: false,
            svg_images: SvgImages::default(),
            page: Probe::default(),
        }
    }

    /// Lets the next looks run what repeats for up to this many rounds.
    pub fn allow_rounds(&mut self, rounds: u32) {
        self.rounds_left = rounds;
        self.is_quiet = false;
    }

    /// Waits for the document to be at rest or to prove restless, without looking at its pixels.
    pub async fn rest(&mut self, limit: Instant, rounds: u32) -> Result<Look> {
        self.allow_rounds(rounds);
        self.look().await?;
        loop {
            sleep(2 * POLL).await;
            let look = self.look().await?;
            if matches!(look, Look::Still | Look::Restless) || Instant::now() >= limit {
                return Ok(look);
            }
        }
    }

    /// Brings the page to rest as far as that can be done, and compares it with the last look.
    pub async fn look(&mut self) -> Result<Look> {
        if self.tab.is_borrowed() {
            note_loaded_files(self.tab).await;
        }
        self.svg_images.finish_new(self.tab).await;
        let Some(page) = probe_frames(self.tab, self.job, self.whole_page).await? else {
            return Ok(Look::Waiting("it kept navigating".into()));
        };
        self.tab.activity.send_modify(|activity| {
            if page.messages > self.page.messages {
                activity.channels.workers_were_asked();
            }
            if page.moving.is_some() {
                activity.traffic.page_changed();
            }
        });
        self.is_quiet &= page.moving.is_none();
        self.page = page;

        let moving = self.page.moving.as_ref().map(|what| format!("{what} kept changing"));
        let counts = {
            let activity = self.tab.activity.borrow();
            (activity.documents, activity.traffic.changes)
        };
        let has_traffic = std::mem::replace(&mut self.seen, counts) != counts;
        let is_in_hand = self.job.retake.stopped_timers.is_some();
        if self.rounds_left == 0 && !is_in_hand && self.is_restless() {
            return Ok(Look::Restless);
        }
        if let Some(look) = self.expected(moving.as_ref()) {
            return Ok(look);
        }
        let change = moving.or_else(|| has_traffic.then(|| "it kept sending requests".into()));
        // When time stands still, each round must start from the same state.
        if self.needs_a_round() && !(is_in_hand && change.is_some()) {
            self.rounds_left -= 1;
            self.is_quiet = true;
            self.pass_time(ROUND_MS, self.page.looks_busy).await;
            return Ok(Look::Waiting(change.unwrap_or_else(|| "a script kept running".into())));
        }
        Ok(change.map_or(Look::Still, Look::Changed))
    }

    /// What the page is waiting for, if anything.
    fn expected(&self, moving: Option<&String>) -> Option<Look> {
        let activity = self.tab.activity.borrow();
        if activity.navigating || !activity.loaded {
            return Some(Look::Waiting("it was still loading".into()));
        }
        let media = self.page.loading.as_ref().map(|what| format!("{what} did not load"));
        if let Some(reason) = activity.awaited(self.page.looks_busy).or(media) {
            return Some(Look::Awaiting(reason));
        }
        let what = self.page.waiting.as_ref()?;
        Some(Look::Waiting(moving.cloned().unwrap_or_else(|| format!("it was still waiting for {what}"))))
    }

    fn needs_a_round(&self) -> bool {
        let Probe { repeats, animates, looks_busy, has_long_timers, .. } = self.page;
        let is_unfinished = repeats && (!self.is_quiet || animates || looks_busy);
        self.rounds_left > 0 && (is_unfinished || (looks_busy && has_long_timers))
    }

    fn is_restless(&self) -> bool {
        (self.page.repeats && !self.is_quiet) || !self.page.endless_timers.is_empty()
    }

    /// Runs what repeats through the page's next milliseconds. Timers of over 2 s run only `with_long_timers`.
    pub async fn pass_time(&self, length: u32, with_long_timers: bool) {
        let span = json!([{ "length": length, "withLongTimers": with_long_timers, "masks": self.job.scene.mask }]);
        self.tab.run_everywhere::<()>("passTime", span).await;
    }
}
