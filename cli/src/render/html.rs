//! A check's result as one HTML file with its pictures inside.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use observer_engine::judge::report::{Report, SceneReport, failure_places};
use observer_engine::model::blob::Blobs;
use observer_engine::model::bounded::px;
use observer_engine::model::capture::Capture;
use observer_engine::model::geometry::Rect;
use observer_engine::model::id::{ActId, Digest};
use observer_engine::model::name::SceneName;
use observer_engine::model::picture::Picture;
use observer_engine::model::sides::Sides;
use observer_engine::model::status::Status;

use super::lines::{Line, Tone, lines};

/// A page stops embedding pictures beyond this many bytes of them.
const MAX_PICTURE_BYTES: usize = 48 << 20;
const MAX_MARKS: usize = 12;
/// A mark that starts closer than this to the bottom of the first screen is scrolled to.
const MARK_MARGIN_PX: f64 = 80.0;

/// A scene's baseline and its candidate.
#[derive(Default)]
pub(crate) struct Captures {
    pub before: Option<Capture>,
    pub after: Option<Capture>,
}

/// The worst scenes come first. Those that passed, and of which nothing was asked, are only named.
pub(crate) fn html(
    report: &Report,
    act: Option<ActId>,
    captures: &BTreeMap<SceneName, Captures>,
    blobs: &dyn Blobs,
) -> String {
    let has_news = |scene: &&SceneReport| {
        scene.result.status != Status::Pass || !scene.clauses.is_empty() || !scene.requirements.is_empty()
    };
    let (mut shown, quiet): (Vec<_>, Vec<_>) = report.scenes().iter().partition(has_news);
    shown.sort_by_key(|scene| Reverse(scene.result.status));
    let mut gallery = Gallery { blobs, pictures: Vec::new() };
    let none = Captures::default();
    let scenes = shown.iter().map(|scene| gallery.card(scene, captures.get(&scene.scene).unwrap_or(&none))).collect();
    let quiet = quiet.iter().map(|scene| scene.scene.as_str()).collect::<Vec<_>>().join(", ");
    Page { verdict: Badge::of(report.status()), report, act, scenes, quiet, gallery }.to_string()
}

#[derive(Template)]
#[template(path = "check.html")]
struct Page<'a> {
    verdict: Badge,
    report: &'a Report,
    act: Option<ActId>,
    scenes: Vec<SceneCard>,
    quiet: String,
    gallery: Gallery<'a>,
}

struct Badge {
    tone: Tone,
    words: &'static str,
}

impl Badge {
    fn of(status: Status) -> Self {
        match status {
            Status::Pass => Self { tone: Tone::Good, words: "Passed" },
            Status::Fail => Self { tone: Tone::Bad, words: "Failed" },
            Status::ReviewRequired => Self { tone: Tone::Unsure, words: "Needs a look" },
            Status::Blocked => Self { tone: Tone::Unsure, words: "Could not be judged" },
        }
    }
}

struct SceneCard {
    name: String,
    verdict: Badge,
    lines: Vec<Line>,
    figures: Vec<Figure>,
}

/// Lengths are in CSS pixels.
struct Figure {
    caption: &'static str,
    /// Its place in the gallery, if it found one.
    picture: Option<usize>,
    width: f64,
    height: f64,
    /// Where the part that is shown at first begins.
    shown_top: f64,
    shown_height: f64,
    marks: Vec<Rect>,
}

/// The pictures of a page, each embedded once however often it is shown.
struct Gallery<'a> {
    blobs: &'a dyn Blobs,
    pictures: Vec<Embedded>,
}

struct Embedded {
    digest: Digest,
    width: f64,
    height: f64,
    base64: String,
}

impl Gallery<'_> {
    fn card(&mut self, report: &SceneReport, Captures { before, after }: &Captures) -> SceneCard {
        let mut marks = Vec::new();
        if let (Some(before), Some(after)) = (before, after) {
            let places = failure_places(report, Sides::new(before, after), self.blobs).unwrap_or_default();
            for (_, area) in places.into_iter().take(MAX_MARKS) {
                marks.push(Rect::new(px(area.x), px(area.y), px(area.width), px(area.height)));
            }
        }
        let before = before.as_ref().map(|capture| self.figure("Before", capture, marks.first()));
        let after = after
            .as_ref()
            .map(|capture| Figure { marks: marks.clone(), ..self.figure("After", capture, marks.first()) });
        SceneCard {
            name: report.scene.to_string(),
            verdict: Badge::of(report.result.status),
            lines: lines(report),
            figures: before.into_iter().chain(after).collect(),
        }
    }

    fn figure(&mut self, caption: &'static str, capture: &Capture, first_mark: Option<&Rect>) -> Figure {
        let picture = self.embed(capture);
        let width = picture.map_or(0.0, |index| self.pictures[index].width);
        let height = picture.map_or(0.0, |index| self.pictures[index].height);
        let screen = f64::from(capture.config.viewport.height.get());
        let mut top = 0.0;
        if let Some(mark) = first_mark
            && mark.y > screen - MARK_MARGIN_PX
        {
            top = (mark.y - screen / 3.0).floor();
        }
        let shown_top = f64::min(top, height - screen).max(0.0);
        Figure { caption, picture, width, height, shown_top, shown_height: screen.min(height), marks: Vec::new() }
    }

    fn embed(&mut self, capture: &Capture) -> Option<usize> {
        let digest = capture.picture();
        let known = self.pictures.iter().position(|picture| picture.digest == digest);
        let is_full = self.pictures.iter().map(|picture| picture.base64.len()).sum::<usize>() > MAX_PICTURE_BYTES;
        if known.is_some() || is_full {
            return known;
        }
        let png = self.blobs.get(&digest).ok()?;
        let [width, height] = Picture::size(&png)?.map(|side| px(side as f64 / capture.config.scale()));
        self.pictures.push(Embedded { digest, width, height, base64: BASE64_STANDARD.encode(png) });
        Some(self.pictures.len() - 1)
    }
}
