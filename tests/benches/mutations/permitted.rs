//! The second part: an honest change with its clauses, alone and with one side effect elsewhere.

use serde_json::{Value, json};

use crate::pages::Page;
use crate::permitted_score::{self, Score};
use crate::subject::{Checked, Subject, is_same_box, shown};
use crate::survey::survey;
use crate::workers::in_parallel;

/// A request that passed alone, and the picture that it gave.
struct Passed<'a> {
    request: &'a Value,
    picture: Value,
}

struct Trials {
    subject: Subject,
    targets: Value,
    score: Score,
}

pub fn run(pages: &[&Page], seed: usize, most_properties: usize) {
    permitted_score::print(&in_parallel(pages.to_vec(), |page| try_page(page, seed, most_properties)));
}

fn try_page(page: &Page, seed: usize, most_properties: usize) -> Score {
    let (site, _) = page.serve();
    // No two pages try the same properties first.
    let seed = page.name.bytes().fold(seed as u32, |seed, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
    let drawn = survey(&site, seed as usize, most_properties);
    let places = 0..drawn.targets.as_array().unwrap().len();
    let targets = places.map(|place| (format!("t{place}"), format!("[data-testid=t{place}]"))).collect();
    let subject = Subject::prepare(page.name, site, "permitted.js", targets, json!({ "targets": drawn.targets }));
    let mut trials = Trials { subject, targets: drawn.targets, score: Score::of(page.name) };
    if !trials.subject.is_stable() {
        return trials.score;
    }

    let passed: Vec<_> = drawn.requests.iter().filter_map(|request| trials.alone(request)).collect();
    let mut random = fastrand::Rng::with_seed(seed.into());
    for effect in &drawn.side_effects {
        let elsewhere: Vec<_> = passed.iter().filter(|passed| is_elsewhere(effect, passed.request)).collect();
        if let Some(passed) = random.choice(elsewhere) {
            trials.with_side_effect(passed, effect);
        }
    }
    trials.score
}

/// Whether a side effect is neither on the request's target nor inside it.
fn is_elsewhere(effect: &Value, request: &Value) -> bool {
    !effect["element"].as_str().unwrap().starts_with(request["target"].as_str().unwrap())
}

impl Trials {
    /// A request counts if it changes the picture.
    fn alone<'a>(&mut self, request: &'a Value) -> Option<Passed<'a>> {
        let checked = self.check(request, &Value::Null, &Value::Null);
        if checked.picture == self.subject.baseline {
            return None;
        }
        self.score.honest += 1;
        if !checked.passed() {
            let done = format!("{} {} on {}", request["clause"], request["edit"], checked.report["name"]);
            println!("FALSE ALARM {}: {done} {} => {checked}", self.subject.name, shown(&checked.report["before"]));
            return None;
        }
        self.score.honest_passed += 1;
        Some(Passed { request, picture: checked.picture })
    }

    /// A side effect counts if the picture differs from that of the request alone.
    fn with_side_effect(&mut self, Passed { request, picture }: &Passed, effect: &Value) {
        let checked = self.check(request, effect, &Value::Null);
        if checked.picture == *picture {
            return;
        }
        self.score.side_effects += 1;
        self.score.properties.insert(effect["property"].to_string());
        let is_named = !checked.passed() && self.is_named_first(&checked, request, effect);
        self.score.caught += usize::from(!checked.passed());
        self.score.named_first += usize::from(is_named);
        if !is_named {
            let miss = if checked.passed() { "UNDETECTED" } else { "WRONG CAUSE" };
            let element = format!("{} {}", checked.report["name"], shown(&checked.report["after"]));
            let done = format!("{}: {} on {element}", effect["property"], effect["value"]);
            let beside = format!("{} {}", request["clause"], request["edit"]);
            println!("{miss:<11} {}: {done} beside {beside} => {checked}", self.subject.name);
        }
    }

    fn is_named_first(&self, checked: &Checked, request: &Value, effect: &Value) -> bool {
        let first = &checked.scene["changes"][0];
        if !effect["names"].as_array().unwrap().contains(&first["property"]) {
            return false;
        }
        // The script measures before a chart has followed its container, so only the selector may agree.
        is_same_box(&first["box"], &checked.report["after"])
            || self.check(request, effect, &first["selector"]).report["isLocated"] == true
    }

    fn check(&self, request: &Value, effect: &Value, locate: &Value) -> Checked {
        let plan = json!({ "targets": self.targets, "request": request, "effect": effect, "locate": locate });
        self.subject.check(&plan, &["--request", request["clause"].as_str().unwrap(), "--allow", "page reflow"])
    }
}
