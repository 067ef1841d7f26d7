//! Holding each line of the lock file, and the config, against the base and the log's approvals.

use std::collections::{BTreeMap, BTreeSet};

use super::remarks::Decisions;
use super::signoff::{Age, meets_policy};
use crate::history::change::Situation;
use crate::history::state::{Approval, Signoff, State};
use crate::model::bounded::listed;
use crate::model::id::ActId;
use crate::model::name::SceneName;
use crate::model::project::{LOCK_FILE, Lock};

/// The lock file on the branch that the working copy is to be merged into. Before a project's first merge it has none.
#[derive(Clone, Debug, Default)]
pub struct BaseLocks {
    /// As it is now.
    pub tip: Option<Lock>,
    /// As it was where the two branches part. A line that differs from this one is the working copy's own doing.
    pub fork: Option<Lock>,
}

/// All that the gate knows before anything is captured.
pub struct Gate<'a> {
    pub state: State<'a>,
    pub now: Situation<'a>,
    pub base: &'a BaseLocks,
    /// The acts that only this clone has.
    pub unshared: &'a BTreeSet<ActId>,
    /// The attempts whose status has not been derived again.
    pub unconfirmed: &'a [ActId],
}

/// What keeps scenes from passing, however their pages look, and what a reader should know.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ruling {
    /// Each says what to do. A scene that has left the config may be among them.
    pub objections: BTreeMap<SceneName, String>,
    pub remarks: Vec<String>,
}

const APPROVE_AGAIN: &str = "have the scene approved as the policy demands";

