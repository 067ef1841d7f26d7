//! Judging a chain entry by entry. `verify`, `import` and `sync` all do it with this.

use std::collections::HashSet;
use std::fmt;

use observer_engine::blob::Blobs;
use observer_engine::bounded::counted;
use observer_engine::change::Rederivation;
use observer_engine::history::{Body, Kind, Refusal, Rule, admit, admit_signer, evolve};
use observer_engine::id::ActId;
use observer_engine::trust::PublicKey;
use observer_store::{Checkpoint, Entry, Hash, Head};
use rayon::prelude::*;
use serde::Serialize;

use super::Recorded;
use super::ledger::Projections;

/// One of the five things that a verification can establish, from the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Intact,
    ReDerived,
    Signed,
    Trusted,
    Anchored,
}

/// How one [`Level`] came out. Without the anchor that it needs, it is neither ok nor failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Ok,
    Failed,
    NotEstablished,
}

/// Something that makes a [`Level`] fail.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub level: Level,
    /// It names its place.
    pub message: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// What a log is held against. Both must come from somewhere that its keeper cannot write.
#[derive(Clone, Debug, Default)]
pub struct Anchors {
    /// The first admin's key.
    pub trust_root: Option<PublicKey>,
    /// With the key that signed it.
    pub checkpoint: Option<(Checkpoint, Option<PublicKey>)>,
}

/// So many attempts are judged side by side.
const ATTEMPTS_AT_ONCE: usize = 64;

pub(super) struct Audit<'a> {
    pub projections: Projections,
    pub head: Head,
    /// Half of each id, which is as hard to forge and lets a long log fit in memory.
    seen: HashSet<[u8; 16]>,
    findings: Vec<Finding>,
    /// Attempts that are yet to be judged again, each with its place.
    waiting: Vec<(String, Rederivation)>,
    /// The passes that today's rules would not give.
    outdated: Vec<String>,
    /// Without them, no attempt is judged again.
    blobs: Option<&'a (dyn Blobs + Sync)>,
    anchors: &'a Anchors,
    /// The hash of the entry that the checkpoint names, and whether its signer was trusted there.
    anchor: Option<(Hash, bool)>,
    tally: Tally,
}

/// All that can be learnt of an entry without those before it.
pub(super) struct Parsed {
    head: Head,
    /// With what is wrong with its signature.
    pub act: Result<(Recorded, Option<String>), String>,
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
    /// Decisions that no trusted key vouches for.
    unvouched: usize,
    imported: usize,
}

impl<'a> Audit<'a> {
    pub fn new(blobs: Option<&'a (dyn Blobs + Sync)>, anchors: &'a Anchors) -> Self {
        let (projections, seen, findings, waiting, outdated, tally) = Default::default();
        Self { projections, head: Head::EMPTY, seen, findings, waiting, outdated, blobs, anchors, anchor: None, tally }
    }

    pub fn has_seen(&self, id: ActId) -> bool {
        self.seen.contains(&half(id))
    }

    /// All that is wrong with the entries so far.
    pub fn findings(&mut self) -> &mut Vec<Finding> {
        let Some(blobs) = self.blobs else { return &mut self.findings };
        let judge = |(place, attempt): (String, Rederivation)| {
            (place, attempt.disagreements(blobs), attempt.outdated_passes(blobs))
        };
        for (place, problems, passes) in self.waiting.par_drain(..).map(judge).collect::<Vec<_>>() {
            problems.iter().for_each(|problem| self.find(Level::ReDerived, format!("{place}: {problem}")));
            self.outdated.extend(passes.iter().map(|pass| format!("{place}: {pass}")));
        }
        &mut self.findings
    }

    pub fn find(&mut self, level: Level, message: impl fmt::Display) {
        self.findings.push(Finding { level, message: message.to_string() });
    }

    /// Notes an entry whose act is not at hand.
    pub fn pass(&mut self, head: Head) {
        self.head = head;
        if let Some((_, signer)) =
            self.anchors.checkpoint.as_ref().filter(|(checkpoint, _)| checkpoint.head.seq == head.seq)
        {
            let trusted = signer.as_ref().is_some_and(|key| self.projections.state().trust().signers.contains_key(key));
            self.anchor = Some((head.hash, trusted));
        }
    }

    /// Judges an entry whose header has been checked. Unless the acts that it rests on are `all_present`, only its signer is judged.
    pub fn entry(&mut self, Parsed { head, act }: Parsed, all_present: bool) -> Option<Recorded> {
        let recorded = act.inspect_err(|problem| self.find(Level::Intact, problem)).ok().map(|(recorded, forged)| {
            forged.iter().for_each(|problem| self.find(Level::Signed, problem));
            self.act(&recorded, all_present);
            recorded
        });
        self.pass(head);
        recorded
    }

    /// Folds in an act that has been judged before.
    pub fn assume(&mut self, recorded: &Recorded) {
        self.seen.insert(half(recorded.id));
        evolve(&mut self.projections, recorded.id, &recorded.act, recorded.signer.as_ref());
    }

