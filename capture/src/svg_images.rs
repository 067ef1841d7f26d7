//! SVG images that animate. The browser keeps them at their start, and a person sees their end.

use std::collections::HashSet;

use serde_json::json;

use crate::tab::Tab;

#[derive(Default)]
pub(crate) struct SvgImages {
    /// The requests that have been looked at.
    known: HashSet<String>,
    /// The addresses of those whose end cannot be shown.
    pub unfinished: Vec<String>,
}

impl SvgImages {
    /// Has the page show the end of each image that has arrived since the last call.
    pub async fn finish_new(&mut self, tab: &Tab) {
        let mut arrived = Vec::from_iter(tab.activity.borrow().traffic.svg_images.clone());
        arrived.retain(|(request, _)| !self.known.contains(request));
        for (request, address) in arrived {
            let Some(markup) = tab.response_text(&request).await else { continue };
            self.known.insert(request);
            if ["<animate", "<set", "@keyframes"].iter().any(|sign| markup.contains(sign)) {
                let outcomes = tab.run_everywhere::<bool>("finishSvgImage", json!([address, markup])).await;
                if outcomes.is_empty() || outcomes.contains(&false) {
                    self.unfinished.push(address);
                }
            }
        }
    }
}
