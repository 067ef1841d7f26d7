//! The cookies and storage of a signed-in user.

use observer_engine::model::json::{self, JsonError};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Playwright's storage state. It is held in memory only.
#[derive(Clone, Serialize, Deserialize)]
#[serde(expecting = "an object with `cookies` and `origins`")]
pub struct Session {
    pub(crate) cookies: Vec<Cookie>,
    #[serde(default)]
    pub(crate) origins: Vec<Storage>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Cookie {
    name: String,
    pub value: String,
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
    /// Reads a storage-state file. An error never quotes a value from it.
    pub fn parse(bytes: &[u8]) -> Result<Self, JsonError> {
        json::parse(bytes).map_err(|error| match error {
            JsonError::Shape { path, problem } if problem.starts_with("invalid") => {
                JsonError::shape(path, format!("expected {}", problem.rsplit(", expected ").next().unwrap_or_default()))
            }
            other => other,
        })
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
