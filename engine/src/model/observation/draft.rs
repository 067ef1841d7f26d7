//! From what a person typed to a [`Request`], reporting every problem at once.

use serde::Deserialize;
use serde_json::Value;

use super::scenario::Delta;
use super::{NetworkPolicy, Readiness, Request, ScrollAction, ScrollScenario, Timeout, Viewport};
use crate::model::diagnostic::Diagnostic;
use crate::model::json::{self, JsonError};
use crate::model::target::{TargetName, Targets, keep};

/// An input, with the file or flag to name if it is wrong.
#[derive(Clone, Debug, Default)]
pub struct Sourced<T> {
    pub source: String,
    pub value: T,
}

/// An observation request as it was given.
#[derive(Clone, Debug, Default)]
pub struct RequestDraft {
    pub url: String,
    pub viewport: Option<(f64, f64)>,
    pub targets: Sourced<Vec<Value>>,
    pub output: Option<String>,
    pub timeout_ms: Option<f64>,
    pub scroll_scenario: Option<Sourced<Value>>,
    pub explicit_state: Option<Sourced<Value>>,
}

impl RequestDraft {
    /// Fills in the defaults, or gives one diagnostic for each part that is wrong.
    pub fn normalize(self, policy: &NetworkPolicy) -> Result<Request, Vec<Diagnostic>> {
        let mut report = Report::default();
        report.0.extend(policy.page_url(&self.url).err());
        let viewport = self.viewport.map_or(Ok(Viewport::default()), |(width, height)| Viewport::new(width, height));
        let viewport = report.one("viewport", viewport);
        let timeout = json::to_value(&self.timeout_ms.unwrap_or(Request::DEFAULT_TIMEOUT_MS.into()));
        let timeout = report.one("timeout", Timeout::try_from(timeout));
        let output = report.one("output", self.output.unwrap_or_else(|| "observations".into()).try_into());
        let authored = &self.targets.value;
        let targets = report.all(&self.targets.source, Targets::read(Targets::places("$.targets", authored)));
        let scroll_scenario =
            self.scroll_scenario.and_then(|file| report.all(&file.source, read_scenario(&file.value, authored)));
        let explicit_state =
            self.explicit_state.and_then(|file| report.one(&file.source, json::typed(&file.value, "$")));

        match (self.url.try_into(), viewport, timeout, output, targets) {
            (Ok(target_url), Some(viewport), Some(timeout_ms), Some(output_location), Some(targets))
                if report.0.is_empty() =>
            {
                let readiness = Readiness::within(timeout_ms);
                Ok(Request {
                    target_url,
                    viewport,
                    targets,
                    output_location,
                    timeout_ms,
                    readiness,
                    scroll_scenario,
                    explicit_state,
                })
            }
            _ => Err(Diagnostic::sorted(report.0)),
        }
    }
}

#[derive(Default)]
struct Report(Vec<Diagnostic>);

impl Report {
    fn one<T>(&mut self, source: &str, result: Result<T, impl std::error::Error>) -> Option<T> {
        self.all(source, result.map_err(|problem| vec![problem]))
    }

    fn all<T>(&mut self, source: &str, result: Result<T, Vec<impl std::error::Error>>) -> Option<T> {
        let described = |problem| Diagnostic::invalid(format!("{source}: {problem}"));
        result.map_err(|problems| self.0.extend(problems.into_iter().map(described))).ok()
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum ScrollKind {
    WindowScrollBy,
    TargetScrollBy,
}

/// The scenario's keys, kind, target and each delta are reported separately.
fn read_scenario(scenario: &Value, targets: &[Value]) -> Result<ScrollScenario, Vec<JsonError>> {
    let mut problems = Vec::new();
    let action = &scenario["action"];
    problems.extend(extra_key(scenario, "$", &["action"]));
    if !action.is_object() {
        problems.push(JsonError::shape("$.action", "expected an object with `kind`, `deltaX` and `deltaY`"));
        return Err(problems);
    }
    let kind = keep(member::<ScrollKind>(action, "kind"), &mut problems);
    let keys: &[&str] = match kind {
        Some(ScrollKind::WindowScrollBy) => &["kind", "deltaX", "deltaY"],
        _ => &["kind", "target", "deltaX", "deltaY"],
    };
    problems.extend(extra_key(action, "$.action", keys));
    let target = match kind {
        Some(ScrollKind::TargetScrollBy) => keep(scrolled_target(action, targets), &mut problems),
        _ => None,
    };
    let deltas = ["deltaX", "deltaY"].map(|key| keep(member::<Delta>(action, key), &mut problems));
    let [Some(delta_x), Some(delta_y)] = deltas else { return Err(problems) };
    let action = match target {
        Some(target) => ScrollAction::TargetScrollBy { target, delta_x, delta_y },
        None => ScrollAction::WindowScrollBy { delta_x, delta_y },
    };
    problems.extend(action.check().err().map(|problem| JsonError::shape("$.action", problem)));
    if problems.is_empty() { Ok(ScrollScenario { action }) } else { Err(problems) }
}

fn member<T: serde::de::DeserializeOwned>(action: &Value, key: &str) -> Result<T, JsonError> {
    let value = action.get(key).ok_or_else(|| JsonError::shape("$.action", format!("missing field `{key}`")))?;
    json::typed(value, &format!("$.action.{key}"))
}

fn extra_key(object: &Value, path: &str, known: &[&str]) -> Option<JsonError> {
    let extra = object.as_object()?.keys().find(|key| !known.contains(&key.as_str()))?;
    Some(JsonError::shape(path, format!("unknown field {extra:?}, expected only `{}`", known.join("`, `"))))
}

fn scrolled_target(action: &Value, targets: &[Value]) -> Result<TargetName, JsonError> {
    let name: TargetName = member(action, "target")?;
    let named = |target: &Value| target["name"].as_str().is_some_and(|other| other.eq_ignore_ascii_case(name.as_str()));
    if targets.iter().any(named) {
        Ok(name)
    } else {
        Err(JsonError::shape("$.action.target", format!("`{name}` is not a configured target")))
    }
}
