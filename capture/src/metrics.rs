//! How large a document is, and where its viewport lies.

use observer_engine::model::snapshot::Bounds;
use serde_json::{Value, json};

use crate::Result;
use crate::tab::Tab;

/// In CSS pixels, from the document's top left corner.
#[derive(Clone, Copy)]
pub(crate) struct Metrics {
    /// All that can be scrolled to.
    pub document: Bounds,
    /// On a phone it is wider than the screen, if the page has no viewport tag.
    pub viewport: Bounds,
}

impl Metrics {
    pub async fn of(tab: &Tab) -> Result<Self> {
        let metrics: Value = tab.call("Page.getLayoutMetrics", json!({})).await?;
        let viewport = ["pageX", "pageY", "clientWidth", "clientHeight"]
            .map(|key| metrics["cssLayoutViewport"][key].as_f64().unwrap_or_default());
        let viewport = Bounds::from(viewport);
        let [width, height] =
            ["width", "height"].map(|key| metrics["cssContentSize"][key].as_f64().unwrap_or_default());
        let mut document = Bounds { y: 0.0, height: height.max(viewport.height).floor(), ..viewport };
        if width > viewport.width && tab.run("scrollsSideways", json!([])).await? {
            document = Bounds { x: 0.0, width: width.floor(), ..document };
        }
        Ok(Self { document, viewport })
    }
}
