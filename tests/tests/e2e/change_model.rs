//! Random command sequences against a model of changes that knows nothing of how they are built.

use std::fs;

use observer_tests::{Site, Workspace};
use serde_json::Value;

use crate::{page, shop};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Open,
    Pending { passed: bool },
    Accepted,
    Abandoned,
    Landed,
}

struct Change {
    id: String,
    stage: Stage,
    /// The height of the header in the baseline that it froze.
    from: u32,
    was_activated: bool,
    attempts: Vec<Value>,
}

struct Model {
    site: Site,
    workspace: Workspace,
    changes: Vec<Change>,
    activations: Vec<usize>,
    baseline: u32,
    landings: usize,
}

impl Model {
    fn active(&self) -> Option<usize> {
        self.activations.last().copied().filter(|index| self.changes[*index].stage != Stage::Landed)
    }

    /// Runs one command, and gives the kinds of act that it should have added.
    fn step(&mut self, verb: &str, index: usize, good_edit: bool) -> &'static str {
        if verb == "start" {
            let started = self
                .workspace
                .line("change start Taller --request 'header.height +10' --allow 'page reflow' --json")
                .exits(0)
                .json();
            let id = started["id"].as_str().unwrap().into();
            self.changes.push(Change {
                id,
                stage: Stage::Open,
                from: self.baseline,
                was_activated: false,
                attempts: Vec::new(),
            });
            return "annotate promote start";
        }
        let (active, change) = (self.active(), &mut self.changes[index]);
        let (stage, is_current) = (change.stage, change.from == self.baseline);
        let (ready, ended) = (active == Some(index) && is_current, matches!(stage, Stage::Abandoned | Stage::Landed));
        let may_activate = !ended && !change.was_activated && is_current;
        let (allowed, kinds, next) = match verb {
            "activate" => (may_activate && active.is_none(), "activate", stage),
            "activate --replace" => (may_activate, "activate", stage),
            "restore" => (active == Some(index), "restore", stage),
            "check" => (ready && stage == Stage::Open, "attempt", Stage::Pending { passed: good_edit }),
            "correct" => (ready && matches!(stage, Stage::Pending { .. }), "review", Stage::Open),
            "accept" => (ready && stage == Stage::Pending { passed: true }, "review", Stage::Accepted),
            "abandon" => (!ended && stage != Stage::Accepted, "review", Stage::Abandoned),
            _ => (stage == Stage::Accepted && is_current, "approve land", Stage::Landed),
        };
        self.site.page(&page(change.from + if good_edit { 10 } else { 13 }));
        let code = match (verb, allowed) {
            ("check", false) => 3,
            ("check", true) => i32::from(!good_edit),
            _ => i32::from(!allowed),
        };
        self.workspace.line(&format!("change {verb} {}", change.id)).exits(code);
        if !allowed {
            return "";
        }
        change.stage = next;
        match kinds {
            "activate" => {
                change.was_activated = true;
                self.activations.push(index);
            }
            "restore" => drop(self.activations.pop()),
            "approve land" => (self.baseline, self.landings) = (self.baseline + 10, self.landings + 1),
            _ => {}
        }
        kinds
    }

    /// What the projections say, first from sled and then with the index out of reach.
    fn projected(&self, index: usize) -> [Vec<String>; 2] {
        let lines = [
            "status --json".into(),
            "change list --json".into(),
            format!("change show --json {}", self.changes[index].id),
        ];
        let ask = || lines.iter().map(|line: &String| self.workspace.line(line).exits(0).stdout).collect();
        let (from_sled, folder, aside) =
            (ask(), self.workspace.path(".frontend-observer/index"), self.workspace.path("index"));
        fs::rename(&folder, &aside).and_then(|()| fs::write(&folder, "")).unwrap();
        let from_memory = ask();
        fs::remove_file(&folder).and_then(|()| fs::rename(&aside, &folder)).unwrap();
        [from_sled, from_memory]
    }
}

fn without_advice(status: &str) -> Value {
    let mut status: Value = serde_json::from_str(status).unwrap();
    status.as_object_mut().unwrap().remove("next");
    status.get_mut("change").and_then(Value::as_object_mut).map(|change| change.remove("next"));
    status
}

fn run(seed: u64) {
    let (site, workspace) = shop();
    let mut model = Model {
        site,
        workspace: workspace.approved(),
        changes: Vec::new(),
        activations: Vec::new(),
        baseline: 60,
        landings: 0,
    };
    let (mut random, mut log, mut statuses) = (fastrand::Rng::with_seed(seed), model.workspace.acts(), Vec::new());
    for _ in 0..45 {
        let verbs =
            ["start", "activate", "activate --replace", "restore", "check", "correct", "accept", "abandon", "land"];
        // Half of the steps go the usual way with the newest change, or few would ever land.
        let usual = match model.changes.last() {
            Some(change)
                if change.from != model.baseline || matches!(change.stage, Stage::Abandoned | Stage::Landed) =>
            {
                "start"
            }
            Some(Change { stage: Stage::Accepted, .. }) => "land",
            Some(Change { was_activated: false, .. }) => "activate --replace",
            Some(_) if model.active() != Some(model.changes.len() - 1) => "start",
            Some(Change { stage: Stage::Open, .. }) => "check",
            Some(_) => ["accept", "accept", "correct"][random.usize(..3)],
            None => "start",
        };
        let (verb, index) = match model.changes.len() {
            0 => (usual, 0),
            count if random.bool() => (usual, count - 1),
            count => (verbs[random.usize(..verbs.len())], random.usize(count.saturating_sub(2)..count)),
        };
        let expected = model.step(verb, index, random.u8(..3) > 0);

        let now = model.workspace.acts();
        assert_eq!(now[..log.len()], log, "seed {seed}: an act changed");
        let added: Vec<_> = now[log.len()..].iter().map(|act| act["kind"].as_str().unwrap()).collect();
        assert_eq!(added.join(" "), expected, "seed {seed}: {verb}");
        log = now;
        let [from_sled, from_memory] = model.projected(index);
        assert_eq!(from_sled, from_memory, "seed {seed}");
        let (shown, is_active) = (serde_json::from_str::<Value>(&from_sled[2]).unwrap(), model.active() == Some(index));
        let (attempts, change) = (shown["attempts"].as_array().unwrap(), &mut model.changes[index]);
        assert_eq!(
            (&attempts[..change.attempts.len()], shown["active"] == true),
            (&change.attempts[..], is_active),
            "seed {seed}"
        );
        assert_eq!(
            ["accepted", "landed"].contains(&shown["state"].as_str().unwrap()),
            matches!(change.stage, Stage::Accepted | Stage::Landed)
        );
        assert!(
            !matches!(change.stage, Stage::Accepted | Stage::Landed) || attempts.last().unwrap()["status"] == "PASS"
        );
        change.attempts = attempts.clone();
        statuses.push((log.len(), without_advice(&from_sled[0])));
    }
    statuses.dedup();
    for (seq, then) in statuses {
        assert_eq!(
            without_advice(&model.workspace.line(&format!("status --json --at {seq}")).exits(0).stdout),
            then,
            "seed {seed}"
        );
    }
    assert!(model.landings > 0, "seed {seed} never landed a change");
    model.workspace.line("verify").exits(0);
}

#[test]
fn the_first_seed_holds() {
    run(1);
}

#[test]
fn the_second_seed_holds() {
    run(2);
}
