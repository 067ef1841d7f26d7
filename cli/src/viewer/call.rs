//! One request, as a route's function sees it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

use axum::extract::RawPathParams;
use axum::http::StatusCode;
use observer_engine::model::json;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::reply::{Failure, Reply};
use super::state::Viewer;
use crate::app::{Paging, Project, Records};

pub struct Call {
    pub viewer: Arc<Viewer>,
    /// What stands in the route's braces.
    parts: Vec<String>,
    query: BTreeMap<String, String>,
    body: Value,
}

impl Call {
    pub fn new(viewer: Arc<Viewer>, parts: &RawPathParams, uri: &axum::http::Uri, body: Value) -> Self {
        let query = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes())
            .into_owned()
            .map(|(name, value)| (name, value.trim().to_owned()))
            .filter(|(_, value)| !value.is_empty());
        Self { viewer, parts: parts.iter().map(|(_, part)| part.into()).collect(), query: query.collect(), body }
    }

    pub fn body<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        json::typed(&self.body, "$").map_err(|error| Failure::of_body(&error, Failure::malformed))
    }

    /// What stands in the route's first braces: the handle or the id of what the request is about.
    pub fn subject(&self) -> &str {
        &self.parts[0]
    }

    /// What stands in its second braces.
    pub fn second_subject(&self) -> &str {
        &self.parts[1]
    }

    pub fn parsed_subject<T: FromStr<Err: Display>>(&self) -> Result<T, Failure> {
        self.subject().parse().map_err(Failure::missing)
    }

    pub fn query<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, Failure> {
        self.query.get(name).map(|text| text.parse().map_err(|problem| Failure::in_field(name, problem))).transpose()
    }

    pub fn paging(&self, size: usize) -> Result<Paging, Failure> {
        Ok(Paging { page: self.query::<u16>("page")?.unwrap_or(0).into(), size })
    }

    pub fn records(&self) -> Result<&Records, Failure> {
        self.viewer.source.records.as_ref().ok_or_else(|| Failure::missing("a folder of manifests has no log"))
    }

    pub fn project(&self) -> Result<&Project, Failure> {
        self.viewer.source.working_project().ok_or_else(|| Failure::missing("only a project has this"))
    }

    /// A message without the place of the project on this machine.
    pub fn without_local_paths(&self, message: &str) -> String {
        let root = self.viewer.source.working_project().map_or(self.viewer.source.root(), Project::root);
        let mut message = message.to_owned();
        for (place, sign) in [(Some(root.to_owned()), "."), (std::env::home_dir(), "~")] {
            // The root of the file system would match every slash.
            if let Some(place) = place
                && place.parent().is_some()
            {
                message = message.replace(&format!("{}/", place.display()), &format!("{sign}/"));
            }
        }
        message
    }

    pub async fn answer(self, route: impl FnOnce(&Self) -> Reply + Send + 'static) -> Reply {
        let run = move || {
            route(&self).map_err(|mut failure| {
                failure.message = self.without_local_paths(&failure.message);
                failure
            })
        };
        tokio::task::spawn_blocking(run)
            .await
            .map_err(|panic| Failure::new(StatusCode::INTERNAL_SERVER_ERROR, "viewer-failure", panic))?
    }
}

/// A request's body, which has exactly these keys.
macro_rules! body {
    ($call:expr, { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? }) => {{
        #[derive(serde::Deserialize)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        struct Body { $($(#[$attribute])* $field: $type),* }
        $call.body::<Body>()?
    }};
}

pub(super) use body;

#[derive(Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct ItemIds(pub Vec<String>);

impl TryFrom<Vec<String>> for ItemIds {
    type Error = &'static str;

    fn try_from(ids: Vec<String>) -> Result<Self, Self::Error> {
        let is_valid = (1..=100).contains(&ids.len()) && BTreeSet::from_iter(&ids).len() == ids.len();
        if is_valid { Ok(Self(ids)) } else { Err("expected 1 to 100 different ids") }
    }
}
