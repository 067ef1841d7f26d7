//! Taking in entries from elsewhere. They are judged first, and this clone's own newer acts are then put on top.

use std::collections::{BTreeMap, BTreeSet};

use observer_engine::history::{Act, State, admit_together};
use observer_engine::id::{ActId, Digest};
use observer_engine::json;
use observer_engine::path::RelativePath;
use observer_store::{At, Entry, Head, NewEntry, Position, files};
use serde::{Deserialize, Serialize};

use super::audit::Audit;
use super::environment::nonce;
use super::ledger::{Blobs, Ledger};
use super::{Anchors, Error, Project, Recorded, Result, views};

#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Adopted {
    /// Acts that this clone did not have.
    pub received: usize,
    /// This clone's unpublished acts that no longer pass.
    pub set_aside: Vec<SetAside>,
}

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
        views::withdraw_catalog(project, plan.end == Position::START)?;
        writer.replace(plan.fork, plan.end, plan.frames)?;
        drop(writer);
        let run = nonce();
        for folder in plan.orphans.iter().filter(|folder| project.path(folder).exists()) {
            views::set_aside(project, folder, &run)?;
        }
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
        let (mut reader, mut audit, mut ours) = (log.read(Position::START)?, Audit::new(&blobs, &anchors), Vec::new());
        let (mut fork, mut shared, mut shown) = (Position::START, 0, BTreeSet::new());
        while let Some(frame) = reader.next().transpose()? {
            let is_shared = |entry: &Entry| entry.seq < base.seq || hashes.get(&entry.seq) == Some(&entry.hash);
            shared = frame.iter().filter(|entry| is_shared(entry)).map(|entry| entry.seq).next_back().unwrap_or(shared);
            let common = frame.iter().all(is_shared);
            let frame = frame.into_iter().map(Recorded::new).collect::<Result<Vec<_>, _>>().map_err(Error::damaged)?;
            if common {
                frame.iter().for_each(|recorded| audit.assume(recorded));
                fork = reader.position();
            } else {
                ours.push(frame);
            }
        }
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
        let own: BTreeSet<_> = ours.iter().flatten().map(|recorded| recorded.id).collect();
        for frame in theirs {
            let new = frame.iter().filter(|entry| entry.seq > fork.head.seq);
            let acts: Vec<_> = new.filter_map(|entry| audit.entry(entry.clone(), true)).collect();
            plan.adopted.received += acts.iter().filter(|recorded| !own.contains(&recorded.id)).count();
            plan.take(project, &acts);
        }
        if let Some(finding) = audit.findings.first() {
            return Err(Error::project(
                "log-refused",
                format!("nothing was adopted, because the other log does not verify: {finding}"),
            ));
        }
        for mut frame in ours {
            frame.retain(|recorded| !audit.seen.contains(&recorded.id));
            match readmit(&audit, &frame) {
                Ok(()) => {
                    frame.iter().for_each(|recorded| audit.assume(recorded));
                    shown.extend(frame.iter().flat_map(|recorded| recorded.act.body.views()).map(|view| view.path));
                    plan.frames.extend((!frame.is_empty()).then(|| frame.iter().map(Recorded::entry).collect()));
                }
                Err(reason) => plan.keep_aside(&frame, &reason),
            }
        }
        plan.orphans.retain(|folder| !shown.contains(folder) && !plan.views.contains_key(folder));
        Ok(Some(plan))
    }

    fn take(&mut self, project: &Project, acts: &[Recorded]) {
        let clone = project.clone_id();
        for act in acts.iter().map(|recorded| &recorded.act).filter(|act| act.body.pins()) {
            self.pinned.extend(act.body.blobs());
            self.views.extend(views::local(act, clone.as_ref()).into_iter().map(|view| (view.path.clone(), view)));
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
                    .into_iter()
                    .map(|view| view.path)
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
    let is_there = |used: &ActId| audit.seen.contains(used) || frame.iter().any(|recorded| recorded.id == *used);
    if let Some(gone) = frame.iter().flat_map(|recorded| &recorded.act.uses).find(|used| !is_there(used)) {
        return Err(format!("it rests on act {}, which was set aside", gone.short()));
    }
    let acts = frame.iter().map(|recorded| (recorded.id, &recorded.act, recorded.signer.as_ref()));
    admit_together(State(&audit.projections), acts).map_err(|refusal| refusal.to_string())
}

const SET_ASIDE: &str = "set-aside/acts";

/// Every act that a sync has set aside.
pub(super) fn set_aside_acts(project: &Project) -> Result<Vec<Act>> {
    let (folder, mut acts) = (project.state(SET_ASIDE), Vec::new());
    for file in files::if_present(std::fs::read_dir(&folder)).at(&folder)?.into_iter().flatten().flatten() {
        let lines = std::fs::read_to_string(file.path()).at(&file.path())?;
        acts.extend(
            lines.lines().filter_map(|line| Act::parse(serde_json::from_str::<Kept>(line).ok()?.act.as_bytes()).ok()),
        );
    }
    Ok(acts)
}
