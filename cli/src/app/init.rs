//! `init`: writing a project's config.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use futures_util::{StreamExt, stream};
use observer_capture::{Job, ProposedTarget, Secrets};
use observer_engine::bounded::{NonEmpty, counted};
use observer_engine::history::CATALOG;
use observer_engine::json;
use observer_engine::observation::{NetworkPolicy, Origin, Sourced, Targets};
use observer_engine::path::{EVIDENCE_DIR, STATE_DIR};
use observer_engine::project::{Alias, CONFIG_FILE, Config, Overrides, SceneConfig};
use observer_store::{At, files};
use serde_json::{Map, Value, json};
use url::Url;

use super::input::{read_bounded, read_document};
use super::ledger::Ledger;
use super::sitemap::{self, Listing};
use super::{Error, Project, Result, Rig, views};

/// A sitemap may list thousands of pages of one kind.
const MAX_PAGES: usize = 50;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct InitOptions {
    pub url: String,
    /// Each `WxH`, or `NAME=WxH`.
    pub viewports: Vec<String>,
    /// Without these, targets are proposed from the pages.
    pub targets: Option<Sourced<Vec<Value>>>,
    /// A file, or an address that may be relative to `url`.
    pub sitemap: Option<String>,
    pub default_baseline: Option<String>,
    pub allow_origins: Vec<Origin>,
    pub accept_insecure_certs: bool,
    pub replace: bool,
}

pub struct Initialized {
    pub config_file: PathBuf,
    pub config: Config,
    pub notes: Vec<String>,
}

fn invalid(problem: impl std::fmt::Display) -> Error {
    Error::project("project-config-invalid", problem)
}

/// Makes `folder` a project. Nothing is written unless the config is valid.
pub fn init(folder: &Path, options: &InitOptions, rig: &mut Rig) -> Result<Initialized> {
    let project = Project::at(&folder.canonicalize().at(folder)?);
    let config_file = project.root().join(CONFIG_FILE);
    let vacant = || {
        (options.replace || !config_file.exists()).then_some(()).ok_or_else(|| {
            Error::project(
                "project-config-exists",
                format!("{CONFIG_FILE} already exists; edit it, or pass `--replace`"),
            )
        })
    };
    vacant()?;
    let policy = NetworkPolicy { allow_origins: options.allow_origins.clone(), block_external: true };
    let url = policy.page_url(&options.url).map_err(|refusal| invalid(format!("--url: {}", refusal.message)))?;
    let mut draft = Draft { document: document(&url, options)?, url, policy, notes: Vec::new() };
    if let Some(acceptance) = read_document(&config_file).ok().and_then(|old| old.get("acceptance").cloned()) {
        draft.document["acceptance"] = acceptance;
    }
    draft.config()?;
    if let Some(sitemap) = &options.sitemap {
        draft.take_pages(&project, sitemap, rig)?;
    }
    if options.targets.is_none() {
        draft.propose_targets(rig)?;
    }
    let config = draft.config()?;

    let logged = Ledger::open(&project)?.read(|state| state.project())?;
    project.lock()?;
    let guard = project.guard()?;
    vacant()?;
    guard.project_id(logged)?;
    fs::create_dir_all(project.root().join(EVIDENCE_DIR)).at(project.root())?;
    if !project.state(CATALOG).exists() && !project.state("log").exists() {
        views::write_catalog(&project, &views::empty_catalog())?;
    }
    ignore_state(&project.root().join(".gitignore"))?;
    files::replace_durably(&config_file, &json::pretty(&draft.document))?;
    Ok(Initialized { config_file, config, notes: draft.notes })
}

