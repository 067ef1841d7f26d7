//! The two requests of the WebDriver protocol that are needed: starting a session, and ending it.

use base64::prelude::{BASE64_STANDARD, Engine};
use http::header::{AUTHORIZATION, CONTENT_TYPE};
use http::{Method, Request};
use http_body_util::BodyExt;
use hyper_rustls::HttpsConnectorBuilder;
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use percent_encoding::percent_decode_str;
use rustls::crypto::aws_lc_rs::default_provider;
use serde_json::{Value, json};
use url::Url;

/// A browser that a WebDriver server has started.
pub(crate) struct WebDriverSession {
    server: Url,
    id: String,
    /// What the server says of the browser.
    pub capabilities: Value,
}

impl WebDriverSession {
    /// The error is one line.
    pub async fn start(server: &Url, chrome_options: Value) -> Result<Self, String> {
        let wanted =
            json!({ "browserName": "chrome", "pageLoadStrategy": "none", "goog:chromeOptions": chrome_options });
        let body = json!({ "capabilities": { "alwaysMatch": wanted } });
        let mut reply = send(server, Method::POST, "session", body.to_string()).await?;
        let id = reply["sessionId"].as_str().ok_or("its answer is not WebDriver's")?.into();
        Ok(Self { server: server.clone(), id, capabilities: reply["capabilities"].take() })
    }

    /// A server also ends an idle session by itself, so a failure does not matter.
    pub async fn end(self) {
        let _ = send(&self.server, Method::DELETE, &format!("session/{}", self.id), String::new()).await;
    }
}

/// The header for the user and the password in an address.
pub(crate) fn authorization(server: &Url) -> Option<String> {
    let credentials = format!("{}:{}", server.username(), server.password().unwrap_or_default());
    let bytes: Vec<u8> = percent_decode_str(&credentials).collect();
    (credentials != ":").then(|| format!("Basic {}", BASE64_STANDARD.encode(bytes)))
}

async fn send(server: &Url, method: Method, path: &str, body: String) -> Result<Value, String> {
    let address = format!("{}{}/{path}", server.origin().ascii_serialization(), server.path().trim_end_matches('/'));
    let mut request = Request::builder().method(method).uri(address).header(CONTENT_TYPE, "application/json");
    if let Some(header) = authorization(server) {
        request = request.header(AUTHORIZATION, header);
    }
    let request = request.body(body).map_err(one_line)?;
    let client = Client::builder(TokioExecutor::new());
    let response = if server.scheme() == "https" {
        let connector =
            HttpsConnectorBuilder::new().with_provider_and_native_roots(default_provider()).map_err(one_line)?;
        client.build(connector.https_only().enable_http1().build()).request(request).await
    } else {
        client.build_http().request(request).await
    };
    let (head, body) = response.map_err(one_line)?.into_parts();
    let bytes = body.collect().await.map_err(one_line)?.to_bytes();
    let value = serde_json::from_slice::<Value>(&bytes).unwrap_or_default()["value"].take();
    match value["message"].as_str() {
        _ if head.status.is_success() => Ok(value),
        Some(message) => Err(first_lines(message)),
        None => Err(format!("it answered with HTTP {}", head.status)),
    }
}

/// The innermost cause says the most: "connection refused", and not "client error".
fn one_line(error: impl std::error::Error) -> String {
    let innermost = std::iter::successors(error.source(), |cause| cause.source()).last();
    first_lines(&innermost.map_or_else(|| error.to_string(), ToString::to_string))
}

fn first_lines(text: &str) -> String {
    text.lines().map(str::trim).take(2).collect::<Vec<_>>().join(" ").chars().take(400).collect()
}
