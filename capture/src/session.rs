//! The cookies and storage of a signed-in user.

use std::collections::BTreeSet;
use std::time::{SystemTime, UNIX_EPOCH};

use observer_engine::model::bounded::listed;
use observer_engine::model::json::{self, JsonError};
use observer_engine::model::observation::{Origin, without_credentials};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Playwright's storage state. It is held in memory only.
#[derive(Clone, Serialize, Deserialize)]
#[serde(expecting = "an object with `cookies` and `origins`")]
pub struct Session {
    pub(crate) cookies: Vec<Cookie>,
    #[serde(default)]
    pub(crate) origins: Vec<Storage>,
    /// Why it may not sign anyone in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) doubts: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Cookie {
    name: String,
    value: String,
    domain: String,
    path: String,
    /// Seconds since 1970, or -1 for a cookie that lasts for the session.
    expires: Option<f64>,
    #[serde(default)]
    http_only: bool,
    #[serde(default)]
    secure: bool,
    same_site: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Storage {
    origin: String,
    #[serde(default)]
    local_storage: Vec<Item>,
    /// Our addition.
    #[serde(default)]
    session_storage: Vec<Item>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Item {
    name: String,
    value: String,
}

impl Session {
    /// Those of its cookies and of its storage.
    pub(crate) fn values(&self) -> impl Iterator<Item = &str> {
        let items = self.origins.iter().flat_map(|origin| origin.local_storage.iter().chain(&origin.session_storage));
        self.cookies.iter().map(|cookie| cookie.value.as_str()).chain(items.map(|item| item.value.as_str()))
    }

    /// Reads a storage-state file. An error never quotes a value from it.
    pub fn parse(bytes: &[u8]) -> Result<Self, JsonError> {
        json::parse(bytes).map_err(|error| match error {
            JsonError::Shape { path, problem } if problem.starts_with("invalid") => {
                JsonError::shape(path, format!("expected {}", problem.rsplit(", expected ").next().unwrap_or_default()))
            }
            other => other,
        })
    }

    /// Notes what of a stored state cannot work at `origin` at this time. It is an error if nothing can.
    pub fn fit_for(mut self, origin: &Origin, now: SystemTime) -> Result<Self, String> {
        let now = now.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
        let is_for_host = |cookie: &&Cookie| {
            format!(".{}", origin.host).ends_with(&format!(".{}", cookie.domain.trim_start_matches('.')))
        };
        let has_expired = |cookie: &&Cookie| cookie.expires.is_some_and(|expires| expires > 0.0 && expires < now);
        let (expired, valid): (Vec<_>, Vec<_>) = self.cookies.iter().filter(is_for_host).partition(has_expired);
        let has_storage = self.origins.iter().any(|storage| storage.origin == origin.to_string());

        let mut doubts = Vec::new();
        if !expired.is_empty() {
            let names = listed(expired.iter().map(|cookie| &cookie.name));
            doubts.push(format!("the login has expired cookies ({names}); sign in again and save a new storage state"));
        }
        if !has_storage && !self.origins.is_empty() {
            let others = listed(self.origins.iter().map(|storage| without_credentials(&storage.origin)));
            doubts.push(format!("the login's storage is for another origin ({others}); save it at {origin}"));
        }
        if expired.is_empty() && valid.is_empty() && !self.cookies.is_empty() {
            let others = listed(BTreeSet::from_iter(self.cookies.iter().map(|cookie| &cookie.domain)));
            doubts.push(format!("the login's cookies are for another host ({others}); save them at {origin}"));
        }
        // Cookies for another host may be those of an API or of an identity provider.
        let has_any_valid = self.cookies.iter().any(|cookie| !has_expired(&cookie));
        if !has_any_valid && !has_storage && !doubts.is_empty() {
            return Err(doubts.join(", and "));
        }
        self.doubts = doubts;
        Ok(self)
    }

    /// Gives the storage of one origin to another, at which the same app is served.
    pub fn moved(mut self, from: &Origin, to: &Origin) -> Self {
        for storage in self.origins.iter_mut().filter(|storage| storage.origin == from.to_string()) {
            storage.origin = to.to_string();
        }
        self
    }
}

impl Cookie {
    /// As `Storage.setCookies` takes it.
    pub fn parameter(&self) -> Value {
        let Self { name, value, domain, path, http_only, secure, .. } = self;
        let mut cookie = json!({ "name": name, "value": value, "domain": domain, "path": path, "httpOnly": http_only, "secure": secure });
        self.expires
            .into_iter()
            .filter(|expires| *expires > 0.0)
            .for_each(|expires| cookie["expires"] = expires.into());
        self.same_site.iter().for_each(|same_site| cookie["sameSite"] = same_site.as_str().into());
        cookie
    }
}
