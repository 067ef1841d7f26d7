//! Logs of any length that verify at every level, made by repeating work that was really done.
//!
//! A round is two changes, each on a branch of its own: a taller header, and then the old one again. Each has a failed
//! attempt, a correction, a passing attempt and a landing, among plain checks whose evidence `gc` has since dropped.
//! Two rounds run in Chromium. Every later one is the second again, with new ids and so with new acts and manifests.

use std::collections::{HashMap, HashSet};

use observer_engine::history::Act;
use observer_engine::model::id::{ActId, Digest};
use observer_store::{BlobStore, Entry, Log, NewEntry, Position};
use serde_json::{Value, json};

use crate::{Reply, Site, Workspace};

/// With this many plain checks before each attempt, a change comes to 100 acts.
const CHECKS: usize = 45;
const ROUNDS_IN_A_FRAME: usize = 5;
const LOCK: &str = "frontend-observer.lock";

/// What each id of the recorded round is called in the round that is being made.
type Names = HashMap<String, String>;

pub struct Recording {
    site: Site,
    project: Workspace,
    /// The second round.
    acts: Vec<Entry>,
    /// The ids that it brought into being.
    own: HashSet<String>,
    /// The content of those that are pinned blobs.
    pinned: HashMap<String, String>,
    /// For each id of the first round, the one in its place in the second.
    successors: Names,
    last_branch: String,
}

impl Default for Recording {
    fn default() -> Self {
        let site = Site::with_page(&page(60));
        let targets = json!([{ "name": "header", "selector": "header" }, { "name": "main", "selector": "main" }]);
        let project = Workspace::project(&site, json!({ "targets": targets })).approved();
        let branches = [1, 2, 3, 4].map(|number| format!("work-{number:032x}"));
        let ends = branches.as_chunks().0.iter().map(|[there, back]| {
            change(&project, &site, there, 80);
            change(&project, &site, back, 60);
            entries(&project).len()
        });
        let ends: Vec<_> = ends.collect();
        let mut earlier = entries(&project);
        let acts = earlier.split_off(ends[0]);
        let mut successors = Names::new();
        for (first, second) in earlier.iter().rev().zip(acts.iter().rev()) {
            successors.insert(ActId(first.act_id).to_string(), ActId(second.act_id).to_string());
            let [first, second] = [first, second].map(|entry| serde_json::from_slice(&entry.act).unwrap());
            pair_ids(&first, &second, &mut successors);
        }
        let blobs = blobs(&project);
        let (before, pinned) = (pinned_texts(&earlier, &blobs), pinned_texts(&acts, &blobs));
        let own = &all_ids(&acts, &pinned) - &all_ids(&earlier, &before);
        project.line("gc --keep-days 0").exits(0);
        Self { site, project, acts, own, pinned, successors, last_branch: branches[3].clone() }
    }
}

impl Recording {
    /// A project with about this many acts, on the branch of its last change. It has no index, and only the first views.
    pub fn repeated(&self, acts: usize) -> Workspace {
        self.continued(|copier, last| {
            ((last as usize) < acts).then(|| vec![(0..ROUNDS_IN_A_FRAME).flat_map(|_| copier.round(CHECKS)).collect()])
        })
    }

    /// The same with this many landed changes, and `checks` before each attempt. Each act has a frame of its own.
    pub fn with_changes(&self, changes: usize, checks: usize) -> Workspace {
        let mut rounds = 2..changes / 2;
        self.continued(|copier, _| {
            rounds.next().map(|_| copier.round(checks).into_iter().map(|act| vec![act]).collect())
        })
    }

    /// Makes one more change in Chromium, in a project that has been continued.
    pub fn land_on_a_branch(&self, project: &Workspace) {
        change(project, &self.site, "work", 80);
    }

    /// `more` is given the number of the last entry, and gives the next frames.
    fn continued(&self, mut more: impl FnMut(&mut Copier, u64) -> Option<Vec<Vec<NewEntry>>>) -> Workspace {
        let project = self.project.copy();
        let (log, store) = (Log::at(project.path(".frontend-observer/log")), blobs(&project));
        let mut reader = log.read(Position::START).unwrap();
        reader.by_ref().for_each(drop);
        let (mut end, mut copier) = (reader.position(), Copier::new(self));
        while let Some(frames) = more(&mut copier, end.head.seq) {
            store.put_all(&Vec::from_iter(copier.blobs.iter().map(String::as_bytes))).unwrap();
            copier.blobs.clear();
            end = log.lock().unwrap().replace(end, end, frames).unwrap();
        }
        project.write(LOCK, copier.renamed(&project.read(LOCK)));
        std::fs::remove_file(project.path(".frontend-observer/catalog.json")).unwrap();
        std::fs::remove_dir_all(project.path(".frontend-observer/index")).unwrap();
        project.with_variable("FRONTEND_OBSERVER_BRANCH", &copier.renamed(&self.last_branch))
    }
}

struct Copier<'a> {
    recording: &'a Recording,
    names: Names,
    /// Not yet stored.
    blobs: Vec<String>,
    random: fastrand::Rng,
}

impl<'a> Copier<'a> {
    fn new(recording: &'a Recording) -> Self {
        Self { recording, names: Names::new(), blobs: Vec::new(), random: fastrand::Rng::with_seed(1) }
    }

