//! `import-reference`: importing a design.

use std::path::PathBuf;

use observer_engine::judge::design::{ImportDraft, Reference, Region, parse_requirement};
use observer_engine::model::contract::Category;
use observer_engine::model::diagnostic::{Code, Diagnostic};
use observer_engine::model::json::to_value;
use observer_engine::model::observation::{Sourced, Viewport};
use serde_json::{Value, json};

use super::common::{SUCCESS, here};
use crate::app::{self, Result, references};

/// Import a design image, with its regions and what is required of them. This approves nothing
#[derive(clap::Args)]
pub struct Args {
    /// A PNG, JPEG or WebP file
    image: PathBuf,
    /// The folder to put it in [default in a project: its evidence folder]
    #[arg(long, value_name = "DIR")]
    output: Option<String>,
    /// A name for people
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    /// The reference that it replaces: a folder or an id
    #[arg(long, value_name = "REFERENCE")]
    supersedes: Option<PathBuf>,
    /// A rectangle of the image, in its pixels. Repeat it for more
    #[arg(long, value_name = "NAME=X,Y,W,H", conflicts_with = "regions_file")]
    region: Vec<String>,
    /// What the page must come to match, such as "hero.width ±2" or "nav left-of hero". Repeat it for more
    #[arg(long, value_name = "REQUIREMENT", conflicts_with = "requirements_file")]
    require: Vec<String>,
    /// The same, for what the page already matches and must keep
    #[arg(long, value_name = "REQUIREMENT", conflicts_with = "requirements_file")]
    protect: Vec<String>,
    /// The viewport that the image shows, in CSS pixels. Sizes and positions cannot be checked without it
    #[arg(long, value_name = "WxH", value_parser = Viewport::split, conflicts_with = "applicability_file")]
    viewport: Option<(f64, f64)>,
    /// A JSON file {"regions": [...]}
    #[arg(long, value_name = "FILE")]
    regions_file: Option<PathBuf>,
    /// A JSON file {"requirements": [...]}
    #[arg(long, value_name = "FILE")]
    requirements_file: Option<PathBuf>,
    /// A JSON file with the viewport, theme and state that the image shows
    #[arg(long, value_name = "FILE")]
    applicability_file: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<u8> {
    let list = |file: &Option<PathBuf>, key| file.as_deref().map(|file| app::read_wrapped(file, key)).transpose();
    let regions = list(&args.regions_file, "regions")?;
    let requirements = list(&args.requirements_file, "requirements")?;
    let applicability = args.applicability_file.as_deref().map(app::read_json).transpose()?;
    let viewport = args.viewport.map(|(width, height)| json!({ "viewport": { "width": width, "height": height } }));
    let draft = ImportDraft {
        image: app::read_image(&args.image)?,
        label: args.label.clone(),
        regions: regions.or(typed_regions(&args.region)?),
        requirements: requirements.or(typed_requirements(&args)?),
        applicability: applicability.or(viewport.map(|value| Sourced { source: "--viewport".into(), value })),
    };
    let persisted = references::import(here(), &draft, args.supersedes.as_deref(), args.output.as_deref())?;
    for warning in &persisted.warnings {
        note!("warning: {warning}");
    }
    let reference = &persisted.manifest;
    say!("Reference: {}", reference.reference_id);
    say!("State: imported");
    say!("Artifact: {}", persisted.folder.display());
    say!("Image: {}", persisted.folder.join(reference.image().path.as_str()).display());
    say!("Regions: {}", reference.regions().len());
    say!("Requirements: {}", reference.requirements().len());
    say_applicability(reference);
    say!("Adequacy: {}", reference.adequacy().status);
    Ok(SUCCESS)
}

pub fn say_applicability(reference: &Reference) {
    say!("Applicability: {}", if reference.applicability.is_some() { "declared" } else { "none" });
}

fn listed(flag: &str, items: Vec<Value>) -> Option<Sourced<Value>> {
    if items.is_empty() { None } else { Some(Sourced { source: flag.into(), value: items.into() }) }
}

fn typed_regions(typed: &[String]) -> Result<Option<Sourced<Value>>, Diagnostic> {
    let invalid = |problem| Diagnostic::new(Code::InvalidReferenceRegion, format!("--region: {problem}"));
    let regions = typed.iter().map(|text| text.parse::<Region>().map(|region| to_value(&region)).map_err(invalid));
    Ok(listed("--region", regions.collect::<Result<_, _>>()?))
}

fn typed_requirements(args: &Args) -> Result<Option<Sourced<Value>>, Diagnostic> {
    let requested = args.require.iter().map(|text| (text, Category::Requested));
    let requirements =
        requested.chain(args.protect.iter().map(|text| (text, Category::Protected))).map(|(text, category)| {
            let invalid = |problem| {
                Diagnostic::new(Code::InvalidReferenceRequirement, format!("requirement `{text}`: {problem}"))
            };
            parse_requirement(text, category).map(|requirement| to_value(&requirement)).map_err(invalid)
        });
    Ok(listed("--require", requirements.collect::<Result<_, _>>()?))
}
