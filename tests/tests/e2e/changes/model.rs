//! Random command sequences against a model of changes that knows nothing of how they are built.

use std::fs;

use fastrand::Rng;
use observer_tests::{Site, Workspace};
use serde_json::Value;

use crate::common::shop::{approved_shop, page};

const STEPS: usize = 45;

#[test]
fn the_first_seed_holds() {
    run(1);
}

#[test]
fn the_second_seed_holds() {
    run(2);
}

fn run(seed: u64) {
    let (site, workspace) = approved_shop();
    let mut model = Model { site, workspace, changes: Vec::new(), activations: Vec::new(), baseline: 60 };
    let mut random = Rng::with_seed(seed);
    let mut log = model.workspace.acts();
    let mut statuses = Vec::new();
    for _ in 0..STEPS {
        let (verb, index) = model.choose(&mut random);
        println!("{verb:?} on change {index}");
        let expected = model.step(verb, index, random.u8(..3) > 0);

        let now = model.workspace.acts();
        assert_eq!(now[..log.len()], log, "an act has changed");
        let added: Vec<_> = now[log.len()..].iter().map(|act| act["kind"].as_str().unwrap()).collect();
        assert_eq!(added.join(" "), expected);
        log = now;

        let answers = model.ask(index);
        assert_eq!(answers, model.ask_without_the_index(index));
        model.agrees_with(index, &answers.change);
        statuses.push((log.len(), without_advice(answers.status)));
    }
    statuses.dedup();
    for (seq, then) in statuses {
        assert_eq!(without_advice(model.workspace.line(&format!("status --json --at {seq}")).exits(0).json()), then);
    }
    assert!(model.changes.iter().any(|change| change.stage == Stage::Landed), "no change has landed");
    model.workspace.line("verify").exits(0);
}

/// A status of the past gives no advice on what to do next.
fn without_advice(mut status: Value) -> Value {
    status.as_object_mut().unwrap().remove("next");
    if let Some(Value::Object(change)) = status.get_mut("change") {
        change.remove("next");
    }
    status
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verb {
    Start,
    Activate,
    Replace,
    Restore,
    Check,
    Correct,
    Accept,
    Abandon,
    Land,
}

impl Verb {
    const ALL: [Self; 9] = [
        Self::Start,
        Self::Activate,
        Self::Replace,
        Self::Restore,
        Self::Check,
        Self::Correct,
        Self::Accept,
        Self::Abandon,
        Self::Land,
    ];

    fn command(self) -> &'static str {
        match self {
            Self::Start => "change start Taller --request 'header.height +10' --allow 'page reflow' --json",
            Self::Activate => "change activate",
            Self::Replace => "change activate --replace",
            Self::Restore => "change restore",
            Self::Check => "change check",
            Self::Correct => "change correct",
            Self::Accept => "change accept",
            Self::Abandon => "change abandon",
            Self::Land => "change land",
        }
    }

    /// The kinds of act that it adds when it is allowed.
    fn acts(self) -> &'static str {
        match self {
            Self::Start => "annotate promote start",
            Self::Activate | Self::Replace => "activate",
            Self::Restore => "restore",
            Self::Check => "attempt",
            Self::Correct | Self::Accept | Self::Abandon => "review",
            Self::Land => "approve land",
        }
    }
}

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

impl Change {
    fn has_ended(&self) -> bool {
        matches!(self.stage, Stage::Abandoned | Stage::Landed)
    }
}

struct Model {
    site: Site,
    workspace: Workspace,
    changes: Vec<Change>,
    /// The changes that were activated and not restored, the last on top.
    activations: Vec<usize>,
    /// The height of the header in today's baseline.
    baseline: u32,
}

/// What the projections say.
#[derive(Debug, PartialEq)]
struct Answers {
    status: Value,
    list: String,
    change: Value,
}

impl Model {
    fn active(&self) -> Option<usize> {
        self.activations.last().copied().filter(|index| self.changes[*index].stage != Stage::Landed)
    }

    /// A verb and a change. Half of the steps go the usual way with the newest change, or few would ever land.
    fn choose(&self, random: &mut Rng) -> (Verb, usize) {
        let count = self.changes.len();
        let Some(newest) = self.changes.last() else { return (Verb::Start, 0) };
        let usual = if newest.from != self.baseline || newest.has_ended() {
            Verb::Start
        } else if newest.stage == Stage::Accepted {
            Verb::Land
        } else if !newest.was_activated {
            Verb::Replace
        } else if self.active() != Some(count - 1) {
            Verb::Start
        } else if newest.stage == Stage::Open {
            Verb::Check
        } else {
            [Verb::Accept, Verb::Accept, Verb::Correct][random.usize(..3)]
        };
        if random.bool() {
            (usual, count - 1)
        } else {
            (Verb::ALL[random.usize(..Verb::ALL.len())], random.usize(count.saturating_sub(2)..count))
        }
    }

