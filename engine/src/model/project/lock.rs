//! The lock file: which approval is each scene's baseline. It merges with the code that it describes.

use std::collections::BTreeMap;
use std::fmt;

use crate::model::id::{ActId, Nonce};
use crate::model::name::SceneName;

/// The lock file's name. It stands beside the config.
pub const LOCK_FILE: &str = "frontend-observer.lock";

/// The project's id, and the approval that is each scene's baseline. It displays as the file's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lock {
    pub project: Nonce,
    /// The newest trust act when it was last written by an admin. A log without that act has been cut back.
    pub trust: Option<ActId>,
    pub baselines: BTreeMap<SceneName, ActId>,
}

/// A line of the lock file that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{LOCK_FILE}, line {line}: {problem}")]
pub struct LockError {
    line: usize,
    problem: String,
}

impl Lock {
    /// One without baselines.
    pub fn new(project: Nonce) -> Self {
        Self { project, trust: None, baselines: BTreeMap::new() }
    }

    /// An unresolved merge conflict gets an error of its own, which says what to do.
    pub fn parse(bytes: &[u8]) -> Result<Self, LockError> {
        let text = crate::model::json::text(bytes).map_err(|problem| LockError { line: 1, problem })?;
        let mut project = None;
        let mut trust = None;
        let mut baselines = BTreeMap::new();
        for (index, line) in text.lines().enumerate() {
            let problem = |problem: String| LockError { line: index + 1, problem };
            let invalid = |invalid: crate::model::bounded::Invalid| problem(invalid.to_string());
            let repeated = match line.split_whitespace().collect::<Vec<_>>()[..] {
                [] | ["format", "1"] => false,
                [first, ..] if first.starts_with('#') => false,
                [first, ..] if first.starts_with("<<<<<<<") => {
                    return Err(problem(
                        "a merge conflict is unresolved; take the whole file from the branch that landed first. Then run `change rebase ID --activate` for your own change, and have it checked, accepted and landed again".into(),
                    ));
                }
                ["format", _] => return Err(problem("this format needs a newer frontend-observer".into())),
                ["project", id] => project.replace(id.parse().map_err(invalid)?).is_some(),
                ["trust", act] => trust.replace(act.parse().map_err(invalid)?).is_some(),
                [scene, act] => {
                    baselines.insert(scene.parse().map_err(invalid)?, act.parse().map_err(invalid)?).is_some()
                }
                _ => return Err(problem("expected a scene and the id of its approval".into())),
            };
            if repeated {
                return Err(problem("an earlier line has the same name; keep one".into()));
            }
        }
        Ok(Self {
            project: project.ok_or(LockError { line: 1, problem: "expected a line `project <id>`".into() })?,
            trust,
            baselines,
        })
    }
}

impl fmt::Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# Written by frontend-observer. Commit it: it names the approval that is each scene's baseline.")?;
        writeln!(f, "format 1\nproject {}", self.project)?;
        if let Some(act) = self.trust {
            writeln!(f, "trust {act}")?;
        }
        // git merges changes to two lines only if another line stands between them.
        self.baselines.iter().try_for_each(|(scene, approval)| writeln!(f, "\n{scene} {approval}"))
    }
}
