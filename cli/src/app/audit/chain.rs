//! Judging a chain entry by entry. `verify`, `import` and `sync` all do it with this.

use std::collections::HashSet;
use std::fmt;

use observer_engine::history::change::Rederived;
use observer_engine::history::trust::PublicKey;
use observer_engine::history::{Body, Kind, Refusal, admit, admit_signer, evolve};
use observer_engine::model::blob::Blobs;
use observer_engine::model::bounded::counted;
use observer_engine::model::id::{ActId, Digest};
use observer_engine::model::status::Rule;
use observer_store::{Checkpoint, Entry, Hash, Head, require_touch};
use rayon::prelude::*;

use super::rederive::{ATTEMPTS_AT_ONCE, JudgedAttempt, WaitingAttempt, judge_again};
use super::verification::{Anchors, Finding, Level, Standing, Verification};
use crate::app::log::{HalfId, Projections, Recorded, Unverified, half_of};
use crate::app::project::Result;

const FRAMES_AT_ONCE: usize = 256;

pub(crate) struct Audit<'a> {
    pub projections: Projections,
    head: Head,
    seen: HashSet<HalfId>,
    findings: Vec<Finding>,
    waiting: Vec<WaitingAttempt>,
    /// Whether all attempts wait for the end, when the caller says which of them to judge again.
    defers: bool,
    /// Those that the caller left out.
    passed_over: Vec<ActId>,
    /// The attempts that were not confirmed. A later redaction may explain that, so they wait for the end.
    doubted: Vec<JudgedAttempt>,
    /// The statuses that can be neither proved nor disproved, each with its attempt.
    not_established: Vec<(ActId, String)>,
    redactions: Vec<String>,
    /// The hardware signatures without a touch, each with its key. A later revocation may excuse them.
    untouched: Vec<(PublicKey, String)>,
    /// Without them, no attempt is judged again.
    blobs: Option<&'a (dyn Blobs + Sync)>,
    anchors: &'a Anchors,
    at_checkpoint: Option<AtCheckpoint>,
    tally: Tally,
}

/// What the chain had at the entry that the checkpoint names.
#[derive(Clone, Copy)]
struct AtCheckpoint {
    hash: Hash,
    trusted_its_signer: bool,
}

/// All that can be learnt of an entry without those before it.
pub(crate) struct Parsed {
    head: Head,
    pub act: Result<Unverified, String>,
}

impl From<Entry> for Parsed {
    fn from(entry: Entry) -> Self {
        Self { head: entry.head(), act: Recorded::unverified(entry) }
    }
}

#[derive(Default)]
struct Tally {
    attempts: usize,
    signatures: usize,
    decisions: usize,
    /// Decisions that a trusted key vouches for.
    vouched: usize,
    imported: usize,
}

/// What a level rests on, or else why it cannot be established.
type Basis = Result<String, String>;

impl<'a> Audit<'a> {
    pub fn new(blobs: Option<&'a (dyn Blobs + Sync)>, anchors: &'a Anchors) -> Self {
        Self {
            projections: Projections::default(),
            head: Head::EMPTY,
            seen: HashSet::new(),
            findings: Vec::new(),
            waiting: Vec::new(),
            defers: false,
            passed_over: Vec::new(),
            untouched: Vec::new(),
            doubted: Vec::new(),
            not_established: Vec::new(),
            redactions: Vec::new(),
            blobs,
            anchors,
            at_checkpoint: None,
            tally: Tally::default(),
        }
    }

    /// No attempt is judged again before [`Self::keep_attempts`] has said which.
    pub fn deferring(blobs: &'a (dyn Blobs + Sync), anchors: &'a Anchors) -> Self {
        Self { defers: true, ..Self::new(Some(blobs), anchors) }
    }

    /// Leaves the other attempts unconfirmed, and gives the blobs that judging these takes. Each is given by the number
    /// of its entry and by its id.
    pub fn keep_attempts(&mut self, is_wanted: impl Fn(u64, ActId) -> bool) -> Vec<Digest> {
        let others = self.waiting.extract_if(.., |attempt| !is_wanted(attempt.seq, attempt.id));
        self.passed_over.extend(others.map(|attempt| attempt.id));
        self.waiting.iter().flat_map(|attempt| attempt.rederivation.evidence()).collect()
    }

