//! `init`: writing a project's config.

mod draft;
mod links;
mod sitemap;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use observer_engine::history::CATALOG;
use observer_engine::model::json;
use observer_engine::model::name::Alias;
use observer_engine::model::observation::{NetworkPolicy, Origin, Sourced, Viewport};
use observer_engine::model::path::{EVIDENCE_DIR, STATE_DIR};
use observer_engine::model::project::{CONFIG_FILE, Config};
use observer_engine::model::target::Targets;
use observer_store::{At, files};
use serde_json::{Map, Value, json};
use url::Url;

use self::draft::{Draft, invalid};
use crate::app::log::{Ledger, views};
use crate::app::project::{Error, Project, Result, read_document};
use crate::app::scenes::Browsers;

/// A viewport that is no wider is written as a phone.
const WIDEST_PHONE: i32 = 480;

/// What a new config is made from. Only `url` must be given.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct InitOptions {
    /// The first page. Its origin becomes `baseUrl`.
    pub url: String,
    /// Each `WxH`, or `NAME=WxH`.
    pub viewports: Vec<String>,
    /// Without these, the site is visited, and pages and targets are proposed.
    pub targets: Option<Sourced<Vec<Value>>>,
    /// A file, or an address that may be relative to `url`.
    pub sitemap: Option<String>,
    pub default_baseline: Option<String>,
    pub allow_origins: Vec<Origin>,
    pub accept_insecure_certs: bool,
    /// Whether to rewrite an existing config. Its `acceptance` block stays, and a copy of it is kept.
    pub replace: bool,
}

/// The config that was written, and notes on how its pages and targets were chosen.
pub struct Initialized {
    pub config_file: PathBuf,
    pub config: Config,
    pub notes: Vec<String>,
}

/// Makes `folder` a project. Nothing is written unless the config is valid.
pub fn init(folder: &Path, options: &InitOptions, browsers: &mut Browsers) -> Result<Initialized> {
    let project = Project::at(&folder.canonicalize().at(folder)?);
    let config_file = project.root().join(CONFIG_FILE);
    let ensure_vacant = || {
        if config_file.exists() && !options.replace {
            let problem = format!("{CONFIG_FILE} already exists; edit it, or pass `--replace`");
            return Err(Error::project("project-config-exists", problem));
        }
        Ok(())
    };
    ensure_vacant()?;
    let policy = NetworkPolicy { allow_origins: options.allow_origins.clone(), block_external: true };
    let url = policy.page_url(&options.url).map_err(|refusal| invalid(format!("--url: {}", refusal.message)))?;
    let mut draft = Draft { document: document(&url, options)?, url, policy, notes: Vec::new() };
    if let Some(acceptance) = read_document(&config_file).ok().and_then(|old| old.get("acceptance").cloned()) {
        draft.document["acceptance"] = acceptance;
    }
    draft.config()?;
    if let Some(sitemap) = &options.sitemap {
        draft.take_pages(&project, sitemap, browsers)?;
    }
    if options.targets.is_none() {
        draft.survey(options.sitemap.is_none(), browsers)?;
    }
    let config = draft.config()?;

    let logged = Ledger::open(&project)?.read(|state| state.project())?;
    project.lock()?;
    let guard = project.guard()?;
    ensure_vacant()?;
    guard.project_id(logged)?;
    fs::create_dir_all(project.root().join(EVIDENCE_DIR)).at(project.root())?;
    if !project.state(CATALOG).exists() && !project.stored("log").exists() {
        views::write_catalog(&project, &views::empty_catalog())?;
    }
    ignore_state(&project.root().join(".gitignore"))?;
    if let Some(old) = files::read_if_present(&config_file)? {
        let mut names = (1..).map(|number| format!("{CONFIG_FILE}.{number}.bak"));
        let name = names.find(|name| !project.root().join(name).exists()).unwrap_or_default();
        files::replace_durably(&project.root().join(&name), &old)?;
        draft.notes.push(format!("the config that this replaces is kept as {name}"));
    }
    files::replace_durably(&config_file, &json::pretty(&draft.document))?;
    Ok(Initialized { config_file, config, notes: draft.notes })
}

fn document(url: &Url, options: &InitOptions) -> Result<Value> {
    let mut viewports = Map::new();
    if options.viewports.is_empty() {
        viewports.insert("desktop".into(), "1280x720".into());
    }
    for typed in &options.viewports {
        let (name, size) = match typed.split_once('=') {
            Some(named) => named,
            None if viewports.is_empty() => ("desktop", typed.as_str()),
            None => (typed.trim_end_matches(" mobile"), typed.as_str()),
        };
        let is_phone = size.parse::<Viewport>().is_ok_and(|size| size.width.get() <= WIDEST_PHONE);
        let size = if is_phone { format!("{size} mobile") } else { size.into() };
        if viewports.insert(name.into(), size.into()).is_some() {
            return Err(invalid(format!(
                "--viewport: the name `{name}` is used twice; name each, as in `phone=375x667`"
            )));
        }
    }
    let targets = options.targets.clone().unwrap_or_default();
    Targets::read(Targets::places("$.targets", &targets.value))
        .map_err(|problems| invalid(format!("{}: {}", targets.source, problems[0])))?;
    let mut document = json!({
        "schemaVersion": "2.0.0",
        "baseUrl": url.origin().ascii_serialization(),
        "viewports": viewports,
        "targets": targets.value,
        "pages": { (sitemap::page_name(url, |_| false)): { "path": sitemap::path_of(url) } },
        "defaultBaseline": options.default_baseline.clone().unwrap_or_else(|| Alias::default().to_string()),
    });
    if !options.allow_origins.is_empty() {
        document["allowOrigins"] = json!(options.allow_origins);
    }
    if options.accept_insecure_certs {
        document["acceptInsecureCerts"] = true.into();
    }
    Ok(document)
}

fn ignore_state(gitignore: &Path) -> Result<()> {
    let existing = String::from_utf8_lossy(&files::read_if_present(gitignore)?.unwrap_or_default()).into_owned();
    if existing.lines().any(|line| line.trim().trim_matches('/') == STATE_DIR) {
        return Ok(());
    }
    let gap = if existing.is_empty() || existing.ends_with('\n') { "" } else { "\n" };
    let mut file = fs::File::options().append(true).create(true).open(gitignore).at(gitignore)?;
    Ok(writeln!(file, "{gap}{STATE_DIR}/").at(gitignore)?)
}
