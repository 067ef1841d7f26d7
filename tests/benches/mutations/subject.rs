//! A page with an approved baseline and a warm browser, and the trials that run on it.

use observer_tests::{Reply, Site, Workspace};
use serde_json::{Value, json};

use crate::pages::Page;
use crate::{REFACTORS, REGRESSIONS};

pub struct Subject {
    name: &'static str,
    site: Site,
    images: Vec<String>,
    project: Workspace,
    baseline: Value,
}

pub struct Trial {
    pub kind: &'static str,
    pub is_regression: bool,
    /// Whether the picture of the whole page differs from the baseline's.
    pub is_visible: bool,
    pub passed: bool,
    pub is_blamed_first: bool,
    /// What was done and what the product said, in one line.
    pub summary: String,
}

impl Subject {
    pub fn prepare(page: &Page) -> Self {
        let (site, images) = page.serve();
        let targets =
            page.targets.iter().map(|it| json!({ "name": it.replace('#', "").to_lowercase(), "selector": it }));
        let keys = json!({ "viewports": { "desktop": "1280x720" }, "targets": targets.collect::<Vec<_>>() });
        let project = Workspace::project(&site, keys);
        let mut subject = Self { name: page.name, site, images, project, baseline: Value::Null };
        subject.plan(Value::Null);
        for command in [["browser", "start"], ["capture", "baseline"], ["approve", "baseline"]] {
            subject.project.run(&command).exits(0);
        }
        subject.baseline = subject.project.acts().iter().find_map(picture).expect("the baseline has no whole picture");
        subject
    }

    /// What the product found on the unchanged page, unless that passes with the same picture every time.
    pub fn instability(&self) -> Option<String> {
        self.plan(Value::Null);
        (0..3).find_map(|_| {
            let result = self.project.run(&["check", "--json"]).json();
            let is_stable = result["status"] == "PASS" && self.last_picture().as_ref() == Some(&self.baseline);
            (!is_stable).then(|| format!("{} => {}: {}", self.name, result["status"], findings(&result["scenes"][0])))
        })
    }

    /// Nothing, if the page has no element that suits the seed's kind of mutation.
    pub fn trial(&self, seed: u32) -> Option<Trial> {
        let (result, report) = self.check(seed, &Value::Null);
        let label = format!("{}:{seed}", self.name);
        assert!(report["error"].is_null(), "the script failed in {label}: {report}");
        let done = report["description"].as_str()?;
        let picture = self.last_picture().unwrap_or_else(|| panic!("{label} ({done}) has no picture: {result}"));
        let (kind, scene) = (kind_of(seed), &result["scenes"][0]);
        let expected = &report[if kind == "removal" { "before" } else { "after" }];
        let (change, region) = (&scene["changes"][0], &scene["pixels"]["regions"][0]);
        let is_blamed_first = if change.is_null() && !region.is_null() {
            // A region has its element's selector but not its box, which only the page can look up.
            let (_, report) = self.check(seed, &region["selector"]);
            let mut located = report["located"].as_array().into_iter().flatten();
            located.any(|found| is_same_box(found, expected)) && intersect(&region["box"], expected)
        } else {
            is_same_box(&change["box"], expected)
        };
        let status = result["status"].as_str().unwrap();
        Some(Trial {
            kind,
            is_regression: REGRESSIONS.contains(&kind),
            is_visible: picture != self.baseline,
            passed: status == "PASS",
            is_blamed_first,
            summary: format!("{label} {kind}: {done} {} => {status}: {}", shown(expected), findings(scene)),
        })
    }

    /// What the product prints for people about a trial.
    pub fn text_output(&self, seed: u32) -> String {
        self.plan_trial(seed, &Value::Null);
        let outcome = self.project.run(&["check"]);
        outcome.stdout + &outcome.stderr
    }

    /// The product's result and the script's report.
    fn check(&self, seed: u32, locate: &Value) -> (Value, Value) {
        self.plan_trial(seed, locate);
        let earlier = self.site.requests("/report").len();
        let result = self.project.run(&["check", "--json"]).json();
        let reports = self.site.requests("/report");
        let report = reports[earlier..].last().unwrap_or_else(|| panic!("{}:{seed} sent no report", self.name));
        (result, serde_json::from_str(&report.body).unwrap())
    }

    fn plan_trial(&self, seed: u32, locate: &Value) {
        self.plan(json!({ "kind": kind_of(seed), "seed": seed, "images": self.images, "locate": locate }));
    }

    fn plan(&self, plan: Value) {
        self.site.route("/trial.js", Reply::new(format!("import {{ run }} from '/mutate.js'; run({plan});")));
    }

    fn last_picture(&self) -> Option<Value> {
        picture(self.project.acts().last()?)
    }
}

impl Drop for Subject {
    fn drop(&mut self) {
        self.project.run(&["browser", "stop"]);
    }
}

/// The last two digits of a seed choose the kind, so that a page and a seed are enough to repeat a trial.
fn kind_of(seed: u32) -> &'static str {
    REGRESSIONS.iter().chain(&REFACTORS).nth(seed as usize % 100).expect("no trial has this seed")
}

fn picture(act: &Value) -> Option<Value> {
    let scene = act["body"]["scenes"].as_object()?.values().next()?;
    scene.get("capture").unwrap_or(scene).get("fullPage").cloned()
}

fn numbers(rect: &Value) -> [f64; 4] {
    ["x", "y", "width", "height"].map(|key| rect[key].as_f64().unwrap_or(f64::NAN))
}

fn is_same_box(one: &Value, other: &Value) -> bool {
    numbers(one).into_iter().zip(numbers(other)).all(|(one, other)| (one - other).abs() <= 1.0)
}

fn intersect(one: &Value, other: &Value) -> bool {
    let (one, other) = (numbers(one), numbers(other));
    (0..2).all(|axis| one[axis] < other[axis] + other[axis + 2] && other[axis] < one[axis] + one[axis + 2])
}

fn shown(rect: &Value) -> String {
    let [x, y, width, height] = numbers(rect);
    format!("[{x:.0},{y:.0} {width:.0}x{height:.0}]")
}

/// The first two things that the product found.
fn findings(scene: &Value) -> String {
    let lists = [(&scene["changes"], "description", ""), (&scene["pixels"]["regions"], "selector", "pixels in ")];
    let lines = lists.into_iter().flat_map(|(list, key, prefix)| {
        let line = move |item: &Value| format!("{prefix}{} {}", item[key].as_str().unwrap(), shown(&item["box"]));
        list.as_array().into_iter().flatten().map(line)
    });
    lines.take(2).collect::<Vec<_>>().join(" | ")
}
