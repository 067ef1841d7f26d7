//! All the evidence about a page, from one moment at which it was at rest.

use std::time::Duration;

use observer_engine::model::geometry::Rect;
use observer_engine::model::observation::Reading;
use observer_engine::model::picture::{Picture, pictures_differ};
use observer_engine::model::snapshot::MAX_PICTURE_HEIGHT;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::settle::{Look, POLL, Settler};
use crate::snapshot::Unfinished;
use crate::tab::{ScriptError, Tab};
use crate::{Job, Result, WholePage, runtime_failure, snapshot};

/// A script that draws each frame must leave the picture alone for this long.
const LIVELY_QUIET: Duration = Duration::from_millis(300);
const DRAWING: &str = "its pixels kept changing, perhaps in a canvas or a video";

pub(crate) struct Moment {
    pub reading: Reading,
    pub screenshot: Vec<u8>,
    pub whole_page: Option<WholePage>,
    /// What kept the page from resting, if it had to be taken as it was.
    pub unrest: Option<String>,
}

pub(crate) struct Shutter<'a> {
    pub tab: &'a Tab,
    pub job: &'a Job,
    pub whole_page: bool,
    /// After a scroll scenario, the elements that were found before it are measured.
    pub locate: bool,
}

impl Shutter<'_> {
    /// Measures the page between two looks, and keeps the result if the second finds no change and a
    /// second screenshot equals the first. At `limit` it keeps the result regardless.
    pub async fn take(&self, settler: &mut Settler<'_>, limit: Instant) -> Result<Moment> {
        let (mut unrest, mut revealed, mut look) =
            ("it loaded too slowly".to_owned(), !self.whole_page, settler.look().await?);
        while Instant::now() < limit {
            if let Look::Waiting(reason) = look {
                unrest = reason;
                sleep(POLL).await;
                look = settler.look().await?;
                continue;
            }
            let (screenshot, measured) = tokio::join!(self.tab.screenshot(None), self.measure());
            look = settler.look().await?;
            match &look {
                // A failure above may come from the same navigation.
                Look::Changed(reason) | Look::Waiting(reason) => unrest = reason.clone(),
                Look::Still if settler.reveals_on_scroll && !std::mem::replace(&mut revealed, true) => {
                    self.tab.run::<()>("scrollThrough", json!([MAX_PICTURE_HEIGHT])).await?;
                    look = settler.look().await?;
                }
                Look::Still => {
                    // The screenshot's own frame can run scripts that set a title or a state.
                    let (screenshot, measured) =
                        (screenshot?, if settler.touched { self.measure().await? } else { measured? });
                    let (area, second) = self.second_picture().await?;
                    if self.agree(&screenshot, &second, area).await?
                        && (!settler.lively || self.stays_drawn(&second, area).await?)
                    {
                        return self.moment(screenshot, measured, second, None).await;
                    }
                    (unrest, look) = (DRAWING.into(), settler.look().await?);
                }
            }
        }
        let (screenshot, measured) = tokio::try_join!(self.tab.screenshot(None), self.measure())?;
        let (_, second) = self.second_picture().await?;
        self.moment(screenshot, measured, second, Some(unrest)).await
    }

    async fn moment(
        &self,
        screenshot: Vec<u8>,
        (reading, snapshot): (Reading, Option<Unfinished>),
        second: Vec<u8>,
        unrest: Option<String>,
    ) -> Result<Moment> {
        let mut whole_page = None;
        if let Some(unfinished) = snapshot {
            let node_ids = unfinished.node_ids.clone();
            let snapshot = unfinished.finish(self.tab, self.job).await?;
            whole_page = Some(WholePage { snapshot: snapshot.to_json(), screenshot: second, node_ids });
        }
        Ok(Moment { reading: self.job.secrets.redact_reading(reading), screenshot, whole_page, unrest })
    }

    async fn measure(&self) -> Result<(Reading, Option<Unfinished>)> {
        let targets = &self.job.request.targets;
        if self.locate {
            self.tab.run::<()>("locate", json!([targets])).await?;
        }
        let reading = Reading::deserialize(self.tab.run::<Value>("read", json!([])).await?)
            .map_err(|error| ScriptError::Threw(error.to_string()))?;
        if reading.targets.len() != targets.len() {
            return Err(ScriptError::Navigated.into());
        }
        Ok((reading, if self.whole_page { Some(snapshot::take(self.tab, self.job).await?) } else { None }))
    }

    /// The whole page if that is wanted, which saves picturing the viewport twice.
    async fn second_picture(&self) -> Result<(Option<Rect>, Vec<u8>)> {
        let area = if self.whole_page { snapshot::pictured_area(self.tab, self.job).await? } else { None };
        Ok((area, self.tab.screenshot(area).await?))
    }

    async fn agree(&self, viewport: &[u8], second: &[u8], area: Option<Rect>) -> Result<bool> {
        if area.is_none() {
            return self.same(viewport, second, false).await;
        }
        let first = Picture::decode(viewport).map_err(runtime_failure)?;
        if Picture::decode_top(second, first.height).map_err(runtime_failure)? == first {
            return Ok(true);
        }
        // The page is scrolled, or draws differently when it is pictured whole.
        self.same(viewport, &self.tab.screenshot(None).await?, false).await
    }

    /// Two frames of a slow animation can be equal, and a canvas below the fold is in only one of them.
    async fn stays_drawn(&self, picture: &[u8], area: Option<Rect>) -> Result<bool> {
        sleep(LIVELY_QUIET).await;
        self.same(picture, &self.tab.screenshot(area).await?, area.is_some()).await
    }

    /// Whether two pictures are the same outside the masks.
    async fn same(&self, earlier: &[u8], later: &[u8], whole: bool) -> Result<bool> {
        let scene = &self.job.scene;
        if earlier == later || scene.mask.is_empty() {
            return Ok(earlier == later);
        }
        let masks: Vec<Rect> = self.tab.run("maskedBoxes", json!([scene.mask, whole])).await.unwrap_or_default();
        let pictures = Picture::decode_pair(earlier, later).map_err(runtime_failure)?;
        Ok(!pictures_differ(pictures.as_ref(), &masks, scene.scale()))
    }
}
