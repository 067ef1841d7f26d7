//! Picturing all the content of a box that scrolls, one windowful at a time.

use observer_engine::model::geometry::{PerAxis, Rect};
use observer_engine::model::picture::Picture;
use observer_engine::model::snapshot::{Bounds, Pane, Snapshot};
use serde_json::json;
use tokio::time::Instant;

use crate::snapshot::Scroller;
use crate::tab::Tab;
use crate::{Result, runtime_failure};

pub(super) struct Panes<'a> {
    tab: &'a Tab,
    scrollers: &'a [Scroller],
    page: Bounds,
    /// Where the picture starts in the document.
    left: f64,
}

/// What can be seen of a scroller's content right now.
struct View {
    /// In the coordinates of the snapshot, where nothing has been scrolled.
    content: Bounds,
    /// How far that has been moved on the page.
    moved: PerAxis<f64>,
}

impl<'a> Panes<'a> {
    pub fn new(tab: &'a Tab, scrollers: &'a [Scroller], page: Bounds, left: f64) -> Self {
        Self { tab, scrollers, page, left }
    }

    /// The content that is worth picturing of each scroller on the page. The empty room of a virtual list is not.
    pub fn contents(&self, snapshot: &Snapshot) -> Vec<(usize, Bounds)> {
        let content = |(index, scroller): (usize, &Scroller)| {
            self.chain(index).last()?.window.common(self.page)?;
            let window = scroller.window;
            let used = snapshot.content_extent(scroller.node).map_or(window, |extent| extent.union(window));
            let generous = Bounds {
                x: used.x - 2.0 * window.width,
                y: used.y - 2.0 * window.height,
                width: used.width + 4.0 * window.width,
                height: used.height + 4.0 * window.height,
            };
            Some((index, whole_pixels(scroller.content.common(generous)?)?))
        };
        self.scrollers.iter().enumerate().filter_map(content).collect()
    }

    pub fn name(&self, index: usize, snapshot: &Snapshot) -> String {
        let node = &snapshot.nodes[self.scrollers[index].node];
        if node.id.is_empty() { format!("a scrolling <{}>", node.tag) } else { format!("#{}", node.id) }
    }

    /// A scroller, and those that it is in.
    fn chain(&self, index: usize) -> impl Iterator<Item = &'a Scroller> + use<'a> {
        let scrollers = self.scrollers;
        std::iter::successors(Some(&scrollers[index]), move |inner| Some(&scrollers[inner.outer?]))
    }

    /// Draws a pane into the picture, and says whether there was time for all of it.
    pub async fn picture(
        &self,
        index: usize,
        pane: &Pane,
        picture: &mut Picture,
        scale: f64,
        limit: Instant,
    ) -> Result<bool> {
        let scroller = &self.scrollers[index];
        self.tab.run_everywhere::<()>("focusOnScroller", json!([-1])).await;
        self.tab.run_in::<()>(scroller.world, "focusOnScroller", json!([scroller.place])).await?;
        let Bounds { x: left, y: top, width, height } = pane.content;
        let mut y = top;
        while y < top + height {
            let mut x = left;
            let mut next_row = top + height;
            while x < left + width {
                if Instant::now() >= limit {
                    return Ok(false);
                }
                let view = self.show(index, x, y).await?;
                let rest = Bounds { x, y, width: left + width - x, height: top + height - y };
                // No scrolling brings the rest into view.
                let Some(tile) = view.as_ref().and_then(|view| view.content.common(rest)) else { break };
                let moved = view.map(|view| view.moved).unwrap_or_default();
                let clip = Rect::new(tile.x + moved.x + self.left, tile.y + moved.y, tile.width, tile.height);
                let shot = Picture::decode(&self.tab.screenshot(Some(clip)).await?).map_err(runtime_failure)?;
                picture.paste(&shot, Bounds { x: tile.x - left, y: pane.shown.y + tile.y - top, ..tile }, scale);
                x = tile.x + tile.width;
                next_row = next_row.min(tile.y + tile.height);
            }
            y = next_row;
        }
        // The next pane measures what sticks from where it was at rest.
        for Scroller { world, place, offset, .. } in self.chain(index) {
            self.tab.run_in::<[f64; 2]>(*world, "scrollToOffset", json!([place, offset.x, offset.y])).await?;
        }
        Ok(true)
    }

    /// Scrolls a point of a scroller's content as near to the top left corner of each window around it as it goes.
    async fn show(&self, index: usize, x: f64, y: f64) -> Result<Option<View>> {
        let mut moved = PerAxis { x: 0.0, y: 0.0 };
        let mut seen = Some(self.scrollers[index].content);
        let mut narrow = |window: Bounds, moved: PerAxis<f64>| {
            seen = seen.and_then(|seen| seen.common(Bounds { x: window.x - moved.x, y: window.y - moved.y, ..window }));
        };
        for Scroller { world, place, window, offset, .. } in self.chain(index) {
            let wanted = [offset.x + x + moved.x - window.x, offset.y + y + moved.y - window.y].map(f64::floor);
            let [got_x, got_y]: [f64; 2] =
                self.tab.run_in(*world, "scrollToOffset", json!([place, wanted[0], wanted[1]])).await?;
            moved = PerAxis { x: moved.x - (got_x - offset.x).round(), y: moved.y - (got_y - offset.y).round() };
            narrow(*window, moved);
        }
        narrow(self.page, moved);
        Ok(seen.and_then(whole_pixels).map(|content| View { content, moved }))
    }
}

/// The browser draws a box's edges on the nearest pixels.
fn whole_pixels(Bounds { x, y, width, height }: Bounds) -> Option<Bounds> {
    let [left, top, right, bottom] = [x, y, x + width, y + height].map(f64::round);
    (right > left && bottom > top).then_some(Bounds { x: left, y: top, width: right - left, height: bottom - top })
}
