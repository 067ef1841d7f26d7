//! A check's result as one HTML file with its pictures inside. Bundles show attempts with the same parts.

use std::fmt;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use observer_engine::blob::Blobs;
use observer_engine::bounded::px;
use observer_engine::check::{Report, SceneReport, Status, failure_places};
use observer_engine::contract::ClauseStatus;
use observer_engine::history::Capture;
use observer_engine::id::{ActId, Digest};
use observer_engine::observation::Rect;
use observer_engine::page::Picture;
use observer_engine::project::SceneName;
use observer_engine::reference::RequirementStatus;

/// A page stops embedding pictures beyond this many bytes of them.
const MAX_PICTURE_BYTES: usize = 48 << 20;
const MAX_MARKS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tone {
    Good,
    Bad,
    Unsure,
}

/// Its class in the style sheet.
impl fmt::Display for Tone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["good", "bad", "unsure"][*self as usize])
    }
}

pub(crate) fn verdict(status: Status) -> (Tone, &'static str) {
    match status {
        Status::Pass => (Tone::Good, "Passed"),
        Status::Fail => (Tone::Bad, "Failed"),
        Status::ReviewRequired => (Tone::Unsure, "Needs a look"),
        Status::Blocked => (Tone::Unsure, "Could not be judged"),
    }
}

pub(crate) struct SceneCard {
    pub name: String,
    pub verdict: (Tone, &'static str),
    pub lines: Vec<Line>,
    pub figures: Vec<Figure>,
}

pub(crate) struct Line {
    pub tone: Tone,
    pub label: &'static str,
    pub text: String,
    /// The id of its clause or requirement, or the name of its target.
    pub subject: String,
    pub area: Option<Rect>,
}

/// Lengths are in CSS pixels.
pub(crate) struct Figure {
    pub caption: &'static str,
    /// Its place in the gallery, if it found one.
    pub picture: Option<usize>,
    pub width: f64,
    pub height: f64,
    /// The top and the height of the part that is shown at first.
    pub window: (f64, f64),
    pub marks: Vec<Rect>,
}

/// The pictures of a page, each embedded once however often it is shown.
pub(crate) struct Gallery<'a> {
    pub blobs: &'a dyn Blobs,
    pub pictures: Vec<Embedded>,
}

pub(crate) struct Embedded {
    digest: Digest,
    pub width: f64,
    pub height: f64,
    pub base64: String,
}

impl<'a> Gallery<'a> {
    pub fn new(blobs: &'a dyn Blobs) -> Self {
        Self { blobs, pictures: Vec::new() }
    }

    fn embed(&mut self, capture: &Capture) -> Option<usize> {
        let digest = capture.picture();
        let known = self.pictures.iter().position(|picture| picture.digest == digest);
        if known.is_some()
            || self.pictures.iter().map(|picture| picture.base64.len()).sum::<usize>() > MAX_PICTURE_BYTES
        {
            return known;
        }
        let png = self.blobs.get(&digest).ok()?;
        let [width, height] = Picture::size(&png)?.map(|side| px(side as f64 / capture.config.scale()));
        self.pictures.push(Embedded { digest, width, height, base64: BASE64_STANDARD.encode(png) });
        Some(self.pictures.len() - 1)
    }

    pub fn card(&mut self, report: &SceneReport, captures: [Option<Capture>; 2]) -> SceneCard {
        let places = match &captures {
            [Some(before), Some(after)] => failure_places(report, [before, after], self.blobs).unwrap_or_default(),
            _ => Vec::new(),
        };
        let marks: Vec<_> = places
            .into_iter()
            .take(MAX_MARKS)
            .map(|(_, it)| Rect::new(px(it.x), px(it.y), px(it.width), px(it.height)))
            .collect();
        let figure = |(caption, capture): (_, &Option<Capture>)| {
            let (picture, screen) =
                (self.embed(capture.as_ref()?), f64::from(capture.as_ref()?.config.viewport.height.get()));
            let (width, height) =
                picture.map_or((0.0, 0.0), |index| (self.pictures[index].width, self.pictures[index].height));
            let top = marks
                .first()
                .filter(|first| first.y > screen - 80.0)
                .map_or(0.0, |first| (first.y - screen / 3.0).floor());
            let window = (top.min(height - screen).max(0.0), screen.min(height));
            Some(Figure {
                caption,
                picture,
                width,
                height,
                window,
                marks: if caption == "After" { marks.clone() } else { Vec::new() },
            })
        };
        let figures = ["Before", "After"].into_iter().zip(&captures).filter_map(figure).collect();
        SceneCard {
            name: report.scene.to_string(),
            verdict: verdict(report.result.status),
            lines: lines(report),
            figures,
        }
    }
}

