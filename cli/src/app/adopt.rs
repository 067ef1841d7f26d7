//! Taking in entries from elsewhere. They are judged first, and this clone's own newer acts are then put on top.

use std::collections::{BTreeMap, BTreeSet};

use observer_engine::history::{Act, admit_together};
use observer_engine::id::{ActId, Digest, Nonce};
use observer_engine::json;
use observer_engine::path::RelativePath;
use observer_store::{At, Entry, Head, NewEntry, Position, files};
use serde::{Deserialize, Serialize};

use super::audit::Audit;
use super::environment::nonce;
use super::ledger::{Blobs, Ledger};
use super::project::may_exist;
use super::reading::read_ahead;
use super::{Anchors, Error, Project, Recorded, Result, views};

/// What taking in another log did to this one.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Adopted {
    /// Acts that this clone did not have.
    pub received: usize,
    /// This clone's unpublished acts that no longer pass.
    pub set_aside: Vec<SetAside>,
}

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

/// `theirs` are frames that follow `base`, an entry that both logs have. Their pinned blobs must be stored already.
pub(super) fn adopt(project: &Project, base: Head, theirs: &[Vec<Entry>]) -> Result<Adopted> {
    let log = project.log();
    loop {
        let Some(plan) = Plan::new(project, base, theirs)? else { return Ok(Adopted::default()) };
        let mut writer = log.lock()?;
        if !log.holds(plan.end) || log.read(plan.end)?.next().is_some() {
            continue; // Another command has appended meanwhile.
        }
        Blobs(project.blobs()).require(plan.pinned.iter().copied())?;
        for (file, lines) in &plan.kept {
            files::replace_durably(&project.state(file), lines.as_bytes())?;
        }
        // These go first, since a view that is missing is no fault, and one without its act is.
        views::withdraw_catalog(project, plan.end == Position::START)?;
        let run = nonce();
        for folder in plan.orphans.iter().filter(|folder| may_exist(&project.path(folder))) {
            views::set_aside(project, folder, &run)?;
        }
        writer.replace(plan.fork, plan.end, plan.frames)?;
        drop(writer);
        let mut ledger = Ledger::open(project)?;
        ledger.refresh_catalog()?;
        plan.views.values().try_for_each(|view| views::show(&project.path(&view.path), view, &ledger.blobs))?;
        return Ok(plan.adopted);
    }
}

/// What the log will be, if it still ends at `end`.
struct Plan {
    fork: Position,
    end: Position,
    frames: Vec<Vec<NewEntry>>,
    pinned: BTreeSet<Digest>,
    views: BTreeMap<RelativePath, observer_engine::history::Artifact>,
    orphans: BTreeSet<RelativePath>,
    kept: BTreeMap<String, String>,
    adopted: Adopted,
}