    fn round(&mut self, checks: usize) -> Vec<NewEntry> {
        let now = |id: &String| self.names.get(id).unwrap_or(id).clone();
        self.names = self.recording.successors.iter().map(|(first, second)| (first.clone(), now(second))).collect();
        let mut round = Vec::new();
        for entry in &self.recording.acts {
            let act = Act::parse(&entry.act).unwrap();
            if act.body.pins() {
                round.push(self.copy(entry, &act));
                self.names.insert(ActId(entry.act_id).to_string(), ActId::of(&round[round.len() - 1].act).to_string());
                continue;
            }
            let known: HashSet<_> = self.names.keys().cloned().collect();
            for _ in 0..checks {
                round.push(self.copy(entry, &act));
                self.names.retain(|id, _| known.contains(id));
            }
        }
        round
    }

    fn copy(&mut self, entry: &Entry, act: &Act) -> NewEntry {
        let text = self.renamed(str::from_utf8(&entry.act).unwrap());
        let (start, rest) = text.rsplit_once("\"uses\":[").unwrap();
        let (uses, end) = rest.split_once(']').unwrap();
        let mut uses: Vec<_> = uses.split(',').collect();
        uses.sort();
        let bytes = format!("{start}\"uses\":[{}]{end}", uses.join(",")).into();
        NewEntry { stream: self.renamed(act.stream.as_str()), act: bytes, signature: Vec::new() }
    }

    fn renamed(&mut self, text: &str) -> String {
        let mut result = String::new();
        for piece in pieces(text) {
            if is_id(piece) && self.recording.own.contains(piece) && !self.names.contains_key(piece) {
                let name = self.new_name(piece);
                self.names.insert(piece.into(), name);
            }
            result += is_id(piece).then(|| self.names.get(piece)).flatten().map_or(piece, String::as_str);
        }
        result
    }

    fn new_name(&mut self, id: &str) -> String {
        let Some(content) = self.recording.pinned.get(id) else {
            return Digest::of(&self.random.u128(..).to_le_bytes()).to_string()[..id.len()].into();
        };
        let content = self.renamed(content);
        let digest = Digest::of(content.as_bytes());
        self.blobs.push(content);
        digest.to_string()
    }
}

fn page(height: u32) -> String {
    format!("<body style='margin:0'><header style='height:{height}px;background:#dde'>Shop</header><main>Tea</main>")
}

fn change(project: &Workspace, site: &Site, branch: &str, height: u32) {
    let project = project.with_variable("FRONTEND_OBSERVER_BRANCH", branch);
    let run = |line: &str, code| drop(project.line(line).exits(code));
    run(&format!("change start Header --request 'header.height = {height}' --allow 'page reflow' --activate"), 0);
    for (drawn, code, review) in [(70, 1, "change correct -m 'Not yet'"), (height, 0, "change accept")] {
        site.route("/", Reply::new(page(drawn)));
        ["check", "change check"].iter().for_each(|line| run(line, code));
        run(review, 0);
    }
    run("change land", 0);
}

fn entries(project: &Workspace) -> Vec<Entry> {
    Log::at(project.path(".frontend-observer/log")).read(Position::START).unwrap().flat_map(Result::unwrap).collect()
}

fn blobs(project: &Workspace) -> BlobStore {
    BlobStore::at(project.path(".frontend-observer/blobs"))
}

/// The blobs that these acts pin, apart from pictures.
fn pinned_texts(entries: &[Entry], blobs: &BlobStore) -> HashMap<String, String> {
    let bodies = entries.iter().map(|entry| Act::parse(&entry.act).unwrap().body).filter(|body| body.pins());
    let text =
        |digest: Digest| Some((digest.to_string(), String::from_utf8(blobs.get(digest.0.into()).unwrap()).ok()?));
    bodies.flat_map(|body| body.blobs()).filter_map(text).collect()
}

fn all_ids(entries: &[Entry], blobs: &HashMap<String, String>) -> HashSet<String> {
    let texts =
        entries.iter().map(|entry| str::from_utf8(&entry.act).unwrap()).chain(blobs.values().map(String::as_str));
    let named = texts.flat_map(pieces).filter(|piece| is_id(piece)).map(String::from);
    named.chain(entries.iter().map(|entry| ActId(entry.act_id).to_string())).collect()
}

/// Notes the ids that stand at the same place in two acts, and differ.
fn pair_ids(first: &Value, second: &Value, pairs: &mut Names) {
    match (first, second) {
        (Value::String(first), Value::String(second)) => {
            let ids = pieces(first).zip(pieces(second)).filter(|(first, second)| is_id(first) && first != second);
            pairs.extend(ids.map(|(first, second)| (first.into(), second.into())));
        }
        (Value::Array(first), Value::Array(second)) => {
            first.iter().zip(second).for_each(|(first, second)| pair_ids(first, second, pairs));
        }
        (Value::Object(members), _) => {
            // `uses` is sorted, so its places mean nothing.
            let placed = members.iter().filter(|(key, _)| *key != "uses");
            placed.for_each(|(key, first)| pair_ids(first, &second[key], pairs));
        }
        _ => {}
    }
}

/// The runs of hex digits in a text, and what stands between them.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_hexdigit() == b.is_ascii_hexdigit());
    runs.map(|run| str::from_utf8(run).unwrap())
}

fn is_id(piece: &str) -> bool {
    matches!(piece.len(), 32 | 64) && piece.as_bytes()[0].is_ascii_hexdigit()
}
