//! `init`: writing a project's config.

mod detect;
mod draft;
mod links;
mod sitemap;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use observer_capture::Secrets;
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

pub use self::detect::SceneOrigin;
use self::draft::{Draft, invalid};
use crate::app::log::{Ledger, views};
use crate::app::project::{Error, Project, Result, read_document};
use crate::app::scenes::{Browsers, Serving};

/// A viewport that is no wider is written as a phone.
const WIDEST_PHONE: i32 = 480;

/// What a new config is made from. Without a `url`, the folder's own files say how to get its scenes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct InitOptions {
    /// The first page. Its origin becomes `baseUrl`.
    pub url: String,
    /// Where the scenes come from, if that is not to be found out.
    pub from: Option<SceneOrigin>,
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
    let mut draft = draft(&project, options, browsers)?;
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

fn draft(project: &Project, options: &InitOptions, browsers: &mut Browsers) -> Result<Draft> {
    let has_url = !options.url.is_empty();
    let from =
        options.from.unwrap_or_else(|| if has_url { SceneOrigin::Pages } else { detect::likeliest(project.root()) });
    let (address, server) = match detect::dev_server(project.root(), from) {
        _ if has_url => (options.url.clone(), None),
        Some((address, server)) => (address, Some(server)),
        None if from == SceneOrigin::Playwright => ("http://localhost".into(), None),
        None => {
            let problem = "this folder has no Storybook, no test that calls `observe`, and no dev server that is known";
            return Err(Error::Usage(format!("{problem}; start the app, and pass its address with `--url`")));
        }
    };
    let policy = NetworkPolicy { allow_origins: options.allow_origins.clone(), block_external: true };
    let url = policy.page_url(&address).map_err(|refusal| invalid(format!("--url: {}", refusal.message)))?;
    let mut draft = Draft { document: document(&url, options)?, url, policy, notes: Vec::new() };
    let old = read_document(&project.root().join(CONFIG_FILE)).ok();
    for (key, value) in [("server", server), ("acceptance", old.and_then(|old| old.get("acceptance").cloned()))] {
        value.into_iter().for_each(|value| draft.document[key] = value);
    }
    draft.config()?;
    let may_be_a_storybook = options.from.is_none() && options.targets.is_none() && options.sitemap.is_none();
    match from {
        SceneOrigin::Playwright => draft.take_tests(has_url),
        SceneOrigin::Storybook => draft.take_stories(),
        SceneOrigin::Pages if has_url && may_be_a_storybook && draft.is_storybook(browsers)? => draft.take_stories(),
        SceneOrigin::Pages => take_pages(&mut draft, project, options, browsers)?,
    }
    Ok(draft)
}

/// Visits the app, which the draft's `server` may have to start.
fn take_pages(draft: &mut Draft, project: &Project, options: &InitOptions, browsers: &mut Browsers) -> Result<()> {
    let Config { origin, server, .. } = draft.config()?;
    let serving =
        Serving { project, origin: &origin, is_chosen: false, secrets: &Secrets::default(), waiter: &browsers.waiter };
    let served = server.map(|server| serving.use_or_start(&server)).transpose()?;
    if let Some(served) = &served {
        draft.move_to(&served.origin);
    }
    if let Some(sitemap) = &options.sitemap {
        draft.take_pages(project, sitemap, browsers)?;
    }
    if options.targets.is_none() {
        draft.survey(options.sitemap.is_none(), browsers)?;
    }
    draft.move_to(&origin);
    Ok(())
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