fn line(tone: Tone, label: &'static str, text: String) -> Line {
    Line { tone, label, text, subject: String::new(), area: None }
}

pub(crate) fn lines(report: &SceneReport) -> Vec<Line> {
    let blockers =
        report.result.blockers.iter().map(|blocker| line(Tone::Unsure, "In the way", blocker.message.clone()));
    let clauses = report.clauses.iter().map(|clause| {
        let label = match clause.role.as_str() {
            "requested" | "expected-dependent" => "Asked for",
            "permitted" => "Allowed",
            _ => "Must hold",
        };
        let tone = match clause.status {
            ClauseStatus::Pass => Tone::Good,
            ClauseStatus::Fail => Tone::Bad,
            ClauseStatus::Unavailable | ClauseStatus::Conflict => Tone::Unsure,
        };
        Line {
            subject: clause.clause_id.clone(),
            ..line(tone, label, format!("{}: {}", clause.expected, clause.actual))
        }
    });
    let requirements = report.requirements.iter().map(|requirement| {
        let tone = match requirement.status {
            RequirementStatus::Pass => Tone::Good,
            RequirementStatus::Fail => Tone::Bad,
            RequirementStatus::Unavailable => Tone::Unsure,
        };
        Line {
            subject: requirement.requirement_id.to_string(),
            ..line(tone, "Design", requirement.description.clone())
        }
    });
    let (tone, label) = if report.result.contract.persisted.is_some() {
        (Tone::Bad, "Not asked for")
    } else {
        (Tone::Unsure, "Changed")
    };
    let changes = report.changes.iter().map(|change| Line {
        subject: change.target.clone(),
        area: change.r#box,
        ..line(tone, label, format!("{}: {}", change.target, change.description))
    });
    let more = Some(report.change_count.saturating_sub(report.changes.len())).filter(|more| *more > 0);
    let rest = report.review.iter().map(|reason| line(Tone::Unsure, "Needs a look", reason.clone()));
    let all = blockers
        .chain(clauses)
        .chain(requirements)
        .chain(changes)
        .chain(more.map(|more| line(tone, label, format!("and {more} more"))));
    all.chain(rest).map(|line| Line { text: line.text.replace(" -> ", " → "), ..line }).collect()
}

/// What qualifies a result without changing it. A bundle's page has none of these lines, since its bytes are fixed.
pub(crate) fn notes(report: &SceneReport) -> impl Iterator<Item = Line> {
    report.warnings.iter().map(|warning| line(Tone::Unsure, "Note", warning.clone()))
}

#[derive(Template)]
#[template(path = "check.html")]
struct Page<'a> {
    verdict: (Tone, &'static str),
    report: &'a Report,
    act: Option<ActId>,
    scenes: Vec<SceneCard>,
    quiet: String,
    gallery: Gallery<'a>,
}

/// `captures` gives a scene's baseline and candidate.
pub(crate) fn html(
    report: &Report,
    act: Option<ActId>,
    captures: &dyn Fn(&SceneName) -> [Option<Capture>; 2],
    blobs: &dyn Blobs,
) -> String {
    let has_news = |scene: &&SceneReport| {
        scene.result.status != Status::Pass || !scene.clauses.is_empty() || !scene.requirements.is_empty()
    };
    let ((mut shown, quiet), mut gallery): ((Vec<_>, Vec<_>), _) =
        (report.scenes().iter().partition(has_news), Gallery::new(blobs));
    shown.sort_by_key(|scene| std::cmp::Reverse(scene.result.status));
    let card = |scene: &SceneReport| {
        let mut card = gallery.card(scene, captures(&scene.scene));
        card.lines.extend(notes(scene));
        card
    };
    let scenes = shown.into_iter().map(card).collect();
    let quiet = quiet.iter().map(|scene| scene.scene.as_str()).collect::<Vec<_>>().join(", ");
    Page { verdict: verdict(report.status()), report, act, scenes, quiet, gallery }.to_string()
}
