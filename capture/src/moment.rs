//! All the evidence about a page, from one moment at which it was at rest.

use observer_engine::model::geometry::Rect;
use observer_engine::model::id::Digest;
use observer_engine::model::observation::Reading;
use observer_engine::model::picture::{Picture, pictures_differ};
use observer_engine::model::snapshot::Bounds;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::metrics::Metrics;
use crate::settle::{CAP, Look, POLL, ROUND_MS, Settler};
use crate::snapshot::Unfinished;
use crate::tab::{ScriptError, Tab};
use crate::whole_picture::{Document, first_strip};
use crate::{Job, Result, runtime_failure, snapshot};

const DRAWING: &str = "its pixels kept changing, perhaps in a canvas or a video";

pub(crate) struct Moment {
    pub reading: Reading,
    pub screenshot: Vec<u8>,
    /// The snapshot, and the top of the document's picture.
    pub whole_page: Option<(Unfinished, Document)>,
    /// What kept the page from resting, if it had to be taken as it was.
    pub unrest: Option<Unrest>,
}

pub(crate) enum Unrest {
    Moving(String),
    /// Something from outside did not come, or the time was up.
    GivenUp(String),
}

pub(crate) struct Shutter<'a> {
    pub tab: &'a Tab,
    pub job: &'a Job,
    pub whole_page: bool,
    /// After a scroll scenario, the elements that were found before it are measured.
    pub locate: bool,
    /// When waiting must end.
    pub last_call: Instant,
}

struct Measured {
    reading: Reading,
    /// It is also taken to know where the masks are.
    snapshot: Option<Unfinished>,
}

