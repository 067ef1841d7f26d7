//! Acts that no longer pass once another log's acts stand before them. They are kept in files.

use std::path::Path;

use observer_engine::history::Act;
use observer_engine::model::id::ActId;
use observer_engine::model::json;
use observer_store::{At, files};
use serde::{Deserialize, Serialize};

use super::recorded::Recorded;
use crate::app::project::{Project, Result};

/// Below the store.
pub(super) const SET_ASIDE: &str = "set-aside/acts";

/// An act that the other log's acts have made inadmissible.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SetAside {
    pub id: ActId,
    pub kind: String,
    pub summary: String,
    pub reason: String,
    /// The path of the file that holds the act and its signature.
    pub file: String,
}

/// One line of a file of acts that were set aside.
#[derive(Serialize, Deserialize)]
struct Kept {
    reason: String,
    act: String,
    signature: String,
}

/// Keeps the acts of a frame in a file of `store`.
pub(crate) fn set_aside(store: &Path, frame: &[Recorded], reason: &str) -> Result<Vec<SetAside>> {
    let Some(first) = frame.first() else { return Ok(Vec::new()) };
    let file = store.join(SET_ASIDE).join(format!("{}.jsonl", first.id.short()));
    let line = |recorded: &Recorded| {
        let [act, signature] =
            [&recorded.bytes, &recorded.signature].map(|bytes| String::from_utf8_lossy(bytes).into());
        json::compact(&Kept { reason: reason.into(), act, signature }) + "\n"
    };
    files::replace_durably(&file, frame.iter().map(line).collect::<String>().as_bytes())?;
    let named = |recorded: &Recorded| SetAside {
        id: recorded.id,
        kind: recorded.act.kind.to_string(),
        summary: recorded.act.body.summary(),
        reason: reason.into(),
        file: file.display().to_string(),
    };
    Ok(frame.iter().map(named).collect())
}

/// Every act that has been set aside.
pub(crate) fn set_aside_acts(project: &Project) -> Result<Vec<Act>> {
    let mut acts = Vec::new();
    for file in files::list(&project.stored(SET_ASIDE))? {
        for line in std::fs::read_to_string(&file).at(&file)?.lines() {
            if let Ok(kept) = serde_json::from_str::<Kept>(line)
                && let Ok(act) = Act::parse(kept.act.as_bytes())
            {
                acts.push(act);
            }
        }
    }
    Ok(acts)
}
