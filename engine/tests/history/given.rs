//! Given, when and then, and the histories that most tests start from.

use observer_engine::history::{Act, Kind, Refusal, admit};
use observer_engine::model::id::ActId;
use serde::Serialize;
use serde_json::{Value, json};

use crate::project::{Decided, Project, config};

pub fn a_new_project() -> Project {
    Project::new(config(&["home"]))
}

pub fn a_capture() -> Project {
    a_new_project().and(Project::capture)
}

pub fn a_baseline() -> Project {
    a_capture().and(Project::approve)
}

pub fn a_started_change() -> Project {
    a_baseline().and(Project::start)
}

pub fn an_active_change() -> Project {
    a_started_change().and(Project::activate)
}

pub fn a_passed_attempt() -> Project {
    an_active_change().and(Project::pass)
}

pub fn an_accepted_change() -> Project {
    a_passed_attempt().and(Project::accept)
}

pub fn a_landed_change() -> Project {
    an_accepted_change().and(Project::land)
}

/// An id that no act and no blob has. Its short form is `000000000000`.
pub const UNKNOWN: ActId = ActId([0; 32]);

pub struct Given(Project);

pub fn given(project: Project) -> Given {
    Given(project)
}

impl Project {
    /// One more command of the history. It must succeed.
    #[track_caller]
    pub fn and<T>(mut self, command: impl FnOnce(&mut Self) -> Decided<T>) -> Self {
        command(&mut self).unwrap();
        self
    }

    /// An edit of the working copy, which records nothing.
    pub fn with(mut self, edit: impl FnOnce(&mut Self)) -> Self {
        edit(&mut self);
        self
    }

    pub fn on_branch(self, branch: &str) -> Self {
        self.with(|it| it.context.branch = branch.parse().unwrap())
    }
}

/// The stored bytes of `act` with one field set. `null` takes the field out.
pub fn altered(act: &Act, pointer: &str, value: impl Serialize) -> Vec<u8> {
    let mut document: Value = serde_json::from_slice(&act.bytes()).unwrap();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    let fields = document.pointer_mut(parent).and_then(Value::as_object_mut).expect(pointer);
    match json!(value) {
        Value::Null => fields.shift_remove(key),
        value => fields.insert(key.into(), value),
    };
    document.to_string().into()
}

impl Given {
    pub fn when<T>(self, command: impl FnOnce(&mut Project) -> Decided<T>) -> Outcome {
        let Self(mut project) = self;
        let acts_before = project.acts.len();
        let refusal = command(&mut project).err();
        Outcome { project, acts_before, refusal }
    }

    /// Offers the newest act to the log again in its own place, with one field altered.
    ///
    /// An altered body is wrapped anew, so that the act's `uses` and stream still suit it.
    pub fn when_last_act_has(self, pointer: &str, value: impl Serialize) -> Outcome {
        let Self(mut project) = self;
        let (act, signer) = project.take_last_act();
        let forged = Act::parse(&altered(&act, pointer, value)).unwrap();
        assert_ne!(forged, act, "{pointer} already has that value");
        if pointer.starts_with("/body/") {
            given(project).when(|it| it.act(forged.kind, forged.body))
        } else {
            given(project).when(|it| admit(it.state(), &forged, signer.as_ref()))
        }
    }
}

#[must_use]
pub struct Outcome {
    project: Project,
    acts_before: usize,
    refusal: Option<Refusal>,
}

impl Outcome {
    #[track_caller]
    pub fn then_recorded(self, kinds: &[Kind]) -> Project {
        assert_eq!(self.refusal, None);
        let recorded: Vec<Kind> = self.project.acts[self.acts_before..].iter().map(|(act, _)| act.kind).collect();
        assert_eq!(recorded, kinds);
        self.project
    }

    /// `code` is that of a rule, or else the name of a variant of [`Refusal`]. In `words`, the changes are called A,
    /// B and so on, in the order of their starts.
    #[track_caller]
    pub fn then_refused(self, code: &str, words: &str) {
        let refusal = self.refusal.expect("it was not refused");
        let actual_code = match &refusal {
            Refusal::Rule(rule, _) => rule.to_string(),
            other => format!("{other:?}").chars().take_while(char::is_ascii_alphabetic).collect(),
        };
        let mut actual_words = refusal.to_string();
        for (change, letter) in self.project.ids(Kind::Start).iter().zip('A'..) {
            actual_words = actual_words.replace(&change.short(), &letter.to_string());
        }
        assert_eq!((actual_code.as_str(), actual_words.as_str()), (code, words));
    }
}