fn document(url: &Url, options: &InitOptions) -> Result<Value> {
    let mut viewports = Map::new();
    for typed in options.viewports.iter().map(String::as_str).chain(options.viewports.is_empty().then_some("1280x720"))
    {
        let (name, size) =
            typed.split_once('=').unwrap_or((if viewports.is_empty() { "desktop" } else { typed }, typed));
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
    Ok(fs::File::options()
        .append(true)
        .create(true)
        .open(gitignore)
        .and_then(|mut file| writeln!(file, "{gap}{STATE_DIR}/"))
        .at(gitignore)?)
}

struct Draft {
    document: Value,
    url: Url,
    policy: NetworkPolicy,
    notes: Vec<String>,
}

impl Draft {
    fn config(&self) -> Result<Config> {
        Config::read(&self.document).map_err(|problem| invalid(format!("the config would be invalid {problem}")))
    }

    fn job(&self, config: &Config, scene: &SceneConfig, url: NonEmpty) -> Job {
        let request = scene.request(url, config.timeout_ms, (&config.default_baseline.folder()).into());
        Job {
            request,
            scene: scene.clone(),
            policy: self.policy.clone(),
            accept_insecure_certs: config.accept_insecure_certs,
            secrets: Secrets::default(),
            session: None,
        }
    }

    fn take_pages(&mut self, project: &Project, source: &str, rig: &mut Rig) -> Result<()> {
        let (config, file) = (self.config()?, project.root().join(source));
        let mut read = |address: &str, file: Option<&Path>| -> Result<Listing> {
            let failed = |problem: &dyn std::fmt::Display| invalid(format!("--sitemap {address}: {problem}"));
            let text = match file {
                Some(file) => json::text(&read_bounded(file).map_err(|problem| failed(&problem))?)
                    .map_err(|problem| failed(&problem))?
                    .into_owned(),
                None => {
                    let url = self
                        .url
                        .join(address)
                        .map_err(|problem| failed(&problem))?
                        .as_str()
                        .parse()
                        .map_err(|problem| failed(&problem))?;
                    rig.start()?;
                    rig.wait(rig.browser().read_source(self.job(&config, &SceneConfig::default(), url)))?
                        .map_err(|problem| failed(&problem.message))?
                }
            };
            sitemap::parse(&text).map_err(|problem| failed(&problem))
        };
        let mut pages = Vec::new();
        match read(source, file.is_file().then_some(&file))? {
            Listing::Pages(listed) => pages = listed,
            Listing::Sitemaps(parts) => {
                for part in parts.iter().take(MAX_PAGES) {
                    if let Listing::Pages(listed) = read(sitemap::path_of(part), None)? {
                        pages.extend(listed);
                    }
                }
            }
        }
        let mut seen = std::collections::HashSet::new();
        pages.retain(|page| seen.insert(sitemap::path_of(page).to_owned()));
        if pages.is_empty() {
            return Err(invalid(format!("--sitemap {source}: it lists no page")));
        }
        if pages.len() > MAX_PAGES {
            self.notes.push(format!(
                "the sitemap lists {} pages, and the {MAX_PAGES} nearest the top were taken",
                pages.len()
            ));
            pages.sort_by_key(|page| page.path().trim_end_matches('/').matches('/').count());
        }
        let mut named = Map::new();
        for page in pages.iter().take(MAX_PAGES) {
            named.insert(
                sitemap::page_name(page, |name| named.contains_key(name)),
                json!({ "path": sitemap::path_of(page) }),
            );
        }
        self.document["pages"] = named.into();
        Ok(())
    }

    /// The targets that all pages have are shared. A page that cannot be read gets none.
    fn propose_targets(&mut self, rig: &mut Rig) -> Result<()> {
        let config = self.config()?;
        let (_, first) = config.scenes.first().expect("a config has a scene");
        let scenes = config.scenes.iter().filter(|(_, scene)| scene.viewport == first.viewport);
        let jobs = scenes
            .map(|(name, scene)| (name, self.job(&config, scene, config.url(&scene.path, &Overrides::default()))));
        let proposals = rig
            .serve(&Project::at(Path::new(".")), None, &config.origin, &Secrets::default())
            .and_then(|()| rig.start())
            .and_then(|()| {
                let browser = rig.browser();
                rig.wait(
                    stream::iter(jobs)
                        .map(async |(name, job)| (name, browser.propose_targets(job).await))
                        .buffered(3)
                        .collect::<Vec<_>>(),
                )
            });
        let mut found: Vec<(&str, Vec<ProposedTarget>)> = Vec::new();
        match proposals {
            Err(Error::Diagnostics(problems)) => self.notes.push(format!(
                "no targets were proposed: {}. Then run `init` again with `--replace`",
                problems[0].message
            )),
            other => {
                for (scene, proposal) in other? {
                    let page = scene.as_str().split('@').next().unwrap_or_default();
                    match proposal {
                        Ok(targets) => found.push((page, targets)),
                        Err(problem) => {
                            self.notes.push(format!("no targets were proposed for {page}: {}", problem.message))
                        }
                    }
                }
            }
        }
        let Some((_, first)) = found.first() else { return Ok(()) };
        let shared: Vec<_> =
            first.iter().filter(|target| found.iter().all(|(_, targets)| targets.contains(target))).collect();
        self.document["targets"] = json!(shared);
        for (page, targets) in &found {
            let own: Vec<_> = targets.iter().filter(|target| !shared.contains(target)).collect();
            if !own.is_empty() {
                self.document["pages"][page]["targets"] = json!(own);
            }
        }
        let names: std::collections::BTreeSet<_> =
            found.iter().flat_map(|(_, targets)| targets).map(|target| &target.name).collect();
        if !names.is_empty() {
            self.notes.push(format!(
                "proposed {}: {}",
                counted(names.len(), "target"),
                observer_engine::bounded::listed(names)
            ));
        }
        Ok(())
    }
}