impl Shutter<'_> {
    /// Measures the page between two looks, and keeps the result if the second finds no change and a second screenshot
    /// equals the first. In the end it keeps the result regardless. It gives nothing if a script never rests, and the
    /// page must be loaded again with its time in hand. `look` is the last that was taken.
    pub async fn take(&self, settler: &mut Settler<'_>, mut look: Look) -> Result<Option<Moment>> {
        let mut unrest = Unrest::Moving("it loaded too slowly".into());
        let mut limit = self.last_call.min(Instant::now() + CAP);
        let can_retake = self.job.retake.stopped_timers.is_none();
        while Instant::now() < limit {
            match look {
                Look::Restless => return Ok(None),
                Look::Waiting(reason) => unrest = Unrest::Moving(reason),
                Look::Awaiting(reason) => {
                    unrest = Unrest::GivenUp(reason);
                    limit = self.last_call.min(Instant::now() + CAP);
                }
                Look::Still | Look::Changed(_) => {
                    let (picture, measured) = match Metrics::of(self.tab).await {
                        Ok(metrics) => tokio::join!(self.picture(metrics), self.measure(metrics)),
                        Err(problem) => (Err(problem.clone()), Err(problem)),
                    };
                    look = settler.look().await?;
                    if let Look::Changed(reason) = &look {
                        unrest = Unrest::Moving(reason.clone());
                    }
                    // A failure above may come from a navigation, which this look has seen.
                    if !matches!(look, Look::Still) {
                        continue;
                    }
                    // The screenshot's own frame can run scripts that set a title or a state.
                    let measured = if settler.page.touched {
                        self.measure(Metrics::of(self.tab).await?).await?
                    } else {
                        measured?
                    };
                    let picture = picture?;
                    let may_be_drawn_on = can_retake && settler.page.may_draw;
                    if let Some(screenshot) = self.agreeing_viewport(&picture, &measured).await?
                        && (!may_be_drawn_on || self.stays_drawn(&picture, &measured, settler).await?)
                    {
                        return Ok(Some(self.moment(screenshot, measured, picture, None)));
                    } else if may_be_drawn_on {
                        return Ok(None);
                    }
                    unrest = Unrest::Moving(DRAWING.into());
                }
            }
            sleep(POLL).await;
            look = settler.look().await?;
        }
        if can_retake && settler.page.repeats && matches!(unrest, Unrest::Moving(_)) {
            return Ok(None);
        }
        // With more time it might have come to rest, and shown something else.
        if let Unrest::Moving(reason) = &unrest
            && Instant::now() >= self.last_call
        {
            unrest = Unrest::GivenUp(reason.clone());
        }
        let metrics = Metrics::of(self.tab).await?;
        let (screenshot, measured) = tokio::try_join!(self.tab.screenshot(None), self.measure(metrics))?;
        let picture = self.picture(metrics).await?;
        Ok(Some(self.moment(screenshot, measured, picture, Some(unrest))))
    }

    fn moment(&self, screenshot: Vec<u8>, measured: Measured, picture: Document, unrest: Option<Unrest>) -> Moment {
        let whole_page = measured.snapshot.filter(|_| self.whole_page).map(|snapshot| (snapshot, picture));
        Moment { reading: self.job.secrets.redact_reading(measured.reading), screenshot, whole_page, unrest }
    }

    /// Of the whole page if that is wanted, and otherwise of the viewport. A test's browser can picture more than that
    /// only by resizing the page for a moment, so there it comes last.
    async fn picture(&self, metrics: Metrics) -> Result<Document> {
        if self.whole_page && !self.tab.is_borrowed() {
            first_strip(self.tab, self.job, metrics).await
        } else {
            Document::viewport(self.tab).await
        }
    }

    async fn measure(&self, metrics: Metrics) -> Result<Measured> {
        let targets = &self.job.request.targets;
        if self.locate {
            self.tab.run::<()>("locate", json!([targets])).await?;
        }
        let reading = Reading::deserialize(self.tab.run::<Value>("read", json!([self.job.scene.mask])).await?)
            .map_err(|error| ScriptError::Threw(error.to_string()))?;
        if reading.targets.len() != targets.len() {
            return Err(ScriptError::Navigated.into());
        }
        let needs_snapshot = self.whole_page || !self.job.scene.mask.is_empty();
        let snapshot = if needs_snapshot { Some(snapshot::take(self.tab, self.job, metrics).await?) } else { None };
        Ok(Measured { reading, snapshot })
    }

    /// A picture of the viewport, if a second screenshot agrees with the first. One that is the baseline's very picture
    /// needs no second.
    async fn agreeing_viewport(&self, first: &Document, measured: &Measured) -> Result<Option<Vec<u8>>> {
        let decode = |png: &[u8], rows: usize| Picture::decode_top(png, rows).map_err(runtime_failure);
        let size = self.job.scene.viewport;
        let screen = Bounds { x: 0.0, y: 0.0, width: size.width.get().into(), height: size.height.get().into() };
        let is_at_top = measured.snapshot.as_ref().is_some_and(|unfinished| unfinished.snapshot.viewport == screen);
        let is_known = self.job.known_picture == Some(Digest::of(&first.png));
        let rows = (screen.height * self.job.scene.scale()).round() as usize;
        match first.clip {
            None if is_known => return Ok(Some(first.png.clone())),
            Some(clip) if is_known && is_at_top && clip.width == screen.width => {
                return Ok(Some(decode(&first.png, rows)?.to_png()));
            }
            _ => {}
        }

        let viewport = self.tab.screenshot(None).await?;
        let masks = measured.snapshot.as_ref().map(Unfinished::masks_in_viewport).unwrap_or_default();
        let agrees = if first.clip.is_none() {
            self.same(&first.png, &viewport, &masks)?
        } else if decode(&first.png, rows)? == decode(&viewport, rows)? {
            true
        } else {
            // The page is scrolled, or draws differently when it is pictured whole.
            let masks = measured.snapshot.as_ref().map(Unfinished::masks).unwrap_or_default();
            self.same(&first.png, &self.tab.screenshot(first.clip).await?, &masks)?
        };
        Ok(agrees.then_some(viewport))
    }

    /// Two frames of a slow animation can be equal, and a canvas out of view is in neither.
    async fn stays_drawn(&self, picture: &Document, measured: &Measured, settler: &Settler<'_>) -> Result<bool> {
        let canvases = || self.tab.run_everywhere::<String>("canvasDigests", json!([self.job.scene.mask]));
        let before = canvases().await;
        // No animation is likely to have just this period.
        settler.pass_time(ROUND_MS + 137, false).await;
        let in_picture = if picture.clip.is_some() { Unfinished::masks } else { Unfinished::masks_in_viewport };
        let masks = measured.snapshot.as_ref().map(in_picture).unwrap_or_default();
        Ok(canvases().await == before && self.same(&picture.png, &self.tab.screenshot(picture.clip).await?, &masks)?)
    }

    /// Whether two pictures are the same outside the masks.
    fn same(&self, earlier: &[u8], later: &[u8], masks: &[Rect]) -> Result<bool> {
        if earlier == later || masks.is_empty() {
            return Ok(earlier == later);
        }
        let pictures = Picture::decode_pair(earlier, later).map_err(runtime_failure)?;
        Ok(!pictures_differ(pictures.as_ref(), masks, self.job.scene.scale()))
    }
}
