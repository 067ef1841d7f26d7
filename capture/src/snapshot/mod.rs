//! The element snapshot and the picture of the whole page, from Chromium's `DOMSnapshot`.

mod address;
mod attributes;
mod builder;
mod details;
mod dump;
mod files;
mod own_styles;

use std::collections::HashMap;

use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::geometry::{PerAxis, Rect};
use observer_engine::model::observation::Reading;
use observer_engine::model::snapshot::{Bounds, Faults, MAX_ELEMENTS, MAX_PICTURE_HEIGHT, PROPERTIES, Snapshot};
use serde_json::{Value, json};

use self::builder::Builder;
use self::details::{open_closed_roots, read_details};
use self::dump::Dump;
use self::files::{font_digests, foreign_sheets, image_digests};
use self::own_styles::OwnStyles;
use crate::faults::opening_of;
use crate::tab::Tab;
use crate::{Job, Result};

/// The part of the document to picture, unless the viewport shows it all.
pub(crate) async fn pictured_area(tab: &Tab, job: &Job) -> Result<Option<Rect>> {
    let metrics: Value = tab.call("Page.getLayoutMetrics", json!({})).await?;
    let number = |object: &str, key: &str| metrics[object][key].as_f64().unwrap_or_default();
    let (viewport, height) = (job.scene.viewport, number("cssContentSize", "height").min(picture_limit(job)));
    let area = Rect::new(number("cssLayoutViewport", "pageX"), 0.0, viewport.width.get().into(), height);
    Ok((height > viewport.height.get().into()).then_some(area))
}

fn picture_limit(job: &Job) -> f64 {
    (MAX_PICTURE_HEIGHT / job.scene.scale()).floor()
}

pub(crate) fn cut_warning(reading: &Reading, job: &Job) -> Option<Diagnostic> {
    let message = format!(
        "the picture of the page ends at {} px; below that, elements are compared and pixels are not",
        picture_limit(job)
    );
    (reading.page.document_element.scroll_height > picture_limit(job))
        .then(|| Diagnostic::new(Code::BoundedTruncatedEvidence, message))
}

/// A snapshot that still lacks what can be learnt only by disturbing the page.
pub(crate) struct Unfinished {
    snapshot: Snapshot,
    /// The node of each control, by the place that the page scripts know it by.
    controls: HashMap<usize, usize>,
    pub node_ids: Vec<u64>,
}

impl Unfinished {
    /// No picture may be taken after this.
    pub async fn finish(self, tab: &Tab, job: &Job) -> Result<Snapshot> {
        let Self { mut snapshot, controls, .. } = self;
        let (focus, compile_error): (Vec<(usize, bool)>, Option<String>) =
            tokio::try_join!(tab.run("probeFocus", json!([])), tab.run("compileError", json!([])))?;
        for (place, shows_focus) in focus {
            if let Some(&node) = controls.get(&place) {
                snapshot.nodes[node].shows_focus = Some(shows_focus);
            }
        }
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

pub(crate) async fn take(tab: &Tab, job: &Job) -> Result<Unfinished> {
    let too_many = |count: usize| {
        Diagnostic::invalid(format!(
            "the page has {count} visible elements, and at most {MAX_ELEMENTS} can be compared; capture it with less data"
        ))
    };
    let count: usize = tab.run("countRendered", json!([])).await?;
    if count > MAX_ELEMENTS {
        return Err(too_many(count));
    }
    let options = json!({ "serializationOptions": { "serialization": "deep", "maxDepth": 2, "additionalParameters": { "maxNodeDepth": 0 } } });
    let marked = tab.evaluate(tab.main_world()?, "markedElements", json!([job.scene.mask]), options).await?;
    let styles = PROPERTIES.map(|property| property.name);
    let origin = origin_of(job);
    let foreign_sheets = foreign_sheets(tab, &origin).await;
    let wanted = json!({ "computedStyles": styles.as_slice(), "includePaintOrder": true });
    let (dump, mut details): (Dump, _) =
        tokio::try_join!(tab.call("DOMSnapshot.captureSnapshot", wanted), read_details(tab, &foreign_sheets))?;
    if open_closed_roots(tab, &dump).await? {
        details = read_details(tab, &foreign_sheets).await?;
    }

    let mut lists = node_lists(&marked["deepSerializedValue"]).into_iter();
    let masked = lists.next().unwrap_or_default().into_iter().collect();
    let targets =
        lists.zip(job.request.targets.names()).filter_map(|(list, name)| Some((*list.first()?, name))).collect();
    let (size, top) = (job.scene.viewport, dump.documents.first().map_or(0.0, |main| main.scroll_offset_y));
    let viewport = Bounds { x: 0.0, y: top, width: size.width.get().into(), height: size.height.get().into() };
    let mut builder = Builder {
        dump: &dump,
        details: &details,
        own_styles: OwnStyles::default(),
        controls: HashMap::new(),
        node_ids: Vec::new(),
        job,
        origin,
        masked,
        targets,
        styles: HashMap::new(),
        snapshot: Snapshot::new(job.scene.scale(), viewport),
    };
    if let Some(main) = dump.documents.first() {
        // Boxes are placed as in the picture, which starts at the top of the document and the left of the viewport.
        builder.document(main, None, PerAxis { x: -main.scroll_offset_x, y: 0.0 });
    }
    let Builder { mut snapshot, origin, own_styles, controls, node_ids, .. } = builder;
    if snapshot.element_count() > MAX_ELEMENTS {
        return Err(too_many(snapshot.element_count()));
    }
    snapshot.own_styles = own_styles.all;
    (snapshot.images, snapshot.fonts) = tokio::join!(image_digests(tab, job, &origin, &snapshot), font_digests(tab));
    Ok(Unfinished { snapshot, controls, node_ids })
}

/// The ids in a list of lists of nodes. A node that occurs twice is spelt out only once.
fn node_lists(serialized: &Value) -> Vec<Vec<u64>> {
    let items = |list: &'_ Value| list["value"].as_array().cloned().unwrap_or_default();
    let lists: Vec<_> = items(serialized).iter().map(items).collect();
    let own = |node: &Value| node["value"]["backendNodeId"].as_u64();
    let shared: HashMap<_, _> = lists
        .iter()
        .flatten()
        .filter_map(|node| Some((node["weakLocalObjectReference"].as_u64()?, own(node)?)))
        .collect();
    let id = |node: &Value| own(node).or_else(|| shared.get(&node["weakLocalObjectReference"].as_u64()?).copied());
    lists.iter().map(|list| list.iter().filter_map(id).collect()).collect()
}
