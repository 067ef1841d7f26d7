//! `annotation`: saving marks, and promoting or materializing them.

use std::path::PathBuf;

use observer_engine::history::annotation::{Intent, Interpretation, Item, Mark, Origin};
use observer_engine::model::bounded::{counted, quoted};
use observer_engine::model::json;
use observer_engine::model::name::Glob;
use observer_engine::model::status::Rule;
use serde_json::json;

use super::common::{FAILURE, SUCCESS, project};
use super::flags::{self, JsonFlag};
use super::output::say_json;
use crate::app::annotations::{self, Activated, Saved, Subject};
use crate::app::{self, Result};

/// Save marks on a capture or a design, and turn the confirmed ones into a contract or a new design
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    format: JsonFlag,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Save a list of items, as a new annotation or as the next revision of one
    Save(Save),
    /// Make a change contract of confirmed items on a capture. This activates nothing
    Promote {
        #[command(flatten)]
        selection: Selection,
        /// The id of a configured baseline clause that an item contradicts. Repeat it for more
        #[arg(long, value_name = "CLAUSE")]
        supersede: Vec<String>,
        /// Also start a change of these items, and activate it
        #[arg(long)]
        activate: bool,
    },
    /// Make a new import of a design, with confirmed regions and requirements. This approves nothing
    Materialize(Selection),
    /// List every revision, oldest first
    List,
    /// Show an annotation's items
    Show {
        /// The first digits of its id
        annotation: String,
    },
}

#[derive(clap::Args)]
struct Save {
    /// A JSON file {"items": [...]}
    #[arg(long, value_name = "FILE")]
    items_file: PathBuf,
    /// Draw on this scene [default: the only one]
    #[arg(long, value_name = "SCENE")]
    scene: Option<Glob>,
    /// Draw on this capture of it instead of its baseline. `current` is the last check's
    #[arg(long, value_name = "ALIAS")]
    alias: Option<String>,
    /// Draw on this design
    #[arg(long, value_name = "ID", conflicts_with_all = ["scene", "alias"])]
    reference: Option<String>,
    /// Revise this annotation, which must be its newest revision
    #[arg(long, value_name = "ID", conflicts_with_all = ["scene", "alias", "reference"])]
    parent: Option<String>,
    /// Confirm the intent of this item now. Repeat it for more
    #[arg(long, value_name = "ITEM")]
    confirm: Vec<String>,
}

#[derive(clap::Args)]
struct Selection {
    /// The first digits of the annotation's id
    annotation: String,
    /// One of its items. Repeat it for more [default: all that are confirmed and ask for something]
    #[arg(long, value_name = "ITEM")]
    item: Vec<String>,
}

pub fn run(Args { action, format }: Args) -> Result<u8> {
    let project = project()?;
    match action {
        Action::Save(args) => {
            let file = app::read_wrapped(&args.items_file, "items")?;
            let items: Vec<Item> = json::typed(&file.value, "$.items")
                .map_err(|problem| Rule::InvalidAnnotation.because(format!("{}: {problem}", file.source)))?;
            let scene = Subject::Scene(args.scene, args.alias.as_deref().map(flags::alias).transpose()?);
            let subject = match (args.parent, args.reference) {
                (Some(parent), _) => Subject::Parent(parent),
                (None, Some(reference)) => Subject::Reference(reference),
                (None, None) => scene,
            };
            show(&annotations::save(&project, &subject, &items, &args.confirm, Origin::Cli)?, format.json);
        }
        Action::Show { annotation } => show(&annotations::show(&project, &annotation)?, format.json),
        Action::List => {
            for saved in annotations::list(&project)? {
                if format.json { show(&saved, true) } else { list(&saved) }
            }
        }
        Action::Promote { selection, supersede, activate } => {
            let promotion =
                annotations::promote(&project, &selection.annotation, selection.item, &supersede, activate)?;
            let code = if matches!(promotion.activation, Activated::Failed { .. }) { FAILURE } else { SUCCESS };
            if format.json {
                say_json(&promotion);
                return Ok(code);
            }
            say!("Change contract: {}", promotion.contract.contract_id);
            say!("Artifact: {}", project.path(&promotion.artifact_path).display());
            for clause in &promotion.contract.clauses {
                say!("  {} ({})", clause.primitive, clause.category);
            }
            match promotion.activation {
                Activated::NotRequested => say!("Activation: not requested"),
                Activated::Activated { change } => say!("Activation: activated, as change {}", change.short()),
                Activated::Failed { reason } => say!("Activation: failed - {reason}"),
            }
            return Ok(code);
        }
        Action::Materialize(selection) => {
            let persisted = annotations::materialize(&project, &selection.annotation, selection.item)?;
            let reference = &persisted.manifest;
            if format.json {
                say_json(&json!({ "reference": reference, "approvalRequired": true }));
                return Ok(SUCCESS);
            }
            say!("Reference: {}", reference.reference_id);
            say!("State: imported");
            say!("Artifact: {}", persisted.folder.display());
            say!("Next: run `approve-reference --reference {}`", reference.reference_id.short());
        }
    }
    Ok(SUCCESS)
}

fn drawn_on(saved: &Saved) -> String {
    let source = &saved.manifest.source;
    format!("{} {}", if source.is_design() { "reference" } else { "observation" }, source.id().short())
}

fn list(saved: &Saved) {
    let known = &saved.known;
    let items = counted(saved.manifest.items.len(), "item");
    let revised = if saved.newest { "" } else { ", revised since" };
    say!(
        "{}  {}  {}  {items} on {}{revised}",
        known.body.id.short(),
        known.time.to_second(),
        known.actor,
        drawn_on(saved)
    );
}

fn show(saved: &Saved, as_json: bool) {
    let Saved { known, manifest, newest } = saved;
    if as_json {
        let path = &known.body.artifact.path;
        return say_json(&json!({
            "annotation": manifest,
            "act": known.act,
            "actor": known.actor,
            "artifactPath": path,
            "newest": newest,
        }));
    }
    say!("Annotation: {}", manifest.annotation_id);
    say!("Source: {}", drawn_on(saved));
    if let Some(id) = &manifest.supersedes_annotation_id {
        say!("Supersedes: {}", id.short());
    }
    say!("Artifact: {}", known.body.artifact.path);
    for item in &manifest.items {
        say!("  {}: {}", item.annotation_item_id, describe(item));
    }
}

fn describe(item: &Item) -> String {
    let meaning = item.intent().map(|intent| match intent {
        Intent::Change { category, contract_primitive: Some(primitive), .. } => format!("{primitive} ({category})"),
        Intent::Change { operation, category, .. } => format!("{operation} ({category})"),
        Intent::ReferenceRegion { region, .. } => format!("region {}, {}", region.id, region.rectangle),
        Intent::ReferenceRequirement { requirement } => requirement.to_string(),
        Intent::Inspect {} => "inspect".into(),
        Intent::AssetSensitive { .. } => "asset-sensitive".into(),
    });
    let state = match item.interpretation {
        Interpretation::Uninterpreted {} => "uninterpreted",
        Interpretation::Candidate { .. } => "candidate",
        Interpretation::Confirmed { .. } => "confirmed",
    };
    let mut parts = vec![state.to_owned()];
    parts.extend(meaning);
    if let Some(Mark::Note { text, .. }) = &item.mark {
        parts.push(quoted(text.as_str()));
    }
    parts.join(", ")
}
