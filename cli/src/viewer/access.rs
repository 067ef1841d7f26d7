//! Who may read, and who may write. The viewer shows evidence and can sign as its user, so the token goes only to
//! whoever has a code from the terminal.
//!
//! No cookie is used: a browser would send it to every port of 127.0.0.1, and so to the app under test.

use std::io::{IsTerminal, stdin};
use std::sync::{Condvar, Mutex, PoisonError};

use axum::body::Body;
use axum::http::header::{CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode, Uri};
use constant_time_eq::constant_time_eq;
use observer_engine::model::json;
use serde::Serialize;
use serde_json::Value;

use super::reply::Failure;
use crate::app::random_bytes;

const TOKEN: &str = "x-frontend-observer-authoring-token";

pub struct Access {
    port: u16,
    is_writable: bool,
    secrets: Secrets,
    /// The one code that has not been used.
    code: Mutex<Option<String>>,
    code_used: Condvar,
}

#[derive(Serialize)]
pub(super) struct Secrets {
    token: String,
    /// A picture or a download cannot send a header, so its address holds this. It allows only reading.
    key: String,
}

/// 256 random bits, in hex.
fn secret() -> String {
    const_hex::encode(random_bytes::<32>())
}

fn forbidden(code: &str, problem: &str) -> Failure {
    Failure::new(StatusCode::FORBIDDEN, code, problem)
}

fn how_to_sign_in() -> &'static str {
    if stdin().is_terminal() {
        "press Enter in the terminal where `frontend-observer view` runs, and open the link that it prints"
    } else {
        "open the last link that `frontend-observer view` has printed"
    }
}

impl Access {
    pub(super) fn new(port: u16, is_writable: bool) -> Self {
        let secrets = Secrets { token: secret(), key: secret() };
        Self { port, is_writable, secrets, code: Mutex::default(), code_used: Condvar::new() }
    }

    pub fn origin(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn is_writable(&self) -> bool {
        self.is_writable
    }

    /// An address that signs one browser in. It voids the one before.
    pub fn invite(&self) -> String {
        let code = secret();
        *self.code.lock().unwrap_or_else(PoisonError::into_inner) = Some(code.clone());
        format!("{}/#code={code}", self.origin())
    }

    /// Waits until the last invitation has been taken up.
    pub fn wait_for_guest(&self) {
        let code = self.code.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.code_used.wait_while(code, |code| code.is_some()));
    }

    pub(super) fn redeem(&self, code: &str) -> Result<&Secrets, Failure> {
        let mut unused = self.code.lock().unwrap_or_else(PoisonError::into_inner);
        if unused.take_if(|unused| constant_time_eq(unused.as_bytes(), code.as_bytes())).is_none() {
            let problem = format!("this link has been used or replaced; {}", how_to_sign_in());
            return Err(forbidden("code-invalid", &problem));
        }
        self.code_used.notify_all();
        Ok(&self.secrets)
    }

    pub(super) fn is_addressed_as(&self, name: &str, headers: &HeaderMap) -> bool {
        headers.get(HOST).is_some_and(|host| *host == format!("{name}:{}", self.port))
    }

    fn demand_token(&self, headers: &HeaderMap) -> Result<(), Failure> {
        if headers.get(TOKEN).is_some_and(|given| constant_time_eq(given.as_bytes(), self.secrets.token.as_bytes())) {
            return Ok(());
        }
        Err(forbidden("token-invalid", &format!("you are not signed in; {}", how_to_sign_in())))
    }

    pub(super) fn admit_read(&self, headers: &HeaderMap, uri: &Uri) -> Result<(), Failure> {
        let mut query = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
        if query.any(|(name, value)| name == "key" && constant_time_eq(value.as_bytes(), self.secrets.key.as_bytes())) {
            return Ok(());
        }
        self.demand_token(headers)
    }

    /// The body of a `POST`, if its headers allow reading it. `Host` has been checked.
    pub(super) async fn admit(
        &self,
        headers: &HeaderMap,
        body: Body,
        is_write: bool,
        limit: usize,
    ) -> Result<Value, Failure> {
        let text = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or("?"));
        if is_write && !self.is_writable {
            return Err(forbidden("read-only", "this viewer is read-only; run `view` in a project"));
        }
        if text(ORIGIN.as_str()) != Some(&self.origin()) {
            return Err(forbidden("origin-invalid", "only the viewer's own page may write"));
        }
        if is_write {
            self.demand_token(headers)?;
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
