//! Who may read, and who may write. The viewer can sign as its user, so the token goes only to whoever has a code
//! from the terminal.

use std::sync::{Mutex, PoisonError};

use axum::body::Body;
use axum::http::header::{CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use constant_time_eq::constant_time_eq;
use observer_engine::model::json;
use serde_json::Value;

use super::reply::Failure;
use crate::app::random_bytes;

const TOKEN: &str = "x-frontend-observer-authoring-token";

pub struct Access {
    port: u16,
    token: Option<String>,
    /// The one code that has not been used.
    code: Mutex<Option<String>>,
}

/// 256 random bits, in hex.
fn secret() -> String {
    const_hex::encode(random_bytes::<32>())
}

fn forbidden(code: &str, problem: &str) -> Failure {
    Failure::new(StatusCode::FORBIDDEN, code, problem)
}

impl Access {
    pub(super) fn new(port: u16, writable: bool) -> Self {
        Self { port, token: writable.then(secret), code: Mutex::default() }
    }

    pub fn origin(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub(super) fn is_writable(&self) -> bool {
        self.token.is_some()
    }

    /// An address that lets one page write. It voids the one before.
    pub fn invite(&self) -> Option<String> {
        if !self.is_writable() {
            return None;
        }
        let code = secret();
        *self.code.lock().unwrap_or_else(PoisonError::into_inner) = Some(code.clone());
        Some(format!("{}/#code={code}", self.origin()))
    }

    pub(super) fn redeem(&self, code: &str) -> Result<&str, Failure> {
        let mut unused = self.code.lock().unwrap_or_else(PoisonError::into_inner);
        let token =
            unused.take_if(|unused| constant_time_eq(unused.as_bytes(), code.as_bytes())).and(self.token.as_deref());
        token.ok_or_else(|| {
            forbidden(
                "code-invalid",
                "this link has been used or replaced; press Enter in the viewer's terminal for another",
            )
        })
    }

    pub(super) fn is_addressed_as(&self, name: &str, headers: &HeaderMap) -> bool {
        headers.get(HOST).is_some_and(|host| *host == format!("{name}:{}", self.port))
    }

    /// The body of a write, if its headers allow reading it. `Host` has been checked.
    pub(super) async fn admit(
        &self,
        headers: &HeaderMap,
        body: Body,
        needs_token: bool,
        limit: usize,
    ) -> Result<Value, Failure> {
        let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or("?"));
        let token = self
            .token
            .as_ref()
            .ok_or_else(|| forbidden("read-only", "this viewer is read-only; run `view` in a project"))?;
        if text(ORIGIN.as_str()) != Some(&self.origin()) {
            return Err(forbidden("origin-invalid", "only the viewer's own page may write"));
        }
        if needs_token && !constant_time_eq(text(TOKEN).unwrap_or_default().as_bytes(), token.as_bytes()) {
            return Err(forbidden(
                "token-invalid",
                "this page may not write; press Enter in the viewer's terminal, and open the link",
            ));
        }
        let kind = text(CONTENT_TYPE.as_str()).unwrap_or_default().to_lowercase().replace([' ', '\t', '"'], "");
        let is_plain = text(CONTENT_ENCODING.as_str()).is_none_or(|encoding| encoding.eq_ignore_ascii_case("identity"));
        if !matches!(kind.as_str(), "application/json" | "application/json;charset=utf-8") || !is_plain {
            return Err(Failure::new(
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                "media-type-invalid",
                "send uncompressed application/json in UTF-8",
            ));
        }
        let too_large =
            || Failure::new(StatusCode::PAYLOAD_TOO_LARGE, "body-too-large", format!("a body may have {limit} bytes"));
        // hyper has refused a length that is no number.
        if text(CONTENT_LENGTH.as_str())
            .is_some_and(|length| !length.parse().is_ok_and(|length: usize| length <= limit))
        {
            return Err(too_large());
        }
        let bytes = axum::body::to_bytes(body, limit).await.map_err(|_| too_large())?;
        json::value(&bytes).map_err(Failure::malformed)
    }
}
