//! Running a scene's steps with real mouse and keyboard input.

use std::time::Duration;

use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::project::{Key, Scroll, Step};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::settle::Settler;
use crate::tab::{ScriptError, Tab};
use crate::{Job, Result};

/// How long a step waits for the page to come to rest first. A button may be there before its script is.
const REST: Duration = Duration::from_secs(3);

const RETRY_MS: u32 = 25;

#[derive(Deserialize)]
struct Outcome {
    wait: Option<String>,
    refuse: Option<String>,
    x: Option<f64>,
    y: Option<f64>,
}

pub(crate) async fn run_steps(tab: &Tab, job: &Job, settler: &mut Settler<'_>, deadline: Instant) -> Result<()> {
    let patience = Duration::from_millis(job.request.readiness.timeout_ms.get().unsigned_abs().into()) / 3;
    for (index, step) in job.scene.steps.iter().enumerate() {
        settler.rest(deadline.min(Instant::now() + REST), 2).await?;
        tab.activity.send_modify(|activity| {
            activity.traffic.expect_requests();
            activity.channels.expect_questions();
        });
        let failed = |problem| {
            Diagnostic::new(Code::NavigationFailure, format!("step {} ({step}) failed: {problem}", index + 1))
        };
        run_step(tab, job, settler, step, deadline.min(Instant::now() + patience)).await.map_err(failed)?;
    }
    Ok(())
}

async fn run_step(
    tab: &Tab,
    job: &Job,
    settler: &Settler<'_>,
    step: &Step,
    limit: Instant,
) -> std::result::Result<(), String> {
    let text = step.input().map(|input| job.secrets.text(input));
    let (function, arguments) = match step {
        Step::Press(key) => return tab.call_all(key_events(key)).await.map(drop).map_err(|refusal| refusal.message),
        Step::Click(selector) => ("pointAt", json!([selector, true])),
        Step::Hover(selector) => ("pointAt", json!([selector, false])),
        Step::Focus(selector) => ("focusControl", json!([selector])),
        Step::Type { selector, .. } => ("focusField", json!([selector])),
        Step::Select { selector, .. } => ("chooseOption", json!([selector, text])),
        Step::Scroll(Scroll::IntoView(selector)) => ("reveal", json!([selector])),
        Step::Scroll(Scroll::To { x, y }) => ("scrollPage", json!([x, y])),
        Step::WaitFor(selector) => ("waitFor", json!([selector])),
    };
    let Outcome { x, y, .. } = loop {
        let reason = match tab.run(function, arguments.clone()).await {
            Ok(Outcome { refuse: Some(reason), .. }) => return Err(reason),
            Ok(Outcome { wait: Some(reason), .. }) => reason,
            Ok(outcome) => break outcome,
            Err(ScriptError::Navigated) => "the page is still loading".into(),
            Err(threw) => return Err(Diagnostic::from(threw).message),
        };
        if Instant::now() >= limit {
            return Err(reason);
        }
        // What a step waits for may come from a timer that is held back.
        settler.pass_time(RETRY_MS, true).await;
        sleep(Duration::from_millis(RETRY_MS.into())).await;
    };
    let mouse = |kind, button| {
        ("Input.dispatchMouseEvent", json!({ "type": kind, "x": x, "y": y, "button": button, "clickCount": 1 }))
    };
    let input = match step {
        Step::Click(_) => {
            vec![mouse("mouseMoved", "none"), mouse("mousePressed", "left"), mouse("mouseReleased", "left")]
        }
        Step::Hover(_) => vec![mouse("mouseMoved", "none")],
        Step::Type { .. } => typing(text.unwrap_or_default()),
        _ => Vec::new(),
    };
    for command in input {
        tab.call_all([command]).await.map_err(|refusal| refusal.message)?;
    }
    Ok(())
}

/// Short text goes key by key, for pages that listen to keys. Empty text deletes the selection.
fn typing(text: &str) -> Vec<(&'static str, Value)> {
    let keys: Option<Vec<Key>> =
        text.chars().map(|c| c.to_string().parse().ok().filter(|_| c.is_ascii() && !c.is_ascii_control())).collect();
    match keys {
        Some(keys) if (1..=100).contains(&keys.len()) => keys.iter().flat_map(key_events).collect(),
        _ => vec![("Input.insertText", json!({ "text": text }))],
    }
}

fn key_events(key: &Key) -> [(&'static str, Value); 2] {
    const SHIFT: u32 = 8;
    let (modifiers, name, code) = key.parts();
    let value = if name == "Space" { " " } else { name };
    let text = match value {
        "Enter" => "\r",
        _ if value.chars().count() == 1 && modifiers & !SHIFT == 0 => value,
        _ => "",
    };
    let physical = match name.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => format!("Key{}", name.to_uppercase()),
        [digit] if digit.is_ascii_digit() => format!("Digit{name}"),
        _ => name.into(),
    };
    ["keyDown", "keyUp"].map(|kind| {
        ("Input.dispatchKeyEvent", json!({ "type": kind, "key": value, "code": physical, "text": text, "modifiers": modifiers, "windowsVirtualKeyCode": code }))
    })
}
