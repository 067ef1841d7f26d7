//! Answering a page's requests from files.

use base64::prelude::{BASE64_STANDARD, Engine};
use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::json;
use observer_engine::model::observation::Origin;
use observer_engine::model::path::RelativePath;
use observer_engine::model::project::Mock;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::{Position, Url};

use crate::Result;

/// A scene's mocks, with the content of their files. The first that fits a request answers it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Mocks(Vec<(Mock, Vec<Answer>)>);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Answer {
    /// The request that a HAR file has it for.
    recorded_for: Option<Recorded>,
    status: i64,
    media_type: String,
    location: String,
    base64: String,
}

#[derive(Clone, Serialize, Deserialize)]
struct Recorded {
    method: String,
    url: String,
    body: String,
    /// Whether it went to the origin that the HAR file's first page came from.
    is_own: bool,
}

pub(crate) enum Mocked<'a> {
    Pending,
    Answered(&'a Answer),
}

impl Mocks {
    /// `read` gives the bytes of a file of the project, or the reason that it cannot.
    pub fn load(mocks: &[Mock], read: impl Fn(&RelativePath) -> std::result::Result<Vec<u8>, String>) -> Result<Self> {
        let answers_of = |mock: &Mock| match (&mock.har, &mock.file) {
            (Some(har), _) => recorded_answers(&read(har)?).map_err(|problem| format!("{har}: {problem}")),
            (None, file) => Ok(vec![Answer::of_file(mock, &file.as_ref().map(&read).transpose()?.unwrap_or_default())]),
        };
        let loaded = mocks.iter().map(|mock| Ok((mock.clone(), answers_of(mock)?)));
        let all: std::result::Result<_, String> = loaded.collect();
        all.map(Self).map_err(|problem| Diagnostic::invalid(format!("a mock cannot be read: {problem}")))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `request` is as the browser reports it, and `kind` is its type of resource.
    pub(crate) fn find(&self, request: &Value, kind: &str, origin: &Origin) -> Option<Mocked<'_>> {
        let text = |key: &str| request[key].as_str().unwrap_or_default();
        let url = Url::parse(text("url")).ok()?;
        let method = request["headers"]["Access-Control-Request-Method"].as_str().unwrap_or(text("method"));
        let is_own = Origin::of(&url).as_ref() == Some(origin);
        // A recording of the app's own pages, scripts and styles must never stand in for today's.
        let is_data = matches!(kind, "XHR" | "Fetch" | "EventSource") || !is_own;
        let was_recorded = |recorded: &Recorded| {
            let is_same_address = match Url::parse(&recorded.url) {
                Ok(other) if is_own && recorded.is_own => other[Position::BeforePath..] == url[Position::BeforePath..],
                other => other.is_ok_and(|other| other == url),
            };
            is_data && recorded.method == method && is_same_address
        };
        self.0.iter().filter(|(mock, _)| mock.is_for(method, &url, origin)).find_map(|(mock, answers)| {
            let fitting = answers.iter().filter(|answer| answer.recorded_for.as_ref().is_none_or(was_recorded));
            let has_other_body =
                |answer: &&Answer| answer.recorded_for.as_ref().is_some_and(|it| it.body != text("postData"));
            let answer = fitting.min_by_key(has_other_body)?;
            Some(if mock.pending { Mocked::Pending } else { Mocked::Answered(answer) })
        })
    }
}

impl Answer {
    fn of_file(mock: &Mock, bytes: &[u8]) -> Self {
        let name = mock.file.as_ref().map(ToString::to_string).unwrap_or_default();
        let guess = mime_guess::from_path(name).first_or_text_plain();
        let is_text = guess.type_() == "text" || guess.subtype() == "json";
        let text = json::text(bytes).ok().filter(|_| is_text);
        Self {
            recorded_for: None,
            status: mock.status.map_or(200, |status| status.get().into()),
            media_type: if text.is_some() { format!("{guess}; charset=utf-8") } else { guess.to_string() },
            location: String::new(),
            base64: BASE64_STANDARD.encode(text.as_ref().map_or(bytes, |text| text.as_bytes())),
        }
    }

    /// What `Fetch.fulfillRequest` takes. Any origin may read the answer.
    pub(crate) fn fulfilment(&self, paused: &Value) -> Value {
        let asked = |name: &str| paused["request"]["headers"][name].as_str().unwrap_or_default();
        let is_preflight = !asked("Access-Control-Request-Method").is_empty();
        let headers = [
            ("Content-Type", self.media_type.as_str()),
            ("Location", &self.location),
            ("Access-Control-Allow-Origin", asked("Origin")),
            ("Access-Control-Allow-Credentials", "true"),
            ("Access-Control-Allow-Methods", asked("Access-Control-Request-Method")),
            ("Access-Control-Allow-Headers", asked("Access-Control-Request-Headers")),
        ];
        let headers = headers.iter().filter(|(_, value)| !value.is_empty());
        json!({
            "requestId": paused["requestId"],
            "responseCode": if is_preflight { 204 } else { self.status },
            "responsePhrase": "Mocked",
            "responseHeaders": Value::from_iter(headers.map(|(name, value)| json!({ "name": name, "value": value }))),
            "body": if is_preflight { "" } else { &self.base64 },
        })
    }
}

fn recorded_answers(bytes: &[u8]) -> std::result::Result<Vec<Answer>, String> {
    let har = json::value(bytes).map_err(|problem| problem.to_string())?;
    let entries = har["log"]["entries"].as_array().ok_or("expected a HAR file, which has `log.entries`")?;
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let origin_of = |entry: &Value| Origin::of(&text(&entry["request"]["url"]).parse().ok()?);
    let is_page = |entry: &&Value| text(&entry["response"]["content"]["mimeType"]).contains("html");
    let own = entries.iter().find(is_page).or(entries.first()).and_then(origin_of);
    let mut answers = Vec::new();
    for entry in entries {
        let (request, response) = (&entry["request"], &entry["response"]);
        let content = &response["content"];
        // A request that failed, or that the browser's cache answered, has no answer to give.
        let Some(status) = response["status"].as_i64().filter(|status| *status >= 200 && *status != 304) else {
            continue;
        };
        if content["text"].is_null() && content["_file"].is_string() {
            return Err("its answers are in files of their own; record it with `content: 'embed'`".into());
        }
        let body = text(&content["text"]);
        answers.push(Answer {
            recorded_for: Some(Recorded {
                method: text(&request["method"]),
                url: text(&request["url"]),
                body: text(&request["postData"]["text"]),
                is_own: origin_of(entry) == own,
            }),
            status,
            media_type: text(&content["mimeType"]).replace(char::is_control, ""),
            location: text(&response["redirectURL"]).replace(char::is_control, ""),
            base64: if content["encoding"] == "base64" { body } else { BASE64_STANDARD.encode(body) },
        });
    }
    Ok(answers)
}
