//! The pages, which are part of the binary.

use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};

include!(concat!(env!("OUT_DIR"), "/web.rs"));

/// A path without an extension is one of the app's own screens.
pub async fn serve(uri: Uri) -> Response {
    let path = uri.path().trim_start_matches('/');
    let name = if path.rsplit('/').next().is_some_and(|last| last.contains('.')) { path } else { "index.html" };
    let Some((_, content)) = FILES.iter().find(|(known, _)| *known == name) else {
        return (StatusCode::NOT_FOUND, "There is no such file.").into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/manifest+json",
    };
    let content = match name {
        // The worker keeps these for when the server is gone.
        "worker.js" => format!("{content}\nself.SHELL = {:?};\n", FILES.map(|(name, _)| format!("/{name}"))),
        _ => content.to_string(),
    };
    ([(CONTENT_TYPE, kind)], content).into_response()
}