    /// Goes on from the projections of some acts that have been judged before.
    pub fn resume(&mut self, projections: Projections, ids: impl Iterator<Item = HalfId>) {
        self.projections = projections;
        self.seen = ids.collect();
    }

    pub fn has_seen(&self, id: ActId) -> bool {
        self.seen.contains(&half_of(id))
    }

    /// All that is wrong with the entries so far.
    pub fn findings(&mut self) -> &[Finding] {
        self.settle_attempts();
        self.settle_touches();
        &self.findings
    }

    fn judge_touch(&mut self, Recorded { seq, act, signature, signer, .. }: &Recorded) {
        let (Err(problem), Some(key)) = (require_touch(signature), signer) else { return };
        let problem = format!("entry {seq}: {problem}");
        // Otherwise an untouched key could name a new admin, who could then revoke it.
        if matches!(act.body, Body::Trust(_)) {
            self.add_finding(Level::Signed, problem);
        } else {
            self.untouched.push((key.clone(), problem));
        }
    }

    /// An act cannot be taken back. So once an admin has revoked its key, a missing touch no longer spoils the log.
    fn settle_touches(&mut self) {
        let revoked = self.projections.state().trust().revoked;
        for (key, problem) in std::mem::take(&mut self.untouched) {
            if !revoked.contains(&key) {
                self.add_finding(Level::Signed, format!("{problem}; an admin must revoke {}", key.fingerprint()));
            }
        }
    }

    pub fn add_finding(&mut self, level: Level, message: impl fmt::Display) {
        self.findings.push(Finding { level, message: message.to_string() });
    }

    /// Moves on to this entry without judging an act.
    pub fn advance_to(&mut self, head: Head) {
        self.head = head;
        if let Some((checkpoint, signer)) = &self.anchors.checkpoint
            && checkpoint.head.seq == head.seq
        {
            let signers = self.projections.state().trust().signers;
            let trusted_its_signer = signer.as_ref().is_some_and(|key| signers.contains_key(key));
            self.at_checkpoint = Some(AtCheckpoint { hash: head.hash, trusted_its_signer });
        }
    }

    /// Judges an entry whose header has been checked, and gives its act if that can be read.
    ///
    /// Unless the acts that it rests on are `all_present`, only its signer is judged.
    pub fn entry(&mut self, Parsed { head, act }: Parsed, all_present: bool) -> Option<Recorded> {
        let recorded = match act {
            Ok(Unverified { recorded, forgery }) => {
                match forgery {
                    Some(problem) => self.add_finding(Level::Signed, problem),
                    None => self.judge_touch(&recorded),
                }
                self.judge_act(&recorded, all_present);
                Some(recorded)
            }
            Err(problem) => {
                self.add_finding(Level::Intact, problem);
                None
            }
        };
        self.advance_to(head);
        recorded
    }

    /// Judges these frames in order, and hands the acts of each to `take`. They are parsed on every core.
    pub fn frames(&mut self, frames: impl IntoIterator<Item = Vec<Entry>>, mut take: impl FnMut(Vec<Recorded>)) {
        let mut frames = frames.into_iter().peekable();
        while frames.peek().is_some() {
            let some: Vec<_> = frames.by_ref().take(FRAMES_AT_ONCE).collect();
            let parse = |frame: Vec<Entry>| frame.into_par_iter().map(Parsed::from).collect::<Vec<_>>();
            for frame in some.into_par_iter().map(parse).collect::<Vec<_>>() {
                take(frame.into_iter().filter_map(|parsed| self.entry(parsed, true)).collect());
            }
        }
    }

    /// Folds in an act that has been judged before.
    pub fn assume(&mut self, recorded: &Recorded) {
        self.seen.insert(half_of(recorded.id));
        evolve(&mut self.projections, recorded.id, &recorded.act, recorded.signer.as_ref());
    }

