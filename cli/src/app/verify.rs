//! `verify`: what a project's log can be shown to be, level by level.

use std::collections::BTreeMap;

use observer_engine::bounded::counted;
use observer_engine::history::{Artifact, CATALOG, catalog};
use observer_engine::id::Nonce;
use observer_engine::path::{RelativePath, STATE_DIR};
use observer_engine::project::LOCK_FILE;
use observer_store::{Entry, Position, StoreError, files};
use serde::Serialize;

use super::audit::{Audit, Parsed};
use super::inventory::Inventory;
use super::ledger::Blobs;
use super::reading::read_ahead;
use super::survey::{Presence, Survey};
use super::{Anchors, Finding, Level, Project, Standing, views};

/// What a log or a bundle was shown to be, with every finding.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Verification {
    pub levels: BTreeMap<Level, Standing>,
    /// What each level rests on, or why it is not established.
    pub details: BTreeMap<Level, String>,
    /// The last entry that the chain holds up to.
    pub seq: u64,
    pub hash: String,
    pub blobs: usize,
    pub views: usize,
    /// Blobs that only checks mention, and that are gone.
    pub absent_blobs: usize,
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
}

impl Verification {
    pub(super) fn concluded(mut self, audit: &mut Audit, to_its_end: bool) -> Self {
        for (level, standing, detail) in audit.levels(to_its_end) {
            self.levels.insert(level, standing);
            self.details.insert(level, detail);
        }
        self.notes.extend(audit.notes());
        Self {
            seq: audit.head.seq,
            hash: audit.head.hash.to_string(),
            findings: std::mem::take(audit.findings()),
            ..self
        }
    }

    /// Whether there is no finding, and each of `required` is established.
    pub fn holds(&self, required: &[Level]) -> bool {
        self.findings.is_empty() && required.iter().all(|level| self.levels[level] == Standing::Ok)
    }
}

/// Reads everything, trusts no index, writes nothing, and lists every finding.
pub fn verify(project: &Project, anchors: &Anchors) -> Verification {
    walk(project, Audit::new(Some(&Blobs(project.blobs())), anchors))
}

/// Like [`verify`], but no attempt is judged again, so [`Level::ReDerived`] is not established.
pub fn verify_quickly(project: &Project, anchors: &Anchors) -> Verification {
    walk(project, Audit::new(None, anchors))
}

fn walk<'a>(project: &'a Project, mut audit: Audit<'a>) -> Verification {
    let mut walk = Walk {
        project,
        clone: project.clone_id().inspect_err(|problem| audit.find(Level::Intact, problem)).unwrap_or(None),
        survey: Survey::of(project),
        audit,
        position: Position::START,
        blobs: Inventory::default(),
        unsure: BTreeMap::new(),
        result: Verification::default(),
    };
    let to_its_end = walk.chain_and_catalog().inspect_err(|damage| walk.audit.find(Level::Intact, damage)).is_ok();
    if to_its_end {
        walk.whole_log();
    }
    let Walk { survey, unsure, blobs, mut audit, result, .. } = walk;
    let stock = blobs.take_stock(&project.blobs());
    let differences = unsure.values().flat_map(|view| views::differences(&project.path(&view.path), view));
    stock.problems.into_iter().chain(differences).for_each(|problem| audit.find(Level::Intact, problem));
    Verification { views: survey.count(unsure.keys()), blobs: stock.sound, absent_blobs: stock.absent, ..result }
        .concluded(&mut audit, to_its_end)
}

struct Walk<'a> {
    project: &'a Project,
    clone: Option<Nonce>,
    survey: Survey<'a>,
    audit: Audit<'a>,
    position: Position,
    blobs: Inventory,
    /// The latest view of each folder that may differ from it.
    unsure: BTreeMap<RelativePath, Artifact>,
    result: Verification,
}

impl Walk<'_> {
    fn chain_and_catalog(&mut self) -> Result<(), StoreError> {
        self.read_on()?;
        // The catalog is compared with a log that did not grow while it was read.
        loop {
            let (before, stored) = (self.position, files::read_if_present(&self.project.state(CATALOG))?);
            let torn = self.read_on()?;
            if self.position != before {
                continue;
            }
            if stored.is_some_and(|stored| !stored.is_empty() && stored != catalog(self.audit.projections.state())) {
                self.audit.find(Level::Intact, format!("{STATE_DIR}/{CATALOG} differs from the log"));
            }
            if torn > 0 {
                let note = format!(
                    "the log ends in an unfinished write of {torn} bytes, which was never acknowledged; the next act sets it aside"
                );
                self.result.notes.push(note);
            }
            return Ok(());
        }
    }

    /// Reads to the end, and gives the number of torn bytes there.
    fn read_on(&mut self) -> Result<u64, StoreError> {
        let mut reader = self.project.log().read(self.position)?;
        let prepare = |entry: Entry| {
            let parsed = Parsed::from(entry);
            let act = parsed.act.as_ref().ok().map(|(recorded, _)| &recorded.act);
            let views = act.into_iter().flat_map(|act| views::local(act, self.clone.as_ref()));
            let on_disk = views.map(|view| (self.survey.claim(&view), view)).filter(|(it, _)| *it != Presence::Absent);
            let on_disk = Vec::from_iter(on_disk.map(|(presence, view)| (presence, view.into_owned())));
            (act.map(|act| act.body.blobs()).unwrap_or_default(), on_disk, parsed)
        };
        read_ahead(&mut reader, u64::MAX, prepare, |(blobs, on_disk, parsed), after| {
            let recorded = self.audit.entry(parsed, true);
            self.blobs.note(blobs, recorded.as_ref().filter(|it| it.act.body.pins()).map(|it| it.seq));
            for (presence, view) in on_disk {
                match presence {
                    Presence::Exact => self.unsure.remove(&view.path),
                    _ => self.unsure.insert(view.path.clone(), view),
                };
            }
            self.position = after.unwrap_or(self.position);
            Ok(recorded)
        })
        .map(|()| reader.bytes_left())
    }

    /// What can be said only when the log was read to its end.
    fn whole_log(&mut self) {
        self.survey
            .unexplained()
            .iter()
            .for_each(|folder| self.audit.find(Level::Intact, format!("{folder} is not in the log")));
        let (state, notes) = (self.audit.projections.state(), &mut self.result.notes);
        match self.project.lock() {
            Err(problem) => self.audit.find(Level::Intact, problem),
            Ok(None) => notes.extend(state.project().map(|_| format!("{LOCK_FILE} is missing; `replay` restores it"))),
            Ok(Some(lock)) if state.project().is_some_and(|project| project != lock.project) => {
                self.audit.find(Level::Intact, format!("{LOCK_FILE} names another project than the log"));
            }
            Ok(Some(lock)) => {
                let approvals: Vec<_> = lock.baselines.iter().map(|(scene, act)| state.approval(*act, scene)).collect();
                let unknown = approvals.iter().filter(|approval| approval.is_none()).count();
                let unvouched = approvals
                    .iter()
                    .flatten()
                    .filter(|approval| !approval.vouched && state.trust().root.is_some())
                    .count();
                for (count, what) in [(unknown, "this log does not have"), (unvouched, "no trusted key signed")] {
                    notes.extend((count > 0).then(|| {
                        format!("for {}, {LOCK_FILE} names an approval that {what}", counted(count, "scene"))
                    }));
                }
            }
        }
    }
}