    fn allows(&self, verb: Verb, index: usize) -> bool {
        let change = &self.changes[index];
        let is_active = self.active() == Some(index);
        let is_current = change.from == self.baseline;
        let may_activate = !change.has_ended() && !change.was_activated && is_current;
        match verb {
            Verb::Start => true,
            Verb::Activate => may_activate && self.active().is_none(),
            Verb::Replace => may_activate,
            Verb::Restore => is_active,
            Verb::Check => is_active && is_current && change.stage == Stage::Open,
            Verb::Correct => is_active && is_current && matches!(change.stage, Stage::Pending { .. }),
            Verb::Accept => is_active && is_current && change.stage == Stage::Pending { passed: true },
            Verb::Abandon => !change.has_ended() && change.stage != Stage::Accepted,
            Verb::Land => is_current && change.stage == Stage::Accepted,
        }
    }

    /// Runs one command, and gives the kinds of act that it should have added.
    fn step(&mut self, verb: Verb, index: usize, is_good_edit: bool) -> &'static str {
        if verb == Verb::Start {
            let id = self.workspace.line(verb.command()).exits(0).json()["id"].as_str().unwrap().into();
            let from = self.baseline;
            self.changes.push(Change { id, stage: Stage::Open, from, was_activated: false, attempts: Vec::new() });
            return verb.acts();
        }
        let is_allowed = self.allows(verb, index);
        let change = &mut self.changes[index];
        self.site.page(&page(change.from + if is_good_edit { 10 } else { 13 }));
        let outcome = self.workspace.line(&format!("{} {}", verb.command(), change.id));
        if !is_allowed {
            outcome.exits(if verb == Verb::Check { 3 } else { 1 });
            return "";
        }
        outcome.exits(if verb == Verb::Check && !is_good_edit { 1 } else { 0 });
        match verb {
            Verb::Start => unreachable!("a start is handled above"),
            Verb::Activate | Verb::Replace => {
                change.was_activated = true;
                self.activations.push(index);
            }
            Verb::Restore => drop(self.activations.pop()),
            Verb::Check => change.stage = Stage::Pending { passed: is_good_edit },
            Verb::Correct => change.stage = Stage::Open,
            Verb::Accept => change.stage = Stage::Accepted,
            Verb::Abandon => change.stage = Stage::Abandoned,
            Verb::Land => {
                change.stage = Stage::Landed;
                self.baseline += 10;
            }
        }
        verb.acts()
    }

    fn ask(&self, index: usize) -> Answers {
        Answers {
            status: self.workspace.line("status --json").exits(0).json(),
            list: self.workspace.line("change list --json").exits(0).stdout,
            change: self.workspace.run(&["change", "show", "--json", &self.changes[index].id]).exits(0).json(),
        }
    }

    /// With a file in the place of the index's folder, the program must fold the log in memory.
    fn ask_without_the_index(&self, index: usize) -> Answers {
        let folder = self.workspace.path(".frontend-observer/index");
        let aside = self.workspace.path("index");
        fs::rename(&folder, &aside).unwrap();
        fs::write(&folder, "").unwrap();
        let answers = self.ask(index);
        fs::remove_file(&folder).unwrap();
        fs::rename(&aside, &folder).unwrap();
        answers
    }

    /// Asserts that `change show` says what the model expects, and has altered no attempt that it showed before.
    fn agrees_with(&mut self, index: usize, shown: &Value) {
        assert_eq!(shown["active"] == true, self.active() == Some(index));
        let change = &mut self.changes[index];
        let attempts = shown["attempts"].as_array().unwrap();
        assert_eq!(attempts[..change.attempts.len()], change.attempts);
        let is_accepted = matches!(change.stage, Stage::Accepted | Stage::Landed);
        assert_eq!(shown["state"] == "accepted" || shown["state"] == "landed", is_accepted);
        if is_accepted {
            assert_eq!(attempts.last().unwrap()["status"], "PASS");
        }
        change.attempts = attempts.clone();
    }
}
