//! What a page has done that could outlive it in its tab or its browser context.

use std::collections::BTreeSet;

use observer_engine::model::observation::Origin;
use serde_json::Value;

#[derive(Default)]
pub(crate) struct Traces {
    /// Those of its frames. Each may have stored something.
    origins: BTreeSet<String>,
    /// A beacon may still set a cookie when its page is gone, and the browser remembers a password.
    is_lasting: bool,
    /// Whether a script has asked for data, or something was sent. The answers may be meant for this scene alone.
    pub has_own_answers: bool,
}

impl Traces {
    pub fn note(&mut self, method: &str, params: &Value) {
        match method {
            "Network.requestWillBeSent" => {
                let request = &params["request"];
                let is_list_of_stories = request["url"].as_str().is_some_and(|url| url.ends_with("/index.json"));
                let is_scripted = params["type"] == "XHR" || params["type"] == "Fetch";
                self.has_own_answers |= request["method"] != "GET" || (is_scripted && !is_list_of_stories);
                self.is_lasting |= params["type"] == "Ping";
            }
            "Network.responseReceivedExtraInfo" => self.is_lasting |= params["statusCode"] == 401,
            "Page.frameNavigated" => {
                let url = params["frame"]["url"].as_str().and_then(|url| url.parse().ok());
                self.origins.extend(url.as_ref().and_then(Origin::of).map(|origin| origin.to_string()));
            }
            _ => {}
        }
    }

    /// Whether clearing what this origin has stored leaves none.
    pub fn are_all_in(&self, origin: &Origin) -> bool {
        !self.is_lasting && self.origins.iter().all(|other| *other == origin.to_string())
    }
}
