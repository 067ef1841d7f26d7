//! One request, as a route's function sees it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

use axum::extract::RawPathParams;
use axum::http::StatusCode;
use observer_engine::json;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Viewer;
use super::reply::{Failure, Reply};
use crate::app::{Project, Records};

pub struct Call {
    pub viewer: Arc<Viewer>,
    /// What stands in the route's braces.
    pub parts: Vec<String>,
    query: BTreeMap<String, String>,
    body: Value,
}

impl Call {
    pub fn new(viewer: Arc<Viewer>, parts: &RawPathParams, uri: &axum::http::Uri, body: Value) -> Self {
        let query = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes())
            .into_owned()
            .filter(|(_, value)| !value.is_empty());
        Self { viewer, parts: parts.iter().map(|(_, part)| part.into()).collect(), query: query.collect(), body }
    }

    pub fn body<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        json::typed(&self.body, "$").map_err(Failure::malformed)
    }

    pub fn part<T: FromStr<Err: Display>>(&self) -> Result<T, Failure> {
        self.parts[0].parse().map_err(Failure::missing)
    }

    pub fn query<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, Failure> {
        self.query
            .get(name)
            .map(|text| text.parse().map_err(|problem| Failure::malformed(format!("{name}: {problem}"))))
            .transpose()
    }

    pub fn records(&self) -> Result<&Records, Failure> {
        self.viewer.source.records.as_ref().ok_or_else(|| Failure::missing("a folder of manifests has no log"))
    }

    pub fn project(&self) -> Result<&Project, Failure> {
        self.viewer.source.project_of().ok_or_else(|| Failure::missing("only a project has this"))
    }

    /// A message without the place of the project on this machine.
    pub fn placeless(&self, message: &str) -> String {
        let root = self.viewer.source.project_of().map_or(self.viewer.source.root(), Project::root);
        let places = [Some(root.into()), std::env::home_dir()].into_iter().zip([".", "~"]);
        places.fold(message.into(), |message, (place, sign)| match place.filter(|place| place.parent().is_some()) {
            Some(place) => message.replace(&format!("{}/", place.display()), &format!("{sign}/")),
            None => message,
        })
    }

    pub async fn answer(self, route: impl FnOnce(&Self) -> Reply + Send + 'static) -> Reply {
        let run = move || {
            route(&self).map_err(|mut failure| {
                failure.message = self.placeless(&failure.message);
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
        is_valid.then_some(Self(ids)).ok_or("expected 1 to 100 different ids")
    }
}
