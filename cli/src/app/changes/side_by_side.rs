//! `reference compare`: a picture of a design beside a capture.

use std::path::{Path, PathBuf};

use axum::http::header;
use observer_capture::Job;
use observer_engine::history::Refusal;
use observer_engine::judge::Part;
use observer_engine::judge::design::{Binding, Design, Fidelity, MAX_IMAGE_BYTES, Reference, SideBySide, side_by_side};
use observer_engine::model::artifact::SCREENSHOT;
use observer_engine::model::blob::{self, Blobs};
use observer_engine::model::bounded::{Int, listed};
use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::id::Digest;
use observer_engine::model::name::{Glob, SceneName};
use observer_engine::model::observation::{NetworkPolicy, Observation, RequestDraft};
use observer_store::files;

use super::references::{find_reference, image_of};
use crate::app::artifacts::{Invocation, typed};
use crate::app::log::Ledger;
use crate::app::project::{Error, Project, Result, nonce, one_scene};
use crate::app::scenes::Browsers;

/// The capture to put beside the design.
#[derive(Clone, Debug)]
pub enum Candidate {
    /// An observation's folder.
    Folder(PathBuf),
    /// A scene of the last check. Without a name, the only one that the design suits.
    Scene(Option<Glob>),
}

/// Writes an SVG file if `output` ends in `.svg`, and otherwise a PNG file. Without bindings, the last check's are used.
pub fn draw_fidelity(
    cwd: &Path,
    reference: &Path,
    candidate: &Candidate,
    bindings: Option<Vec<Binding>>,
    output: &Path,
    browsers: &mut Browsers,
) -> Result<Fidelity> {
    let mut invocation = Invocation::open(cwd)?;
    let (reference, folder) = find_reference(&mut invocation, "reference", reference)?;
    let image = image_of(&mut invocation, &reference, &folder)?;
    let page = match (candidate, &mut invocation.ledger) {
        (Candidate::Folder(folder), _) => from_folder(&mut invocation, folder)?,
        (Candidate::Scene(glob), Some(ledger)) => from_last_check(ledger, &reference, glob.as_ref())?,
        (Candidate::Scene(_), None) => {
            Project::find(cwd)?;
            return Err(Error::Usage("give `--candidate`".into()));
        }
    };
    let design = Design::new(reference, bindings.or(page.bindings).unwrap_or_default()).map_err(Diagnostic::invalid)?;
    let picture = side_by_side(&design, &image, &page.observation, &page.screenshot);
    let is_svg = output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    let content = if is_svg { picture.svg.into_bytes() } else { rasterize(picture, browsers)? };
    files::replace(&cwd.join(output), &content)?;
    Ok(design.fidelity(&page.observation))
}

struct CapturedPage {
    observation: Observation,
    screenshot: Vec<u8>,
    /// Those with which a check has measured it against this design.
    bindings: Option<Vec<Binding>>,
}

fn from_folder(invocation: &mut Invocation, folder: &Path) -> Result<CapturedPage> {
    let observation = invocation.read("candidate", folder, typed)?;
    let screenshot = invocation.bytes(&folder.join(SCREENSHOT), MAX_IMAGE_BYTES as u64);
    let screenshot = screenshot.map_err(|problem| Diagnostic::invalid(format!("{SCREENSHOT}: {problem}")))?;
    Ok(CapturedPage { observation, screenshot, bindings: None })
}

fn from_last_check(ledger: &mut Ledger, reference: &Reference, glob: Option<&Glob>) -> Result<CapturedPage> {
    struct Suited<'a> {
        scene: &'a SceneName,
        screenshot: Digest,
        observation: Observation,
        bindings: Option<Vec<Binding>>,
    }

    let last = ledger.last_check()?.body;
    let blobs = &ledger.blobs;
    let named = glob.map(|glob| one_scene(last.scenes.keys(), glob)).transpose()?;
    let mut suited = Vec::new();
    for (scene, capture) in last.captures().filter(|(scene, _)| named.is_none_or(|named| named == *scene)) {
        let observation: Observation = blob::manifest(blobs, &capture.manifest).map_err(Refusal::Evidence)?;
        let fidelity = last.scenes[scene].part::<Fidelity>(Part::Fidelity, blobs).map_err(Refusal::Evidence)?;
        let bindings = fidelity.and_then(|fidelity| bindings_used(fidelity, reference));
        if named.is_some() || !reference.compatibility(&observation).is_incomparable() {
            suited.push(Suited { scene, screenshot: capture.screenshot, observation, bindings });
        }
    }
    // Scenes that were measured against the design come before those that only could be.
    if suited.iter().any(|page| page.bindings.is_some()) {
        suited.retain(|page| page.bindings.is_some());
    }
    if suited.len() != 1 {
        let found = if suited.is_empty() { "no capture".into() } else { listed(suited.iter().map(|page| page.scene)) };
        let problem = format!("the last check has {found} for this design; name a scene with `--scene`");
        return Err(Error::project("scene-not-found", problem));
    }
    let Suited { screenshot, observation, bindings, .. } = suited.remove(0);
    Ok(CapturedPage { observation, screenshot: blobs.get(&screenshot).map_err(Refusal::Evidence)?, bindings })
}

/// The bindings of a measurement, if it was made against this design.
fn bindings_used(fidelity: Fidelity, reference: &Reference) -> Option<Vec<Binding>> {
    if fidelity.sides.reference_request_id != reference.reference_request_id {
        return None;
    }
    let results = fidelity.bindings?.bindings.into_iter();
    Some(
        results
            .map(|result| Binding { reference_region: result.reference_region, runtime_target: result.runtime_target })
            .collect(),
    )
}

/// Chromium has the fonts, and reads every format that a reference can have.
fn rasterize(SideBySide { svg, size }: SideBySide, browsers: &mut Browsers) -> Result<Vec<u8>> {
    let failed = |problem: std::io::Error| Error::project("picture-failure", problem);
    let listener = browsers.wait(tokio::net::TcpListener::bind("127.0.0.1:0"))?.map_err(failed)?;
    // Other users of the machine can reach the port, but cannot guess the path.
    let policy = NetworkPolicy::default();
    let path = format!("/{}", nonce());
    let [width, height] = size.map(|side| f64::from(Int::<200, 3840>::clamped(side as i32).get()));
    let url = format!("http://{}{path}", listener.local_addr().map_err(failed)?);
    let request = RequestDraft { url, viewport: Some((width, height)), ..RequestDraft::default() };
    let job = Job::bare(request.normalize(&policy).map_err(Error::Diagnostics)?, policy);
    let page = (
        [(header::CONTENT_TYPE, "text/html; charset=utf-8")],
        format!("<!doctype html><style>body{{margin:0}}svg{{display:block}}</style>{svg}"),
    );
    let site = axum::Router::new().route(&path, axum::routing::get(async move || page));
    browsers.start()?;
    browsers.wait(async {
        tokio::select! {
            captured = browsers.browser().capture(job, false) => Ok(captured.map(|(evidence, _)| evidence.screenshot)?),
            ended = axum::serve(listener, site) => Err(failed(ended.err().unwrap_or(std::io::ErrorKind::NotConnected.into()))),
        }
    })?
}
