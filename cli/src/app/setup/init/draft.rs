//! A config in the making, and what the site itself can add to it.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use futures_util::{StreamExt, stream};
use observer_capture::{Job, ProposedTarget, Secrets};
use observer_engine::model::bounded::{NonEmpty, counted, listed};
use observer_engine::model::diagnostic::Diagnostic;
use observer_engine::model::json;
use observer_engine::model::name::SceneName;
use observer_engine::model::observation::NetworkPolicy;
use observer_engine::model::project::{Config, Overrides, SceneConfig};
use serde_json::{Map, Value, json};
use url::Url;

use super::sitemap::{self, Sitemap};
use crate::app::project::{Error, Project, Result, read_bounded};
use crate::app::scenes::Browsers;

/// A sitemap may list thousands of pages of one kind.
const MAX_PAGES: usize = 50;

type Proposal = Result<Vec<ProposedTarget>, Diagnostic>;

pub(super) fn invalid(problem: impl std::fmt::Display) -> Error {
    Error::project("project-config-invalid", problem)
}

pub(super) struct Draft {
    pub document: Value,
    pub url: Url,
    pub policy: NetworkPolicy,
    pub notes: Vec<String>,
}

impl Draft {
    pub fn config(&self) -> Result<Config> {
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
            held_boxes: None,
        }
    }

    pub fn take_pages(&mut self, project: &Project, source: &str, browsers: &mut Browsers) -> Result<()> {
        let config = self.config()?;
        let file = project.root().join(source);

        let mut pages = Vec::new();
        match self.read_sitemap(&config, source, file.is_file().then_some(&file), browsers)? {
            Sitemap::Pages(listed) => pages = listed,
            Sitemap::Index(parts) => {
                for part in parts.iter().take(MAX_PAGES) {
                    if let Sitemap::Pages(listed) =
                        self.read_sitemap(&config, sitemap::path_of(part), None, browsers)?
                    {
                        pages.extend(listed);
                    }
                }
            }
        }
        let mut seen = HashSet::new();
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

    /// The sitemap in `file`, or else at `address` on the site.
    fn read_sitemap(
        &self,
        config: &Config,
        address: &str,
        file: Option<&Path>,
        browsers: &mut Browsers,
    ) -> Result<Sitemap> {
        let failed = |problem: &dyn std::fmt::Display| invalid(format!("--sitemap {address}: {problem}"));
        let text = if let Some(file) = file {
            read_bounded(file).and_then(|bytes| Ok(json::text(&bytes)?.into_owned()))
        } else {
            let url = self.url.join(address).map_err(|problem| failed(&problem))?;
            let job =
                self.job(config, &SceneConfig::default(), url.as_str().parse().map_err(|problem| failed(&problem))?);
            browsers.start()?;
            browsers.wait(browsers.browser().read_source(job))?.map_err(|problem| problem.message)
        };
        text.and_then(|text| sitemap::parse(&text)).map_err(|problem| failed(&problem))
    }

    /// The targets that all pages have are shared. A page that cannot be read gets none.
    pub fn propose_targets(&mut self, browsers: &mut Browsers) -> Result<()> {
        let config = self.config()?;

        let mut found: Vec<(&str, Vec<ProposedTarget>)> = Vec::new();
        match self.proposals(&config, browsers) {
            Err(Error::Diagnostics(problems)) => self.notes.push(format!(
                "no targets were proposed: {}. Then run `init` again with `--replace`",
                problems[0].message
            )),
            Err(other) => return Err(other),
            Ok(proposals) => {
                for (scene, proposal) in proposals {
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
        let names: BTreeSet<_> = found.iter().flat_map(|(_, targets)| targets).map(|target| &target.name).collect();
        if !names.is_empty() {
            self.notes.push(format!("proposed {}: {}", counted(names.len(), "target"), listed(names)));
        }
        Ok(())
    }

    /// Those of each page at the first viewport.
    fn proposals<'a>(&self, config: &'a Config, browsers: &mut Browsers) -> Result<Vec<(&'a SceneName, Proposal)>> {
        let (_, first) = config.scenes.first().expect("a config has a scene");
        let scenes = config.scenes.iter().filter(|(_, scene)| scene.viewport == first.viewport);
        let jobs =
            scenes.map(|(name, scene)| (name, self.job(config, scene, config.url(&scene.path, &Overrides::default()))));
        browsers.expect_server(&config.origin)?;
        browsers.start()?;
        let browser = browsers.browser();
        let visits = stream::iter(jobs).map(async |(name, job)| (name, browser.propose_targets(job).await));
        browsers.wait(visits.buffered(3).collect())
    }
}
