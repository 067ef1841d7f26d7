//! One trial of the first part.

use serde_json::{Value, json};

use crate::pages::Page;
use crate::subject::{Checked, Subject, intersect, is_same_box, shown};

pub const REGRESSIONS: [&str; 11] =
    ["colour", "opacity", "font", "spacing", "text", "image", "removal", "insertion", "overlap", "z-order", "clipping"];
pub const REFACTORS: [&str; 9] = [
    "renamed-classes",
    "hashed-classes",
    "wrapper",
    "text-wrapper",
    "attributes",
    "comments",
    "tag",
    "inlined-rule",
    "renamed-image",
];

pub struct PlainSubject {
    pub subject: Subject,
    images: Vec<String>,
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

impl PlainSubject {
    pub fn prepare(page: &Page) -> Self {
        let (site, images) = page.serve();
        let targets = page.targets.iter().map(|it| (it.replace('#', "").to_lowercase(), it.to_string())).collect();
        Self { subject: Subject::prepare(page.name, site, "mutate.js", targets, Value::Null), images }
    }

    /// Nothing, if the page has no element that suits the seed's kind of mutation.
    pub fn trial(&self, seed: u32) -> Option<Trial> {
        let checked = self.check(seed, &Value::Null);
        let done = checked.report["description"].as_str()?;
        let kind = kind_of(seed);
        let expected = &checked.report[if kind == "removal" { "before" } else { "after" }];
        let change = &checked.scene["changes"][0];
        let region = &checked.scene["pixels"]["regions"][0];
        let is_blamed_first = if change.is_null() && !region.is_null() {
            // A region has its element's selector but not its box, which only the page can look up.
            let report = self.check(seed, &region["selector"]).report;
            let mut located = report["located"].as_array().into_iter().flatten();
            located.any(|found| is_same_box(found, expected)) && intersect(&region["box"], expected)
        } else {
            is_same_box(&change["box"], expected)
        };
        Some(Trial {
            kind,
            is_regression: REGRESSIONS.contains(&kind),
            is_visible: checked.picture != self.subject.baseline,
            passed: checked.passed(),
            is_blamed_first,
            summary: format!("{}:{seed} {kind}: {done} {} => {checked}", self.subject.name, shown(expected)),
        })
    }

    fn check(&self, seed: u32, locate: &Value) -> Checked {
        let plan = json!({ "kind": kind_of(seed), "seed": seed, "images": self.images, "locate": locate });
        self.subject.check(&plan, &[])
    }
}

/// The last two digits of a seed choose the kind, so that a page and a seed are enough to repeat a trial.
fn kind_of(seed: u32) -> &'static str {
    REGRESSIONS.iter().chain(&REFACTORS).nth(seed as usize % 100).expect("no trial has this seed")
}
