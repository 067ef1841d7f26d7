//! Flags that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use observer_engine::history::change::Message;
use observer_engine::judge::design::Binding;
use observer_engine::model::bounded::Invalid;
use observer_engine::model::clause::{Purpose, TypedClause};
use observer_engine::model::name::Glob;
use observer_engine::model::observation::{Origin, Sourced};
use serde_json::{Value, json};
use url::Url;

use crate::app::{self, Browsers, Result, RunOptions};

#[derive(clap::Args)]
pub struct TargetFlags {
    /// An element to measure and to name in clauses. Repeat it for more
    #[arg(long, value_name = "NAME=SELECTOR", value_parser = named_selector, conflicts_with = "targets_file")]
    target: Vec<Value>,
    /// A JSON file {"targets": [...]}, for locators other than CSS
    #[arg(long, value_name = "FILE")]
    targets_file: Option<PathBuf>,
}

fn named_selector(text: &str) -> Result<Value, &'static str> {
    let (name, selector) = text.split_once('=').ok_or("expected NAME=SELECTOR, like nav=#menu")?;
    Ok(json!({ "name": name, "selector": selector }))
}

impl TargetFlags {
    pub fn read(self) -> Result<Option<Sourced<Vec<Value>>>> {
        match self.targets_file {
            Some(file) => app::read_targets(&file).map(Some),
            None if self.target.is_empty() => Ok(None),
            None => Ok(Some(Sourced { source: "--target".into(), value: self.target })),
        }
    }
}

#[derive(clap::Args)]
pub struct BrowserFlags {
    /// Take browsers from this Selenium Grid
    #[arg(long, value_name = "URL")]
    webdriver: Option<Url>,
}

impl BrowserFlags {
    pub fn browsers(&self) -> Browsers {
        Browsers::new(self.webdriver.clone()).interruptible()
    }
}

#[derive(clap::Args)]
pub struct AccessFlags {
    /// An origin beyond loopback that the page may contact. Repeat it for more
    #[arg(long, value_name = "ORIGIN")]
    pub allow_origin: Vec<Origin>,
    /// Accept a development certificate that the browser does not trust
    #[arg(long)]
    pub accept_insecure_certs: bool,
}

#[derive(clap::Args)]
pub struct RunFlags {
    /// Only these scenes, such as `orders` or `*@phone`. Repeat it for more
    #[arg(long, value_name = "GLOB")]
    scene: Vec<Glob>,
    #[command(flatten)]
    access: AccessFlags,
    #[command(flatten)]
    pub origin: OriginFlags,
}

impl RunFlags {
    pub fn options(&self) -> RunOptions {
        let mut options = self.origin.options();
        let overrides = &mut options.overrides;
        overrides.scenes = self.scene.clone();
        overrides.allow_origins = self.access.allow_origin.clone();
        overrides.accept_insecure_certs = self.access.accept_insecure_certs;
        options
    }
}

/// The flags of a run that neither narrow nor loosen it.
#[derive(clap::Args)]
pub struct OriginFlags {
    /// Capture from this origin instead of the config's
    #[arg(long, value_name = "ORIGIN")]
    base_url: Option<Origin>,
    /// How many scenes to capture at once [default: one more than the cores, at most 8]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// In a 1.x project, capture without the requests that are refused. A 2.0.0 project always does
    #[arg(long)]
    block_external: bool,
    #[command(flatten)]
    pub browser: BrowserFlags,
}

impl OriginFlags {
    pub fn options(&self) -> RunOptions {
        let mut options = RunOptions { jobs: self.jobs, ..RunOptions::default() };
        options.overrides.base_url = self.base_url.clone();
        options.overrides.block_external = self.block_external;
        options
    }
}

#[derive(clap::Args)]
pub struct MessageFlag {
    /// Why
    #[arg(long, short, allow_hyphen_values = true)]
    pub message: Option<Message>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Clauses (repeat each for more)")]
pub struct ClauseFlags {
    /// A change that must happen, such as "sidebar.width -30"
    #[arg(long, value_name = "CLAUSE")]
    request: Vec<String>,
    /// A change that must follow from a request, such as "content.width +30"
    #[arg(long, value_name = "CLAUSE")]
    expect: Vec<String>,
    /// A change that may happen, such as "page reflow"
    #[arg(long, value_name = "CLAUSE")]
    allow: Vec<String>,
    /// What must not change, such as "header.height unchanged"
    #[arg(long, value_name = "CLAUSE")]
    protect: Vec<String>,
    /// What held before and must still hold, such as "nav does-not-overlap main"
    #[arg(long, value_name = "CLAUSE")]
    preserve: Vec<String>,
}

impl ClauseFlags {
    pub fn typed(self) -> Vec<TypedClause> {
        let lists = [
            (Purpose::Request, self.request),
            (Purpose::Expect, self.expect),
            (Purpose::Allow, self.allow),
            (Purpose::Protect, self.protect),
            (Purpose::Preserve, self.preserve),
        ];
        lists
            .into_iter()
            .flat_map(|(purpose, texts)| texts.into_iter().map(move |text| TypedClause { purpose, text }))
            .collect()
    }
}

#[derive(clap::Args)]
pub struct JsonFlag {
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct BindingFlags {
    /// The target that a region of the design stands for. Repeat it for more
    #[arg(long, value_name = "REGION=TARGET", conflicts_with = "bindings_file")]
    bind: Vec<Binding>,
    /// A JSON file {"bindings": [...]}
    #[arg(long, value_name = "FILE")]
    bindings_file: Option<PathBuf>,
}

pub fn bindings_in(file: &std::path::Path) -> Result<Vec<Binding>> {
    app::references::read_bindings(&app::read_wrapped(file, "bindings")?)
}

impl BindingFlags {
    pub fn read(self) -> Result<Option<Vec<Binding>>> {
        match self.bindings_file {
            Some(file) => bindings_in(&file).map(Some),
            None if self.bind.is_empty() => Ok(None),
            None => Ok(Some(self.bind)),
        }
    }
}

/// An alias that was typed wrongly has its own code, so it is not left to the parser.
pub fn alias(typed: &str) -> Result<observer_engine::model::name::Alias> {
    typed.parse().map_err(|invalid: Invalid| app::Error::project("alias-invalid", invalid))
}

#[derive(clap::Args)]
pub struct AnchorFlags {
    /// The public key of the first admin, from a source that you trust
    #[arg(long, value_name = "KEY.pub")]
    trust_root: Option<PathBuf>,
    /// What `checkpoint` printed earlier
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
}

impl AnchorFlags {
    pub fn read(&self) -> Result<app::Anchors> {
        Ok(app::Anchors {
            trust_root: self.trust_root.as_deref().map(app::trust::read_public_key).transpose()?,
            checkpoint: self.checkpoint.as_deref().map(app::trust::read_checkpoint).transpose()?,
        })
    }
}
