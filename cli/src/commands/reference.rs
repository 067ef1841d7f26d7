//! `reference`: listing, showing and drawing designs.

use std::path::{Path, PathBuf};

use observer_engine::judge::design::Reference;
use observer_engine::model::bounded::{counted, quoted};
use observer_engine::model::json;
use observer_engine::model::name::Glob;
use serde_json::json;

use super::common::{SUCCESS, here, project};
use super::flags::{BindingFlags, BrowserFlags, JsonFlag};
use super::output::{say_json, widest};
use super::report_1x::say_requirement;
use crate::app::references::{self, Listed};
use crate::app::{self, Candidate, Result};

/// List designs, look into one, or draw one beside the page
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the project's imports and approvals, oldest first
    List(JsonFlag),
    /// Show a design's image, regions and requirements
    Show {
        /// A folder, or the first digits of an id that `reference list` shows
        reference: PathBuf,
        #[command(flatten)]
        format: JsonFlag,
    },
    /// Write a picture of the design beside a capture, with regions, targets and deltas drawn
    Compare(Box<Compare>),
}

#[derive(clap::Args)]
struct Compare {
    /// A folder, or the first digits of an id that `reference list` shows
    reference: PathBuf,
    /// A PNG file, or an SVG file if it ends in .svg
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// A scene of the last check [default: the one that the design suits]
    #[arg(long, value_name = "SCENE")]
    scene: Option<Glob>,
    /// An observation's folder, instead of the last check
    #[arg(long, value_name = "DIR", conflicts_with = "scene")]
    candidate: Option<PathBuf>,
    #[command(flatten)]
    bindings: BindingFlags,
    #[command(flatten)]
    browser: BrowserFlags,
}

pub fn run(args: Args) -> Result<u8> {
    match args.action {
        Action::List(format) => list(format.json)?,
        Action::Show { reference, format } => show(&reference, format.json)?,
        Action::Compare(args) => {
            let candidate = args.candidate.map_or(Candidate::Scene(args.scene), Candidate::Folder);
            let bindings = args.bindings.read()?;
            let mut browsers = args.browser.browsers();
            let fidelity =
                app::draw_fidelity(here(), &args.reference, &candidate, bindings, &args.output, &mut browsers)?;
            say!("Picture: {}", args.output.display());
            say!("State: {}", fidelity.state);
            if let Some(obstacle) = fidelity.obstacle() {
                say!("Note: {obstacle}");
            }
            for result in &fidelity.requirement_results {
                say_requirement(result.status, result);
            }
        }
    }
    Ok(SUCCESS)
}

fn list(as_json: bool) -> Result<()> {
    let all = references::list(&project()?)?;
    let successor = |reference: &Reference| {
        let supersedes =
            |later: &&Listed| later.manifest.supersedes_reference_id.as_ref() == Some(&reference.reference_id);
        all.iter()
            .filter(supersedes)
            .find(|later| later.manifest.is_approved())
            .map(|later| &later.manifest.reference_id)
    };
    for Listed { known, manifest } in &all {
        let image = manifest.image();
        let label = manifest.provenance.label.as_deref();
        if as_json {
            say_json(&json!({
                "referenceId": manifest.reference_id, "state": manifest.state(), "label": label, "act": known.act,
                "time": known.time, "actor": known.actor, "artifactPath": known.body.artifact.path,
                "adequacy": manifest.adequacy().status, "supersededBy": successor(manifest),
            }));
            continue;
        }
        let replaced = successor(manifest).map(|id| format!(", superseded by {}", id.short())).unwrap_or_default();
        say!(
            "{}  {}  {:.10}  {}  {}x{}, {}{}{replaced}",
            manifest.reference_id.short(),
            manifest.state(),
            known.time.to_string(),
            known.actor,
            image.width,
            image.height,
            counted(manifest.requirements().len(), "requirement"),
            label.map(|label| format!(", {}", quoted(label))).unwrap_or_default(),
        );
    }
    if all.is_empty() {
        note!("There is no reference yet. `import-reference` adds one.");
    }
    Ok(())
}

fn show(named: &Path, as_json: bool) -> Result<()> {
    let (reference, folder) = references::show(here(), named)?;
    let image = reference.image();
    let adequacy = reference.adequacy();
    if as_json {
        say_json(&json!({ "reference": reference, "adequacy": adequacy }));
        return Ok(());
    }
    say!("Reference: {}", reference.reference_id);
    say!("State: {}", reference.state());
    if let Some(label) = &reference.provenance.label {
        say!("Label: {label}");
    }
    if let Some(id) = &reference.supersedes_reference_id {
        say!("Supersedes: {}", id.short());
    }
    say!("Artifact: {}", folder.display());
    say!("Image: {}, {}x{}", image.format, image.width, image.height);
    if let Some(declared) = &reference.applicability {
        say!("Applicability: {}", json::compact(declared));
    }
    match reference.scale() {
        Ok([across, _]) => say!("Scale: {across}x"),
        Err(problem) => say!("Scale: none, because {problem}"),
    }
    say!("Regions:");
    let width = widest(reference.regions().iter().map(|region| &region.id));
    for region in reference.regions() {
        say!("  {:width$}  {}", region.id, region.rectangle);
    }
    say!("Requirements:");
    for stored in reference.requirements() {
        say!("  {} ({})", stored.requirement, stored.requirement.category);
    }
    say!("Adequacy: {}", adequacy.status);
    for reason in &adequacy.reasons {
        say!("  {}", reason.detail);
    }
    Ok(())
}
