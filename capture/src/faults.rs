//! The signs that a page is broken although it loaded: files that it did not get, and errors that no script caught.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use observer_engine::model::bounded::{counted, listed, shortened};
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::observation::without_credentials;
use observer_engine::model::snapshot;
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

    pub fn note_missing(&mut self, url: String) {
        self.missing.insert(url);
    }

    /// What a snapshot holds of them, which is the same on any origin.
    pub fn for_snapshot(&self, origin: &str, job: &Job) -> snapshot::Faults {
        let mut errors = Vec::new();
        for error in self.errors.values().map(|error| opening_of(&error.replace(origin, ""), '\n', job)) {
            if !errors.contains(&error) {
                errors.push(error);
            }
        }
        let own = self.missing.iter().filter_map(|url| url.strip_prefix(origin)).filter(|path| path.starts_with('/'));
        snapshot::Faults {
            errors,
            failed_requests: own.map(|path| opening_of(path, '?', job)).collect(),
            compile_error: None,
        }
    }

    /// What the network policy refused is reported elsewhere.
    pub fn warnings(&self, job: &Job) -> Vec<Diagnostic> {
        let missing = self.missing.iter().filter(|url| job.policy.permits(url));
        let missing: BTreeSet<_> = missing.map(|url| opening_of(&without_credentials(url), '?', job)).collect();
        let files = (!missing.is_empty()).then(|| {
            format!("the page may be broken: {} failed: {}", counted(missing.len(), "request"), listed(&missing))
        });
        let error = self
            .errors
            .values()
            .next()
            .map(|first| format!("the page may be broken: a script stopped with {}", opening_of(first, '\n', job)));
        files.into_iter().chain(error).map(|message| Diagnostic::new(Code::PartialEvidence, message)).collect()
    }
}

/// The start of a text, up to `end`, on one line and without secrets.
pub(crate) fn opening_of(text: &str, end: char, job: &Job) -> String {
    // Secrets go first, since one that is cut in two is no longer found.
    let mut text = text.to_owned();
    job.secrets.redact(&mut text);
    shortened(text.split(end).next().unwrap_or_default(), 160).replace(char::is_control, " ")
}
