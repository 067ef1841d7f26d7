//! Waiting until Storybook has rendered a story and run its play function.

use std::time::Duration;

use observer_engine::model::diagnostic::{Code, Diagnostic};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::faults::opening_of;
use crate::settle::Settler;
use crate::tab::Tab;
use crate::{Job, Result};

const STATE: &str = concat!("(() => {", include_str!("../scripts/main-story.js"), "return storyState(); })()");
const RETRY_MS: u32 = 15;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct State {
    problem: Option<String>,
    is_playing: bool,
    is_done: bool,
}

pub(crate) async fn await_story(tab: &Tab, job: &Job, settler: &Settler<'_>, limit: Instant) -> Result<()> {
    loop {
        let state = state_of(tab, job).await?;
        if state.is_done {
            return Ok(());
        }
        if Instant::now() >= limit {
            let what = if state.is_playing { "its play function did not end" } else { "it was not rendered" };
            return Err(failure(format!("{what} in time; look at it in Storybook, or raise `timeoutMs`")));
        }
        // A play function or a loader may wait for a timer that is held back.
        settler.pass_time(RETRY_MS, true).await;
        sleep(Duration::from_millis(RETRY_MS.into())).await;
    }
}

/// A story can still throw after it has been rendered.
pub(crate) async fn refuse_failed_story(tab: &Tab, job: &Job) -> Result<()> {
    state_of(tab, job).await.map(drop)
}

async fn state_of(tab: &Tab, job: &Job) -> Result<State> {
    // A dev server reloads the page when it has bundled a new dependency.
    let reply = tab.call::<Value>("Runtime.evaluate", json!({ "expression": STATE, "returnByValue": true })).await;
    let state = reply.ok().and_then(|reply| State::deserialize(&reply["result"]["value"]).ok()).unwrap_or_default();
    match &state.problem {
        Some(problem) => Err(failure(opening_of(problem, '\n', job))),
        None => Ok(state),
    }
}

fn failure(problem: String) -> Diagnostic {
    Diagnostic::new(Code::NavigationFailure, format!("the story failed: {problem}"))
}
