//! One scene of an attempt: what was found, and the pictures before and after.

use base64::prelude::{BASE64_STANDARD, Engine};
use observer_engine::model::blob::Blobs;
use observer_engine::model::capture::Capture;
use observer_engine::model::id::Digest;

use super::marks::{marks, rounded};
use super::stored::{Area, Scene};
use super::wording::{self, BAD, Badge, GOOD, UNSURE};

/// The page stops embedding pictures beyond this many bytes of them.
const MAX_PICTURE_BYTES: usize = 48 << 20;

pub struct SceneCard {
    pub name: String,
    pub verdict: Badge,
    pub lines: Vec<Line>,
    pub figures: Vec<Figure>,
}

pub struct Line {
    pub tone: &'static str,
    pub label: &'static str,
    pub text: String,
}

/// Lengths are in CSS pixels.
#[derive(Default)]
pub struct Figure {
    pub caption: &'static str,
    /// Its place in the gallery, if it found one.
    pub picture: Option<usize>,
    pub width: f64,
    pub height: f64,
    /// Where the part that is shown at first begins.
    pub shown_top: f64,
    pub shown_height: f64,
    pub marks: Vec<Area>,
}

/// The pictures of the page, each embedded once however often it is shown.
pub struct Gallery<'a> {
    pub blobs: &'a dyn Blobs,
    pub pictures: Vec<Picture>,
}

pub struct Picture {
    digest: Digest,
    pub width: f64,
    pub height: f64,
    pub base64: String,
}

impl<'a> Gallery<'a> {
    pub fn new(blobs: &'a dyn Blobs) -> Self {
        Self { blobs, pictures: Vec::new() }
    }

    pub fn card(&mut self, scene: &Scene, before: Option<&Capture>, after: Option<&Capture>) -> SceneCard {
        let marks = match (before, after) {
            (Some(before), Some(after)) => marks(scene, before, after, self.blobs),
            _ => Vec::new(),
        };
        let first_mark = marks.first().copied();
        let mut figures = Vec::new();
        if let Some(capture) = before {
            figures.push(Figure { caption: "Before", ..self.figure(capture, first_mark) });
        }
        if let Some(capture) = after {
            figures.push(Figure { caption: "After", marks, ..self.figure(capture, first_mark) });
        }
        SceneCard {
            name: scene.scene.as_str().into(),
            verdict: wording::verdict(scene.status),
            lines: lines(scene),
            figures,
        }
    }

    /// One screen of a capture: the first, unless the first mark lies below it.
    fn figure(&mut self, capture: &Capture, first_mark: Option<Area>) -> Figure {
        let Some(index) = self.embed(capture) else { return Figure::default() };
        let Picture { width, height, .. } = self.pictures[index];
        let screen = f64::from(capture.config.viewport.height.get());
        let top = match first_mark {
            Some(mark) if mark.y > screen - 80.0 => (mark.y - screen / 3.0).floor(),
            _ => 0.0,
        };
        Figure {
            picture: Some(index),
            width,
            height,
            shown_top: top.min(height - screen).max(0.0),
            shown_height: screen.min(height),
            ..Figure::default()
        }
    }

    fn embed(&mut self, capture: &Capture) -> Option<usize> {
        let digest = capture.full_page.unwrap_or(capture.screenshot);
        if let Some(index) = self.pictures.iter().position(|picture| picture.digest == digest) {
            return Some(index);
        }
        if self.pictures.iter().map(|picture| picture.base64.len()).sum::<usize>() > MAX_PICTURE_BYTES {
            return None;
        }
        let png = self.blobs.get(&digest).ok()?;
        let size = imagesize::blob_size(&png).ok()?;
        self.pictures.push(Picture {
            digest,
            width: rounded(size.width as f64 / capture.config.scale()),
            height: rounded(size.height as f64 / capture.config.scale()),
            base64: BASE64_STANDARD.encode(png),
        });
        Some(self.pictures.len() - 1)
    }
}

fn lines(scene: &Scene) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut add = |tone, label, text: &str| lines.push(Line { tone, label, text: text.replace(" -> ", " → ") });
    for blocker in &scene.blockers {
        add(UNSURE, "In the way", &blocker.message);
    }
    for clause in &scene.clauses {
        let label = match clause.role.as_str() {
            "requested" | "expected-dependent" => "Asked for",
            "permitted" => "Allowed",
            _ => "Must hold",
        };
        add(tone_of(&clause.status), label, &format!("{}: {}", clause.expected, clause.actual));
    }
    for requirement in &scene.requirements {
        add(tone_of(&requirement.status), "Design", &requirement.description);
    }
    let (tone, label) =
        if scene.contract.evaluation_id.is_some() { (BAD, "Not asked for") } else { (UNSURE, "Changed") };
    for difference in &scene.changes {
        add(tone, label, &format!("{}: {}", difference.target, difference.description));
    }
    if scene.change_count > scene.changes.len() {
        add(tone, label, &format!("and {} more", scene.change_count - scene.changes.len()));
    }
    for reason in &scene.review {
        add(UNSURE, "Needs a look", reason);
    }
    lines
}

/// The colour of the stored status of a clause or a requirement.
fn tone_of(status: &str) -> &'static str {
    match status {
        "pass" => GOOD,
        "fail" => BAD,
        _ => UNSURE,
    }
}