impl Gate<'_> {
    /// The base's lock files must be [backed](Lock::is_backed_by) by the log.
    pub fn rule(&self) -> Ruling {
        let mut objections = BTreeMap::new();
        let mut decisions = Decisions::default();
        let Situation { config, lock, .. } = self.now;
        let of_base = self.base.fork.iter().flat_map(|lock| lock.baselines.keys());
        for scene in BTreeSet::from_iter(config.scenes.keys().chain(of_base)) {
            let new_signoffs = match lock.baselines.get(scene) {
                Some(act) => self.line(scene, *act),
                None if config.scenes.contains_key(scene) => {
                    Err(format!("it has no approved baseline; {APPROVE_AGAIN}"))
                }
                None => self.retirement(scene).map(|signoff| vec![signoff]),
            };
            match new_signoffs.and_then(|new| self.keeps_trust_line().map(|()| new)) {
                Ok(new) => decisions.add(scene, new, lock.baselines.contains_key(scene)),
                Err(objection) => _ = objections.insert(scene.clone(), objection),
            }
        }
        let mut remarks = decisions.in_words(self.state);
        remarks.extend(self.limits());
        Ruling { objections, remarks }
    }

    fn base_approval(&self, scene: &SceneName) -> Option<Approval> {
        self.state.approval(*self.base.fork.as_ref()?.baselines.get(scene)?, scene)
    }

    /// The approvals that the line has gained since the base, newest first.
    fn line(&self, scene: &SceneName, act: ActId) -> Result<Vec<Signoff>, String> {
        // The check itself says that an approval is unknown, or that its scene has left the config.
        let (Some(approval), Some(config)) = (self.state.approval(act, scene), self.now.config.scenes.get(scene))
        else {
            return Ok(Vec::new());
        };
        let approved = &approval.captured.capture.config;
        let whole_page = self.now.config.sees_whole_page();
        let keys = config.following(approved, whole_page).drift(approved);
        if !whole_page && !keys.is_empty() {
            return Err(format!("its config has changed since it was approved ({}); {APPROVE_AGAIN}", listed(keys)));
        }
        if !self.now.configured.is_approved_with(&approval) {
            return Err(format!(
                "the `acceptance` block is not the one that was approved; undo that, or {APPROVE_AGAIN}"
            ));
        }
        let base = self.base_approval(scene);
        let is_merged = base.as_ref().is_some_and(|base| base.act == act);
        if is_merged || self.base.fork.is_none() {
            let age = if is_merged { Age::Merged } else { Age::New };
            self.judge(&approval.signoff(), age, approval.supersedes.is_none())?;
            return Ok(Vec::new());
        }
        self.steps_forward(scene, approval, base.as_ref())
    }

    /// A landing vouches for one step, and so rests on what it replaced. A plain approval vouches for the whole page.
    fn steps_forward(
        &self,
        scene: &SceneName,
        newest: Approval,
        base: Option<&Approval>,
    ) -> Result<Vec<Signoff>, String> {
        let not_forward = || {
            format!(
                "{LOCK_FILE} names an approval that does not follow from the base's; take the base's lock file, and \
                 run `change rebase` for your change. To go back to an earlier look, start a change for that"
            )
        };
        let mut steps = Vec::new();
        let mut approval = newest;
        if base.is_none() && self.state.retirements(scene).iter().any(|retirement| retirement.time > approval.time) {
            return Err(format!("its approval is from before the scene was dropped; {APPROVE_AGAIN}"));
        }
        loop {
            steps.push(approval.signoff());
            let earlier = approval.supersedes.and_then(|act| self.state.approval(act, scene));
            let follows_base = approval.supersedes == base.map(|base| base.act);
            if !follows_base && base.is_some_and(|base| approval.time <= base.time) {
                return Err(not_forward());
            }
            self.judge(&approval.signoff(), Age::New, false)?;
            if approval.change.is_none() {
                return Ok(steps);
            }
            if earlier.as_ref().is_some_and(|earlier| earlier.acceptance != approval.acceptance) {
                return Err(format!("a change cannot alter the `acceptance` block; undo that, or {APPROVE_AGAIN}"));
            }
            match earlier {
                _ if follows_base => return Ok(steps),
                Some(earlier) => approval = earlier,
                None => return Err(not_forward()),
            }
        }
    }

    /// The act that dropped a scene which the base has.
    fn retirement(&self, scene: &SceneName) -> Result<Signoff, String> {
        let since = self.base_approval(scene).map(|approval| approval.time);
        let mut outcome = Err("the base has this scene, and no approval has retired it; restore it, or drop it with \
                               `change start --drop-page`"
            .to_owned());
        for signoff in self.state.retirements(scene).into_iter().filter(|signoff| Some(signoff.time) >= since) {
            outcome = outcome.or_else(|_| self.judge(&signoff, Age::New, false).map(|()| signoff));
        }
        outcome
    }

    fn judge(&self, signoff: &Signoff, age: Age, is_first: bool) -> Result<(), String> {
        let approval = format!("approval {}, by {},", signoff.act.short(), signoff.actor);
        meets_policy(self.state, signoff, age, is_first)
            .map_err(|fault| format!("{approval} {fault}; {APPROVE_AGAIN}"))?;
        if self.unshared.contains(&signoff.act) {
            return Err(format!("{approval} is not published; run `sync`"));
        }
        let attempt = signoff.change.and_then(|id| self.state.change(id)?.last_attempt());
        if age == Age::New && attempt.is_some_and(|attempt| self.unconfirmed.contains(&attempt)) {
            return Err(format!("{approval} lands an attempt that cannot be judged again; {APPROVE_AGAIN}"));
        }
        match self.left_out_of(signoff).filter(|_| age == Age::New) {
            Some(scene) => {
                Err(format!("{approval} lands a change that is also about {scene}; take all of it, or none"))
            }
            None => Ok(()),
        }
    }

    /// A scene in which the lock file is behind this landing. The reviewer accepted the change as a whole.
    fn left_out_of(&self, landing: &Signoff) -> Option<SceneName> {
        let request = self.state.request(&self.state.change(landing.change?)?);
        let is_kept_up = |scene: &SceneName| match self.now.lock.baselines.get(scene) {
            Some(act) => self.state.approval(*act, scene).is_none_or(|approval| approval.time >= landing.time),
            None => self.state.retirements(scene).iter().any(|retirement| retirement.time >= landing.time),
        };
        let landed = request.configs().into_keys().filter(|scene| self.state.approval(landing.act, scene).is_some());
        landed.chain(request.dropped_scenes.keys()).find(|scene| !is_kept_up(scene)).cloned()
    }

    fn keeps_trust_line(&self) -> Result<(), String> {
        let acts = self.state.trust().acts;
        let place = |lock: &Lock| acts.iter().position(|act| Some(*act) == lock.trust);
        if self.base.fork.as_ref().is_some_and(|base| place(base) > place(self.now.lock)) {
            return Err(format!("the line `trust` of {LOCK_FILE} is older than the base's, or gone; restore it"));
        }
        Ok(())
    }

    /// What a pass does not say in this project.
    fn limits(&self) -> Vec<String> {
        let trust = self.state.trust();
        let mut limits = Vec::new();
        if !trust.policy.demands_signatures() {
            limits.push("no signature is demanded, so anyone can approve or accept; see `trust policy`".into());
        }
        if self.base.tip.as_ref().is_some_and(|base| base.trust != trust.last_change) {
            limits.push(format!(
                "the base's {LOCK_FILE} does not name the newest `trust` act yet, so its loss would go unnoticed"
            ));
        }
        let is_loosened = |scene: &&SceneName| {
            let approval = self.now.lock.baselines.get(*scene).and_then(|act| self.state.approval(*act, scene));
            self.now.configured.has_contracts_for(scene, approval.as_ref())
        };
        let loosened = listed(self.now.config.scenes.keys().filter(is_loosened));
        if !loosened.is_empty() {
            limits.push(format!(
                "the contracts of the `acceptance` block say how {loosened} may differ from the baseline"
            ));
        }
        limits
    }
}
