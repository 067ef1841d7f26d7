//! Every route, and what happens to each request before and after its own function.

use std::sync::{Arc, PoisonError};

use axum::Router;
use axum::extract::{RawPathParams, Request, State};
use axum::http::header::{CACHE_CONTROL, CONNECTION, CONTENT_SECURITY_POLICY, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS};
use axum::http::request::Parts;
use axum::http::{HeaderName, HeaderValue, Method, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use serde_json::Value;

use super::call::Call;
use super::reply::{Failure, Reply};
use super::state::Viewer;
use super::{assets, authoring, changes, context, designs, evidence, history, lists, scenes, workflows};
use crate::app::Browsers;

type Read = fn(&Call) -> Reply;
type Write = fn(&Call, &mut Browsers) -> Reply;

const READS: &[(&str, Read)] = &[
    ("status", evidence::status),
    ("index", evidence::index),
    ("artifacts/{a}", evidence::artifact),
    ("media/{a}/{b}", evidence::media),
    ("observations/{a}/relationships", evidence::relationships),
    ("comparisons/{a}/view", evidence::comparison),
    ("evaluations/{a}/view", evidence::evaluation),
    ("contracts/{a}/view", evidence::contract),
    ("references/{a}/view", designs::reference),
    ("references/{a}/candidate/{b}/view", designs::candidate),
    ("references/{a}/candidate/{b}/bindings", designs::bindings),
    ("references/{a}/candidate/{b}/fidelity", designs::fidelity),
    ("annotations/{a}/view", evidence::annotation),
    ("visual-changes/{a}/view", workflows::view),
    ("context", context::given),
    ("context/last-check", context::of_last_check),
    (SESSION, authoring::session),
    ("pulse", history::pulse),
    ("damage", history::damage),
    ("overview", scenes::overview),
    ("scenes/{a}", scenes::filmstrip),
    ("scenes/{a}/{b}", scenes::succession),
    ("checks/{a}", scenes::review),
    ("checks/{a}/scenes/{b}", scenes::reviewed_scene),
    ("acts/{a}/baselines", scenes::baselines_after),
    ("views", lists::views),
    ("captures", lists::captures),
    ("artifacts/{a}/annotations", lists::annotations),
    ("designs", designs::list),
    ("acts", history::acts),
    ("acts/{a}", history::act),
    ("pictures/{a}", history::picture),
    ("verification", history::verification),
    ("bundle", history::bundle),
    ("changes", changes::list),
    ("changes/{a}", changes::show),
    ("changes/{a}/handoff", changes::handoff),
];

const WRITES: &[(&str, Write)] = &[
    (SESSION, authoring::sign_in),
    ("annotations", authoring::annotate),
    ("annotations/{a}/promote-contract", authoring::promote),
    ("annotations/{a}/materialize-reference", authoring::materialize),
    ("annotations/{a}/start-visual-change", workflows::start_from_annotation),
    (IMPORT, authoring::import),
    ("references/{a}/approve", authoring::approve_reference),
    ("references/{a}/start-visual-change", workflows::start_from_reference),
    ("visual-changes", workflows::start_from_scope),
    ("visual-changes/{a}/activate", workflows::activate),
    ("visual-changes/{a}/restore-acceptance", workflows::restore),
    ("visual-changes/{a}/check", workflows::check),
    ("visual-changes/{a}/prepare-handoff", workflows::handoff),
    ("visual-changes/{a}/review", workflows::review),
    ("visual-changes/{a}/governance", workflows::govern),
    ("checks", authoring::check),
    ("checks/{a}/approve", authoring::approve),
    ("references/{a}/revise", authoring::revise_reference),
    ("proposals", changes::propose),
    ("changes", changes::start),
    ("changes/{a}/steps", changes::step),
];

const SESSION: &str = "authoring/session";
const IMPORT: &str = "references";
const MAX_BODY_BYTES: usize = 262_144;
/// The largest image, in base 64.
const MAX_IMPORT_BYTES: usize = observer_engine::judge::design::MAX_IMAGE_BYTES / 3 * 4 + MAX_BODY_BYTES;

pub fn router(viewer: Arc<Viewer>) -> Router {
    let mut router = Router::new();
    for &(path, route) in READS {
        let read = move |State(viewer): State<Arc<Viewer>>, parts: RawPathParams, head: Parts| async move {
            if path != SESSION {
                viewer.access.admit_read(&head.headers, &head.uri)?;
            }
            Call::new(viewer, &parts, &head.uri, Value::Null).answer(route).await
        };
        router = router.route(&format!("/api/{path}"), get(read));
    }
    for &(path, route) in WRITES {
        let write = move |State(viewer): State<Arc<Viewer>>, parts: RawPathParams, request: Request| async move {
            let (head, body) = request.into_parts();
            let limit = if path == IMPORT { MAX_IMPORT_BYTES } else { MAX_BODY_BYTES };
            let body = match viewer.access.admit(&head.headers, body, path != SESSION, limit).await {
                Ok(body) => body,
                Err(failure) => return ([(CONNECTION, "close")], failure).into_response(),
            };
            let in_turn = move |call: &Call| {
                route(call, &mut call.viewer.browsers.lock().unwrap_or_else(PoisonError::into_inner))
            };
            Call::new(viewer, &parts, &head.uri, body).answer(in_turn).await.into_response()
        };
        router = router.route(&format!("/api/{path}"), post(write));
    }
    router
        .route("/api/{*unknown}", axum::routing::any(async || Failure::missing("there is no such route")))
        .method_not_allowed_fallback(async || (StatusCode::METHOD_NOT_ALLOWED, "This route does not take that method."))
        .fallback_service(get(assets::serve))
        .layer(from_fn_with_state(viewer.clone(), check_address_and_add_headers))
        .with_state(viewer)
}

async fn check_address_and_add_headers(State(viewer): State<Arc<Viewer>>, request: Request, next: Next) -> Response {
    let access = &viewer.access;
    let path = request.uri().path();
    let is_escape =
        |rest: &str| rest.get(..2).is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
    let is_encoded =
        path.split('%').skip(1).all(is_escape) && percent_encoding::percent_decode_str(path).decode_utf8().is_ok();
    let mut response = if request.method() == Method::GET && access.is_addressed_as("localhost", request.headers()) {
        let rest = request.uri().path_and_query().map_or("/", |rest| rest.as_str());
        Redirect::temporary(&format!("{}{rest}", access.origin())).into_response()
    } else if !access.is_addressed_as("127.0.0.1", request.headers()) {
        (
            [(CONNECTION, "close")],
            Failure::new(StatusCode::FORBIDDEN, "host-invalid", format!("open {}", access.origin())),
        )
            .into_response()
    } else if !is_encoded {
        Failure::malformed("the path is not properly percent-encoded").into_response()
    } else {
        next.run(request).await
    };
    for (name, value) in [
        (CACHE_CONTROL, "no-store"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "same-origin"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
        (CONTENT_SECURITY_POLICY, "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
