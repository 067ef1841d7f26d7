//! `reference compare`: a picture of a design beside a capture.

use std::path::{Path, PathBuf};

use axum::http::header;
use observer_capture::Job;
use observer_engine::artifact::SCREENSHOT;
use observer_engine::blob::{self, Blobs};
use observer_engine::bounded::{Int, listed};
use observer_engine::diagnostic::Diagnostic;
use observer_engine::history::{Part, Refusal};
use observer_engine::observation::{NetworkPolicy, Observation, RequestDraft};
use observer_engine::project::Glob;
use observer_engine::reference::{Binding, Design, Fidelity, MAX_IMAGE_BYTES, Reference, SideBySide, side_by_side};
use observer_store::files;

use super::desk::{Desk, typed};
use super::last_check::one_scene;
use super::ledger::Ledger;
use super::{Error, Project, Result, Rig};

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
    rig: &mut Rig,
) -> Result<Fidelity> {
    let mut desk = Desk::open(cwd)?;
    let (reference, folder) = desk.reference("reference", reference)?;
    let image = desk.image(&reference, &folder)?;
    let (observation, screenshot, used) = match (candidate, &mut desk.ledger) {
        (Candidate::Folder(folder), _) => {
            let observation = desk.read("candidate", folder, typed)?;
            let screenshot = desk.bytes(&folder.join(SCREENSHOT), MAX_IMAGE_BYTES as u64);
            (
                observation,
                screenshot.map_err(|problem| Diagnostic::invalid(format!("{SCREENSHOT}: {problem}")))?,
                Vec::new(),
            )
        }
        (Candidate::Scene(glob), Some(ledger)) => from_last_check(ledger, &reference, glob.as_ref())?,
        (Candidate::Scene(_), None) => return Project::find(cwd).and(Err(Error::Usage("give `--candidate`".into()))),
    };
    let design = Design::new(reference, bindings.unwrap_or(used)).map_err(Diagnostic::invalid)?;
    let picture = side_by_side(&design, &image, &observation, &screenshot);
    let is_svg = output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    files::replace(&cwd.join(output), &if is_svg { picture.svg.into_bytes() } else { rasterize(picture, rig)? })?;
    Ok(design.fidelity(&observation))
}

fn from_last_check(
    ledger: &mut Ledger,
    reference: &Reference,
    glob: Option<&Glob>,
) -> Result<(Observation, Vec<u8>, Vec<Binding>)> {
    let (last, blobs) = (ledger.last_check()?.body, &ledger.blobs);
    let named = glob.map(|glob| one_scene(last.scenes.keys(), glob)).transpose()?;
    let mut suited = Vec::new();
    for (name, capture) in last.captures().filter(|(name, _)| named.is_none_or(|named| named == *name)) {
        let observation: Observation = blob::manifest(blobs, &capture.manifest).map_err(Refusal::Evidence)?;
        let fidelity = last.scenes[name].part::<Fidelity>(Part::Fidelity, blobs).map_err(Refusal::Evidence)?;
        let bound = fidelity.filter(|fidelity| fidelity.sides.reference_request_id == reference.reference_request_id);
        if named.is_some() || !reference.compatibility(&observation).is_incomparable() {
            suited.push((name, capture, observation, bound.and_then(|fidelity| fidelity.bindings)));
        }
    }
    if suited.iter().any(|(.., bound)| bound.is_some()) {
        suited.retain(|(.., bound)| bound.is_some());
    }
    let [(_, capture, observation, bound)] = <[_; 1]>::try_from(suited).map_err(|suited| {
        let found = if suited.is_empty() { "no capture".into() } else { listed(suited.iter().map(|(name, ..)| name)) };
        Error::project(
            "scene-not-found",
            format!("the last check has {found} for this design; name a scene with `--scene`"),
        )
    })?;
    let results = bound.into_iter().flat_map(|evaluation| evaluation.bindings);
    let bindings = results
        .map(|result| Binding { reference_region: result.reference_region, runtime_target: result.runtime_target });
    Ok((observation, blobs.get(&capture.screenshot).map_err(Refusal::Evidence)?, bindings.collect()))
}

/// Chromium has the fonts, and reads every format that a reference can have.
fn rasterize(SideBySide { svg, size }: SideBySide, rig: &mut Rig) -> Result<Vec<u8>> {
    let failed = |problem: std::io::Error| Error::project("picture-failure", problem);
    let listener = rig.wait(tokio::net::TcpListener::bind("127.0.0.1:0"))?.map_err(failed)?;
    // Other users of the machine can reach the port, but cannot guess the path.
    let (policy, path) = (NetworkPolicy::default(), format!("/{}", super::environment::nonce()));
    let [width, height] = size.map(|side| f64::from(Int::<200, 3840>::clamped(side as i32).get()));
    let url = format!("http://{}{path}", listener.local_addr().map_err(failed)?);
    let request = RequestDraft { url, viewport: Some((width, height)), ..RequestDraft::default() };
    let job = Job::bare(request.normalize(&policy).map_err(Error::Diagnostics)?, policy);
    let page = (
        [(header::CONTENT_TYPE, "text/html; charset=utf-8")],
        format!("<!doctype html><style>body{{margin:0}}svg{{display:block}}</style>{svg}"),
    );
    let site = axum::Router::new().route(&path, axum::routing::get(async move || page));
    rig.start()?;
    rig.wait(async {
        tokio::select! {
            evidence = rig.browser().capture(job, false) => Ok(evidence?.screenshot),
            ended = axum::serve(listener, site) => Err(failed(ended.err().unwrap_or(std::io::ErrorKind::NotConnected.into()))),
        }
    })?
}
