//! Where each change stands, and which one is active on each branch.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::body::Manifests;
use super::{Coordination, Governance, Message, Move, StartBody, StepBody, Title, Verdict};
use crate::artifact::Time;
use crate::bounded::NonEmpty;
use crate::check::Status;
use crate::history::{Fold, Git, Refusal, Rule, State, only};
use crate::id::{ActId, Digest};
use crate::project::SceneName;
use crate::trust::PublicKey;

/// After this many, a change can only be decided, abandoned or rebased.
pub const MAX_ATTEMPTS: usize = 20;

/// Who did one thing, where and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Deed {
    pub act: ActId,
    pub time: Time,
    pub actor: NonEmpty,
    pub branch: NonEmpty,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git: Option<Git>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signer: Option<PublicKey>,
}

/// All that has happened to a request since it was frozen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Change {
    /// Its start. That act's id is the change's.
    pub started: Deed,
    pub title: Title,
    pub stream: NonEmpty,
    /// Its latest act.
    pub revision: ActId,
    /// Oldest first.
    pub attempts: Vec<Attempt>,
    /// Oldest first.
    pub reviews: Vec<Review>,
    pub activations: Vec<Deed>,
    pub restorations: Vec<Deed>,
    pub governance: Vec<Governance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub landing: Option<Landing>,
    /// The change that last repeated its request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rebased_as: Option<ActId>,
}

/// A check of every scene that was put up for review.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Attempt {
    pub by: Deed,
    pub status: Status,
    pub statuses: BTreeMap<SceneName, Status>,
    pub report: Digest,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coordination: Option<Coordination>,
}

/// A person's decision, and the attempt that it is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Review {
    pub by: Deed,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<ActId>,
    pub decision: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<Message>,
}

/// The act that made a change's accepted captures the baseline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Landing {
    pub by: Deed,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<ActId>,
}

/// It follows from the acts, and is never stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    Initial,
    ReviewRequired,
    CorrectionRequested,
    Accepted,
    Abandoned,
    Landed,
}

display_as_json!(Stage);

impl Change {
    /// That of the act that started it.
    pub fn id(&self) -> ActId {
        self.started.act
    }

    pub(crate) fn last_attempt(&self) -> Option<ActId> {
        self.attempts.last().map(|attempt| attempt.by.act)
    }

    /// The latest decision, unless an attempt has followed it.
    pub fn review(&self) -> Option<&Review> {
        self.reviews.last().filter(|review| review.attempt == self.last_attempt())
    }

    /// Whether its captures have become the baseline, by landing or by a separate approval.
    pub fn is_finished(&self) -> bool {
        self.landing.is_some() || self.governance.contains(&Governance::BaselineApproval)
    }

    /// Where its latest attempt, review or landing has left it.
    pub fn stage(&self) -> Stage {
        match self.review().map(|review| review.decision) {
            _ if self.landing.is_some() => Stage::Landed,
            Some(Verdict::Accepted) => Stage::Accepted,
            Some(Verdict::Abandoned) => Stage::Abandoned,
            Some(Verdict::CorrectionRequested) => Stage::CorrectionRequested,
            None if self.attempts.is_empty() => Stage::Initial,
            None => Stage::ReviewRequired,
        }
    }
}

