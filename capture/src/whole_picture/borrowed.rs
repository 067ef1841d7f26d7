//! Picturing a test's page, whose browser shows more than the viewport only by resizing the page for a moment.

use observer_engine::model::picture::Picture;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::document::{Document, first_strip, whole_picture};
use crate::metrics::Metrics;
use crate::snapshot::Unfinished;
use crate::tab::Tab;
use crate::{Job, Result, runtime_failure};

const HOLD: &str = concat!(
    "(() => {",
    include_str!("../../scripts/main-resizing.js"),
    "return holdResizeListeners(getEventListeners); })()"
);

/// Like [`whole_picture`]. `viewport` is the picture that was taken while the page was at rest.
pub(crate) async fn whole_picture_of_borrowed(
    tab: &Tab,
    job: &Job,
    viewport: Document,
    unfinished: &mut Unfinished,
    unseen: &mut Vec<String>,
    limit: Instant,
) -> Result<Vec<u8>> {
    let held: Value =
        tab.call("Runtime.evaluate", json!({ "expression": HOLD, "includeCommandLineAPI": true })).await?;
    let document = first_strip(tab, job, Metrics::of(tab).await?).await?;
    let png = whole_picture(tab, document, unfinished, unseen, limit).await?;
    // The last `resize` event comes with the next frame, and a screenshot waits for that.
    tab.screenshot(None).await?;
    let release = json!({ "objectId": held["result"]["objectId"], "functionDeclaration": "function () { this(); }" });
    tab.call::<IgnoredAny>("Runtime.callFunctionOn", release).await?;

    // Whatever else has noticed the resizing, the viewport is shown as the snapshot has it.
    let mut pictures = Picture::decode_pair(&viewport.png, &png).map_err(runtime_failure)?;
    pictures.after.paste(&pictures.before, unfinished.snapshot.viewport, unfinished.snapshot.scale);
    Ok(pictures.after.to_png())
}
