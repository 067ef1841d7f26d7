//! The signs that a page is broken although it loaded: files that it did not get, and errors that no script caught.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use observer_engine::model::bounded::{counted, listed, shortened};
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::observation::without_credentials;
use serde_json::Value;

use crate::Job;

/// A script can throw in every frame.
const MOST_ERRORS: usize = 100;

#[derive(Default)]
pub(crate) struct Faults {
    /// The address of each request that is under way.
    open: HashMap<String, String>,
    missing: BTreeSet<String>,
    /// By the browser's number, which counts up.
    errors: BTreeMap<u64, String>,
}

impl Faults {
    pub fn note(&mut self, method: &str, params: &Value) {
        let id = params["requestId"].as_str().unwrap_or_default();
        match method {
            // The browser asks for an icon by itself, and a beacon shows nothing.
            "Network.requestWillBeSent" if !matches!(params["type"].as_str(), Some("Other" | "Ping")) => {
                let url = params["request"]["url"].as_str().filter(|url| url.starts_with("http"));
                self.open.extend(url.map(|url| (id.into(), url.into())));
            }
            // With 401, a page that has no login learns just that.
            "Network.responseReceived" if matches!(params["response"]["status"].as_u64(), Some(400 | 402..)) => {
                self.missing.extend(self.open.remove(id))
            }
            "Network.loadingFailed" if params["canceled"] != true => self.missing.extend(self.open.remove(id)),
            "Network.loadingFailed" | "Network.loadingFinished" => drop(self.open.remove(id)),
            "Runtime.exceptionThrown" if self.errors.len() < MOST_ERRORS => {
                let (details, thrown) = (&params["exceptionDetails"], &params["exceptionDetails"]["exception"]);
                let text =
                    [&thrown["description"], &thrown["value"], &details["text"]].into_iter().find_map(Value::as_str);
                self.errors.extend(details["exceptionId"].as_u64().zip(text.map(String::from)));
            }
            "Runtime.exceptionRevoked" => self.errors.retain(|number, _| params["exceptionId"] != *number),
            _ => {}
        }
    }

    /// What the network policy refused is reported elsewhere.
    pub fn warnings(&self, job: &Job) -> Vec<Diagnostic> {
        // Secrets go first, since one that is cut in two is no longer found.
        let shortened = |mut text: String, ends: &[char]| {
            job.secrets.redact(&mut text);
            shortened(text.split(ends).next().unwrap_or_default(), 160).replace(char::is_control, " ")
        };
        let missing = self.missing.iter().filter(|url| job.policy.permits(url));
        let missing: BTreeSet<_> = missing.map(|url| shortened(without_credentials(url), &['?'])).collect();
        let files = (!missing.is_empty()).then(|| {
            format!("the page may be broken: {} failed: {}", counted(missing.len(), "request"), listed(&missing))
        });
        let error = self.errors.values().next().map(|first| {
            format!("the page may be broken: a script stopped with {}", shortened(first.clone(), &['\n']))
        });
        files.into_iter().chain(error).map(|message| Diagnostic::new(Code::PartialEvidence, message)).collect()
    }
}
