//! Picturing the document in strips, and adding the panes below it.

use observer_engine::model::geometry::Rect;
use observer_engine::model::picture::Picture;
use observer_engine::model::snapshot::{Bounds, Pane, Snapshot};
use serde_json::json;
use tokio::task::spawn_blocking;
use tokio::time::Instant;

use super::panes::Panes;
use crate::metrics::Metrics;
use crate::snapshot::Unfinished;
use crate::tab::Tab;
use crate::{Job, Result, runtime_failure};

/// The browser takes no larger screenshot, in device pixels.
const LONGEST_SIDE: f64 = 16_384.0;
/// A larger picture would take gigabytes to compare.
const MOST_PIXELS: f64 = 150e6;
/// The room between two parts of the picture, in CSS pixels.
const GAP: f64 = 32.0;

/// A screenshot of the top of the document.
pub(crate) struct Document {
    pub png: Vec<u8>,
    /// None, if the viewport shows just that.
    pub clip: Option<Rect>,
    /// All of the document that can be scrolled to.
    area: Bounds,
}

impl Document {
    /// For a capture that needs no more than that.
    pub async fn viewport(tab: &Tab) -> Result<Self> {
        Ok(Self { png: tab.screenshot(None).await?, clip: None, area: Bounds::default() })
    }
}

pub(crate) async fn first_strip(tab: &Tab, job: &Job, metrics: Metrics) -> Result<Document> {
    let area = metrics.document;
    let longest = (LONGEST_SIDE / job.scene.scale()).floor();
    let size = job.scene.viewport;
    let is_viewport = [area.width, area.height] == [size.width, size.height].map(|side| f64::from(side.get()));
    let clip = (!is_viewport).then(|| Rect::new(area.x, 0.0, area.width.min(longest), area.height.min(longest)));
    Ok(Document { png: tab.screenshot(clip).await?, clip, area })
}

/// Adds the rest of the document and the panes, and notes in the snapshot where each is. What is missing joins `unseen`.
pub(crate) async fn whole_picture(
    tab: &Tab,
    document: Document,
    unfinished: &mut Unfinished,
    unseen: &mut Vec<String>,
    limit: Instant,
) -> Result<Vec<u8>> {
    let Unfinished { snapshot, scrollers, .. } = unfinished;
    let scale = snapshot.scale;
    let page = page_area(snapshot, document.area, unseen);
    snapshot.pictured = Some(page);
    let is_all_there = document.clip.is_none_or(|clip| clip.width >= page.width && clip.height >= page.height);
    if is_all_there && scrollers.is_empty() {
        return Ok(document.png);
    }

    tab.run_everywhere::<()>("freeze", json!([])).await;
    let panes = Panes::new(tab, scrollers, page, document.area.x);
    let mut planned = Vec::new();
    let mut size = page;
    for (index, content) in panes.contents(snapshot) {
        let shown = Bounds { x: 0.0, y: size.height + GAP, ..content };
        let grown = size.union(shown);
        if grown.width * grown.height * scale * scale > MOST_PIXELS {
            unseen.push(format!("the content of {} is too large to be pictured", panes.name(index, snapshot)));
        } else {
            size = grown;
            planned.push((index, Pane { node: scrollers[index].node, content, shown }));
        }
    }

    let mut picture = Picture::blank(size, scale);
    paste_document(tab, document, page, &mut picture, scale).await?;
    for (index, pane) in planned {
        if panes.picture(index, &pane, &mut picture, scale, limit).await? {
            snapshot.panes.push(pane);
        } else {
            let name = panes.name(index, snapshot);
            unseen.push(format!("there was no time to picture the content of {name}; raise `timeoutMs`"));
        }
    }
    Ok(picture.to_png())
}

/// Takes the document's other tiles. Each is decoded while the browser draws the next.
async fn paste_document(tab: &Tab, document: Document, page: Bounds, picture: &mut Picture, scale: f64) -> Result<()> {
    let tiles = tiles(page, (LONGEST_SIDE / scale).floor());
    let mut png = document.png;
    for (index, tile) in tiles.iter().enumerate() {
        let taken = std::mem::take(&mut png);
        let decoding = spawn_blocking(move || Picture::decode(&taken));
        if let Some(next) = tiles.get(index + 1) {
            png = tab.screenshot(Some(Rect::new(next.x + document.area.x, next.y, next.width, next.height))).await?;
        }
        picture.paste(&decoding.await.map_err(runtime_failure)?.map_err(runtime_failure)?, *tile, scale);
    }
    Ok(())
}

/// The part of the document that is pictured. Far below its content there is only the empty room of a virtual list.
fn page_area(snapshot: &Snapshot, document: Bounds, unseen: &mut Vec<String>) -> Bounds {
    let scale = snapshot.scale;
    let content_end = snapshot.content_extent(0).map_or(0.0, |extent| extent.y + extent.height);
    let worthwhile = (content_end + 2.0 * snapshot.viewport.height).max(LONGEST_SIDE / scale).floor();
    let wanted = document.height.min(worthwhile);
    let height = wanted.min((MOST_PIXELS / (document.width * scale * scale)).floor());
    if height < wanted {
        unseen.push(format!("the page is too large to be pictured below {height} px"));
    }
    Bounds { x: 0.0, y: 0.0, width: document.width, height }
}

fn tiles(area: Bounds, side: f64) -> Vec<Bounds> {
    let starts = |length: f64| (0..(length / side).ceil() as u32).map(move |step| f64::from(step) * side);
    let row = |y: f64| {
        starts(area.width).map(move |x| Bounds {
            x,
            y,
            width: side.min(area.width - x),
            height: side.min(area.height - y),
        })
    };
    starts(area.height).flat_map(row).collect()
}
