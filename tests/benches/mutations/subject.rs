//! A page with an approved baseline and a warm browser, which a script edits as each plan says.

use std::fmt;

use observer_tests::{Reply, Site, Workspace};
use serde_json::{Value, json};

/// How a project comes to another platform.
pub type Move = fn(&Workspace) -> Workspace;

pub struct Subject {
    pub name: &'static str,
    /// The digest of the picture of the whole page, when it has no edit.
    pub baseline: Value,
    site: Site,
    /// The file in `scripts/` whose `apply` carries out a plan.
    script: &'static str,
    unchanged: Value,
    project: Workspace,
}

pub struct Checked {
    /// The product's result.
    pub scene: Value,
    /// What the script says that it did.
    pub report: Value,
    /// The digest of the picture of the whole page.
    pub picture: Value,
}

impl Subject {
    /// Each target is a name and a selector. `unchanged` is the plan of the baseline.
    pub fn prepare(
        name: &'static str,
        site: Site,
        script: &'static str,
        targets: Vec<(String, String)>,
        unchanged: Value,
    ) -> Self {
        let targets = targets.iter().map(|(name, selector)| json!({ "name": name, "selector": selector }));
        let keys = json!({ "viewports": { "desktop": "1280x720" }, "targets": targets.collect::<Vec<_>>() });
        let project = Workspace::project(&site, keys);
        let mut subject = Self { name, baseline: Value::Null, site, script, unchanged, project };
        subject.serve(&subject.unchanged);
        for command in [["browser", "start"], ["capture", "baseline"], ["approve", "baseline"]] {
            subject.project.run(&command).exits(0);
        }
        subject.baseline = subject.project.acts().iter().find_map(picture).expect("the baseline has no whole picture");
        subject
    }

    pub fn move_to(&mut self, there: Move) {
        self.project.run(&["browser", "stop"]);
        self.project = there(&self.project);
        self.project.run(&["browser", "start"]).exits(0);
        self.baseline = self.check(&self.unchanged, &[]).picture;
    }

    /// A page that differs by itself would make every mutation look both visible and detected.
    pub fn is_stable(&self) -> bool {
        let mut checks = (0..3).map(|_| self.check(&self.unchanged, &[]));
        let unstable = checks.find(|checked| !checked.passed() || checked.picture != self.baseline);
        unstable.inspect(|checked| println!("UNSTABLE    {} => {checked} (left out)", self.name)).is_none()
    }

    pub fn check(&self, plan: &Value, flags: &[&str]) -> Checked {
        self.serve(plan);
        let earlier = self.site.requests("/report").len();
        let mut result = self.project.run(&[&["check", "--json"], flags].concat()).json();
        let reports = self.site.requests("/report");
        let report = reports.get(earlier).unwrap_or_else(|| panic!("{plan} sent no report: {result}"));
        let report: Value = serde_json::from_str(&report.body).unwrap();
        assert!(report["error"].is_null(), "the script failed with {report} on {plan}");
        let act = self.project.acts().pop().unwrap();
        // An untouched scene has the baseline's very picture. One that is too large to be captured in time has none.
        let is_untouched = act["body"]["untouched"].is_object();
        let picture = if is_untouched { self.baseline.clone() } else { picture(&act).unwrap_or_default() };
        Checked { scene: result["scenes"][0].take(), report, picture }
    }

    /// What the product prints for people about the last plan.
    pub fn text_output(&self) -> String {
        let outcome = self.project.run(&["check"]);
        outcome.stdout + &outcome.stderr
    }

    fn serve(&self, plan: &Value) {
        let script = self.script;
        let trial = format!(
            "import {{ onceLoaded }} from '/scripts/page.js'; import {{ apply }} from '/scripts/{script}';
             const plan = {plan}; onceLoaded(async () => plan && apply(plan));"
        );
        self.site.route("/trial.js", Reply::new(trial));
    }
}

impl Drop for Subject {
    fn drop(&mut self) {
        self.project.run(&["browser", "stop"]);
    }
}

impl Checked {
    pub fn passed(&self) -> bool {
        self.scene["status"] == "PASS"
    }
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&summary(&self.scene))
    }
}

/// The status, and the first two things that the product found.
pub fn summary(scene: &Value) -> String {
    let list = |pointer: &str| scene.pointer(pointer).and_then(Value::as_array).into_iter().flatten();
    let failed = list("/clauses").filter(|clause| clause["status"] != "pass");
    let mut lines = Vec::new();
    lines.extend(list("/changes").map(|change| format!("{} {}", change["description"], shown(&change["box"]))));
    lines.extend(failed.map(|clause| format!("{}: {}", clause["expected"], clause["actual"])));
    lines.extend(list("/review").chain(list("/blockers")).map(Value::to_string));
    lines.truncate(2);
    format!("{}: {}", scene["status"], lines.join(" | "))
}

fn picture(act: &Value) -> Option<Value> {
    let scene = act["body"]["scenes"].as_object()?.values().next()?;
    scene.get("capture").unwrap_or(scene).get("fullPage").cloned()
}

fn numbers(rect: &Value) -> [f64; 4] {
    ["x", "y", "width", "height"].map(|key| rect[key].as_f64().unwrap_or(f64::NAN))
}

pub fn is_same_box(one: &Value, other: &Value) -> bool {
    numbers(one).into_iter().zip(numbers(other)).all(|(one, other)| (one - other).abs() <= 1.0)
}

pub fn intersect(one: &Value, other: &Value) -> bool {
    let (one, other) = (numbers(one), numbers(other));
    (0..2).all(|axis| one[axis] < other[axis] + other[axis + 2] && other[axis] < one[axis] + one[axis + 2])
}

pub fn shown(rect: &Value) -> String {
    let [x, y, width, height] = numbers(rect);
    format!("[{x:.0},{y:.0} {width:.0}x{height:.0}]")
}