impl Plan {
    /// Nothing, if this log has all of `theirs`.
    fn new(project: &Project, base: Head, theirs: &[Vec<Entry>]) -> Result<Option<Self>> {
        let hashes: BTreeMap<_, _> = theirs
            .iter()
            .flatten()
            .map(|entry| (entry.seq, entry.hash))
            .chain([(base.seq, base.hash.into())])
            .collect();
        let (blobs, anchors, log) = (Blobs(project.blobs()), Anchors::default(), project.log());
        let (mut reader, mut audit, mut ours) =
            (log.read(Position::START)?, Audit::new(Some(&blobs), &anchors), Vec::new());
        let (mut fork, mut shared, mut shown) = (Position::START, 0, BTreeSet::new());
        let is_shared = |entry: &Entry| entry.seq < base.seq || hashes.get(&entry.seq) == Some(&entry.hash);
        let parse = |entry: Entry| Ok((is_shared(&entry), Recorded::new(entry)?));
        let mut frame = Vec::new();
        read_ahead(&mut reader, u64::MAX, parse, |parsed: Result<_, String>, after| {
            let (is_shared, recorded) = parsed.map_err(Error::damaged)?;
            shared = if is_shared { recorded.seq } else { shared };
            frame.push(recorded);
            match after {
                // An entry's hash covers those before it, so the whole frame is shared.
                Some(after) if is_shared => {
                    frame.drain(..).for_each(|recorded| audit.assume(&recorded));
                    fork = after;
                }
                Some(_) => ours.push(std::mem::take(&mut frame)),
                None => {}
            }
            Ok::<_, Error>(())
        })?;
        if shared < base.seq {
            return Err(Error::project(
                "log-diverged",
                "this log lacks entries that it has shared before; restore it, or remove .frontend-observer/sync",
            ));
        } else if hashes.keys().next_back().is_none_or(|last| *last <= shared) {
            return Ok(None);
        } else if super::sync::published(project)?.is_some_and(|seq| shared < seq) {
            let problem = format!(
                "the two logs differ from entry {} on, which this clone has published; published entries are never rewritten",
                shared + 1
            );
            return Err(Error::project("log-diverged", problem));
        }
        let mut plan = Self {
            fork,
            end: reader.position(),
            frames: Vec::new(),
            pinned: BTreeSet::new(),
            views: BTreeMap::new(),
            orphans: BTreeSet::new(),
            kept: BTreeMap::new(),
            adopted: Adopted::default(),
        };
        // A frame of ours may reach across `base`. Its shared entries come back first.
        let carried: Vec<_> = ours.iter().flatten().filter(|recorded| recorded.seq <= base.seq).collect();
        carried.iter().for_each(|recorded| audit.assume(recorded));
        plan.frames.extend((!carried.is_empty()).then(|| carried.iter().map(|recorded| recorded.entry()).collect()));
        let clone = project.clone_id()?;
        let own: BTreeSet<_> = ours.iter().flatten().map(|recorded| recorded.id).collect();
        for frame in theirs {
            let new = frame.iter().filter(|entry| entry.seq > fork.head.seq);
            let acts: Vec<_> = new.filter_map(|entry| audit.entry(entry.clone().into(), true)).collect();
            plan.adopted.received += acts.iter().filter(|recorded| !own.contains(&recorded.id)).count();
            plan.take(clone.as_ref(), &acts);
        }
        if let Some(finding) = audit.findings().first() {
            return Err(Error::project(
                "log-refused",
                format!("nothing was adopted, because the other log does not verify: {finding}"),
            ));
        }
        for mut frame in ours {
            frame.retain(|recorded| !audit.has_seen(recorded.id));
            match readmit(&audit, &frame) {
                Ok(()) => {
                    frame.iter().for_each(|recorded| audit.assume(recorded));
                    shown.extend(
                        frame.iter().flat_map(|recorded| recorded.act.body.views()).map(|view| view.path.clone()),
                    );
                    plan.frames.extend((!frame.is_empty()).then(|| frame.iter().map(Recorded::entry).collect()));
                }
                Err(reason) => plan.keep_aside(&frame, &reason),
            }
        }
        plan.orphans.retain(|folder| !shown.contains(folder) && !plan.views.contains_key(folder));
        Ok(Some(plan))
    }

    fn take(&mut self, clone: Option<&Nonce>, acts: &[Recorded]) {
        for act in acts.iter().map(|recorded| &recorded.act).filter(|act| act.body.pins()) {
            self.pinned.extend(act.body.blobs());
            self.views.extend(views::local(act, clone).map(|view| (view.path.clone(), view.into_owned())));
        }
        self.frames.extend((!acts.is_empty()).then(|| acts.iter().map(Recorded::entry).collect()));
    }

    fn keep_aside(&mut self, frame: &[Recorded], reason: &str) {
        for Recorded { id, act, bytes, signature, .. } in frame {
            let file = format!("{SET_ASIDE}/{}.jsonl", frame[0].id.short());
            let [text, signature] = [bytes, signature].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
            *self.kept.entry(file.clone()).or_default() +=
                &(json::compact(&Kept { reason: reason.into(), act: text, signature }) + "\n");
            self.orphans.extend(
                act.body
                    .views()
                    .map(|view| view.path.clone())
                    .filter(|path| path.below(observer_engine::path::EVIDENCE_DIR).is_some()),
            );
            self.adopted.set_aside.push(SetAside {
                id: *id,
                kind: act.kind.to_string(),
                summary: act.body.summary(),
                reason: reason.into(),
                file,
            });
        }
    }
}

fn readmit(audit: &Audit, frame: &[Recorded]) -> Result<(), String> {
    let is_there = |used: &ActId| audit.has_seen(*used) || frame.iter().any(|recorded| recorded.id == *used);
    if let Some(gone) = frame.iter().flat_map(|recorded| &recorded.act.uses).find(|used| !is_there(used)) {
        return Err(format!("it rests on act {}, which was set aside", gone.short()));
    }
    let acts = frame.iter().map(|recorded| (recorded.id, &recorded.act, recorded.signer.as_ref()));
    admit_together(audit.projections.state(), acts).map_err(|refusal| refusal.to_string())
}

const SET_ASIDE: &str = "set-aside/acts";

/// Every act that a sync has set aside.
pub(super) fn set_aside_acts(project: &Project) -> Result<Vec<Act>> {
    let mut acts = Vec::new();
    for file in files::list(&project.state(SET_ASIDE))? {
        let lines = std::fs::read_to_string(&file).at(&file)?;
        acts.extend(
            lines.lines().filter_map(|line| Act::parse(serde_json::from_str::<Kept>(line).ok()?.act.as_bytes()).ok()),
        );
    }
    Ok(acts)
}