    fn act(&mut self, recorded @ Recorded { seq, id, act, signer, .. }: &Recorded, all_present: bool) {
        let (state, place) =
            (self.projections.state(), fmt::from_fn(|f| write!(f, "entry {seq} ({} {})", act.kind, id.short())));
        if self.has_seen(*id) {
            return self.find(Level::Intact, format!("entry {seq} repeats act {}", id.short()));
        }
        if let Some(unknown) = act.uses.iter().find(|used| all_present && !self.has_seen(**used)) {
            return self.find(
                Level::Intact,
                format!("{place} rests on act {}, which is not in the log before it", unknown.short()),
            );
        }
        let refusal =
            if all_present { admit(state, act, signer.as_ref()) } else { admit_signer(state, act, signer.as_ref()) }
                .err();
        let level = refusal.as_ref().map(level_of);
        let is_sound = level != Some(Level::Intact);
        let attempt = (is_sound && all_present && self.blobs.is_some()).then(|| act.rederivation(state)).flatten();
        let (decides, vouched) =
            (act.body.decides(act.kind), signer.is_some() && refusal.is_none() && state.trust().root.is_some());
        self.tally.attempts += usize::from(act.kind == Kind::Attempt);
        self.tally.signatures += usize::from(signer.is_some());
        self.tally.decisions += usize::from(decides);
        self.tally.unvouched += usize::from(decides && !vouched);
        self.tally.imported += usize::from(act.imported);
        self.waiting.extend(attempt.map(|attempt| (place.to_string(), attempt)));
        if self.waiting.len() == ATTEMPTS_AT_ONCE {
            self.findings();
        }
        level
            .zip(refusal)
            .into_iter()
            .for_each(|(level, refusal)| self.find(level, format!("{place} breaks a rule: {refusal}")));
        // An act with the wrong signer is followed, so that it is one finding and not many. It must not confer trust.
        if is_sound && (level.is_none() || !matches!(act.body, Body::Trust(_))) {
            self.assume(recorded);
        }
    }

    /// Each level with what it rests on, or why it is not established. Only a chain that was read `to_its_end` has any but the first.
    pub fn levels(&mut self, to_its_end: bool) -> Vec<(Level, Standing, String)> {
        let Tally { attempts, signatures, decisions, unvouched, .. } = self.tally;
        let vouched = format!(
            "a trusted key signed {} of the {decisions} approvals, acceptances and landings",
            decisions - unvouched
        );
        let judged = format!("{} judged again from the evidence", counted(attempts, "attempt"));
        let claims = [
            (Level::Intact, Ok("the chain, the acts and the evidence agree".into())),
            (Level::ReDerived, self.blobs.map(|_| judged).ok_or("run `verify` without `--quick`".into())),
            (
                Level::Signed,
                if signatures > 0 {
                    Ok(counted(signatures, "valid signature"))
                } else {
                    Err("no act is signed".into())
                },
            ),
            (Level::Trusted, self.trusted().map(|()| vouched)),
            (Level::Anchored, self.anchored()),
        ];
        let standing = |(level, claim): (Level, Result<String, String>)| match (
            self.findings().iter().filter(|it| it.level == level).count(),
            claim,
        ) {
            (count @ 1.., _) => (level, Standing::Failed, counted(count, "finding")),
            _ if !to_its_end => (level, Standing::NotEstablished, "the log cannot be read to its end".into()),
            (_, Ok(basis)) => (level, Standing::Ok, basis),
            (_, Err(reason)) => (level, Standing::NotEstablished, reason),
        };
        claims.into_iter().map(standing).collect()
    }

    fn trusted(&mut self) -> Result<(), String> {
        let wanted = self.anchors.trust_root.as_ref().ok_or("give `--trust-root`, the first admin's public key")?;
        match self.projections.state().trust().root {
            Some(root) if root == *wanted => {}
            Some(root) => self.find(
                Level::Trusted,
                format!("the signers descend from {}, and not from {}", root.fingerprint(), wanted.fingerprint()),
            ),
            None => self.find(Level::Trusted, "the log has no list of signers"),
        }
        Ok(())
    }

    fn anchored(&mut self) -> Result<String, String> {
        let (Checkpoint { project, head, time }, signer) =
            self.anchors.checkpoint.as_ref().ok_or("give `--checkpoint`, made earlier and kept elsewhere")?;
        let problem = match self.anchor {
            _ if self.projections.state().project().is_some_and(|own| own.as_str() != project) => {
                format!("the checkpoint is of project {project}")
            }
            None => format!("the log ends at entry {}, but had reached {} by {time}", self.head.seq, head.seq),
            Some((hash, _)) if hash != head.hash => {
                format!("entry {} has the hash {hash}, but had {} at {time}", head.seq, head.hash)
            }
            Some((_, trusted)) => {
                let by = signer.as_ref().map_or("unsigned".into(), |key| {
                    format!(
                        "signed by {} {}",
                        if trusted { "the trusted key" } else { "the unlisted key" },
                        key.fingerprint()
                    )
                });
                return Ok(format!("up to entry {}, by a checkpoint of {time}, {by}", head.seq));
            }
        };
        self.find(Level::Anchored, problem);
        Err(String::new())
    }

    pub fn notes(&self) -> Vec<String> {
        let count = self.tally.imported;
        let imported = (count > 0)
            .then(|| format!("{} imported from another tool, and not witnessed by this one", counted(count, "act")));
        imported.into_iter().chain(self.outdated.iter().cloned()).collect()
    }
}

fn half(id: ActId) -> [u8; 16] {
    std::array::from_fn(|at| id.0[at])
}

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