impl State<'_> {
    /// The change that this act started.
    pub fn change(self, id: ActId) -> Option<Change> {
        self.read(&format!("change/{id}"))
    }

    /// Oldest first.
    pub fn changes(self) -> Vec<Change> {
        let mut all: Vec<Change> = self.all("change/");
        all.sort_by_key(|change| change.started.time);
        all
    }

    /// Whether any branch has one. It saves asking git for the branch.
    pub fn has_changes(self) -> bool {
        self.read("changes").unwrap_or(false)
    }

    /// What the change froze when it was started.
    pub fn request(self, change: &Change) -> StartBody {
        self.read(&format!("request/{}", change.id())).expect("a change is kept with its request")
    }

    /// The newest revision of each of the change's workflow manifests.
    pub fn manifests(self, change: &Change) -> Manifests {
        self.read(&format!("manifests/{}", change.id())).unwrap_or_default()
    }

    /// The branch's activations that have not been restored, with the one in force last.
    fn activations(self, branch: &NonEmpty) -> Vec<ActId> {
        self.read(&format!("active/{branch}")).unwrap_or_default()
    }

    /// The change whose scope a branch's checks use. Finishing ends that, and brings back none that it displaced.
    pub fn active(self, branch: &NonEmpty) -> Option<Change> {
        self.change(*self.activations(branch).last()?).filter(|change| !change.is_finished())
    }

    /// The change that was last started or activated on a branch.
    pub fn latest(self, branch: &NonEmpty) -> Option<Change> {
        self.change(self.read(&format!("latest/{branch}"))?)
    }

    /// The change whose id starts with `typed`, or else this branch's. `ID@ACT` demands that `ACT` is still its latest.
    pub fn find_change(self, typed: Option<&str>, branch: &NonEmpty) -> Result<Change, Refusal> {
        if let Some((id, seen)) = typed.and_then(|typed| typed.split_once('@')) {
            let is_as_seen = |change: &Change| seen.len() >= 4 && change.revision.to_string().starts_with(seen);
            let moved = || Rule::WorkflowSuperseded.because("someone has acted on this change since you looked");
            return Some(self.find_change(Some(id), branch)?).filter(is_as_seen).ok_or_else(moved);
        }
        match typed {
            Some(typed) => {
                only("change", typed, if typed.len() < 4 { Vec::new() } else { self.all(&format!("change/{typed}")) })
            }
            None => (self.active(branch).or_else(|| self.latest(branch)))
                .ok_or_else(|| Rule::ChangeNotFound.because(format!("branch {branch} has no change"))),
        }
    }
}

impl Fold<'_, '_> {
    fn deed(&self) -> Deed {
        let act = self.act;
        Deed {
            act: self.id,
            time: act.time,
            actor: act.actor.clone(),
            branch: act.branch.clone(),
            git: act.git.clone(),
            signer: self.signer.cloned(),
        }
    }

    pub(crate) fn start(&mut self, body: &StartBody) {
        let id = self.id;
        let change = Change {
            started: self.deed(),
            title: body.title.clone(),
            stream: self.act.stream.clone(),
            revision: id,
            attempts: Vec::new(),
            reviews: Vec::new(),
            activations: Vec::new(),
            restorations: Vec::new(),
            governance: Vec::new(),
            landing: None,
            rebased_as: None,
        };
        if let Some(earlier) = body.rebases.and_then(|earlier| self.state().change(earlier)) {
            self.put(format!("change/{}", earlier.id()), Change { rebased_as: Some(id), ..earlier });
        }
        self.put("changes".into(), true);
        self.put(format!("change/{id}"), change);
        self.put(format!("request/{id}"), body.clone());
        self.put(format!("manifests/{id}"), body.manifests.clone());
        self.put(format!("latest/{}", self.act.branch), id);
    }

    pub(crate) fn step(&mut self, body: &StepBody) {
        let (Some(mut change), by, branch) = (self.state().change(body.change), self.deed(), &self.act.branch) else {
            return;
        };
        let mut stack = self.state().activations(branch);
        match body.step.clone() {
            Move::Activate { replaces } => {
                stack.retain(|_| replaces.is_some());
                self.put(format!("active/{branch}"), [stack, vec![body.change]].concat());
                self.put(format!("latest/{branch}"), body.change);
                change.activations.push(by);
            }
            Move::Restore {} => {
                stack.pop();
                self.put(format!("active/{branch}"), stack);
                change.restorations.push(by);
            }
            Move::Attempt { check, coordination } => {
                self.check(&check, true);
                let statuses = check.scenes.iter().map(|(name, scene)| (name.clone(), scene.status)).collect();
                change.attempts.push(Attempt {
                    by,
                    status: check.status,
                    statuses,
                    report: check.report,
                    coordination,
                });
            }
            Move::Review { attempt, decision, message } => {
                change.reviews.push(Review { by, attempt, decision, message })
            }
            Move::Land { approval } => change.landing = Some(Landing { by, approval }),
            Move::Govern { kind, .. } => change.governance.push(kind),
        }
        change.revision = self.id;
        self.put(format!("change/{}", body.change), change);
        self.put(format!("manifests/{}", body.change), body.manifests.clone());
    }
}
