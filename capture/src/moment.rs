//! All the evidence about a page, from one moment at which it was at rest.

use observer_engine::model::geometry::Rect;
use observer_engine::model::observation::Reading;
use observer_engine::model::picture::{Picture, pictures_differ};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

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
    /// Something from outside did not come.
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
    /// page must be loaded again with its time in hand.
    pub async fn take(&self, settler: &mut Settler<'_>) -> Result<Option<Moment>> {
        let mut unrest = Unrest::Moving("it loaded too slowly".into());
        let mut limit = self.last_call.min(Instant::now() + CAP);
        let can_retake = self.job.retake.stopped_timers.is_none();
        let mut look = settler.look().await?;
        while Instant::now() < limit {
            match look {
                Look::Restless => return Ok(None),
                Look::Waiting(reason) => unrest = Unrest::Moving(reason),
                Look::Awaiting(reason) => {
                    unrest = Unrest::GivenUp(reason);
                    limit = self.last_call.min(Instant::now() + CAP);
                }
                Look::Still | Look::Changed(_) => {
                    let (screenshot, measured) = tokio::join!(self.tab.screenshot(None), self.measure());
                    look = settler.look().await?;
                    if let Look::Changed(reason) = &look {
                        unrest = Unrest::Moving(reason.clone());
                    }
                    // A failure above may come from a navigation, which this look has seen.
                    if !matches!(look, Look::Still) {
                        continue;
                    }
                    // The screenshot's own frame can run scripts that set a title or a state.
                    let measured = if settler.page.touched { self.measure().await? } else { measured? };
                    let screenshot = screenshot?;
                    let second = self.second_picture().await?;
                    let may_be_drawn_on = can_retake && settler.page.may_draw;
                    if self.agree(&screenshot, &second, &measured).await?
                        && (!may_be_drawn_on || self.stays_drawn(&second, &measured, settler).await?)
                    {
                        return Ok(Some(self.moment(screenshot, measured, second, None)));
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
        let (screenshot, measured) = tokio::try_join!(self.tab.screenshot(None), self.measure())?;
        Ok(Some(self.moment(screenshot, measured, self.second_picture().await?, Some(unrest))))
    }

    fn moment(&self, screenshot: Vec<u8>, measured: Measured, second: Document, unrest: Option<Unrest>) -> Moment {
        let whole_page = measured.snapshot.filter(|_| self.whole_page).map(|snapshot| (snapshot, second));
        Moment { reading: self.job.secrets.redact_reading(measured.reading), screenshot, whole_page, unrest }
    }

    async fn measure(&self) -> Result<Measured> {
        let targets = &self.job.request.targets;
        if self.locate {
            self.tab.run::<()>("locate", json!([targets])).await?;
        }
        let reading = Reading::deserialize(self.tab.run::<Value>("read", json!([])).await?)
            .map_err(|error| ScriptError::Threw(error.to_string()))?;
        if reading.targets.len() != targets.len() {
            return Err(ScriptError::Navigated.into());
        }
        let needs_snapshot = self.whole_page || !self.job.scene.mask.is_empty();
        let snapshot = if needs_snapshot { Some(snapshot::take(self.tab, self.job).await?) } else { None };
        Ok(Measured { reading, snapshot })
    }

    /// The whole page if that is wanted, which saves picturing the viewport twice.
    async fn second_picture(&self) -> Result<Document> {
        first_strip(self.tab, self.job, self.whole_page).await
    }

    async fn agree(&self, viewport: &[u8], second: &Document, measured: &Measured) -> Result<bool> {
        let masks = measured.snapshot.as_ref().map(Unfinished::masks_in_viewport).unwrap_or_default();
        if second.clip.is_none() {
            return self.same(viewport, &second.png, &masks);
        }
        let first = Picture::decode(viewport).map_err(runtime_failure)?;
        if Picture::decode_top(&second.png, first.height).map_err(runtime_failure)? == first {
            return Ok(true);
        }
        // The page is scrolled, or draws differently when it is pictured whole.
        self.same(viewport, &self.tab.screenshot(None).await?, &masks)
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
