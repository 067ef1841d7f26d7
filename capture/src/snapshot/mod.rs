//! The element snapshot, from Chromium's `DOMSnapshot`.

mod address;
mod attributes;
mod builder;
mod details;
mod dump;
mod files;
mod marks;
mod own_styles;
mod platform;
mod scrollers;

use std::collections::HashMap;

use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::geometry::{PerAxis, Rect};
use observer_engine::model::snapshot::{Bounds, Faults, MAX_ELEMENTS, PROPERTIES, Snapshot};
use serde_json::json;

use self::builder::Builder;
use self::details::{open_closed_roots, read_details};
use self::dump::Dump;
use self::files::{font_digests, foreign_sheets, image_digests};
use self::marks::read_marks;
use self::own_styles::OwnStyles;
use self::platform::note_platform;
pub(crate) use self::scrollers::Scroller;
use self::scrollers::link_to_outer;
use crate::faults::opening_of;
use crate::metrics::Metrics;
use crate::tab::Tab;
use crate::{Job, Result};

/// A snapshot that still lacks what can be learnt only by disturbing the page.
pub(crate) struct Unfinished {
    pub snapshot: Snapshot,
    pub scrollers: Vec<Scroller>,
    /// The node of each control, by the place that the page scripts know it by.
    controls: HashMap<usize, usize>,
    pub node_ids: Vec<u64>,
    text: String,
}

impl Unfinished {
    /// The boxes of its masks, in the picture of the whole page.
    pub fn masks(&self) -> Vec<Rect> {
        let masked = self.snapshot.nodes.iter().filter(|node| node.masked);
        masked.map(|node| Rect::new(node.rect.x, node.rect.y, node.rect.width, node.rect.height)).collect()
    }

    pub fn masks_in_viewport(&self) -> Vec<Rect> {
        let Bounds { x, y, .. } = self.snapshot.viewport;
        self.masks().into_iter().map(|mask| Rect::new(mask.x - x, mask.y - y, mask.width, mask.height)).collect()
    }

    /// No picture may be taken after this.
    pub async fn finish(self, tab: &Tab, job: &Job, browser: &str) -> Result<Snapshot> {
        let Self { mut snapshot, controls, text, .. } = self;
        let (focus, compile_error): (Vec<(usize, bool)>, Option<String>) =
            tokio::try_join!(tab.run("probeFocus", json!([])), tab.run("compileError", json!([])))?;
        for (place, shows_focus) in focus {
            if let Some(&node) = controls.get(&place) {
                snapshot.nodes[node].shows_focus = Some(shows_focus);
            }
        }
        note_platform(tab, job, &mut snapshot, browser, &text).await?;
        let faults = tab.activity.borrow().faults.for_snapshot(&origin_of(job), job);
        snapshot.faults =
            Faults { compile_error: compile_error.map(|message| opening_of(&message, '\n', job)), ..faults };
        Ok(snapshot)
    }
}

fn origin_of(job: &Job) -> String {
    let url = job.request.target_url.as_str().parse::<url::Url>();
    url.map(|url| url.origin().ascii_serialization()).unwrap_or_default()
}

pub(crate) async fn take(tab: &Tab, job: &Job, metrics: Metrics) -> Result<Unfinished> {
    let too_many = |count: usize| {
        Diagnostic::invalid(format!(
            "the page has {count} visible elements, and at most {MAX_ELEMENTS} can be compared; capture it with less data"
        ))
    };
    let count: usize = tab.run("countRendered", json!([])).await?;
    if count > MAX_ELEMENTS {
        return Err(too_many(count));
    }
    let marks = read_marks(tab, job).await?;
    let styles = PROPERTIES.map(|property| property.name);
    let origin = origin_of(job);
    let foreign_sheets = foreign_sheets(tab, &origin).await;
    let wanted = json!({ "computedStyles": styles.as_slice(), "includePaintOrder": true });
    let (dump, mut details): (Dump, _) =
        tokio::try_join!(tab.call("DOMSnapshot.captureSnapshot", wanted), read_details(tab, &foreign_sheets))?;
    if open_closed_roots(tab, &dump).await? {
        details = read_details(tab, &foreign_sheets).await?;
    }

    // Boxes are placed as in the picture, which starts at the top left corner of what can be scrolled to.
    let main = dump.documents.first();
    let top = main.map_or(0.0, |main| main.scroll_offset_y);
    let viewport = Bounds { x: metrics.viewport.x - metrics.document.x, y: top, ..metrics.viewport };
    let mut builder = Builder {
        dump: &dump,
        details: &details,
        own_styles: OwnStyles::default(),
        controls: HashMap::new(),
        node_ids: Vec::new(),
        text: String::new(),
        job,
        origin,
        marks,
        scrollers: Vec::new(),
        styles: HashMap::new(),
        snapshot: Snapshot::new(job.scene.scale(), viewport),
    };
    if let Some(main) = main {
        builder.document(main, None, PerAxis { x: viewport.x - main.scroll_offset_x, y: 0.0 });
    }
    let Builder { mut snapshot, origin, own_styles, controls, node_ids, text, mut scrollers, .. } = builder;
    link_to_outer(&mut scrollers, &snapshot);
    if snapshot.element_count() > MAX_ELEMENTS {
        return Err(too_many(snapshot.element_count()));
    }
    snapshot.own_styles = own_styles.all;
    let (images, fonts) = tokio::join!(image_digests(tab, job, &origin, &snapshot), font_digests(tab));
    snapshot.images.extend(images);
    snapshot.fonts = fonts;
    for (id, reference) in details.values().flat_map(|details| &details.references) {
        let mut id = id.clone();
        job.secrets.redact(&mut id);
        snapshot.images.insert(id, reference.digest.clone());
    }
    Ok(Unfinished { snapshot, scrollers, controls, node_ids, text })
}