    fn judge_act(&mut self, recorded: &Recorded, all_present: bool) {
        let Recorded { seq, id, act, signer, .. } = recorded;
        let place = || format!("entry {seq} ({} {})", act.kind, id.short());
        if self.has_seen(*id) {
            self.add_finding(Level::Intact, format!("entry {seq} repeats act {}", id.short()));
            return;
        }
        if all_present && let Some(unknown) = act.uses.iter().find(|used| !self.has_seen(**used)) {
            let problem = format!("{} rests on act {}, which is not in the log before it", place(), unknown.short());
            self.add_finding(Level::Intact, problem);
            return;
        }

        let state = self.projections.state();
        let admitted =
            if all_present { admit(state, act, signer.as_ref()) } else { admit_signer(state, act, signer.as_ref()) };
        let failed_level = admitted.as_ref().err().map(level_of);
        let is_sound = failed_level != Some(Level::Intact);
        if is_sound
            && all_present
            && self.blobs.is_some()
            && let Some(rederivation) = act.rederivation(state)
        {
            self.waiting.push(WaitingAttempt { seq: *seq, id: *id, place: place(), rederivation });
        }
        if act.kind == Kind::Redact {
            self.redactions.push(format!("{}, by {}: {}", place(), act.actor, act.body.summary()));
        }
        let decides = act.body.decides(act.kind);
        let is_vouched_for = signer.is_some() && admitted.is_ok() && state.trust().root.is_some();
        self.tally.attempts += usize::from(act.kind == Kind::Attempt);
        self.tally.signatures += usize::from(signer.is_some());
        self.tally.decisions += usize::from(decides);
        self.tally.vouched += usize::from(decides && is_vouched_for);
        self.tally.imported += usize::from(act.imported);

        if self.waiting.len() == ATTEMPTS_AT_ONCE && !self.defers {
            self.judge_waiting_attempts();
        }
        if let Err(refusal) = &admitted {
            self.add_finding(level_of(refusal), format!("{} breaks a rule: {refusal}", place()));
        }
        // An act with the wrong signer is followed, so that it is one finding and not many. It must not confer trust.
        if admitted.is_ok() || (is_sound && !matches!(act.body, Body::Trust(_))) {
            self.assume(recorded);
        }
    }

    fn judge_waiting_attempts(&mut self) {
        let Some(blobs) = self.blobs else { return };
        let judged = judge_again(std::mem::take(&mut self.waiting), blobs);
        self.doubted.extend(judged.into_iter().filter(|attempt| attempt.rederived != Rederived::default()));
    }

    fn settle_attempts(&mut self) {
        self.judge_waiting_attempts();
        let withdrawn = self.projections.state().withdrawn();
        for JudgedAttempt { id, place, rederived, lacking } in std::mem::take(&mut self.doubted) {
            if !lacking.is_empty() && lacking.is_subset(&withdrawn) {
                self.not_established
                    .push((id, format!("{place} cannot be judged again, as its evidence was withdrawn")));
                continue;
            }
            for problem in rederived.disagreements {
                self.add_finding(Level::ReDerived, format!("{place}: {problem}"));
            }
            self.not_established.extend(rederived.not_established.iter().map(|it| (id, format!("{place}: {it}"))));
        }
    }

