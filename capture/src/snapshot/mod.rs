//! The element snapshot and the picture of the whole page, from Chromium's `DOMSnapshot`.

mod address;
mod builder;
mod dump;

use std::collections::HashMap;

use futures_util::future::join_all;
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::geometry::{PerAxis, Rect};
use observer_engine::model::id::Digest;
use observer_engine::model::observation::Reading;
use observer_engine::model::snapshot::{Bounds, MAX_ELEMENTS, PROPERTIES, Snapshot};
use serde_json::{Value, json};

use self::address::portable;
use self::builder::Builder;
use self::dump::Dump;
use crate::tab::Tab;
use crate::{Job, Result};

/// In device pixels. The element snapshot has no such limit.
pub(crate) const MAX_PICTURE_HEIGHT: f64 = 16_384.0;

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

pub(crate) async fn take(tab: &Tab, job: &Job) -> Result<Snapshot> {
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
    let dump: Dump = tab
        .call("DOMSnapshot.captureSnapshot", json!({ "computedStyles": styles.as_slice(), "includePaintOrder": true }))
        .await?;

    let mut lists = node_lists(&marked["deepSerializedValue"]).into_iter();
    let masked = lists.next().unwrap_or_default().into_iter().collect();
    let targets =
        lists.zip(job.request.targets.names()).filter_map(|(list, name)| Some((*list.first()?, name))).collect();
    let origin = job
        .request
        .target_url
        .as_str()
        .parse::<url::Url>()
        .map(|url| url.origin().ascii_serialization())
        .unwrap_or_default();
    let (size, top) = (job.scene.viewport, dump.documents.first().map_or(0.0, |main| main.scroll_offset_y));
    let viewport = Bounds { x: 0.0, y: top, width: size.width.get().into(), height: size.height.get().into() };
    let mut builder = Builder {
        dump: &dump,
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
    let Builder { mut snapshot, origin, .. } = builder;
    if snapshot.element_count() > MAX_ELEMENTS {
        return Err(too_many(snapshot.element_count()));
    }
    snapshot.images = image_digests(tab, job, &origin, &snapshot).await;
    Ok(snapshot)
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

/// The digest of each image in use, so that a file that was only renamed is no change.
async fn image_digests(
    tab: &Tab,
    job: &Job,
    origin: &str,
    snapshot: &Snapshot,
) -> std::collections::BTreeMap<String, String> {
    let used = snapshot.image_addresses();
    let requests: Vec<_> =
        tab.activity.borrow().traffic.images.iter().map(|(url, id)| (portable(url, origin, job), id.clone())).collect();
    let bodies =
        requests.into_iter().filter(|(address, _)| used.contains(address.as_str())).map(async |(address, id)| {
            let body: Value = tab.call("Network.getResponseBody", json!({ "requestId": id })).await.ok()?;
            Some((address, Digest::of(body["body"].as_str().filter(|body| !body.is_empty())?.as_bytes()).short()))
        });
    join_all(bodies).await.into_iter().flatten().collect()
}
