//! The changes, and which one is active on each branch.

use super::captures::Captured;
use super::change_record::{Attempt, Change, Deed, Landing, Review};
use super::fold::Fold;
use super::reader::State;
use crate::history::act::{Manifests, Move, StartBody, StepBody};
use crate::history::refusal::{Refusal, exactly_one};
use crate::model::bounded::NonEmpty;
use crate::model::id::ActId;
use crate::model::name::SceneName;
use crate::model::status::Rule;

/// The fewest digits that can stand for an act.
const MIN_DIGITS: usize = 4;

impl State<'_> {
    /// The change that this act started.
    pub fn change(self, id: ActId) -> Option<Change> {
        self.read(&format!("change/{id}"))
    }

    /// In the order of the log.
    pub fn changes(self) -> Vec<Change> {
        (0..self.change_count()).filter_map(|number| self.nth_change(number)).collect()
    }

    /// Whether any branch has one. It saves asking git for the branch.
    pub fn has_changes(self) -> bool {
        self.change_count() > 0
    }

    pub fn change_count(self) -> usize {
        self.read("changes").unwrap_or(0)
    }

    /// In the order of the log, counting from 0.
    pub fn nth_change(self, number: usize) -> Option<Change> {
        self.change(self.read(&format!("started/{number}"))?)
    }

    /// What the change froze when it was started, with every scene in `scenes`.
    pub fn request(self, change: &Change) -> StartBody {
        self.start_in_full(self.request_as_logged(change))
    }

    /// It is quicker to get, where the scenes that are `as_approved` do not matter.
    pub fn request_as_logged(self, change: &Change) -> StartBody {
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
        let Some(typed) = typed else {
            let own = self.active(branch).or_else(|| self.latest(branch));
            return own.ok_or_else(|| Rule::ChangeNotFound.because(format!("branch {branch} has no change")));
        };
        let Some((id, seen)) = typed.split_once('@') else { return self.change_starting_with(typed) };
        let change = self.change_starting_with(id)?;
        if seen.len() < MIN_DIGITS || !change.revision.to_string().starts_with(seen) {
            return Err(Rule::WorkflowSuperseded.because("someone has acted on this change since you looked"));
        }
        Ok(change)
    }

    fn change_starting_with(self, typed: &str) -> Result<Change, Refusal> {
        let found = if typed.len() < MIN_DIGITS { Vec::new() } else { self.all(&format!("change/{typed}")) };
        exactly_one("change", typed, found)
    }

    /// The capture of one scene in the change's latest attempt. An untouched scene has none.
    pub(crate) fn attempted_capture(self, change: &Change, scene: &SceneName) -> Option<Captured> {
        self.kept(change.last_attempt()?, scene)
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
            amended_as: None,
        };
        if let Some(earlier) = body.rebases.and_then(|earlier| self.state().change(earlier)) {
            self.put(format!("change/{}", earlier.id()), Change { rebased_as: Some(id), ..earlier });
        }
        if let Some(earlier) = body.amends.and_then(|earlier| self.state().change(earlier)) {
            self.put(format!("change/{}", earlier.id()), Change { amended_as: Some(id), ..earlier });
        }
        let count = self.state().change_count();
        self.put("changes".into(), count + 1);
        self.put(format!("started/{count}"), id);
        self.put(format!("change/{id}"), change);
        self.put(format!("request/{id}"), body.clone());
        self.put(format!("manifests/{id}"), body.manifests.clone());
        self.put(format!("latest/{}", self.act.branch), id);
    }

    pub(crate) fn step(&mut self, body: &StepBody) {
        let Some(mut change) = self.state().change(body.change) else { return };
        let by = self.deed();
        let branch = &self.act.branch;
        match body.step.clone() {
            Move::Activate { replaces } => {
                // Only a change that it displaces can come back.
                let mut stack = if replaces.is_some() { self.state().activations(branch) } else { Vec::new() };
                stack.push(body.change);
                self.put(format!("active/{branch}"), stack);
                self.put(format!("latest/{branch}"), body.change);
                change.activations.push(by);
            }
            Move::Restore {} => {
                let mut stack = self.state().activations(branch);
                stack.pop();
                self.put(format!("active/{branch}"), stack);
                change.restorations.push(by);
            }
            Move::Attempt { check, coordination } => {
                // Unlike those of a plain check, an attempt's captures are kept for good.
                let captures = self.check(&check).captures();
                self.keep(&captures);
                let statuses = check.statuses().into_iter().map(|(name, status)| (name.clone(), status)).collect();
                change.attempts.push(Attempt {
                    by,
                    status: check.status,
                    statuses,
                    report: check.report,
                    coordination,
                });
            }
            Move::Review { attempt, decision, message } => {
                change.reviews.push(Review { by, attempt, decision, message });
            }
            Move::Land { approval } => change.landing = Some(Landing { by, approval }),
            Move::Govern { kind, .. } => change.governance.push(kind),
        }
        change.revision = self.id;
        self.put(format!("change/{}", body.change), change);
        self.put(format!("manifests/{}", body.change), body.manifests.clone());
    }
}
