//! All that decides a scene's status.

use crate::judge::comparison::ComparisonConfig;
use crate::judge::design::Design;
use crate::model::capture::Capture;
use crate::model::clause::Term;
use crate::model::contract::{Accounting, BaselineContract, ChangeContract};
use crate::model::id::ActId;
use crate::model::name::{Alias, SceneName};
use crate::model::status::{Blocker, BlockerCode};
use crate::model::view::Artifact;

/// Two captures of a scene, and what they are judged by.
pub struct SceneCheck<'a> {
    pub scene: &'a SceneName,
    /// Whether the rules of a 2.0.0 project apply.
    pub whole_page: bool,
    /// The name that the baseline goes by.
    pub alias: &'a Alias,
    pub baseline: Result<BaselineCapture<'a>, &'a Blocker>,
    pub candidate: Result<&'a Capture, &'a Blocker>,
    pub terms: &'a Terms,
    /// The typed clauses that apply to this scene.
    pub clauses: &'a [Term],
}

/// The capture that a scene is checked against.
#[derive(Clone, Copy)]
pub struct BaselineCapture<'a> {
    /// The act that made it.
    pub act: ActId,
    pub capture: &'a Capture,
    pub approval: Option<ApprovedWith<'a>>,
}

/// The approval of a baseline.
#[derive(Clone, Copy)]
pub struct ApprovedWith<'a> {
    pub act: ActId,
    /// The contract of what held on the page.
    pub contract: &'a Artifact,
}

/// What one scene is judged by, apart from clause flags.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// Whether anyone has said what acceptance means.
    pub(crate) configured: bool,
    pub(crate) comparison: Option<ComparisonConfig>,
    pub(crate) contracts: Option<Contracts>,
    /// The design, or why its bindings do not fit it.
    pub(crate) design: Option<Result<Design, String>>,
    /// The clauses of a page that a change adds. Such a page needs no baseline.
    pub(crate) new_page: Option<Vec<Term>>,
}

impl Terms {
    /// Whether the scene only has to stay as it is.
    pub fn ask_nothing(&self) -> bool {
        !self.configured && self.contracts.is_none() && self.design.is_none() && self.new_page.is_none()
    }
}

/// The two contracts that a scene is evaluated with.
#[derive(Clone, Debug)]
pub struct Contracts {
    pub(crate) baseline: BaselineContract,
    pub(crate) change: ChangeContract,
    pub(crate) accounting: Accounting,
    /// Whether the log holds the `approve-baseline` that wrote the baseline contract.
    pub(crate) approved: bool,
}

pub(crate) fn unreadable_baseline(problem: String) -> Blocker {
    BlockerCode::BaselineArtifactInvalid.because(format!("the baseline cannot be read: {problem}; run `verify`"))
}
