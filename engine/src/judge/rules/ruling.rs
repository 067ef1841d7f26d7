//! The rules applied to one scene: how each clause in force comes out, and what none of them excuses.

use super::{Actual, Residue, Spot, rule_of};
use crate::judge::diff::{NodeChange, SceneDiff};
use crate::model::clause::Purpose;
use crate::model::contract::{Accounting, BaselineContract, ChangeClause, ChangeContract, Clause};
use crate::model::status::{ClauseStatus, Verdict};
use crate::model::target::TargetName;

pub(crate) struct Ruling<'a> {
    /// The baseline's clauses that are not superseded, and then the change's.
    pub clauses: Vec<ClauseRuling<'a>>,
    /// The ids of the baseline's clauses that the change sets aside.
    pub superseded: Vec<&'a str>,
    /// The targets of which nothing is known any more.
    pub lost_targets: Vec<&'a TargetName>,
    pub unexpected: Residue<'a>,
    /// What no clause excuses, and another platform may have done. It asks for a person's look.
    pub undecided: Residue<'a>,
    pub verdict: Verdict,
}

pub(crate) struct ClauseRuling<'a> {
    pub clause: Clause<'a>,
    pub status: ClauseStatus,
    /// Whether it passes only because another platform keeps it from being decided.
    pub is_undecided: bool,
    /// What was found, or why nothing could be.
    pub actual: Actual,
    pub spot: Option<Spot>,
    /// The ids of the clauses that cannot hold together.
    pub conflicting: Vec<&'a str>,
}

impl<'a> Ruling<'a> {
    /// `PASS` only if every clause passes, no target was lost and every difference is excused.
    pub fn new(
        baseline: &'a BaselineContract,
        change: &'a ChangeContract,
        diff: SceneDiff<'a>,
        accounting: Accounting,
    ) -> Self {
        let in_force = InForce::new(baseline, change);
        let mut ruling = Self {
            clauses: in_force.active.iter().map(|&clause| in_force.judge(clause, diff)).collect(),
            superseded: in_force.superseded,
            lost_targets: Vec::new(),
            unexpected: Residue::default(),
            undecided: Residue::default(),
            verdict: Verdict::Fail,
        };
        if diff.comparison.comparability.is_incomparable() {
            return ruling;
        }
        let may_excuse = |clause: &Clause| accounting == Accounting::AllClauses || !clause.is_baseline();
        ruling.unexpected = Residue::of(in_force.active.into_iter().filter(may_excuse).map(Clause::primitive), diff);
        ruling.undecided = ruling.unexpected.take_undecided(diff);
        ruling.lost_targets = diff.lost_targets().collect();
        let all_hold = ruling.clauses.iter().all(|clause| clause.status == ClauseStatus::Pass);
        if all_hold && ruling.lost_targets.is_empty() && ruling.unexpected.is_empty() {
            ruling.verdict = Verdict::Pass;
        }
        ruling
    }

    /// The changes that are covered by clauses which hold.
    pub fn excused(&self, diff: SceneDiff<'a>) -> Vec<&'a NodeChange> {
        let holding = self.clauses.iter().filter(|it| it.status == ClauseStatus::Pass && !it.clause.is_baseline());
        let holding: Vec<_> = holding.map(|ruling| ruling.clause.primitive()).collect();
        let Some(page) = diff.page.filter(|_| !holding.is_empty()) else { return Vec::new() };
        let mut open = Residue::of(holding, diff).changes.into_iter().peekable();
        page.changes.iter().filter(|change| open.next_if(|next| std::ptr::eq(*next, *change)).is_none()).collect()
    }
}

struct InForce<'a> {
    active: Vec<Clause<'a>>,
    superseded: Vec<&'a str>,
}

struct Conflict<'a> {
    reason: String,
    ids: Vec<&'a str>,
}

impl<'a> InForce<'a> {
    fn new(baseline: &'a BaselineContract, change: &'a ChangeContract) -> Self {
        let mut superseded = Vec::new();
        for id in change.clauses.iter().flat_map(ChangeClause::supersedes) {
            if !superseded.contains(&id) && baseline.clauses.iter().any(|clause| clause.clause_id.as_str() == id) {
                superseded.push(id);
            }
        }
        let kept = baseline.clauses.iter().map(Clause::Baseline).filter(|clause| !superseded.contains(&clause.id()));
        Self { active: kept.chain(change.clauses.iter().map(Clause::Change)).collect(), superseded }
    }

    fn judge(&self, clause: Clause<'a>, diff: SceneDiff) -> ClauseRuling<'a> {
        let ruling = |status, actual| ClauseRuling {
            clause,
            status,
            is_undecided: false,
            actual,
            spot: None,
            conflicting: Vec::new(),
        };
        let comparability = &diff.comparison.comparability;
        if comparability.is_incomparable() {
            let reason = format!("the observations cannot be compared: {}", comparability.obstacles());
            return ruling(ClauseStatus::Unavailable, Actual::Words(reason));
        }
        if let Some(conflict) = self.unknown_superseded(clause).or_else(|| self.contradiction(clause)) {
            let actual = Actual::Words(conflict.reason);
            return ClauseRuling { conflicting: conflict.ids, ..ruling(ClauseStatus::Conflict, actual) };
        }
        match rule_of(clause.primitive(), diff.page).judge(Purpose::of(clause), diff) {
            Ok(finding) if finding.holds => {
                ClauseRuling { is_undecided: finding.is_undecided, ..ruling(ClauseStatus::Pass, finding.actual) }
            }
            Ok(finding) => ClauseRuling { spot: finding.spot, ..ruling(ClauseStatus::Fail, finding.actual) },
            Err(reason) => ruling(ClauseStatus::Unavailable, Actual::Words(reason)),
        }
    }

    fn unknown_superseded(&self, clause: Clause<'a>) -> Option<Conflict<'a>> {
        let Clause::Change(change) = clause else { return None };
        let unknown: Vec<_> = change.supersedes().filter(|id| !self.superseded.contains(id)).collect();
        if unknown.is_empty() {
            return None;
        }
        let reason = format!("it supersedes what the baseline contract does not have: {}", unknown.join(", "));
        Some(Conflict { reason, ids: [vec![clause.id()], unknown].concat() })
    }

    fn contradiction(&self, clause: Clause<'a>) -> Option<Conflict<'a>> {
        let same_contract = |other: &Clause| other.is_baseline() == clause.is_baseline();
        let across = |other: &&Clause| !same_contract(other) && clause.primitive().contradicts(other.primitive());
        let within = |other: &&Clause| same_contract(other) && clause.primitive().opposes(other.primitive());
        let other = self.active.iter().find(across).or_else(|| self.active.iter().find(within))?;
        let in_order = self.active.iter().map(|active| active.id()).filter(|id| [clause.id(), other.id()].contains(id));
        let reason = format!("it contradicts clause {} ({})", other.id(), other.primitive());
        Some(Conflict { reason, ids: in_order.collect() })
    }
}
