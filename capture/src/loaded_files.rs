//! The files of a page that was loaded before we came. Only the browser's cache knows them.

use serde::Deserialize;
use serde_json::json;

use crate::tab::Tab;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reply {
    frame_tree: FrameTree,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameTree {
    frame: Frame,
    resources: Vec<Resource>,
    #[serde(default)]
    child_frames: Vec<FrameTree>,
}

#[derive(Deserialize)]
struct Frame {
    id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Resource {
    url: String,
    r#type: String,
    mime_type: String,
    #[serde(default)]
    failed: bool,
}

/// Notes each as if it had been requested. In place of a request's id it has its frame and its address.
pub(crate) async fn note_loaded_files(tab: &Tab) {
    // A page that is navigating has none.
    let Ok(reply) = tab.call::<Reply>("Page.getResourceTree", json!({})).await else { return };
    let mut frames = vec![reply.frame_tree];
    while let Some(FrameTree { frame, resources, child_frames }) = frames.pop() {
        frames.extend(child_frames);
        tab.activity.send_modify(|activity| {
            for file in resources.into_iter().filter(|file| file.url.starts_with("http")) {
                if file.failed {
                    activity.faults.note_missing(file.url);
                } else {
                    let id = format!("{} {}", frame.id, file.url);
                    activity.traffic.note_file(&file.r#type, &file.url, &id);
                    activity.traffic.note_media_type(&file.mime_type, &file.url, &id);
                }
            }
        });
    }
}
