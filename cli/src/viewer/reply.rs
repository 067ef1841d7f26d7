//! Answers, and the HTTP status of each kind of failure.

use std::fmt::Display;

use axum::http::StatusCode;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use observer_engine::history::Refusal;
use observer_engine::model::diagnostic::Code;
use observer_engine::model::json::{self, JsonError};
use observer_engine::model::status::Rule;
use serde::Serialize;
use serde_json::{Value, json};

use crate::app::Error;

pub type Reply = Result<Response, Failure>;

pub struct Failure {
    pub status: StatusCode,
    code: String,
    pub message: String,
    /// Further fields of the answer.
    more: Box<Value>,
}

impl Failure {
    pub fn new(status: StatusCode, code: impl Display, message: impl Display) -> Self {
        Self { status, code: code.to_string(), message: message.to_string(), more: json!({}).into() }
    }

    pub fn malformed(problem: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "invalid-request", problem)
    }

    /// The page shows the problem at the field of that name.
    pub fn in_field(name: &str, problem: impl Display) -> Self {
        Self::malformed(format!("{name}: {problem}")).with("field", name).with("problem", problem.to_string())
    }

    /// A body of the wrong shape, with the field or the annotation's item that is at fault.
    pub fn of_body(error: &JsonError, failure: impl Fn(String) -> Self) -> Self {
        let failure = failure(error.to_string());
        let JsonError::Shape { path, problem } = error else { return failure };
        let mut steps = path.split(['.', '[', ']']).skip(1);
        let (field, index) = (steps.next(), steps.next().and_then(|index| index.parse::<usize>().ok()));
        failure.with("field", field).with("index", index).with("problem", problem)
    }

    pub fn missing(problem: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not-found", problem)
    }

    pub fn conflict(code: impl Display, problem: impl Display) -> Self {
        Self::new(StatusCode::CONFLICT, code, problem)
    }

    pub fn invalid(code: impl Display, problem: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, code, problem)
    }

    pub fn with(mut self, key: &str, value: impl Serialize) -> Self {
        self.more[key] = json::to_value(&value);
        self
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Error::from(refusal).into()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let broken = |code: &dyn Display| Self::new(StatusCode::INTERNAL_SERVER_ERROR, code, &error);
        match &error {
            Error::Usage(_) => Self::malformed(&error),
            Error::Diagnostics(all) if all[0].code == Code::ArtifactWriteFailure => broken(&all[0].code),
            Error::Diagnostics(all) => Self::invalid(all[0].code, &all[0].message),
            Error::Project { code: code @ ("project-state-write-failure" | "log-damaged"), .. } => broken(code),
            Error::Project { code, .. } if code.ends_with("not-found") => {
                Self::new(StatusCode::NOT_FOUND, code, &error)
            }
            Error::Project { code, .. } => Self::conflict(code, &error),
            Error::Refused {
                rule:
                    rule @ (Rule::InvalidAnnotation
                    | Rule::InvalidSelection
                    | Rule::InvalidMaterializedReference
                    | Rule::ScopeInvalid
                    | Rule::ClauseInvalid
                    | Rule::IntentNotRepresented
                    | Rule::BindingsInvalid
                    | Rule::BindingCoverageIncomplete
                    | Rule::BindingNotBound
                    | Rule::BoundedContextFailed),
                ..
            } => Self::invalid(rule, &error),
            Error::Refused { rule, .. } => Self::conflict(rule, &error),
            Error::Interrupted => broken(&"interrupted"),
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        document(self.status, json!({ "ok": false, "error": self.message, "code": self.code }), *self.more)
    }
}

fn document(status: StatusCode, mut body: Value, fields: Value) -> Response {
    if let (Some(body), Value::Object(fields)) = (body.as_object_mut(), fields) {
        body.extend(fields);
    }
    (status, [(CONTENT_TYPE, "application/json; charset=utf-8")], json::compact(&body)).into_response()
}

pub fn ok(fields: impl Serialize) -> Reply {
    Ok(document(StatusCode::OK, json!({ "ok": true }), json::to_value(&fields)))
}

pub fn created(fields: Value) -> Reply {
    Ok(document(StatusCode::CREATED, json!({ "ok": true }), fields))
}

/// A file from the evidence. Opened by itself, it can run nothing.
pub fn file(bytes: Vec<u8>, kind: &str) -> Reply {
    Ok((
        [(CONTENT_TYPE, kind), (CONTENT_SECURITY_POLICY, "default-src 'none'; style-src 'unsafe-inline'; sandbox")],
        bytes,
    )
        .into_response())
}
