//! Acts of this clone that no longer pass once another log's acts stand before them. They are kept in files.

use observer_engine::history::Act;
use observer_engine::model::id::ActId;
use observer_engine::model::json;
use observer_store::{At, files};
use serde::{Deserialize, Serialize};

use crate::app::log::Recorded;
use crate::app::project::{Project, Result};

/// Below the state folder.
const FOLDER: &str = "set-aside/acts";

/// An act of this clone that the other log's acts have made inadmissible.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SetAside {
    pub id: ActId,
    pub kind: String,
    pub summary: String,
    pub reason: String,
    /// Below the state folder. It holds the act and its signature.
    pub file: String,
}

/// One line of a file of acts that were set aside.
#[derive(Serialize, Deserialize)]
struct Kept {
    reason: String,
    act: String,
    signature: String,
}

/// The file for a frame that starts with this act, below the state folder.
pub(super) fn set_aside_file(first: ActId) -> String {
    format!("{FOLDER}/{}.jsonl", first.short())
}

/// An act's line in that file.
pub(super) fn set_aside_line(recorded: &Recorded, reason: &str) -> String {
    let kept = Kept {
        reason: reason.into(),
        act: String::from_utf8_lossy(&recorded.bytes).into_owned(),
        signature: String::from_utf8_lossy(&recorded.signature).into_owned(),
    };
    json::compact(&kept) + "\n"
}

/// Every act that a sync has set aside.
pub(super) fn set_aside_acts(project: &Project) -> Result<Vec<Act>> {
    let mut acts = Vec::new();
    for file in files::list(&project.state(FOLDER))? {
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
