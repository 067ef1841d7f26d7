//! A check's result as one HTML file with its pictures inside.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use observer_engine::judge::design::Format;
use observer_engine::judge::report::{Finding, Mark, Report, SceneReport, findings};
use observer_engine::model::blob::Blobs;
use observer_engine::model::bounded::px;
use observer_engine::model::capture::Capture;
use observer_engine::model::geometry::Rect;
use observer_engine::model::id::{ActId, Digest};
use observer_engine::model::name::SceneName;
use observer_engine::model::picture::Picture;
use observer_engine::model::sides::{Side, Sides};
use observer_engine::model::status::Status;

use super::labels::{Tone, label_of};

/// A page stops embedding pictures beyond this many bytes of them.
const MAX_PICTURE_BYTES: usize = 48 << 20;
const MAX_FINDINGS: usize = 200;
const SIDES: [(Side, &str); 2] = [(Side::Before, "Before"), (Side::After, "After")];

/// The pictures of a scene.
pub(crate) struct Captures {
    /// The baseline and the candidate.
    pub sides: Sides<Option<Capture>>,
    pub design: Option<Digest>,
}

/// The findings come first, each with its pictures, and then the scenes that have any, as a whole.
pub(crate) fn html(
    report: &Report,
    act: Option<ActId>,
    captures: &BTreeMap<SceneName, Captures>,
    blobs: &dyn Blobs,
) -> String {
    let mut gallery = Gallery { blobs, captures, pictures: Vec::new() };
    let all = report.findings();
    let scene_count = report.scenes().len();
    let findings = all.iter().take(MAX_FINDINGS).map(|finding| gallery.finding(finding, scene_count)).collect();

    let has_news = |scene: &&SceneReport| {
        scene.result.status != Status::Pass || !scene.excused.is_empty() || !scene.requirements.is_empty()
    };
    let (mut shown, quiet): (Vec<_>, Vec<_>) = report.scenes().iter().partition(has_news);
    shown.sort_by_key(|scene| Reverse(scene.result.status));
    let scenes = shown.iter().filter(|_| act.is_some()).map(|scene| gallery.scene(scene)).collect();
    let quiet = quiet.iter().map(|scene| scene.scene.as_str()).collect::<Vec<_>>().join(", ");
    let omitted = all.len().saturating_sub(MAX_FINDINGS);
    Page { verdict: Badge::of(report.status()), report, act, findings, omitted, scenes, quiet, gallery }.to_string()
}

#[derive(Template)]
#[template(path = "check.html")]
struct Page<'a> {
    verdict: Badge,
    report: &'a Report,
    act: Option<ActId>,
    findings: Vec<FindingCard>,
    omitted: usize,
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

struct FindingCard {
    mark: Badge,
    text: String,
    whereabouts: String,
    source: Option<String>,
    figures: Vec<Figure>,
}

struct SceneCard {
    name: String,
    verdict: Badge,
    is_new: bool,
    figures: Vec<Figure>,
}

/// Lengths are in CSS pixels.
struct Figure {
    caption: &'static str,
    /// Its place in the gallery, if it found one.
    picture: Option<usize>,
    /// The part of the picture that is shown.
    frame: Rect,
    outlines: Vec<(Tone, Rect)>,
}

/// The pictures of a page, each embedded once however often it is shown.
struct Gallery<'a> {
    blobs: &'a dyn Blobs,
    captures: &'a BTreeMap<SceneName, Captures>,
    pictures: Vec<Embedded>,
}

struct Embedded {
    digest: Digest,
    width: f64,
    height: f64,
    format: Format,
    base64: String,
}

/// An outline stands just outside its element, and hides nothing of it.
fn outlines(finding: &Finding, side: Side) -> impl Iterator<Item = (Tone, Rect)> {
    let around = |it: Rect| Rect::new(px(it.x - 3.0), px(it.y - 3.0), px(it.width + 6.0), px(it.height + 6.0));
    let boxes = finding.place.boxes.iter().filter_map(move |element| element.on(side));
    boxes.map(move |area| (Tone::of(finding.mark), around(area)))
}

impl Gallery<'_> {
    fn finding(&mut self, finding: &Finding, scene_count: usize) -> FindingCard {
        let mut figures = Vec::new();
        if let Some(frames) = finding.place.frames() {
            for (side, caption) in SIDES {
                let Some(mut figure) = self.figure(&finding.scenes[0], side, caption) else { continue };
                let whole = figure.frame;
                let (width, height) = (frames[side].width.min(whole.width), frames[side].height.min(whole.height));
                let (x, y) = (frames[side].x.min(whole.width - width), frames[side].y.min(whole.height - height));
                figure.frame = Rect::new(x, y, width, height);
                figure.outlines.extend(outlines(finding, side));
                figures.push(figure);
            }
        }
        FindingCard {
            mark: Badge { tone: Tone::of(finding.mark), words: label_of(finding.mark, &finding.kind) },
            text: finding.text.replace(" -> ", " → "),
            whereabouts: finding.whereabouts(scene_count),
            source: finding.place.source.as_ref().map(ToString::to_string),
            figures,
        }
    }

    fn scene(&mut self, report: &SceneReport) -> SceneCard {
        let own = findings([report]);
        let mut figures = Vec::new();
        for (side, caption) in SIDES {
            let Some(mut figure) = self.figure(&report.scene, side, caption) else { continue };
            let outlined = own.iter().filter(|finding| finding.mark != Mark::Ok);
            figure.outlines.extend(outlined.flat_map(|finding| outlines(finding, side)));
            figures.push(figure);
        }
        let design = self.captures.get(&report.scene).and_then(|captures| captures.design);
        figures.extend(design.map(|image| self.whole(image, 1.0, "The design")));
        let is_new = report.result.baseline.is_none();
        SceneCard { name: report.scene.to_string(), verdict: Badge::of(report.result.status), is_new, figures }
    }

    /// The whole picture of one side of a scene, if that was captured.
    fn figure(&mut self, scene: &SceneName, side: Side, caption: &'static str) -> Option<Figure> {
        let capture = self.captures.get(scene)?.sides[side].as_ref()?;
        Some(self.whole(capture.picture(), capture.config.scale(), caption))
    }

    fn whole(&mut self, image: Digest, scale: f64, caption: &'static str) -> Figure {
        let picture = self.embed(image, scale);
        let size = picture.map(|index| &self.pictures[index]).map_or((0.0, 0.0), |it| (it.width, it.height));
        Figure { caption, picture, frame: Rect::new(0.0, 0.0, size.0, size.1), outlines: Vec::new() }
    }

    fn embed(&mut self, digest: Digest, scale: f64) -> Option<usize> {
        let known = self.pictures.iter().position(|picture| picture.digest == digest);
        let is_full = self.pictures.iter().map(|picture| picture.base64.len()).sum::<usize>() > MAX_PICTURE_BYTES;
        if known.is_some() || is_full {
            return known;
        }
        let file = self.blobs.get(&digest).ok()?;
        let [width, height] = Picture::size(&file)?.map(|side| px(side as f64 / scale));
        let format = Format::of(&file)?;
        self.pictures.push(Embedded { digest, width, height, format, base64: BASE64_STANDARD.encode(file) });
        Some(self.pictures.len() - 1)
    }
}
