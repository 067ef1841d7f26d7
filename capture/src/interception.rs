//! The requests that get a mock's answer or the config's headers.

use observer_engine::model::observation::Origin;
use serde_json::{Value, json};

use crate::mocks::{Mocked, Mocks};

pub(crate) struct Interception {
    pub origin: Origin,
    /// For the page's own origin only: a token must not travel to a font server.
    pub headers: Vec<(String, String)>,
    pub mocks: Mocks,
}

impl Interception {
    /// What `Fetch.enable` takes, if any request is to be paused.
    pub fn patterns(&self) -> Option<Value> {
        let pattern = if self.mocks.is_empty() { format!("{}/*", self.origin) } else { "*".into() };
        (!self.mocks.is_empty() || !self.headers.is_empty()).then(|| json!({ "patterns": [{ "urlPattern": pattern }] }))
    }

    pub fn mock_for(&self, request: &Value, kind: &Value) -> Option<Mocked<'_>> {
        self.mocks.find(request, kind.as_str().unwrap_or_default(), &self.origin)
    }

    /// The command that lets a paused request go on, unless it is to stay pending.
    pub fn reply(&self, paused: &Value) -> Option<(&'static str, Value)> {
        let request = &paused["request"];
        match self.mock_for(request, &paused["resourceType"]) {
            Some(Mocked::Pending) => return None,
            Some(Mocked::Answered(answer)) => return Some(("Fetch.fulfillRequest", answer.fulfilment(paused))),
            None => {}
        }
        let mut reply = json!({ "requestId": paused["requestId"] });
        let origin = request["url"].as_str().and_then(|url| Origin::of(&url.parse().ok()?));
        if !self.headers.is_empty() && origin.as_ref() == Some(&self.origin) {
            let is_replaced = |name: &str| self.headers.iter().any(|(other, _)| other.eq_ignore_ascii_case(name));
            let own = request["headers"].as_object().into_iter().flatten().filter(|(name, _)| !is_replaced(name));
            let own = own.map(|(name, value)| json!({ "name": name, "value": value }));
            let extra = self.headers.iter().map(|(name, value)| json!({ "name": name, "value": value }));
            reply["headers"] = own.chain(extra).collect();
        }
        Some(("Fetch.continueRequest", reply))
    }
}
