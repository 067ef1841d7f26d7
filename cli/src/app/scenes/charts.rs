//! Loading a page again, so that its charts can be compared exactly: at their earlier size, or with other fonts.

use observer_capture::{Browser, Job, WholePage};
use observer_engine::judge::diff::boxes_to_hold;
use observer_engine::model::blob::Blobs;
use observer_engine::model::id::Digest;
use observer_engine::model::sides::Sides;
use observer_engine::model::snapshot::Snapshot;

use super::browsers::Browsers;
use crate::app::log::StoredBlobs;
use crate::app::project::{Project, Result};

pub(super) struct Charts<'a> {
    pub project: &'a Project,
    pub browsers: &'a Browsers,
    pub browser: &'a Browser,
    /// That of the first load.
    pub job: Job,
}

impl Charts<'_> {
    /// Adds what it learns to the page's snapshot. If a load fails, the judge says that it could not compare the charts.
    pub fn look_again(&self, page: &mut WholePage, earlier: Option<Digest>) -> Result<()> {
        let is_as_it_was = earlier == Some(Digest::of(page.snapshot.as_bytes()));
        if !page.has_canvas_text && (earlier.is_none() || is_as_it_was) {
            return Ok(());
        }
        let Some(mut snapshot) = Snapshot::parse(page.snapshot.as_bytes()).ok().filter(Snapshot::has_drawings) else {
            return Ok(());
        };
        let blobs = StoredBlobs::of(self.project);
        let earlier = earlier.and_then(|digest| Snapshot::parse(&blobs.get(&digest).ok()?).ok());

        // Any capture may become a baseline, and be checked against on another machine.
        let needs_fontless = page.has_canvas_text
            && snapshot.has_readable_canvas()
            && !earlier.as_ref().is_some_and(|earlier| snapshot.take_fontless_drawings_from(earlier));
        if needs_fontless && let Some(fontless) = self.load(None, true)? {
            snapshot.note_fontless_drawings(&fontless);
        }
        if let Some(earlier) = &earlier
            && let Some(css) = boxes_to_hold(Sides::new(earlier, &snapshot))
            && let Some(held) = self.load(Some(css), snapshot.is_from_other_platform_than(earlier))?
        {
            snapshot.note_held_drawings(&held);
        }
        page.snapshot = snapshot.to_json();
        Ok(())
    }

    fn load(&self, held_boxes: Option<String>, is_fontless: bool) -> Result<Option<Snapshot>> {
        let job = Job { held_boxes, is_fontless, wants_inputs: false, ..self.job.clone() };
        let page = self.browsers.wait(self.browser.capture(job, true))?.ok().and_then(|(again, _)| again.whole_page);
        Ok(page.and_then(|page| Snapshot::parse(page.snapshot.as_bytes()).ok()))
    }
}