    /// Completes `result` with each level and every finding. No level holds unless the chain was read `to_its_end`.
    pub fn conclude(&mut self, mut result: Verification, to_its_end: bool) -> Verification {
        self.settle_attempts();
        self.settle_touches();
        let bases = [
            (Level::Intact, Ok("the chain, the acts and the evidence agree".into())),
            (Level::ReDerived, self.rederived()),
            (Level::Signed, self.signed()),
            (Level::Trusted, self.trusted()),
            (Level::Anchored, self.anchored()),
        ];
        for (level, basis) in bases {
            let findings = self.findings.iter().filter(|finding| finding.level == level).count();
            let (standing, detail) = if findings > 0 {
                (Standing::Failed, counted(findings, "finding"))
            } else if !to_its_end {
                (Standing::NotEstablished, "the log cannot be read to its end".into())
            } else {
                match basis {
                    Ok(basis) => (Standing::Ok, basis),
                    Err(reason) => (Standing::NotEstablished, reason),
                }
            };
            result.levels.insert(level, standing);
            result.details.insert(level, detail);
        }
        if self.tally.imported > 0 {
            let acts = counted(self.tally.imported, "act");
            result.notes.push(format!("{acts} imported from another tool, and not witnessed by this one"));
        }
        result.notes.append(&mut self.redactions);
        for (attempt, note) in std::mem::take(&mut self.not_established) {
            result.unconfirmed.push(attempt);
            result.notes.push(note);
        }
        result.unconfirmed.append(&mut self.passed_over);
        result.findings = std::mem::take(&mut self.findings);
        result.seq = self.head.seq;
        result.hash = self.head.hash.to_string();
        result
    }

    fn rederived(&self) -> Basis {
        if self.blobs.is_none() {
            return Err("run `verify` without `--quick`".into());
        }
        if !self.not_established.is_empty() {
            let verdicts = counted(self.not_established.len(), "verdict");
            return Err(format!("{verdicts} could not be confirmed; see the notes"));
        }
        Ok(format!("{} judged again from the evidence", counted(self.tally.attempts, "attempt")))
    }

    fn signed(&self) -> Basis {
        match self.tally.signatures {
            0 => Err("no act is signed".into()),
            signatures => Ok(counted(signatures, "valid signature")),
        }
    }

    fn trusted(&mut self) -> Basis {
        let wanted = self.anchors.trust_root.as_ref().ok_or("give `--trust-root`, the first admin's public key")?;
        let problem = match self.projections.state().trust().root {
            Some(root) if root == *wanted => {
                let Tally { vouched, decisions, .. } = self.tally;
                return Ok(format!(
                    "a trusted key signed {vouched} of the {decisions} approvals, acceptances and landings"
                ));
            }
            Some(root) => {
                format!("the signers descend from {}, and not from {}", root.fingerprint(), wanted.fingerprint())
            }
            None => "the log has no list of signers".into(),
        };
        self.add_finding(Level::Trusted, &problem);
        Err(problem)
    }

    fn anchored(&mut self) -> Basis {
        let (Checkpoint { project, head, time }, signer) =
            self.anchors.checkpoint.as_ref().ok_or("give `--checkpoint`, made earlier and kept elsewhere")?;
        let is_of_another_project = self.projections.state().project().is_some_and(|own| own.as_str() != project);
        let problem = match self.at_checkpoint {
            _ if is_of_another_project => format!("the checkpoint is of project {project}"),
            None => format!("the log ends at entry {}, but had reached {} by {time}", self.head.seq, head.seq),
            Some(AtCheckpoint { hash, .. }) if hash != head.hash => {
                format!("entry {} has the hash {hash}, but had {} at {time}", head.seq, head.hash)
            }
            Some(AtCheckpoint { trusted_its_signer, .. }) => {
                let by = match signer {
                    Some(key) if trusted_its_signer => format!("signed by the trusted key {}", key.fingerprint()),
                    Some(key) => format!("signed by the unlisted key {}", key.fingerprint()),
                    None => "unsigned".into(),
                };
                return Ok(format!("up to entry {}, by a checkpoint of {time}, {by}", head.seq));
            }
        };
        self.add_finding(Level::Anchored, &problem);
        Err(problem)
    }
}

/// The level that an act fails if the rules refuse it for this reason.
fn level_of(refusal: &Refusal) -> Level {
    match refusal {
        Refusal::Rule(Rule::SignatureRequired | Rule::ActorMismatch, _) => Level::Signed,
        Refusal::Rule(
            Rule::UntrustedSigner
            | Rule::RoleRequired
            | Rule::SeparateReviewer
            | Rule::ChangeRequired
            | Rule::TrustRewritten,
            _,
        ) => Level::Trusted,
        _ => Level::Intact,
    }
}
